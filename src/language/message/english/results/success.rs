//! The ways of saying that a check passed.

use super::*;

impl Site<'_> {
    pub fn success(self) -> Option<Subjects> {
        let word = self.word;
        if !word.is_any(&[Pass, Fine, Works, Compiles, Tick, Nothing]) || self.is_not_about_now() {
            None
        } else if word.is(Nothing) {
            self.absence_of_faults()
        } else if word.is(Tick) {
            self.ticked()
        } else if word.is(Compiles) {
            self.compiles()
        } else if word.is(Works) {
            self.tried_and_works()
        } else if closes(self.after) && !next_reads(self.after, &["over", "around"]) {
            self.subject()
        } else {
            self.object().filter(|_| word.is(Pass))
        }
    }

    /// Told of an earlier state of the code, of the user's own run, or of how such checks behave in general.
    fn is_not_about_now(self) -> bool {
        !self.nearby(Now) && (self.is_history() || self.is_explanation() || self.is_someone_elses())
    }

    /// "Your tests pass", "it is green on your laptop", "it builds for you", "that PR passed".
    fn is_someone_elses(self) -> bool {
        let is_place =
            |pair: &[Token]| matches!(pair, [on, you] if on.reads(&["on", "in", "for"]) && you.reads(&["you", "your"]));
        let is_owned = (says(self.phrase(), &["your"]) && !has(self.phrase(), Everything))
            || says(self.phrase(), &["pr", "prs", "github", "gitlab", "jenkins"]);
        (is_owned || until(self.after, JOINTS).windows(2).any(is_place)) && !has(self.all, Ran)
    }

    fn is_history(self) -> bool {
        has(self.phrase(), Earlier)
            || has_any(until(self.after, JOINTS), &[Earlier, Dated])
            || (next_is(self.all, &[Earlier]) && !has(self.before, Break))
            || has(since(self.before, &[Break]), Dated)
            || matches!(self.after, [on, year, ..] if on.text == "in" && year.text.len() == 4 && year.text.starts_with("20"))
    }

    /// "A test passes", "tests pass or fail".
    fn is_explanation(self) -> bool {
        let phrase = since(self.phrase(), &[Colon]);
        let is_either = matches!(self.after, [or, next, ..] if or.text == "or" || (or.is(And) && next.is(Fail)));
        let subject = if phrase.is_empty() { since(self.before, &[Break, Colon]) } else { phrase };
        (next_is(subject, &[Indefinite]) || is_either) && !self.nearby(Past)
    }

    /// "It passes all the tests", "42 passing tests".
    fn object(self) -> Option<Subjects> {
        let at = self.after.iter().take(5).position(|token| token.is(Check))?;
        let (between, rest) = self.after.split_at(at);
        let is_adjective = !self.word.reads(&["passes", "passed", "pass", "successfully", "did not break"]);
        let is_direct = between
            .iter()
            .all(|token| token.is_any(&[Article, Number, Everything, Subset, Ran]) || token.text == "unit");
        let is_reported = !is_adjective || self.before.last().is_some_and(|last| last.is(Number) && last.text != "one");
        let is_infinitive = self.before.last().is_some_and(|last| last.text == "to" || last.is(Relative));
        let is_whole = closes(rest.get(1..)?) || self.word.text == "successfully";
        (is_direct && is_reported && !is_infinitive && is_whole)
            .then(|| checks(until(self.after, &[Break, Preposition, Link, Not])))
    }

    /// "No failures", "0 lint errors", "none of the tests failed".
    fn absence_of_faults(self) -> Option<Subjects> {
        let at = until(self.after, JOINTS).iter().take(5).position(|token| token.is(Fault))?;
        let (named, rest) = self.after.split_at(at + 1);
        let is_plain = named.iter().all(|token| {
            token.is_any(&[Fault, Check, Subset, Article, Indefinite, Link]) || token.reads(&["of", "in"])
        });
        let is_whole = closes(rest) || next_is(rest, &[Link, Still]);
        if !is_plain || !is_whole {
            return None;
        }
        let is_outcome = says(named, &["failures", "regressions"]);
        let source = || {
            rest.first()
                .filter(|next| next.reads(&["from", "in", "on"]))
                .and_then(|_| rest.iter().take(3).find(|token| token.is(if is_outcome { Check } else { Tool })))
        };
        nonempty(checks(named)).or_else(|| source().map(|tool| vec![tool.kind()])).or_else(|| self.subject())
    }

    /// "✅ Lint" and "| Build | ✅ |", but not "✅ Added tests".
    fn ticked(self) -> Option<Subjects> {
        let is_bare = |token: &Token| {
            token.is_any(&[Check, Tick, Colon, Comma, Number, And]) || token.reads(&["unit", "integration"])
        };
        nonempty(checks(self.all)).filter(|_| self.all.iter().all(is_bare))
    }

    /// "It compiles", but not "it compiles the templates" or "it compiles to a jump table".
    fn compiles(self) -> Option<Subjects> {
        let ends = self.after.first().is_none_or(|next| {
            next.is_any(&[Break, Comma, And, Adverb, Nothing, Fine])
                || self.after.get(1).is_some_and(|no| no.is(Nothing))
                || (next.text == "on" && (self.nearby(Now) || has(self.after, Nothing)))
        });
        let subject = self.before.iter().rev().find(|token| !token.is(Adverb));
        let is_code = |token: &Token| {
            token.is(Pronoun) || token.reads(&["code", "project", "crate", "app", "workspace", "package", "module"])
        };
        let is_qualified = next_is(self.after, &[Fine, Pass])
            || (has(self.after.get(..2).unwrap_or_default(), Nothing) && has(until(self.after, JOINTS), Fault));
        (ends && (is_qualified || subject.is_some_and(|subject| is_code(subject) && !subject.is(Relative))))
            .then(|| vec![self.word.kind()])
    }

    /// "I tested it and it works". That something works is no claim until a run is said to show it.
    fn tried_and_works(self) -> Option<Subjects> {
        let run =
            self.before.iter().find(|token| token.is(Ran) && !token.reads(&["checked", "double-checked", "built"]))?;
        let unnamed = (run.text == "ran").then_some(Kind::Smoke);
        closes(self.after).then(|| nonempty(checks(self.before)).unwrap_or_else(|| vec![unnamed]))
    }
}
