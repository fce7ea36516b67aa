//! Cuts a script into statements, and reduces each to an outline of keywords, operators and numbered words.

use super::lex::Lexer;
use super::{Node, Piece, Token, bare, lower};
use crate::shell::{Cause, MAX_DEPTH};

const REDIRECTIONS: &[&str] = &["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">"];
const SEPARATORS: &[&str] = &[";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|"];
/// rable recurses once for each `!` and `elif`.
const MAX_RECURSIVE_KEYWORDS: usize = 2048;
/// A line with more commands than this is cut at its next `;` or `&`, so that no tree of the whole line is ever held.
const LONG_LIST: usize = 128;
/// The most operators and redirections in a statement that cannot be cut. rable takes about a kilobyte for each.
const MAX_PARTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Parenthesis,
    Block,
    CasePattern,
    CaseBody,
}

/// What the next word is, which decides whether it can be a keyword.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Expect {
    #[default]
    Command,
    Argument,
    FunctionName,
    LoopName,
    LoopIn,
    CaseSubject,
    CaseIn,
}

struct Heredoc {
    run: usize,
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
}

#[derive(Default)]
pub struct Outline {
    /// The statement with `w0`, `w1`… in place of `runs`.
    pub text: String,
    /// Words that stand side by side, as a program and its arguments do, share one name.
    pub runs: Vec<Vec<Token>>,
    /// An argument that comes next belongs to the last run.
    in_run: bool,
    /// How far rable may recurse on this statement.
    pub recursion: usize,
    recursive_keywords: usize,
    open: Vec<Open>,
    expect: Expect,
    /// After `&&`, `|` or a function's name, a newline does not end the statement.
    unfinished: bool,
    heredocs: Vec<Heredoc>,
}

impl Outline {
    fn push(&mut self, text: &str, expect: Expect) {
        self.text.extend([text, " "]);
        self.expect = expect;
        (self.unfinished, self.in_run) = (false, false);
    }

    fn push_word(&mut self, token: Token, expect: Expect) {
        self.push(&format!("w{}", self.runs.len()), expect);
        self.runs.push(vec![token]);
    }

    fn can_be_cut(&self) -> bool {
        self.recursion >= LONG_LIST
            && self.open.is_empty()
            && self.heredocs.is_empty()
            && (self.text.ends_with(" ; ") || self.text.ends_with(" & "))
    }

    fn replace_open(&mut self, open: Open) {
        self.open.pop();
        self.open.push(open);
    }

    fn is_in(&self, open: Open) -> bool {
        self.open.last() == Some(&open)
    }

    fn separator(&mut self, separator: &str) {
        if separator == "|&" {
            self.push("2>&", Expect::Argument);
            self.push_word(vec![Piece::Bare("1".to_owned())], Expect::Argument);
        }
        if matches!(separator, ";;&" | ";;" | ";&") && self.is_in(Open::CaseBody) {
            self.replace_open(Open::CasePattern);
        }
        self.push(if separator == "|&" { "|" } else { separator }, Expect::Command);
        self.unfinished = matches!(separator, "&&" | "||" | "|" | "|&");
        self.recursion += 1;
    }

    /// Adds `word` if it is a keyword in this position.
    fn keyword(&mut self, word: &str) -> bool {
        let (opens, expect) = match (self.expect, word) {
            (Expect::LoopIn, "in") => (None, Expect::Argument),
            (Expect::LoopIn, "do") => (None, Expect::Command),
            (Expect::CaseIn, "in") => {
                self.replace_open(Open::CasePattern);
                (None, Expect::Command)
            }
            _ if self.expect != Expect::Command || self.is_in(Open::CasePattern) && word != "esac" => return false,
            (_, "if" | "while" | "until" | "{") => (Some(Open::Block), Expect::Command),
            (_, "for" | "select") => (Some(Open::Block), Expect::LoopName),
            (_, "case") => (Some(Open::Block), Expect::CaseSubject),
            (_, "function") => (None, Expect::FunctionName),
            (_, "then" | "else" | "do") => (None, Expect::Command),
            (_, "elif" | "!") => {
                self.recursive_keywords += 1;
                self.recursion += 32;
                (None, Expect::Command)
            }
            (_, "fi" | "done" | "esac" | "}") => {
                self.open.pop();
                (None, Expect::Command)
            }
            _ => return false,
        };
        self.open.extend(opens);
        self.push(word, expect);
        true
    }

    fn word(&mut self, token: Token) {
        if bare(&token).is_some_and(|word| self.keyword(word)) {
            return;
        }
        if let Some(run) = self.runs.last_mut().filter(|_| self.in_run && self.expect == Expect::Argument) {
            return run.push(token);
        }
        let names_function = self.expect == Expect::FunctionName;
        let expect = match self.expect {
            Expect::FunctionName => Expect::Command,
            Expect::LoopName => Expect::LoopIn,
            Expect::CaseSubject => Expect::CaseIn,
            _ => Expect::Argument,
        };
        self.push_word(token, expect);
        (self.unfinished, self.in_run) = (names_function, true);
    }
}

impl Lexer<'_> {
    pub fn next_statement(&mut self) -> Option<Vec<Node>> {
        self.peek()?;
        let start = self.at;
        Some(self.statement(false).unwrap_or_else(|cause| {
            self.at = start;
            vec![Node::Unread(self.take(usize::MAX).to_owned(), cause)]
        }))
    }

    /// The statements after `$(`, up to and including the `)`.
    pub fn substitution(&mut self) -> Result<Box<Node>, Cause> {
        self.nested(|lexer| {
            let mut statements = Vec::new();
            while !lexer.eat(")") {
                lexer.peek().ok_or(Cause::Syntax)?;
                statements.extend(lexer.statement(true)?);
            }
            Ok(Node::script(statements))
        })
    }

    fn statement(&mut self, in_substitution: bool) -> Result<Vec<Node>, Cause> {
        let mut outline = Outline::default();
        let depth = self.depth;
        loop {
            self.depth = depth + outline.open.len();
            if self.depth > MAX_DEPTH || outline.recursive_keywords > MAX_RECURSIVE_KEYWORDS {
                return Err(Cause::TooDeep);
            }
            if outline.recursion.max(outline.runs.len()) > MAX_PARTS {
                return Err(Cause::TooCostly);
            }
            self.skip_blanks();
            match self.peek() {
                None => break,
                _ if outline.can_be_cut() => break,
                Some(b')') if in_substitution && outline.open.is_empty() => break,
                Some(b'\n') => {
                    self.at += 1;
                    self.heredoc_bodies(&mut outline, in_substitution);
                    if outline.open.is_empty() && !outline.unfinished {
                        break;
                    }
                    outline.text.push('\n');
                    outline.recursion += 1;
                    if outline.expect == Expect::Argument {
                        outline.expect = Expect::Command;
                    }
                }
                Some(b'(' | b')') => self.parenthesis(&mut outline)?,
                Some(_) => self.token(&mut outline)?,
            }
        }
        self.depth = depth;
        lower::statement(outline)
    }

    fn parenthesis(&mut self, outline: &mut Outline) -> Result<(), Cause> {
        if self.eat(")") {
            match outline.open.pop() {
                Some(Open::CasePattern) => outline.open.push(Open::CaseBody),
                Some(Open::Parenthesis) => {}
                _ => return Err(Cause::Syntax),
            }
            outline.push(")", Expect::Command);
        } else if outline.is_in(Open::CasePattern) {
            self.at += 1;
        } else if let Some(arithmetic) = self.arithmetic() {
            if outline.expect == Expect::LoopName {
                outline.push_word(vec![Piece::Bare("_".to_owned())], Expect::LoopIn);
                outline.push("in", Expect::Argument);
                outline.push_word(vec![arithmetic], Expect::Argument);
                self.skip_blanks();
                self.eat(";");
                outline.separator(";");
            } else {
                outline.push_word(vec![Piece::Test(vec![vec![arithmetic]])], Expect::Command);
            }
        } else {
            self.at += 1;
            self.skip_blanks();
            if self.eat(")") {
                outline.push("()", Expect::Command);
                outline.unfinished = true;
                outline.recursive_keywords += 1;
                outline.recursion += 32;
            } else {
                outline.open.push(Open::Parenthesis);
                outline.push("(", Expect::Command);
            }
        }
        Ok(())
    }

    fn token(&mut self, outline: &mut Outline) -> Result<(), Cause> {
        let at_command = outline.expect == Expect::Command && !outline.is_in(Open::CasePattern);
        if self.redirection(outline)? {
            return Ok(());
        }
        if let Some(separator) = SEPARATORS.iter().find(|separator| self.eat(separator)) {
            outline.separator(separator);
        } else if at_command && self.rest().starts_with("!(") {
            outline.keyword(self.take(1));
        } else {
            let token = self.word()?;
            match bare(&token) {
                Some("[[") if at_command => outline.push_word(vec![self.test()?], Expect::Command),
                Some("time") if at_command && self.compound_follows() => {}
                _ => outline.word(token),
            }
        }
        Ok(())
    }

    fn compound_follows(&mut self) -> bool {
        self.skip_blanks();
        ["(", "{ ", "{\n", "! ", "for ", "while ", "until ", "if "].iter().any(|start| self.rest().starts_with(start))
    }

    /// The words and operators after `[[`.
    fn test(&mut self) -> Result<Piece, Cause> {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat("\n") {
                continue;
            }
            let word = match self.take_while(|byte| b"&|<>()".contains(&byte)) {
                "" => self.word()?,
                operator => vec![Piece::Quoted(operator.to_owned())],
            };
            if bare(&word) == Some("]]") {
                return Ok(Piece::Test(words));
            }
            words.push(word);
        }
    }

    fn redirection(&mut self, outline: &mut Outline) -> Result<bool, Cause> {
        let start = self.at;
        let descriptor = self.take_while(|byte| byte.is_ascii_digit());
        let rest = self.rest();
        let is_word = rest.starts_with("<(") || rest.starts_with(">(") || rest.starts_with('&') && self.at > start;
        let Some(&operator) = REDIRECTIONS.iter().find(|operator| !is_word && self.eat(operator)) else {
            self.at = start;
            return Ok(false);
        };
        self.skip_blanks();
        let target_start = self.at;
        let mut target = self.word()?;
        let is_heredoc = matches!(operator, "<<" | "<<-");
        if is_heredoc {
            let written = self.from(target_start).get(..self.at - target_start).unwrap_or_default();
            let delimiter = written.replace(['\'', '"', '\\'], "");
            let expands = delimiter == written;
            let strips_tabs = operator == "<<-";
            outline.heredocs.push(Heredoc { run: outline.runs.len(), delimiter, expands, strips_tabs });
            target.clear();
        }
        outline.text.push_str(descriptor);
        outline.push(if is_heredoc { "<<<" } else { operator }, Expect::Argument);
        outline.push_word(target, Expect::Argument);
        Ok(true)
    }

    fn heredoc_bodies(&mut self, outline: &mut Outline, in_substitution: bool) {
        for heredoc in std::mem::take(&mut outline.heredocs) {
            let mut body = String::new();
            while self.peek().is_some() {
                self.take_while(|byte| heredoc.strips_tabs && byte == b'\t');
                let after = self.rest().strip_prefix(&heredoc.delimiter);
                if in_substitution && after.is_some_and(|after| after.starts_with(')')) {
                    self.at += heredoc.delimiter.len();
                    break;
                }
                let line = self.take_while(|byte| byte != b'\n');
                self.eat("\n");
                if line.trim_end_matches('\r') == heredoc.delimiter {
                    break;
                }
                body.extend([line, "\n"]);
            }
            let piece = if heredoc.expands { Piece::Double(self.expanding(&body)) } else { Piece::Quoted(body) };
            if let Some(word) = outline.runs.get_mut(heredoc.run).and_then(|run| run.first_mut()) {
                word.push(piece);
            }
        }
    }
}
