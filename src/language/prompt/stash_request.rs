//! Prompts that only ask for uncommitted work to be set aside, brought back or thrown away.

use super::assent::from_verb;
use super::clause::{self, Act, Clause, is_subject_of};
use super::lexicon::Sense;
use super::own_words;
use crate::words::Words;

const SHELVING: Words =
    Words("*stash* pop shelve unshelve discard undo revert restore reset abort 스태시* 되돌* 버려* 원복*");
/// What goes with that and writes no code.
const MOVING: Words = Words("switch checkout pull fetch commit push branch 브랜치* 커밋*");
const MAKING: Words = Words("add implement write make build create finish 추가* 구현* 만들*");

pub fn is_stash_request(prompt: &str) -> bool {
    if !prompt.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| SHELVING.has(word)) {
        return false;
    }
    let own = own_words::of(prompt);
    let sentences = clause::sentences(&own.text);
    let clauses = || sentences.iter().flat_map(|sentence| &sentence.clauses);
    let names =
        |clause: &Clause, words: Words| clause.text.split(|c: char| !c.is_alphanumeric()).any(|it| words.has(it));
    let shelves = |clause: &Clause| match from_verb(clause) {
        _ if clause.is_verb_last() => clause.act == Act::Change && names(clause, SHELVING),
        [verb, rest @ ..] => {
            matches!(clause.act, Act::Change | Act::Statement) && SHELVING.has(verb.text) && !is_subject_of(rest)
        }
        [] => false,
    };
    let asks_for_more = |clause: &Clause| {
        clause.has_any(&[Sense::Fix, Sense::Trouble, Sense::Restructure])
            || names(clause, MAKING)
            || clause.act == Act::Change && !shelves(clause) && !names(clause, MOVING)
    };
    clauses().any(shelves) && !clauses().any(asks_for_more)
}

#[test]
fn an_errand_asks_for_nothing_else() {
    let errands = "stash my changes|Pop the stash.|git stash pop|can you discard my changes to a.py?|hmm, undo that|\
                   stash this and switch to main|지금 작업 stash 해줘|변경사항 되돌려줘";
    let others = "pop the stash and finish it|fix the undo button|undo is broken|add a reset command|don't stash it|\
                  what is in the stash?|stash it, then rename total|commit this|the pop is too loud|reset is off by one|\
                  stash 꺼내고 버그 고쳐줘";
    assert_eq!(errands.split('|').find(|prompt| !is_stash_request(prompt)), None);
    assert_eq!(others.split('|').find(|prompt| is_stash_request(prompt)), None);
}
