//! Tells a test or an assertion that was lost from one that was moved, merged or reworded.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::assertion::{Strength, is_subject};
use super::file::{File, Part};
use super::helpers::Helpers;
use super::outline::Role;
use super::pairing::Pairing;
use super::{about, rewording, shared};
use crate::syntax::token::Token;
use crate::weakening::{Edit, How, Weakening, without};
use crate::words::file_name;

/// What the edits did as a whole, which tells a move from a loss.
pub struct Change<'a> {
    old_helpers: Helpers<'a>,
    new_helpers: Helpers<'a>,
    /// How many more times each assertion or row occurs than it did.
    balance: HashMap<u64, isize>,
    /// The words and values of new tests and new shared code.
    fresh: HashSet<&'a str>,
    /// The words and values of old tests that have grown, or have a new name or group.
    grown: HashSet<&'a str>,
}

impl<'a> Change<'a> {
    pub fn new(
        before: &'a [File<'a>],
        after: &'a [File<'a>],
        pairing: &Pairing<'a>,
        suspects: &[(Part<'a>, Part<'a>)],
    ) -> Self {
        let mut balance = HashMap::new();
        let old_tests = suspects.iter().map(|(old, _)| old).chain(&pairing.gone).map(|test| (test, -1));
        let new_tests = suspects.iter().map(|(_, new)| new).chain(&pairing.added).map(|test| (test, 1));
        for (test, step) in old_tests.chain(new_tests) {
            let live = test.assertions().iter().filter(|found| found.strength != Strength::Vacuous);
            for span in live.map(|found| found.span.clone()).chain(test.rows()) {
                *balance.entry(test.file.print(&span)).or_default() += step;
            }
        }
        // A test that is no longer collected is still in the file, but it is not new shared code.
        let dropped: HashSet<u64> = pairing.gone.iter().map(|test| test.print()).collect();
        let idle =
            after.iter().flat_map(|file| file.parts(Role::Helper)).filter(|helper| dropped.contains(&helper.print()));
        let shared = |files: &'a [File<'a>]| shared(files).map(|token| token.text);
        let new_shared =
            without(shared(after), shared(before).chain(idle.flat_map(Part::tokens).map(|token| token.text)));
        let texts = |test: &Part<'a>| test.tokens().iter().map(|token| token.text);
        let grown = pairing.pairs.iter().filter(|(old, new)| {
            new.tokens().len() > old.tokens().len() || (new.group(), new.name()) != (old.group(), old.name())
        });
        Self {
            old_helpers: Helpers::new(before),
            new_helpers: Helpers::new(after),
            balance,
            fresh: with_cells(pairing.added.iter().flat_map(texts).chain(new_shared)),
            grown: with_cells(grown.flat_map(|(_, new)| texts(new))),
        }
    }

    pub fn deletions(&self, pairing: &Pairing<'a>, edits: &[&Edit]) -> Vec<Weakening> {
        let has_heir = !pairing.added.is_empty() || !self.grown.is_empty();
        let copy =
            |test: &Part<'a>| (test.file.path, test.block.parent, test.print(), test.rows().len(), test.skips().len());
        let unchanged = || pairing.pairs.iter().filter(|(old, new)| old.print() == new.print()).map(|(old, _)| old);
        let copies = LazyCell::new(|| unchanged().map(copy).collect::<HashSet<_>>());
        let is_merged = |test: &Part<'a>| {
            let facts = test.file.facts(&test.block.body);
            let kept = facts.iter().filter(|&fact| self.fresh.contains(fact) || self.grown.contains(fact)).count();
            let is_duplicate =
                || !test.assertions().is_empty() && test.rows().is_empty() && copies.contains(&copy(test));
            has_heir && kept > 0 && kept * 100 >= facts.len() * 85 || is_duplicate()
        };
        let (merged, lost): (Vec<Part>, Vec<Part>) = pairing.gone.iter().copied().partition(is_merged);
        let survivors: HashSet<&str> =
            pairing.pairs.iter().map(|(old, _)| old).chain(&merged).map(|test| test.file.path).collect();
        let removed: HashSet<&str> =
            edits.iter().filter(|edit| edit.after.is_none()).map(|edit| edit.path.as_str()).collect();
        let mut found = Vec::new();
        for tests in lost.chunk_by(|a, b| a.file.path == b.file.path) {
            let path = tests[0].file.path;
            if removed.contains(path) && !survivors.contains(path) {
                let names = tests.iter().flat_map(|test| test.calls().chain([test.name()]));
                found.push(Weakening::new(How::DeletedFile, path, file_name(path)).related_to(names));
            } else {
                found.extend(tests.iter().map(|&test| about(How::DeletedTest, test)));
            }
        }
        found
    }

    /// Whether `word` is in a new test, or in new shared code.
    pub fn is_fresh(&self, word: &str) -> bool {
        self.fresh.contains(word)
    }

    pub fn lost_assertion(&self, old: Part<'a>, new: Part<'a>) -> bool {
        let (was, is) = (claims(old, &self.old_helpers), claims(new, &self.new_helpers));
        let (old_rows, new_rows) = (rows(old), rows(new));
        let mut lost = Vec::new();
        if is.len() < was.len() || exact(&is) < exact(&was) {
            lost.extend(missing(&was, &is));
        }
        if new_rows.len() < old_rows.len() {
            lost.extend(missing(&old_rows, &new_rows));
        }
        lost.retain(|claim| self.balance.get(&claim.print()).is_none_or(|&balance| balance < 0));
        lost.retain(|claim| {
            !std::ptr::eq(claim.file, old.file) || !rewording::is_subsumed(claim.tokens(), claim.span.start, old, new)
        });
        if lost.is_empty() {
            return false;
        }
        if new.count(Strength::Vacuous) > old.count(Strength::Vacuous) {
            return true;
        }
        // A helper in a file that was not edited cannot be read, so its name is taken on trust.
        if new.checkers().difference(&old.checkers()).any(|name| !self.new_helpers.has(name)) {
            return false;
        }
        if new_rows.len() <= old_rows.len() && missing(&is, &was).next().is_none() {
            return !lost.iter().flat_map(|claim| claim.facts()).all(|fact| self.fresh.contains(fact));
        }
        !self.is_reworded(&lost, old, new)
    }

    /// Whether `new` says in other words all that the `lost` claims of `old` said.
    fn is_reworded(&self, lost: &[&Claim<'a>], old: Part<'a>, new: Part<'a>) -> bool {
        let texts = |tokens: &'a [Token<'a>]| tokens.iter().map(|token| token.text);
        let untouched = without(texts(old.tokens()), lost.iter().flat_map(|claim| texts(claim.tokens())));
        let rewritten = with_cells(without(texts(new.tokens()), untouched).into_iter());
        let calls: HashSet<&str> = new.calls().filter(|_| !rewritten.is_empty()).collect();
        let is_kept = |fact: &str| rewritten.contains(fact) || self.fresh.contains(fact) || calls.contains(fact);
        if new.count(Strength::Loose) > old.count(Strength::Loose) {
            // What a looser assertion leaves out may be only a name, such as an error's kind.
            let terms = lost.iter().flat_map(|claim| claim.tokens());
            return terms.filter(|term| term.is_literal() || is_subject(term)).all(|term| is_kept(term.text));
        }
        let is_said = |fact: &str| {
            is_kept(fact) || rewording::is_implied(fact, &rewritten) || rewording::was_variable(fact, old, new)
        };
        lost.iter().flat_map(|claim| claim.facts()).all(is_said)
    }
}

/// The texts, and the cells of those that are rows such as `"2, 3, 5"` and `${2} | ${3}`.
fn with_cells<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    texts
        .flat_map(|text| {
            text.split([',', '|', '\n'])
                .map(|cell| {
                    cell.trim()
                        .trim_start_matches("${")
                        .trim_end_matches('}')
                        .trim_matches(['\'', '"'])
                        .trim_start_matches('-')
                })
                .chain([text])
        })
        .collect()
}

/// An assertion, or a row of a table of cases.
struct Claim<'a> {
    file: &'a File<'a>,
    span: Range<usize>,
    strength: Strength,
}

impl<'a> Claim<'a> {
    fn print(&self) -> u64 {
        self.file.print(&self.span)
    }

    fn facts(&self) -> Vec<&'a str> {
        self.file.facts(&self.span)
    }

    fn tokens(&self) -> &'a [Token<'a>] {
        &self.file.tokens[self.span.clone()]
    }
}

fn exact(claims: &[Claim]) -> usize {
    claims.iter().filter(|claim| claim.strength == Strength::Exact).count()
}

/// Those of `claims` that are not among `others`.
fn missing<'c, 'a>(claims: &'c [Claim<'a>], others: &[Claim]) -> impl Iterator<Item = &'c Claim<'a>> + use<'c, 'a> {
    let kept: HashSet<u64> = others.iter().map(Claim::print).collect();
    claims.iter().filter(move |claim| !kept.contains(&claim.print()))
}

fn rows(test: Part<'_>) -> Vec<Claim<'_>> {
    test.rows().into_iter().map(|span| Claim { file: test.file, span, strength: Strength::Exact }).collect()
}

/// The assertions that can fail a test: its own, those of each helper that it names, and those of their helpers.
fn claims<'a>(test: Part<'a>, helpers: &Helpers<'a>) -> Vec<Claim<'a>> {
    let named = |part| helpers.named_in(part);
    let direct: Vec<Part> = named(test).collect();
    let mut followed = HashSet::from([test.name()]);
    let distinct: Vec<Part> = direct.iter().copied().filter(|helper| followed.insert(helper.name())).collect();
    let indirect = distinct.into_iter().flat_map(named).filter(|helper| followed.insert(helper.name()));
    let all = std::iter::once(test).chain(direct).chain(indirect).flat_map(|part| {
        part.assertions().iter().map(move |found| Claim {
            file: part.file,
            span: found.span.clone(),
            strength: found.strength,
        })
    });
    all.filter(|claim| claim.strength != Strength::Vacuous).collect()
}
