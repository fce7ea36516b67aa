//! Code given on an interpreter's command line: where it is, and the variables that it sets.

mod effect;
mod lex;
mod value;

use std::collections::HashMap;

use super::text::Text;
use crate::shell::options::Options;
use crate::shell::{Cause, MAX_BYTES, Word};
use ScriptLanguage::{JavaScript, Perl, Php, Python, Ruby};
use lex::InlineLexeme::{self, Group, Mark, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptLanguage {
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
pub fn code(program: &str, args: &[Word]) -> Option<(ScriptLanguage, Code)> {
    let (language, inline, valued) = match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" => (Python, "-c", "-c -m -W -X"),
        "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => {
            (JavaScript, "-e -p -pe --eval --print", "-e -p -pe --eval --print -r --require --import")
        }
        "ruby" => (Ruby, "-e", "-e -r -I"),
        "perl" => (Perl, "-e -E", "-e -E -M -m -I"),
        "php" => (Php, "-r", "-r -d"),
        // These write calls, strings and named arguments as Python does.
        "Rscript" | "julia" | "lua" => (Python, "-e", "-e"),
        // Awk spells a shell-out as Perl does, and nothing else in it matters here.
        "awk" | "gawk" | "mawk" => {
            let script = args.iter().find(|arg| arg.head().contains("system("))?;
            return Some((Perl, Code::Given(script.clone())));
        }
        _ => return None,
    };
    let mut options = Options::leading(args, valued);
    if language == Python && options.rest.get(1).is_some_and(|word| word.head() == "shell") {
        // Django's `manage.py shell` takes code as Python itself does.
        options = Options::leading(options.rest.get(2..)?, valued);
    }
    let mut lines: Vec<Word> = options.words(inline).collect();
    if program == "deno" && options.rest.first().is_some_and(|first| first.head() == "eval") {
        options.skip_operand("");
        lines.extend(options.rest.first().cloned());
    }
    if lines.is_empty() {
        let reads_input = options.rest.is_empty() || args.iter().any(|arg| arg.head() == "-");
        return (reads_input && !options.has("-m")).then_some((language, Code::OnInput));
    }
    let mut code = Word::join(&lines, "\n");
    if language == JavaScript && options.has("-p -pe --print") {
        code = Word::join(&["console.log(".into(), code, ")".into()], "\n");
    }
    Some((language, Code::Given(code)))
}

pub fn translate(source: &str, language: ScriptLanguage) -> Result<String, Cause> {
    let tokens = lex::tokens(source, language)?;
    let mentions = |signs: &[&str]| signs.iter().any(|sign| source.contains(sign));
    let mut script = Script {
        language,
        starts_processes: mentions(&["subprocess", "child_process", "Bun."]),
        has_fs_extra: mentions(&["fs-extra"]),
        has_scratch_database: mentions(&[":memory:", "/tmp/", "tempfile"]),
        aliases: HashMap::new(),
        variables: HashMap::new(),
        bash: String::new(),
        fuel: 4 * MAX_BYTES,
    };
    script.scan(&tokens, false);
    Ok(script.bash)
}

type Lexemes<'t> = &'t [InlineLexeme<'t>];

struct Script<'t> {
    language: ScriptLanguage,
    starts_processes: bool,
    has_fs_extra: bool,
    has_scratch_database: bool,
    /// What each name of an `import … as` stands for.
    aliases: HashMap<&'t str, &'t str>,
    variables: HashMap<&'t str, Vec<Text>>,
    bash: String,
    fuel: usize,
}

impl<'t> Script<'t> {
    /// Goes through every token in order, whichever branch or function it is in.
    fn scan(&mut self, tokens: Lexemes<'t>, is_bracketed: bool) {
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            match token {
                Name(name) => {
                    let is_keyword_argument = is_bracketed && self.language == Python;
                    if before.last() != Some(&Mark(".")) && !(is_keyword_argument && value::is_named(&tokens[at..])) {
                        self.bind(name, after);
                    }
                    if let Some(line) = self.effect(self.aliases.get(name).unwrap_or(name), before, after) {
                        self.bash.extend([&line, "\n"]);
                    }
                }
                Group(_, inside) => {
                    self.bind_items(&tokens[at..]);
                    self.scan(inside, true);
                }
                _ => {}
            }
        }
    }

    /// The start of `tokens`, up to the end of the statement or to the mark `stop`.
    fn until(&mut self, tokens: Lexemes<'t>, stop: &str) -> Lexemes<'t> {
        let end = tokens.iter().position(|token| match token {
            _ if !self.spend(1) => true,
            Mark(mark) => [";", "\n", stop].contains(mark),
            Name("if" | "unless") => self.language != Python,
            _ => matches!(token, Name("for" | "as")),
        });
        &tokens[..end.unwrap_or(tokens.len())]
    }

    fn value_until(&mut self, tokens: Lexemes<'t>, stop: &str) -> Vec<Text> {
        let expression = self.until(tokens, stop);
        self.values(expression)
    }

    fn spend(&mut self, cost: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    /// Notes an assignment or a loop variable. One that gets two values is unknown, whichever branch is taken.
    fn bind(&mut self, name: &'t str, after: Lexemes<'t>) {
        let values = match after {
            [Mark("="), value @ ..] => self.value_until(value, ","),
            [Mark("+="), ..] => vec![Text::unknown()],
            [Name("in"), items @ ..] => self.value_until(items, ":").into_iter().map(value::item_of).collect(),
            [Name("of"), items @ ..] => self.value_until(items, ":"),
            [Name("as"), Name(alias), ..] if self.language == Python => {
                self.aliases.insert(alias, name);
                return;
            }
            _ if name == "with" => {
                let resource = self.until(after, ":");
                let [Name("as"), Name(name), ..] = after[resource.len()..] else { return };
                let values = self.values(resource);
                self.variables.insert(name, values);
                return;
            }
            _ => return,
        };
        let conflicts = self.variables.get(name).is_some_and(|old| *old != values);
        self.variables.insert(name, if conflicts { vec![Text::unknown()] } else { values });
    }

    /// Notes the variable of `[f(x) for x in items]`, which is used before it is named, and of `[…].forEach(x => …)`.
    fn bind_items(&mut self, tokens: Lexemes<'t>) {
        match tokens {
            [Group(_, inside), ..] if self.language == Python => {
                let clause = inside.iter().position(|token| *token == Name("for")).map_or(&[][..], |at| &inside[at..]);
                if let Some(at) = clause.iter().position(|token| *token == Name("in"))
                    && let Some(Name(name)) = clause[..at].last()
                {
                    self.bind(name, &clause[at..]);
                }
            }
            [Group('[', _), Mark("."), Name("forEach" | "map"), Group('(', callback), ..] => {
                let parameters = if let Some(Group('(', listed)) = callback.first() { listed } else { callback };
                if let Some(Name(name)) = parameters.first() {
                    let items = self.values(&tokens[..1]);
                    self.variables.insert(name, items);
                }
            }
            _ => {}
        }
    }
}
