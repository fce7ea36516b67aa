//! Which checks a result is said of.

use super::*;

/// Words that can stand between a subject and its result.
const GLUE: Senses = Senses::of(&[Link, Filler, Pronoun, Number, Article, Colon, Tick, Subset]);

/// The checks that the word is said of, named just before it or referred back to.
pub fn of(it: Cursor, context: &SaidBefore) -> Option<Subjects> {
    let after_colon = it.phrase().since(Colon);
    let phrase = if after_colon.first_is(Number) { after_colon } else { it.phrase() };
    let Some(Cursor { before, word: check, after: between, .. }) =
        cursors(phrase).filter(|it| it.word.is(Check)).last()
    else {
        let is_bare = after_colon.iter().all(|token| token.is(GLUE) || token.reads("of, i, can confirm"));
        return antecedent(it, context).filter(|_| is_bare);
    };
    let is_measure = |token: &Token| token.text == "in" || token.text.starts_with(|c: char| c.is_ascii_digit());
    let is_tight = between.iter().all(|token| token.is(GLUE | Quoted) || is_measure(token));
    let is_verb =
        it.word.reads("pass, passes, passed, succeeded") && !between.last_is(Article | Indefinite | Preposition);
    let is_qualified = between.first_is(Preposition) && (is_verb || between.last_is(Link | Filler | Colon));
    let is_fact = !between.has(Relative) && !is_embedded(before) && !is_opinion(it, check);
    coordinated(it).filter(|_| (is_tight || is_qualified) && is_fact)
}

/// "The tests look good" and "the types are clean" are opinions. Said of a tool, the same words are results.
fn is_opinion(it: Cursor, check: Token) -> bool {
    let is_praise = it.word.reads("good, fine, clear, okay")
        || it.phrase().last_reads("returns")
        || (it.word.is(Fine) && check.text == "types" && it.before.says("the"));
    is_praise
        && !check.is(Tool)
        && !it.all.has(Ran)
        && !it.before.last_reads("both")
        && !it.before.last_is(Colon | Check)
}

/// Whether the words before a check hold a verb that governs it, as in "your job is to confirm the tests pass".
fn is_embedded(opening: &[Token]) -> bool {
    let opening = opening.since(Colon | Ran);
    (opening.has(Know) || opening.says("is, you, like")) && !opening.says("made, news") && !opening.has(Check)
}

/// Every check in "lint, types and the unit tests".
fn coordinated(it: Cursor) -> Option<Subjects> {
    let clause = it.before.since(Break | Pass | Fine | Fail | Fault | Not | Compiles);
    let is_listed = |part: &&[Token]| {
        let is_name = part.len() <= 3 || part.first_is(All | Article | Number) || part.has(Colon | Ran);
        is_name && part.tail(1).has_only(Check) && !part.has(Repaired | Subset)
    };
    let parts = clause.rsplit(|token| token.is(JOINTS)).skip(1).take_while(is_listed);
    let whole = clause.tail(clause.since(JOINTS).len() + parts.map(|part| part.len() + 1).sum::<usize>());
    checks(whole.since(Colon)).or_else(|| checks(whole))
}

/// What "both came back clean" or "42 passed" refers to: the first of these that applies.
fn antecedent(it @ Cursor { before, word, after, .. }: Cursor, context: &SaidBefore) -> Option<Subjects> {
    let is_of_all = it.phrase().has(All) || after.first_is(All);
    let follows_run = before.has(Ran) || after.says("just now, in a row") || context.ran.is_some();
    // "42 passed", "Passed: 42" and "42 examples, 0 failures" can only be about tests.
    let counts_passes = word.is(Pass) && (it.phrase().has(Number) || after.first_is(Colon));
    let is_tally = (counts_passes || after.first_reads("fail*")) && success::count(it).is_some();
    let is_gap = |token: &&Token| token.is(GLUE | Comma) || token.reads("—, –");
    let follows_check = before.iter().rfind(|token| !is_gap(token)).is_some_and(|token| token.is(Check));
    let is_news = is_of_all || before.has(Repaired | Fail) || is_near(it, Now);
    let is_tied = follows_run || is_tally || follows_check || (word.is(Pass) && is_news);
    let is_terse = is_of_all && before.since(Break).len() <= 4;
    let candidates = [
        checks(before.since(Pass | Fine)).filter(|_| is_tied),
        checks(after).filter(|_| is_of_all && after.first_is(Preposition)),
        is_tally.then(|| vec![Some(Kind::Test)]),
        context.ran.clone().filter(|ran| !ran.is_empty() && !before.has(Check)),
        (word.is(Pass) && !before.has(Check) && (follows_run || is_terse)).then(|| vec![None]),
    ];
    candidates.into_iter().flatten().next()
}
