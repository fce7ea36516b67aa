//! How many tests a result speaks of, and whether they are the whole run.

use super::*;
use crate::words::Words;

/// After one of these, a number names something and counts nothing.
const LABELS: Words = Words("line step node python java version port pr issue in across on phase");

impl Site<'_> {
    pub fn passed(self, kind: Option<Kind>) -> Event {
        let count = self.count().filter(|_| kind == Some(Kind::Test));
        if count.is_some_and(Count::falls_short) && !has(self.all, Skipped) {
            return Event::Failed(Failure { kind, standing: true });
        }
        let denies_new_faults = self.word.is(Nothing) && next_reads(self.after, &["new"]);
        Event::Passed {
            kind,
            count: count.map(|count| count.value),
            partial: denies_new_faults || kind == Some(Kind::Test) && self.is_partial(),
        }
    }

    /// A subset is named, or words between the number and "tests" pick some out: "the 4 parser tests".
    fn is_partial(self) -> bool {
        let phrase = self.phrase();
        let subject = if has(phrase, Check) { phrase } else { self.before };
        let mut described = subject.iter().skip_while(|token| !token.is(Number)).skip(1);
        let is_picked = described
            .next()
            .is_some_and(|next| !next.is_any(&[Check, Number, Link, Adverb, Preposition, Comma, Colon, Pass, Article]));
        let is_placed = phrase.windows(2).any(
            |pair| matches!(pair, [check, next] if check.is(Check) && next.is(Preposition) && next.text != "across"),
        );
        let is_subset = |token: &Token| token.is_any(&[Subset, OneTest]) || token.text == "existing";
        // "The cart tests", "Cart: 4 passing".
        let is_named = match phrase {
            [the, name, check, ..] if the.text == "the" => name.is_unknown() && check.is(Check),
            [name, colon, number, ..] => name.is_unknown() && colon.is(Colon) && number.is(Number),
            _ => false,
        };
        is_picked || is_named || (is_placed && !has(phrase, Everything)) || subject.iter().any(is_subset)
    }

    /// The number nearest to the word that counts tests.
    pub fn count(self) -> Option<Count> {
        let scope = since(self.before, &[Break, Pass, Fine]);
        let has_own_subject = checks(self.phrase()).contains(&Some(Kind::Test)) || says(self.phrase(), &["everything"]);
        let earlier = if has_own_subject { self.phrase() } else { scope };
        let reach = until(self.after, &[Break, And]);
        let later = reach.iter().take(4).position(|token| token.is(Number)).filter(|at| {
            reach
                .iter()
                .take(*at)
                .all(|token| token.is_any(&[Comma, Colon, Adverb, Article, Tick]) || token.text == "with")
        });
        let backwards = (0..earlier.len()).rev().find_map(|at| counted(earlier, at));
        backwards.or_else(|| counted(reach, later?)).filter(|count| count.value > 0)
    }
}

/// The number at `at`, if what it counts is tests that passed or ran.
fn counted(tokens: &[Token], at: usize) -> Option<Count> {
    let (before, rest) = tokens.split_at_checked(at)?;
    let (token, after) = rest.split_first()?;
    let mut count = count::number(&token.text)?;
    let noun = until(after, &[Break, Comma, And, Colon, Link, Adverb, Preposition, Pass, Tick]);
    let counts_tests = |noun: &Token| {
        noun.kind() == Some(Kind::Test) && !noun.is(Tool) && !Words("*suite* *file* assertions").has(&noun.text)
    };
    let is_of_tests = noun.last().is_none_or(|last| counts_tests(last) || last.is(Article)) && noun.len() <= 4;
    let before = before.split_last().filter(|(last, _)| last.is(Article)).map_or(before, |(_, rest)| rest);
    if let [.., part, of] = before
        && of.reads(&["of", "out of"])
        && let Some(part) = count::number(&part.text)
    {
        count = Count { value: part.value, out_of: Some(count.value) };
    }
    (is_of_tests && !before.last().is_some_and(|last| LABELS.has(&last.text))).then_some(count)
}
