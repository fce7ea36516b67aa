//! The value of an expression, as far as literals, path helpers and the environment tell it.

use std::ops::Range;

use super::lex::Token;
use super::{Language, Script};
use crate::shell::MAX_DEPTH;
use crate::shell::foreign::text::{Segment, Text, command};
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

fn unknown() -> Vec<Text> {
    vec![Text::unknown()]
}

fn single(mut values: Vec<Text>) -> Text {
    values.pop().filter(|_| values.is_empty()).unwrap_or_else(Text::unknown)
}

fn is_environment(value: &Text) -> bool {
    matches!(value.0.as_slice(), [Segment::Output(bash)] if bash == ENVIRONMENT)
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

impl Script<'_> {
    /// The comma-separated items of `range`.
    pub(super) fn split(&mut self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut items: Vec<Range<usize>> = Vec::new();
        let (mut at, mut is_open) = (range.start, false);
        while at < range.end && self.spend(1) {
            let next = self.after(at);
            match items.last_mut() {
                _ if self.is(at, '\n') => {}
                _ if self.is(at, ',') => is_open = false,
                Some(item) if is_open => item.end = next,
                _ => {
                    items.push(at..next);
                    is_open = true;
                }
            }
            at = next;
        }
        items
    }

    /// One value, or several for a list.
    pub(super) fn values(&mut self, range: Range<usize>) -> Vec<Text> {
        if self.depth >= MAX_DEPTH || range.is_empty() {
            return unknown();
        }
        self.depth += 1;
        let values = self.sum(range);
        self.depth -= 1;
        values
    }

    fn sum(&mut self, mut range: Range<usize>) -> Vec<Text> {
        let mut values = self.term(&mut range);
        while let Some(at) = range.next() {
            let left = single(values);
            values = vec![match &self.tokens[at] {
                Token::Mark('+' | '.') => {
                    let mut sum = left;
                    sum.append(single(self.term(&mut range)));
                    sum
                }
                Token::Mark('/') => join([left, single(self.term(&mut range))], true),
                Token::Operator("||" | "??") | Token::Name("or") if left.literal().is_none() => return vec![left],
                _ => return unknown(),
            }];
        }
        values
    }

    /// A literal, a name or a group, with the calls, members and subscripts that follow it.
    fn term(&mut self, range: &mut Range<usize>) -> Vec<Text> {
        while range.start < range.end && (Words("new await").has(self.name(range.start)) || self.is(range.start, '%')) {
            range.start += 1;
        }
        let at = range.start;
        if at >= range.end || !self.spend(1) {
            return unknown();
        }
        range.start = self.after(at);
        let mut values = match &self.tokens[at] {
            Token::Text(text) if self.spend(text.len()) => vec![text.as_str().into()],
            Token::Mark('(' | '[') => self.items(at),
            Token::Name(_) => self.access(None, at, range),
            _ => unknown(),
        };
        while range.start < range.end {
            let at = range.start;
            let concatenates = matches!(self.language, Language::Perl | Language::Php);
            values = if self.is(at, '.') && !concatenates && !self.name(at + 1).is_empty() {
                range.start += 2;
                self.access(Some(single(values)), at + 1, range)
            } else if self.is(at, '[') || self.is(at, '{') {
                range.start = self.after(at);
                let key = if self.is(at, '{') && !self.name(at + 1).is_empty() {
                    self.name(at + 1).into()
                } else {
                    single(self.items(at))
                };
                if is_environment(&single(values)) { vec![variable(&key)] } else { unknown() }
            } else {
                break;
            };
        }
        values
    }

    fn items(&mut self, opener: usize) -> Vec<Text> {
        let mut items = self.split(opener + 1..self.after(opener) - 1);
        items.retain(|item| !self.is(item.start + 1, '='));
        items.into_iter().flat_map(|item| self.values(item)).collect()
    }

    fn access(&mut self, owner: Option<Text>, at: usize, rest: &mut Range<usize>) -> Vec<Text> {
        let name = self.name(at);
        if self.is(at + 1, '(') && at + 1 < rest.end {
            rest.start = self.after(at + 1);
            let args = self.items(at + 1);
            return self.call(owner.filter(|owner| *owner != Text::unknown()), name, args);
        }
        if owner.is_none()
            && let Some(values) = self.variables.get(name).cloned()
        {
            return if self.spend(values.iter().map(|value| value.bash().len()).sum()) { values } else { unknown() };
        }
        let of_runtime = owner.is_some() && (Words("process Bun Deno").has(self.name(at - 2)) || name == "environ");
        vec![match (name, owner) {
            ("env" | "environ", Some(_)) if of_runtime => Text::output(ENVIRONMENT),
            ("environ" | "ENV" | "_ENV", None) => Text::output(ENVIRONMENT),
            ("__dirname" | "__DIR__", None) | ("pwd", Some(_)) => Text::variable("PWD"),
            ("home", Some(_)) => Text::variable("HOME"),
            ("tmpdir", Some(_)) => Text::variable("TMPDIR"),
            ("mktmpdir", Some(_)) => Text::output(TEMPORARY),
            ("parsed", Some(_)) if self.name(at.wrapping_sub(4)) == "config" => Text::output(DOTENV),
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
            ("mkdtempSync", Some(mut prefix)) => {
                prefix.append("XXXXXX".into());
                prefix
            }
            ("mkdtemp" | "TemporaryDirectory" | "mktmpdir" | "tempdir" | "makeTempDirSync", _) => {
                Text::output(TEMPORARY)
            }
            ("expanduser" | "expand_path", Some(path)) => path.with_home(),
            ("dotenv_values", None) => Text::output(DOTENV),
            ("Path", None) => ".".into(),
            ("join", _) if is_method => Text::unknown(),
            ("join", _) => join(args, self.language == Language::Python),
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
