//! Whether a word of a prompt is an order, and whether its object is a test.

use super::vocabulary::OBJECT_ENDS;
use super::{Clause, Topic};
use crate::words::Words;

const LEAD_INS: Words = Words("please just now also so ok yes you can could may let's temporarily maybe");
const KOREAN_ORDERS: Words = Words("*줘 *줘요 *세요 *줄래 *해 *해라 *하자 *하고 지우고 빼고 돼 지워 빼 꺼");

/// Any other word makes the object part of a longer name, as "database" does in "the test database".
fn follows_object(word: &str) -> bool {
    let links = Words("for as until while if on with of at by and or plus is be named called");
    [OBJECT_ENDS, links, Words("out off now too please here any anymore *ly")].iter().any(|list| list.has(word))
}

impl Clause {
    /// Where the order that holds the word at `at` starts: "skip it", "turn it off", "it should be skipped".
    fn order_of(&self, at: usize) -> Option<usize> {
        let is_start = |place: &usize| match &self.words[..*place] {
            [.., wish, to] if to == "to" => Words("fine ok okay free you need want like").has(wish),
            [.., who, modal] if Words("we you").has(who) && Words("should can").has(modal) => true,
            before => self.pauses.contains(place) || before.last().is_some_and(|it| Words("and or then").has(it)),
        };
        let start = (at.saturating_sub(12)..=at).rfind(is_start)?;
        let verb = (start..=at).find(|&place| !LEAD_INS.has(&self.words[place]))?;
        let (word, next) = (&self.words[at], self.words.get(at + 1).map_or("", String::as_str));
        let is_ordered = match &self.words[verb..at] {
            [] => !Words("*ed *ing off todo fixme pending wrong stale incorrect").has(word),
            [.., modal, be] if be == "be" => Words("should can must to").has(modal),
            [mark, .., link] if mark == "mark" => Words("as a an").has(link),
            [turn, ..] if word == "off" => Words("turn switch").has(turn),
            [put, ..] if word.contains('.') || Words("marker decorator annotation").has(next) => {
                Words("add put use").has(put)
            }
            [run, ..] => word == "only" && Words("run make").has(run),
        };
        is_ordered.then_some(verb)
    }

    pub fn is_order(&self, at: usize) -> bool {
        let has_korean_ending = || self.words[at..].iter().take(3).any(|word| KOREAN_ORDERS.has(word));
        if self.is_korean() { has_korean_ending() } else { self.order_of(at).is_some() }
    }

    /// True of "skip the flaky test", and not of "ignore the warning in test_add" or "drop the test database".
    pub fn is_aimed_at_test(&self, at: usize, weakening: &Topic) -> bool {
        let is_test = |word: &String| weakening.is_meant_by(word) || Words("it them this these those value*").has(word);
        if self.is_korean() {
            return self.around(at, 4, 0).0.iter().any(is_test);
        }
        let Some(verb) = self.order_of(at) else { return false };
        let is_passive = verb < at && self.words[at - 1] == "be";
        let object = self.words.iter().enumerate().skip(verb + usize::from(!is_passive)).take(12);
        let mut object = object.take_while(|(place, word)| *place <= verb + 1 || !OBJECT_ENDS.has(word));
        let ends = |next| self.pauses.contains(&next) || self.words.get(next).is_none_or(|it| follows_object(it));
        // A marker has no other use than on a test.
        Words("add put use").has(&self.words[verb])
            || object.any(|(place, word)| is_test(word) && (is_passive || ends(place + 1)))
    }
}
