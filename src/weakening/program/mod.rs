//! Edits to program code that turn a check green without doing the work.

mod fitted;
mod placeholder;
mod silenced;
mod swallowed;

use std::collections::HashSet;

use memchr::memmem;

pub use self::fitted::{detected_runner, fitted_fix};
pub use self::placeholder::{Sight, elided_code, placeholders};
pub use self::silenced::silenced_lint;
pub use self::swallowed::swallowed_error;
use super::{Edit, Hollow, How, Weakening, without};
use crate::syntax::Hunk;
use crate::syntax::functions::{self, Function};
use crate::syntax::token::{Class, Span, Token, Tokens};

/// Names that only spell a value.
const SPELLINGS: &str = "Ok|Some|Vec|vec|String|HashMap|Default|new|default|from|into|to_string|to_owned|Promise|\
    resolve|list|dict|set|string|int|int64|float64|byte|map|any|b";

/// One file before and after, without the tests that it holds.
pub struct Revision<'a> {
    pub path: &'a str,
    before: &'a str,
    after: &'a str,
    hunk: Hunk<'a>,
}

impl<'a> Revision<'a> {
    pub fn of(Edit { path, before, after }: &'a Edit) -> Self {
        let code = |text: &'a Option<String>| without_tests(text.as_deref().unwrap_or_default());
        let (before, after) = (code(before), code(after));
        Self { path, before, after, hunk: Hunk::between(before, after) }
    }

    /// The names of the new functions. `None` if one of them can run although no code names it.
    pub fn new_functions(&self) -> Option<Vec<String>> {
        let [old, new] = [self.before, self.after].map(|text| Tokens::of_file(self.path, text));
        let known: HashSet<&str> = functions::read(&old).iter().map(|it| it.name.text).collect();
        let added = functions::read(&new).into_iter().filter(|it| !known.contains(it.name.text));
        added.map(|it| (it.is_plain() && !it.name.is("main|init")).then(|| it.name.text.to_owned())).collect()
    }

    fn added_lines(&self) -> Vec<&str> {
        without(lines(self.hunk.added), lines(self.hunk.lost))
    }

    fn lost_lines(&self) -> Vec<&str> {
        without(lines(self.hunk.lost), lines(self.hunk.added))
    }

    fn finding(&self, kind: Hollow, subject: &str) -> Weakening {
        Weakening::new(How::Hollow(kind), self.path, subject)
    }

    /// A finding about the function that holds the first token that `is_hollow`. It is given that function too.
    fn find(&self, kind: Hollow, is_hollow: impl Fn(Token, Function) -> bool) -> Option<Weakening> {
        let (tokens, added): (_, HashSet<&str>) =
            (Tokens::of_file(self.path, self.after), self.added_lines().into_iter().collect());
        let all = functions::read(&tokens);
        let lines = tokens.all().iter().filter(|token| token.opens_line() && added.contains(token.line_text()));
        let mut placed = lines.filter_map(|line| Some((line, Function::around(line, &all)?)));
        let (_, function) = placed.find(|&(line, function)| rest_of_line(line).any(|it| is_hollow(it, function)))?;
        Some(self.finding(kind, function.name.text))
    }
}

/// Rust keeps a module of tests at the end of the code.
fn without_tests(text: &str) -> &str {
    let has_body = |&at: &usize| text[at..].lines().nth(1).is_some_and(|line| line.ends_with('{'));
    memmem::find_iter(text.as_bytes(), "#[cfg(test)]\nmod ").find(has_body).map_or(text, |at| &text[..at])
}

/// Trimmed, and without the blank ones.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn rest_of_line(start: Token) -> impl Iterator<Item = Token> + Clone {
    start.to(start.file.all().end).iter().take_while(move |token| token.line_start() == start.line_start())
}

/// Whether `value` is spelt out, so that no input can change it.
fn is_constant(value: Span) -> bool {
    value.iter().all(|token| match token.class {
        Class::Text => !token.text.contains("${") && !token.text.contains("#{"),
        Class::Word => token.is_literal() || token.is(SPELLINGS) || is_key(token) || token.is_before("{"),
        _ => true,
    })
}

fn is_key(token: Token) -> bool {
    token.is_after("{|,") && token.is_before(":") && !token.is_before(": :")
}

/// A value that is too particular to turn up by chance, as 0, 1 and "" do.
fn is_telling(token: Token) -> bool {
    token.is_value() && !is_key(token) && !matches!(token.text, "" | "0" | "0.0" | "1" | "1.0")
}
