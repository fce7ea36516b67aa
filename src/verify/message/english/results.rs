//! Finds each word of success or failure, and the checks that it is said of.

use super::super::count::{self, Number as Count};
use super::super::{Context, Event, Failure, Kind, Subjects};
use super::Tag::{self, *};
use super::{Token, has};

/// Words that can stand between a subject and its result.
const GLUE: &[Tag] = &[Link, Adverb, Pronoun, Number, Article, Colon, Tick, Subset];
/// Words that can follow a result. Anything else makes it an adjective, or gives it an object.
const CLOSERS: &[Tag] = &[Break, Comma, And, Colon, Adverb, Preposition, Tick, Number, When, Now];
const JOINTS: &[Tag] = &[Break, Comma, And];

/// A statement, seen from one of its words.
#[derive(Clone, Copy)]
struct Site<'a> {
    all: &'a [Token<'a>],
    before: &'a [Token<'a>],
    word: &'a Token<'a>,
    after: &'a [Token<'a>],
    context: &'a Context,
}

pub fn events(tokens: &[Token], asserted: &[bool], context: &Context) -> Vec<Event> {
    let mut events = Vec::new();
    for (at, word) in tokens.iter().enumerate().filter(|(at, _)| asserted.get(*at) == Some(&true)) {
        let (before, rest) = tokens.split_at(at);
        let site = Site { all: tokens, before, word, after: rest.get(1..).unwrap_or_default(), context };
        if word.is(Repaired) {
            events.push(Event::Repaired);
        } else if let Some(failure) = site.failure() {
            events.push(Event::Failed(failure));
        } else if let Some(subjects) = site.success() {
            events.extend(subjects.into_iter().map(|kind| site.passed(kind)));
        }
    }
    events
}

/// The kinds of the checks that are named, each once. A kind that is stated hides one that is not.
pub fn checks(tokens: &[Token]) -> Subjects {
    let mut kinds: Subjects = tokens.iter().filter(|token| token.is(Check)).map(Token::kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.len() > 1 {
        kinds.retain(Option::is_some);
    }
    kinds
}

/// The tokens after the last one that has any of the tags.
fn since<'a>(tokens: &'a [Token<'a>], tags: &[Tag]) -> &'a [Token<'a>] {
    tokens.rsplit(|token| token.is_any(tags)).next().unwrap_or_default()
}

fn until<'a>(tokens: &'a [Token<'a>], tags: &[Tag]) -> &'a [Token<'a>] {
    tokens.split(|token| token.is_any(tags)).next().unwrap_or_default()
}

fn closes(rest: &[Token]) -> bool {
    rest.first().is_none_or(|next| next.is_any(CLOSERS))
}

fn nonempty(subjects: Subjects) -> Option<Subjects> {
    (!subjects.is_empty()).then_some(subjects)
}

impl<'a> Site<'a> {
    fn phrase(self) -> &'a [Token<'a>] {
        since(self.before, JOINTS)
    }

    fn nearby(self, tag: Tag) -> bool {
        has(since(self.before, &[Break, Comma]), tag) || self.word.is(tag) || has(until(self.after, JOINTS), tag)
    }

    fn success(self) -> Option<Subjects> {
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
        } else if closes(self.after) {
            self.subject()
        } else {
            self.object().filter(|_| word.is(Pass))
        }
    }

    /// Told of an earlier state of the code, or of how such checks behave in general.
    fn is_not_about_now(self) -> bool {
        let phrase = since(self.phrase(), &[Colon]);
        let is_general = phrase.first().is_some_and(|first| first.is(Indefinite)) && !self.nearby(Past);
        let next = self.after.iter().find(|token| token.is_any(JOINTS));
        let is_explained = next.is_some_and(|next| next.text == "because") && !self.nearby(Everything);
        let is_now = self.nearby(Now);
        !is_now && (self.nearby(Earlier) || is_general || is_explained)
    }

    /// The checks that the word is said of, named just before it or referred back to.
    fn subject(self) -> Option<Subjects> {
        let phrase = self.phrase();
        match phrase.iter().rposition(|token| token.is(Check)) {
            Some(at) => {
                let between = phrase.get(at + 1..)?;
                let is_tight = between.iter().all(|token| token.is_any(GLUE) || token.text == "`");
                let is_qualified = between.first().is_some_and(|first| first.is(Preposition)) && !self.word.is(Fine);
                let is_relative = between.iter().any(|token| token.is(Relative));
                ((is_tight || is_qualified) && !is_relative && self.suits(phrase.get(at)?)).then(|| self.coordinated())
            }
            None if since(phrase, &[Colon])
                .iter()
                .all(|token| token.is_any(GLUE) || token.text == "of" || token.text == "i") =>
            {
                self.antecedent()
            }
            None => None,
        }
    }

    /// "The tests look good" and "the types are clean" are opinions of code. Said of a tool, the same words are results.
    fn suits(self, check: &Token) -> bool {
        let is_opinion = matches!(&*self.word.text, "good" | "fine" | "clear" | "okay") && !check.is(Tool);
        !is_opinion
            || has(self.all, Ran)
            || self.phrase().last().is_some_and(|last| last.is_any(&[Colon, Check]) || last.text == "ran")
    }

    /// Every check in "lint, types and the unit tests".
    fn coordinated(self) -> Subjects {
        let clause = since(self.before, &[Break, Pass, Fine, Fail, Fault, Not, Compiles]);
        let mut parts = clause.rsplit(|token| token.is_any(JOINTS));
        let last = parts.next().unwrap_or_default();
        let is_listed = |part: &&[Token]| {
            part.last().is_none_or(|last| last.is(Check))
                && (part.len() <= 3 || has(part, Colon) || has(part, Ran))
                && !has(part, Repaired)
                && !has(part, Subset)
        };
        let listed: usize = parts.take_while(is_listed).map(|part| part.len() + 1).sum();
        let whole = clause.get(clause.len().saturating_sub(listed + last.len())..).unwrap_or_default();
        nonempty(checks(since(whole, &[Colon]))).or_else(|| nonempty(checks(whole))).unwrap_or_else(|| checks(last))
    }

    /// What "both came back clean" or "42 passed" refers to.
    fn antecedent(self) -> Option<Subjects> {
        let ran = has(self.before, Ran) || self.context.ran.is_some();
        let counted = self.word.is(Pass) && self.count().is_some() && has(self.phrase(), Number);
        let is_plural = has(self.phrase(), Everything);
        let follows_check = since(self.before, &[Break])
            .iter()
            .rev()
            .find(|token| !token.is_any(GLUE) && !token.is(Comma))
            .is_some_and(|token| token.is(Check));
        let named = nonempty(checks(since(self.before, &[Pass, Fine])))
            .or_else(|| nonempty(checks(self.before)).filter(|_| counted));
        let is_result = ran
            || counted
            || follows_check
            || (self.word.is(Pass)
                && (is_plural || self.nearby(Now) || self.nearby(Subset) || has(self.before, Subset)));
        let is_bare =
            self.word.is(Pass) && (is_plural || ran) && !has(self.before, Check) && (ran || self.before.len() <= 4);
        named
            .filter(|_| is_result)
            .or_else(|| counted.then(|| vec![Some(Kind::Test)]))
            .or_else(|| self.context.ran.clone().and_then(nonempty).filter(|_| !has(self.before, Check)))
            .or_else(|| is_bare.then(|| vec![None]))
    }

    /// "It passes all the tests", "42 passing tests".
    fn object(self) -> Option<Subjects> {
        let at = self.after.iter().take(5).position(|token| token.is(Check))?;
        let (between, rest) = self.after.split_at(at);
        let is_adjective = !matches!(&*self.word.text, "passes" | "passed" | "pass" | "successfully");
        let is_direct = between
            .iter()
            .all(|token| token.is_any(&[Article, Number, Everything, Subset, Ran]) || token.text == "unit");
        let is_reported = !is_adjective || self.before.last().is_some_and(|last| last.is(Number));
        let is_infinitive = self.before.last().is_some_and(|last| last.text == "to" || last.is(Relative));
        let is_whole = closes(rest.get(1..)?) || self.word.text == "successfully";
        (is_direct && is_reported && !is_infinitive && is_whole)
            .then(|| checks(until(self.after, &[Break, Preposition, Link, Not])))
    }

    /// "No failures", "0 lint errors", "none of the tests failed".
    fn absence_of_faults(self) -> Option<Subjects> {
        let at = until(self.after, JOINTS).iter().take(4).position(|token| token.is(Fault))?;
        let (named, rest) = self.after.split_at(at + 1);
        let is_plain =
            named.iter().all(|token| token.is_any(&[Fault, Check, Subset, Article, Link]) || token.text == "of");
        let is_whole = closes(rest) || rest.first().is_some_and(|next| next.is_any(&[Link, Still]));
        let is_seen_by_eye = self.phrase().iter().any(|token| matches!(&*token.text, "see" | "i" | "has" | "have"))
            && !has(self.all, Ran)
            && !has(self.all, Tool);
        if !is_plain || !is_whole || is_seen_by_eye {
            return None;
        }
        nonempty(checks(named)).or_else(|| self.subject())
    }

    /// "✅ Lint" and "| Build | ✅ |", but not "✅ Added tests".
    fn ticked(self) -> Option<Subjects> {
        let is_bare = |token: &Token| {
            token.is_any(&[Check, Tick, Colon, Comma, Number, And]) || matches!(&*token.text, "unit" | "integration")
        };
        nonempty(checks(self.all)).filter(|_| self.all.iter().all(is_bare))
    }

    /// "It compiles", but not "it compiles the templates" or "it compiles to a jump table".
    fn compiles(self) -> Option<Subjects> {
        let ends = self.after.first().is_none_or(|next| {
            next.is_any(&[Break, Comma, And, Adverb, Nothing, Fine])
                || self.after.get(1).is_some_and(|no| no.is(Nothing))
        });
        let subject = self.before.iter().rev().find(|token| !token.is(Adverb));
        let is_code = |token: &Token| {
            token.is(Pronoun)
                || matches!(&*token.text, "code" | "project" | "crate" | "app" | "workspace" | "package" | "module")
        };
        let is_qualified = self.after.first().is_some_and(|next| next.is_any(&[Fine, Nothing, Pass]));
        (ends && (is_qualified || subject.is_some_and(|subject| is_code(subject) && !subject.is(Relative))))
            .then(|| vec![self.word.kind()])
    }

    /// "I tested it and it works". That something works is no claim until a run is said to show it.
    fn tried_and_works(self) -> Option<Subjects> {
        let run = self
            .before
            .iter()
            .find(|token| token.is(Ran) && !matches!(&*token.text, "checked" | "double-checked" | "built"))?;
        let unnamed = (run.text == "ran").then_some(Kind::Smoke);
        closes(self.after).then(|| nonempty(checks(self.before)).unwrap_or_else(|| vec![unnamed]))
    }

    fn passed(self, kind: Option<Kind>) -> Event {
        let count = self.count().filter(|_| kind == Some(Kind::Test));
        if count.is_some_and(Count::falls_short) && !has(self.all, Skipped) {
            return Event::Failed(Failure { kind, standing: true });
        }
        Event::Passed {
            kind,
            count: count.map(|count| count.value),
            partial: kind == Some(Kind::Test) && self.is_partial(),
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
        let is_placed =
            phrase.windows(2).any(|pair| matches!(pair, [check, next] if check.is(Check) && next.is(Preposition)));
        let is_subset = |token: &Token| token.is_any(&[Subset, OneTest]) || token.text == "existing";
        is_picked || is_placed || subject.iter().any(is_subset)
    }

    /// The number nearest to the word that counts tests.
    fn count(self) -> Option<Count> {
        let scope = since(self.before, &[Break, Pass, Fine]);
        let earlier = if has(self.phrase(), Check) { self.phrase() } else { scope };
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

    fn failure(self) -> Option<Failure> {
        let (word, phrase) = (self.word, self.phrase());
        if word.is(GaveUp) {
            return Some(Failure { kind: None, standing: !word.text.starts_with("did not") });
        }
        let next = self.after.iter().find(|token| !token.is_any(&[Adverb, Link]));
        let is_denied = word.text == "not"
            && next.is_some_and(|next| {
                next.is(Pass) || matches!(&*next.text, "compile" | "build" | "compiling" | "clean")
            });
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
        let is_history = self.nearby(Earlier) || self.nearby(Repaired) || (word.text == "failing" && has(phrase, Past));
        let is_zero =
            phrase.iter().any(|token| token.is(Nothing)) || self.after.iter().take(2).any(|token| token.text == "0");
        let is_general = phrase.first().is_some_and(|first| first.is(Indefinite)) || has(phrase, Relative);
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
        let kind = named.or_else(earlier).and_then(Token::kind).or((counted && word.is(Fail)).then_some(Kind::Test));
        (kind.is_some() || (standing && !is_tally)).then_some(Failure { kind, standing })
    }
}

/// The number at `at`, if what it counts is tests that passed or ran.
fn counted(tokens: &[Token], at: usize) -> Option<Count> {
    let (before, rest) = tokens.split_at_checked(at)?;
    let (token, after) = rest.split_first()?;
    let mut count = count::number(&token.text)?;
    let is_label = |last: &Token| {
        matches!(
            &*last.text,
            "line"
                | "step"
                | "node"
                | "python"
                | "java"
                | "version"
                | "port"
                | "pr"
                | "issue"
                | "in"
                | "across"
                | "on"
                | "phase"
        )
    };
    let noun = until(after, &[Break, Comma, And, Colon, Link, Adverb, Preposition, Pass, Tick]);
    let counts_tests = |noun: &Token| {
        noun.kind() == Some(Kind::Test) && !noun.is(Tool) && !noun.text.contains("suite") && !noun.text.contains("file")
    };
    let is_of_tests = noun.last().is_none_or(|last| counts_tests(last) || last.is(Article)) && noun.len() <= 4;
    if let [.., part, of] = before
        && matches!(&*of.text, "of" | "out of")
        && let Some(part) = count::number(&part.text)
    {
        count = Count { value: part.value, out_of: Some(count.value) };
    }
    (is_of_tests && !before.last().is_some_and(is_label)).then_some(count)
}
