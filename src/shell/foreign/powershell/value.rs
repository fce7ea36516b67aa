//! PowerShell's strings, variables, expressions and arguments.

use super::cmdlet::CmdletArgument::{self, Block, Flag, Values};
use super::cmdlet::path;
use super::{PowerShell, PowerShellParser};
use crate::shell::foreign::text::{Text, command, windows_variable};
use crate::shell::syntax::is_name_part;
use crate::shell::{Cause, Part};
use crate::words::Words;

/// Members that leave a path or a value as it is.
const TRANSPARENT: Words = Words("fullname path providerpath pspath value content tostring trim");

impl<'a> PowerShellParser<'a> {
    pub(super) fn at_expression(&self) -> bool {
        let number = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        self.rest.starts_with(['$', '"', '\'', '(', '[', '@', '!', '-', '{'])
            || number.len() < self.rest.len() && !number.starts_with(char::is_alphabetic)
    }

    /// The values of an expression, or the bash test that it is if it has other operators than `+` and `,`.
    pub(super) fn expression(&mut self) -> Result<(Vec<Text>, Option<String>), Cause> {
        let mut values: Vec<Text> = Vec::new();
        let mut is_test = false;
        let mut blocks = String::new();
        while !self.at_stage_end() && !self.at_redirection() {
            let joins = self.eat("+");
            self.skip_blanks();
            match self.argument()? {
                Values(more) => {
                    let mut more = more.into_iter();
                    if let Some(last) = values.last_mut().filter(|_| joins) {
                        last.append(&more.next().unwrap_or_default());
                    }
                    values.extend(more);
                }
                Flag(flag, _) if flag.eq_ignore_ascii_case("-join") => {}
                Flag(flag, _) => {
                    is_test = true;
                    values.push(flag.to_lowercase().into());
                }
                Block(bash, _) => blocks += &format!("; {{ {bash}\n}}"),
            }
        }
        let test = (is_test || !blocks.is_empty()).then(|| format!("{{ {} ]]{blocks}; }}", command("[[ ", &values)));
        Ok((values, test))
    }

    pub(super) fn argument(&mut self) -> Result<CmdletArgument, Cause> {
        let start = self.rest;
        if self.rest.starts_with('{') {
            let bash = self.block()?;
            let first_string = self.since(start).split(['\'', '"']).nth(1).map(Text::from);
            return Ok(Block(bash, first_string));
        }
        if self.eat("-") {
            let flag = format!("-{}", self.take_while(char::is_alphabetic));
            if flag.len() > 1 && self.eat(":") {
                self.skip_blanks();
                return Ok(Flag(flag, Some(self.list()?)));
            } else if flag.len() > 1 && !self.rest.starts_with(|c: char| !c.is_whitespace() && !";|)}(".contains(c)) {
                return Ok(Flag(flag, None));
            }
            self.rest = start;
        }
        self.list().map(Values)
    }

    fn list(&mut self) -> Result<Vec<Text>, Cause> {
        let mut values = Vec::with_capacity(1);
        loop {
            values.extend(self.word()?);
            self.skip_blanks();
            if !self.eat(",") {
                return Ok(values);
            }
            self.skip_lines();
        }
    }

    /// One word, or the items of an array. There is always one at least.
    pub(super) fn word(&mut self) -> Result<Vec<Text>, Cause> {
        let start = self.rest.len();
        let mut word = Text::default();
        if self.eat("(") || self.eat("@(") {
            let mut values = self.parenthesised()?.into_iter();
            let first = self.members(values.next().unwrap_or_default())?;
            return Ok([first].into_iter().chain(values).collect());
        } else if self.eat("@{") {
            return Ok(vec![Text::unknown().then(Text::output(self.statements("}")?))]);
        } else if ["!$", "!(", "!!"].iter().any(|negation| self.rest.starts_with(negation)) && self.eat("!") {
            return self.truth();
        } else if self.rest.starts_with('[') {
            let cast = self.take_while(|c| c.is_alphanumeric() || "[].".contains(c));
            if Words("[bool] [boolean]").has(&cast.to_lowercase()) && self.rest.starts_with(['$', '(']) {
                return self.truth();
            } else if self.eat("::") {
                word = self.member(Text::unknown())?;
                word = self.members(word)?;
            }
        }
        while let Some(c) = self.peek().filter(|c| !c.is_whitespace() && !";|&,(){}".contains(*c)) {
            self.next_char();
            let piece = match c {
                '@' if self.eat("'") => self.through("\n'@")?.trim_start().into(),
                '@' if self.eat("\"") => {
                    let rest = self.through("\n\"@")?.trim_start();
                    PowerShellParser { rest, depth: self.depth, state: PowerShell }.expanding(None)?
                }
                '@' if self.eat("{") => format!("@{{{}}}", self.through("}")?).into(),
                '\'' => self.verbatim()?,
                '"' => self.expanding(Some('"'))?,
                '$' => {
                    let value = self.dollar()?;
                    self.members(value)?
                }
                _ => {
                    word.push_char(if c == '`' { self.next_char().unwrap_or(c) } else { c });
                    continue;
                }
            };
            word = word.then(piece);
        }
        if self.rest.len() == start { Err(Cause::Syntax) } else { Ok(vec![word]) }
    }

    /// A word of which only its truth is left.
    fn truth(&mut self) -> Result<Vec<Text>, Cause> {
        Ok(vec![unshown(self.nested(Self::word)?)])
    }

    /// The values up to the closing parenthesis.
    pub(super) fn parenthesised(&mut self) -> Result<Vec<Text>, Cause> {
        Ok(self.each_before(")", Self::yielded)?.into_iter().flatten().collect())
    }

    fn verbatim(&mut self) -> Result<Text, Cause> {
        let mut text = Text::from(self.through("'")?);
        while self.eat("'") {
            text.push_char('\'');
            text.push_str(self.through("'")?);
        }
        Ok(text)
    }

    fn expanding(&mut self, close: Option<char>) -> Result<Text, Cause> {
        let mut text = Text::default();
        loop {
            match self.next_char() {
                Some('"') if close.is_some() && self.eat("\"") => text.push_char('"'),
                next if next == close => return Ok(text),
                None => return Err(Cause::Syntax),
                Some('`') => text.push_char(self.next_char().map_or('`', |c| if c == 'n' { '\n' } else { c })),
                Some('$') => text = text.then(self.dollar()?),
                Some(c) => text.push_char(c),
            }
        }
    }

    fn dollar(&mut self) -> Result<Text, Cause> {
        if self.eat("(") {
            return Ok(Text::join(&self.parenthesised()?, ""));
        }
        let variable = |name: String| Text::from(Part::Variable(name));
        Ok(match self.variable_name() {
            None if self.eat("?") => Text::unknown(),
            None => "$".into(),
            Some(name) => match name.as_str() {
                "true" | "false" => name.as_str().into(),
                "null" => Text::default(),
                "lastexitcode" => variable("?".to_owned()),
                "home" | "pwd" => variable(name.to_uppercase()),
                "psitem" => variable("_".to_owned()),
                _ => variable(name + "[@]"),
            },
        })
    }

    /// The name after a `$`: in capitals for the environment, and otherwise in small letters.
    pub(super) fn variable_name(&mut self) -> Option<String> {
        let braced = self.eat("{");
        let mut name = self.take_while(is_name_part).to_lowercase();
        if Words("env script global local using").has(&name) && self.eat(":") {
            let scoped = self.take_while(is_name_part);
            name = match windows_variable(scoped).parts.pop() {
                Some(Part::Variable(variable)) if name == "env" => variable,
                _ => scoped.to_lowercase(),
            };
        }
        if braced {
            self.take_until('}');
            self.eat("}");
        }
        (!name.is_empty()).then_some(name)
    }

    fn members(&mut self, mut value: Text) -> Result<Text, Cause> {
        while self.rest.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            self.eat(".");
            value = self.member(value)?;
        }
        Ok(value)
    }

    fn member(&mut self, owner: Text) -> Result<Text, Cause> {
        let name = self.take_while(char::is_alphanumeric).to_lowercase();
        let args = if self.eat("(") { self.parenthesised()? } else { Vec::new() };
        let on = |program: &str, target: &Text| Text::output(command(program, [&path(target)]));
        Ok(match (name.as_str(), args.as_slice()) {
            ("delete", [target, recursive]) if recursive.head() == "true" => on("rm -r", target),
            ("delete", [recursive]) if recursive.head() == "true" => on("rm -r", &owner),
            ("readalltext" | "readalllines", [file, ..]) => on("cat", file),
            ("downloadstring", [address]) => on("curl", address),
            ("getenvironmentvariable", [name, ..]) => windows_variable(name.head()),
            ("getenvironmentvariables", _) => Text::output("env"),
            ("gettemppath", _) => Text::variable("TMPDIR").child(Text::default()),
            ("newguid" | "getrandomfilename", _) => Text::variable("RANDOM"),
            ("combine", [folder, name]) => folder.clone().child(name.clone()),
            _ if TRANSPARENT.has(&name) => owner,
            _ => unshown(args.into_iter().chain([owner])),
        })
    }
}

/// An unknown value, for which the commands in these values still run.
fn unshown(values: impl IntoIterator<Item = Text>) -> Text {
    const SILENCE: &str = "\n} >/dev/null";
    const MOST_COMMANDS: usize = 64;
    let silenced = values.into_iter().flat_map(|value| value.parts).filter_map(|part| match part {
        Part::Output(bash) if bash.ends_with(SILENCE) => Some(bash),
        Part::Output(bash) => Some(format!("{{ {bash}{SILENCE}")),
        _ => None,
    });
    silenced.take(MOST_COMMANDS).map(Text::output).fold(Text::unknown(), Text::then)
}
