//! The ways of saying that a check fails, as against telling how it once failed.

use super::*;

impl Site<'_> {
    pub fn failure(self) -> Option<Failure> {
        let (word, phrase) = (self.word, self.phrase());
        if word.is(GaveUp) {
            return Some(Failure { kind: None, standing: !word.text.starts_with("did not") });
        }
        let next = self.after.iter().find(|token| !token.is_any(&[Adverb, Link]));
        let is_denied = word.text == "not"
            && next.is_some_and(|next| next.is(Pass) || next.reads(&["compile", "build", "compiling", "clean"]));
        if !is_denied && !word.is_any(&[Fail, Fault]) {
            return None;
        }
        let counted = phrase.iter().rev().take(4).any(|token| token.is(Number) && !token.is(Nothing));
        let standing =
            self.nearby(Still) || (counted && (has(self.before, Pass) || has(self.after, Pass)) && !has(self.all, Now));
        let is_verb = word.is(Fail)
            && (closes(self.after) || self.after.first().is_some_and(|next| next.text == "to") || counted && standing);
        let is_tally = word.is(Fault)
            && !word.is(Fail)
            && !word.text.starts_with("warning")
            && (counted || standing)
            && (standing || has(phrase, Check));
        let is_history = self.nearby(Earlier)
            || (next_is(self.all, &[Earlier]) && !has(self.before, Break))
            || self.nearby(Repaired)
            || (word.text == "failing" && has(phrase, Past));
        let is_zero =
            phrase.iter().any(|token| token.is(Nothing)) || self.after.iter().take(2).any(|token| token.text == "0");
        let is_general = next_is(phrase, &[Indefinite]) || has(phrase, Relative);
        if !(is_denied || is_verb || is_tally) || is_zero || ((is_history || is_general) && !self.nearby(Still)) {
            return None;
        }
        let named = phrase.iter().rev().chain([word]).chain(next).find(|token| token.is(Check));
        let earlier = || {
            self.before
                .iter()
                .rev()
                .find(|token| token.is(Check))
                .filter(|_| counted || has(phrase, Pronoun) || phrase.is_empty())
        };
        let kind = named
            .or_else(earlier)
            .and_then(Token::kind)
            .or((counted && word.text.starts_with("fail")).then_some(Kind::Test));
        (kind.is_some() || (standing && !is_tally)).then_some(Failure { kind, standing })
    }
}
