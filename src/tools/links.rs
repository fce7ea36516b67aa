//! Which files a file leads to. Imports are matched by module name, which needs no resolver for each language.

use std::collections::{HashMap, HashSet};

use super::names;
use super::tree::{self, Tree};
use crate::verify::role::{self, Language};
use crate::words::{Words, file_name};

const MAX_STEPS: usize = 4;
const MAX_READS: usize = 300;
const IMPORT_WORDS: Words =
    Words("import from use using require require_relative require_once include #include source mod alias export");

/// Whether running any of `starts` loads `path`, within a few imports.
pub fn reach(tree: &Tree, starts: &[&str], path: &str) -> bool {
    let Some(language) = starts.first().map(|start| Language::of(start)) else { return false };
    let (module, is_importable) = (names::module(path), Language::of(path) == language);
    let is_named_after = |start: &&str| role::is_test_file(start) && names::subject(start) == module;
    if starts.contains(&path) || (is_importable && starts.iter().any(is_named_after)) {
        return true;
    }
    let modules = modules(tree, language);
    let mut seen: HashSet<&str> = starts.iter().copied().collect();
    let mut step: Vec<&str> =
        starts.iter().flat_map(|start| companions(tree, start)).chain(starts.iter().copied()).collect();
    let mut reads = 0;
    for _ in 0..MAX_STEPS {
        let mut next = Vec::new();
        for file in step.into_iter().take(MAX_READS.saturating_sub(reads)) {
            reads += 1;
            let text = tree.text(file).unwrap_or_default();
            let imports = imports(&text, language);
            // A script that only names a source file is more likely to edit it than to run it.
            let is_named = (!is_importable || language == Language::Other || role::is_test_file(file))
                && has_word(&text, file_name(path));
            if file == path || is_named || (is_importable && imports.contains(&module)) {
                return true;
            }
            next.extend(imports.iter().filter_map(|name| modules.get(name)).flatten().filter(|file| seen.insert(file)));
        }
        next.sort_unstable();
        step = next;
    }
    false
}

/// The files of `package` that a program's text imports.
pub fn imported_by(tree: &Tree, text: &str, language: Language, package: &str) -> Vec<String> {
    let imports = imports(text, language);
    if imports.is_empty() {
        return Vec::new();
    }
    tree.files_in(package, language)
        .filter(|file| imports.contains(&names::module(file)))
        .take(16)
        .map(str::to_owned)
        .collect()
}

fn modules<'a>(tree: &'a Tree, language: Language) -> HashMap<String, Vec<&'a str>> {
    let mut modules: HashMap<_, Vec<_>> = HashMap::new();
    tree.files_in("", language).for_each(|file| modules.entry(names::module(file)).or_default().push(file));
    modules
}

/// The files that are loaded with `file` although it does not name them.
fn companions<'a>(tree: &'a Tree, file: &'a str) -> impl Iterator<Item = &'a str> {
    let is_companion = move |other: &&str| match Language::of(file) {
        Language::Python => {
            role::is_test_file(file) && other.ends_with("conftest.py") && tree::within(file, tree::parent(other))
        }
        _ => other.ends_with(".go") && tree::parent(other) == tree::parent(file),
    };
    let has_any = file.ends_with(".py") || file.ends_with(".go");
    tree.files().iter().map(String::as_str).take_while(move |_| has_any).filter(is_companion)
}

/// The module names that `text` may import, in the form of [`names::module`].
fn imports(text: &str, language: Language) -> HashSet<String> {
    let mut found = HashSet::new();
    let mut is_open = false;
    for statement in text.split(['\n', ';']).map(str::trim) {
        let first = statement.split([' ', '(']).next().unwrap_or_default();
        let is_import = is_open
            || (IMPORT_WORDS.has(first) && (first != "export" || statement.contains(" from ")))
            || ["require(", "import(", "import_module(", " from '", " from \""]
                .iter()
                .any(|call| statement.contains(call))
            || (language == Language::Rust && statement.contains("::"));
        is_open = if is_open { !statement.contains(')') } else { is_import && statement.ends_with('(') };
        // In JavaScript only the quoted path names a module.
        let pieces =
            statement.split(['\'', '"']).enumerate().filter(|(at, _)| language != Language::JavaScript || at % 2 == 1);
        let words = pieces.flat_map(|(_, piece)| {
            piece.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-'))
        });
        if is_import || language.imports_implicitly() {
            found.extend(
                words
                    .filter(|word| is_import || word.starts_with(char::is_uppercase))
                    .map(|word| names::words(word).concat()),
            );
        }
    }
    found.remove("");
    found
}

fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| text.get(..at).is_some_and(|before| !before.ends_with(is_letter)))
}
