//! What a requested change puts at stake: its risks and its breadth.

use super::Risk;
use super::act::{Act, Clause};
use crate::language::clause::Phrase;
use crate::language::sense::Sense::{self, *};

/// Each risk, the sense that shows it outright, and the sense that shows it when two different words have it.
const SIGNS: &[(Risk, Sense, Sense)] = &[
    (Risk::Auth, Auth, AuthHint),
    (Risk::Payments, Payments, PaymentsHint),
    (Risk::Database, Database, DatabaseHint),
    (Risk::Deploy, Deploy, DeployHint),
    (Risk::Security, Security, SecurityHint),
];

/// The risks of the change, each with the words that show it.
pub fn risks(clauses: &[Clause]) -> Vec<(Risk, String)> {
    let subject = subject(clauses);
    let words = || subject.iter().flat_map(|clause| clause.iter());
    let with = |sense: Sense| words().filter(move |word| word.is(sense));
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
fn subject<'c, 'a>(clauses: &'c [Clause<'a>]) -> Vec<&'c Clause<'a>> {
    let changes = || clauses.iter().filter(|clause| clause.act == Act::Change);
    let changes_logic = changes().next().is_none() || !changes().all(is_superficial);
    // "Why does login fail? Fix it." leaves its subject in the question.
    let points_back = changes().any(|clause| clause.has(Pronoun) || clause.core().len() <= 2);
    let is_subject = |clause: &&Clause| clause.asks_for_work() || (clause.asks_for_answer() && points_back);
    clauses.iter().filter(is_subject).filter(|clause| changes_logic && !is_superficial(clause)).collect()
}

/// True of "fix the typo on the login page", and not of "add a login with a Google icon".
fn is_superficial(clause: &Clause) -> bool {
    clause.iter().take_while(|word| !word.reads("with, that, so")).any(|word| word.is(Cosmetic | Docs))
}

pub fn is_broad(clause: &Clause) -> bool {
    let object = if clause.is_verb_last() { &clause[..] } else { clause.core().head(3) };
    let reworks_all =
        clause.has(Restructure) && object.has(All) && !clause.says("function, file, method, 함수*, 파일*");
    clause.asks_for_work() && (clause.has(Sweeping) || reworks_all) && !clause.has(Docs)
}
