//! What each of a tool's arguments means to a check.

use std::collections::HashSet;
use std::fmt;

use super::Kind;
use super::records::{ANY_RUNNER, EVERY_TOOL, TOOLS};
use super::tool::Job;
use crate::shell::options::{Operand, Options, Takes};
use crate::words::fits;

/// What a flag does to a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Does {
    /// It is listed because it takes a value, or to overrule [`EVERY_TOOL`].
    Nothing,
    /// Nothing is checked: help, listing, a dry run, watching.
    Idle,
    /// The status is 0 whatever is found.
    HideFailure,
    /// Tests are compiled but not run.
    BuildOnly,
    /// Source files are rewritten.
    Fix,
    /// Its value picks tests by name.
    Filter,
    /// Its value is a path to check.
    Target,
    /// It leaves something out in another way.
    Limit,
    /// It asks for more, so only a run that has it too can clear a failure.
    Extra,
    /// It takes in more files, but a run without it still clears a failure.
    Widen,
    /// An extra whose value is a number to reach.
    Floor,
    /// An extra whose value is a number of problems to put up with.
    Ceiling,
    /// Its value is the folder to run in, or a manifest there.
    Folder,
    /// Its value picks workspace members.
    Member,
    /// Every workspace member.
    Workspace,
    /// Its value is a task.
    Task,
    /// The first operand is the text of a program.
    Eval,
    /// The first operand is a module.
    Module,
}

/// Flags as they are typed: `-k=` takes a value, `-x=test` has that value, and `*` stands for any text.
pub type Flags = &'static [(Does, &'static str)];

#[derive(Debug)]
pub struct ToolFlag<'a> {
    pub does: Does,
    pub name: &'a str,
    pub value: Option<&'a str>,
}

impl fmt::Display for ToolFlag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.value.map_or(Ok(()), |value| write!(f, "={value}"))
    }
}

#[derive(Debug, Default)]
pub struct Arguments<'a> {
    pub flags: Vec<ToolFlag<'a>>,
    pub operands: Vec<Operand<'a>>,
}

type Meaning = Option<(Does, Takes)>;

impl<'a> Arguments<'a> {
    pub fn parse(args: &'a [String], own: Flags) -> Self {
        Self::parse_with(args, |name, value| look_up(own, name, value).or_else(|| look_up(EVERY_TOOL, name, value)))
    }

    /// For a task whose recipe is not known. A long flag means what it does to any test runner that has it.
    pub fn for_any_runner(args: &'a [String]) -> Self {
        Self::parse_with(args, |name, value| {
            let runners = TOOLS.iter().filter(|it| name.starts_with("--") && matches!(it.job, Job::Check(Kind::Test)));
            let mut tables = [ANY_RUNNER, EVERY_TOOL].into_iter().chain(runners.map(|tool| tool.flags));
            tables.find_map(|flags| look_up(flags, name, value))
        })
    }

    fn parse_with(args: &'a [String], meaning: impl Fn(&str, Option<&str>) -> Meaning) -> Self {
        // `go test -cover` is no bundle that starts with `-c`, so a letter that stops the tests must stand alone.
        let alone: HashSet<&str> = args.iter().map(String::as_str).filter(|arg| arg.len() == 2).collect();
        let is_bundled = |name: &str| name.len() == 2 && !alone.contains(name);
        let grammar = |name: &str, value: Option<&str>| match meaning(name, value) {
            Some(_) if value == Some("false") => Takes::Value,
            Some((Does::Idle | Does::BuildOnly, Takes::Nothing)) if is_bundled(name) => Takes::Unknown,
            Some((_, takes)) if value.is_some_and(|value| !value.starts_with('-')) => takes,
            Some(_) => Takes::Nothing,
            None => Takes::Unknown,
        };
        let Options { flags, operands, .. } = Options::parse(args, grammar);
        let flags = flags.iter().map(|flag| {
            let is_on = |(_, takes): &(Does, Takes)| *takes == Takes::Value || flag.value != Some("false");
            let does = meaning(flag.name, flag.value).filter(is_on).map_or(Does::Nothing, |(does, _)| does);
            ToolFlag { does, name: flag.name, value: flag.value }
        });
        Self { flags: flags.collect(), operands }
    }

    pub fn has(&self, does: Does) -> bool {
        self.flags.iter().any(|flag| flag.does == does)
    }

    pub fn values(&self, does: Does) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |flag| flag.does == does).filter_map(|flag| flag.value)
    }

    /// The flags that do one of these things, each spelt one way.
    pub fn spelt(&self, does: &[Does]) -> Vec<String> {
        self.flags.iter().filter(|flag| does.contains(&flag.does)).map(ToolFlag::to_string).collect()
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.operands.iter().map(|operand| operand.text)
    }
}

/// The first spelling that fits counts.
fn look_up(flags: Flags, name: &str, value: Option<&str>) -> Meaning {
    let takes = |spelling: &str| match spelling.split_once('=') {
        Some((flag, only)) => (fits(flag, name) && (only.is_empty() || Some(only) == value)).then_some(Takes::Value),
        None => fits(spelling, name).then_some(Takes::Nothing),
    };
    flags.iter().find_map(|(does, spellings)| Some((*does, spellings.split_ascii_whitespace().find_map(takes)?)))
}
