//! Whether a sentence narrates work, announces a result, or only describes.

use super::*;

const RESULTS: Senses = Senses::of(&[Pass, Fine, Compiles, Works, Nothing]);

pub fn of(tokens: &[Token], asserted: &[Cursor]) -> Voice {
    let is_bare_result = |it: Cursor| it.word.is(RESULTS) && has_plain_subject(it) && !goes_on_describing(it.after);
    match tokens {
        _ if asserted.iter().copied().any(narrates) => Voice::Narrates,
        // "Since everything passed, …" takes for granted what someone else has said.
        _ if tokens.first_reads("since, because, as, given, so") => Voice::Describes,
        _ if is_news(tokens) || cursors(tokens).any(is_bare_result) => Voice::Announces,
        _ => Voice::Describes,
    }
}

/// A tick, a "now", or a deed of the writer's: "I added it" and "Added it", but not "which lines ran" or "Split it".
fn narrates(it @ Cursor { before, word, .. }: Cursor) -> bool {
    let is_unnamed = before.len() <= 2 || it.phrase().since(Colon).has_only(Filler);
    let is_writers = before.says("i") || (is_unnamed && word.text != "split");
    let is_deed = word.is(Ran | Changed) && is_writers && !it.phrase().last_reads("is, are, was, were");
    is_deed || word.is(Repaired | Tick) || word.reads("now, done, in place")
}

/// The result is in the past tense, or is said to have lasted, come back or followed on something.
fn is_news(tokens: &[Token]) -> bool {
    let is_dated = |it: &Token| it.reads("again, passing") || (it.is(Past | Still) && !it.reads("was, were, had"));
    let mut clauses = tokens.split(|token| token.is(Comma | Break));
    clauses.any(|clause| clause.has(RESULTS) && clause.iter().any(is_dated)) || tokens.since(Break).first_is(When)
}

/// "The client tests pass", as against "in London the test passes".
fn has_plain_subject(result: Cursor) -> bool {
    let opening = result.before.since(Break | Colon);
    let subject = opening.since(And);
    let is_inferred = result.before.iter().rfind(|token| token.is(Break)).is_some_and(|joint| joint.text == "so");
    let is_whole_run = subject.has(All | Number) || subject.says("whole, full, entire");
    let is_set_in_scene = (opening.first_is(Preposition) && !opening.says("i, we")) || opening.has(Relative);
    let is_one_test = subject.says("test, spec") && strangers(opening) + strangers(result.after.until(And)) > 0;
    // "The parser's unit tests" may hold two unknown words. After a comma, they are a clause of their own.
    let is_short = strangers(subject) <= if subject.has(Comma) && !is_whole_run { 1 } else { 2 };
    !is_inferred && is_short && (is_whole_run || !(is_set_in_scene || is_one_test))
}

/// Whether the result is qualified at length, or a later clause is about neither checks nor the writer.
fn goes_on_describing(rest: &[Token]) -> bool {
    let is_qualified = |own: &[Token]| strangers(own) > if own.has(Relative) { 0 } else { 3 };
    let describes = |clause: &[Token]| {
        strangers(clause) > 1
            && !clause.has(Check | Pass | Fine | Question | Please | Changed)
            && !clause.says("i, ready")
    };
    let mut clauses = rest.split(|token| token.is(JOINTS | Colon));
    clauses.next().is_some_and(is_qualified) || clauses.any(describes)
}

fn strangers(words: &[Token]) -> usize {
    words.iter().filter(|word| word.is_unknown()).count()
}
