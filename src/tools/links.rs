//! Which files a run reaches: those whose names its tests use, and those whose names these use in turn.
//!
//! An index such as `__init__.py` loads a whole package, but it leads on only to the names that are asked of it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use super::modules::{self, Modules};
use super::picked;
use super::run::ToolRun;
use super::tree::{self, ProjectTree};
use crate::syntax::outline::{self, Import, Imported, Outline};
use crate::syntax::role::{self, Language};
use crate::words::{file_name, stem};

/// How many files one search reads. What lies beyond counts as not reached.
const MAX_READS: usize = 20_000;
/// What every test of a Go package is about.
const GO_PACKAGE: &str = ".";

/// What is known of the project's files. Each is read once.
#[derive(Debug, Default)]
pub struct Links {
    outlines: Cache<Outline>,
    modules: OnceCell<Modules>,
    /// Each folder's test files, by what they are named after.
    tests: Cache<FxHashMap<String, Vec<String>>>,
    words: OnceCell<FxHashSet<String>>,
    /// `None` for a run whose tests were not found.
    pub searches: RefCell<FxHashMap<ToolRun, Option<Search>>>,
    /// By tool and package.
    pub standing_options: Cache<Option<String>>,
}

/// A search from some files. It goes only as far as it is asked to, and goes on from there the next time.
#[derive(Debug, Default)]
pub struct Search {
    waiting: VecDeque<(String, Route)>,
    reached: FxHashMap<String, Route>,
    followed: FxHashSet<String>,
    /// The files of which only a part runs.
    parts: FxHashMap<String, Outline>,
    /// The names that the Python tests so far use, among them their fixtures'.
    asked: FxHashSet<String>,
}

/// The shortest way to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub start: Rc<str>,
    /// 1 when the start itself uses the file's names.
    pub steps: usize,
}

impl Route {
    /// Whether the start uses the file itself, or a file that does. Further on, nearly every file leads to every other.
    pub fn is_short(&self) -> bool {
        self.steps <= 2
    }
}

impl Search {
    pub fn from(starts: &[&str]) -> Self {
        let waiting: VecDeque<_> =
            starts.iter().map(|&it| (it.to_owned(), Route { start: it.into(), steps: 0 })).collect();
        Self { reached: waiting.iter().cloned().collect(), waiting, ..Self::default() }
    }

    pub fn through(self, parts: FxHashMap<String, Outline>) -> Self {
        Self { parts, ..self }
    }

    pub fn find(&mut self, tree: &ProjectTree, path: &str) -> Option<Route> {
        while !self.reached.contains_key(path) && self.followed.len() < MAX_READS {
            let (file, route) = self.waiting.pop_front()?;
            if !self.followed.insert(file.clone()) {
                continue;
            }
            let onward = Route { steps: route.steps + 1, ..route };
            // All the tests have been followed by the time that their fixtures are.
            let is_fixtures = file_name(&file) == "conftest.py" && onward.steps > 1;
            let fixtures = is_fixtures.then(|| picked::fixtures_in(tree, &file, |name| self.asked.contains(name)));
            let outline = fixtures.or_else(|| self.parts.remove(&file)).map_or_else(|| tree.outline(&file), Rc::new);
            if file.ends_with(".py") && role::is_test_path(&file) || is_fixtures {
                self.asked.extend(outline.used.iter().chain(&outline.fixtures).cloned());
            }
            for (next, depth) in step(tree, &file, &outline) {
                self.reached.entry(next.clone()).or_insert_with(|| onward.clone());
                if depth == Depth::Runs && !self.followed.contains(&next) {
                    self.waiting.push_back((next, onward.clone()));
                }
            }
        }
        self.reached.get(path).cloned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Depth {
    /// An index that only handed a name on, or data.
    Loaded,
    Runs,
}

impl ProjectTree<'_> {
    pub fn outline(&self, file: &str) -> Rc<Outline> {
        self.links.outlines.get(file, || outline::read(&self.text(file).unwrap_or_default(), Language::of(file)))
    }

    fn tests_about(&self, subject: &str, folder: &str) -> Vec<String> {
        let list = || {
            let mut tests: FxHashMap<String, Vec<String>> = FxHashMap::default();
            for file in self.listing(folder).into_iter().filter(|file| role::is_test_file(file)) {
                let subject = if file.ends_with(".go") { GO_PACKAGE.to_owned() } else { super::names::subject(&file) };
                tests.entry(subject).or_default().push(file);
            }
            tests
        };
        self.links.tests.get(folder, list).get(subject).cloned().unwrap_or_default()
    }

    /// Whether each word of `name` is somewhere in the project's code.
    pub fn spells(&self, name: &str) -> bool {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '-')
        }
        let read = || {
            let texts = self.files().iter().filter(|file| role::is_code(file)).filter_map(|file| self.text(file));
            texts.flat_map(|text| words(&text).map(str::to_owned).collect::<FxHashSet<_>>()).collect()
        };
        words(name).all(|word| self.links.words.get_or_init(read).contains(word))
    }

    fn modules(&self) -> &Modules {
        self.links.modules.get_or_init(|| Modules::of(self))
    }
}

/// Whether `test` itself uses `path`. This needs no list of the project's files.
pub fn imports_directly(tree: &ProjectTree, test: &str, path: &str) -> bool {
    let is_in_scope = || Language::of(path) == Language::Go && tree::parent(test) == tree::parent(path);
    let uses_a_name = || !tree.outline(test).used.is_disjoint(&tree.outline(path).declared);
    let imports_it = || tree.outline(test).imports.iter().any(|import| modules::surely_means(test, import, path));
    Language::of(test) == Language::of(path) && (imports_it() || is_in_scope() && uses_a_name())
}

/// The files whose names a program uses, if it were saved as `file`.
pub fn used_by(tree: &ProjectTree, file: &str, text: &str) -> Vec<String> {
    let outline = outline::read(text, Language::of(file));
    if outline.imports.is_empty() {
        return Vec::new();
    }
    Vec::from_iter(BTreeSet::from_iter(step(tree, file, &outline).into_iter().map(|(file, _)| file)))
}

/// The files that `file` leads to at first hand.
fn step(tree: &ProjectTree, file: &str, outline: &Outline) -> Vec<(String, Depth)> {
    let (modules, is_test) = (tree.modules(), role::is_test_path(file));
    let mut wanted: FxHashSet<&str> = outline.used.iter().map(String::as_str).collect();
    // `from app import routes` is there for the decorators in that module.
    let registers = |import: &Import| {
        let is_decorated = |line: &str| line.starts_with('@') && line.contains('.');
        let is_it = |target: &&str| import.names().any(|name| name == stem(target));
        let mut targets = modules.meant_by(tree, file, import).into_iter().filter(is_it);
        file.ends_with(".py") && targets.any(|it| tree.text(it).is_some_and(|text| text.lines().any(is_decorated)))
    };
    let is_used = |import: &&Import| match &import.takes {
        Imported::Names(names) => {
            !modules::is_index(file) || names.iter().any(|name| outline.used.contains(name)) || registers(import)
        }
        Imported::Whole | Imported::Any => true,
    };
    let imports: Vec<&Import> = outline.imports.iter().filter(is_used).collect();
    wanted.extend(imports.iter().flat_map(|import| import.names()));

    let mut step = Expansion { tree, wanted, seen: FxHashSet::default(), found: Vec::new() };
    for import in imports {
        modules.meant_by(tree, file, import).into_iter().for_each(|target| step.enter(target, &import.takes));
    }
    for (target, takes) in modules.in_scope_of(tree, file, outline) {
        step.enter(target, &takes);
    }
    for named in outline.strings.iter().flat_map(|text| modules.named_by(file, text, is_test)) {
        // A program that only names a source file is more likely to edit it than to run it.
        let is_run = is_test && !Language::of(named).is_compiled() || Language::of(file) == Language::Other;
        if role::is_template(named) || is_run && role::is_source(named) {
            step.found.push((named.to_owned(), Depth::Runs));
        } else if !role::is_source(named) {
            step.found.push((named.to_owned(), Depth::Loaded));
        }
    }
    step.found
}

struct Expansion<'a> {
    tree: &'a ProjectTree<'a>,
    /// The names that the importing file uses.
    wanted: FxHashSet<&'a str>,
    seen: FxHashSet<&'a str>,
    found: Vec<(String, Depth)>,
}

impl<'a> Expansion<'a> {
    fn enter(&mut self, file: &'a str, takes: &Imported) {
        let is_wanted = |outline: &Outline| outline.declared.iter().any(|name| self.wanted.contains(name.as_str()));
        if !modules::is_index(file) {
            if *takes != Imported::Any || is_wanted(&self.tree.outline(file)) {
                self.found.push((file.to_owned(), Depth::Runs));
            }
            return;
        }
        if !self.seen.insert(file) {
            return;
        }
        let (index, before) = (self.tree.outline(file), self.found.len());
        let runs = is_wanted(&index) || *takes == Imported::Whole && !file.ends_with(".py");
        for import in &index.imports {
            let is_asked_for = match &import.takes {
                Imported::Names(names) => names.iter().any(|name| self.wanted.contains(name.as_str())),
                Imported::Any => true,
                Imported::Whole => false,
            };
            if is_asked_for {
                let targets = self.tree.modules().meant_by(self.tree, file, import);
                targets.into_iter().for_each(|target| self.enter(target, &import.takes));
            }
        }
        // A default export has no name to go by.
        let is_nameless = self.found.len() == before && matches!(takes, Imported::Names(_)) && !is_package_marker(file);
        if runs || is_nameless {
            self.found.push((file.to_owned(), Depth::Runs));
        } else if *takes != Imported::Any || self.found.len() > before {
            self.found.push((file.to_owned(), Depth::Loaded));
        }
    }
}

fn is_package_marker(file: &str) -> bool {
    file_name(file) == "__init__.py" || file.ends_with(".rs")
}

/// The tests that usually belong to `path`: those named after it, beside it or in a test folder above it, and in
/// Go all of its package.
pub fn usual_tests(tree: &ProjectTree, path: &str) -> Vec<String> {
    let above = tree::ancestors(tree::parent(path));
    let folders = above.flat_map(|folder| ["tests", "test", "__tests__", "spec"].map(|name| tree::join(folder, name)));
    let subject = if path.ends_with(".go") { GO_PACKAGE.to_owned() } else { super::names::module(path) };
    let in_folder = |folder: String| tree.tests_about(&subject, &folder);
    let mut tests: Vec<String> = folders.chain([tree::parent(path).to_owned()]).flat_map(in_folder).collect();
    tests.sort_unstable();
    tests
}
