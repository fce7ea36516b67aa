//! Reading a text from its front, in bounded depth. Each language adds its own methods, and what it has to remember.

use super::{Cause, MAX_DEPTH};

pub struct Scanner<'a, State> {
    /// What is still to be read.
    pub rest: &'a str,
    pub depth: usize,
    pub state: State,
}

impl<'a, State> Scanner<'a, State> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|after| self.rest = after).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Cause> {
        if self.eat(text) { Ok(()) } else { Err(Cause::Syntax) }
    }

    /// Takes the first of `choices` that comes next.
    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let next = self.rest.bytes().next();
        choices.iter().copied().find(|choice| choice.bytes().next() == next && self.eat(choice))
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        taken
    }

    pub fn next_char(&mut self) -> Option<char> {
        self.take(1).chars().next()
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    /// Takes all before the next `stop`, or all that is left.
    pub fn take_until(&mut self, stop: char) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    /// Takes all up to and including `close`, and returns what stood before that.
    pub fn through(&mut self, close: &str) -> Result<&'a str, Cause> {
        let taken;
        (taken, self.rest) = self.rest.split_once(close).ok_or(Cause::Syntax)?;
        Ok(taken)
    }

    /// What was taken since [`Self::rest`] was `start`.
    pub fn since(&self, start: &'a str) -> &'a str {
        start.get(..start.len() - self.rest.len()).unwrap_or_default()
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Cause>) -> Result<T, Cause> {
        if self.depth >= MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}
