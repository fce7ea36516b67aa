//! The calls in inline code that matter: deletes, shell-outs, SQL and printing.

use super::ScriptLanguage::{JavaScript, Perl, Php, Python, Ruby};
use super::lex::InlineLexeme::{self, Group, Literal, Mark, Name};
use super::{Lexemes, Script, value};
use crate::shell::Part;
use crate::shell::foreign::text::{Text, command, print};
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

impl<'t> Script<'t> {
    /// The bash for a call of `name`, which stands between `before` and `after`.
    pub(super) fn effect(&mut self, name: &str, before: Lexemes<'t>, after: Lexemes<'t>) -> Option<String> {
        let receiver = match before {
            [.., Name("def" | "function" | "sub")] => return None,
            [rest @ .., Mark(".")] => Some(receiver(rest)),
            _ => None,
        };
        let owner = if let Some([.., Name(owner)]) = receiver { owner } else { "" };
        let program = match name {
            _ if self.is_shell_out(name, before) => return self.shell_out(name, after),
            _ if receiver.is_none() && PRINTS.has(name) => return self.printing(after),
            _ if Words("console stdout stderr pprint").has(owner) => return self.printing(after),
            "chdir" => "cd",
            "execute" | "executescript" | "query" if receiver.is_some() && !self.has_scratch_database => "sql",
            "remove" | "removeSync" if self.has_fs_extra => "rm -r",
            _ if DELETES.has(name) || owner == "rimraf" => "rm -r",
            _ if !DELETES_IF_RECURSIVE.has(name) => return None,
            _ if self.recurses(after) => "rm -r",
            _ => (name.starts_with("unlink") || owner == "os").then_some("rm")?,
        };
        let arguments = self.arguments(after);
        let takes_receiver = DELETES_IF_RECURSIVE.has(name) || DELETES.has(name) && self.language == Ruby;
        let first = value::split(arguments).next().filter(|first| !value::is_named(first));
        let target = first.or_else(|| self.option(arguments, "path")).or(receiver.filter(|_| takes_receiver))?;
        Some(command(program, self.values(target)))
    }

    fn is_shell_out(&self, name: &str, before: Lexemes) -> bool {
        let owner = if let [.., owner, Mark(".")] = before { Some(owner) } else { None };
        match name {
            "system" => matches!(owner, None | Some(Name("os" | "Kernel" | "Bun") | Group('(', _))),
            "execute" => owner == Some(&Name("os")),
            "run" | "call" => self.starts_processes && matches!(owner, None | Some(Name("subprocess" | "sp"))),
            "exec" | "spawn" if self.language == JavaScript => {
                self.starts_processes && owner != Some(&InlineLexeme::Pattern)
            }
            "exec" | "spawn" => self.language != Python && owner.is_none(),
            _ => SHELL_OUTS.has(name),
        }
    }

    fn arguments(&mut self, after: Lexemes<'t>) -> Lexemes<'t> {
        match (after, self.language) {
            ([Group('(', arguments), ..], _) => arguments,
            (_, Python | JavaScript) => &[],
            _ => self.until(after, ""),
        }
    }

    fn recurses(&mut self, after: Lexemes<'t>) -> bool {
        let arguments = self.arguments(after);
        self.option(arguments, "recursive").is_some_and(|value| !matches!(value, [Name("false" | "FALSE"), ..]))
    }

    /// The value of `name=…` or `name: …`, also inside an object.
    fn option(&mut self, arguments: Lexemes<'t>, name: &str) -> Option<Lexemes<'t>> {
        self.spend(arguments.len()).then_some(arguments)?.iter().enumerate().find_map(|(at, token)| match token {
            Group(_, inside) => self.option(inside, name),
            _ if *token == Name(name) || matches!(token, Literal(key) if key == name) => {
                Some(self.until(arguments.get(at + 2..).unwrap_or_default(), ","))
            }
            _ => None,
        })
    }

    fn shell_out(&mut self, name: &str, after: Lexemes<'t>) -> Option<String> {
        let arguments = Some(self.arguments(after)).filter(|arguments| !arguments.is_empty())?;
        let takes_more = match self.language {
            JavaScript => !Words("exec execSync").has(name),
            Ruby | Perl => true,
            Python | Php => false,
        };
        let given = value::split(arguments).take(if takes_more { usize::MAX } else { 1 });
        let given = given.filter(|argument| !matches!(argument, [Group('{', _), ..] | [_, Mark(":"), ..]));
        let words: Vec<Text> = given.flat_map(|argument| self.values(argument)).collect();
        let line = command(if words.len() == 1 { "sh -c" } else { "command" }, &words);
        let folder = value::split(arguments).skip(1).find_map(|argument| self.option(argument, "cwd"));
        let Some(folder) = folder else { return Some(line) };
        Some(format!("( {}; {line} )", command("cd", self.values(folder))))
    }

    /// Only what comes from the environment or from a file is worth noting.
    fn printing(&mut self, after: Lexemes<'t>) -> Option<String> {
        let values = value::split(self.arguments(after)).flat_map(|argument| self.values(argument));
        let outside = values.flat_map(|value| value.parts).filter(|part| match part {
            Part::Variable(name) => !Words("PWD TMPDIR HOME").has(name),
            Part::Output(bash) => bash != value::TEMPORARY,
            _ => false,
        });
        let outside: Vec<Text> = outside.map(Text::from).collect();
        (!outside.is_empty()).then(|| print(&outside))
    }
}

/// The expression that `tokens` end with: `Path("a")` before the `.unlink()`.
fn receiver<'t>(tokens: Lexemes<'t>) -> Lexemes<'t> {
    let is_part = |token: &&InlineLexeme| matches!(token, Name(_) | Mark(".") | Group('(', _));
    &tokens[tokens.len() - tokens.iter().rev().take(MAX_RECEIVER).take_while(is_part).count()..]
}
