//! Which test of the present each test of the baseline has become.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::file::Definition;
use crate::syntax::token::{self, Class, Token};

/// Likeness is tried pair by pair, so only among this many new tests.
const MAX_CANDIDATES: usize = 64;

pub struct Pairing<'a> {
    /// Those whose text is as it was come first.
    pub pairs: Vec<(Definition<'a>, Definition<'a>)>,
    pub gone: Vec<Definition<'a>>,
    pub added: Vec<Definition<'a>>,
    untouched: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(before: Vec<Definition<'a>>, after: Vec<Definition<'a>>) -> Self {
        let mut pairing = Self { pairs: Vec::new(), gone: before, added: after, untouched: 0 };
        pairing.join_untouched();
        pairing.join(|test| Some((test.file.path, test.group(), test.name, test.digest())));
        pairing.join(|test| Some((test.file.path, test.group(), test.name)));
        pairing.join(|test| Some((test.name, test.digest())));
        pairing.join(|test| Some((test.file.path, test.name)));
        pairing.join(|test| Some(test.digest()));
        pairing.join(|test| Some(test.name));
        // Renamed along with the function that it calls.
        let values = |test: Definition<'a>| test.body.texts_where(Token::is_literal).collect::<Vec<_>>();
        pairing.join(|test| Some((values(test), test.assertions().len())).filter(|(values, _)| values.len() > 1));
        pairing.join_alike();
        pairing
    }

    /// The pairs that may differ in their own text.
    pub fn touched(&self) -> &[(Definition<'a>, Definition<'a>)] {
        &self.pairs[self.untouched..]
    }

    /// The tests before the first edit and after the last.
    fn join_untouched(&mut self) {
        let is_untouched = |(old, new): &(&Definition<'a>, &Definition<'a>)| {
            let markers = |test: Definition<'a>| test.lineage().map(|block| (block.name, &block.skips));
            old.file.path == new.file.path
                && token::are_same(old.whole.iter(), new.whole.iter())
                && markers(**old).eq(markers(**new))
        };
        let leading = self.gone.iter().zip(&self.added).take_while(is_untouched).count();
        self.pairs.extend(self.gone.drain(..leading).zip(self.added.drain(..leading)));
        let trailing = self.gone.iter().rev().zip(self.added.iter().rev()).take_while(is_untouched).count();
        let (gone, added) = (self.gone.len() - trailing, self.added.len() - trailing);
        self.pairs.extend(self.gone.drain(gone..).zip(self.added.drain(added..)));
        self.untouched = self.pairs.len();
    }

    fn join<K: Hash + Eq>(&mut self, key: impl Fn(Definition<'a>) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, key) in self.added.iter().enumerate().filter_map(|(index, &test)| Some((index, key(test)?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        let mut added: Vec<_> = self.added.drain(..).map(Some).collect();
        self.gone.retain(|&old| {
            let new = key(old).and_then(|key| added[waiting.get_mut(&key)?.pop_front()?].take());
            self.pairs.extend(new.map(|new| (old, new)));
            new.is_none()
        });
        self.added = added.into_iter().flatten().collect();
    }

    /// Renamed and edited at once.
    fn join_alike(&mut self) {
        let words_of = |test: &Definition<'a>| test.body.texts_where(|token| token.class != Class::Mark).collect();
        let mut words: Vec<HashSet<&str>> = self.added.iter().map(words_of).collect();
        self.gone.retain(|&old| {
            let old_words = words_of(&old);
            let is_alike = |new: &HashSet<&str>| {
                let shared = old_words.intersection(new).count();
                let keeps_calls = old.calls().all(|call| new.contains(call));
                shared * 10 >= old_words.len().max(new.len()) * if keeps_calls { 7 } else { 9 }
            };
            let found = words.iter().take(MAX_CANDIDATES).position(is_alike);
            if let Some(index) = found {
                words.swap_remove(index);
                self.pairs.push((old, self.added.swap_remove(index)));
            }
            found.is_none()
        });
    }
}
