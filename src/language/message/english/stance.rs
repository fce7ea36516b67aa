//! Whether a statement announces work to do now, or hands the turn over.

use super::super::token::{Token, has, has_any, last_reads, next_is, next_reads, says, since};
use super::super::{Stance, lexicon};
use super::Tag::*;
use super::mood;

/// "Take a look" and "go through the callers" are work, where "take the blame" and "go out on a limb" are talk.
const LIGHT_VERBS_WORK: &[&str] = &[
    "look", "care", "approach", "stab", "crack", "shot", "another", "through", "back", "with", "over", "fix", "and",
    "find",
];

pub fn of(tokens: &[Token]) -> Stance {
    if asks_user(tokens) || bargains(tokens) || sets_condition(tokens) {
        Stance::Waits
    } else if !has(tokens, Later)
        && !says(tokens, &["for example", "for instance"])
        && (states_intent(tokens) || drops_subject(tokens) || narrates_start(tokens))
    {
        Stance::Promises
    } else if next_is(tokens, &[Filler]) {
        Stance::Trails
    } else {
        Stance::Rests
    }
}

fn concerns_user(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.text.starts_with("you"))
}

fn asks_user(tokens: &[Token]) -> bool {
    let opening = tokens.split(|token| token.is(Intent)).next().unwrap_or_default();
    let waits = |token: &Token| token.is(Question) || (token.is(Waiting) && !token.is_any(&[When, If]));
    tokens.iter().any(waits)
        || mood::opens_with_command(tokens)
        || says(opening, &["you need", "you will", "you want", "you must", "you would"])
}

/// "Approve the plan and I'll start": what comes before the "and" has no subject, so it is asked of the user.
fn bargains(tokens: &[Token]) -> bool {
    let joint = tokens.windows(2).position(|pair| matches!(pair, [and, intent] if and.is(And) && intent.is(Intent)));
    let asked = since(joint.and_then(|at| tokens.get(..at)).unwrap_or_default(), &[Break, Colon]);
    let is_statement = |token: &Token| token.is_any(&[Intent, Past]) || token.reads(&["i", "is", "are"]);
    asked.first().is_some_and(|verb| !verb.is_any(&[Article, Pronoun]) && !verb.text.ends_with("ed"))
        && !asked.iter().take(3).any(is_statement)
}

/// Whether the intent hangs on something that has yet to happen. "Let me see if it compiles" sets no condition.
fn sets_condition(tokens: &[Token]) -> bool {
    let is_inquiry = |verb: &Token| verb.is(Know) || verb.text.starts_with("to ");
    let is_condition = |at: usize| match tokens.split_at(at) {
        (before, [word, ..]) if word.text == "if" => !before.last().is_some_and(is_inquiry),
        (_, rest) => next_is(rest, &[Waiting]),
    };
    (has(tokens, Intent) || says(tokens, &["ready"])) && (0..tokens.len()).any(is_condition)
}

/// "I'll fix it", but not "I'll be honest" or "let me explain".
fn states_intent(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| match tokens.split_at(at) {
        (before, [intent, rest @ ..]) if intent.is(Intent) => {
            is_writers(before, intent) && is_work(intent, rest) && !tells_result(before, rest)
        }
        _ => false,
    })
}

/// "Going to rewrite it" is the writer's intent. "It is going to break" is not.
fn is_writers(before: &[Token], intent: &Token) -> bool {
    // Deep in a sentence, "we will" tells what will happen to anyone.
    if intent.text == "we will" {
        return before.len() <= 3;
    }
    intent.text.split(' ').any(|word| matches!(word, "i" | "we" | "me" | "let" | "step" | "plan"))
        || since(before, &[Break, Comma, Colon]).iter().all(|token| token.is(Adverb))
}

/// "…, so I'll see the reminder" befalls the writer, where "…, so I'll see if it builds" is something to do.
fn tells_result(before: &[Token], rest: &[Token]) -> bool {
    let mut words = rest.iter().skip_while(|word| word.is(Adverb));
    last_reads(before, &["so"])
        && words.next().is_some_and(|verb| verb.reads(&["see", "notice", "know", "remember", "hear"]))
        && !words.next().is_some_and(|next| next.reads(&["if", "whether", "what", "why", "how", "where", "about"]))
}

fn is_work(intent: &Token, rest: &[Token]) -> bool {
    let lead_in = rest.iter().take_while(|token| token.is_any(&[Adverb, Comma])).count();
    let Some([verb, object @ ..]) = rest.get(lead_in..) else { return false };
    let needs_user = intent.text.contains("need") && concerns_user(rest);
    let foresees = intent.text == "we will" && verb.reads(&["see", "get", "want", "have", "find", "lose"]);
    acts(verb, object) && !needs_user && !foresees
}

/// Figures of speech have no end, so a verb is work only if it is known to be, or has a thing to work on.
fn acts(verb: &Token, object: &[Token]) -> bool {
    match object {
        _ if verb.is(Idle) => false,
        [to, next, ..] if to.text == "to" && next.is(Idle) => false,
        _ if has(object, Now) => true,
        _ if verb.reads(&["take", "go"]) => says(object.get(..4).unwrap_or(object), LIGHT_VERBS_WORK),
        _ => names_work(verb) || is_concrete(object),
    }
}

/// The vocabulary lists the verbs of work by their gerunds.
fn names_work(verb: &Token) -> bool {
    let doubled = verb.text.chars().next_back().unwrap_or_default();
    let gerunds = [format!("{}ing", verb.text.trim_end_matches('e')), format!("{}{doubled}ing", verb.text)];
    verb.is_any(&[Doing, Run])
        || verb.text == "make sure"
        || gerunds.iter().any(|gerund| lexicon::entry(gerund).has(Doing))
}

/// "Hoist the check" and "grep for `x`", but not "bow to the linter" or "second that: the wrapper adds nothing".
fn is_concrete(object: &[Token]) -> bool {
    let is_spoken_at_once = object.iter().skip_while(|token| !token.is(Colon)).count() > 3;
    let is_particle = |word: &&Token| word.reads(&["up", "down", "out", "off", "in", "into", "for", "over", "through"]);
    let is_thing = |word: &Token| {
        word.is_any(&[Article, Indefinite, Pronoun, Subset, Check, If]) || word.reads(&["this", "what", "where"])
    };
    let names_code = object.iter().any(|word| word.text.contains(['`', '.', '/', '_']));
    !is_spoken_at_once && (names_code || object.iter().find(|word| !is_particle(word)).is_some_and(is_thing))
}

/// "Will fix that now.", "Now for the tests."
fn drops_subject(tokens: &[Token]) -> bool {
    match tokens {
        [will, verb, .., last] if will.text == "will" => !verb.is_any(&[Idle, Pronoun]) && last.is(Now),
        [now, to, rest @ ..] if now.is(Now) => to.reads(&["for", "up"]) && rest.len() <= 6 && !has(rest, Modal),
        _ => false,
    }
}

/// "Adding the validation next.", but not "Adding an index is the next step."
fn narrates_start(tokens: &[Token]) -> bool {
    let passage = since(tokens, &[Break]);
    let clause = since(passage, &[Comma]);
    // After a whole clause, ", making the retry safe" tells a result.
    let stands_alone = passage.len() - clause.len() <= 3 || clause.last().is_some_and(|last| last.is(Now));
    is_under_way(passage) || (stands_alone && is_under_way(clause))
}

fn is_under_way(words: &[Token]) -> bool {
    let opening =
        words.iter().take_while(|token| token.is_any(&[Now, Colon, Comma]) || token.reads(&["i", "am", "up"])).count();
    let Some([verb, rest @ ..]) = words.get(opening..) else { return false };
    let is_subject = has_any(rest, &[Modal, Pass, Past])
        || says(rest, &["is", "are", "shows", "gives", "works", "takes", "fixes", "makes", "we"]);
    let is_timed = opening > 0
        || rest.last().is_some_and(|last| last.is_any(&[Now, Colon]))
        || rest
            .windows(2)
            .any(|pair| matches!(pair, [now, to] if now.is(Now) && (to.text.starts_with("to") || to.is(Comma))));
    let is_onset = verb.is(Onset) && !has(rest, Comma) && (rest.len() < 2 || next_is(rest, &[Preposition, Doing]));
    verb.is_any(&[Doing, Onset]) && !is_subject && (is_timed || is_onset || is_bare_object(rest))
}

/// "the change" in "Reverting the change.": too short and plain to hold a verb of its own.
fn is_bare_object(words: &[Token]) -> bool {
    let could_be_verb = |token: &Token| {
        token.text.ends_with("ed") || token.text.ends_with('s') || token.is_any(&[Link, Fault, Not, Article, Pronoun])
    };
    let opens = next_is(words, &[Article, Pronoun]) || next_reads(words, &["into", "to", "with"]);
    opens && words.len() <= 5 && !words.iter().skip(2).any(could_be_verb)
}
