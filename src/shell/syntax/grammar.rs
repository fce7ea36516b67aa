//! Bash's grammar: lists, pipelines, compound commands and redirections.

use std::cell::OnceCell;
use std::mem;
use std::rc::Rc;

use super::lex::ends_word;
use super::{AndOr, BashNode, BashParser, Redirect, Segment, bare};
use crate::shell::Cause;

const REDIRECTIONS: &[&str] = &["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">"];
/// A line with more commands than this is cut at its next `;` or `&`, so that no tree of the whole line is ever held.
const LONG_LIST: usize = 128;
/// The most commands and redirections in a statement that cannot be cut.
const MAX_PARTS: usize = 100_000;

type Parsed = Result<BashNode, Cause>;

#[derive(Default)]
pub struct Pending {
    /// Those whose bodies start on the next line.
    heredocs: Vec<Heredoc>,
    in_substitution: bool,
    parts: usize,
}

struct Heredoc {
    body: Rc<OnceCell<Segment>>,
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
}

impl<'a> BashParser<'a> {
    pub(super) fn next_statement(&mut self) -> Option<BashNode> {
        let start = Some(self.rest).filter(|rest| !rest.is_empty())?;
        self.state.parts = 0;
        Some(self.line().unwrap_or_else(|cause| {
            self.rest = "";
            BashNode::Unread(start.to_owned(), cause)
        }))
    }

    /// The statements after `$(`, up to and including the `)`.
    pub(super) fn substitution(&mut self) -> Result<Box<BashNode>, Cause> {
        let (waiting, was_inside) = (mem::take(&mut self.state.heredocs), self.state.in_substitution);
        self.state.in_substitution = true;
        let script = self.list_before(")");
        (self.state.heredocs, self.state.in_substitution) = (waiting, was_inside);
        script
    }

    fn line(&mut self) -> Parsed {
        let mut items = Vec::new();
        self.skip_blanks();
        while !self.newline() && !self.rest.is_empty() && (items.len() < LONG_LIST || !self.state.heredocs.is_empty()) {
            items.push(self.item()?);
        }
        Ok(BashNode::list(items))
    }

    fn list(&mut self) -> Parsed {
        self.nested(|parser| {
            let mut items = Vec::new();
            parser.skip_lines();
            while !parser.at_list_end() {
                items.push(parser.item()?);
                parser.skip_lines();
            }
            Ok(BashNode::list(items))
        })
    }

    fn list_before(&mut self, closer: &str) -> Result<Box<BashNode>, Cause> {
        let list = self.list()?;
        self.expect(closer).map(|()| Box::new(list))
    }

    fn at_list_end(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|closer| self.rest.starts_with(closer))
            || matches!(self.next_word(), "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}")
    }

    /// A chain, with the `;` or `&` that ends it.
    fn item(&mut self) -> Parsed {
        let (first, mut rest) = (self.pipeline()?, Vec::new());
        while let Some(link) = self.eat_any(&["&&", "||"]) {
            self.skip_lines();
            rest.push((if link == "&&" { AndOr::And } else { AndOr::Or }, self.pipeline()?));
        }
        let chain = if rest.is_empty() { first } else { BashNode::Chain(Box::new(first), rest) };
        if self.at_list_end() || self.peek() == Some('\n') {
            return Ok(chain);
        }
        let separator = self.eat_any(&[";", "&"]).ok_or(Cause::Syntax)?;
        self.skip_blanks();
        // zsh allows `a &; b`.
        if separator == "&" && !self.at_list_end() && self.eat(";") {
            self.skip_blanks();
        }
        Ok(if separator == "&" { BashNode::Background(Box::new(chain)) } else { chain })
    }

    fn pipeline(&mut self) -> Parsed {
        if self.keyword("!") {
            return Ok(BashNode::Not(Box::new(self.nested(Self::pipeline)?)));
        }
        let start = self.rest;
        // Preamble a simple command, `time` is read as the wrapper of that name.
        if self.keyword("time") && (self.peek() == Some('(') || is_opener(self.next_word())) {
            return self.nested(Self::pipeline);
        }
        self.rest = start;
        let mut stages = vec![self.command()?];
        while !self.rest.starts_with("||") && self.eat_any(&["|&", "|"]).is_some() {
            self.skip_lines();
            stages.push(self.command()?);
        }
        Ok(<[BashNode; 1]>::try_from(stages).map_or_else(BashNode::Pipeline, |[only]| only))
    }

    fn command(&mut self) -> Parsed {
        self.count_part()?;
        if self.at_list_end() {
            return Err(Cause::Syntax);
        }
        let (compound, mut words, mut redirects) = (self.compound()?, Vec::new(), Vec::new());
        loop {
            self.skip_blanks();
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if compound.is_none() && self.at_word() {
                words.push(self.word()?);
            } else {
                break;
            }
        }
        let node = match (compound, words.as_slice()) {
            (Some(compound), _) => compound,
            (None, [name]) if self.peek() == Some('(') => self.function(name)?,
            (None, []) if redirects.is_empty() => return Err(Cause::Syntax),
            (None, _) => BashNode::Simple(words),
        };
        if self.rest.starts_with("|&") {
            redirects.push(Redirect { descriptor: Some(2), operator: ">&", target: vec![Segment::Bare("1".into())] });
        }
        Ok(if redirects.is_empty() { node } else { BashNode::Redirected(Box::new(node), redirects) })
    }

    fn compound(&mut self) -> Result<Option<BashNode>, Cause> {
        if let Some(arithmetic) = self.arithmetic() {
            return Ok(Some(BashNode::Test(vec![vec![arithmetic]])));
        } else if self.eat("(") {
            return Ok(Some(BashNode::Subshell(self.list_before(")")?)));
        }
        let opener = self.next_word();
        if !is_opener(opener) || !self.keyword(opener) {
            return Ok(None);
        }
        Ok(Some(match opener {
            "{" => BashNode::Sequence(vec![*self.list_before("}")?]),
            "[[" => self.test()?,
            "if" => self.conditional()?,
            "case" => self.case()?,
            "for" | "select" => self.each()?,
            "while" => BashNode::While(self.list_before("do")?, self.list_before("done")?),
            "until" => BashNode::While(Box::new(BashNode::Not(self.list_before("do")?)), self.list_before("done")?),
            "function" => self.word().and_then(|name| self.function(&name))?,
            _ => return Err(Cause::Syntax),
        }))
    }

    fn conditional(&mut self) -> Parsed {
        let mut arms = Vec::new();
        while arms.is_empty() || self.keyword("elif") {
            arms.push((*self.list_before("then")?, self.list()?));
        }
        let otherwise = if self.keyword("else") { Some(Box::new(self.list()?)) } else { None };
        self.expect("fi").map(|()| BashNode::If(arms, otherwise))
    }

    fn each(&mut self) -> Parsed {
        let (name, mut items) = match self.arithmetic() {
            Some(arithmetic) => ("_".to_owned(), Some(vec![vec![arithmetic]])),
            None => (bare(&self.word()?).unwrap_or_default().to_owned(), None),
        };
        self.skip_lines();
        if self.keyword("in") {
            let items = items.insert(Vec::new());
            while self.at_word() {
                items.push(self.word()?);
                self.skip_blanks();
            }
        }
        self.eat(";");
        self.skip_lines();
        let closer = if self.keyword("{") { "}" } else { self.expect("do").map(|()| "done")? };
        Ok(BashNode::For(name, items, self.list_before(closer)?))
    }

    fn case(&mut self) -> Parsed {
        let (subject, mut arms) = (self.word()?, Vec::new());
        self.skip_lines();
        self.expect("in")?;
        self.skip_lines();
        while !self.keyword("esac") {
            let mut patterns = Vec::new();
            self.eat("(");
            while patterns.is_empty() || self.eat("|") {
                self.skip_blanks();
                patterns.push(self.word()?);
                self.skip_blanks();
            }
            self.expect(")")?;
            arms.push((patterns, self.list()?));
            self.eat_any(&[";;&", ";;", ";&"]);
            self.skip_lines();
        }
        Ok(BashNode::Case(subject, arms))
    }

    /// What follows a function's name.
    fn function(&mut self, name: &[Segment]) -> Parsed {
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")")?;
        }
        self.skip_lines();
        let name = bare(name).unwrap_or_default().to_owned();
        Ok(BashNode::Function(name, Rc::new(self.nested(Self::command)?)))
    }

    /// The words and operators after `[[`.
    fn test(&mut self) -> Parsed {
        let mut words = Vec::new();
        self.skip_lines();
        while !self.keyword("]]") {
            words.push(match self.take_while(|c| "&|<>()".contains(c)) {
                "" => self.word()?,
                operator => vec![Segment::Quoted(operator.to_owned())],
            });
            self.skip_lines();
        }
        Ok(BashNode::Test(words))
    }

    fn redirect(&mut self) -> Result<Option<Redirect>, Cause> {
        let start = self.rest;
        let digits = self.take_while(|c| c.is_ascii_digit());
        let is_word = self.at_word() || self.peek() == Some('&') && !digits.is_empty();
        let Some(operator) = self.eat_any(REDIRECTIONS).filter(|_| !is_word) else {
            self.rest = start;
            return Ok(None);
        };
        self.count_part()?;
        self.skip_blanks();
        let (descriptor, start, target) = (digits.parse().ok(), self.rest, self.word()?);
        if !matches!(operator, "<<" | "<<-") {
            return Ok(Some(Redirect { descriptor, operator, target }));
        }
        let (body, delimiter) = (Rc::default(), self.since(start).replace(['\'', '"', '\\'], ""));
        let (expands, strips_tabs) = (delimiter == self.since(start), operator == "<<-");
        self.state.heredocs.push(Heredoc { body: Rc::clone(&body), delimiter, expands, strips_tabs });
        Ok(Some(Redirect { descriptor, operator: "<<<", target: vec![Segment::Heredoc(body)] }))
    }

    /// Takes the end of a line, and the bodies of the heredocs that were opened on it.
    fn newline(&mut self) -> bool {
        if !self.eat("\n") {
            return false;
        }
        for heredoc in mem::take(&mut self.state.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let body = if heredoc.expands { Segment::Double(self.expanding(&text)) } else { Segment::Quoted(text) };
            _ = heredoc.body.set(body);
        }
        true
    }

    fn heredoc_text(&mut self, Heredoc { delimiter, strips_tabs, .. }: &Heredoc) -> String {
        let mut text = String::new();
        while !self.rest.is_empty() {
            self.take_while(|c| *strips_tabs && c == '\t');
            let closes = |after: &&str| self.state.in_substitution && after.starts_with(')');
            if let Some(after) = self.rest.strip_prefix(delimiter).filter(closes) {
                self.rest = after;
                break;
            }
            let line = self.take_until('\n');
            self.eat("\n");
            if line.trim_end_matches('\r') == delimiter {
                break;
            }
            text.extend([line, "\n"]);
        }
        text
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.newline() {
            self.skip_blanks();
        }
    }

    fn at_word(&self) -> bool {
        self.peek().is_some_and(|c| !ends_word(c)) || self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    /// The next word as it is written, which is how a keyword is known.
    fn next_word(&self) -> &'a str {
        self.rest.split(ends_word).next().unwrap_or_default()
    }

    fn keyword(&mut self, word: &str) -> bool {
        let is_next = self.rest.starts_with(word) && self.next_word() == word && self.eat(word);
        self.skip_blanks();
        is_next
    }

    fn count_part(&mut self) -> Result<(), Cause> {
        self.state.parts += 1;
        if self.state.parts > MAX_PARTS { Err(Cause::TooCostly) } else { Ok(()) }
    }
}

/// Whether `word`, where a command starts, is a keyword that opens something.
fn is_opener(word: &str) -> bool {
    matches!(word, "{" | "[[" | "!" | "if" | "case" | "for" | "select" | "while" | "until" | "function")
}
