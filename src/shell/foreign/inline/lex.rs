//! Tokens of the scripting languages, exact enough to tell code from strings, comments and patterns.

use super::Language;
use crate::shell::MAX_DEPTH;
use crate::shell::foreign::cursor::Cursor;
use crate::words::Words;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Text(String),
    /// A regular expression.
    Pattern,
    /// `->` and `::` appear as `.`.
    Mark(char),
    Operator(&'a str),
}

/// A string with interpolation becomes a sum in parentheses, and backticks become a call of `system`.
pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let mut lexer = Lexer { rest: source, language, tokens: Vec::new(), depth: 0 };
    lexer.code(false);
    lexer.tokens
}

struct Lexer<'a> {
    rest: &'a str,
    language: Language,
    tokens: Vec<Token<'a>>,
    depth: usize,
}

impl<'a> Cursor<'a> for Lexer<'a> {
    fn unread(&mut self) -> &mut &'a str {
        &mut self.rest
    }
}

impl Lexer<'_> {
    fn code(&mut self, is_interpolated: bool) {
        let slashes = matches!(self.language, Language::JavaScript | Language::Php);
        let mut braces = 0_usize;
        while let Some(c) = self.rest.chars().next() {
            if c == '#' && self.language != Language::JavaScript || slashes && self.eat("//") {
                self.take_while(|c| c != '\n');
            } else if slashes && self.eat("/*") {
                self.rest = self.rest.split_once("*/").map_or("", |(_, after)| after);
            } else if self.eat("->") || self.eat("::") || self.eat("?.") {
                self.tokens.push(Token::Mark('.'));
            } else if let Some(operator) =
                ["==", "!=", "=>", "<=", ">=", "||", "??", "+="].into_iter().find(|op| self.eat(op))
            {
                self.tokens.push(Token::Operator(operator));
            } else if self.language == Language::Ruby && self.eat("%x(") {
                self.shell_out(")");
            } else if is_name_part(c) {
                self.name();
            } else if matches!(c, '\'' | '"' | '`') {
                self.string("");
            } else {
                self.next_char();
                match c {
                    '/' if self.expects_pattern() => self.pattern(),
                    '}' if is_interpolated && braces == 0 => return,
                    ' ' | '\t' | '\r' => {}
                    _ => {
                        braces = (braces + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
                        self.tokens.push(Token::Mark(c));
                    }
                }
            }
        }
    }

    fn name(&mut self) {
        let name = self.take_while(is_name_part);
        let language = self.language;
        match language {
            Language::Python if self.rest.starts_with(['\'', '"']) && Words("r f b u rb br rf fr").has(name) => {
                self.string(name)
            }
            Language::JavaScript if name == "require" && (self.eat("('rimraf')") || self.eat("(\"rimraf\")")) => {
                self.tokens.push(Token::Name("rimraf"))
            }
            Language::JavaScript if name == "$" && self.eat("`") => self.shell_out("`"),
            Language::Perl if name == "qx" && self.eat("(") => self.shell_out(")"),
            Language::Perl if name == "qx" && self.eat("{") => self.shell_out("}"),
            Language::Perl if Words("s y tr m qr").has(name) && self.rest.starts_with(['/', '|', '#', '!']) => {
                let delimiter = self.next_char().unwrap_or('/');
                (0..if Words("m qr").has(name) { 1 } else { 2 }).for_each(|_| self.skip_through(delimiter));
                self.tokens.push(Token::Pattern);
            }
            _ => self.tokens.push(Token::Name(name)),
        }
    }

    fn expects_pattern(&self) -> bool {
        let after_value = match self.tokens.last() {
            Some(Token::Name(name)) => !Words("if unless return and or not split grep when while").has(name),
            Some(Token::Text(_) | Token::Pattern | Token::Mark(')' | ']')) => true,
            _ => false,
        };
        !after_value && !matches!(self.language, Language::Python | Language::Php)
    }

    fn pattern(&mut self) {
        self.skip_through('/');
        self.tokens.push(Token::Pattern);
    }

    fn skip_through(&mut self, delimiter: char) {
        let mut in_class = false;
        while let Some(c) = self.next_char().filter(|&c| c != '\n' && (c != delimiter || in_class)) {
            match c {
                '\\' => drop(self.next_char()),
                '[' | ']' => in_class = c == '[' && self.language == Language::JavaScript,
                _ => {}
            }
        }
    }

    fn string(&mut self, prefix: &str) {
        let has_triples = self.language == Language::Python;
        let triples = ["'''", "\"\"\""].into_iter().filter(|_| has_triples);
        let mut quotes = triples.chain(["'", "\"", "`"]);
        let Some(close) = quotes.find(|quote| self.eat(quote)) else { return };
        let opener = match (self.language, close) {
            (Language::Python, _) => prefix.contains('f').then_some("{"),
            (Language::JavaScript, _) => (close == "`").then_some("${"),
            (_, "`") => return self.shell_out(close),
            (_, "'") => None,
            _ => Some(self.opener()),
        };
        self.contents(close, opener, prefix.contains('r'));
    }

    fn opener(&self) -> &'static str {
        match self.language {
            Language::Ruby => "#{",
            Language::JavaScript => "${",
            _ => "$",
        }
    }

    fn shell_out(&mut self, close: &str) {
        self.tokens.extend([Token::Name("system"), Token::Mark('(')]);
        self.contents(close, Some(self.opener()), false);
        self.tokens.push(Token::Mark(')'));
    }

    fn contents(&mut self, close: &str, opener: Option<&str>, is_raw: bool) {
        let start = self.tokens.len();
        let mut text = String::new();
        while !self.eat(close) {
            if opener == Some("{") && self.eat("{{") {
                text.push('{');
            } else if self.depth < MAX_DEPTH && opener.is_some_and(|opener| self.eat(opener)) {
                if self.tokens.len() == start {
                    self.tokens.push(Token::Mark('('));
                }
                self.tokens.extend([Token::Text(std::mem::take(&mut text)), Token::Mark('+'), Token::Mark('(')]);
                self.interpolation(opener == Some("$"));
                self.tokens.extend([Token::Mark(')'), Token::Mark('+')]);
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
        let is_sum = self.tokens.len() > start;
        self.tokens.push(Token::Text(text));
        self.tokens.extend(is_sum.then_some(Token::Mark(')')));
    }

    fn interpolation(&mut self, is_variable: bool) {
        if is_variable {
            let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
            self.tokens.push(Token::Name(name));
            if self.eat("{") {
                let key = self.take_while(|c| c.is_alphanumeric() || c == '_');
                self.tokens.extend([Token::Mark('{'), Token::Name(key), Token::Mark('}')]);
                self.eat("}");
            }
        } else {
            self.depth += 1;
            self.code(true);
            self.depth -= 1;
        }
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
