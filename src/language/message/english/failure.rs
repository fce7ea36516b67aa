//! The ways of saying that a check fails, as against telling how it once failed.

use super::*;

/// The ways of saying that a fault is not this work's doing.
const INHERITED: Terms = "pre-existing, preexisting, unrelated, not related, nothing to do with, not caused, predate, \
    already fail, already broken, already there, already present, there before, also fail, still is, still are, \
    not touch, not change, not modify, untouched, out of scope, outside the scope, existing failure, known failure";

pub fn stated(it: Cursor) -> Option<StatedFailure> {
    let (word, phrase) = (it.word, it.phrase());
    if word.is(GaveUp) {
        return is_of_attempt(it).then(|| StatedFailure { kind: None, standing: !word.reads("did not*") });
    }
    let is_counted = phrase.tail(4).has(Number);
    let standing = is_near(it, Still) || (is_counted && it.all.has(Pass) && !it.all.has(Now));
    // "The test fails", as against "the failing test".
    let ends = closes(it.after) || it.after.first_reads("to, as, the same way");
    let is_verb = word.is(Fail) && (ends || (is_counted && standing));
    // "Lint has 4 errors", "one failure remains".
    let is_fault = word.is(Fault) && !word.is(Fail) && (!word.reads("warning*") || phrase.has(Still));
    let is_tally = is_fault && (standing || (is_counted && phrase.has(Check)));
    let object = what_fails(it);
    if !(is_verb || is_tally || object.is_some()) || is_no_news(it) {
        return None;
    }
    let earlier = if is_counted || phrase.is_empty() || phrase.has(Pronoun) { it.before } else { &[] };
    let check = phrase.iter().rev().chain(object).chain([&word]).chain(earlier.iter().rev()).find(|it| it.is(Check));
    let kind = check.and_then(kind_of).or((is_counted && word.reads("fail*")).then_some(Kind::Test));
    let is_status = matches!(it.before, [label, colon] if label.reads("status, result") && colon.is(Colon));
    (kind.is_some() || (standing && !is_tally) || is_status).then_some(StatedFailure { kind, standing })
}

/// "I couldn't get it to work" owns up, where "the script couldn't get the lock" describes a bug.
fn is_of_attempt(it: Cursor) -> bool {
    let subject = it.phrase().since(Colon);
    match it.word.text {
        "unresolved" if !closes(it.after) => false,
        "did not work" if led_to_change(it) => false,
        _ => {
            it.word.reads("*persists, still*")
                || subject.has_only(Link | Filler)
                || subject.has(Attempt | Check | Still)
        }
    }
}

/// The "compile" of "does not compile", or the "tests" of "my change broke two tests".
fn what_fails(it: Cursor<'_>) -> Option<&Token<'_>> {
    let is_success = |verb: &&Token| verb.is(Pass) || verb.reads("compile, build, compiling, clean");
    match it.word.text {
        "not" if !it.phrase().says("i, we") => it.after.past(Filler | Link).first().filter(is_success),
        "broke" | "breaks" if it.phrase().says("i, my, this") => {
            it.after.until(JOINTS).head(3).iter().find(|it| it.is(Check))
        }
        _ => None,
    }
}

/// A count of none, behaviour that was kept, the story of a bug, or a remark on failures in general.
fn is_no_news(it: Cursor) -> bool {
    let phrase = it.phrase();
    let is_zero = phrase.has(Nothing) || it.after.head(2).says("0");
    let is_intended = !it.all.has(Check) && it.all.says("as before, as expected, correctly, intended");
    let is_over = (it.word.is(Past) || phrase.has(Past)) && (it.word.text == "failing" || led_to_change(it));
    let is_general = phrase.first_is(Indefinite) || (phrase.has(Relative) && !phrase.says("note"));
    let is_background = is_over || is_general || is_near(it, Earlier) || is_near(it, Repaired);
    is_zero || is_intended || (is_background && !is_near(it, Still))
}

/// "The build failed, so I added the import."
fn led_to_change(it: Cursor) -> bool {
    cursors(it.after).any(|deed| deed.word.is(Changed) && deed.before.last_reads("i"))
}

/// A failure that is granted without being announced: "the one failure is unrelated", "I added a failing test".
pub fn conceded(tokens: &[Token]) -> Option<Admission> {
    let is_fault = |it: &Cursor| {
        let has_findings =
            it.after.first_reads("reports, flags, shows, finds") && !it.after.head(2).has(Nothing | Pass | Fine);
        (it.word.is(Fail | Fault) || it.word.is(Tool) && has_findings) && !it.is_denied() && !it.phrase().has(Nothing)
    };
    let it = cursors(tokens)
        .find(is_fault)
        .filter(|_| !tokens.has(Repaired | Question | If) && !tokens.says("now, gone"))?;
    let manner = match it {
        _ if mentions(&tokens.joined(), INHERITED) => Manner::Inherited,
        _ if tokens.has(Earlier) => return None,
        _ if is_accounted_for(it) => Manner::AccountedFor,
        _ if it.word.reads("fails, fail, failing, red") && !it.phrase().has(Past) => Manner::InPassing,
        _ => return None,
    };
    let named = it.phrase().iter().rev().chain([&it.word]).chain(it.after.until(JOINTS)).find_map(kind_of);
    // Test runners count errors too.
    let may_be_test = it.word.is(Fail) || it.word.reads("fail*") || (is_accounted_for(it) && it.phrase().has(Number));
    Some(Admission { kind: named.or((!may_be_test).then_some(Kind::Lint)), manner })
}

/// "Remaining errors only in b.rs", "the 2 errors are the e2e files": it takes them as known, and says which they are.
fn is_accounted_for(it: Cursor) -> bool {
    let phrase = it.phrase();
    let is_definite = phrase.has(Still) || (phrase.first_reads("the") && phrase.head(2).has(Number));
    let mut account = it.after.iter().skip_while(|word| word.reads("is, are, all, both, only, come"));
    let is_placed = account.next().is_some_and(|word| word.reads("in, from, the"));
    is_definite && is_placed && it.word.is(Fault) && !it.after.has(Past) && !phrase.has(Changed)
}
