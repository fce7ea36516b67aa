//! What a shell knows at one point of a line, and what is left of that where two branches meet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::proof::{ExitFlow, ExitProof};
use crate::process;
use crate::shell::Word;
use crate::words::tidy;

/// Further variables stay unknown, which bounds the cost of a branch.
const MAX_VARIABLES: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct ShellValue {
    /// A scalar is an array of one.
    pub items: Vec<Word>,
    pub exported: bool,
    /// What follows if the value is 0, as after `rc=$?`.
    pub if_zero: ExitProof,
}

impl From<Vec<Word>> for ShellValue {
    fn from(items: Vec<Word>) -> Self {
        Self { items, exported: false, if_zero: ExitProof::NOTHING }
    }
}

impl From<Word> for ShellValue {
    fn from(word: Word) -> Self {
        vec![word].into()
    }
}

#[derive(Clone)]
pub struct ShellState {
    pub last: ExitFlow,
    pub cwd: Option<Rc<Path>>,
    pub variables: Rc<BTreeMap<Rc<str>, Rc<ShellValue>>>,
    pub errexit: bool,
    pub pipefail: bool,
}

impl ShellState {
    pub fn reached(&self) -> ExitProof {
        self.last.reached()
    }

    pub fn get(&self, name: &str) -> Option<&ShellValue> {
        self.variables.get(name).map(Rc::as_ref)
    }

    pub fn set(&mut self, name: &str, mut value: ShellValue) {
        let old = self.get(name);
        value.exported |= old.is_some_and(|old| old.exported);
        if old.is_some() || self.variables.len() < MAX_VARIABLES {
            Rc::make_mut(&mut self.variables).insert(name.into(), Rc::new(value));
        }
    }

    pub fn export(&mut self, name: &str, word: Word) {
        self.set(name, ShellValue { exported: true, ..word.into() });
    }

    pub fn restore(&mut self, name: &str, value: Option<Rc<ShellValue>>) {
        let variables = Rc::make_mut(&mut self.variables);
        match value {
            Some(value) => variables.insert(name.into(), value),
            None => variables.remove(name),
        };
    }

    /// The folder that `target` names, with `.` and `..` resolved as `cd` does.
    pub fn folder(&self, target: &Word) -> Option<Rc<Path>> {
        resolve(self.cwd.as_deref(), target.literal()?).map(Rc::from)
    }

    pub fn with(&self, last: ExitFlow) -> Self {
        Self { last, ..self.clone() }
    }

    /// Whatever differs between the two becomes unknown.
    pub fn join(&mut self, other: Self) {
        let (ours, theirs) = (self.reached(), other.reached());
        if theirs == ExitProof::Unreachable && ours != ExitProof::Unreachable {
            return;
        }
        if ours == ExitProof::Unreachable && theirs != ExitProof::Unreachable {
            *self = other;
            return;
        }
        self.last = self.last.or(other.last);
        self.errexit &= other.errexit;
        self.pipefail &= other.pipefail;
        self.cwd.take_if(|cwd| Some(&*cwd) != other.cwd.as_ref());
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        let before = Rc::clone(&self.variables);
        for name in before.keys().chain(other.variables.keys().filter(|name| !before.contains_key(*name))) {
            let (a, b) = (before.get(name), other.variables.get(name));
            if a.zip(b).is_some_and(|(a, b)| Rc::ptr_eq(a, b)) {
                continue;
            }
            let if_zero = |value: Option<&Rc<ShellValue>>| value.map_or(ExitProof::NOTHING, |value| value.if_zero);
            let items = match a.zip(b) {
                Some((a, b)) if a.items == b.items => a.items.clone(),
                _ => vec![Word::unknown()],
            };
            self.set(name, ShellValue { if_zero: if_zero(a).and(ours).or(if_zero(b).and(theirs)), ..items.into() });
        }
    }

    /// Whether something that `earlier` knew has another value now.
    pub fn contradicts(&self, earlier: &Self) -> bool {
        let changed = |(name, old): (&Rc<str>, &Rc<ShellValue>)| {
            self.variables.get(name).is_none_or(|new| !Rc::ptr_eq(new, old) && new.items != old.items)
        };
        self.cwd != earlier.cwd || earlier.variables.iter().any(changed)
    }
}

fn resolve(base: Option<&Path>, target: &str) -> Option<PathBuf> {
    const MAX_PATH: usize = 4096;
    let has_drive = target.get(1..3) == Some(":/");
    let target = process::path_from_shell(target);
    let path = tidy(&if target.has_root() || has_drive { target } else { base?.join(target) });
    (path.as_os_str().len() < MAX_PATH).then_some(path)
}

pub fn path_word(path: Option<&Path>) -> Word {
    path.map_or_else(Word::unknown, |path| Word::from(&*path.to_string_lossy()))
}
