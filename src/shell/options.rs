//! Splits the options that lead an argument list from the operands that follow them.

use super::Word;
use crate::words::Words;

pub struct Options<'w> {
    /// Each flag by itself, so `-xf a` gives `-x`, and `-f` with its value.
    flags: Vec<(String, Option<Word>)>,
    pub operands: &'w [Word],
}

impl<'w> Options<'w> {
    /// `valued` lists the flags that take a value, with spaces between them.
    pub fn leading(mut words: &'w [Word], valued: &str) -> Self {
        let mut flags = Vec::new();
        while let Some((word, rest)) = words.split_first()
            && word.head().starts_with('-')
        {
            words = rest;
            let head = word.head();
            let mut value_after = |written: &str| match word.strip_prefix(written) {
                Some(attached) if !attached.parts.is_empty() => attached.strip_prefix("=").or(Some(attached)),
                _ => words.split_off_first().cloned(),
            };
            if head == "--" {
                break;
            } else if head.starts_with("--") || Words(valued).has(head) {
                let name = head.split('=').next().unwrap_or(head);
                let has_value = name != head || Words(valued).has(name);
                flags.push((name.to_owned(), has_value.then(|| value_after(name)).flatten()));
                continue;
            }
            for (at, letter) in head.char_indices().skip(1).take(32) {
                let name = format!("-{letter}");
                if Words(valued).has(&name) {
                    flags.push((name, head.get(..at + letter.len_utf8()).and_then(value_after)));
                    break;
                }
                flags.push((name, None));
            }
        }
        Self { flags, operands: words }
    }

    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(name, _)| Words(names).has(name))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        self.flags.iter().filter(move |(name, _)| Words(names).has(name)).filter_map(|(_, value)| value.as_ref())
    }

    pub fn value(&self, names: &str) -> Option<&Word> {
        self.values(names).last()
    }

    /// Goes on to read the options that follow the first operand.
    pub fn skip_operand(&mut self, valued: &str) {
        let more = Self::leading(self.operands.get(1..).unwrap_or_default(), valued);
        self.flags.extend(more.flags);
        self.operands = more.operands;
    }
}
