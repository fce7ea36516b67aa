//! Code given on an interpreter's command line: its recursive deletes, its shell-outs and what it prints.

mod lex;
mod value;

use std::collections::HashMap;
use std::ops::Range;

use super::super::options::{Options, lists};
use super::super::{MAX_BYTES, Word};
use super::text::{Segment, Text, command, print};
use lex::Token;

const DELETES: &str = "rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree rimraf rimrafSync \
    emptyDir emptyDirSync";
const DELETES_IF_RECURSIVE: &str = "rm rmSync rmdir rmdirSync remove removeSync";
const SHELL_OUTS: &str = "system popen shell_exec passthru execSync execFile execFileSync spawnSync check_call \
    check_output Popen getoutput getstatusoutput capture2 capture3";
const PRINTS: &str = "print pprint puts p pp say echo print_r var_dump printf";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

pub enum Code {
    Given(Word),
    OnInput,
}

/// Where `program` gets its code, if it is an interpreter and the code is not a file.
pub fn code(program: &str, args: &[Word]) -> Option<(Language, Code)> {
    let (language, inline, valued) = match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" => (Language::Python, "-c", "-c -m -W -X"),
        "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => {
            (Language::JavaScript, "-e -p -pe --eval --print", "-e -p -pe --eval --print -r --require --import")
        }
        "ruby" => (Language::Ruby, "-e", "-e -r -I"),
        "perl" => (Language::Perl, "-e -E", "-e -E -M -m -I"),
        "php" => (Language::Php, "-r", "-r -d"),
        _ => return None,
    };
    let mut options = Options::leading(args, valued);
    let mut lines: Vec<Word> = options.values(inline).cloned().collect();
    if program == "deno" && options.operands.first().is_some_and(|first| first.head() == "eval") {
        options.skip_operand("");
        lines.extend(options.operands.first().cloned());
    }
    if lines.is_empty() {
        let reads_input = options.operands.is_empty() || args.iter().any(|arg| arg.head() == "-");
        return (reads_input && !options.has("-m")).then_some((language, Code::OnInput));
    }
    let mut code = Word::join(&lines, "\n");
    if language == Language::JavaScript && options.has("-p -pe --print") {
        code = Word::join(&["console.log(".into(), code, ")".into()], "\n");
    }
    Some((language, Code::Given(code)))
}

pub fn translate(source: &str, language: Language) -> String {
    let tokens = lex::tokens(source, language);
    let mut script = Script {
        closers: closers(&tokens),
        tokens: &tokens,
        language,
        starts_processes: source.contains("subprocess") || source.contains("child_process") || source.contains("Bun."),
        has_fs_extra: source.contains("fs-extra"),
        variables: HashMap::new(),
        depth: 0,
        fuel: 4 * MAX_BYTES,
    };
    let mut bash = String::new();
    for at in 0..tokens.len() {
        script.bind(at);
        bash.extend(script.effect(at).into_iter().map(|line| line + "\n"));
    }
    bash
}

struct Script<'t> {
    tokens: &'t [Token<'t>],
    /// For each opening bracket the position of its partner, and for any other token its own.
    closers: Vec<usize>,
    language: Language,
    starts_processes: bool,
    has_fs_extra: bool,
    variables: HashMap<&'t str, Vec<Text>>,
    depth: usize,
    fuel: usize,
}

fn closers(tokens: &[Token]) -> Vec<usize> {
    let mut closers: Vec<_> = (0..tokens.len()).collect();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Mark('(' | '[' | '{') => open.push(at),
            Token::Mark(')' | ']' | '}') => open.pop().into_iter().for_each(|opener| closers[opener] = at),
            _ => {}
        }
    }
    closers
}

impl<'t> Script<'t> {
    fn name(&self, at: usize) -> &'t str {
        if let Some(Token::Name(name)) = self.tokens.get(at) { name.trim_start_matches('$') } else { "" }
    }

    fn is(&self, at: usize, mark: char) -> bool {
        self.tokens.get(at) == Some(&Token::Mark(mark))
    }

    /// The position after this token, or after the group that it opens.
    fn after(&self, at: usize) -> usize {
        self.closers.get(at).unwrap_or(&at) + 1
    }

    /// From `start` to the end of the statement or to one of `stops`.
    fn until(&mut self, start: usize, stops: &str) -> Range<usize> {
        let mut end = start;
        while self.spend(1) {
            match self.tokens.get(end) {
                None | Some(Token::Mark(';' | '\n' | ')' | ']' | '}')) => break,
                Some(Token::Mark(mark)) if stops.contains(*mark) => break,
                Some(Token::Name("for" | "as")) => break,
                Some(Token::Name("if" | "unless")) if self.language != Language::Python => break,
                _ => end = self.after(end),
            }
        }
        start..end
    }

    fn spend(&mut self, cost: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    /// Notes an assignment or a loop variable. One that gets two values is unknown, whichever branch is taken.
    fn bind(&mut self, at: usize) {
        let (name, previous) = (self.name(at), at.wrapping_sub(1));
        if name.is_empty() || self.is(previous, '.') {
            return;
        }
        let is_keyword_argument =
            self.language == Language::Python && (self.is(previous, '(') || self.is(previous, ','));
        let value = match self.name(at + 1) {
            _ if self.is(at + 1, '=') && !is_keyword_argument => self.until(at + 2, ","),
            _ if self.tokens.get(at + 1) == Some(&Token::Operator("+=")) => at..at,
            "in" | "of" => self.until(at + 2, ":{"),
            _ if name == "with" && self.name(self.until_as(at)) == "as" => {
                let end = self.until_as(at);
                let values = self.values(at + 1..end);
                self.variables.insert(self.name(end + 1), values);
                return;
            }
            _ => return,
        };
        let values = self.values(value);
        let conflicts = self.variables.get(name).is_some_and(|old| *old != values);
        self.variables.insert(name, if conflicts { vec![Text::unknown()] } else { values });
    }

    fn until_as(&self, with: usize) -> usize {
        let positions = std::iter::successors(Some(with), |&at| Some(self.after(at)));
        positions.take(16).find(|&at| self.name(at) == "as").unwrap_or(with)
    }

    fn arguments_of(&mut self, at: usize) -> Option<Range<usize>> {
        if self.is(at + 1, '(') {
            return Some(at + 2..self.after(at + 1) - 1);
        }
        let needs_parentheses = matches!(self.language, Language::Python | Language::JavaScript);
        (!needs_parentheses).then(|| self.until(at + 1, "")).filter(|range| !range.is_empty())
    }

    /// The bash for the call whose name is at `at`.
    fn effect(&mut self, at: usize) -> Option<String> {
        let (name, previous) = (self.name(at), at.wrapping_sub(1));
        if name.is_empty() || lists("def function sub", self.name(previous)) {
            return None;
        }
        let is_method = self.is(previous, '.');
        let owner = if is_method { self.name(at.wrapping_sub(2)) } else { "" };
        let is_shell_out = match name {
            "system" => !is_method || lists("os Kernel", owner) || self.is(at.wrapping_sub(2), ')'),
            "run" | "call" => self.starts_processes && (!is_method || lists("subprocess sp", owner)),
            "exec" | "spawn" if self.language == Language::JavaScript => {
                self.starts_processes && self.tokens.get(at.wrapping_sub(2)) != Some(&Token::Pattern)
            }
            "exec" | "spawn" => self.language != Language::Python && !is_method,
            _ => lists(SHELL_OUTS, name),
        };
        let is_print = !is_method && lists(PRINTS, name) || lists("console stdout stderr pprint", owner);
        let is_delete =
            lists(DELETES, name) || owner == "rimraf" || self.has_fs_extra && lists("remove removeSync", name);
        if !(is_shell_out || is_print || is_delete || lists(DELETES_IF_RECURSIVE, name) || name == "chdir") {
            return None;
        }
        let range = self.arguments_of(at)?;
        let arguments = self.split(range.clone());
        let first = arguments.first()?.clone();
        if is_shell_out {
            Some(self.shell_out(name, &arguments))
        } else if is_print {
            self.printing(&arguments)
        } else if name == "chdir" {
            Some(command("cd", &self.values(first)))
        } else {
            let recurses = self.option(range, "recursive").is_some_and(|at| self.name(at) != "false");
            (is_delete || recurses).then(|| command("rm -r", &self.values(first)))
        }
    }

    /// Where the value of `name=…` or `name: …` starts.
    fn option(&mut self, range: Range<usize>, name: &str) -> Option<usize> {
        let is_key = |script: &Self, at| {
            script.name(at) == name || matches!(&script.tokens[at], Token::Text(key) if key == name)
        };
        self.spend(range.len()).then_some(range)?.find(|&at| is_key(self, at)).map(|at| at + 2)
    }

    fn shell_out(&mut self, name: &str, arguments: &[Range<usize>]) -> String {
        let takes_more = match self.language {
            Language::JavaScript => !lists("exec execSync", name),
            Language::Ruby | Language::Perl => true,
            Language::Python | Language::Php => false,
        };
        let mut words = Vec::new();
        for argument in arguments.iter().take(if takes_more { arguments.len() } else { 1 }) {
            if !self.is(argument.start, '{') && !self.is(argument.start + 1, ':') {
                words.extend(self.values(argument.clone()));
            }
        }
        let line = command(if words.len() == 1 { "sh -c" } else { "command" }, &words);
        let folder = arguments.iter().skip(1).find_map(|argument| self.option(argument.clone(), "cwd"));
        let Some(folder) = folder.map(|start| self.until(start, ",")) else { return line };
        format!("( {}; {line} )", command("cd", &self.values(folder)))
    }

    /// Only what comes from the environment or from a file is worth noting.
    fn printing(&mut self, arguments: &[Range<usize>]) -> Option<String> {
        let values = arguments.iter().flat_map(|argument| self.values(argument.clone()));
        let outside = values.flat_map(|value| value.0).filter(|segment| match segment {
            Segment::Variable(name) => !lists("PWD TMPDIR HOME", name),
            Segment::Output(bash) => bash != value::TEMPORARY,
            _ => false,
        });
        let outside: Vec<Text> = outside.map(Text::from).collect();
        (!outside.is_empty()).then(|| print(&outside))
    }
}
