//! Secrets of no known form: words that look random, in a place where a secret would stand.

use std::borrow::Cow;

const SHORTEST: usize = 20;
/// How far before a word its name may stand, in bytes and in words.
const REACH: (usize, usize) = (60, 4);
const NAME_ENDS: [&str; 7] = ["key", "token", "secret", "password", "passwd", "credential", "credentials"];
const NAMES: [&str; 8] = ["auth", "authorization", "cookie", "pass", "pat", "pwd", "sig", "signature"];
/// Korean particles follow a noun with no space.
const NAME_STARTS: [&str; 4] = ["비밀번호", "암호", "토큰", "키"];
/// Many services' prefixes. Ordinary names have them too.
const PREFIXES: [&str; 8] = ["sk_", "sk-", "key-", "key_", "secret_", "dapi", "cio", "SK"];

pub fn redact(text: &str) -> Cow<'_, str> {
    let (mut kept, mut copied, mut start) = (String::new(), 0, 0);
    for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/_~.-".contains(byte)) {
        if word.len() >= SHORTEST {
            let whole = text[start..start + word.len()].trim_end_matches('.');
            let (word, end) = (whole.strip_prefix("//").unwrap_or(whole), start + whole.len());
            kept.push_str(&text[copied..end - word.len()]);
            let is_secret = if is_named(&kept) || is_login(&kept, &text[end..]) {
                looks_random(word)
            } else {
                body_of(word).is_some_and(looks_random)
            };
            kept.push_str(if is_secret { "[redacted]" } else { word });
            copied = end;
        }
        start += word.len() + 1;
    }
    if kept == text[..copied] { text.into() } else { (kept + &text[copied..]).into() }
}

/// What should be random in a word that has the outline of some service's token.
fn body_of(word: &str) -> Option<&str> {
    let mailchimp = || word.rsplit_once("-us").filter(|(_, centre)| centre.parse::<u8>().is_ok()).map(|(body, _)| body);
    let discord = || match word.splitn(4, '.').collect::<Vec<_>>()[..] {
        [id, time, body] if id.len() >= SHORTEST && time.len() == 6 => Some(body),
        _ => None,
    };
    PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).or_else(mailchimp).or_else(discord)
}

/// The end of the last line of `before`.
fn within_reach(before: &str) -> &str {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH.0))..];
    near.rsplit('\n').next().unwrap_or_default()
}

fn is_named(before: &str) -> bool {
    let near = within_reach(before).to_ascii_lowercase();
    near.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(REACH.1).any(|word| {
        NAMES.contains(&word)
            || NAME_ENDS.iter().any(|name| word.ends_with(name))
            || NAME_STARTS.iter().any(|name| word.starts_with(name))
    })
}

/// Whether a word lies between a URL's scheme and its `@`, or is curl's user.
fn is_login(before: &str, after: &str) -> bool {
    after.starts_with('@') && within_reach(before).rsplit(' ').next().is_some_and(|start| start.contains("://"))
        || after.starts_with(':') && before.ends_with(" -u ")
}

/// Names and paths are mostly runs of small letters, or else have no long stretch with digits or both cases in it.
fn looks_random(word: &str) -> bool {
    let has = |part: &str, kind: fn(&u8) -> bool| part.as_bytes().iter().any(kind);
    let is_mixed = |part: &str| {
        let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
        part.len() >= 12 && kinds.into_iter().filter(|&kind| has(part, kind)).count() > 1
    };
    let spelled: usize = word.split(|c: char| !c.is_ascii_lowercase()).map(str::len).filter(|&run| run > 2).sum();
    let is_path = word.starts_with(['/', '.', '~']) && word.trim_start_matches('/').matches('/').count() > 1;
    word.len() >= SHORTEST && spelled * 2 < word.len() && !is_path && word.split(['/', '.', '-', '_']).any(is_mixed)
}
