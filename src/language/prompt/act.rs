//! Splits the user's words into clauses, and judges what each one does.

use std::ops::Deref;

use crate::language::clause::{self, Cursor, JOINTS, Phrase, cursors};
use crate::language::sense::Sense::*;
use crate::language::sense::Senses;
use crate::language::sentence::Sentence;
use crate::language::spelling::is_east_asian;
use crate::language::token::{Token, tokens};
use crate::language::vocabulary::{EAST_ASIAN_PROMPTS, PROMPTS, Terms, each, mentions};

pub const CHANGE_VERBS: Senses = Senses::of(&[Build, Fix, Operate, Restructure, Destroy]);
const ANSWER_VERBS: Senses = Senses::of(&[Explain, Review, Plan]);
/// A mistyped verb still reads as a request for change, so only the words that ask for an answer need mending.
const OFTEN_MISTYPED: Terms = "how, why, what, where, which, does, explain, describe, review, summarize";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// "add a button"
    Change,
    /// "explain the cache"
    Inquiry,
    /// "is it cached?"
    Question,
    /// "don't touch the cache"
    Prohibition,
    /// "thanks"
    Chat,
    /// "the cache is stale"
    Statement,
}

pub struct Clause<'a> {
    pub text: &'a str,
    words: Vec<Token<'a>>,
    pub act: Act,
    pub sentence: &'a Sentence,
}

impl<'a> Deref for Clause<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        &self.words
    }
}

impl<'a> Clause<'a> {
    /// Korean and Japanese put the verb last, and Chinese is read the same way for want of spaces.
    pub fn is_verb_last(&self) -> bool {
        self.text.contains(is_east_asian)
    }

    pub fn verb(&self) -> Option<&Token<'a>> {
        let is_verb = |word: &&Token| word.is(CHANGE_VERBS | ANSWER_VERBS | Reveal | Publish);
        if self.is_verb_last() { self.iter().rfind(is_verb) } else { self.core().first() }
    }

    pub fn verb_is(&self, senses: impl Into<Senses>) -> bool {
        self.verb().is_some_and(|verb| verb.is(senses))
    }

    pub fn asks_for_answer(&self) -> bool {
        matches!(self.act, Act::Inquiry | Act::Question)
    }

    /// Whether it asks for work, outright or by stating how things are.
    pub fn asks_for_work(&self) -> bool {
        matches!(self.act, Act::Change | Act::Statement)
    }
}

pub fn clauses(sentences: &[Sentence]) -> Vec<Clause<'_>> {
    sentences.iter().flat_map(clauses_of).collect()
}

pub fn by_sentence<'c, 'a>(clauses: &'c [Clause<'a>]) -> impl Iterator<Item = &'c [Clause<'a>]> {
    clauses.chunk_by(|left, right| std::ptr::eq(left.sentence, right.sentence))
}

fn clauses_of(sentence: &Sentence) -> Vec<Clause<'_>> {
    let text = &sentence.plain;
    let lexicon = if text.contains(is_east_asian) { &EAST_ASIAN_PROMPTS } else { &PROMPTS };
    let mut words: Vec<Token> = Vec::new();
    for word in tokens(text, lexicon).into_iter().filter(|word| !word.is(Ending | Question)) {
        // A name in backticks is part of the sentence, and so is a command that the user says to run.
        let is_name = word.code().is_some_and(|code| !code.contains(' ') || words.last_reads("run, execute"));
        words.extend(if word.is(Quoted) && !is_name { vec![word] } else { word.parts(lexicon) });
    }
    let mut clauses: Vec<Clause> = Vec::new();
    for (text, words) in clause::split(text, &words, is_boundary) {
        let mut clause = Clause { text, words, act: Act::Statement, sentence };
        clause.act = if clause.is_verb_last() { verb_last(&clause) } else { verb_first(&clause) };
        clause.act = clauses.last().filter(|previous| carries_on(previous, &clause)).unwrap_or(&clause).act;
        clauses.push(clause);
    }
    clauses
}

fn is_boundary(left: &Token, right: &Token) -> bool {
    // Korean "하고" ends the verb before it, where "and" starts the clause after it.
    let is_suffix = |word: &Token| word.is(And) && word.text.starts_with(is_east_asian);
    let is_joint = right.is(JOINTS | Colon) && !is_suffix(right);
    let is_opener = right.is(Opener) && !left.is(JOINTS | Colon | Please | Filler | Subject | Tests);
    is_joint || is_opener || left.is(Closer) || is_suffix(left)
}

/// In "how do I build and deploy it", "deploy it" is more of the question. In "why is it slow, fix it" it is not.
fn carries_on(previous: &Clause, clause: &Clause) -> bool {
    let is_listed = clause.first_is(And) || (clause.first_is(Comma) && clause.core().len() == 1);
    let shares_subject = previous.has(Interrogative) && (previous.has(Subject) || previous.says("to, how*"));
    let is_more = match previous.act {
        Act::Question => is_listed || clause.first_is(Colon) || clause.sentence.plain.ends_with('?'),
        Act::Inquiry => clause.first_is(Colon) || (is_listed && shares_subject),
        act => act == Act::Prohibition && is_listed,
    };
    is_more && clause.act == Act::Change && !clause.has(Please) && !clause.verb_is(Fix)
}

fn verb_first(clause: &Clause) -> Act {
    let is_asked = clause.text.ends_with('?');
    let [head, rest @ ..] = clause.core() else { return if is_asked { Act::Question } else { Act::Chat } };
    let is_polite = clause.head(clause.len() - rest.len()).has(Please);
    let is_verb = is_polite || !is_subject_of(rest);
    let has_object = rest.first_is(Article | Pronoun);
    let is_request = is_polite && !head.is(Pleasantry | Subject);
    // "speed", "embed", "compress", "focus" and "supply" only look inflected.
    let is_bare = !head.reads("*ing, *ed, *s, *ly") || head.reads("*eed, *mbed, *ss, *us, *ply, bring");
    match head {
        _ if head.is(HandsOff) => Act::Inquiry,
        _ if head.is(Forbid) => Act::Prohibition,
        _ if is_change_in_disguise(head, rest, clause.text) => Act::Change,
        _ if opens_question(head, rest) => Act::Question,
        _ if head.is(ANSWER_VERBS) && is_verb => Act::Inquiry,
        _ if head.is(CHANGE_VERBS) && is_verb && (is_polite || !is_asked || head.is(Fix) && has_object) => Act::Change,
        // German saves its verb for the end.
        _ if cursors(clause).any(is_curious) || (is_request && rest.last_is(Explain)) => Act::Inquiry,
        _ if is_request => Act::Change,
        _ if is_asked => Act::Question,
        // "no tests" is not "no".
        _ if head.is(Pleasantry) && !clause.has(Fault) && (head.text != "no" || rest.is_empty()) => Act::Chat,
        // A verb that no table lists still shows by its object: "debounce the search".
        _ if head.is_unknown() && has_object && is_bare => Act::Change,
        _ => Act::Statement,
    }
}

/// "read the port from the config instead of…", "explain it in a comment", "can it be blue instead?"
fn is_change_in_disguise(head: &Token, rest: &[Token], text: &str) -> bool {
    match head.text {
        "read" | "list" | "compare" | "check" | "count" => mentions(text, "instead of, rather than"),
        "explain" | "describe" => mentions(text, "in a comment, in a docstring"),
        "can" | "could" => rest.says("be") && rest.last_reads("instead"),
        // "what about caching" only wonders.
        "how" | "what" => rest.first_reads("about") && rest.head(2).says("*ing") && rest.head(3).has(Article | Pronoun),
        _ => false,
    }
}

fn opens_question(head: &Token, rest: &[Token]) -> bool {
    let is_typo_of = |meant: &str| {
        let is_reordered = meant.len() == head.text.len() && meant.chars().all(|c| head.text.contains(c));
        (is_reordered || meant.len() > 6) && strsim::osa_distance(meant, head.text) == 1
    };
    match head.text {
        // "should be blue" and "doesn't load" have only dropped their subject.
        "should" => rest.first_is(Article | Pronoun | Subject),
        _ if head.is_unknown() => each(OFTEN_MISTYPED).any(is_typo_of),
        _ => head.is(Interrogative | Link) && !head.is(Fault),
    }
}

/// Whether the word before `rest` is a noun, as in "build fails on CI".
pub fn is_subject_of(rest: &[Token]) -> bool {
    rest.head(3).until(Article | Interrogative | If | Subject | Preposition).has(Link)
}

/// Whether the word makes an inquiry of a statement: "your take on this", "I'm trying to work out why".
fn is_curious(Cursor { word, after, .. }: Cursor) -> bool {
    word.is(Curious | HandsOff)
        || word.is(ANSWER_VERBS) && after.first_is(Interrogative)
        || word.reads("you, u") && after.first_is(Explain) && !after.first_reads("know")
        || word.reads("why, how, where") && after.first_is(Link)
}

fn verb_last(clause: &Clause) -> Act {
    let is_asked = clause.text.ends_with('?');
    let is_polite = clause.iter().any(|word| word.is(Please) && word.text != "좀") || clause.last_is(Please);
    let is_background = clause.last_is(Fault | Closer) && !clause.last_is(Please);
    match clause {
        _ if clause.has(Forbid) && !is_asked && !clause.last_is(Please) => Act::Prohibition,
        _ if clause.verb_is(ANSWER_VERBS) && !is_background => Act::Inquiry,
        _ if is_polite && (clause.verb_is(CHANGE_VERBS) || !clause.has(Interrogative)) => Act::Change,
        _ if is_asked || clause.has(Interrogative) => Act::Question,
        _ if clause.has(Pleasantry) => Act::Chat,
        _ if clause.verb_is(Build | Fix | Destroy | Restructure) && !is_background => Act::Change,
        _ => Act::Statement,
    }
}
