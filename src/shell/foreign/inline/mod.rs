//! Code given on an interpreter's command line: where it is, and the variables that it sets.

mod effect;
mod lex;
mod value;

use std::collections::HashMap;
use std::ops::Range;

use super::text::Text;
use crate::shell::options::Options;
use crate::shell::{MAX_BYTES, Word};
use crate::words::Words;
use lex::Token;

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
        // These write calls, strings and named arguments as Python does.
        "Rscript" | "julia" | "lua" => (Language::Python, "-e", "-e"),
        // Awk spells a shell-out as Perl does, and nothing else in it matters here.
        "awk" | "gawk" | "mawk" => {
            let script = args.iter().find(|arg| arg.head().contains("system("))?;
            return Some((Language::Perl, Code::Given(script.clone())));
        }
        _ => return None,
    };
    let mut options = Options::leading(args, valued);
    if language == Language::Python && options.rest.get(1).is_some_and(|word| word.head() == "shell") {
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
        has_scratch_database: [":memory:", "/tmp/", "tempfile"].iter().any(|sign| source.contains(sign)),
        aliases: HashMap::new(),
        variables: HashMap::new(),
        depth: 0,
        fuel: 4 * MAX_BYTES,
    };
    let mut bash = String::new();
    for at in 0..tokens.len() {
        script.bind_items(at);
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
    has_scratch_database: bool,
    /// What each name of an `import … as` stands for.
    aliases: HashMap<&'t str, &'t str>,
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
            "as" if self.language == Language::Python && name != "with" => {
                self.aliases.insert(self.name(at + 2), name);
                return;
            }
            "in" | "of" => self.until(at + 2, ":{"),
            _ if name == "with" && self.name(self.until_as(at)) == "as" => {
                let end = self.until_as(at);
                let values = self.values(at + 1..end);
                self.variables.insert(self.name(end + 1), values);
                return;
            }
            _ => return,
        };
        let mut values = self.values(value);
        if self.name(at + 1) == "in" {
            values = values.into_iter().map(value::item_of).collect();
        }
        let conflicts = self.variables.get(name).is_some_and(|old| *old != values);
        self.variables.insert(name, if conflicts { vec![Text::unknown()] } else { values });
    }

    /// Notes the variable of `[f(x) for x in items]`, which is used before it is named, and of `[…].forEach(x => …)`.
    fn bind_items(&mut self, opener: usize) {
        let end = self.after(opener);
        if self.language == Language::Python {
            let mut inside =
                std::iter::successors(Some(opener + 1), |&at| Some(self.after(at))).take_while(|&at| at < end);
            if inside.any(|at| self.name(at) == "for")
                && let Some(keyword) = inside.find(|&at| self.name(at) == "in")
            {
                self.bind(keyword - 1);
            }
        } else if self.is(opener, '[') && Words("forEach map").has(self.name(end + 1)) && self.is(end + 2, '(') {
            let parameter = end + 3 + usize::from(self.is(end + 3, '('));
            let items = self.values(opener..end);
            self.variables.insert(self.name(parameter), items);
        }
    }

    fn until_as(&self, with: usize) -> usize {
        let positions = std::iter::successors(Some(with), |&at| Some(self.after(at)));
        positions.take(16).find(|&at| self.name(at) == "as").unwrap_or(with)
    }
}
