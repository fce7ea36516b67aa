//! Rules out most words at one glance, before a long list is gone through.

use super::{Words, each_choice};

const BITS: usize = 512;

/// The pairs of bytes that a word must begin or end with to fit one of some patterns, as a Bloom filter.
#[derive(Clone, Copy, Debug)]
pub struct Filter([u64; BITS / 64]);

impl Filter {
    const EMPTY: Self = Self([0; _]);

    /// For lists that are parted by `|`.
    pub fn of_choices<'a>(lists: impl Iterator<Item = &'a str>) -> Self {
        let mut filter = Self::EMPTY;
        lists.flat_map(each_choice).for_each(|choice| filter.add(choice));
        filter
    }

    const fn add(&mut self, pattern: &[u8]) {
        let bit = match *pattern {
            [] => return,
            [only] if only != b'*' => head(only, 0),
            [first, second, ..] if first != b'*' && second != b'*' => head(first, second),
            [.., previous, last] if previous != b'*' && last != b'*' => tail(previous, last),
            _ => return self.0 = [u64::MAX; _],
        };
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// False only if `word` fits none of the patterns.
    #[inline]
    pub fn admits(&self, word: &str) -> bool {
        let has = |bit: usize| self.0[bit / 64] & (1 << (bit % 64)) != 0;
        match word.as_bytes() {
            [] => self.0 == [u64::MAX; _],
            &[only] => has(head(only, 0)),
            bytes @ &[first, second, ..] => {
                has(head(first, second)) || has(tail(bytes[bytes.len() - 2], bytes[bytes.len() - 1]))
            }
        }
    }
}

const fn head(first: u8, second: u8) -> usize {
    (first as usize * 29 + second as usize) % BITS
}

const fn tail(previous: u8, last: u8) -> usize {
    BITS - 1 - head(previous, last)
}

/// [`Words`] with a filter that the compiler builds, for a long list that is asked about every path.
#[derive(Debug)]
pub struct WordSet {
    pub words: Words<'static>,
    filter: Filter,
}

impl WordSet {
    pub const fn of(list: &'static str) -> Self {
        let (mut filter, mut rest, mut length) = (Filter::EMPTY, list.as_bytes(), 0);
        while length < rest.len() {
            if rest[length].is_ascii_whitespace() {
                filter.add(rest.split_at(length).0);
                (rest, length) = (rest.split_at(length + 1).1, 0);
            } else {
                length += 1;
            }
        }
        filter.add(rest);
        Self { words: Words(list), filter }
    }

    pub fn has(&self, word: &str) -> bool {
        self.filter.admits(word) && self.words.has(word)
    }

    /// [`Self::has`], for a list in lower case and a word in any.
    pub fn has_any_case(&self, word: &str) -> bool {
        if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            self.has(&word.to_ascii_lowercase())
        } else {
            self.has(word)
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_filter_loses_no_word(list in "[abé* ]{0,12}", word in "[abé]{0,4}") {
        let list: &str = list.leak();
        assert_eq!(WordSet::of(list).has(&word), Words(list).has(&word));
    }
}
