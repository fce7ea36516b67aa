//! Which checks a result is said of.

use super::*;

impl Site<'_> {
    /// The checks that the word is said of, named just before it or referred back to.
    pub fn subject(self) -> Option<Subjects> {
        let phrase = self.phrase();
        let is_tally = |rest: &&[Token]| next_is(rest, &[Number]);
        let phrase = Some(since(phrase, &[Colon])).filter(is_tally).unwrap_or(phrase);
        match phrase.iter().rposition(|token| token.is(Check)) {
            Some(at) => {
                let between = phrase.get(at + 1..)?;
                let is_measure =
                    |token: &Token| token.text == "in" || token.text.starts_with(|c: char| c.is_ascii_digit());
                let is_tight = between.iter().all(|token| token.is_any(GLUE) || token.text == "`" || is_measure(token));
                let is_verb = self.word.reads(&["pass", "passes", "passed", "succeeded"]);
                let is_predicate = between.last().is_some_and(|last| {
                    last.is_any(&[Link, Adverb, Colon])
                        || (is_verb && !last.is_any(&[Article, Indefinite, Preposition]))
                });
                let is_qualified = next_is(between, &[Preposition]) && is_predicate;
                let is_relative = has(between, Relative) || is_embedded(phrase.get(..at)?);
                ((is_tight || is_qualified) && !is_relative && self.suits(phrase.get(at)?)).then(|| self.coordinated())
            }
            None if since(phrase, &[Colon])
                .iter()
                .all(|token| token.is_any(GLUE) || token.reads(&["of", "i", "can confirm"])) =>
            {
                self.antecedent()
            }
            None => None,
        }
    }

    /// "The tests look good" and "the types are clean" are opinions. Said of a tool, the same words are results.
    fn suits(self, check: &Token) -> bool {
        let is_praise = self.word.reads(&["good", "fine", "clear", "okay"])
            || (self.word.text == "ok" && says(self.phrase(), &["returns"]))
            || (self.word.is(Fine) && check.text == "types" && says(self.before, &["the"]));
        let is_opinion = is_praise && !check.is(Tool);
        !is_opinion
            || has(self.all, Ran)
            || self.phrase().last().is_some_and(|last| last.is_any(&[Colon, Check]) || last.reads(&["ran", "both"]))
    }

    /// Every check in "lint, types and the unit tests".
    fn coordinated(self) -> Subjects {
        let clause = since(self.before, &[Break, Pass, Fine, Fail, Fault, Not, Compiles]);
        let mut parts = clause.rsplit(|token| token.is_any(JOINTS));
        let last = parts.next().unwrap_or_default();
        let is_listed = |part: &&[Token]| {
            part.last().is_none_or(|last| last.is(Check))
                && (part.len() <= 3
                    || next_is(part, &[Everything, Article, Number])
                    || has(part, Colon)
                    || has(part, Ran))
                && !has(part, Repaired)
                && !has(part, Subset)
        };
        let listed: usize = parts.take_while(is_listed).map(|part| part.len() + 1).sum();
        let whole = clause.get(clause.len().saturating_sub(listed + last.len())..).unwrap_or_default();
        nonempty(checks(since(whole, &[Colon]))).or_else(|| nonempty(checks(whole))).unwrap_or_else(|| checks(last))
    }

    /// What "both came back clean" or "42 passed" refers to: the first of these that applies.
    fn antecedent(self) -> Option<Subjects> {
        let names_no_check = !has(self.before, Check);
        self.named_earlier()
            .or_else(|| {
                nonempty(checks(self.after)).filter(|_| self.is_of_all() && next_is(self.after, &[Preposition]))
            })
            .or_else(|| self.is_tally().then(|| vec![Some(Kind::Test)]))
            .or_else(|| self.context.ran.clone().and_then(nonempty).filter(|_| names_no_check))
            .or_else(|| {
                let is_terse = self.is_of_all() && since(self.before, &[Break]).len() <= 4;
                (self.word.is(Pass) && names_no_check && (self.follows_run() || is_terse)).then(|| vec![None])
            })
    }

    /// The checks named earlier in the statement, if something ties the word to them.
    fn named_earlier(self) -> Option<Subjects> {
        let is_gap = |token: &Token| token.is_any(GLUE) || token.is(Comma) || token.reads(&["—", "–"]);
        let follows_check = self.before.iter().rev().find(|token| !is_gap(token)).is_some_and(|token| token.is(Check));
        let was_failing = has(self.before, Repaired) || (has(self.before, Fail) && has(self.before, Earlier));
        let is_news = self.is_of_all() || was_failing || self.nearby(Now) || has(self.before, Subset);
        let is_tied = self.follows_run() || self.is_tally() || follows_check || (self.word.is(Pass) && is_news);
        nonempty(checks(since(self.before, &[Pass, Fine]))).filter(|_| is_tied)
    }

    fn follows_run(self) -> bool {
        has(self.before, Ran) || says(self.after, &["just now", "in a row"]) || self.context.ran.is_some()
    }

    fn is_of_all(self) -> bool {
        has(self.phrase(), Everything) || next_is(self.after, &[Everything])
    }

    /// "42 passed", "Passed: 42" and "42 examples, 0 failures" can only be about tests.
    fn is_tally(self) -> bool {
        let counts_passes = self.word.is(Pass) && (has(self.phrase(), Number) || next_is(self.after, &[Colon]));
        let denies_failures =
            self.word.is(Nothing) && self.after.first().is_some_and(|next| next.text.starts_with("fail"));
        (counts_passes || denies_failures) && self.count().is_some()
    }
}

/// Whether the words before a check hold a verb that governs it, as in "your job is to confirm the tests pass".
fn is_embedded(opening: &[Token]) -> bool {
    let governs =
        |token: &Token| (token.is(Know) && !token.is_any(&[Ran, Check])) || token.reads(&["is", "you", "like"]);
    let opening = since(opening, &[Colon, Ran]);
    !says(opening, &["made", "news"]) && !has(opening, Check) && opening.iter().any(governs)
}
