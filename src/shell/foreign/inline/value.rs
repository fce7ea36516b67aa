//! The value of an expression, as far as literals, path helpers and the environment tell it.

use super::ScriptLanguage::{Perl, Php, Python};
use super::lex::InlineLexeme::{Group, Literal, Mark, Name};
use super::{Lexemes, Script};
use crate::shell::Part;
use crate::shell::foreign::text::{Text, command};
use crate::words::Words;

pub const TEMPORARY: &str = "mktemp -d";
const DOTENV: &str = "cat .env";
/// The environment as a mapping, its names alone, and its values.
const ENVIRONMENT: &str = "env";
const NAMES: &str = "compgen -e";
const VALUES: &str = "printenv";
/// Functions and methods whose result shows, or names, what they were given.
const TRANSPARENT: Words = Words(
    "str String repr dict list sorted Path PurePath Pathname abspath realpath normpath fspath \
    stringify dumps load loads parse safe_load entries inspect to_s to_h toString toObject read readlines decode strip \
    rstrip trim chomp items values copy absolute as_posix splitlines",
);
const READS: Words = Words(
    "open read_text read_bytes readFileSync readFile readTextFileSync readTextFile file_get_contents \
    dotenv_values",
);
const MAKES_TEMPORARY: Words = Words("mkdtemp TemporaryDirectory mktmpdir tempdir makeTempDirSync");

fn unknown() -> Vec<Text> {
    vec![Text::unknown()]
}

fn single(mut values: Vec<Text>) -> Text {
    values.pop().filter(|_| values.is_empty()).unwrap_or_else(Text::unknown)
}

fn is_environment(value: &Text) -> bool {
    matches!(value.parts.as_slice(), [Part::Output(bash)] if bash == ENVIRONMENT)
}

/// What iterating over `value` yields. For the environment, that is its names.
pub fn item_of(value: Text) -> Text {
    if is_environment(&value) { Text::output(NAMES) } else { value }
}

fn variable(key: &Text) -> Text {
    if *key == Text::output(NAMES) { Text::output(VALUES) } else { Text::variable(key.head()) }
}

fn join(parts: impl IntoIterator<Item = Text>, restarts: bool) -> Text {
    let add = |path: Text, part: Text| if restarts && part.head().starts_with('/') { part } else { path.child(part) };
    parts.into_iter().reduce(add).unwrap_or_else(Text::unknown)
}

/// The comma-separated items of a list.
pub fn split<'t>(list: Lexemes<'t>) -> impl Iterator<Item = Lexemes<'t>> {
    list.split(|token| *token == Mark(",")).filter(|item| !item.is_empty())
}

/// Whether an argument is given by its name, as in `cwd=…`.
pub fn is_named(argument: Lexemes) -> bool {
    argument.get(1) == Some(&Mark("="))
}

impl<'t> Script<'t> {
    /// One value, or several for a list.
    pub(super) fn values(&mut self, mut tokens: Lexemes<'t>) -> Vec<Text> {
        let mut values = self.term(&mut tokens);
        while let Some(operator) = tokens.split_off_first() {
            let left = single(values);
            values = vec![match operator {
                Mark("+" | ".") => left.then(single(self.term(&mut tokens))),
                Mark("/") => join([left, single(self.term(&mut tokens))], true),
                Mark("||" | "??") | Name("or") if left.literal().is_none() => return vec![left],
                _ => return unknown(),
            }];
        }
        values
    }

    /// Takes a literal, a name or a group, with the calls, members and subscripts that follow it.
    fn term(&mut self, tokens: &mut Lexemes<'t>) -> Vec<Text> {
        while let [Name("new" | "await") | Mark("%"), rest @ ..] = tokens {
            *tokens = rest;
        }
        let mut previous = if let Some(Name(name)) = tokens.first() { name } else { "" };
        let mut values = match tokens.split_off_first().filter(|_| self.spend(1)) {
            Some(Literal(text)) if self.spend(text.len()) => vec![text.as_str().into()],
            Some(Group('(' | '[', inside)) => self.items(inside),
            Some(Name(name)) => self.access(None, "", name, tokens),
            _ => return unknown(),
        };
        let dot_joins = matches!(self.language, Perl | Php);
        loop {
            values = match *tokens {
                [Mark("."), Name(name), rest @ ..] if !dot_joins => {
                    *tokens = rest;
                    self.access(Some(single(values)), std::mem::replace(&mut previous, name), name, tokens)
                }
                [Group(opener @ ('[' | '{'), inside), rest @ ..] => {
                    *tokens = rest;
                    let key = match (opener, inside.first()) {
                        ('{', Some(&Name(key))) => key.into(),
                        _ => single(self.items(inside)),
                    };
                    if is_environment(&single(values)) { vec![variable(&key)] } else { unknown() }
                }
                _ => return values,
            };
        }
    }

    fn items(&mut self, list: Lexemes<'t>) -> Vec<Text> {
        if !self.spend(list.len()) {
            return unknown();
        }
        split(list).filter(|item| !is_named(item)).flat_map(|item| self.values(item)).collect()
    }

    /// `previous` is the name before this one in a chain of members.
    fn access(&mut self, owner: Option<Text>, previous: &str, name: &str, rest: &mut Lexemes<'t>) -> Vec<Text> {
        if let [Group('(', arguments), after @ ..] = *rest {
            *rest = after;
            let args = self.items(arguments);
            return self.call(owner.filter(|owner| *owner != Text::unknown()), name, args);
        }
        if owner.is_none()
            && let Some(values) = self.variables.get(name).cloned()
        {
            return if self.spend(values.iter().map(|value| value.bash().len()).sum()) { values } else { unknown() };
        }
        vec![match (name, owner) {
            ("env", _) if Words("process Bun Deno").has(previous) => Text::output(ENVIRONMENT),
            ("environ", _) | ("ENV" | "_ENV", None) => Text::output(ENVIRONMENT),
            ("__dirname" | "__DIR__", None) | ("pwd", Some(_)) => Text::variable("PWD"),
            ("home", Some(_)) => Text::variable("HOME"),
            ("tmpdir", Some(_)) => Text::variable("TMPDIR"),
            ("mktmpdir", Some(_)) => Text::output(TEMPORARY),
            ("parsed", Some(_)) if previous == "config" => Text::output(DOTENV),
            ("parent", Some(owner)) => owner.child("..".into()),
            (_, Some(owner)) if TRANSPARENT.has(name) => owner,
            ("keys" | "size" | "length", _) => Text::unknown(),
            (_, Some(owner)) if is_environment(&owner) => Text::variable(name),
            _ => Text::unknown(),
        }]
    }

    /// `owner` is `None` for a function, and for a method of a module.
    fn call(&self, owner: Option<Text>, name: &str, args: Vec<Text>) -> Vec<Text> {
        let is_method = owner.is_some();
        let of_environment = owner.as_ref().is_some_and(is_environment);
        let subject = owner.clone().or_else(|| args.first().cloned());
        let key = args.first().map(variable);
        vec![match (name, subject) {
            ("get" | "fetch", _) if of_environment => key.unwrap_or_else(Text::unknown),
            ("items" | "values" | "entries", Some(subject)) if is_environment(&subject) => Text::output(VALUES),
            ("sorted" | "list", Some(subject)) => item_of(subject),
            ("getenv", _) => key.unwrap_or_else(|| Text::output(ENVIRONMENT)),
            ("getcwd" | "cwd", _) => Text::variable("PWD"),
            ("home" | "homedir", _) => Text::variable("HOME"),
            ("gettempdir" | "tmpdir" | "sys_get_temp_dir", _) => Text::variable("TMPDIR"),
            ("mkdtempSync", Some(prefix)) => prefix.then("XXXXXX".into()),
            _ if MAKES_TEMPORARY.has(name) => Text::output(TEMPORARY),
            ("expanduser" | "expand_path", Some(path)) => path.with_home(),
            ("dotenv_values", None) => Text::output(DOTENV),
            ("Path", None) => ".".into(),
            ("join", _) if is_method => Text::unknown(),
            ("join", _) => join(args, self.language == Python),
            ("Path" | "joinpath" | "resolve", _) => join(owner.into_iter().chain(args), true),
            ("glob" | "iglob" | "globSync", _) => join(owner.into_iter().chain(args), true).with_wildcards(),
            ("rglob", Some(folder)) => join([folder, "**".into()].into_iter().chain(args), true).with_wildcards(),
            ("iterdir", Some(folder)) => folder.child("*".into()).with_wildcards(),
            ("split", Some(line)) if line.literal().is_some() && args.len() == usize::from(!is_method) => {
                return line.head().split_whitespace().map(Text::from).collect();
            }
            ("read", Some(file)) if !is_method => Text::output(command("cat", [&file])),
            (_, Some(file)) if READS.has(name) => Text::output(command("cat", [&file])),
            (_, Some(subject)) if TRANSPARENT.has(name) => subject,
            _ => Text::unknown(),
        }]
    }
}
