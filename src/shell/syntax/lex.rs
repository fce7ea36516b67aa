//! Reads one word: its quotes, parameters and substitutions.

use super::{BashNode, BashParser, Parameter, Segment, ShellToken, is_name, is_name_part, statements};
use crate::shell::Cause;

/// Longer operators come before their prefixes.
const OPERATORS: &[&str] =
    &[":-", ":=", ":?", ":+", "##", "%%", "//", "-", "=", "?", "+", "#", "%", "/", ":", "^", ",", "@"];

/// How far `))` is looked for. A search that fails is repeated at the next `((`.
const MAX_ARITHMETIC: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    Word,
    Double,
    Heredoc,
    /// Inside `${name:-…}`, which may itself stand in double quotes.
    Operand {
        quoted: bool,
    },
    Subscript,
}

impl<'a> BashParser<'a> {
    /// Skips blanks, line continuations and a comment, but not the end of the line.
    pub(super) fn skip_blanks(&mut self) {
        while self.eat_any(&[" ", "\t", "\r", "\\\n"]).is_some() {}
        if self.eat("#") {
            self.take_until('\n');
        }
    }

    pub(super) fn word(&mut self) -> Result<ShellToken, Cause> {
        let token = self.segments(Enclosure::Word)?;
        if token.is_empty() { Err(Cause::Syntax) } else { Ok(token) }
    }

    /// Text in which only `$`, backticks and backslashes are special.
    pub(super) fn expanding(&self, text: &str) -> ShellToken {
        BashParser { rest: text, depth: self.depth + 1, state: Default::default() }
            .segments(Enclosure::Heredoc)
            .unwrap_or_else(|cause| vec![Segment::Substitution(Box::new(BashNode::Unread(text.to_owned(), cause)))])
    }

    /// Reads `((…))`, unless the parentheses turn out to be two subshells.
    pub(super) fn arithmetic(&mut self) -> Option<Segment> {
        let inner = self.rest.strip_prefix('(').filter(|inner| inner.starts_with('('))?;
        let length = balanced(inner.get(..inner.floor_char_boundary(MAX_ARITHMETIC))?)?;
        inner.get(length..)?.strip_prefix(')')?;
        self.take(length + 2);
        Some(Segment::Arithmetic(self.expanding(inner.get(1..length - 1)?)))
    }

    fn segments(&mut self, mode: Enclosure) -> Result<ShellToken, Cause> {
        let quoted = matches!(mode, Enclosure::Double | Enclosure::Heredoc | Enclosure::Operand { quoted: true });
        let mut token = ShellToken::new();
        loop {
            let start = self.rest;
            let segment = match (self.next_char(), mode) {
                (None, Enclosure::Word | Enclosure::Heredoc) | (Some('"'), Enclosure::Double) => return Ok(token),
                (Some('}'), Enclosure::Operand { .. }) | (Some(']'), Enclosure::Subscript) => return Ok(token),
                (None, _) => return Err(Cause::Syntax),
                (Some('<'), Enclosure::Word) if self.eat("(") => Segment::ProcessIn(self.substitution()?),
                (Some('>'), Enclosure::Word) if self.eat("(") => Segment::ProcessOut(self.substitution()?),
                (Some('('), Enclosure::Word) if opens_array(&token) => self.nested(Self::array)?,
                (Some('('), Enclosure::Word) if opens_pattern(&token) => {
                    self.take(balanced(start).ok_or(Cause::Syntax)? - 1);
                    Segment::Bare(self.since(start).to_owned())
                }
                (Some(c), Enclosure::Word) if ends_word(c) => {
                    self.rest = start;
                    return Ok(token);
                }
                (Some('\\'), _) if self.eat("\n") => continue,
                (Some('\\'), _) => self.escape(mode),
                (Some('\''), _) if !quoted => Segment::Quoted(self.through("'")?.to_owned()),
                (Some('"'), _) if mode != Enclosure::Heredoc => Segment::Double(self.segments(Enclosure::Double)?),
                (Some('`'), _) => self.backticks(mode)?,
                (Some('$'), _) => self.dollar(quoted)?,
                _ => {
                    let is_special = |c| matches!(c, '\\' | '\'' | '"' | '`' | '$' | '}' | ']');
                    self.take_while(|c| !is_special(c) && (mode != Enclosure::Word || !ends_word(c)));
                    Segment::Bare(self.since(start).to_owned())
                }
            };
            match (token.last_mut(), segment) {
                (Some(Segment::Bare(text)), Segment::Bare(more)) => text.push_str(&more),
                (None, segment) => token = vec![segment],
                (_, segment) => token.push(segment),
            }
        }
    }

    fn escape(&mut self, mode: Enclosure) -> Segment {
        let escapes = match (self.peek(), mode) {
            (None, _) => false,
            (Some(c), Enclosure::Double) => "$`\\\"".contains(c),
            (Some(c), Enclosure::Heredoc) => "$`\\".contains(c),
            _ => true,
        };
        Segment::Quoted(if escapes { self.take(1) } else { "\\" }.to_owned())
    }

    /// The raw text up to the next `close` that no backslash escapes.
    fn until(&mut self, close: u8) -> Result<&'a str, Cause> {
        let mut escaped = false;
        let length = self.rest.bytes().position(|byte| {
            let found = byte == close && !escaped;
            escaped = byte == b'\\' && !escaped;
            found
        });
        let text = self.take(length.ok_or(Cause::Syntax)?);
        self.next_char();
        Ok(text)
    }

    fn backticks(&mut self, mode: Enclosure) -> Result<Segment, Cause> {
        let mut source = String::new();
        let mut chars = self.until(b'`')?.chars().peekable();
        while let Some(c) = chars.next() {
            let escapes =
                |next: &char| c == '\\' && ("$`\\".contains(*next) || *next == '"' && mode == Enclosure::Double);
            source.push(chars.next_if(escapes).unwrap_or(c));
        }
        let script = self.nested(|parser| Ok(statements(&source, parser.depth).collect()))?;
        Ok(Segment::Substitution(Box::new(BashNode::list(script))))
    }

    fn dollar(&mut self, quoted: bool) -> Result<Segment, Cause> {
        Ok(if let Some(arithmetic) = self.nested(|parser| Ok(parser.arithmetic()))? {
            arithmetic
        } else if self.eat("(") {
            Segment::Substitution(self.substitution()?)
        } else if self.eat("{") {
            self.nested(|parser| parser.parameter(quoted))?
        } else if !quoted && self.eat("'") {
            Segment::Quoted(unescape(self.until(b'\'')?))
        } else if !quoted && self.eat("\"") {
            Segment::Double(self.segments(Enclosure::Double)?)
        } else {
            match if self.peek().is_some_and(|c| c.is_ascii_digit()) { self.take(1) } else { self.name() } {
                "" => Segment::Bare("$".to_owned()),
                name => Segment::Parameter(Box::new(Parameter { name: name.to_owned(), ..Parameter::default() })),
            }
        })
    }

    fn name(&mut self) -> &'a str {
        self.eat_any(&["@", "*", "#", "?", "$", "!", "-"]).unwrap_or_else(|| self.take_while(is_name_part))
    }

    fn parameter(&mut self, quoted: bool) -> Result<Segment, Cause> {
        let prefix = if self.rest.get(1..2) == Some("}") { None } else { self.eat_any(&["#", "!"]) };
        let name = self.name().to_owned();
        let subscript = if self.eat("[") { Some(self.segments(Enclosure::Subscript)?) } else { None };
        let operator = self.eat_any(OPERATORS).unwrap_or_default();
        let operand = self.segments(Enclosure::Operand { quoted })?;
        Ok(Segment::Parameter(Box::new(Parameter { prefix, name, subscript, operator, operand })))
    }

    fn array(&mut self) -> Result<Segment, Cause> {
        let mut items = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat(")") {
                return Ok(Segment::Array(items));
            } else if !self.eat("\n") {
                items.push(self.word()?);
            }
        }
    }
}

pub fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')')
}

fn opens_array(token: &[Segment]) -> bool {
    let name = super::bare(token).and_then(|text| text.strip_suffix('='));
    name.is_some_and(|name| is_name(name.trim_end_matches('+')))
}

fn opens_pattern(token: &[Segment]) -> bool {
    matches!(token.last(), Some(Segment::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']))
}

/// The length of the parenthesised group that `text` opens with.
fn balanced(text: &str) -> Option<usize> {
    let mut open = 0_isize;
    let close = text.bytes().position(|byte| {
        open += isize::from(byte == b'(') - isize::from(byte == b')');
        open == 0
    });
    close.map(|close| close + 1)
}

/// Decodes the backslash escapes of `$'…'`, `printf` and `echo -e`.
pub fn unescape(text: &str) -> String {
    let mut decoded = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            decoded.push(c);
            continue;
        }
        let (radix, digits) = match chars.next_if(|next| !next.is_digit(8)) {
            None => (8, 3),
            Some('x') => (16, 2),
            Some('u') => (16, 4),
            Some(letter) => {
                match letter {
                    'n' => decoded.push('\n'),
                    't' => decoded.push('\t'),
                    'r' => decoded.push('\r'),
                    '\\' | '\'' | '"' => decoded.push(letter),
                    _ => decoded.extend(['\\', letter]),
                }
                continue;
            }
        };
        let digits = (0..digits).map_while(|_| chars.next_if(|next| next.is_digit(radix))?.to_digit(radix));
        decoded.extend(char::from_u32(digits.fold(0, |code, digit| code * radix + digit)));
    }
    decoded
}
