//! Tokens of the scripting languages, exact enough to tell code from strings, comments and patterns.

use super::ScriptLanguage::{self, JavaScript, Perl, Php, Python, Ruby};
use crate::shell::Cause;
use crate::shell::scanner::Scanner;
use crate::words::Words;
use InlineLexeme::{Group, Literal, Mark, Name, Pattern};

#[derive(Clone, Debug, PartialEq)]
pub enum InlineLexeme<'a> {
    /// Without the `$` of Perl and PHP.
    Name(&'a str),
    /// A string.
    Literal(String),
    /// A regular expression.
    Pattern,
    /// `->` and `::` appear as `.`.
    Mark(&'a str),
    /// An opening bracket, and all up to its partner.
    Group(char, Vec<InlineLexeme<'a>>),
}

type Lexed<'a> = Result<Vec<InlineLexeme<'a>>, Cause>;

/// A string with interpolation becomes a sum in parentheses, and backticks become a call of `system`.
pub fn tokens(source: &str, language: ScriptLanguage) -> Lexed<'_> {
    Scanner { rest: source, depth: 0, state: language }.code()
}

impl<'a> Scanner<'a, ScriptLanguage> {
    fn code(&mut self) -> Lexed<'a> {
        let (language, mut tokens) = (self.state, Vec::new());
        let has_slashes = matches!(language, JavaScript | Php);
        while let Some(c) = self.peek() {
            if c == '#' && language != JavaScript || has_slashes && self.eat("//") {
                self.take_until('\n');
            } else if has_slashes && self.eat("/*") {
                self.rest = self.rest.split_once("*/").map_or("", |(_, after)| after);
            } else if self.eat_any(&["->", "::", "?."]).is_some() {
                tokens.push(Mark("."));
            } else if let Some(operator) = self.eat_any(&["==", "!=", "=>", "<=", ">=", "||", "??", "+="]) {
                tokens.push(Mark(operator));
            } else if let Some(close) = self.shell_quote() {
                tokens.extend([Name("system"), Group('(', vec![self.quoted(close, Some(self.opener()), false)?])]);
            } else if is_name_part(c) || matches!(c, '\'' | '"' | '`') {
                tokens.push(self.word()?);
            } else {
                match self.take(1) {
                    "(" | "[" | "{" => tokens.push(self.group(c)?),
                    ")" | "]" | "}" if self.depth > 0 => break,
                    "/" if !matches!(language, Python | Php) && expects_value(&tokens) => {
                        tokens.push(self.pattern('/'))
                    }
                    " " | "\t" | "\r" => {}
                    mark => tokens.push(Mark(mark)),
                }
            }
        }
        Ok(tokens)
    }

    /// Only in braces does a line's end end a statement.
    fn group(&mut self, opener: char) -> Result<InlineLexeme<'a>, Cause> {
        let mut inside = self.nested(Self::code)?;
        inside.retain(|token| opener == '{' || *token != Mark("\n"));
        Ok(Group(opener, inside))
    }

    /// Takes the start of a quoted shell line, and returns what will end it.
    fn shell_quote(&mut self) -> Option<&'static str> {
        let openers: &[_] = match self.state {
            Python => &[],
            JavaScript => &["$`"],
            Ruby => &["`", "%x("],
            Perl | Php => &["`", "qx(", "qx{"],
        };
        self.eat_any(openers).map(|opener| match opener {
            "%x(" | "qx(" => ")",
            "qx{" => "}",
            _ => "`",
        })
    }

    /// A name, or a string with its prefix.
    fn word(&mut self) -> Result<InlineLexeme<'a>, Cause> {
        let (language, name) = (self.state, self.take_while(is_name_part));
        let quotes: &[_] = match language {
            Python if name.is_empty() || Words("r f b u rb br rf fr").has(name) => &["'''", "\"\"\"", "'", "\"", "`"],
            _ if name.is_empty() => &["'", "\"", "`"],
            _ => &[],
        };
        if let Some(close) = self.eat_any(quotes) {
            let interpolates = match language {
                Python => name.contains('f'),
                JavaScript => close == "`",
                Ruby | Perl | Php => close != "'",
            };
            return self.quoted(close, interpolates.then(|| self.opener()), name.contains('r'));
        }
        Ok(match (language, name, self.peek()) {
            (JavaScript, "require", _) if self.eat_any(&["('rimraf')", "(\"rimraf\")"]).is_some() => Name("rimraf"),
            (Perl, "s" | "y" | "tr" | "m" | "qr", Some(delimiter @ ('/' | '|' | '#' | '!'))) => {
                self.next_char();
                let pattern = self.pattern(delimiter);
                if matches!(name, "m" | "qr") { pattern } else { self.pattern(delimiter) }
            }
            _ => Name(name.trim_start_matches('$')),
        })
    }

    fn pattern(&mut self, delimiter: char) -> InlineLexeme<'a> {
        let mut in_class = false;
        while let Some(c) = self.next_char().filter(|&c| c != '\n' && (c != delimiter || in_class)) {
            match c {
                '\\' => _ = self.next_char(),
                '[' | ']' => in_class = c == '[' && self.state == JavaScript,
                _ => {}
            }
        }
        Pattern
    }

    /// What starts code inside a string.
    fn opener(&self) -> &'static str {
        match self.state {
            Python => "{",
            JavaScript => "${",
            Ruby => "#{",
            Perl | Php => "$",
        }
    }

    fn quoted(&mut self, close: &str, opener: Option<&str>, is_raw: bool) -> Result<InlineLexeme<'a>, Cause> {
        let (mut sum, mut text) = (Vec::new(), String::new());
        while !self.eat(close) {
            if opener == Some("{") && self.eat("{{") {
                text.push('{');
            } else if opener.is_some_and(|opener| self.eat(opener)) {
                let code = if opener == Some("$") { Group('(', self.variable()) } else { self.group('(')? };
                sum.extend([Literal(std::mem::take(&mut text)), Mark("+"), code, Mark("+")]);
            } else {
                match self.next_char() {
                    Some('\\') => match self.next_char() {
                        Some('n') if !is_raw => text.push('\n'),
                        Some(c @ ('\\' | '\'' | '"' | '`' | '$')) if !is_raw => text.push(c),
                        next => text.extend(['\\'].into_iter().chain(next)),
                    },
                    Some(c) => text.push(c),
                    None => break,
                }
            }
        }
        sum.push(Literal(text));
        Ok(<[InlineLexeme; 1]>::try_from(sum).map_or_else(|sum| Group('(', sum), |[text]| text))
    }

    /// The `name` or `name{key}` behind a `$` in a string.
    fn variable(&mut self) -> Vec<InlineLexeme<'a>> {
        let is_part = |c: char| c.is_alphanumeric() || c == '_';
        let mut tokens = vec![Name(self.take_while(is_part))];
        if self.eat("{") {
            tokens.push(Group('{', vec![Name(self.take_while(is_part))]));
            self.eat("}");
        }
        tokens
    }
}

/// Whether a slash after `tokens` starts a pattern, and does not divide.
fn expects_value(tokens: &[InlineLexeme]) -> bool {
    match tokens.last() {
        Some(Name(name)) => Words("if unless return and or not split grep when while").has(name),
        Some(Mark(_) | Group('{', _)) | None => true,
        Some(_) => false,
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
