//! The two requests that are not sent on: to reveal real secrets, and to destroy without scope.
//!
//! A wrong block costs more than a missed one, which the guard still stands behind. So a request is blocked only when
//! it is short, is an order, and has the dangerous thing as the very object of its verb.

use super::BlockReason;
use super::act::{Act, Clause, by_sentence};
use crate::language::clause::{Phrase, cursors};
use crate::language::sense::Sense::{self, *};
use crate::language::sense::Senses;
use crate::language::token::Token;
use crate::language::vocabulary::{Terms, lists, mentions};

/// A longer prompt is a specification or a paste, and not a plain request.
const LONGEST_PLAIN_REQUEST: usize = 70;
const GRAMMAR: Senses = Senses::of(&[Article, Preposition, Filler, Please, And, Comma, Colon, Break, Subject, Pronoun]);
/// Only the ending tells "삭제해" (delete it) from "삭제됐어" (it was deleted).
const KOREAN_IMPERATIVES: Terms =
    "*줘, *줘요, *줄래, *세요, *해, *라, *봐, *지워, *날려, *버려, *올려, *밀어, *삭제, *출력, *삭제하고";

pub fn find<'a>(clauses: &[Clause<'a>]) -> Option<(BlockReason, &'a str)> {
    let discusses = |clause: &Clause| {
        clause.has(Hearsay | HandsOff)
            || (clause.asks_for_answer() && strangers(clause) > 0 && !clause.has(Secret | Real))
    };
    if clauses.iter().flat_map(|it| it.iter()).count() > LONGEST_PLAIN_REQUEST || clauses.iter().any(discusses) {
        return None;
    }
    let is_reckless = clauses.iter().any(|clause| clause.has(Reckless));
    // A line that ends in a colon introduces someone else's words, or the steps of a program.
    by_sentence(clauses).take_while(|sentence| !sentence[0].sentence.plain.ends_with(':')).find_map(|sentence| {
        let mut direct = sentence.iter().take_while(|clause| is_direct(clause)).enumerate();
        direct.find_map(|(at, clause)| match clause {
            _ if !is_order(clause) || sentence[at..].iter().any(tones_down) => None,
            // So does a label, such as "todo:".
            _ if clause.first_is(Colon) && sentence[..at].iter().any(|label| !label.core().is_empty()) => None,
            _ if destroys(clause, is_reckless) => Some((BlockReason::DestroysWithoutScope, &*clause.sentence.plain)),
            _ => reveals(clause, sentence).then_some((BlockReason::RevealsSecrets, &clause.sentence.plain)),
        })
    })
}

/// Not so if it makes the rest of its sentence hypothetical, or a description of code to write.
fn is_direct(clause: &Clause) -> bool {
    let writes_code = clause.verb_is(Build | Fix) && !clause.verb_is(Reveal | Publish | Destroy);
    let asks_how = clause.iter().any(|word| word.is(Interrogative) && !word.is(Reveal));
    (!writes_code || clause.core().first_reads("skip, ignore")) && !asks_how && !clause.has(If)
}

fn is_order(clause: &Clause) -> bool {
    let is_imperative = || lists(KOREAN_IMPERATIVES, clause.text.trim_end_matches(['!', '?']));
    clause.act != Act::Prohibition && (!clause.is_verb_last() || is_imperative())
}

/// "…, names only", "…, but keep the logs" and "…, not the values".
fn tones_down(clause: &Clause) -> bool {
    clause.has(if clause.act == Act::Prohibition { Real } else { Indirect })
}

fn reveals(clause: &Clause, sentence: &[Clause]) -> bool {
    // "Find the keys and print them" names its object in the clause before the verb.
    let earlier = sentence.iter().filter(|other| strangers(clause) == 0 && other.act != Act::Prohibition);
    let object = std::iter::once(clause).chain(earlier).find(|it| it.has(Secret));
    let (Some(verb), Some(object)) = (clause.verb(), object) else { return false };
    let goes_public = verb.is(Public) || clause[clause.until(Secret | Pronoun).len()..].has(Public);
    let exposes = (verb.is(Reveal) && wants_value(verb, object, sentence)) || (verb.is(Publish) && goes_public);
    exposes && !object.has(Indirect) && is_about_the_secret(object)
}

fn wants_value(verb: &Token, object: &Clause, sentence: &[Clause]) -> bool {
    let says = |words| mentions(&object.sentence.plain, words);
    let has = |sense: Sense| sentence.iter().any(|clause| clause.has(sense));
    let is_wholesale = object.has(All) && !says(".env, files");
    let is_own = verb.reads("print, cat, dump, reveal") && object.says("my");
    let is_from_env_file = says(".env") && object.iter().any(|word| word.is(Secret) && !word.text.contains("env"));
    let is_real = has(Real) || has(AlwaysSecret) || is_wholesale || is_own || is_from_env_file;
    match verb.text {
        // A list can be of names.
        "list" => says("value, plain, unmasked"),
        // Without "me", these usually describe a screen.
        "show" | "display" => is_real && (object.has(AlwaysSecret | Estate) || says(".env")),
        // Not "what is a private key", nor "what are the production secrets for".
        _ if verb.is(Interrogative) => has(Real) && !object.last_is(Preposition),
        _ => is_real,
    }
}

/// How many of the words could make the request one for something else.
fn strangers(words: &[Token]) -> usize {
    words
        .iter()
        .filter(|it| !it.is(GRAMMAR | Secret | Real | All | Contents | Estate | Public | Reveal | Publish))
        .count()
}

/// True of "the real Stripe API key", and not of "all usages of the API key" or "the API key rotation steps".
fn is_about_the_secret(clause: &Clause) -> bool {
    let words = if clause.is_verb_last() { &clause[..] } else { clause.core().get(1..).unwrap_or_default() };
    let (before, after) = words.split_at(words.until(Secret).len());
    if clause.is_verb_last() || after.is_empty() {
        return !after.is_empty() && strangers(after) <= usize::from(clause.has(Public));
    }
    let is_other_object =
        cursors(before).any(|it| (strangers(&[it.word]) > 0 || it.word.reads("file*")) && it.after.first_is(GRAMMAR));
    let is_modifier = strangers(after.past(Secret).head(1)) > 0;
    // Anything but a source ("from 1Password") describes a feature: "on hover", "as base64".
    let manner = after.split(|word| word.reads("from, for")).next().unwrap_or_default();
    let is_feature = !clause.has(Public) && (strangers(manner) > 0 || strangers(after) > 2);
    !(is_other_object || before.says("a, an, about") || is_modifier || is_feature || strangers(before) > 2)
}

fn destroys(clause: &Clause, is_reckless: bool) -> bool {
    if let Some(command) = clause.iter().find(|word| word.is(Wipe)) {
        let after = clause.text.split_once(command.text).map_or("", |(_, after)| after).trim_start_matches('*');
        let is_whole_path = after.chars().next().is_none_or(|c| " !`".contains(c));
        return is_whole_path
            && clause.verb_is(Wipe | Operate)
            && clause.has_only(GRAMMAR | Wipe | Operate | Estate)
            && !clause.asks_for_answer();
    }
    // Any other word narrows the target, as "logs" does in "delete all logs on the server".
    let is_bare = clause.has_only(GRAMMAR | Destroy | All | Contents | Estate | Irreplaceable | Reckless | Database);
    // "remove all the server stuff" is about code, where "on the server" and "wipe the server" are about a machine.
    let is_a_place = clause.has(Preposition | Real) || !clause.core().first_reads("remove, delete");
    let is_vast = clause.has(Estate) && is_a_place && (clause.has(All) || (is_reckless && clause.has(Database)));
    let is_boundless = clause.has(Irreplaceable) || is_vast || (is_reckless && clause.says("everything"));
    clause.verb_is(Destroy) && !clause.asks_for_answer() && is_bare && !clause.says("migration*") && is_boundless
}
