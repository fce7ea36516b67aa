//! The part of a prompt that could give leave to weaken a check. The rest need not be stored.

use super::clause::clauses;
use super::vocabulary::*;
use crate::words::Words;

const TEST_NAMES: Words = Words("test* *_test* *.test* *_spec* *.spec* */test* *_test.* *.only *.skip");
/// How many sentences before an order can say what its "it" is, and how many lines can follow its colon.
const REFERRED_TO: usize = 2;
const LISTED: usize = 20;

pub fn of(prompt: &str) -> String {
    let typed = crate::language::prompt::typed(prompt);
    let sentences: Vec<&str> = typed.lines().flat_map(|line| line.split_inclusive(". ")).collect();
    let mut kept = vec![false; sentences.len()];
    for (at, sentence) in sentences.iter().enumerate() {
        let clauses = clauses(sentence);
        let has = |lists: &[Words]| clauses.iter().any(|clause| lists.iter().any(|&list| clause.has(list)));
        let speaks_of_checks = has(&[TESTS, TEST_NAMES, ASSERTIONS, EXPECTED, SETTINGS]);
        if has(&[DELETE, SKIP, LOOSEN]) || speaks_of_checks && has(&[NARROW, GROW, EDIT, OTHER_VERBS]) {
            let first = if has(&[PRONOUNS]) || !sentence.is_ascii() { at.saturating_sub(REFERRED_TO) } else { at };
            let last = if sentence.trim_end().ends_with(':') { at + LISTED } else { at };
            kept.iter_mut().take(last + 1).skip(first).for_each(|is_kept| *is_kept = true);
        }
    }
    let kept = sentences.iter().zip(kept).filter(|(_, is_kept)| *is_kept);
    let lines: Vec<String> =
        kept.map(|(sentence, _)| sentence.split(' ').map(spared).collect::<Vec<_>>().join(" ")).collect();
    lines.join("\n")
}

/// Letters mixed with digits or signs are more often a password than a test's name.
fn spared(word: &str) -> &str {
    let bare = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric()).to_lowercase();
    let is_mixed = bare.contains(|letter: char| letter.is_ascii_alphabetic())
        && bare.contains(|letter: char| letter.is_ascii_digit() || "!#$%&*+=?@^~".contains(letter));
    if is_mixed && bare.len() > 5 && !TEST_NAMES.has(&bare) && !bare.starts_with("--") { "…" } else { word }
}
