//! The forms that secrets take.

use once_cell::sync::OnceCell;
use regex::bytes::{Regex, RegexBuilder};

/// One form of secret. Its pattern is compiled only once the text has shown one of its cues, in any letter case.
/// What the groups `before` and `after` match is kept, and so is a group `bare` that reads as code.
pub struct SecretShape {
    cues: &'static [&'static str],
    pattern: &'static str,
    compiled: OnceCell<Option<Regex>>,
}

const fn shape(cues: &'static [&'static str], pattern: &'static str) -> SecretShape {
    SecretShape { cues, pattern, compiled: OnceCell::new() }
}

/// What a leading `\<` stands for. A token also starts after an underscore, a colour, or an escape such as `\n` or `%20`.
const START: &str = r"(?P<before>\b|_|\\[nrt]|(?:%|\\x|\\u00)[[:xdigit:]]{2}|\[[0-9;]*[mGK]|\(B)";

/// Secrets that can be told by their own form.
pub static TOKENS: [SecretShape; 23] = [
    shape(
        &["private key"],
        r"----[- ]BEGIN [A-Z2 ]*PRIVATE KEY[A-Z ]*-{4,5}(?s:.*?)(?:----[- ]END [A-Z2 ]*PRIVATE KEY[A-Z ]*-{4,5}|\z)",
    ),
    // The last lines of some output can start in the middle of a key.
    shape(&["private key"], r"(?m:^[A-Za-z0-9+/=]+\s+)+-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----"),
    shape(&["private-lines"], r"(?P<before>Private-Lines: \d+\s+)[A-Za-z0-9+/=]{20,}(?:\s+[A-Za-z0-9+/=]{20,})*"),
    shape(&["sk-"], r"\<sk-(?:(?:ant|proj|or|svcacct|admin|live|test)-[\w-]{12,}|[\w-]*[A-Za-z0-9]{20}[\w-]*)"),
    shape(&["k_live_", "k_test_", "whsec_"], r"\<(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    shape(
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,})",
    ),
    shape(
        &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "gr1348941"],
        r"\<(?:gl(?:pat|dt|rt|ptt|cbt|oas)-|GR1348941)[\w.-]{16,}",
    ),
    shape(&["akia", "asia", "absk"], r"\<(?:A[KS]IA[A-Z0-9]{16,}|ABSK[A-Za-z0-9+/]{100,})"),
    shape(
        &["aiza", "ya29.", "gocspx-", "1//0"],
        r"\<(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1//0[\w-]{40,})",
    ),
    shape(&["xox", "xapp-"], r"\<(?:xox[a-z]|xapp)-[\w-]{10,}"),
    shape(
        &["hooks.slack.com", "/api/webhooks/"],
        r"(?P<before>hooks\.slack\.com/\w+/|discord(?:app)?\.com/api/webhooks/)[\w/-]{16,}",
    ),
    shape(&["eyj"], r"\<eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    shape(&["npm_", "hf_", "gsk_", "r8_", "xai-", "sbp_"], r"\<(?:npm_|hf_|gsk_|r8_|xai-|sbp_)[A-Za-z0-9]{28,}"),
    shape(&["pypi-"], r"\<pypi-[\w-]{40,}"),
    shape(&["sg."], r"\<SG\.[\w-]{16,}\.[\w-]{16,}"),
    shape(&["_v1_", "shpat_", "shpss_", "lin_api_"], r"\<(?:do[opr]_v1|shpat|shpss|lin_api)_[A-Za-z0-9]{28,}"),
    shape(&["dckr_pat_", "hvs.", "sntrys_", "atatt"], r"\<(?:dckr_pat_|hvs\.|sntrys_|ATATT)[\w=+/-]{24,}"),
    shape(&["age-secret-key-"], r"AGE-SECRET-KEY-[A-Z0-9]{20,}"),
    shape(
        &[
            "ntn_",
            "nfp_",
            "glsa_",
            "pplx-",
            "pul-",
            "dp.pt.",
            "dp.st.",
            "rubygems_",
            "sntryu_",
            "shpca_",
            "lsv2_",
            "akcp",
        ],
        r"\<(?:ntn_|nfp_|glsa_|pplx-|pul-|dp\.[ps]t\.|rubygems_|sntryu_|shpca_|lsv2_[a-z]{2}_|AKCp)[A-Za-z0-9]{30}\w*",
    ),
    shape(
        &["nvapi-", "tvly-", "figd_", "pcsk_", "pscale_", "sb_secret_", "tskey-", "sq0", "pmak-", "nrak-", "hrku-"],
        r"(?x) \< (?: nvapi- | tvly- | figd_ | pcsk_ | pscale_(?:tkn|pw)_ | sb_secret_ | tskey- | sq0(?:atp|csp)-
                    | PMAK- | NRAK- | HRKU- ) [\w-]{8,} [A-Z0-9] [\w-]{8,}",
    ),
    shape(&["glc_", "ops_eyj"], r"\<(?:glc_|ops_eyJ)[A-Za-z0-9+/]{60,}"),
    shape(&[".atlasv1.", "q~"], r"\w{14}\.atlasv1\.[\w-]{60,}|[\w~.]{3}\dQ~[\w~.-]{31,}"),
    shape(&[":aa"], r"\d{8,10}:AA[\w-]{30,}"),
];

const NAMES: &[&str] = &["token", "secret", "passw", "passphrase", "_pwd", "_pass", "key", "credential"];

/// Values that can be told only by what stands next to them.
pub static LABELLED: [SecretShape; 8] = [
    shape(&["://"], r"(?P<before>://[^\s:/@]*:)[^\s/]+(?P<after>@)"),
    shape(&["bearer "], r"(?P<before>(?i:bearer) +)[\w.~+/=-]{12,}"),
    shape(&["authorization"], r#"(?P<before>(?i:authorization["']?: *["']?(?:basic|token) +))[\w.~+/=-]{6,}"#),
    shape(&["curl "], r#"(?P<before> (?:-u|--user)[ =]?["']?[^\s:"']+:)[^\s"']+"#),
    shape(&["mysql", "mariadb"], r"(?P<before>\b(?:mysql|mariadb)\w* [^\n|;&]*?\B-p)\S+"),
    shape(
        &["sshpass ", " login ", "redis-cli "],
        r"(?P<before>\b(?:sshpass -p *|(?:docker|podman|az) login [^\n|;&]*?\B-p +|redis-cli [^\n|;&]*?\B-a +))[^\s$]\S+",
    ),
    shape(
        &["--pass", "--token", "-key ", "secret "],
        r"(?P<before>--(?:password|token|api-key|[a-z-]*secret) +)[^\s-]\S+",
    ),
    shape(
        NAMES,
        r#"(?x) (?P<before> (?i: token | secret | passw(?:or)?d | passphrase | _pwd | _pass | credentials?
                                 | (?:api|access|private|secret|account|signing|encryption)[_-]?key )
                            (?:\\?["'])? [\ \t]* (?:=>|:=|[=:]) [\ \t]* )
                (?: \\?"[^"\n]+" | '[^'\n]+' | (?P<bare> [^\s"'=:>$,;&)][^\s"',;&)}]{3,} ) )"#,
    ),
];

/// The patterns of those `shapes` whose cues `text` shows.
pub fn cued<'s, Shapes>(text: &str, shapes: Shapes) -> impl Iterator<Item = &'s Regex> + use<'s, Shapes>
where
    Shapes: IntoIterator<Item = &'s SecretShape>,
{
    let (lowercase, mut has_byte) = (text.to_ascii_lowercase(), [false; 256]);
    lowercase.bytes().for_each(|byte| has_byte[usize::from(byte)] = true);
    // Most texts are short, and lack a letter of nearly every cue.
    let shows = move |cue: &&str| cue.bytes().all(|byte| has_byte[usize::from(byte)]) && lowercase.contains(cue);
    shapes.into_iter().filter(move |shape| shape.cues.iter().any(&shows)).filter_map(SecretShape::regex)
}

impl SecretShape {
    fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.pattern.replace(r"\<", START)).unicode(false).build().ok();
        self.compiled.get_or_init(compile).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for shape in TOKENS.iter().chain(&LABELLED) {
            assert_eq!(cued(shape.cues[0], [shape]).count(), 1, "{}", shape.pattern);
        }
    }
}
