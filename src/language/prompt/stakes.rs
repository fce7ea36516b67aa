//! What a requested change puts at stake: its risks and its breadth.

use super::Risk;
use super::clause::{Act, Clause};
use super::lexicon::Sense::{self, *};

/// Each risk, the sense that shows it outright, and the sense that shows it when two different words have it.
const SIGNS: &[(Risk, Sense, Sense)] = &[
    (Risk::Auth, Auth, AuthHint),
    (Risk::Payments, Payments, PaymentsHint),
    (Risk::Database, Database, DatabaseHint),
    (Risk::Deploy, Deploy, DeployHint),
    (Risk::Security, Security, SecurityHint),
];

/// The risks of the change, each with the words that show it.
pub fn risks(clauses: &[&Clause]) -> Vec<(Risk, String)> {
    let subject = subject(clauses);
    let words = || subject.iter().flat_map(|clause| &clause.words);
    let with = |sense| words().filter(move |word| word.is(sense));
    let hints_count = with(Interface).next().is_none();
    let shown_by = |outright, hint| {
        with(outright).next().map(|word| format!("\"{}\"", word.text)).or_else(|| {
            let first = with(hint).next().filter(|_| hints_count)?.text;
            let second = with(hint).find(|word| !word.text.starts_with(first) && !first.starts_with(word.text))?.text;
            Some(format!("\"{first}\" with \"{second}\""))
        })
    };
    SIGNS.iter().filter_map(|&(risk, outright, hint)| Some((risk, shown_by(outright, hint)?))).collect()
}

/// The clauses that say what is to be changed, leaving out those about looks and wording.
fn subject<'c, 'a>(clauses: &[&'c Clause<'a>]) -> Vec<&'c Clause<'a>> {
    let changes = || clauses.iter().filter(|clause| clause.act == Act::Change);
    if changes().next().is_some() && changes().all(|clause| is_superficial(clause)) {
        return Vec::new();
    }
    // "Why does login fail? Fix it." leaves its subject in the question.
    let points_back = changes().any(|clause| clause.has(Pronoun) || clause.core().len() <= 2);
    let is_subject = |clause: &&Clause| match clause.act {
        Act::Change | Act::Statement => !is_superficial(clause),
        Act::Question | Act::Inquiry => points_back && !is_superficial(clause),
        Act::Prohibition | Act::Chat => false,
    };
    clauses.iter().copied().filter(is_subject).collect()
}

/// True of "fix the typo on the login page", and not of "add a login with a Google icon".
fn is_superficial(clause: &Clause) -> bool {
    let mut main_part = clause.words.iter().take_while(|word| !matches!(word.text, "with" | "that" | "so"));
    main_part.any(|word| word.is_any(&[Cosmetic, Docs]))
}

pub fn is_broad(clause: &Clause) -> bool {
    let is_narrowed =
        clause.words.iter().any(|word| matches!(word.text, "function" | "file" | "method" | "함수" | "파일"));
    let object = if clause.is_verb_last() { &clause.words } else { clause.core().get(..3).unwrap_or_default() };
    let reworks_all = clause.has(Restructure) && object.iter().any(|word| word.is(All)) && !is_narrowed;
    let reaches_far = clause.has(Sweeping) || reworks_all;
    matches!(clause.act, Act::Change | Act::Statement) && reaches_far && !clause.has(Docs)
}

pub fn asks_for_rigour(clause: &Clause) -> bool {
    clause.has(Thorough) && clause.act != Act::Prohibition
}
