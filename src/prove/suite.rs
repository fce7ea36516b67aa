//! A check taken apart, so that its tests can run again and again without its linters and builds.

use std::path::Path;

use crate::shell::{self, Dialect, quote};
use crate::syntax::role::{self, Language};
use crate::tools::aim::{self, Aim};
use crate::tools::tool::Job;
use crate::tools::{Check, Kind, Project, in_folder};
use crate::words::Words;

/// How deep scripts of a package.json may call each other.
const MOST_NESTED: usize = 4;

#[derive(Debug)]
pub struct Suite {
    /// As the project writes it.
    pub line: String,
    steps: Vec<SuiteStep>,
}

#[derive(Debug)]
struct SuiteStep {
    text: String,
    /// Where it runs, from the root.
    folder: String,
    purpose: Purpose,
    checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    /// It changes the shell, as `cd` does.
    Setting,
    /// It makes what the tests need.
    Building,
    /// It only reads the source, and would fault the switches.
    Reading,
    Testing,
}

/// Which tests of some files to run.
pub enum Pick<'a> {
    UntilAFailure,
    Named(&'a [&'a str]),
}

impl Suite {
    pub fn of(line: &str, project: &Project, root: &Path) -> Self {
        let mut suite = Self { line: line.to_owned(), steps: Vec::new() };
        suite.add(line, &mut String::new(), project, root, MOST_NESTED);
        // What is not known to be anything else is taken for a test.
        let is_unknown = suite.steps.iter().all(|step| step.checks.is_empty());
        let first_test = suite.steps.iter().position(|step| step.purpose == Purpose::Testing);
        let first_test = first_test.or(is_unknown.then_some(0)).unwrap_or(suite.steps.len());
        for step in
            suite.steps[first_test..].iter_mut().filter(|it| it.purpose == Purpose::Building && it.checks.is_empty())
        {
            step.purpose = Purpose::Testing;
        }
        suite
    }

    fn add(&mut self, line: &str, folder: &mut String, project: &Project, root: &Path, depth: usize) {
        for text in chained(line) {
            let reading = shell::read(&in_folder(folder, &text), Dialect::Bash, &shell::Context::here(root));
            let checks: Vec<Check> = project.examine(&reading).sure_checks().map(|seen| seen.check.clone()).collect();
            let step = |text: String, purpose, checks| SuiteStep { text, folder: folder.clone(), purpose, checks };
            if let Some(script) = script_of(&text, folder, project, root).filter(|_| depth > 0) {
                let above = (0..=Path::new(folder).components().count()).map(|steps| "../".repeat(steps));
                let programs: String = above.map(|up| format!("$PWD/{up}node_modules/.bin:")).collect();
                self.steps.push(step(format!("export PATH=\"{programs}$PATH\""), Purpose::Setting, Vec::new()));
                self.add(&script, folder, project, root, depth - 1);
                continue;
            }
            self.steps.push(step(text.clone(), purpose_of(&text, &checks), checks));
            if let Some(target) = text.strip_prefix("cd ") {
                let entered = Path::new(folder).join(target.trim_matches(['\'', '"']));
                *folder = crate::words::tidy(&entered).to_string_lossy().into_owned();
            }
        }
    }

    /// All but the tests, if there is a check among that.
    pub fn other_checks(&self) -> Option<String> {
        let has_any = self.steps.iter().any(|step| step.purpose != Purpose::Testing && !step.checks.is_empty());
        self.only(&[Purpose::Building, Purpose::Reading]).filter(|_| has_any)
    }

    pub fn build(&self) -> Option<String> {
        self.only(&[Purpose::Building])
    }

    pub fn tests(&self) -> Option<String> {
        self.only(&[Purpose::Testing])
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.steps.iter().flat_map(|step| &step.checks)
    }

    pub fn runs(&self, tool: &str) -> bool {
        self.checks().flat_map(|check| &check.runs).any(|run| run.tool == tool)
    }

    /// A line that runs only the test `files`, which are from the root, if its runner can be told to.
    pub fn aimed(&self, files: &[&str], pick: &Pick) -> Option<String> {
        let runner_of = |step: &SuiteStep| {
            let is_plain_test = step.purpose == Purpose::Testing && !step.text.starts_with('(');
            aim::runners_in(&step.text).into_iter().find_map(|(tool, aim)| match (tool.job, aim) {
                _ if !is_plain_test || files.iter().any(|file| Language::of(file) != tool.language) => None,
                (Job::Check(_), Aim::Files { bail, by_title }) => Some((bail, by_title)),
                _ => None,
            })
        };
        let (at, step, (bail, by_title)) =
            self.steps.iter().enumerate().rev().find_map(|(at, step)| Some((at, step, runner_of(step)?)))?;
        let below = |path: &str| Some(Path::new(path).strip_prefix(&step.folder).ok()?.to_string_lossy().into_owned());
        let targets: Vec<String> = step.checks.iter().flat_map(Check::targets).filter_map(|it| below(it)).collect();
        let bare =
            |word: &'_ str| word.trim_matches(['\'', '"']).trim_start_matches("./").trim_end_matches('/').to_owned();
        // A folder that holds all of the tests narrows nothing, and so is not among the targets.
        let is_target = |word: &str| {
            targets.contains(&bare(word))
                || word.ends_with('/') && !word.starts_with('-') && role::is_in_test_folder(word)
        };
        let mut words: Vec<String> = step.text.split(' ').filter(|word| !is_target(word)).map(String::from).collect();
        match pick {
            Pick::UntilAFailure if !bail.is_empty() => words.push(bail.to_owned()),
            Pick::Named(titles) if !by_title.is_empty() => words.push(format!("{by_title}={}", any_title(titles))),
            _ => {}
        }
        words.extend(files.iter().map(|file| Some(quote(&format!("./{}", below(file)?)))).collect::<Option<Vec<_>>>()?);
        let settings = self.steps[..at].iter().filter(|it| it.purpose == Purpose::Setting).map(|it| it.text.clone());
        Some(Vec::from_iter(settings.chain([words.join(" ")])).join(" && "))
    }

    fn only(&self, wanted: &[Purpose]) -> Option<String> {
        let last = self.steps.iter().rposition(|step| wanted.contains(&step.purpose))?;
        let kept =
            self.steps[..=last].iter().filter(|it| it.purpose == Purpose::Setting || wanted.contains(&it.purpose));
        Some(Vec::from_iter(kept.map(|step| step.text.as_str())).join(" && "))
    }
}

/// The commands of `a && b`. A line of any other shape stays whole.
fn chained(line: &str) -> Vec<String> {
    let parts: Vec<&str> = line.split("&&").map(str::trim).collect();
    let is_simple = |part: &&str| {
        let is_closed = |mark: char| part.matches(mark).count().is_multiple_of(2);
        !part.contains([';', '|', '&', '(', ')', '`', '#', '\n']) && is_closed('"') && is_closed('\'')
    };
    if parts.iter().all(is_simple) {
        parts.into_iter().map(String::from).collect()
    } else {
        vec![format!("( {line}\n)")]
    }
}

fn purpose_of(text: &str, checks: &[Check]) -> Purpose {
    let emits = text.contains("tsc") && !text.contains("--noEmit");
    match text.split(' ').next() {
        Some("cd" | "export" | "source" | "." | "set" | "unset") => Purpose::Setting,
        _ if checks.iter().any(Check::runs_behaviour) => Purpose::Testing,
        _ if checks.is_empty() || checks.iter().any(|check| check.is(Kind::Build)) || emits => Purpose::Building,
        _ => Purpose::Reading,
    }
}

/// What `npm test` and the like run in `folder`, unless that needs the package manager around it.
fn script_of(command: &str, folder: &str, project: &Project, root: &Path) -> Option<String> {
    let name = match command.split_whitespace().collect::<Vec<_>>()[..] {
        [manager, "run", name] if Words("npm pnpm yarn bun").has(manager) => name,
        [manager, name] if Words("npm pnpm yarn").has(manager) => name,
        _ => return None,
    };
    let line = project.package_script(folder, name)?;
    let needs_manager = ["npm_", "cd "].iter().any(|word| line.contains(word));
    (!needs_manager && !root.join(folder).ancestors().any(|above| above.join(".pnp.cjs").exists())).then_some(line)
}

/// A regular expression of JavaScript for `titles`, as a word for the shell.
fn any_title(titles: &[&str]) -> String {
    let pattern = |title: &&str| title.replace(|letter| r"\^$.|?*+()[]{}/".contains(letter), ".");
    quote(&Vec::from_iter(titles.iter().map(pattern)).join("|"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suite(line: &str, scripts: &str) -> Suite {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("web/test")).unwrap();
        std::fs::write(folder.path().join("web/package.json"), format!(r#"{{"scripts": {{{scripts}}}}}"#)).unwrap();
        Suite::of(line, &Project::plain(folder.path()), folder.path())
    }

    #[test]
    fn a_script_is_taken_apart_and_only_its_tests_are_aimed() {
        let suite = suite("cd web && npm test", r#""pretest": "eslint .", "test": "tsc && node --test test/""#);
        let start = r#"cd web && export PATH="$PWD/node_modules/.bin:$PWD/../node_modules/.bin:$PATH" && "#;
        assert_eq!(suite.other_checks().unwrap(), format!("{start}eslint . && tsc"));
        assert_eq!(suite.build().unwrap(), format!("{start}tsc"));
        let aimed = suite.aimed(&["web/test/a b.js"], &Pick::Named(&["adds (two)"])).unwrap();
        assert_eq!(aimed, format!("{start}node --test --test-name-pattern='adds .two.' './test/a b.js'"));
    }

    #[test]
    fn a_runner_is_aimed_as_its_record_says() {
        let cases = [
            ("npx vitest run", "a.test.ts", Some("npx vitest run --bail=1 ./a.test.ts")),
            (
                "node node_modules/jest/bin/jest.js",
                "a.test.js",
                Some("node node_modules/jest/bin/jest.js --bail=1 ./a.test.js"),
            ),
            ("c8 mocha && uv run pytest", "a.test.js", Some("c8 mocha --bail ./a.test.js")),
            ("python -m pytest && bun test", "test_a.py", Some("python -m pytest ./test_a.py")),
            ("cargo test --test cli", "a.test.js", None),
            ("bun scripts/test.ts", "a.test.ts", None),
        ];
        for (line, file, aimed) in cases {
            assert_eq!(suite(line, "").aimed(&[file], &Pick::UntilAFailure).as_deref(), aimed);
        }
    }

    #[test]
    fn what_is_not_understood_runs_whole_as_a_test() {
        for (line, tests) in [("./check", "./check"), ("pytest | tee log", "( pytest | tee log\n)")] {
            let suite = suite(line, "");
            assert_eq!((suite.tests().as_deref(), suite.build()), (Some(tests), None));
            assert_eq!(suite.aimed(&["a.py"], &Pick::UntilAFailure), None);
        }
        assert_eq!(suite("ruff check .", "").tests(), None);
    }
}
