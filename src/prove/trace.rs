//! Which tests reached each switch.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::copy::PrivateCopy;
use super::suite::{Pick, Suite};
use crate::syntax::role;
use crate::words::extension;

/// A test that can be run without the rest of its suite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Test {
    /// By pytest's id for it.
    Pytest(String),
    /// A file of tests in JavaScript, from the root.
    File(String),
    /// In a built program of Rust or Go. With no name, it is all of that program's tests.
    Built { program: String, folder: String, name: String },
}

/// Tests of one suite and of one sort. With none named, it is the whole suite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Selection {
    pub suite: usize,
    pub tests: Vec<Test>,
}

/// For each switch that was reached, the suites that did it, with those of their tests that are known.
#[derive(Debug, Default)]
pub struct Trace(BTreeMap<usize, BTreeMap<usize, BTreeSet<Test>>>);

impl Test {
    pub fn name(&self) -> &str {
        let (Self::Pytest(name) | Self::File(name) | Self::Built { name, .. }) = self;
        name
    }

    fn of([program, folder, name]: [&str; 3], suite: &Suite, copy: &PrivateCopy) -> Option<Self> {
        if !program.is_empty() {
            let is_of_tests = Path::new(program).parent()?.ends_with("deps") || extension(program) == "test";
            let name = if name == "main" { "" } else { name }.into();
            return (is_of_tests && Path::new(program).exists()).then(|| Self::Built {
                program: program.into(),
                folder: folder.into(),
                name,
            });
        }
        let Ok(file) = Path::new(name).strip_prefix(&copy.root) else {
            return (name.contains("::") && suite.runs("pytest")).then(|| Self::Pytest(name.into()));
        };
        let file = file.to_str().filter(|it| role::is_test_path(it) && !it.contains("node_modules/"))?;
        suite.aimed(&[file], &Pick::UntilAFailure).map(|_| Self::File(file.into()))
    }
}

impl Selection {
    pub fn whole(suite: usize) -> Self {
        Self { suite, tests: Vec::new() }
    }

    pub fn is_whole(&self) -> bool {
        self.tests.is_empty()
    }
}

impl Trace {
    /// Takes in what the switches wrote while the suite at `index` ran.
    pub fn collect(&mut self, index: usize, suite: &Suite, copy: &PrivateCopy) {
        let text = String::from_utf8_lossy(&fs::read(copy.switches().join("trace")).unwrap_or_default()).into_owned();
        let mut known = BTreeMap::new();
        for line in text.lines() {
            if let [id, program, folder, name] = line.splitn(4, '\t').collect::<Vec<_>>()[..]
                && let Ok(id) = id.parse()
            {
                let test = known.entry([program, folder, name]).or_insert_with_key(|it| Test::of(*it, suite, copy));
                self.0.entry(id).or_default().entry(index).or_default().extend(test.clone());
            }
        }
    }

    pub fn restart(copy: &PrivateCopy) {
        let _ = fs::remove_file(copy.switches().join("trace"));
    }

    pub fn has_reached(&self, switch: usize) -> bool {
        self.0.contains_key(&switch)
    }

    /// What reaches any of `switches`. A suite is there whole for each switch whose tests in it are not known.
    pub fn selections(&self, switches: impl IntoIterator<Item = usize>) -> Vec<Selection> {
        let mut by_suite: BTreeMap<usize, BTreeSet<&Test>> = BTreeMap::new();
        let mut wholes = BTreeSet::new();
        for (&suite, tests) in switches.into_iter().filter_map(|id| self.0.get(&id)).flatten() {
            by_suite.entry(suite).or_default().extend(tests);
            wholes.extend(tests.is_empty().then_some(suite));
        }
        let mut selections = Vec::new();
        for (suite, tests) in by_suite {
            let tests: Vec<Test> = tests.into_iter().cloned().collect();
            let sorts = tests.chunk_by(|one, next| std::mem::discriminant(one) == std::mem::discriminant(next));
            selections.extend(sorts.map(|tests| Selection { suite, tests: tests.to_vec() }));
        }
        selections.into_iter().chain(wholes.into_iter().map(Selection::whole)).collect()
    }
}

/// Whether the switch was ever on while its code ran. Otherwise a failure is not its doing, and a pass says nothing.
pub fn has_broken(switch: usize, copy: &PrivateCopy) -> bool {
    copy.switches().join(format!("broke-{switch}")).exists()
}
