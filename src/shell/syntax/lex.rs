//! Reads one word: its quotes, parameters and substitutions.

use super::{Node, Parameter, Piece, Token, is_name, is_name_byte, statements};
use crate::shell::{Cause, MAX_DEPTH};

/// Longer operators come before their prefixes.
const OPERATORS: &[&str] =
    &[":-", ":=", ":?", ":+", "##", "%%", "//", "-", "=", "?", "+", "#", "%", "/", ":", "^", ",", "@"];

/// How far `))` is looked for. A search that fails is repeated at the next `((`.
const MAX_ARITHMETIC: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Word,
    Double,
    Heredoc,
    /// Inside `${name:-…}`, which may itself stand in double quotes.
    Operand {
        quoted: bool,
    },
    Subscript,
}

pub struct Lexer<'a> {
    source: &'a str,
    pub at: usize,
    pub depth: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, depth: usize) -> Self {
        Self { source, at: 0, depth }
    }

    pub fn from(&self, start: usize) -> &'a str {
        self.source.get(start..).unwrap_or_default()
    }

    pub fn rest(&self) -> &'a str {
        self.from(self.at)
    }

    pub fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let text = self.rest().get(..length).unwrap_or(self.rest());
        self.at += text.len();
        text
    }

    pub fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().take_while(|&byte| keep(byte)).count())
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    /// Skips blanks, line continuations and a comment, but not the end of the line.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.take_while(|byte| byte != b'\n');
        }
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

    pub fn word(&mut self) -> Result<Token, Cause> {
        let token = self.pieces(Mode::Word)?;
        if token.is_empty() { Err(Cause::Syntax) } else { Ok(token) }
    }

    /// Text in which only `$`, backticks and backslashes are special.
    pub fn expanding(&self, text: &str) -> Token {
        Lexer::new(text, self.depth + 1)
            .pieces(Mode::Heredoc)
            .unwrap_or_else(|cause| vec![Piece::Substitution(Box::new(Node::Unread(text.to_owned(), cause)))])
    }

    /// Reads `((…))`, unless the parentheses turn out to be two subshells.
    pub fn arithmetic(&mut self) -> Option<Piece> {
        let inner = self.rest().strip_prefix('(').filter(|inner| inner.starts_with('('))?;
        let length = balanced(inner.get(..inner.floor_char_boundary(MAX_ARITHMETIC))?)?;
        inner.get(length..)?.strip_prefix(')')?;
        self.at += length + 2;
        Some(Piece::Arithmetic(self.expanding(inner.get(1..length - 1)?)))
    }

    fn pieces(&mut self, mode: Mode) -> Result<Token, Cause> {
        let quoted = matches!(mode, Mode::Double | Mode::Heredoc | Mode::Operand { quoted: true });
        let mut token = Token::new();
        while let Some(byte) = self.peek() {
            let piece = match (byte, mode) {
                (b'"', Mode::Double) | (b'}', Mode::Operand { .. }) | (b']', Mode::Subscript) => {
                    self.at += 1;
                    return Ok(token);
                }
                (b'<', Mode::Word) if self.eat("<(") => Piece::ProcessIn(self.substitution()?),
                (b'>', Mode::Word) if self.eat(">(") => Piece::ProcessOut(self.substitution()?),
                (b'(', Mode::Word) if opens_array(&token) => self.nested(Self::array)?,
                (b'(', Mode::Word) if opens_pattern(&token) => {
                    Piece::Bare(self.take(balanced(self.rest()).ok_or(Cause::Syntax)?).to_owned())
                }
                (b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')', Mode::Word) => break,
                (b'\\', _) if self.eat("\\\n") => continue,
                (b'\\', _) => self.escape(mode),
                (b'\'', _) if !quoted => Piece::Quoted(self.single_quoted()?.to_owned()),
                (b'"', _) if mode != Mode::Heredoc => self.double_quoted()?,
                (b'`', _) => self.backticks(mode)?,
                (b'$', _) => self.dollar(quoted)?,
                _ => {
                    let mut text = self.take_char().to_owned();
                    text.push_str(self.take_while(|byte| !b" \t\r\n;&|<>()\\'\"`$}]".contains(&byte)));
                    Piece::Bare(text)
                }
            };
            match (token.last_mut(), piece) {
                (Some(Piece::Bare(text)), Piece::Bare(more)) => text.push_str(&more),
                (None, piece) => token = vec![piece],
                (_, piece) => token.push(piece),
            }
        }
        if matches!(mode, Mode::Word | Mode::Heredoc) { Ok(token) } else { Err(Cause::Syntax) }
    }

    fn escape(&mut self, mode: Mode) -> Piece {
        self.at += 1;
        let escapes = match (self.peek(), mode) {
            (None, _) => false,
            (Some(byte), Mode::Double) => b"$`\\\"".contains(&byte),
            (Some(byte), Mode::Heredoc) => b"$`\\".contains(&byte),
            _ => true,
        };
        Piece::Quoted(if escapes { self.take_char() } else { "\\" }.to_owned())
    }

    fn single_quoted(&mut self) -> Result<&'a str, Cause> {
        self.at += 1;
        let text = self.take_while(|byte| byte != b'\'');
        if self.eat("'") { Ok(text) } else { Err(Cause::Syntax) }
    }

    fn double_quoted(&mut self) -> Result<Piece, Cause> {
        self.at += 1;
        self.pieces(Mode::Double).map(Piece::Double)
    }

    /// The raw text up to the next `close` that no backslash escapes.
    fn until(&mut self, close: u8) -> Result<&'a str, Cause> {
        self.at += 1;
        let mut escaped = false;
        let length = self.rest().bytes().position(|byte| {
            let found = byte == close && !escaped;
            escaped = byte == b'\\' && !escaped;
            found
        });
        let text = self.take(length.ok_or(Cause::Syntax)?);
        self.at += 1;
        Ok(text)
    }

    fn backticks(&mut self, mode: Mode) -> Result<Piece, Cause> {
        let mut source = String::new();
        let mut chars = self.until(b'`')?.chars().peekable();
        while let Some(c) = chars.next() {
            let escapes = |next: &char| c == '\\' && ("$`\\".contains(*next) || *next == '"' && mode == Mode::Double);
            source.push(chars.next_if(escapes).unwrap_or(c));
        }
        let script = self.nested(|lexer| Ok(statements(&source, lexer.depth).collect()))?;
        Ok(Piece::Substitution(Node::script(script)))
    }

    fn dollar(&mut self, quoted: bool) -> Result<Piece, Cause> {
        self.at += 1;
        match self.peek() {
            Some(b'(') => match self.nested(|lexer| Ok(lexer.arithmetic()))? {
                Some(arithmetic) => Ok(arithmetic),
                None => {
                    self.at += 1;
                    self.substitution().map(Piece::Substitution)
                }
            },
            Some(b'{') => self.nested(|lexer| lexer.parameter(quoted)),
            Some(b'\'') if !quoted => Ok(Piece::Quoted(unescape(self.until(b'\'')?))),
            Some(b'"') if !quoted => self.double_quoted(),
            next => {
                let name = if next.is_some_and(|byte| byte.is_ascii_digit()) { self.take(1) } else { self.name() };
                Ok(match name {
                    "" => Piece::Bare("$".to_owned()),
                    _ => Piece::Parameter(Box::new(Parameter { name: name.to_owned(), ..Parameter::default() })),
                })
            }
        }
    }

    fn name(&mut self) -> &'a str {
        match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => self.take(1),
            _ => self.take_while(is_name_byte),
        }
    }

    fn parameter(&mut self, quoted: bool) -> Result<Piece, Cause> {
        self.at += 1;
        let prefix = self.peek().filter(|byte| b"#!".contains(byte) && !self.from(self.at + 1).starts_with('}'));
        self.at += usize::from(prefix.is_some());
        let name = self.name().to_owned();
        let subscript = if self.eat("[") { Some(self.pieces(Mode::Subscript)?) } else { None };
        let operator = OPERATORS.iter().copied().find(|operator| self.eat(operator)).unwrap_or_default();
        let operand = self.pieces(Mode::Operand { quoted })?;
        Ok(Piece::Parameter(Box::new(Parameter { prefix, name, subscript, operator, operand })))
    }

    fn array(&mut self) -> Result<Piece, Cause> {
        self.at += 1;
        let mut items = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat(")") {
                return Ok(Piece::Array(items));
            } else if !self.eat("\n") {
                items.push(self.word()?);
            }
        }
    }
}

fn opens_array(token: &[Piece]) -> bool {
    let name = super::bare(token).and_then(|text| text.strip_suffix('='));
    name.is_some_and(|name| is_name(name.trim_end_matches('+')))
}

fn opens_pattern(token: &[Piece]) -> bool {
    matches!(token.last(), Some(Piece::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']))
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
