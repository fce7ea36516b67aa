//! A file's meaning as a digest, so that two versions can be compared without keeping the text of either.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha1_smol::Sha1;

use super::language::Language::{self, *};
use super::lexer::{Lexeme, Lexer};
use super::token::{Class, Token, Tokens};
use super::{Grammar, outline, role};
use crate::words::{Words, extension, file_name};

/// Comments and doc strings with these in them are read by a compiler or run as tests.
const LIVE_COMMENTS: [&str; 7] = ["#!", "//go:", "/// <reference", "@jsx", "-environment ", "coding:", "frozen_string"];
/// What a manifest says only to a registry, a linter or a formatter.
const INERT_FIELDS: Words = Words(
    "version description homepage repository documentation urls bugs keywords categories classifiers license* author* \
     maintainers contributors funding ruff black isort flake8 pylint codespell prettier eslintConfig lint-staged",
);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Of all but comments and layout.
    pub code: String,
    /// Of all but those and what a package says of itself, such as its version number.
    pub unversioned: String,
    pub declared: Vec<String>,
}

#[derive(Default)]
struct Digests {
    code: Sha1,
    unversioned: Sha1,
}

impl Digests {
    fn add(&mut self, piece: &str, is_version: bool) {
        for digest in [Some(&mut self.code), (!is_version).then_some(&mut self.unversioned)].into_iter().flatten() {
            digest.update(piece.as_bytes());
            digest.update(&[0]);
        }
    }
}

pub fn of(path: &str, text: &str) -> Shape {
    let mut digests = Digests::default();
    let mut declared = Vec::new();
    if has_tokens(path) {
        let tokens = Tokens::of_file(path, text);
        add_tokens(&mut digests, &tokens);
        declared.extend(outline::of(&tokens).declared);
    } else if let Some(manifest) = manifest(path, text) {
        add_fields(&mut digests, "", &manifest);
    } else {
        add_lines(&mut digests, path, text);
    }
    Shape { code: digests.code.digest().to_string(), unversioned: digests.unversioned.digest().to_string(), declared }
}

/// Whether the code differs in what can be neither layout, a doc string nor a version. It is read only as far as the
/// first such place, which settles most edits for much less than two shapes cost.
pub fn plainly_differ(path: &str, old: &str, new: &str) -> bool {
    let language = Language::of(path);
    let counts = |it: &Lexeme| match it.class {
        Class::Text => language != Python && !is_version(it.text),
        _ => it.text != ",",
    };
    let code = |text| Lexer::new(text, language).filter(counts).map(|it| it.text);
    has_tokens(path) && code(old).ne(code(new))
}

/// To a shell, the space within a line matters.
fn has_tokens(path: &str) -> bool {
    Grammar::of(path).is_known() && Language::of(path) != Other
}

fn manifest(path: &str, text: &str) -> Option<Value> {
    match file_name(path) {
        "package.json" => serde_json::from_str(text).ok(),
        "Cargo.toml" | "pyproject.toml" => toml::from_str(text).ok(),
        _ => None,
    }
}

/// `table` is the dotted name of where `value` is, with a dot at its end.
fn add_fields(digests: &mut Digests, table: &str, value: &Value) {
    for (key, value) in value.as_object().into_iter().flatten() {
        let name = format!("{table}{key}");
        if Words("package project workspace workspace.package tool tool.poetry").has(&name) {
            add_fields(digests, &format!("{name}."), value);
        } else {
            digests.add(&format!("{name}{value}"), table != "workspace." && INERT_FIELDS.has(key));
        }
    }
}

/// What the code does: no doc strings or trailing commas, and indentation only where it counts.
fn add_tokens(digests: &mut Digests, tokens: &Tokens) {
    let Tokens { text, language, .. } = *tokens;
    let is_statement = |token: Token| language == Python && token.opens_line() && token.is_outermost();
    let is_doc = |token: Token| token.is_text() && is_statement(token) && is_statement(token.ahead(1));
    let is_trailing = |token: Token| token.starts(", )|]|}") && token.ahead(1).opens_line();
    for token in tokens.all().iter().filter(|&token| !is_doc(token) && !is_trailing(token)) {
        if is_statement(token) {
            digests.add(&"\t".repeat(token.indent + 1), false);
        }
        if token.is_text() {
            // The kind of quotation mark matters only to a string that could interpolate.
            let mark = text.get(token.offset..=token.offset).filter(|_| token.text.contains(['$', '#']));
            digests.add(mark.unwrap_or("\""), false);
        }
        let is_named = || token.back(6).to(token).texts_where(Token::is_word).any(names_version);
        digests.add(token.text, token.is_text() && is_version(token.text) && is_named());
    }
    let has_examples = language == Python && text.contains(">>> ") || language == Rust && text.contains("```");
    let is_example =
        |line: &str| has_examples && (language == Python || line.starts_with("///") || line.starts_with("//!"));
    let live =
        text.lines().map(str::trim).filter(|line| is_example(line) || LIVE_COMMENTS.iter().any(|it| line.contains(it)));
    live.for_each(|line| digests.add(line, false));
}

fn add_lines(digests: &mut Digests, path: &str, text: &str) {
    let name = file_name(path);
    let comment = match extension(path) {
        "gradle" | "kts" | "jsonc" | "mod" => Some("//"),
        "yml" | "yaml" | "toml" | "cfg" | "ini" => Some("#"),
        _ if Words("*akefile *ustfile Dockerfile Gemfile requirements*.txt CMakeLists.txt").has(name) => Some("#"),
        _ => Grammar::of(path).comment,
    };
    // In a test's data, every byte may count.
    let is_data = role::is_test_path(path) && !role::is_source(path);
    for line in text.lines() {
        let bare = line.trim();
        if !is_data && (bare.is_empty() || comment.is_some_and(|it| bare.starts_with(it)) && !bare.starts_with("#!")) {
            continue;
        }
        let mut words = bare.split(|letter: char| " \t\"':=?,".contains(letter)).filter(|word| !word.is_empty());
        let sets_version = match (words.next(), words.next(), words.next()) {
            (None, ..) | (Some(_), None, _) => name.eq_ignore_ascii_case("version"),
            (Some(key), Some(value), more) => names_version(key) && is_version(value) && more.is_none(),
        };
        // In a lock file, a dependency's new version comes with a new checksum.
        let is_own = extension(path) != "toml";
        let line = if extension(path) == "json" && !is_data { bare } else { line.trim_end() };
        digests.add(line, sets_version && is_own && !is_data);
    }
}

fn names_version(word: &str) -> bool {
    word.trim_matches('_').eq_ignore_ascii_case("version")
}

fn is_version(text: &str) -> bool {
    let bare = text.trim_start_matches('v');
    bare.starts_with(|first: char| first.is_ascii_digit()) && bare.contains('.') && !bare.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_code_itself_differs_plainly() {
        let cases = [
            ("a.py", "x = one(1)\n", "x = two(1)\n", true),
            ("a.ts", "/** One. */\nf(1)\n", "/** Two. */\nf(1)\ng()\n", true),
            ("a.ts", "f('a', b)\n", "f(\n  \"a\",\n  b,\n)\n", false),
            ("a.ts", "f('a')\n", "f('b')\n", true),
            ("a.ts", "version = '1.0'\n", "version = '1.1'\n", false),
            ("a.py", "x = 1  # one\ny = 2\n", "# a note\nx = 1  # two\ny = 2\n", false),
            ("a.py", "\"\"\"\nOld words.\n\"\"\"\nx = 1\n", "\"\"\"\nNew words.\n\"\"\"\nx = 1\n", false),
            ("a.ts", "/**\n * Old words.\n */\nf()\n", "/**\n * New words.\n */\nf()\n", false),
            ("a.ts", "f(a, b)\n", &format!("/*\n{}*/\nf(a, b)\n", "Many words.\n".repeat(20)), false),
            ("a.py", "x = f()\n", &format!("\"\"\"\n{}\"\"\"\nx = f()\n", "Many words.\n".repeat(20)), false),
        ];
        for (path, old, new, expected) in cases {
            assert_eq!(plainly_differ(path, old, new), expected, "{new}");
        }
    }

    #[test]
    fn comments_and_layout_have_no_shape() {
        let same = [
            ("a.py", "def f(a):\n    return a+'x'\n", "def f(a):\n    \"\"\"Doc.\"\"\"\n    return a + \"x\"  # why\n"),
            ("a.ts", "f(a,b)", "/** Doc. */\nf(\n  a,\n  b,\n)"),
            ("ci.yml", "a: 1\n", "# why\na: 1\n\n"),
        ];
        let different = [
            ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
            ("a.py", "\"\"\"\n>>> f()\n1\n\"\"\"", "\"\"\"\n>>> f()\n2\n\"\"\""),
            ("a.js", "f('${a}')", "f(`${a}`)"),
            ("a.go", "//go:embed a\nvar f FS", "//go:embed b\nvar f FS"),
            ("tests/expected.yml", "a: 1\n", "a: 1\n# b\n"),
        ];
        let is_same = |(path, old, new): &(&str, &str, &str)| of(path, old).code == of(path, new).code;
        assert_eq!(same.iter().find(|case| !is_same(case)), None);
        assert_eq!(different.iter().find(|case| is_same(case)), None);
    }

    #[test]
    fn only_the_packages_own_version_is_left_out() {
        let is_bump =
            |path, text: &str| of(path, text).unversioned == of(path, &text.replace("1.0", "1.1")).unversioned;
        assert!(is_bump("Cargo.toml", "[package]\nversion = \"1.0\"\n"));
        assert!(is_bump("package.json", "{\n  \"version\": \"1.0.0\",\n}"));
        assert!(is_bump("package.json", r#"{"name": "a", "repository": {"url": "v1.0"}}"#));
        assert!(!is_bump("package.json", r#"{"dependencies": {"version": "1.0"}}"#));
        assert!(is_bump("a.py", "__version__ = '1.0'\n"));
        assert!(!is_bump("Cargo.toml", "[dependencies.serde]\nversion = \"1.0\"\n"));
        assert!(!is_bump("Cargo.toml", "[dependencies]\nserde = { version = \"1.0\" }\n"));
        assert!(!is_bump("a.py", "RATE = '1.0'\n"));
    }
}
