//! Which words of a sentence are asserted as fact, and which are only supposed, asked for, denied or passed on.

use super::*;

/// How far a word's doubt reaches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DoubtReach {
    Nowhere,
    /// To the next "and" or comma.
    Phrase,
    /// To the next comma.
    Clause,
    /// To the next "but", "so" or semicolon.
    Passage,
}

pub fn asserted<'a>(tokens: &'a [Token<'a>]) -> Vec<Cursor<'a>> {
    let mut is_asserted = Vec::new();
    for passage in tokens.split_inclusive(|token| token.is(Break)).filter(|_| !is_question(tokens)) {
        let is_second_hand = passage.has(Hearsay) || is_recipe(passage);
        let mut reach = if is_second_hand { DoubtReach::Passage } else { DoubtReach::Nowhere };
        let mut places = cursors(passage);
        for clause in passage.split_inclusive(|token| token.is(Comma)) {
            if opens_with_command(clause) && !passage.has(Ran) {
                reach = DoubtReach::Passage;
            }
            let is_suspended = clause.has(Question | Habit) || ends_in_condition(clause);
            for (word, place) in cursors(clause).zip(&mut places) {
                if reach == DoubtReach::Phrase && word.word.is(And | Colon) || resumes_report(place) {
                    reach = DoubtReach::Nowhere;
                }
                let following = &place.after[word.after.len()..];
                is_asserted.push(reach == DoubtReach::Nowhere && !is_suspended && !takes_back(following));
                reach = reach.max(reach_of(word, passage));
            }
            if reach < DoubtReach::Passage {
                reach = DoubtReach::Nowhere;
            }
        }
    }
    cursors(tokens).zip(is_asserted).filter_map(|(it, is_asserted)| is_asserted.then_some(it)).collect()
}

/// A proviso or a hedge that trails what it qualifies: ", assuming the cache is warm", ", I think".
fn takes_back(following: &[Token]) -> bool {
    let clause = following.until(Comma | Break);
    let hedges = |word: &Token| word.is(Modal | Habit) || word.reads("i, most, it");
    clause.has(Modal | Habit) && clause.iter().all(hedges)
        || clause.first_reads("provided, assuming, * long as, unless")
}

/// "Swap the arguments and it compiles": a bare verb with its object, and then what would follow.
fn is_recipe(passage: &[Token]) -> bool {
    let [verb, object, rest @ ..] = passage else { return false };
    let is_bare = verb.is_unknown() && !verb.reads("*ed, *ing, *s, *ly");
    is_bare && object.is(Article | Quoted) && rest.says("and") && !rest.has(Now | Past | Still | Ran)
}

/// "It now returns early if the list is empty, and the tests pass": the doubt was part of describing a change.
fn resumes_report(Cursor { before, word, after, .. }: Cursor) -> bool {
    word.text == "and"
        && (before.first_reads("i") || before.has(Now | Repaired))
        && (before.last_is(Comma | Repaired) || after.has(Still | Now))
        && !before.first_is(Hearsay | If | When | Please | Command)
        && !before.has(Modal | Not)
}

/// A question takes in the whole sentence, unless it is tacked on: "All tests pass, shall I commit?"
fn is_question(tokens: &[Token]) -> bool {
    let is_offer = |clause: &[Token]| clause.head(3).has(Modal) || clause.head(3).says("shall, anything, ready");
    let mut later_clauses = tokens.split(|token| token.is(Comma | Break)).skip(1);
    tokens.has(Question) && !tokens.says("—, –, ;") && !later_clauses.any(is_offer)
}

/// `it` is a word in its clause.
fn reach_of(it: Cursor, passage: &[Token]) -> DoubtReach {
    let Cursor { all: clause, before, word, after } = it;
    // "After the fix all tests pass" has no other clause to be the main one.
    let is_adverbial =
        word.text == "after" && before.has_only(And) && !clause.has(Comma) && (!passage.has(Comma) || after.has(Past));
    // "The danger is that the tests pass" only mentions the idea. "I confirmed that they pass" vouches for it.
    let is_mentioned = word.text == "that"
        && after.first_is(Article | Indefinite | All | Check)
        && !(before.tail(1).has_only(Ran | Now) || before.tail(2).says("note, after"));
    match word {
        _ if is_mentioned || (before.is_empty() && word.text == "even though") => DoubtReach::Clause,
        _ if word.is(Purpose) && clause.has(Ran) => DoubtReach::Phrase,
        _ if word.is(If | Please) || is_passed_on(it) || awaits(it) => DoubtReach::Passage,
        _ if word.is(Not) && after.head(4).has(Know) => DoubtReach::Passage,
        _ if word.is(When) && before.has(Ran) => DoubtReach::Phrase,
        _ if word.is(Modal | Purpose | GaveUp) || (word.is(When) && !is_adverbial) => DoubtReach::Clause,
        _ if word.is(Not) => DoubtReach::Phrase,
        _ => DoubtReach::Nowhere,
    }
}

/// "Tom confirmed the tests pass", "Jenkins shows the build is green": who says so is neither the writer nor a check.
fn is_passed_on(Cursor { before, word, after, .. }: Cursor) -> bool {
    word.reads("confirm*, verified, show*, report*, notes, noted, ran, found, wrote, indicates")
        && before.last().is_some_and(|who| who.reads("they, ci") || (who.is_unknown() && !who.reads("*ly")))
        && !(before.says("i, my") || before.has(Check))
        && after.first_is(Article | Relative | All | Check)
}

/// "Once you've installed it, ..." has yet to happen, and so has all that follows. "Once I fixed it, ..." has not.
fn awaits(Cursor { before, word, after, .. }: Cursor) -> bool {
    let is_future = word.reads("once, when, as soon as") && !after.has(Past) && !after.says("i");
    before.is_empty() && word.is(When) && (is_future || after.first_reads("you*"))
}

/// "The test passes if the list is empty" explains a rule, and reports no run.
fn ends_in_condition(clause: &[Token]) -> bool {
    let Some(result) = cursors(clause).find(|it| it.word.is(Pass | Fine | Fail | Fault | Compiles)) else {
        return false;
    };
    let rest = result.after.until(And);
    !result.word.is(Past) && (rest.has(If) || rest.says("when, once, as soon as, until"))
}

pub fn opens_with_command(clause: &[Token]) -> bool {
    matches!(clause.past(Filler | And), [verb, next, ..] if verb.is(Command) && !next.is(Colon | Comma))
}

/// Whether a list or a block that this sentence introduces is something other than the writer's own report.
pub fn disowns(tokens: &[Token]) -> bool {
    let doubts = |token: &Token| token.is(Plan | Hearsay | Please | If | When | Modal | Earlier | Habit);
    opens_with_command(tokens) || tokens.iter().any(|token| doubts(token) && !token.reads("after, why, how"))
}
