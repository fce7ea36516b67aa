//! A command as it may be stored. Any word could be a password, so a word is kept only for a reason.

use std::collections::BTreeSet;
use std::iter;

use super::Project;
use super::effects::is_plumbing;
use super::tree::{self, ProjectTree};
use crate::shell::{Command, Part, Reading, Word, quote};
use crate::syntax::role;
use crate::words::{Words, file_name};

const LEFT_OUT: &str = "…";
/// How many words of one command are tried without, and how many of a line are looked for on disk.
const MOST_TRIED: usize = 12;
const MOST_LOOKED_UP: usize = 200;
const LONGEST_WORD: usize = 400;

/// The words of a check. One stays if it `is_public`, or if the check is not `the_same` without it.
pub fn of_check(
    tree: &ProjectTree,
    command: &Command,
    is_public: impl Fn(&str) -> bool,
    the_same: impl Fn(&Command) -> bool,
) -> Vec<String> {
    let mut tries = 0..MOST_TRIED;
    spell(tree, command, |at, (label, value)| {
        let is_needed = || {
            let mut without = command.clone();
            without.args[at] = Word { parts: vec![Part::Text(format!("{label}{LEFT_OUT}"))] };
            !the_same(&without)
        };
        is_public(value) || is_name(value) && tries.next().is_some() && is_needed()
    })
}

impl Project<'_> {
    /// Enough of a line for a person to know it again: programs, subcommands, flags and files.
    pub fn outline(&self, reading: &Reading) -> String {
        let of_command = |command: &Command| {
            let is_telling = |at: usize, (label, value): (&str, &str)| {
                let is_verb = at == 0 && !is_plumbing(command) && value.bytes().all(|byte| byte.is_ascii_lowercase());
                label.is_empty() && (Words("/* ~*").has(value) || is_verb || command.program == "git") && is_name(value)
            };
            spell(&self.tree, command, is_telling).join(" ")
        };
        reading.commands.iter().take(MOST_TRIED).map(of_command).collect::<Vec<_>>().join("; ")
    }

    /// The names of the files that `line` speaks of, also inside a script that it holds.
    pub fn files_named(&self, line: &str, reading: &Reading) -> String {
        let words = line.split(|letter: char| !letter.is_alphanumeric() && !"_./-".contains(letter));
        let is_there =
            |word: &str| reading.commands.first().is_some_and(|command| names_a_path(&self.tree, command, word));
        let words = words.filter(|word| (2..LONGEST_WORD).contains(&word.len())).take(MOST_LOOKED_UP);
        let names: BTreeSet<&str> =
            words.filter(|word| role::is_source(word) || is_there(word)).map(file_name).collect();
        Vec::from_iter(names).join(" ")
    }
}

/// `keeps` is asked about each argument that is not plainly harmless, by its place, its flag and its value.
fn spell(tree: &ProjectTree, command: &Command, mut keeps: impl FnMut(usize, (&str, &str)) -> bool) -> Vec<String> {
    let typed = |word: &Word| word.literal().map_or_else(|| word.text(), quote);
    let argument = |(at, word): (usize, &Word)| {
        let text = word.text();
        let (label, value) = text.split_at(label_length(&text));
        let is_variable = matches!(word.parts.as_slice(), [Part::Variable(_)]);
        let is_harmless =
            is_variable || is_small_number(value) || value.is_empty() || names_a_path(tree, command, value);
        match origin_of(value) {
            Some(origin) => format!("{label}{origin}"),
            None if is_harmless || keeps(at, (label, value)) => typed(word),
            None => format!("{label}{LEFT_OUT}"),
        }
    };
    let mut words: Vec<String> =
        iter::once(typed(&command.path)).chain(command.args.iter().enumerate().map(argument)).collect();
    words.dedup_by(|word, before| word == LEFT_OUT && before == LEFT_OUT);
    words
}

/// How much of a word is the name of a flag or a variable. A value can follow a short flag at once, as in `-pVALUE`.
fn label_length(word: &str) -> usize {
    let is_label = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
    let is_word = |letters: &str| letters.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    match (word.split_once('='), word.strip_prefix('-')) {
        (Some((label, _)), _) if is_label(label) && !label.starts_with("-p") => label.len() + 1,
        (_, Some(name)) if is_label(name) && (name.len() < 4 || name.starts_with('-')) => word.len(),
        (_, Some(name)) if is_word(name) && !name.starts_with('p') => word.len(),
        (_, Some(name)) if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) => 2,
        _ => 0,
    }
}

fn is_small_number(word: &str) -> bool {
    let digits = word.trim_end_matches(['s', 'm']);
    (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// As opposed to a sentence, a query or a program's text.
fn is_name(word: &str) -> bool {
    let letters = word.trim_start_matches(['@', '~']);
    word.len() < LONGEST_WORD && letters.chars().all(|letter| letter.is_alphanumeric() || "_./:*-".contains(letter))
}

/// `tests/test_a.py::test_b`, `src/*.rs` and `./...` all start with something that is there.
fn names_a_path(tree: &ProjectTree, command: &Command, word: &str) -> bool {
    let path = word.split("::").next().unwrap_or(word).trim_end_matches("...");
    let path = path.split_once('*').map_or(path, |(start, _)| start.rsplit_once('/').unwrap_or_default().0);
    !path.is_empty() && is_name(word) && tree::meant_by(command, path).is_some_and(|path| tree.exists(&path))
}

/// A URL's scheme and host. Its user and its path may each hold a token.
fn origin_of(word: &str) -> Option<String> {
    let (scheme, rest) =
        word.split_once("://").or(Words("localhost:* localhost/* 127.0.0.1*").has(word).then_some(("", word)))?;
    let address = rest.rsplit('@').next()?;
    let host = address.split(['/', '?', '#']).next().filter(|host| is_name(scheme) && is_name(host))?;
    let (joint, more) =
        (if scheme.is_empty() { "" } else { "://" }, if address.len() > host.len() + 1 { "/…" } else { "" });
    Some(format!("{scheme}{joint}{host}{more}"))
}
