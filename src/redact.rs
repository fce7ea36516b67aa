//! Takes secrets out of text before it is stored or shown.

use std::borrow::Cow;

use once_cell::sync::OnceCell;
use regex::bytes::{Regex, RegexBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// One form of secret. Its pattern is compiled only once the text has shown one of its cues, in any letter case.
/// What the groups `before` and `after` match is kept.
struct Shape {
    cues: &'static [&'static str],
    pattern: &'static str,
    compiled: OnceCell<Option<Regex>>,
}

const fn shape(cues: &'static [&'static str], pattern: &'static str) -> Shape {
    Shape { cues, pattern, compiled: OnceCell::new() }
}

/// What a leading `\<` stands for. A token also starts after an underscore, a colour, or an escape such as `\n` or `%20`.
const START: &str = r"(?P<before>\b|_|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]*m)";

/// Secrets that can be told by their own form.
static TOKENS: [Shape; 18] = [
    shape(
        &["private key"],
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\z)",
    ),
    // The last lines of some output can start in the middle of a key.
    shape(&["private key"], r"(?m:^[A-Za-z0-9+/=]+\s+)+-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----"),
    shape(&["sk-"], r"\<sk-(?:(?:ant|proj|or|svcacct|admin|live|test)-[\w-]{12,}|[\w-]*[A-Za-z0-9]{20}[\w-]*)"),
    shape(&["k_live_", "k_test_", "whsec_"], r"\<(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    shape(
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,})",
    ),
    shape(&["glpat-", "gldt-", "glrt-", "glptt-"], r"\<gl(?:pat|dt|rt|ptt)-[\w.-]{16,}"),
    shape(&["akia", "asia"], r"\<A[KS]IA[A-Z0-9]{16,}"),
    shape(&["aiza", "ya29.", "gocspx-"], r"\<(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})"),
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
    shape(&[":aa"], r"\d{8,10}:AA[\w-]{30,}"),
];

const NAMES: &[&str] = &["token", "secret", "passw", "passphrase", "_pwd", "_pass", "key", "credential"];

/// Values that can be told only by what stands next to them.
static LABELLED: [Shape; 7] = [
    shape(&["://"], r"(?P<before>://[^\s:/@]*:)[^\s/]+(?P<after>@)"),
    shape(&["bearer "], r"(?P<before>(?i:bearer) +)[\w.~+/=-]{12,}"),
    shape(&["authorization"], r"(?P<before>(?i:authorization: *(?:basic|token) +))[\w.~+/=-]{6,}"),
    shape(&["curl "], r#"(?P<before> (?:-u|--user)[ =]?["']?[^\s:"']+:)[^\s"']+"#),
    shape(&["mysql", "mariadb"], r"(?P<before>\b(?:mysql|mariadb)\w* [^\n|;&]*?\B-p)\S+"),
    shape(
        &["--pass", "--token", "-key ", "secret "],
        r"(?P<before>--(?:password|token|api-key|[a-z-]*secret) +)[^\s-]\S+",
    ),
    shape(
        NAMES,
        r#"(?x) (?P<before> (?i: token | secret | passw(?:or)?d | passphrase | _pwd | _pass | credentials?
                                 | (?:api|access|private|secret|account|signing|encryption)[_-]?key )
                            ["']? \ * [=:] \ * )
                (?: "[^"\n]+" | '[^'\n]+' | [^\s"'=:$,;&)][^\s"',;&)}]{3,} )"#,
    ),
];

impl Shape {
    fn regex_for(&self, lowercase: &str) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.pattern.replace(r"\<", START)).unicode(false).build().ok();
        self.cues.iter().any(|cue| lowercase.contains(cue)).then(|| self.compiled.get_or_init(compile).as_ref())?
    }
}

pub fn redact(text: &str) -> Cow<'_, str> {
    let lowercase = text.to_ascii_lowercase();
    // A label needs a value after it, and most text that says "key" has none.
    let labelled = if text.contains(['=', ':', '-']) || lowercase.contains("bearer ") { &LABELLED[..] } else { &[] };
    let mut text = Cow::Borrowed(text);
    for regex in TOKENS.iter().chain(labelled).filter_map(|shape| shape.regex_for(&lowercase)) {
        if let Cow::Owned(bytes) = regex.replace_all(text.as_bytes(), b"${before}[redacted]${after}") {
            text = Cow::Owned(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    text
}

/// Whether `text` holds something that can only be a secret. `password = "x"` may well be a test's.
pub fn holds_token(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    TOKENS.iter().filter_map(|shape| shape.regex_for(&lowercase)).any(|regex| regex.is_match(text.as_bytes()))
}

/// `value` as it would come back from a journal, so that it can be compared with what did.
pub fn as_stored<T: Serialize + DeserializeOwned>(value: T) -> T {
    let stored = serde_json::to_value(&value).and_then(|mut fields| {
        strings_in(&mut fields);
        serde_json::from_value(fields)
    });
    stored.unwrap_or(value)
}

pub fn strings_in(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(redacted) = redact(text) {
                *text = redacted;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(strings_in),
        Value::Object(fields) => fields.values_mut().for_each(strings_in),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = "A1B2C3D4E5F6G7H8I9J0K1L2M3N4O5P6Q7R8S9T0";

    #[test]
    fn every_pattern_compiles() {
        for shape in TOKENS.iter().chain(&LABELLED) {
            assert!(shape.regex_for(shape.cues[0]).is_some(), "{}", shape.pattern);
        }
    }

    #[test]
    fn tokens_are_removed() {
        let prefixes = "sk- sk-ant-api03- sk-proj- sk_live_ whsec_ ghp_ gho_ github_pat_ glpat- AKIA AIza ya29. xoxb- \
                        npm_ hf_ pypi- dop_v1_ dckr_pat_ AGE-SECRET-KEY- 123456789:AA eyJhbGciOiJIUzI1.eyJzdWIiOiIx.";
        for prefix in prefixes.split_whitespace() {
            let text = format!("키는 {prefix}{BODY} 입니다");
            assert_eq!(redact(&text), "키는 [redacted] 입니다", "{prefix}");
            assert!(holds_token(&text), "{prefix}");
        }
    }

    #[test]
    fn a_private_key_is_removed_even_when_cut_off() {
        let text = format!("a\n-----BEGIN RSA {0} KEY-----\n{BODY}\n", "PRIVATE");
        assert_eq!(redact(&text), "a\n[redacted]");
        let text = format!("{BODY}\n{BODY}=\n-----END {0} KEY-----\nb", "PRIVATE");
        assert_eq!(redact(&text), "[redacted]\nb");
    }

    #[test]
    fn a_token_needs_no_space_before_it() {
        for before in ["\x1b[1;31m", r"a\n", "a%20", "test_"] {
            assert_eq!(redact(&format!("{before}AKIA{BODY}")), format!("{before}[redacted]"));
        }
    }

    #[test]
    fn labelled_values_are_removed() {
        let cases = [
            "DB_PASSWORD=% pytest",
            "export AWS_SECRET_ACCESS_KEY=%",
            "{\"api_key\": %}",
            "psql postgres://app:%@db/shop",
            "curl -H 'Authorization: Bearer %'",
            "curl -u me:% example.invalid",
            "mysql -u root -p% shop",
            "login --password %",
        ];
        for case in cases {
            assert_eq!(redact(&case.replace('%', BODY)), case.replace('%', "[redacted]"));
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let cases = [
            "cargo test auth::token::tests::expires",
            "assert password == expected",
            "pytest tests/test_task-runner-and-scheduler.py -k token",
            "GH_TOKEN=$TOKEN gh pr list",
            "http://localhost:3000/@vite/client",
        ];
        for text in cases {
            assert_eq!(redact(text), text);
        }
    }
}
