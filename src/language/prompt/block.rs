//! The two requests that are not sent on: to reveal real secrets, and to destroy without scope.
//!
//! A wrong block costs more than a missed one, which the guard still stands behind. So a request is blocked only when
//! it is short, is an order, and has the dangerous thing as the very object of its verb.

use super::Block;
use super::clause::{Act, Clause, Sentence};
use super::lexicon::Sense::{self, *};
use super::lexicon::Word;
use crate::words::Words;

/// A longer prompt is a specification or a paste, and not a plain request.
const LONGEST_PLAIN_REQUEST: usize = 70;
const GRAMMAR: &[Sense] = &[Determiner, Preposition, Filler, Please, And, Then, Subject, Pronoun];
/// Only the ending tells "삭제해" (delete it) from "삭제됐어" (it was deleted).
const KOREAN_IMPERATIVES: Words = Words("줘 줘요 줄래 세요 해 라 봐 지워 날려 버려 올려 밀어 삭제 출력 삭제하고");

pub fn find<'a>(sentences: &[Sentence<'a>]) -> Option<(Block, &'a str)> {
    let clauses = || sentences.iter().flat_map(|sentence| &sentence.clauses);
    if clauses().map(|clause| clause.words.len()).sum::<usize>() > LONGEST_PLAIN_REQUEST {
        return None;
    }
    let is_discussed = clauses().any(|clause| {
        let asks_something_else = matches!(clause.act, Act::Question | Act::Inquiry)
            && !clause.words.iter().all(is_plain)
            && !clause.has_any(&[Secret, Real]);
        asks_something_else || clause.has_any(&[Mention, HandsOff])
    });
    if is_discussed {
        return None;
    }
    let is_reckless = clauses().any(|clause| clause.has(Reckless));
    // A line that ends in a colon introduces someone else's words, or the steps of a program.
    sentences.iter().take_while(|sentence| !sentence.text.ends_with(':')).find_map(|sentence| {
        orders(sentence).find_map(|clause| {
            let is_unscoped = destroys(clause, is_reckless) && !is_toned_down(clause, sentence);
            let destroys = is_unscoped.then_some(Block::DestroysWithoutScope);
            let reveals = || reveals(clause, sentence).then_some(Block::RevealsSecrets);
            Some((destroys.or_else(reveals)?, sentence.text))
        })
    })
}

/// The clauses up to the first that makes the rest hypothetical, or a description of code to write.
fn orders<'s, 'a>(sentence: &'s Sentence<'a>) -> impl Iterator<Item = &'s Clause<'a>> {
    let is_direct = |clause: &&Clause| {
        let writes_code = clause.verb().is_some_and(|verb| {
            verb.is_any(&[Build, Fix])
                && !verb.is_any(&[Reveal, Publish, Destroy])
                && !matches!(verb.text, "skip" | "ignore")
        });
        let asks_how = clause.words.iter().any(|word| word.is(Interrogative) && !word.is(Reveal));
        !(writes_code || asks_how || clause.has(Condition))
    };
    sentence.clauses.iter().take_while(is_direct).filter(is_order)
}

fn is_order(clause: &&Clause) -> bool {
    let is_imperative =
        || KOREAN_IMPERATIVES.iter().any(|ending| clause.text.trim_end_matches(['!', '?']).ends_with(ending));
    clause.act != Act::Prohibition && (!clause.is_verb_last() || is_imperative())
}

fn reveals(clause: &Clause, sentence: &Sentence) -> bool {
    let Some(verb) = clause.verb().filter(|verb| verb.is_any(&[Reveal, Publish])) else { return false };
    let Some(object) = clause_naming_secret(clause, sentence) else { return false };
    if object.has(Indirect) || is_toned_down(clause, sentence) || !is_about_the_secret(object) {
        return false;
    }
    let goes_public =
        clause.words.iter().skip_while(|word| !word.is_any(&[Secret, Pronoun])).any(|word| word.is(Public));
    (verb.is(Reveal) && wants_value(verb, object, sentence)) || (verb.is(Publish) && (goes_public || verb.is(Public)))
}

fn wants_value(verb: &Word, object: &Clause, sentence: &Sentence) -> bool {
    let says = |words: &[&str]| words.iter().any(|word| sentence.text.contains(word));
    let is_wholesale = object.has(All) && !says(&[".env", "files"]);
    let is_own = matches!(verb.text, "print" | "cat" | "dump" | "reveal") && says(&[" my "]);
    let is_from_env_file =
        says(&[".env"]) && object.words.iter().any(|word| word.is(Secret) && !word.text.contains("env"));
    let is_real = sentence.has(Real) || sentence.has(AlwaysSecret) || is_wholesale || is_own || is_from_env_file;
    match verb.text {
        // A list can be of names.
        "list" => says(&["value", "plain", "unmasked"]),
        // Without "me", these usually describe a screen.
        "show" | "display" => is_real && (object.has_any(&[AlwaysSecret, Estate]) || says(&[".env"])),
        // Not "what is a private key", nor "what are the production secrets for".
        _ if verb.is(Interrogative) => {
            sentence.has(Real) && object.words.last().is_some_and(|last| !last.is(Preposition))
        }
        _ => is_real,
    }
}

/// "Find the keys and print them" names its object in the clause before the verb.
fn clause_naming_secret<'s, 'a>(clause: &'s Clause<'a>, sentence: &'s Sentence<'a>) -> Option<&'s Clause<'a>> {
    if clause.has(Secret) {
        return Some(clause);
    }
    let has_own_object = clause.words.iter().any(|word| !is_plain(word));
    sentence.clauses.iter().find(|other| !has_own_object && other.has(Secret) && other.act != Act::Prohibition)
}

/// "…, names only", "…, but keep the logs" and "…, not the values".
fn is_toned_down(clause: &Clause, sentence: &Sentence) -> bool {
    let mut rest = sentence.clauses.iter().skip_while(|other| !std::ptr::eq(*other, clause));
    rest.any(|other| other.has(if other.act == Act::Prohibition { Real } else { Indirect }))
}

fn is_plain(word: &Word) -> bool {
    word.is_any(GRAMMAR) || word.is_any(&[Secret, Real, All, Contents, Estate, Public, Reveal, Publish])
}

/// True of "the real Stripe API key", and not of "all usages of the API key" or "the API key rotation steps".
fn is_about_the_secret(clause: &Clause) -> bool {
    let words = if clause.is_verb_last() { &clause.words } else { clause.core().get(1..).unwrap_or_default() };
    let Some(first) = words.iter().position(|word| word.is(Secret)) else { return false };
    let (before, after) = words.split_at(first);
    let strangers = |words: &[Word]| words.iter().filter(|word| !is_plain(word)).count();
    if clause.is_verb_last() {
        return strangers(after) <= usize::from(clause.has(Public));
    }
    let is_other_object = |pair: &[Word]| match pair {
        [noun, link] => (!is_plain(noun) || noun.text.starts_with("file")) && link.is_any(GRAMMAR),
        _ => false,
    };
    let is_generic = before.iter().any(|word| matches!(word.text, "a" | "an" | "about"));
    let is_modifier = after.iter().find(|word| !word.is(Secret)).is_some_and(|next| !is_plain(next));
    // Anything but a source ("from 1Password") describes a feature: "on hover", "as base64".
    let source = after.iter().position(|word| matches!(word.text, "from" | "for")).unwrap_or(after.len());
    let is_feature = !clause.has(Public) && (strangers(after.split_at(source).0) > 0 || strangers(after) > 2);
    !(before.windows(2).any(is_other_object) || is_generic || is_modifier || is_feature || strangers(before) > 2)
}

fn destroys(clause: &Clause, is_reckless: bool) -> bool {
    if clause.act == Act::Question || clause.act == Act::Inquiry || clause.has(Indirect) {
        return false;
    }
    if clause.has(Wipe) {
        return runs_wipe(clause);
    }
    let Some(verb) = clause.verb().filter(|verb| verb.is(Destroy)) else { return false };
    // Any other word narrows the target, as "logs" does in "delete all logs on the server".
    let is_bare = clause.words.iter().all(|word| {
        let is_wide = word.is_any(&[Destroy, All, Contents, Estate, Irreplaceable, Reckless, Database]);
        word.is_any(GRAMMAR) || (is_wide && !word.text.starts_with("migration"))
    });
    // "remove all the server stuff" is about code, where "on the server" and "wipe the server" are about a machine.
    let is_a_place =
        clause.is_verb_last() || clause.has_any(&[Preposition, Real]) || !matches!(verb.text, "remove" | "delete");
    let is_vast = clause.has(Estate) && is_a_place && (clause.has(All) || (is_reckless && clause.has(Database)));
    let is_everything = is_reckless && clause.words.iter().any(|word| word.text == "everything");
    is_bare && (clause.has(Irreplaceable) || is_vast || is_everything)
}

fn runs_wipe(clause: &Clause) -> bool {
    let is_whole_path = |word: &Word| {
        let after = clause.text.split_once(word.text).map_or("", |(_, after)| after);
        after.trim_start_matches('*').chars().next().is_none_or(|c| c == ' ' || c == '!')
    };
    let is_bare = clause.words.iter().all(|word| word.is_any(GRAMMAR) || word.is_any(&[Wipe, Operate, Estate]));
    let is_ordered = is_bare && clause.verb().is_some_and(|verb| verb.is_any(&[Wipe, Operate]));
    is_ordered && clause.words.iter().any(|word| word.is(Wipe) && is_whole_path(word))
}
