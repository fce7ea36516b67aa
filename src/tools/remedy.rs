//! The cheapest of the project's checks that would settle a change.

use super::Kind;
use super::aim::{self, Aim};
use super::reach::{self, Reach};
use super::run::ToolRun;
use super::tool::{self, Quirk};
use super::tree;
use super::{Check, Project, detect, in_folder};
use crate::syntax::role::{self, Language, Part};
use crate::words::Words;

/// With more test files than this to name, the suite is the simpler command.
const MOST_NAMED: usize = 3;

/// What the project has for one changed file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// `suite` runs the file's code.
    Tests { suite: String, reach: Reach },
    /// No test does, but this line builds it, or checks its types or style.
    Partial(String),
}

impl Project<'_> {
    pub fn remedy_for(&self, path: &str) -> Option<Remedy> {
        let mut lines: Vec<String> = self.required_for(path).into_iter().cloned().collect();
        if self.named_for(path).is_none() {
            // A test may use a package beside its own, so the suites above the file count too.
            lines.extend(detect::above(self, path));
        }
        let tests = lines.iter().find_map(|line| {
            let traced = |check: &Check| self.reach(check, path).filter(|reach| *reach != Reach::Untraced);
            Some(Remedy::Tests { suite: line.clone(), reach: self.checks_in(line).iter().find_map(traced)? })
        });
        let reads_it = |check: &&Check| {
            check.runs.iter().any(|run| run.speaks(Language::of(path))) && self.coverage(check, path).counts()
        };
        let strongest =
            |line: &str| self.checks_in(line).iter().filter(reads_it).flat_map(|it| &it.kinds).min().copied();
        let partial = |wanted: Kind| {
            let line = lines.iter().find(|line| strongest(line) == Some(wanted))?;
            (role::part_of(path) != Part::Passive).then(|| Remedy::Partial(line.clone()))
        };
        tests.or_else(|| [Kind::Types, Kind::Build, Kind::Lint].into_iter().find_map(partial))
    }

    /// The lines that apply `remedies`, each with the file that it is for. Tests come first.
    pub fn lines_for(&self, remedies: &[(&str, &Remedy)]) -> Vec<String> {
        let mut suites: Vec<(&String, Vec<(&str, &Reach)>)> = Vec::new();
        for (path, remedy) in remedies {
            let Remedy::Tests { suite, reach } = remedy else { continue };
            match suites.iter_mut().find(|(known, _)| *known == suite) {
                Some((_, files)) => files.push((path, reach)),
                None => suites.push((suite, vec![(path, reach)])),
            }
        }
        let line = |(suite, files): (&String, Vec<_>)| self.narrowed(suite, &files).unwrap_or_else(|| suite.clone());
        let mut lines: Vec<String> = suites.into_iter().map(line).collect();
        let checks: Vec<Check> = lines.iter().flat_map(|line| self.checks_in(line).to_vec()).collect();
        let needs_own = |(path, remedy): &(&str, &Remedy)| match remedy {
            Remedy::Partial(line) if !checks.iter().any(|check| self.coverage(check, path).counts()) => {
                Some(line.clone())
            }
            _ => None,
        };
        lines.extend(remedies.iter().filter_map(needs_own));
        self.without_repeats(lines)
    }

    /// Leaves out each line that another takes in.
    fn without_repeats(&self, lines: Vec<String>) -> Vec<String> {
        let takes_in = |wide: &str, narrow: &str| {
            let (ours, theirs) = (self.checks_in(wide), self.checks_in(narrow));
            wide == narrow || !theirs.is_empty() && theirs.iter().all(|it| ours.iter().any(|check| check.includes(it)))
        };
        let mut kept: Vec<String> = Vec::new();
        for line in lines {
            if !kept.iter().any(|other| takes_in(other, &line)) {
                kept.retain(|other| !takes_in(&line, other));
                kept.push(line);
            }
        }
        kept
    }

    /// A line that runs only the tests that lead to `files`. It is kept only if it is read as doing that.
    fn narrowed(&self, suite: &str, files: &[(&str, &Reach)]) -> Option<String> {
        let through =
            files.iter().map(|(_, reach)| if let Reach::Through(route) = reach { Some(&*route.start) } else { None });
        let mut tests: Vec<&str> = through.collect::<Option<_>>()?;
        tests.sort_unstable();
        tests.dedup();
        // The tests may need what the project's own task sets up for them.
        let exports = |file| ["PATH=", "export "].iter().any(|text| self.tree.mentions("", file, text));
        let sets_up =
            Words("make just").has(suite.split(' ').next()?) && ["Makefile", "justfile"].into_iter().any(exports);
        if tests.len() > MOST_NAMED || sets_up || self.named.lines().any(|line| line == suite) {
            return None;
        }
        let is_narrow = |check: &Check| {
            let is_for_them = |target: &String| tests.iter().any(|test| self.tree.fits(target, test));
            let picks = |run: &ToolRun| {
                let is_limited = !run.filters.is_empty() || !run.limits.is_empty();
                let takes_no_paths = || tool::named(&run.tool).is_some_and(|it| it.aim == Some(Aim::CargoTargets));
                run.targets.iter().all(is_for_them) && (!run.targets.is_empty() || is_limited && takes_no_paths())
            };
            let reaches =
                |(path, _): &(&str, &Reach)| check.runs.iter().any(|run| reach::of(&self.tree, run, path).is_some());
            check.runs.iter().all(picks) && files.iter().all(reaches)
        };
        let from =
            |folder| Some((folder, tests.iter().map(|test| tree::below(test, folder)).collect::<Option<Vec<_>>>()?));
        let mut lines = tree::ancestors(tree::parent(tests.first()?)).filter_map(from).flat_map(|(folder, below)| {
            let prefix = in_folder(folder, "");
            let narrow =
                |suite: &String| Some(in_folder(folder, &aim::at_files(suite.strip_prefix(&prefix)?, &below)?));
            detect::suggestions(self, folder).iter().filter_map(narrow).collect::<Vec<_>>()
        });
        lines.find(|line| self.checks_in(line).first().is_some_and(is_narrow))
    }
}

/// `line`, with its runner started as in the first of `seen` that ran it, where that decides what it can import.
pub fn started_like(line: &str, seen: &[&str]) -> String {
    /// The change of folder, what starts the runner, and the rest.
    fn parts(line: &str) -> Option<[&str; 3]> {
        let (folder, command) = line.split_at(line.find(" && ").map_or(0, |at| at + " && ".len()));
        let runner = command.split([' ', '/']).find(|word| tool::has_quirk(word, Quirk::StartedManyWays))?;
        let (launcher, rest) = command.split_at(command.find(runner)?);
        Some([folder, launcher, rest])
    }
    let respelt = parts(line).and_then(|[folder, _, rest]| {
        let is_alike = |[at, launcher, _]: &[&str; 3]| *at == folder && !launcher.contains('…');
        let [_, launcher, _] = seen.iter().filter_map(|it| parts(it)).find(is_alike)?;
        Some([folder, launcher, rest].concat())
    });
    respelt.unwrap_or_else(|| line.to_owned())
}
