//! Whether a failure can be the work's doing.

use std::cell::LazyCell;

use super::Kind;
use super::evidence::Evidence;
use super::links::Search;
use super::{Project, reach, tree};
use crate::syntax::role::{self, Part};

/// How many failing tests or compile errors are looked for.
const MOST_TRACED: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blame {
    /// A failing test reaches a changed file, or a finding is in one.
    Touched,
    /// Every failure was traced, and none leads to a changed file.
    Untouched,
    #[default]
    Untraced,
}

impl Project<'_> {
    pub fn blame(&self, failure: &Evidence, changed: &[&str]) -> Blame {
        let names = failure.failing();
        let is_lint = failure.check.kinds == [Kind::Lint];
        let tests = LazyCell::new(|| self.tests_of(failure));
        let blame = |name: &String| match failure.is(Kind::Test) {
            true => self.blame_test(&self.holding(&tests, name), changed),
            false => self.blame_finding(failure, name, changed),
        };
        let traced = names.iter().take(if is_lint { usize::MAX } else { MOST_TRACED });
        let each: Vec<Blame> = traced.map(blame).collect();
        // A manifest can break anything but style.
        let breaks_any = !is_lint && changed.iter().any(|path| role::part_of(path) == Part::BuildInput);
        if each.contains(&Blame::Touched) {
            Blame::Touched
        } else if each.is_empty() || each.len() < names.len() || each.contains(&Blame::Untraced) || breaks_any {
            Blame::Untraced
        } else {
            Blame::Untouched
        }
    }

    /// The files that may hold the test that `failure` calls `name`.
    pub fn files_of_test(&self, failure: &Evidence, name: &str) -> Vec<&str> {
        self.holding(&self.tests_of(failure), name)
    }

    fn tests_of(&self, failure: &Evidence) -> Vec<&str> {
        self.files().filter(|file| failure.check.runs.iter().any(|run| reach::picks(&self.tree, run, file))).collect()
    }

    fn holding<'f>(&self, tests: &[&'f str], name: &str) -> Vec<&'f str> {
        let (tests, first) = (tests.iter().copied(), name.split([':', ' ']).next().unwrap_or(name));
        let mut files: Vec<&str> =
            tests.clone().filter(|file| file.ends_with(first) && role::is_source(first)).collect();
        if files.is_empty() {
            let title = title(name);
            files.extend(tests.filter(|file| !title.is_empty() && self.tree.mentions("", file, title)));
        }
        files
    }

    fn blame_test(&self, files: &[&str], changed: &[&str]) -> Blame {
        let (tree, mut search) = (&self.tree, Search::from(files));
        match changed.iter().any(|path| search.find(tree, path).is_some() || !tree.exists(path)) {
            _ if files.is_empty() => Blame::Untraced,
            true => Blame::Touched,
            false => Blame::Untouched,
        }
    }

    fn blame_finding(&self, failure: &Evidence, finding: &str, changed: &[&str]) -> Blame {
        let tree = &self.tree;
        let (file, message) = finding.split_once(": ").unwrap_or((finding.trim_end_matches(':'), ""));
        let file = file.trim_start_matches("./");
        let is_it = |path: &str| ends_with_path(path, file) || ends_with_path(file, path);
        if changed.iter().any(|path| is_it(path)) {
            return Blame::Touched;
        }
        // A tool that compiles the code reports a caller that the change broke.
        let compiles =
            failure.check.kinds != [Kind::Lint] || message.starts_with("error[E") || message.ends_with("(typecheck)");
        if !compiles && !file.is_empty() {
            return Blame::Untouched;
        }
        let files: Vec<&str> = tree.files().iter().map(String::as_str).filter(|path| is_it(path)).collect();
        let mut search = Search::from(&files);
        let may_use = |path: &&str| !tree.exists(path) || search.find(tree, path).is_some_and(|route| route.is_short());
        if files.is_empty() || changed.iter().any(may_use) { Blame::Untraced } else { Blame::Untouched }
    }
}

fn ends_with_path(path: &str, end: &str) -> bool {
    tree::ancestors(path).any(|above| path[above.len()..].trim_start_matches('/') == end)
}

/// The part of a runner's name for a test that is written in its file: `test_add` of `tests/a.py::test_add[1]`.
pub fn title(printed: &str) -> &str {
    let whole = printed.split(['[', '(']).next().unwrap_or(printed).trim();
    let last = whole.rsplit(['>', '›']).next().unwrap_or(whole).trim();
    if last.contains(' ') {
        last
    } else {
        last.rsplit([':', '.']).next().unwrap_or(last).split('/').next().unwrap_or(last)
    }
}
