//! Takes secrets out of text before it is stored or shown.

mod random;
mod shapes;

use std::borrow::Cow;

use regex::bytes::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::shapes::{LABELLED, TOKENS, cued};

pub fn redact(text: &str) -> Cow<'_, str> {
    // A label needs a value after it, and most text that says "key" has none.
    let has_value = text.contains(['=', ':', '-']) || text.to_ascii_lowercase().contains("bearer ");
    let text = replace(text, cued(text, TOKENS.iter().chain(LABELLED.iter().filter(|_| has_value))));
    if let Cow::Owned(redacted) = random::redact(&text) { redacted.into() } else { text }
}

/// Takes out only what [`holds_token`] finds, and so leaves commands and settings fit for use.
pub fn tokens(text: &str) -> Cow<'_, str> {
    replace(text, cued(text, &TOKENS))
}

fn replace<'t, 'r>(text: &'t str, regexes: impl Iterator<Item = &'r Regex>) -> Cow<'t, str> {
    let stand_in = |found: &Captures| {
        let group = |name| found.name(name).map_or(&[][..], |group| group.as_bytes());
        let [before, bare] = ["before", "bare"].map(|name| str::from_utf8(group(name)).unwrap_or_default());
        [group("before"), if is_code(before, bare) { bare.as_bytes() } else { b"[redacted]" }, group("after")].concat()
    };
    regexes.fold(text.into(), |text, regex| match regex.replace_all(text.as_bytes(), stand_in) {
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        Cow::Borrowed(_) => text,
    })
}

/// Whether an unquoted `value` is a type, a call or a variable. Orders, plans and diffs are full of `token: String`.
fn is_code(label: &str, value: &str) -> bool {
    const PLAIN: [&str; 9] = ["string", "number", "bytes", "bool", "boolean", "true", "false", "none", "null"];
    let is_in_name = |c: char| c.is_ascii_alphabetic() || "_.:".contains(c);
    let (name, rest) = value.split_at(value.find(|c| !is_in_name(c)).unwrap_or(value.len()));
    let is_whole = !rest.contains(char::is_alphanumeric);
    let name = name.trim_end_matches(['.', ':']).to_ascii_lowercase();
    let is_variable = name.contains('.') || name.ends_with(label.trim_end_matches([' ', '=', ':']));
    // A name in capitals with no space after it is the shell's, where a value is never code.
    let is_source = label.ends_with(' ') || label.contains(char::is_lowercase);
    let is_expression = rest.starts_with(['(', '<', '[']) || is_whole && is_variable;
    !name.is_empty() && (is_whole && PLAIN.contains(&name.as_str()) || is_source && is_expression)
}

/// Whether `text` holds something that can only be a secret. `password = "x"` may well be a test's.
pub fn holds_token(text: &str) -> bool {
    cued(text, &TOKENS).any(|regex| regex.is_match(text.as_bytes()))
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
    fn tokens_are_removed() {
        let prefixes = "sk- sk-ant-api03- sk-proj- sk_live_ whsec_ ghp_ gho_ github_pat_ glpat- AKIA AIza ya29. xoxb- \
                        npm_ hf_ pypi- dop_v1_ dckr_pat_ AGE-SECRET-KEY- 123456789:AA eyJhbGciOiJIUzI1.eyJzdWIiOiIx. \
                        glcbt- 1//0 ntn_ pplx- dp.pt. nvapi- sq0csp- tskey-auth- sb_secret_ abc8Q~";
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
        for before in ["\x1b[1;31m", r"a\n", "a%20", "a%3d", r"\u0022", "\x1b[K", "test_"] {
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
    fn short_passwords_are_removed_where_a_label_marks_them() {
        let cases =
            ["'password' => %", "password := %", "password:\t%", "sshpass -p % ssh a", "docker login -u a -p %"];
        for case in cases {
            assert_eq!(redact(&case.replace('%', "hunter")), case.replace('%', "[redacted]"));
        }
        for text in [r#"{\"password\":\"hunter\"}"#, "DB_PASSWORD=hunter.two", "password: a.hunter2"] {
            assert!(!redact(text).contains("hunter"), "{text}");
        }
    }

    #[test]
    fn a_random_word_is_removed_where_a_secret_would_stand() {
        let cases = [
            "STRIPE_KEY=% make",
            "SECRET_KEY_BASE=%",
            "aws configure set aws_secret_access_key %",
            "my API key is %.",
            "비밀번호는 %입니다",
            "os.environ[\"API_KEY\"] = \"%\"",
            "-H 'Cookie: session=%'",
            "https://example.invalid/a?v=1&sig=%&b=2",
        ];
        for value in [BODY, "q8Zr/2kTn0WbX4+uLm7Yc1/Hd", "3f2a9c1e-77b0-4d5e-8a14-0c9b6e2d41f7"] {
            for case in cases {
                assert_eq!(redact(&case.replace('%', value)), case.replace('%', "[redacted]"));
            }
            assert_eq!(redact(&format!("https://{value}@example.invalid")), "https://[redacted]@example.invalid");
            assert_eq!(redact(&format!("use sk_{value} here")), "use [redacted] here");
            assert_eq!(redact(&format!("key\ncommit {value}")), format!("key\ncommit {value}"));
        }
    }

    #[test]
    fn a_random_word_is_removed_by_its_outline() {
        let hex = "3f2a9c1e77b04d5e8a140c9b6e2d41f7";
        for word in [format!("SK{hex}"), format!("cio{BODY}"), format!("{hex}-us21"), format!("{BODY}.Gx3kQ9.{BODY}")] {
            assert_eq!(redact(&format!("use {word} here")), "use [redacted] here");
        }
        assert_eq!(redact(&format!("curl -u {hex}: example.invalid")), "curl -u [redacted]: example.invalid");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let cases = [
            "cargo test auth::token::tests::expires",
            "assert password == expected",
            "pytest tests/test_task-runner-and-scheduler.py -k token",
            "GH_TOKEN=$TOKEN gh pr list",
            "http://localhost:3000/@vite/client",
            "Add `token: String`, and make login(password: string) take an api_key: Option<String>",
            "token = lexer.next(); send(token=self.token, api_key=api_key)",
            "persist-credentials: false",
            "go test ./auth -run TestOAuth2TokenRefreshFlow",
            "the key is in /home/me/.cache/f9606aafe510c001/Xy3kQ9/a",
            "secret AWS_SECRET_ACCESS_KEY_V2_NAME",
        ];
        for text in cases {
            assert_eq!(redact(text), text);
        }
    }
}
