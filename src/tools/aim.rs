//! How a test runner is told to run only some of its tests.

use super::records::TOOLS;
use super::tool::{self, Quirk, Tool};
use super::{Project, in_folder, modules, tree};
use crate::shell::quote;
use crate::syntax::role::Language;
use crate::words::{file_name, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Test files are added to its command. It may have a flag to stop at a failure, and one for a pattern of titles.
    Files {
        bail: &'static str,
        by_title: &'static str,
    },
    GoPackages,
    CargoTargets,
}

/// The runners in `command` that can be aimed, however each is started.
pub fn runners_in(command: &str) -> Vec<(&'static Tool, Aim)> {
    let words: Vec<String> = command.split(' ').map(str::to_owned).collect();
    let programs = words.iter().enumerate().flat_map(|(at, word)| word.split('/').map(move |program| (at, program)));
    let tools = programs.filter_map(|(at, program)| tool::matching(program, &words[at + 1..]));
    tools.filter_map(|(tool, _)| Some((tool, tool.aim?))).collect()
}

/// `suite`, given only the test `files`, which are from the folder that it runs in.
pub fn at_files(suite: &str, files: &[&str]) -> Option<String> {
    let list = |spell: fn(&str) -> String| {
        let mut words: Vec<String> = files.iter().map(|file| quote(&spell(file))).collect();
        words.dedup();
        words.join(" ")
    };
    let is_module = |file: &&str| file.starts_with("src/") && modules::key(file) != "src";
    let (tool, aim) = runners_in(suite).into_iter().next()?;
    let name = tool.name();
    Some(match (aim, files) {
        (Aim::Files { .. }, _) if tool.quirks.contains(&Quirk::KeepsFlags) => {
            format!("{suite} -- {}", list(str::to_owned))
        }
        (Aim::Files { .. }, _) => format!("{suite} {}", list(str::to_owned)),
        (Aim::GoPackages, _) => format!("{name} {}", list(|file| format!("./{}", tree::parent(file)))),
        (Aim::CargoTargets, [file]) if tree::parent(file) == "tests" => format!("{name} --test {}", quote(stem(file))),
        (Aim::CargoTargets, _) if files.iter().all(is_module) => {
            format!("{name} -- {}", list(|file| format!("{}::", file_name(modules::key(file)))))
        }
        (Aim::CargoTargets, _) => return None,
    })
}

impl Project<'_> {
    /// A line that runs the tests `names` of `path`, in a language whose own runner serves every project.
    pub fn line_for_tests(&self, path: &str, names: &[&str], options: &str) -> Option<String> {
        let (language, folder) = (Language::of(path), tree::parent(path));
        let line = |tool: &Tool| match tool.aim? {
            Aim::Files { .. } => None,
            Aim::GoPackages => Some(in_folder(folder, &format!("{} {options} -run {}", tool.name(), any_of(names)))),
            Aim::CargoTargets => {
                let package = self.tree.package(folder, language).unwrap_or_default();
                let target = match tree::below(path, &tree::join(package, "tests")).and_then(|it| it.split('/').next())
                {
                    Some(program) => format!("--test {}", quote(stem(program))),
                    None if self.tree.exists(&tree::join(package, "src/lib.rs")) => "--lib --bins".to_owned(),
                    None => "--bins".to_owned(),
                };
                let (name, names) = (tool.name(), names.join(" "));
                Some(in_folder(package, &format!("{name} --no-fail-fast {options} {target} -- {names}")))
            }
        };
        TOOLS.iter().filter(|tool| tool.language == language).find_map(line)
    }
}

/// The pattern for the Go tests `names`, as a word for the shell.
pub fn any_of(names: &[&str]) -> String {
    quote(&format!("^({})$", names.join("|")))
}
