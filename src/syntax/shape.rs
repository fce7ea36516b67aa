//! A file's meaning as a digest, so that two versions can be compared without keeping the text of either.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha1_smol::Sha1;

use super::outline;
use super::token::{self, Class};
use crate::syntax::role::{self, Language::*};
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
    let language = role::Language::of(path);
    let has_tokens =
        matches!(language, Python | JavaScript | Rust | Go | Jvm | DotNet | Native | Swift | Ruby | Php | Dart | Beam)
            && role::is_source(path)
            && !Words("vue svelte astro razor clj* fs vb erl hrl f90 gleam").has(extension(path));
    if has_tokens {
        add_tokens(&mut digests, text, language);
    } else if let Some(manifest) = manifest(path, text) {
        add_fields(&mut digests, "", &manifest);
    } else {
        add_lines(&mut digests, path, text);
    }
    let declared = if has_tokens { outline::read(text, language).declared.into_iter().collect() } else { Vec::new() };
    Shape { code: digests.code.digest().to_string(), unversioned: digests.unversioned.digest().to_string(), declared }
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

fn add_tokens(digests: &mut Digests, text: &str, language: role::Language) {
    let tokens = token::read(text, language);
    let mut since_version = usize::MAX;
    for (class, piece, indent) in token::meaning(&tokens, language) {
        since_version = if class == Class::Word && names_version(piece) { 0 } else { since_version.saturating_add(1) };
        if let Some(indent) = indent {
            digests.add(&"\t".repeat(indent + 1), false);
        }
        if class == Class::Text {
            // The kind of quotation mark matters only to a string that could interpolate.
            let mark =
                (piece.as_ptr() as usize).checked_sub(text.as_ptr() as usize + 1).and_then(|at| text.get(at..=at));
            digests.add(mark.filter(|_| piece.contains(['$', '#'])).unwrap_or("\""), false);
        }
        digests.add(piece, class == Class::Text && since_version <= 6 && is_version(piece));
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
        "sql" | "lua" | "hs" | "elm" => "--",
        "zig" | "sol" | "proto" | "gradle" | "kts" | "jsonc" | "mod" => "//",
        "sh" | "bash" | "zsh" | "ps1" | "yml" | "yaml" | "toml" | "cfg" | "ini" | "tf" | "pl" | "pm" | "R" | "jl" => {
            "#"
        }
        _ if Words("*akefile *ustfile Dockerfile Gemfile requirements*.txt CMakeLists.txt").has(name) => "#",
        _ => "\0",
    };
    // In a test's data, every byte may count.
    let is_data = role::is_test_path(path) && !role::is_source(path);
    for line in text.lines() {
        let bare = line.trim();
        if !is_data && (bare.is_empty() || bare.starts_with(comment) && !bare.starts_with("#!")) {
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
