//! The rule table, and its index by program.

use std::collections::HashMap;

use once_cell::sync::Lazy;

use super::call::Call;
use super::{Action, Scene, data, delete, git, infra, own, secrets, shape, unread};
use crate::config::Decision;
use crate::words::Words;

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
    Files(fn(Action, Scene) -> bool),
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
    pub(super) fn covers(&self, action: Action, scene: Scene) -> bool {
        self.triggers.iter().any(|trigger| matches!(trigger, Trigger::Files(test) if test(action, scene)))
    }
}

/// Every built-in rule, by family.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [delete::RULES, git::RULES, infra::RULES, data::RULES, secrets::RULES, own::RULES, &unread::RULES]
        .into_iter()
        .flatten()
}

type Candidate = (&'static Rule, Test);

#[derive(Default)]
struct Index {
    by_program: HashMap<&'static str, Vec<Candidate>>,
    always: Vec<Candidate>,
}

static INDEX: Lazy<Index> = Lazy::new(|| {
    let mut index = Index::default();
    for rule in rules() {
        let mut add = |program, test| index.by_program.entry(program).or_default().push((rule, test));
        for trigger in rule.triggers {
            match *trigger {
                Trigger::Shapes(shapes) => {
                    for shape in shapes {
                        shape::programs(shape).for_each(|program| add(program, Test::Shape(shape)));
                    }
                }
                Trigger::Programs(programs, test) => {
                    Words(programs).iter().for_each(|program| add(program, Test::Function(test)));
                }
                Trigger::Always(test) => index.always.push((rule, Test::Function(test))),
                Trigger::Files(_) => {}
            }
        }
    }
    index
});

/// The tests that could match a call of `program`.
pub(super) fn candidates(program: &str) -> impl Iterator<Item = Candidate> {
    INDEX.by_program.get(program).into_iter().flatten().chain(&INDEX.always).copied()
}

pub(super) fn names_program(program: &str) -> bool {
    INDEX.by_program.contains_key(program)
}
