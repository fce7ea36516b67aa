//! The rule table, and its index by program.

use once_cell::sync::Lazy;

use super::call::{Call, Line};
use super::{Action, data, delete, git, infra, machine, own, secrets, shape, unread};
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
    /// Any of these [`shape`]s, unless it is a rehearsal.
    Shapes(&'static [&'static str]),
    /// A test for the listed programs.
    Programs(&'static str, fn(&Call) -> bool),
    /// A test for every command.
    Always(fn(&Call) -> bool),
    /// A test for the tools that read, search and write files.
    Files(fn(Action, &Line) -> bool),
}

impl Trigger {
    /// Each program that it is about, with its test.
    fn tests(&self) -> Vec<(&'static str, Test)> {
        match *self {
            Self::Shapes(shapes) => {
                shapes.iter().flat_map(|shape| shape::programs(shape).map(|it| (it, Test::Shape(shape)))).collect()
            }
            Self::Programs(programs, test) => Words(programs).iter().map(|it| (it, Test::Function(test))).collect(),
            Self::Always(test) => vec![(EVERY_PROGRAM, Test::Function(test))],
            Self::Files(_) => Vec::new(),
        }
    }
}

/// A trigger's test for one program.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Shape(&'static str),
    Function(fn(&Call) -> bool),
}

impl Test {
    pub fn fires(self, call: &Call) -> bool {
        match self {
            Self::Shape(shape) => shape::matches(shape, call.args) && !call.is_rehearsal(),
            Self::Function(test) => test(call),
        }
    }
}

impl Rule {
    pub(super) fn covers(&self, action: Action, line: &Line) -> bool {
        self.triggers.iter().any(|trigger| matches!(trigger, Trigger::Files(test) if test(action, line)))
    }
}

/// Every built-in rule, by family.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [delete::RULES, git::RULES, infra::RULES, machine::RULES, data::RULES, secrets::RULES, own::RULES, &unread::RULES]
        .into_iter()
        .flatten()
}

type Candidate = (&'static Rule, Test);

/// No program has this name, so it stands for all of them.
const EVERY_PROGRAM: &str = " ";

static INDEX: Lazy<Index<Candidate>> = Lazy::new(|| {
    let tests =
        |rule: &'static Rule| rule.triggers.iter().flat_map(Trigger::tests).map(move |(it, test)| ([it], (rule, test)));
    rules().flat_map(tests).collect()
});

static ALWAYS: Lazy<Vec<Candidate>> = Lazy::new(|| INDEX.get(EVERY_PROGRAM).collect());

/// The tests that could match a call of `program`.
pub(super) fn candidates(program: &str) -> impl Iterator<Item = Candidate> {
    INDEX.get(program).chain(ALWAYS.iter().copied())
}

pub(super) fn names_program(program: &str) -> bool {
    INDEX.get(program).next().is_some()
}
