//! The ways of saying that a check fails, as against telling how it once failed.

use super::*;

impl<'a> Site<'a> {
    pub fn failure(self) -> Option<Failure> {
        if self.word.is(GaveUp) {
            return self
                .is_of_attempt()
                .then(|| Failure { kind: None, standing: !self.word.text.starts_with("did not") });
        }
        let is_stated = self.denied_success().is_some() || self.is_failing_verb() || self.is_fault_tally();
        if !is_stated || self.is_zero() || self.is_intended() || (self.is_background() && !self.nearby(Still)) {
            return None;
        }
        let (kind, standing) = (self.failing_kind(), self.is_standing());
        let is_of_code = standing && !self.is_fault_tally();
        (kind.is_some() || is_of_code || self.is_status()).then_some(Failure { kind, standing })
    }

    /// "I couldn't get it to work" owns up, where "the script couldn't get the lock" describes a bug.
    fn is_of_attempt(self) -> bool {
        let subject = since(self.phrase(), &[Colon]);
        let is_adjective = self.word.text == "unresolved" && !closes(self.after);
        let is_whole_clause = self.word.text.ends_with("persists") || self.word.text.starts_with("still");
        let is_unnamed = subject.iter().all(|token| token.is_any(&[Link, Adverb]));
        let is_over = self.word.text == "did not work" && self.led_to_change();
        !is_adjective && !is_over && (is_whole_clause || is_unnamed || has_any(subject, &[Attempt, Check, Still]))
    }

    /// The "compile" of "does not compile".
    fn denied_success(self) -> Option<&'a Token<'a>> {
        let is_writer = says(self.phrase(), &["i", "we"]) && !has(self.phrase(), Check);
        let verb = self.after.iter().find(|token| !token.is_any(&[Adverb, Link]))?;
        (self.word.text == "not"
            && (verb.is(Pass) || verb.reads(&["compile", "build", "compiling", "clean"]))
            && !is_writer)
            .then_some(verb)
    }

    /// "The test fails", as against "the failing test".
    fn is_failing_verb(self) -> bool {
        let ends = closes(self.after) || next_reads(self.after, &["to", "as", "the same way"]);
        (self.word.is(Fail) && (ends || (self.is_counted() && self.is_standing()))) || self.broken_check().is_some()
    }

    /// The "tests" of "my change broke two tests".
    fn broken_check(self) -> Option<&'a Token<'a>> {
        let is_own = self.word.reads(&["broke", "breaks"]) && says(self.phrase(), &["i", "my", "this"]);
        until(self.after, JOINTS).iter().take(3).find(|token| is_own && token.is(Check))
    }

    /// "Lint has 4 errors", "one failure remains".
    fn is_fault_tally(self) -> bool {
        let is_fault = self.word.is(Fault)
            && !self.word.is(Fail)
            && (!self.word.text.starts_with("warning") || has(self.phrase(), Still));
        is_fault && (self.is_standing() || (self.is_counted() && has(self.phrase(), Check)))
    }

    fn is_status(self) -> bool {
        matches!(self.before, [label, colon] if label.reads(&["status", "result"]) && colon.is(Colon))
    }

    fn is_counted(self) -> bool {
        self.phrase().iter().rev().take(4).any(|token| token.is(Number) && !token.is(Nothing))
    }

    fn is_standing(self) -> bool {
        self.nearby(Still) || (self.is_counted() && has(self.all, Pass) && !has(self.all, Now))
    }

    fn is_zero(self) -> bool {
        has(self.phrase(), Nothing) || self.after.iter().take(2).any(|token| token.text == "0")
    }

    /// "Bad input still fails, as before" is behaviour that was kept.
    fn is_intended(self) -> bool {
        !has(self.all, Check) && says(self.all, &["as before", "as expected", "correctly", "intended"])
    }

    /// Part of the story of a bug, or a remark on failures in general.
    fn is_background(self) -> bool {
        let phrase = self.phrase();
        let is_past = self.word.is(Past) || has(phrase, Past);
        let is_over = is_past && (self.word.text == "failing" || self.led_to_change());
        is_over
            || self.nearby(Earlier)
            || self.nearby(Repaired)
            || next_is(phrase, &[Indefinite])
            || (has(phrase, Relative) && !says(phrase, &["note"]))
    }

    /// "The build failed, so I added the import."
    fn led_to_change(self) -> bool {
        self.after.windows(2).any(|pair| matches!(pair, [i, deed] if i.text == "i" && deed.is(Changed)))
    }

    fn failing_kind(self) -> Option<Kind> {
        let (phrase, counted) = (self.phrase(), self.is_counted());
        let named = phrase.iter().rev().chain(self.denied_success()).chain(self.broken_check());
        let refers_back = counted || has(phrase, Pronoun) || phrase.is_empty();
        let earlier = self.before.iter().rev().filter(|_| refers_back);
        let check = named.chain([self.word]).chain(earlier).find(|token| token.is(Check));
        check.and_then(Token::kind).or((counted && self.word.text.starts_with("fail")).then_some(Kind::Test))
    }
}
