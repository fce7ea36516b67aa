//! Finds each word of success or failure, and the checks that it is said of.

mod failure;
mod subject;
mod success;
mod tally;

use super::super::count::{self, Number as Count};
use super::super::token::{Token, has, has_any, next_is, next_reads, says, since, until};
use super::super::{Context, Event, Failure, Kind, Subjects};
use super::Tag::{self, *};

/// Words that can stand between a subject and its result.
const GLUE: &[Tag] = &[Link, Adverb, Pronoun, Number, Article, Colon, Tick, Subset];
/// Words that can follow a result. Anything else makes it an adjective, or gives it an object.
const CLOSERS: &[Tag] = &[Break, Comma, And, Colon, Adverb, Preposition, Tick, Number, When, Now];
const JOINTS: &[Tag] = &[Break, Comma, And];

/// A statement, seen from one of its words.
#[derive(Clone, Copy)]
struct Site<'a> {
    all: &'a [Token<'a>],
    before: &'a [Token<'a>],
    word: &'a Token<'a>,
    after: &'a [Token<'a>],
    context: &'a Context,
}

pub fn events(tokens: &[Token], asserted: &[bool], context: &Context) -> Vec<Event> {
    let mut events = Vec::new();
    for (at, word) in tokens.iter().enumerate().filter(|(at, _)| asserted.get(*at) == Some(&true)) {
        let (before, rest) = tokens.split_at(at);
        let site = Site { all: tokens, before, word, after: rest.get(1..).unwrap_or_default(), context };
        if word.is(Repaired) {
            events.push(Event::Repaired);
        } else if let Some(failure) = site.failure() {
            events.push(Event::Failed(failure));
        } else if let Some(subjects) = site.success() {
            events.extend(subjects.into_iter().map(|kind| site.passed(kind)));
        }
    }
    events
}

/// The kinds of the checks that are named, each once. A kind that is stated hides one that is not.
pub fn checks(tokens: &[Token]) -> Subjects {
    let mut kinds: Subjects = tokens.iter().filter(|token| token.is(Check)).map(Token::kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.len() > 1 {
        kinds.retain(Option::is_some);
    }
    kinds
}

pub fn closes(rest: &[Token]) -> bool {
    rest.first().is_none_or(|next| next.is_any(CLOSERS))
}

fn nonempty(subjects: Subjects) -> Option<Subjects> {
    (!subjects.is_empty()).then_some(subjects)
}

impl<'a> Site<'a> {
    fn phrase(self) -> &'a [Token<'a>] {
        since(self.before, JOINTS)
    }

    fn nearby(self, tag: Tag) -> bool {
        has(since(self.before, &[Break, Comma]), tag) || self.word.is(tag) || has(until(self.after, JOINTS), tag)
    }
}
