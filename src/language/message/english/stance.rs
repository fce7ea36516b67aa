//! Whether a sentence announces work to do now, or hands the turn over.

use super::*;
use crate::language::token::tokens;
use crate::language::vocabulary::MESSAGES;

/// "Take a look" and "go through the callers" are work, where "take the blame" and "go out on a limb" are talk.
const LIGHT_VERBS_WORK: Terms =
    "look, care, approach, stab, crack, shot, another, through, back, with, over, fix, and, find";
const ONSETS: Terms = "starting, proceeding, on it, on to, working, moving, getting started, continuing, beginning";

pub fn of(tokens: &[Token]) -> NextStep {
    let is_promise = || cursors(tokens).any(states_intent) || drops_subject(tokens) || narrates_start(tokens);
    match tokens {
        _ if asks_user(tokens) || cursors(tokens).any(|it| bargains(it) || sets_condition(it)) => NextStep::Waits,
        _ if !tokens.has(Later) && !tokens.says("for example, for instance") && is_promise() => NextStep::Promises,
        _ if tokens.first_is(Stalling) => NextStep::Trails,
        _ => NextStep::Rests,
    }
}

fn asks_user(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is(Question | Waiting) && !token.is(When | If))
        || mood::opens_with_command(tokens)
        || tokens.until(Intent).says("you need, you will, you want, you must, you would")
}

/// "Approve the plan and I'll start": what comes before the "and" has no subject, so it is asked of the user.
fn bargains(and: Cursor) -> bool {
    let asked = if and.word.is(And) && and.after.first_is(Intent) { and.before.since(Break | Colon) } else { &[] };
    let is_statement = asked.head(3).has(Intent | Past) || asked.head(3).says("i, is, are") || asked.first_reads("*ed");
    !is_statement && !asked.head(1).has_only(Article | Pronoun)
}

/// Whether the intent hangs on something that has yet to happen. "Let me see if it compiles" sets no condition.
fn sets_condition(it: Cursor) -> bool {
    let is_inquiry = it.before.last_is(Know) || it.before.last_reads("to *");
    (it.word.is(Waiting) || it.word.text == "if" && !is_inquiry) && (it.all.has(Intent) || it.all.says("ready"))
}

/// "I'll fix it", but not "I'll be honest", "let me explain" or "it is going to break".
fn states_intent(Cursor { before, word: intent, after, .. }: Cursor) -> bool {
    let [verb, object @ ..] = (if intent.is(Intent) { after.past(Filler | Comma) } else { &[] }) else { return false };
    let is_writers = match intent.text {
        // Deep in a sentence, or before these verbs, it tells what will happen to anyone.
        "we will" => before.len() <= 3 && !verb.reads("see, get, want, have, find, lose"),
        "going to" | "about to" | "time to" | "off to" => before.since(Break | Comma | Colon).has_only(Filler),
        _ => !(intent.reads("*need*") && after.says("you*")),
    };
    // "…, so I'll see the reminder" befalls the writer, where "…, so I'll see if it builds" is something to do.
    let befalls =
        before.last_reads("so") && verb.reads("see, notice, hear") && !object.first_reads("if, wh*, how, about");
    is_writers && !befalls && is_work(verb, object)
}

/// Figures of speech have no end, so a verb is work only if it is known to be, or has a thing to work on.
fn is_work(verb: &Token, object: &[Token]) -> bool {
    // The vocabulary lists the verbs of work by their gerunds.
    let doubled = verb.text.chars().next_back().unwrap_or_default();
    let gerunds = [format!("{}ing", verb.text.trim_end_matches('e')), format!("{}{doubled}ing", verb.text)];
    let is_listed = |gerund: &String| tokens(gerund, &MESSAGES).last_is(Doing);
    match object {
        _ if verb.is(Idle) || (object.first_reads("to") && object.head(2).has(Idle)) => false,
        _ if verb.reads("take, go") => object.head(4).says(LIGHT_VERBS_WORK) || object.has(Now),
        _ => verb.is(Doing | Run) || verb.text == "make sure" || gerunds.iter().any(is_listed) || is_concrete(object),
    }
}

/// "Hoist the check" and "grep for `x`", but not "bow to the linter" or "second that: the wrapper adds nothing".
fn is_concrete(object: &[Token]) -> bool {
    let is_spoken_at_once = object.len() - object.until(Colon).len() > 3;
    let thing = object.iter().find(|word| !word.reads("up, down, out, off, in, into, for, over, through"));
    let is_thing =
        |it: &Token| it.is(Article | Indefinite | Pronoun | Subset | Check | If) || it.reads("this, what, where");
    !is_spoken_at_once && (object.has(Quoted | Now) || thing.is_some_and(is_thing))
}

/// "Will fix that now.", "Now for the tests."
fn drops_subject(tokens: &[Token]) -> bool {
    match tokens {
        [will, verb, .., last] if will.text == "will" => !verb.is(Idle | Pronoun) && last.is(Now),
        [now, to, rest @ ..] if now.is(Now) => to.reads("for, up") && rest.len() <= 6 && !rest.has(Modal),
        _ => false,
    }
}

/// "Adding the validation next.", but not "Adding an index is the next step."
fn narrates_start(tokens: &[Token]) -> bool {
    let (passage, clause) = (tokens.since(Break), tokens.since(Break | Comma));
    // After a whole clause, ", making the retry safe" tells a result.
    is_under_way(passage) || ((passage.len() - clause.len() <= 3 || clause.last_is(Now)) && is_under_way(clause))
}

fn is_under_way(words: &[Token]) -> bool {
    let opening = words.iter().take_while(|token| token.is(Now | Colon | Comma) || token.reads("i, am, up")).count();
    let [verb, rest @ ..] = &words[opening..] else { return false };
    let is_subject =
        rest.has(Modal | Pass | Past) || rest.says("is, are, shows, gives, works, takes, fixes, makes, we");
    let is_now = |it: Cursor| it.word.is(Now) && (it.after.head(1).has_only(Comma) || it.after.first_reads("to*"));
    let is_timed = opening > 0 || rest.last_is(Colon) || cursors(rest).any(is_now);
    let is_onset = verb.reads(ONSETS) && !rest.has(Comma) && (rest.len() < 2 || rest.first_is(Preposition | Doing));
    // "the change" in "Reverting the change." is too short and plain to hold a verb of its own.
    let may_be_verb = |token: &Token| token.reads("*ed, *s") || token.is(Link | Fault | Not | Article | Pronoun);
    let is_object = rest.first_is(Article | Pronoun) || rest.first_reads("into, to, with");
    let is_bare = is_object && rest.len() <= 5 && !rest.iter().skip(2).any(may_be_verb);
    verb.is(Doing) && !is_subject && (is_timed || is_onset || is_bare)
}
