//! PowerShell's statements and pipelines.

mod cmdlet;
mod launch;
mod value;

use super::text::{Text, command, print};
use crate::shell::Cause;
use crate::shell::scanner::Scanner;
use crate::words::Words;
use cmdlet::CmdletArgument::{Block, Values};
use cmdlet::CmdletCall;
pub use launch::script;

/// Each is held several times over on its way to bash.
const MAX_ARGUMENTS: usize = 100_000;

type Bash = Result<String, Cause>;

/// The bash for as much as could be read, and the rest with the reason why it could not.
pub fn translate(source: &str) -> (String, Option<(&str, Cause)>) {
    let mut parser = PowerShellParser { rest: source, depth: 0, state: PowerShell };
    let mut bash = String::new();
    while parser.skip_separators() {
        let start = parser.rest;
        match parser.statement() {
            Ok(line) => bash.extend([&line, "\n"]),
            Err(cause) => return (bash, Some((start, cause))),
        }
    }
    (bash, None)
}

struct PowerShell;

type PowerShellParser<'a> = Scanner<'a, PowerShell>;

impl PowerShellParser<'_> {
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && c != '\n');
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>").map_or("", |(_, after)| after);
            } else if self.eat("#") {
                self.take_until('\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    /// Whether anything is left.
    fn skip_separators(&mut self) -> bool {
        self.skip_lines();
        while self.eat(";") {
            self.skip_lines();
        }
        !self.rest.is_empty()
    }

    fn at_stage_end(&mut self) -> bool {
        self.skip_blanks();
        self.rest.is_empty() || self.rest.starts_with(['\n', ';', '|', ')', '}', '&'])
    }

    /// Takes the next word, also from a later line, if it is one of `keywords`.
    fn keyword(&mut self, keywords: &str) -> Option<String> {
        let start = self.rest;
        self.skip_lines();
        let word = self.take_while(|c| c.is_alphanumeric() || "-_./\\".contains(c)).to_lowercase();
        if !Words(keywords).has(&word) {
            self.rest = start;
            return None;
        }
        self.skip_blanks();
        Some(word)
    }

    fn group(&mut self, open: &str, close: &str) -> Bash {
        self.skip_lines();
        self.expect(open).and_then(|()| self.statements(close))
    }

    fn block(&mut self) -> Bash {
        self.group("{", "}")
    }

    fn statements(&mut self, close: &str) -> Bash {
        let lines = self.each_before(close, Self::statement)?;
        Ok(if lines.is_empty() { ":".to_owned() } else { lines.join("\n") })
    }

    /// What `read` makes of each statement up to `close`.
    fn each_before<T>(&mut self, close: &str, read: fn(&mut Self) -> Result<T, Cause>) -> Result<Vec<T>, Cause> {
        self.nested(|parser| {
            let (mut items, mut start) = (Vec::new(), "");
            while parser.skip_separators() && parser.rest.len() != start.len() {
                if parser.eat(close) {
                    return Ok(items);
                }
                start = parser.rest;
                items.push(read(parser)?);
            }
            Err(Cause::Syntax)
        })
    }

    /// What a condition yields is tested, not shown.
    fn condition(&mut self) -> Bash {
        Ok(format!("{{ {}\n}} >/dev/null", self.group("(", ")")?))
    }

    fn statement(&mut self) -> Bash {
        const KEYWORDS: &str = "if foreach for while do try function filter switch param exit return throw";
        match self.keyword(KEYWORDS).as_deref() {
            Some("if") => self.conditional(),
            Some("foreach") => self.each(),
            Some("for" | "while") => Ok(format!("while {}; do {}\ndone", self.condition()?, self.block()?)),
            Some("do") => {
                let body = self.block()?;
                self.keyword("while until").ok_or(Cause::Syntax)?;
                Ok(format!("{body}\n{}", self.condition()?))
            }
            Some("try") => self.attempt(),
            Some("function" | "filter") => {
                let name = self.take_while(|c| c.is_alphanumeric() || "-_".contains(c)).to_lowercase();
                self.take_until('{');
                Ok(format!("function {} {{ {}\n}}", Text::from(name.as_str()).bash(), self.block()?))
            }
            Some("switch") => Ok(format!("{}\nif [[ _ ]]; then {}\nfi", self.condition()?, self.block()?)),
            Some("param") => self.group("(", ")").map(|_| ":".to_owned()),
            Some("exit") => Ok(command("exit", &self.expression()?.0)),
            Some("throw") => Ok(print(&self.expression()?.0) + "\nexit 1"),
            Some(_) if self.at_stage_end() => Ok("return".to_owned()),
            _ => self.assignment().unwrap_or_else(|| self.chain()),
        }
    }

    fn conditional(&mut self) -> Bash {
        let mut bash = format!("if {}; then {}\n", self.condition()?, self.block()?);
        while let Some(keyword) = self.keyword("elseif else") {
            bash += &match keyword.as_str() {
                "else" => format!("else {}\n", self.block()?),
                _ => format!("elif {}; then {}\n", self.condition()?, self.block()?),
            };
        }
        Ok(bash + "fi")
    }

    fn each(&mut self) -> Bash {
        self.take_while(|c| c == '(' || c == '$' || c.is_whitespace());
        let name = self.variable_name().ok_or(Cause::Syntax)?;
        self.keyword("in").ok_or(Cause::Syntax)?;
        let items = self.parenthesised()?.into_iter().map(Text::with_slashes);
        Ok(format!("{}; do {}\ndone", command(&format!("for {name} in"), items), self.block()?))
    }

    fn attempt(&mut self) -> Bash {
        let mut bash = format!("{{ {}\n}}", self.block()?);
        while let Some(keyword) = self.keyword("catch finally") {
            self.take_until('{');
            bash += &format!("{} {{ {}\n}}", if keyword == "catch" { " ||" } else { "\n" }, self.block()?);
        }
        Ok(bash)
    }

    fn assignment(&mut self) -> Option<Bash> {
        let start = self.rest;
        if self.eat("[") {
            self.take_while(|c| c.is_alphanumeric() || "[].".contains(c));
        }
        let name = self.eat("$").then(|| self.variable_name()).flatten();
        let member = self.take_while(|c| c.is_alphanumeric() || "._[]'\"".contains(c));
        self.skip_blanks();
        let Some((name, operator)) = name.zip(self.eat_any(&["=", "+="])) else {
            self.rest = start;
            return None;
        };
        self.skip_lines();
        let name = if member.is_empty() { &name } else { "_member" };
        let items = self.nested(Self::yielded).map(|values| command("", values.into_iter().map(Text::with_slashes)));
        Some(items.map(|items| format!("{name}{operator}({items} )")))
    }

    /// The values of one statement.
    fn yielded(&mut self) -> Result<Vec<Text>, Cause> {
        if let Some(bash) = self.assignment() {
            return Ok(vec![Text::output(bash?)]);
        }
        if !self.at_expression() {
            return Ok(vec![Text::output(self.statement()?)]);
        }
        let (values, test) = self.expression()?;
        if self.rest.starts_with('|') {
            return Ok(vec![Text::output(self.pipeline(Some(print(&values)))?)]);
        }
        Ok(test.map_or(values, |test| vec![Text::unknown().then(Text::output(test))]))
    }

    fn chain(&mut self) -> Bash {
        let mut bash = self.pipeline(None)?;
        while let Some(link) = self.eat_any(&["&&", "||"]) {
            self.skip_lines();
            bash.extend([" ", link, " ", &self.pipeline(None)?]);
        }
        if self.eat("&") { Ok(format!("{{ {bash} & }}")) } else { Ok(bash) }
    }

    fn pipeline(&mut self, first: Option<String>) -> Bash {
        let mut bash = first.map_or_else(|| self.stage(false), Ok)?;
        while self.at_pipe() && self.eat("|") {
            self.skip_lines();
            bash.extend([" | ", &self.stage(true)?]);
        }
        Ok(bash)
    }

    fn at_pipe(&self) -> bool {
        self.rest.starts_with('|') && !self.rest.starts_with("||")
    }

    fn stage(&mut self, is_fed: bool) -> Bash {
        let is_call = self.eat("&") || self.eat(". ");
        if self.at_stage_end() {
            return Err(Cause::Syntax);
        }
        let mut redirections = String::new();
        if !is_call && self.at_expression() {
            let (values, test) = self.expression()?;
            while self.redirection(&mut redirections)? {}
            return Ok(test.unwrap_or_else(|| print(&values)) + &redirections);
        }
        let mut arguments = Vec::new();
        while !self.at_stage_end() {
            if arguments.len() > MAX_ARGUMENTS {
                return Err(Cause::TooCostly);
            } else if !self.redirection(&mut redirections)? {
                arguments.push(self.argument()?);
            }
        }
        let is_piped = self.at_pipe() || self.depth > 0;
        let bash = match arguments.split_first() {
            Some((Values(name), arguments)) => {
                CmdletCall { arguments, is_fed, is_piped }.equivalent(name.first().unwrap_or(&Text::unknown()))
            }
            Some((Block(bash, _), _)) => format!("{{ {bash}\n}}"),
            _ => ":".to_owned(),
        };
        Ok(bash + &redirections)
    }

    fn at_redirection(&self) -> bool {
        self.rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '*').unwrap_or(self.rest).starts_with('>')
    }

    fn redirection(&mut self, bash: &mut String) -> Result<bool, Cause> {
        self.skip_blanks();
        if !self.at_redirection() {
            return Ok(false);
        }
        let operator = self.take_until('>').replace('*', "&") + self.take_while(|c| c == '>');
        if self.eat("&1") {
            bash.push_str(" 2>&1");
            return Ok(true);
        }
        self.skip_blanks();
        let target = if self.eat("$null") { "/dev/null".to_owned() } else { cmdlet::path(&self.word()?[0]).bash() };
        bash.extend([" ", &operator, " ", &target]);
        Ok(true)
    }
}
