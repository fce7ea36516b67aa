//! The calls in inline code that matter: deletes, shell-outs, SQL and printing.

use std::ops::Range;

use super::lex::Token;
use super::{Language, Script, value};
use crate::shell::foreign::text::{Segment, Text, command, print};
use crate::words::Words;

const DELETES: Words = Words(
    "rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree rimraf rimrafSync \
    emptyDir emptyDirSync",
);
const DELETES_IF_RECURSIVE: Words = Words("rm rmSync rmdir rmdirSync remove removeSync unlink unlinkSync");
const SHELL_OUTS: Words = Words(
    "system popen shell_exec passthru execSync execFile execFileSync spawnSync check_call \
    check_output Popen getoutput getstatusoutput capture2 capture3",
);
const PRINTS: Words = Words("print pprint puts p pp say echo print_r var_dump printf");
/// The most tokens that the object of a method is looked for in.
const MAX_RECEIVER: usize = 64;

#[derive(Clone, Copy)]
enum Effect {
    ShellOut,
    Print,
    ChangeFolder,
    Query,
    DeleteTree,
    /// Of one file, unless an argument says `recursive`.
    Delete,
}

impl Script<'_> {
    /// The bash for the call whose name is at `at`.
    pub(super) fn effect(&mut self, at: usize) -> Option<String> {
        let name = self.aliases.get(self.name(at)).copied().unwrap_or(self.name(at));
        let effect = self.classify(name, at)?;
        let range = self.arguments_of(at).unwrap_or(at..at);
        let arguments = self.split(range.clone());
        let first = arguments.first().filter(|first| !self.is(first.start + 1, '=')).cloned();
        match effect {
            Effect::ShellOut => (!arguments.is_empty()).then(|| self.shell_out(name, &arguments)),
            Effect::Print => self.printing(&arguments),
            Effect::ChangeFolder => Some(command("cd", &self.values(first?))),
            Effect::Query => Some(command("sql", &self.values(first?))),
            Effect::DeleteTree => {
                let named = self.option(range, "path").filter(|_| first.is_none()).map(|at| self.until(at, ","));
                let target =
                    first.or(named).or_else(|| self.receiver(at).filter(|_| self.language == Language::Ruby))?;
                Some(command("rm -r", &self.values(target)))
            }
            Effect::Delete => {
                let recurses =
                    self.option(range, "recursive").is_some_and(|at| !Words("false FALSE").has(self.name(at)));
                let unlinks = name.starts_with("unlink") || self.name(at.wrapping_sub(2)) == "os";
                let target = first.or_else(|| self.receiver(at)).filter(|_| recurses || unlinks)?;
                Some(command(if recurses { "rm -r" } else { "rm" }, &self.values(target)))
            }
        }
    }

    fn classify(&self, name: &str, at: usize) -> Option<Effect> {
        let (previous, before) = (at.wrapping_sub(1), at.wrapping_sub(2));
        if name.is_empty() || Words("def function sub").has(self.name(previous)) {
            return None;
        }
        let is_method = self.is(previous, '.');
        let owner = if is_method { self.name(before) } else { "" };
        let is_shell_out = match name {
            "system" => !is_method || Words("os Kernel Bun").has(owner) || self.is(before, ')'),
            "execute" => owner == "os",
            "run" | "call" => self.starts_processes && (!is_method || Words("subprocess sp").has(owner)),
            "exec" | "spawn" if self.language == Language::JavaScript => {
                self.starts_processes && self.tokens.get(before) != Some(&Token::Pattern)
            }
            "exec" | "spawn" => self.language != Language::Python && !is_method,
            _ => SHELL_OUTS.has(name),
        };
        Some(match name {
            _ if is_shell_out => Effect::ShellOut,
            _ if !is_method && PRINTS.has(name) || Words("console stdout stderr pprint").has(owner) => Effect::Print,
            "chdir" => Effect::ChangeFolder,
            "execute" | "executescript" | "query" if is_method && !self.has_scratch_database => Effect::Query,
            "remove" | "removeSync" if self.has_fs_extra => Effect::DeleteTree,
            _ if DELETES.has(name) || owner == "rimraf" => Effect::DeleteTree,
            _ if DELETES_IF_RECURSIVE.has(name) => Effect::Delete,
            _ => return None,
        })
    }

    /// The expression whose method is named at `method`: `Path("a")` in `Path("a").unlink()`.
    fn receiver(&self, method: usize) -> Option<Range<usize>> {
        let dot = method.checked_sub(1).filter(|&dot| self.is(dot, '.'))?;
        let mut depth = 0_usize;
        let inside = (0..dot).rev().take(MAX_RECEIVER).take_while(|&at| {
            let was_inside = depth > 0;
            depth = (depth + usize::from(self.is(at, ')'))).saturating_sub(usize::from(self.is(at, '(')));
            was_inside || depth > 0 || self.is(at, '.') || !self.name(at).is_empty()
        });
        Some(inside.last()?..dot)
    }

    fn arguments_of(&mut self, at: usize) -> Option<Range<usize>> {
        if self.is(at + 1, '(') {
            return Some(at + 2..self.after(at + 1) - 1);
        }
        let needs_parentheses = matches!(self.language, Language::Python | Language::JavaScript);
        (!needs_parentheses).then(|| self.until(at + 1, "")).filter(|range| !range.is_empty())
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
            Language::JavaScript => !Words("exec execSync").has(name),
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
            Segment::Variable(name) => !Words("PWD TMPDIR HOME").has(name),
            Segment::Output(bash) => bash != value::TEMPORARY,
            _ => false,
        });
        let outside: Vec<Text> = outside.map(Text::from).collect();
        (!outside.is_empty()).then(|| print(&outside))
    }
}
