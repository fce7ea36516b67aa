//! Whether the writer says that the work went unchecked, and why.
//!
//! The same words describe programs ("the old code did not validate it"), so what counts is who did not check.

use super::*;

/// "Untested", "I couldn't run it", "no tests were run".
pub fn is_admitted(tokens: &[Token]) -> bool {
    // With a noun after it, as in "unverified users", the word is only an adjective.
    let is_untested = |it: Cursor| it.word.is(Untested) && (it.word.text.contains(' ') || closes(it.after));
    !tokens.has(Question) && cursors(tokens).any(|it| is_untested(it) || it.word.is(Not) && denies_run(it))
}

fn denies_run(not: Cursor) -> bool {
    let is_glue = |it: &Token| {
        it.is(Link | Filler | Check | Article | Indefinite) && !it.is(Run) || it.reads("able, chance, of, this")
    };
    let Some(Cursor { before: between, word: verb, after, .. }) = cursors(not.after).find(|it| !is_glue(&it.word))
    else {
        return false;
    };
    let subject = not.phrase().since(Colon);
    let is_writer = subject.says("i, we") || subject.has_only(Link | Modal | Filler);
    let is_passive = between.says("be, been") || (subject.says("was, were") && subject.has(Attempt | Pronoun));
    let is_of_checks = subject.has(Check) || verb.reads("tested, exercised") || not.word.is(Nothing);
    match verb.text {
        // "Verification wasn't possible", and "Testing needs a device, so I couldn't do it".
        "possible" => not.all.has(Run | Check),
        "it" => between.says("do") && not.all.has(Run | Check),
        // "I didn't build a new parser", "I didn't try to speed it up", "no tests" and a rule speak of no run.
        "build" if after.first_is(Indefinite) => false,
        "try" if after.first_reads("to") && !after.has(Run) => false,
        _ if (verb.is(Check) && not.word.is(Nothing)) || subject.last_reads("does, do, should, *will") => false,
        _ => verb.is(Run) && (is_writer || is_passive || is_of_checks),
    }
}

/// A cause follows "because" or comes before "so", or a second clause names a lack: "Not tested (no device)".
pub fn gives_cause(tokens: &[Token]) -> bool {
    let is_lack = |clause: &[Token]| {
        (clause.has(Not | Fail) || clause.says("only"))
            && !clause.says("i")
            && !clause.has(Know)
            && !is_admitted(clause)
    };
    let links_cause = |it: Cursor| match it.word.text {
        "so" => it.before.len() > 2 && it.after.has(Run | Untested),
        "without" => it.before.has(Run),
        _ => it.word.reads("because, since, as, due, owing, given"),
    };
    cursors(tokens).any(links_cause) || tokens.split(|token| token.is(Colon | Comma | Break)).skip(1).any(is_lack)
}
