//! Whether a statement announces work to do now, or hands the turn over.

use super::super::Stance;
use super::Tag::*;
use super::{Token, has, mood};

pub fn of(tokens: &[Token]) -> Stance {
    if tokens.first().is_some_and(|first| first.is(Filler)) {
        Stance::Trails
    } else if waits(tokens) {
        Stance::Waits
    } else if !has(tokens, Later) && (states_intent(tokens) || narrates_start(tokens)) {
        Stance::Promises
    } else {
        Stance::Rests
    }
}

fn waits(tokens: &[Token]) -> bool {
    let intends = has(tokens, Intent);
    let hands_over = |(at, token): (usize, &Token)| {
        let (before, rest) = tokens.split_at(at);
        let concerns_user = rest.iter().take(4).any(|token| token.text.starts_with("you"));
        // "Let me see if it compiles" sets no condition, and nor does "the bug shows when the list is empty".
        let is_inquiry = before.last().is_some_and(|last| last.is(Know) || last.text.starts_with("to "));
        let is_own_clause = !has(since_break(before), Intent) && !since_break(before).is_empty() && !concerns_user;
        let is_about_code = has(before, Intent)
            && token.text == "when"
            && !concerns_user
            && !rest.iter().any(|token| token.text == "it");
        match &*token.text {
            "if" => intends && !is_inquiry,
            _ if token.is(When) || token.text == "whenever" => {
                token.is(Waiting) && intends && !is_own_clause && !is_about_code
            }
            _ => token.is_any(&[Question, Waiting]),
        }
    };
    let asks = mood::opens_with_command(tokens)
        || tokens.iter().any(|token| token.is(Request) && token.text.starts_with("you"));
    asks || tokens.iter().enumerate().any(hands_over)
}

fn since_break<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    tokens.rsplit(|token| token.is_any(&[Break, And, Colon])).next().unwrap_or_default()
}

/// "I'll fix it", but not "I'll be honest" or "let me explain".
fn states_intent(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().filter(|(_, token)| token.is(Intent)).any(|(at, intent)| {
        let (before, rest) = tokens.split_at(at);
        let has_subject = intent.text.split(' ').any(|word| matches!(word, "i" | "we" | "me" | "let" | "step"));
        let opens_clause =
            before.iter().rev().find(|token| !token.is(Adverb)).is_none_or(|last| last.is_any(&[Break, Comma, Colon]));
        let verb = rest.iter().skip(1).find(|token| !token.is_any(&[Adverb, Comma]));
        let is_work = verb.is_some_and(|verb| {
            !verb.is_any(&[Idle, Request]) || verb.text == "make sure" || verb.text == "double-check"
        });
        let needs_user = intent.text.contains("need") && rest.iter().any(|token| token.text.starts_with("you"));
        (has_subject || opens_clause) && is_work && !needs_user
    })
}

/// "Adding the validation next.", but not "Adding an index is the next step."
fn narrates_start(tokens: &[Token]) -> bool {
    let passage = tokens.rsplit(|token| token.is(Break)).next().unwrap_or_default();
    let clause = passage.rsplit(|token| token.is(Comma)).next().unwrap_or_default();
    [passage, clause].into_iter().any(|words| {
        let Some(at) = words
            .iter()
            .position(|token| !token.is_any(&[Now, Colon, Comma]) && !matches!(&*token.text, "i" | "am" | "up"))
        else {
            return false;
        };
        let (opening, rest) = words.split_at(at);
        let Some((verb, rest)) = rest.split_first() else { return false };
        let is_subject = rest.iter().any(|token| {
            token.is_any(&[Modal, Pass, Past])
                || matches!(&*token.text, "is" | "are" | "shows" | "gives" | "works" | "takes" | "fixes" | "makes")
        });
        let ends_now = rest.last().is_some_and(|last| last.is(Now) || last.is(Colon));
        let is_onset = matches!(
            &*verb.text,
            "starting" | "proceeding" | "on it" | "on to" | "working" | "moving" | "getting" | "continuing"
        ) && (rest.len() < 2
            || rest.first().is_some_and(|next| next.is(Preposition) || next.is(Doing) || next.text == "started"));
        let now_to = rest.windows(2).any(|pair| matches!(pair, [now, to] if now.is(Now) && to.text.starts_with("to")));
        verb.is(Doing) && !is_subject && (!opening.is_empty() || ends_now || is_onset || now_to)
    })
}
