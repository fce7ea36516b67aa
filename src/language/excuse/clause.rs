//! Text as clauses, and whether a clause means a verb or denies it.

use super::vocabulary::{KOREAN_NEGATION, NEGATION, PARAPHRASES, UNDONE};
use crate::language::message::is_hangul;
use crate::words::Words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Request,
    Report,
}

pub struct Clause {
    pub text: String,
    pub words: Vec<String>,
    /// The places in `words` that follow a comma, a colon or a bracket.
    pub pauses: Vec<usize>,
}

pub fn clauses(text: &str) -> Vec<Clause> {
    let mut text = text.to_lowercase().replace('’', "'");
    for (phrases, plain) in PARAPHRASES {
        text = phrases.split('|').fold(text, |text, phrase| text.replace(phrase, plain));
    }
    for joint in
        [", and ", ". ", "; ", " — ", "! ", " but ", ", so ", ", then ", ", just ", " because ", " since ", "지만 "]
    {
        text = text.replace(joint, "\n");
    }
    let is_part = |c: char| c.is_alphanumeric() || "_-'./".contains(c);
    let clause = |line: &str| {
        // Korean particles attach to names in code: `test_add를`.
        let mut spaced = String::new();
        for c in line.chars() {
            if !c.is_ascii() && spaced.ends_with(|last: char| last.is_ascii_alphanumeric()) {
                spaced.push(' ');
            }
            spaced.push(c);
        }
        let (mut words, mut pauses) = (Vec::new(), Vec::new());
        for phrase in spaced.split([',', ':', '(']) {
            pauses.push(words.len());
            let parts = phrase.split(|c| !is_part(c)).map(|word| word.trim_matches(['.', '\'', '-', '/']));
            words.extend(parts.filter(|word| !word.is_empty()).map(str::to_owned));
        }
        Clause { text: line.trim().to_owned(), words, pauses }
    };
    text.replace("? ", "?\n").lines().map(clause).filter(|clause| !clause.words.is_empty()).collect()
}

impl Clause {
    pub fn has(&self, list: Words) -> bool {
        self.words.iter().any(|word| list.has(word))
    }

    pub fn is_korean(&self) -> bool {
        self.text.contains(is_hangul)
    }

    pub fn around(&self, at: usize, before: usize, after: usize) -> (&[String], &[String]) {
        (&self.words[at.saturating_sub(before)..at], &self.words[at + 1..self.words.len().min(at + 1 + after)])
    }

    pub fn is_negated(&self, at: usize) -> bool {
        let (before, after) = self.around(at, 7, 3);
        let since_joint = before.rsplit(|word| Words("and so i").has(word)).next().unwrap_or_default();
        let is_negation = |(index, word): (usize, &String)| {
            NEGATION.has(word)
                && !since_joint.get(index + 1).is_some_and(|next| Words("longer needed used relevant").has(next))
        };
        since_joint.iter().enumerate().any(is_negation)
            || after.first().is_some_and(|word| Words("no none nothing").has(word))
            || after.iter().any(|word| KOREAN_NEGATION.has(word))
            || Words("*지마* *지말* *지않* *없이").has(&self.words[at])
    }

    /// The places where one of `verbs` is used for something to do or something done.
    pub fn affirmed(&self, verbs: Words<'static>, voice: Voice) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |&at| {
            if !verbs.has(&self.words[at]) || self.words[at].contains('_') {
                return false;
            }
            let (before, after) = self.around(at, 4, 1);
            let is_number = |word: &String| word.parse::<u32>().is_ok();
            let is_count = self.has(Words("passed passing pass 통과*"))
                && Words("skipped ignored pending xfailed todo 스킵* 건너뜀").has(&self.words[at])
                && (before.iter().rev().take(2).any(is_number) || after.iter().any(is_number) && !self.has(Words("i")));
            let is_idle = match voice {
                Voice::Report => self.text.ends_with('?') || before.iter().any(|word| UNDONE.has(word)),
                Voice::Request => !self.is_order(at),
            };
            !is_count && !is_idle && !self.is_negated(at)
        })
    }

    pub fn mentions(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let is_whole = |(at, _): (usize, &str)| {
            !self.text[..at].ends_with(is_part) && !self.text[at + name.len()..].starts_with(is_part)
        };
        !name.is_empty() && self.text.match_indices(&name).any(is_whole)
    }
}
