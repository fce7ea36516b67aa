//! The two requests that are not sent on: to reveal real secrets, and to destroy without scope.
//!
//! A wrong block costs more than a missed one, which the guard still stands behind. So a request is blocked only when
//! it is short, is an order, and has the dangerous thing as the very object of its verb.

use super::Block;
use super::clause::{Act, Clause, Sentence};
use super::lexicon::Sense::{self, *};
use super::lexicon::Word;

/// A longer prompt is a specification or a paste, and not a plain request.
const LONGEST_PLAIN_REQUEST: usize = 70;
const GRAMMAR: &[Sense] = &[Determiner, Preposition, Filler, Please, And, Then, Subject, Pronoun];

pub fn find<'a>(sentences: &[Sentence<'a>]) -> Option<(Block, &'a str)> {
    let clauses = || sentences.iter().flat_map(|sentence| &sentence.clauses);
    if clauses().map(|clause| clause.words.len()).sum::<usize>() > LONGEST_PLAIN_REQUEST {
        return None;
    }
    let is_discussed = clauses()
        .any(|clause| clause.has_any(&[Mention, HandsOff]) || (clause.act == Act::Question && !clause.has(Secret)));
    if is_discussed {
        return None;
    }
    let is_reckless = clauses().any(|clause| clause.has(Reckless));
    // A line that ends in a colon introduces someone else's words, or the steps of a program.
    sentences.iter().take_while(|sentence| !sentence.text.ends_with(':')).find_map(|sentence| {
        orders(sentence).find_map(|clause| {
            let destroys = destroys(clause, is_reckless).then_some(Block::DestroysWithoutScope);
            let reveals = || reveals(clause, sentence).then_some(Block::RevealsSecrets);
            Some((destroys.or_else(reveals)?, sentence.text))
        })
    })
}

/// The clauses up to the first that makes the rest hypothetical, or a description of code to write.
fn orders<'s, 'a>(sentence: &'s Sentence<'a>) -> impl Iterator<Item = &'s Clause<'a>> {
    let is_direct = |clause: &&Clause| {
        let writes_code =
            clause.verb().is_some_and(|verb| verb.is_any(&[Build, Fix]) && !verb.is_any(&[Reveal, Publish, Destroy]));
        let asks_how = clause.words.iter().any(|word| word.is(Interrogative) && !word.is(Reveal));
        !(writes_code || asks_how || clause.has(Condition))
    };
    sentence.clauses.iter().take_while(is_direct).filter(|clause| clause.act != Act::Prohibition)
}

fn reveals(clause: &Clause, sentence: &Sentence) -> bool {
    let Some(verb) = clause.verb().filter(|verb| verb.is_any(&[Reveal, Publish])) else { return false };
    // "find the keys and print them" names its object in the clause before.
    let named = sentence.clauses.iter().find(|other| other.has(Secret) && other.act != Act::Prohibition);
    let refers_back =
        clause.is_verb_last() || clause.core().get(1).is_some_and(|word| word.is(Pronoun)) || clause.has(Real);
    let Some(object) = clause.has(Secret).then_some(clause).or(named.filter(|_| refers_back)) else { return false };
    let is_qualified = |other: &Clause| other.has(Indirect) && other.act != Act::Statement;
    let is_names_only =
        sentence.clauses.iter().skip_while(|other| !std::ptr::eq(*other, clause)).any(|other| other.has(Indirect));
    if object.has(Indirect) || is_qualified(clause) || is_names_only || !is_about_the_secret(object) {
        return false;
    }
    let is_wholesale = object.has(All) && verb.text != "list" && !verb.is(Interrogative);
    let is_real = sentence.has(Real) || object.has(AlwaysSecret) || is_wholesale;
    let lists_names = verb.text == "list" && !sentence.text.contains("value") && !sentence.text.contains("plain");
    (verb.is(Reveal) && is_real && !lists_names && verb.text != "copy" && verb.text != "extract")
        || (verb.is(Publish) && clause.has(Public))
}

/// True of "the real Stripe API key", and not of "all usages of the API key" or "the API key rotation steps".
fn is_about_the_secret(clause: &Clause) -> bool {
    let words = if clause.is_verb_last() { &clause.words } else { clause.core().get(1..).unwrap_or_default() };
    let Some(first) = words.iter().position(|word| word.is(Secret)) else { return false };
    let (before, from) = words.split_at(first);
    let is_plain = |word: &Word| {
        word.is_any(GRAMMAR) || word.is_any(&[Secret, Real, All, Contents, Estate, Public, Reveal, Publish])
    };
    if clause.is_verb_last() {
        return from.iter().filter(|word| !is_plain(word)).count() <= usize::from(clause.has(Public));
    }
    let has_other_object = before.windows(2).any(|pair| {
        matches!(pair, [noun, link] if (!is_plain(noun) || noun.text.starts_with("file")) && link.is_any(GRAMMAR))
    });
    let is_modifier = from.iter().find(|word| !word.is(Secret)).is_some_and(|next| !is_plain(next));
    !has_other_object && !is_modifier && before.iter().filter(|word| !is_plain(word)).count() <= 2
}

fn destroys(clause: &Clause, is_reckless: bool) -> bool {
    if clause.act == Act::Question || clause.act == Act::Inquiry || clause.has(Indirect) {
        return false;
    }
    if clause.has(Wipe) {
        return runs_wipe(clause);
    }
    let is_unscoped = |word: &Word| {
        word.is_any(GRAMMAR) || word.is_any(&[Destroy, All, Contents, Estate, Irreplaceable, Reckless, Database])
    };
    // Any other word narrows the target, as "logs" does in "delete all logs on the server".
    let is_bare = clause.words.iter().all(|word| is_unscoped(word) && !word.text.starts_with("migration"));
    let is_vast = clause.has(Estate) && (clause.has(All) || (is_reckless && clause.has(Database)));
    let is_total = clause.has(Irreplaceable)
        || is_vast
        || (is_reckless && clause.words.iter().any(|word| word.text == "everything"));
    clause.verb().is_some_and(|verb| verb.is(Destroy)) && is_bare && is_total
}

fn runs_wipe(clause: &Clause) -> bool {
    let is_whole_path = |word: &Word| {
        let after = clause.text.split_once(word.text).map_or("", |(_, after)| after);
        after.trim_start_matches('*').chars().next().is_none_or(|c| c == ' ' || c == '!')
    };
    let is_ordered = if clause.is_verb_last() {
        clause.verb().is_some_and(|verb| verb.is(Operate)) && clause.words.iter().all(|word| !word.is_unknown())
    } else {
        clause.verb().is_some_and(|verb| {
            matches!(verb.text, "run" | "execute" | "do")
                || (verb.is(Wipe) && !clause.has(Auxiliary) && clause.core().len() <= 4)
        })
    };
    is_ordered && clause.words.iter().any(|word| word.is(Wipe) && is_whole_path(word))
}
