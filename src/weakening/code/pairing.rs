//! Which test of the present each test of the baseline has become.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::file::Part;

/// Likeness is tried pair by pair, so only among this many new tests.
const MAX_CANDIDATES: usize = 64;

pub struct Pairing<'a> {
    /// Those whose text is as it was come first.
    pub pairs: Vec<(Part<'a>, Part<'a>)>,
    pub gone: Vec<Part<'a>>,
    pub added: Vec<Part<'a>>,
    untouched: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(before: Vec<Part<'a>>, after: Vec<Part<'a>>) -> Self {
        let mut pairing = Self { pairs: Vec::new(), gone: before, added: after, untouched: 0 };
        pairing.join_untouched();
        pairing.join(|test| Some((test.file.path, test.group(), test.name(), test.print())));
        pairing.join(|test| Some((test.file.path, test.group(), test.name())));
        pairing.join(|test| Some((test.name(), test.print())));
        pairing.join(|test| Some((test.file.path, test.name())));
        pairing.join(|test| Some(test.print()));
        pairing.join(|test| Some(test.name()));
        // Renamed along with the function that it calls.
        pairing.join(|test| Some((test.values(), test.assertions().len())).filter(|(values, _)| values.len() > 1));
        pairing.join_alike();
        pairing
    }

    /// The pairs that may differ in their own text.
    pub fn touched(&self) -> &[(Part<'a>, Part<'a>)] {
        &self.pairs[self.untouched..]
    }

    /// The tests before the first edit and after the last.
    fn join_untouched(&mut self) {
        let is_untouched = |(old, new): &(&Part<'a>, &Part<'a>)| old.is_untouched_in(**new);
        let leading = self.gone.iter().zip(&self.added).take_while(is_untouched).count();
        self.pairs.extend(self.gone.drain(..leading).zip(self.added.drain(..leading)));
        let trailing = self.gone.iter().rev().zip(self.added.iter().rev()).take_while(is_untouched).count();
        let (gone, added) = (self.gone.len() - trailing, self.added.len() - trailing);
        self.pairs.extend(self.gone.drain(gone..).zip(self.added.drain(added..)));
        self.untouched = self.pairs.len();
    }

    fn join<K: Hash + Eq>(&mut self, key: impl Fn(Part<'a>) -> Option<K>) {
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
        let mut words: Vec<_> = self.added.iter().map(|test| test.words()).collect();
        self.gone.retain(|&old| {
            let old_words = old.words();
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
