//! The rule table, and its index by program.

use std::collections::BTreeSet;

use once_cell::sync::Lazy;

use super::call::{Call, GuardedLine};
use super::shape::CommandShape;
use super::{Action, data, delete, git, infra, machine, own, secrets, unread};
use crate::config::Decision;
use crate::words::{Index, Words};

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// What happens on a match unless the settings say otherwise.
    pub decision: Decision,
    pub harm: &'static str,
    pub safer: &'static str,
    /// Calls that this rule stops: shell lines, or `Read(path)`, `Grep(path)` and `Write(path)`.
    pub stops: &'static [&'static str],
    /// Look-alikes that it leaves alone.
    pub passes: &'static [&'static str],
    pub(super) triggers: &'static [Trigger],
}

/// One way to match a rule.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trigger {
    /// Any of these, unless it is a dry run.
    Shapes(&'static [CommandShape]),
    /// A test for the listed programs.
    Programs(&'static str, fn(&Call) -> bool),
    /// A test for the listed subcommands of git.
    Git(&'static str, fn(&git::Invocation) -> bool),
    /// A test for every command.
    Always(fn(&Call) -> bool),
    /// A test for the tools that read, search and write files.
    Files(fn(Action, &GuardedLine) -> bool),
}

impl Trigger {
    fn programs(&self) -> BTreeSet<&'static str> {
        match *self {
            Self::Shapes(shapes) => shapes.iter().flat_map(|shape| shape.programs.iter()).collect(),
            Self::Programs(programs, _) => Words(programs).iter().collect(),
            Self::Git(..) => Words(git::GIT).iter().collect(),
            Self::Always(_) | Self::Files(_) => BTreeSet::new(),
        }
    }

    pub fn fires(&self, call: &Call) -> bool {
        match *self {
            Self::Shapes(shapes) => shapes.iter().any(|shape| shape.matches(call)),
            Self::Programs(_, test) | Self::Always(test) => test(call),
            Self::Git(subcommands, test) => git::on(call, subcommands, test),
            Self::Files(_) => false,
        }
    }
}

/// Every built-in rule, by family.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [delete::RULES, git::RULES, infra::RULES, machine::RULES, data::RULES, secrets::RULES, own::RULES, &unread::RULES]
        .into_iter()
        .flatten()
}

type Candidate = (&'static Rule, &'static Trigger);

pub(super) fn triggers() -> impl Iterator<Item = Candidate> {
    rules().flat_map(|rule| rule.triggers.iter().map(move |trigger| (rule, trigger)))
}

static INDEX: Lazy<Index<Candidate>> = Lazy::new(|| triggers().map(|it| (it.1.programs(), it)).collect());

/// The triggers that could fire for a call of `program`.
pub(super) fn candidates(program: &str) -> impl Iterator<Item = Candidate> {
    static ALWAYS: Lazy<Vec<Candidate>> =
        Lazy::new(|| triggers().filter(|it| matches!(it.1, Trigger::Always(_))).collect());
    INDEX.get(program).chain(ALWAYS.iter().copied())
}

pub(super) fn names_program(program: &str) -> bool {
    INDEX.get(program).next().is_some()
}
