//! The checks that a project has. A suggestion is kept only if it is recognised and covers the file that it is for.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::installers::{Installer, manager};
use super::recipes::TaskFile;
use super::records::TOOLS;
use super::run::ToolRun;
use super::tool::{Sign, Tool};
use super::tree::{self, ProjectTree};
use super::{Kind, Project, coverage, in_folder, reach};
use crate::shell::quote;
use crate::syntax::role::{self, Language};
use crate::words::{Words, file_name, folders};

const MAX_PACKAGES: usize = 200;
const TASKS: Words = Words("test test:unit tests check typecheck type-check build lint");
/// Folders of programs that only use the project, and often need more than it does.
const SIDE_PROJECTS: Words =
    Words("bench benches benchmark* perf perf-* demo demos example sample samples playground* sandbox scratch *-tests");

impl Project<'_> {
    /// The shell lines that check the whole project from its root: the named ones, or else detected ones, tests first.
    pub fn checks(&self) -> Vec<String> {
        if !self.named.checks.is_empty() {
            return self.named.checks.clone();
        }
        let mut chosen: Vec<(Kind, String)> = Vec::new();
        for path in samples(&self.tree) {
            let best_kind = |line: &str| {
                let checks = self.checks_in(line);
                let covering = checks.iter().filter(|check| coverage::of(&self.tree, check, path).counts());
                covering.flat_map(|check| &check.kinds).min().copied()
            };
            if chosen.iter().all(|(_, line)| best_kind(line).is_none()) {
                let covering = above(self, path).filter_map(|line| Some((best_kind(&line)?, line)));
                chosen.extend(covering.min_by_key(|(kind, _)| *kind != Kind::Test));
            }
        }
        chosen.sort_by_key(|(kind, _)| *kind);
        chosen.into_iter().map(|(_, line)| line).collect()
    }
}

/// One file for each language of each package, outermost first.
fn samples<'a>(tree: &'a ProjectTree) -> Vec<&'a str> {
    let mut files: Vec<_> = tree.files().iter().map(String::as_str).filter(|file| !role::is_in_sample(file)).collect();
    let is_aside = |file: &str| folders(file).any(|folder| SIDE_PROJECTS.has_any_case(folder));
    if files.iter().any(|file| !is_aside(file) && Language::of(file) != Language::Other) {
        files.retain(|file| !is_aside(file));
    }
    files.sort_by_key(|file| file.matches('/').count());
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert((Language::of(file), tree.package(tree::parent(file), Language::of(file)))));
    files.truncate(MAX_PACKAGES);
    // Files of no language go last, since the checks for the code usually cover them.
    files.sort_by_key(|path| Language::of(path) == Language::Other);
    files
}

/// The suggestions for each folder that holds `path`, the nearest first.
pub fn above(project: &Project, path: &str) -> impl Iterator<Item = String> {
    tree::ancestors(tree::parent(path)).flat_map(|folder| suggestions(project, folder).to_vec())
}

/// The lines that might check `folder`. The project's own tasks come first.
pub fn suggestions(project: &Project, folder: &str) -> Rc<Vec<String>> {
    project.suggestions_by_folder.get(folder, || {
        let by_language = TOOLS.chunk_by(|one, next| one.language == next.language);
        let of_tools = by_language.flat_map(|tools| by_signs(&project.tree, folder, tools));
        let lines = own_tasks(&project.tree, folder, TASKS).into_iter().chain(of_tools);
        lines.map(|line| in_folder(folder, &line)).collect()
    })
}

/// The lines that run those of `tasks` which `folder` has.
pub fn own_tasks(tree: &ProjectTree, folder: &str, tasks: Words) -> Vec<String> {
    let mut lines = Vec::new();
    for file in TaskFile::ALL {
        let Some(recipes) = file.open(tree, folder, &[]).filter(|recipes| recipes.folder == folder) else { continue };
        let runner = match file {
            TaskFile::Just => "just",
            TaskFile::Make => "make",
            TaskFile::Package => manager(tree, folder, Language::JavaScript).map_or("npm", Installer::name),
            TaskFile::Deno => "deno task",
            TaskFile::Composer => "composer",
        };
        lines.extend(tasks.iter().filter(|task| recipes.by_name.contains_key(*task)).map(|task| {
            // `bun test` is not the script of that name.
            let needs_run = file == TaskFile::Package && (task != "test" || runner == "bun");
            format!("{runner}{} {task}", if needs_run { " run" } else { "" })
        }));
    }
    lines
}

/// The lines of that one of a language's `tools` which shows most plainly in `folder`.
fn by_signs(tree: &ProjectTree, folder: &str, tools: &[Tool]) -> Vec<String> {
    let Some(language) = tools.first().map(|tool| tool.language).filter(|it| is_build_root(tree, folder, *it)) else {
        return Vec::new();
    };
    let test_file = LazyCell::new(|| test_file(tree, folder, language));
    let is_manifest = |path: &&String| Language::of_manifest(file_name(path)) == Some(language);
    let shows = |sign: Sign| match sign {
        Sign::Mention(text) => tree.listing(folder).iter().filter(is_manifest).any(|it| tree.mentions("", it, text)),
        Sign::File(names) => tree.has_any(folder, names),
        Sign::InTest(text) => test_file.as_ref().is_some_and(|file| tree.mentions("", file, text)),
        Sign::Package => true,
    };
    let shown = tools.iter().flat_map(|tool| tool.found_by).filter(|(sign, ..)| shows(*sign));
    let usable =
        shown.map(|&(sign, test, build)| (sign, if test.is_empty() || test_file.is_none() { "" } else { test }, build));
    let usable = usable.filter(|(_, test, build)| !test.is_empty() || !build.is_empty());
    let Some((sign, test, build)) =
        usable.min_by_key(|(sign, test, _)| (test.is_empty(), matches!(sign, Sign::Package)))
    else {
        return Vec::new();
    };
    let launcher = (language == Language::Python).then(|| manager(tree, folder, language)?.launcher).flatten();
    let last_word = match sign {
        Sign::InTest(_) => {
            let below = test_file.as_ref().and_then(|file| tree::below(tree::parent(file), folder));
            below.map(|below| quote(if below.is_empty() { "." } else { below }))
        }
        _ if language == Language::Rust && tree.mentions(folder, "Cargo.toml", "[workspace") => {
            Some("--workspace".to_owned())
        }
        _ => None,
    };
    let whole = |line| [launcher, Some(line), last_word.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
    [test, build].into_iter().filter(|line| !line.is_empty()).map(whole).collect()
}

/// The modules of a Gradle, Maven or CMake build are only built from its top. Python needs no manifest.
fn is_build_root(tree: &ProjectTree, folder: &str, language: Language) -> bool {
    let is_module = || !folder.is_empty() && tree.package(tree::parent(folder), language).is_some();
    tree.is_package(folder, language) && !(matches!(language, Language::Jvm | Language::Native) && is_module())
        || language == Language::Python && folder.is_empty()
}

/// A file with tests. The usual folders are tried first, which saves walking most projects.
fn test_file(tree: &ProjectTree, folder: &str, language: Language) -> Option<String> {
    let usual = ["tests", "test", "spec"].into_iter().flat_map(|name| tree.listing(&tree::join(folder, name)));
    let suite = ToolRun::new("", Kind::Test, language, None);
    let is_test = |file: &str| Language::of(file) == language && reach::holds_tests(tree, &suite, file);
    let walked = || tree.files_in(folder, language).find(|file| is_test(file)).map(str::to_owned);
    usual.filter(|file| is_test(file)).min().or_else(walked)
}
