//! The value of `$name` and `${name…}`, and what it proves when it is an exit status.

use super::Walker;
use super::expand::{Quoting, SplitWords};
use super::proof::ExitProof;
use super::state::path_word;
use crate::shell::syntax::{Parameter, Segment, bare};
use crate::shell::{Part, Word};

/// The variable that holds `$1` and the rest.
pub const ARGUMENTS: &str = "@";

impl Walker<'_> {
    pub(super) fn items(&mut self, name: &str) -> Vec<Word> {
        let items = self.known(name).unwrap_or_else(|| vec![Part::Variable(name.to_owned()).into()]);
        if self.spend_on(&items) { items } else { vec![Word::unknown()] }
    }

    pub(super) fn scalar(&mut self, name: &str) -> Word {
        self.items(name).into_iter().next().unwrap_or_default()
    }

    fn known(&self, name: &str) -> Option<Vec<Word>> {
        match (name, name.parse::<usize>()) {
            ("PWD", _) => Some(vec![path_word(self.state.cwd.as_deref())]),
            // Only ever digits, so a path that holds one stays in its folder.
            ("$" | "RANDOM" | "BASHPID", _) => Some(vec![format!("${name}").into()]),
            ("?" | "PIPESTATUS" | "#" | "-", _) => Some(unknown()),
            ("*", _) => self.known(ARGUMENTS),
            (_, Ok(position @ 1..)) => Some(select(&self.state.get(ARGUMENTS)?.items, position - 1)),
            _ => self.state.get(name).map(|value| value.items.clone()),
        }
    }

    pub(super) fn parameter(&mut self, parameter: &Parameter, quoting: Quoting, fields: &mut SplitWords) {
        let Parameter { prefix, name, subscript, operator, operand } = parameter;
        let subscript = subscript.as_ref().map(|subscript| self.word(subscript).text());
        let mut items = self.items(name);
        items = match subscript.as_deref() {
            Some("@" | "*") => items,
            None if matches!(name.as_str(), "@" | "*") => items,
            index => index.unwrap_or("0").parse().map_or_else(|_| unknown(), |index| select(&items, index)),
        };
        let is_empty = items.iter().all(|item| operator.starts_with(':') && item.literal() == Some(""));
        let is_known = items.iter().all(|item| item.literal().is_some());
        match operator.trim_start_matches(':') {
            _ if prefix.is_some() => {
                self.word(operand);
                items = match (prefix, items.first().and_then(Word::literal)) {
                    (Some("!"), Some(target)) if subscript.is_none() => self.items(target),
                    _ => unknown(),
                };
            }
            "-" if is_empty => return self.expand(operand, quoting, fields),
            "+" if is_empty => items.clear(),
            "+" if is_known => return self.expand(operand, quoting, fields),
            "=" if is_empty => {
                items = vec![self.word(operand)];
                self.state.set(name, items.clone().into());
            }
            _ => {
                let operand = self.word(operand);
                items = match self.spend(items.len().saturating_mul(operand.weight())) {
                    true => items.into_iter().map(|item| apply(operator, item, &operand)).collect(),
                    false => unknown(),
                };
            }
        }
        if name != "@" && subscript.as_deref() != Some("@") {
            items = vec![Word::join(&items, " ")];
        }
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                fields.split();
            }
            self.push_paid(item, quoting, fields);
        }
    }

    /// What follows if this word is 0.
    pub(super) fn if_zero(&self, token: &[Segment]) -> ExitProof {
        match token {
            [Segment::Double(inner)] => self.if_zero(inner),
            [Segment::Bare(text) | Segment::Quoted(text)] if text.parse::<i32>().is_ok_and(|code| code % 256 != 0) => {
                ExitProof::Unreachable
            }
            [Segment::Parameter(parameter)]
                if parameter.prefix.is_none() && matches!(parameter.operator, "" | ":-") =>
            {
                let index = parameter.subscript.as_deref().map_or(Some(0), |index| bare(index)?.parse().ok());
                let proof = match parameter.name.as_str() {
                    "?" => Some(self.state.last.zero),
                    "PIPESTATUS" => index.and_then(|index: usize| self.pipe_status.get(index)).copied(),
                    name => self.state.get(name).filter(|_| index == Some(0)).map(|value| value.if_zero),
                };
                proof.unwrap_or(ExitProof::NOTHING)
            }
            _ => ExitProof::NOTHING,
        }
    }
}

fn unknown() -> Vec<Word> {
    vec![Word::unknown()]
}

/// An unknown item may stand for any number of items, so every position from it on is that unknown.
fn select(items: &[Word], index: usize) -> Vec<Word> {
    let is_open = |item: &&Word| matches!(item.parts.as_slice(), [Part::Variable(_) | Part::Output(_) | Part::Unknown]);
    items.get(index).or(items.last().filter(is_open)).cloned().into_iter().collect()
}

fn apply(operator: &str, value: Word, operand: &Word) -> Word {
    let changed = match (operator, value.literal().zip(operand.literal())) {
        ("" | "-" | ":-" | "=" | ":=" | "?" | ":?", _) => return value,
        ("#" | "##" | "%" | "%%", Some((text, pattern))) => trim(operator, text, pattern).map(Word::from),
        // Trimming a variable still shows most of it.
        ("#" | "%" | "/" | "//" | "^" | "," | "@", None) if matches!(value.parts.as_slice(), [Part::Variable(_)]) => {
            return value;
        }
        (":", None) if matches!(value.parts.as_slice(), [Part::Variable(_)]) && !is_glimpse(operand) => return value,
        ("%", None) if operand.literal() == Some("/") => return value,
        _ => None,
    };
    changed.unwrap_or_else(Word::unknown)
}

/// Whether the `offset:length` of a slice leaves only enough to tell what kind of value it is.
fn is_glimpse(slice: &Word) -> bool {
    const GLIMPSE: u8 = 4;
    let length = slice.head().split_once(':').map(|(_, length)| length).or(slice.head().trim().strip_prefix('-'));
    length.and_then(|length| length.parse::<u8>().ok()).is_some_and(|length| length <= GLIMPSE)
}

/// Handles plain patterns, and those with one `*` on the outer side.
fn trim<'t>(operator: &str, text: &'t str, pattern: &str) -> Option<&'t str> {
    let starred = if operator.starts_with('#') { pattern.strip_prefix('*') } else { pattern.strip_suffix('*') };
    let plain = starred.unwrap_or(pattern);
    if plain.contains(['*', '?', '[']) {
        return None;
    }
    let trimmed = match (operator, starred.is_some()) {
        ("#" | "##", false) => text.strip_prefix(plain),
        (_, false) => text.strip_suffix(plain),
        ("#", true) => text.split_once(plain).map(|(_, after)| after),
        ("##", true) => text.rsplit_once(plain).map(|(_, after)| after),
        ("%", true) => text.rsplit_once(plain).map(|(before, _)| before),
        (_, true) => text.split_once(plain).map(|(before, _)| before),
    };
    Some(trimmed.unwrap_or(text))
}
