//! Tells a test or an assertion that was lost from one that was moved, merged or reworded.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::assertion::{Assertion, Strength, is_subject, terms};
use super::file::{Definition, TestFile, digest, missing};
use super::helpers::Helpers;
use super::pairing::Pairing;
use super::{about, rewording, shared, skipping};
use crate::syntax::blocks::BlockKind;
use crate::syntax::token::{Span, Token};
use crate::weakening::{Edit, How, Weakening, without};
use crate::words::file_name;

/// What the edits did as a whole, which tells a move from a loss.
pub struct Losses<'a> {
    old_helpers: Helpers<'a>,
    new_helpers: Helpers<'a>,
    /// How many more times each assertion or row occurs than it did.
    balance: HashMap<u64, isize>,
    /// The words and values of new tests and new shared code.
    pub fresh: HashSet<&'a str>,
    /// The words and values of old tests that have grown, or have a new name or group.
    grown: HashSet<&'a str>,
}

impl<'a> Losses<'a> {
    pub fn new(
        before: &'a [TestFile<'a>],
        after: &'a [TestFile<'a>],
        pairing: &Pairing<'a>,
        suspects: &[(Definition<'a>, Definition<'a>)],
    ) -> Self {
        let mut balance = HashMap::new();
        let old_tests = suspects.iter().map(|(old, _)| old).chain(&pairing.gone).map(|test| (test, -1));
        let new_tests = suspects.iter().map(|(_, new)| new).chain(&pairing.added).map(|test| (test, 1));
        for (test, step) in old_tests.chain(new_tests) {
            for found in test.assertions().iter().chain(&test.rows()).filter(|it| it.strength != Strength::Vacuous) {
                *balance.entry(digest(found.span)).or_default() += step;
            }
        }
        // A test that is no longer collected is still in the file, but it is not new shared code.
        let dropped: HashSet<u64> = pairing.gone.iter().map(|test| test.digest()).collect();
        let helpers = after.iter().flat_map(|file| file.definitions(BlockKind::Helper));
        let idle = helpers.filter(|helper| dropped.contains(&helper.digest())).flat_map(|helper| helper.whole.texts());
        let shared = |files: &'a [TestFile<'a>]| shared(files).map(|token| token.text);
        let new_shared = without(shared(after), shared(before).chain(idle));
        let has_grown = |(old, new): &&(Definition, Definition)| {
            new.whole.len() > old.whole.len() || (new.group(), new.name) != (old.group(), old.name)
        };
        Self {
            old_helpers: Helpers::new(before),
            new_helpers: Helpers::new(after),
            balance,
            fresh: with_cells(pairing.added.iter().flat_map(|test| test.whole.texts()).chain(new_shared)),
            grown: with_cells(pairing.pairs.iter().filter(has_grown).flat_map(|(_, new)| new.whole.texts())),
        }
    }

    pub fn deletions(&self, pairing: &Pairing<'a>, edits: &[&Edit]) -> Vec<Weakening> {
        let has_heir = !pairing.added.is_empty() || !self.grown.is_empty();
        let copy =
            |it: Definition<'a>| (it.file.path, it.parent, it.digest(), it.rows().len(), skipping::skips(it).len());
        let unchanged = pairing.pairs.iter().filter(|(old, new)| old.digest() == new.digest());
        let copies = LazyCell::new(|| unchanged.map(|&(old, _)| copy(old)).collect::<HashSet<_>>());
        let is_merged = |&test: &Definition<'a>| {
            let facts = facts(test.body);
            let kept = facts.iter().filter(|&fact| self.fresh.contains(fact) || self.grown.contains(fact)).count();
            let is_copy = || !test.assertions().is_empty() && test.rows().is_empty() && copies.contains(&copy(test));
            has_heir && kept > 0 && kept * 100 >= facts.len() * 85 || is_copy()
        };
        let (merged, lost): (Vec<Definition>, Vec<Definition>) = pairing.gone.iter().copied().partition(is_merged);
        let survivors = pairing.pairs.iter().map(|(old, _)| old).chain(&merged).map(|test| test.file.path);
        let mut removed: HashSet<&str> = edits.iter().filter(|it| it.after.is_none()).map(|it| &*it.path).collect();
        survivors.for_each(|path| _ = removed.remove(path));
        let mut found = Vec::new();
        for tests in lost.chunk_by(|a, b| a.file.path == b.file.path) {
            let path = tests[0].file.path;
            if removed.contains(path) {
                let names = tests.iter().flat_map(|test| test.calls().chain([test.name]));
                found.push(Weakening::new(How::DeletedFile, path, file_name(path)).related_to(names));
            } else {
                found.extend(tests.iter().map(|&test| about(How::DeletedTest, test)));
            }
        }
        found
    }

    pub fn lost_assertion(&self, old: Definition<'a>, new: Definition<'a>) -> bool {
        let (was, is) = (self.old_helpers.assertions_of(old), self.new_helpers.assertions_of(new));
        let (old_rows, new_rows) = (old.rows(), new.rows());
        let mut lost = Vec::new();
        if is.len() < was.len() || count(&is, Strength::Exact) < count(&was, Strength::Exact) {
            lost.extend(missing(&was, &is));
        }
        if new_rows.len() < old_rows.len() {
            lost.extend(missing(&old_rows, &new_rows));
        }
        let has_moved = |claim: Span| self.balance.get(&digest(claim)).is_some_and(|&balance| balance >= 0);
        let is_own = |claim: Span| std::ptr::eq(claim.start.file, old.file.tokens);
        lost.retain(|&claim| !(has_moved(claim) || is_own(claim) && rewording::is_subsumed(claim, old, new)));
        let gains = |strength| count(new.assertions(), strength) > count(old.assertions(), strength);
        if lost.is_empty() || gains(Strength::Vacuous) {
            return !lost.is_empty();
        }
        // A helper in a file that was not edited cannot be read, so its name is taken on trust.
        if checkers(new).difference(&checkers(old)).any(|name| !self.new_helpers.by_name.contains_key(name)) {
            return false;
        }
        let mut lost_facts = lost.iter().flat_map(|&claim| facts(claim));
        if new_rows.len() <= old_rows.len() && missing(&is, &was).is_empty() {
            return !lost_facts.all(|fact| self.fresh.contains(fact));
        }
        // What is left to ask is whether `new` says in other words all that was lost.
        let untouched = without(old.whole.texts(), lost.iter().flat_map(|claim| claim.texts()));
        let rewritten = with_cells(without(new.whole.texts(), untouched).into_iter());
        let calls: HashSet<&str> = new.calls().filter(|_| !rewritten.is_empty()).collect();
        let is_kept = |fact: &str| rewritten.contains(fact) || self.fresh.contains(fact) || calls.contains(fact);
        if gains(Strength::Loose) {
            // What a looser assertion leaves out may be only a name, such as an error's kind.
            return !lost.iter().flat_map(|&claim| terms(claim)).all(is_kept);
        }
        let is_reworded = |fact| rewording::is_implied(fact, &rewritten) || rewording::was_variable(fact, old, new);
        !lost_facts.all(|fact| is_kept(fact) || is_reworded(fact))
    }
}

fn count(assertions: &[Assertion], strength: Strength) -> usize {
    assertions.iter().filter(|it| it.strength == strength).count()
}

/// What survives when `span` is rewritten as a row of a table or a call to a helper: its values and what it calls.
fn facts(span: Span<'_>) -> Vec<&str> {
    let is_message = |token: Token| token.is_text() && token.bracket().is_after("Errorf|Fatalf|Error|Fatal|Run");
    let has_values = span.iter().any(Token::is_value);
    let is_name = |token: Token| is_subject(token) && (!has_values || token.is_before("("));
    span.texts_where(|token| is_name(token) || token.is_value() && !is_message(token)).collect()
}

/// The helpers that a test calls as statements and whose names say that they assert.
fn checkers(test: Definition<'_>) -> HashSet<&str> {
    let is_statement = |token: Token| (token.opens_line() || token.is_after("await")) && token.is_before("(");
    let is_imported = |name: Token| test.file.outside_tests().any(|token| token.text == name.text);
    let is_checker = |name: Token| {
        !name.is("expect|assert|verify|assertEqual*|assertTrue|assertThat|assertNotNull")
            && (name.is("check*|verify*|ensure*") || name.is("assert*|expect*") && is_imported(name))
    };
    test.body.texts_where(|token| is_statement(token) && is_checker(token)).collect()
}

/// The texts, and the cells of those that are rows such as `"2, 3, 5"` and `${2} | ${3}`.
fn with_cells<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    let bare = |cell: &'a str| {
        cell.trim().trim_start_matches("${").trim_end_matches('}').trim_matches(['\'', '"']).trim_start_matches('-')
    };
    texts.flat_map(|text| text.split([',', '|', '\n']).map(bare).chain([text])).collect()
}
