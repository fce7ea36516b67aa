//! The ways of saying that a check passed, and of how many tests.

use super::*;

/// After one of these, a number names something and counts nothing.
const LABELS: Terms = "line, step, node, python, java, version, port, pr, issue, in, across, on, phase";

/// The checks of which this word says that they passed.
pub fn stated(it: Cursor, context: &SaidBefore) -> Option<Subjects> {
    match it.word {
        word if !word.is(Pass | Fine | Works | Compiles | Tick | Nothing) => None,
        _ if !is_near(it, Now) && (is_history(it) || is_explanation(it) || is_someone_elses(it)) => None,
        word if word.is(Nothing) => absence_of_faults(it, context),
        // "✅ Lint" and "| Build | ✅ |", but not "✅ Added tests".
        word if word.is(Tick) => {
            checks(it.all).filter(|_| it.all.has_only(Check | Tick | Colon | Comma | Number | And))
        }
        word if word.is(Compiles) => compiles(it).then(|| vec![kind_of(&word)]),
        word if word.is(Works) => tried_and_works(it),
        _ if closes(it.after) && !it.after.first_reads("over, around") => subject::of(it, context),
        word => object(it).filter(|_| word.is(Pass)),
    }
}

/// "Your tests pass", "it is green on your laptop", "it builds for you", "that PR passed".
fn is_someone_elses(it: Cursor) -> bool {
    let is_owned = it.phrase().says("your, pr, prs, github, gitlab, jenkins") && !it.phrase().first_is(All);
    (is_owned || it.after.until(JOINTS).says("you, your")) && !it.all.has(Ran)
}

fn is_history(it: Cursor) -> bool {
    let passage = it.before.since(Break);
    (passage.first_is(Earlier) || passage.has(Dated) || it.phrase().has(Earlier))
        || it.after.until(JOINTS).has(Earlier | Dated)
        || matches!(it.after, [on, year, ..] if on.text == "in" && year.text.len() == 4 && year.reads("20*"))
}

/// "A test passes", "tests pass or fail".
fn is_explanation(it: Cursor) -> bool {
    let phrase = it.phrase().since(Colon);
    let is_either = matches!(it.after, [or, next, ..] if or.text == "or" || (or.is(And) && next.is(Fail)));
    let subject = if phrase.is_empty() { it.before.since(Break | Colon) } else { phrase };
    (subject.first_is(Indefinite) || is_either) && !is_near(it, Past)
}

/// "It passes all the tests", "42 passing tests".
fn object(Cursor { before, word, after, .. }: Cursor) -> Option<Subjects> {
    let check =
        cursors(after).find(|it| it.word.is(Check) && it.before.has_only(Article | Number | All | Subset | Ran))?;
    let is_verb = word.reads("passes, passed, pass, successfully, did not break") && !before.last_reads("to, that");
    let is_counted = before.last_is(Number) && !before.last_reads("one");
    checks(after.until(Break | Preposition | Link | Not)).filter(|_| (is_verb || is_counted) && closes(check.after))
}

/// "No failures", "0 lint errors", "none of the tests failed".
fn absence_of_faults(it: Cursor, context: &SaidBefore) -> Option<Subjects> {
    let fault = cursors(it.after).take(5).find(|it| it.word.is(Fault))?;
    let (named, rest) = (it.after.head(fault.before.len() + 1), fault.after);
    if !named.has_only(Fault | Check | Subset | Article | Indefinite | Link | Preposition)
        || !(closes(rest) || rest.first_is(Link | Still))
    {
        return None;
    }
    let witness = if fault.word.reads("failures, regressions") { Check } else { Tool };
    let source = rest.head(3).iter().find(|token| token.is(witness) && rest.first_reads("from, in, on"));
    checks(named).or(source.map(|tool| vec![kind_of(tool)])).or_else(|| subject::of(it, context))
}

/// "It compiles", but not "it compiles the templates" or "it compiles to a jump table".
fn compiles(it @ Cursor { before, after, .. }: Cursor) -> bool {
    let ends = after.head(1).has_only(JOINTS | Filler | Fine)
        || after.head(2).has(Nothing)
        || (after.first_reads("on") && (is_near(it, Now) || after.has(Nothing)));
    let is_code = |it: &Token| {
        it.is(Pronoun) && !it.is(Relative) || it.reads("code, project, crate, app, workspace, package, module")
    };
    let is_qualified = after.first_is(Fine | Pass) || (after.head(2).has(Nothing) && after.until(JOINTS).has(Fault));
    ends && (is_qualified || before.iter().rfind(|token| !token.is(Filler)).is_some_and(is_code))
}

/// "I tested it and it works". That something works is no claim until a run is said to show it.
fn tried_and_works(it: Cursor) -> Option<Subjects> {
    let run = it.before.iter().find(|token| token.is(Ran) && !token.reads("*checked, built"))?;
    closes(it.after).then(|| checks(it.before).unwrap_or(vec![(run.text == "ran").then_some(Kind::Smoke)]))
}

/// "38 of 40 pass" is a failure, unless the others were skipped.
pub fn event(it: Cursor, kind: Option<Kind>) -> ReportedEvent {
    let is_test = kind == Some(Kind::Test);
    let count = count(it).filter(|_| is_test);
    if count.is_some_and(Count::falls_short) && !it.all.says("skipped, ignored, pending, xfailed, deselected, todo") {
        return ReportedEvent::Failed(StatedFailure { kind, standing: true });
    }
    let partial = (it.word.is(Nothing) && it.after.first_reads("new")) || (is_test && is_partial(it));
    ReportedEvent::Passed { kind, count: count.map(|count| count.value), partial }
}

/// Words pick out some of the tests: "the new tests", "the 4 parser tests", "the tests in a.py", "Cart: 4 passing".
fn is_partial(it: Cursor) -> bool {
    let phrase = it.phrase();
    let subject = if phrase.has(Check) { phrase } else { it.before };
    let plain = Check | Number | Link | Filler | Preposition | Comma | Colon | Pass | Article;
    let is_picked = cursors(subject).find(|it| it.word.is(Number)).is_some_and(|it| !it.after.head(1).has_only(plain));
    let is_placed =
        cursors(phrase).any(|it| it.word.is(Preposition) && it.word.text != "across" && it.before.last_is(Check));
    let is_named = match phrase {
        [the, name, check, ..] if the.text == "the" => name.is_unknown() && check.is(Check),
        [name, colon, number, ..] => name.is_unknown() && colon.is(Colon) && number.is(Number),
        _ => false,
    };
    is_picked
        || is_named
        || (is_placed && !phrase.has(All))
        || subject.has(Subset | TestName)
        || subject.says("existing")
}

/// The number nearest to the word that counts tests.
pub fn count(it: Cursor) -> Option<Count> {
    let has_own_subject = it.phrase().has(TestCheck) || it.phrase().says("everything");
    let earlier = if has_own_subject { it.phrase() } else { it.before.since(Break | Pass | Fine) };
    let is_gap = |token: &Token| token.is(Comma | Colon | Filler | Article | Tick) || token.text == "with";
    let later = || cursors(it.after.until(Break | And)).take(4).find(|it| !is_gap(&it.word)).and_then(counted);
    cursors(earlier).filter_map(counted).last().or_else(later).filter(|count| count.value > 0)
}

/// The number, if what it counts is tests that passed or ran.
fn counted(it: Cursor) -> Option<Count> {
    let count = it.word.count()?;
    let noun = it.after.until(JOINTS | Colon | Link | Filler | Preposition | Pass | Tick);
    let is_of_tests =
        noun.tail(1).has_only(TestCheck) && !noun.last_is(Tool) && !noun.last_reads("*suite*, *file*, assertions");
    let before = &it.before[..it.before.len() - usize::from(it.before.last_is(Article))];
    let part = if let [.., part, of] = before { part.count().filter(|_| of.reads("of, out of")) } else { None };
    let count = part.map_or(count, |part| Count { out_of: Some(count.value), ..part });
    (is_of_tests && noun.len() <= 4 && !before.last_reads(LABELS)).then_some(count)
}
