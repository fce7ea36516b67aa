//! The commands of a project's upkeep besides its checks, spelled as the project starts them.

use std::collections::BTreeSet;

use super::installers::{self, Install};
use super::records::TOOLS;
use super::tool::Clues;
use super::{Project, detect, line};
use crate::syntax::role::Language::{self, *};
use crate::words::Words;
use Upkeep::{Format, Lint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Upkeep {
    /// With the arguments that make it report on everything, if it can be told to.
    Lint(Option<&'static str>),
    Format,
}

const RUFF: Clues = &[("*ruff.toml", ""), ("pyproject.toml", "[tool.ruff")];
const BIOME: Clues = &[("biome.json*", "")];
const CARGO: Clues = &[("Cargo.toml", "")];
const GO: Clues = &[("go.mod", "")];
const MIX: Clues = &[("mix.exs", "")];

const PROGRAMS: &[(Language, &str, Upkeep, Clues)] = &[
    // A project can set `fix = true`, and Ruff then hides what it has mended.
    (Python, "ruff check", Lint(Some("--no-fix --output-format concise")), RUFF),
    (Python, "flake8", Lint(Some("--extend-exclude .venv")), &[(".flake8", ""), ("setup.cfg tox.ini", "[flake8]")]),
    (Python, "mypy", Lint(None), &[("*mypy.ini", ""), ("pyproject.toml", "[tool.mypy")]),
    (Python, "ruff format", Format, RUFF),
    (Python, "black", Format, &[("pyproject.toml", "[tool.black")]),
    (JavaScript, "eslint", Lint(Some(".")), &[("package.json", "\"eslint\"")]),
    (JavaScript, "biome lint", Lint(Some(".")), BIOME),
    (JavaScript, "tsc", Lint(None), &[("package.json", "\"typescript\"")]),
    (JavaScript, "prettier", Format, &[("package.json", "\"prettier\"")]),
    (JavaScript, "biome format", Format, BIOME),
    (Rust, "cargo clippy", Lint(Some("--workspace --quiet --message-format short")), CARGO),
    (Rust, "cargo fmt", Format, CARGO),
    (Go, "go vet", Lint(Some("./...")), GO),
    (Go, "golangci-lint run", Lint(Some("./...")), &[(".golangci.*", "")]),
    (Go, "gofmt", Format, GO),
    (Ruby, "rubocop", Lint(Some("--format emacs")), &[(".rubocop.yml", "")]),
    (Php, "vendor/bin/phpstan", Lint(Some("analyse --error-format raw")), &[("phpstan.*", "")]),
    (Beam, "mix credo", Lint(Some("--format flycheck")), &[("mix.exs", ":credo")]),
    (Beam, "mix format", Format, MIX),
];

/// Each is a shell line that runs from the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routines {
    pub installs: Vec<Install>,
    /// These take more arguments, such as a file or `--fix`.
    pub linters: Vec<String>,
    pub formatters: Vec<String>,
    pub test_runners: Vec<String>,
    pub updaters: Vec<String>,
    /// As they stand, these list every lint finding.
    pub lint_reports: Vec<String>,
    /// These ask a registry which dependencies have newer versions.
    pub outdated_reports: Vec<String>,
}

impl Project<'_> {
    /// Those of the root, and of each package that one of [`Self::checks`] runs in.
    pub fn routines(&self) -> Routines {
        let checks = self.checks().into_iter().flat_map(|line| self.checks_in(&line).to_vec());
        let packages = checks.flat_map(|check| check.runs).filter_map(|run| run.package);
        let mut routines = Routines::default();
        for folder in packages.chain([String::new()]).collect::<BTreeSet<_>>() {
            routines.add_installers(self, &folder);
            routines.add_programs(self, &folder);
        }
        routines
    }
}

impl Routines {
    fn add_installers(&mut self, Project { tree, .. }: &Project, folder: &str) {
        for (folder, installer) in installers::serving(tree, folder) {
            let Some(install) = installer.install(tree, folder).filter(|it| !self.installs.contains(it)) else {
                continue;
            };
            self.installs.push(install);
            self.updaters.extend(installer.updates.iter().map(|it| line::in_folder(folder, it)));
            self.outdated_reports.extend(installer.outdated.map(|it| line::in_folder(folder, it)));
        }
    }

    /// The project's own `lint` task knows best what to lint, so it takes the place of the programs' reports.
    fn add_programs(&mut self, Project { tree, .. }: &Project, folder: &str) {
        let here = |line: String| line::in_folder(folder, &line);
        let tasks = |names| detect::own_tasks(tree, folder, Words(names)).into_iter().map(here);
        let own_report = tasks("lint").next();
        self.linters.extend(tasks("lint lint:fix lint-fix typecheck type-check"));
        self.formatters.extend(tasks("format format:fix format:write fmt"));
        let line_of = |language, program: &str, clues: Clues| {
            clues.iter().find(|(names, text)| installers::shows(tree, folder, names, text))?;
            let launcher = match (installers::manager(tree, folder, language), language) {
                (Some(manager), _) => manager.launcher,
                (None, JavaScript) => Some("npx"),
                (None, Ruby) => Some("bundle exec"),
                (None, _) => None,
            };
            Some(here(launcher.map_or_else(|| program.to_owned(), |launcher| format!("{launcher} {program}"))))
        };
        self.test_runners.extend(TOOLS.iter().filter_map(|tool| line_of(tool.language, &tool.name(), tool.listed_in)));
        for &(language, program, upkeep, clues) in PROGRAMS {
            let Some(line) = line_of(language, program, clues) else { continue };
            if let (Lint(Some(everything)), None) = (upkeep, &own_report) {
                self.lint_reports.push(format!("{line} {everything}"));
            }
            if upkeep == Format { &mut self.formatters } else { &mut self.linters }.push(line);
        }
        self.lint_reports.extend(own_report);
    }
}
