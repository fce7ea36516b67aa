//! One record for each package manager: how it readies a fresh clone, starts a program, and updates dependencies.

use super::tree::{self, ProjectTree};
use crate::shell::quote;
use crate::syntax::role::Language::{self, *};
use crate::words::{Words, file_name};
use Marker::{Lock, Manifest};

/// The extras, groups and requirement files that hold what a Python project is checked with.
const FOR_CHECKS: Words = Words("dev develop test tests testing lint");

/// What shows that a folder uses a tool.
#[derive(Clone, Copy, Debug)]
enum Marker {
    /// It also serves the folders below it.
    Lock(&'static str),
    /// A file that fits one of these patterns and holds this text. It counts only where no lock file does.
    Manifest(&'static str, &'static str),
}

#[derive(Debug)]
pub(super) struct Installer {
    language: Language,
    marker: Marker,
    install: &'static str,
    /// Where it installs to. With none it only fills a cache, as the checks would if they had the network.
    fills: Option<&'static str>,
    /// The words that start a program which it has installed.
    pub launcher: Option<&'static str>,
    pub updates: &'static [&'static str],
    pub outdated: Option<&'static str>,
}

/// A line that fetches one package's dependencies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Install {
    /// Where it runs, from the root.
    pub folder: String,
    pub line: String,
    /// The folder that it installs to, from the root. With none it only fills a cache.
    pub fills: Option<String>,
}

const fn installer(language: Language, marker: Marker, install: &'static str) -> Installer {
    Installer { language, marker, install, fills: None, launcher: None, updates: &[], outdated: None }
}

const fn node(marker: Marker, install: &'static str) -> Installer {
    installer(JavaScript, marker, install).fills("node_modules")
}

const fn python(marker: Marker, install: &'static str) -> Installer {
    installer(Python, marker, install).fills(".venv")
}

const UV_OUTDATED: &str = "uv tree --frozen --outdated --depth 1";
const PIP: &str = "python3 -m venv .venv && .venv/bin/pip install";

const fn pip(marker: Marker) -> Installer {
    python(marker, PIP).updates(&[".venv/bin/pip install"]).outdated(".venv/bin/pip list --outdated")
}

/// Those of one language stand together, and the first that fits a folder counts.
static INSTALLERS: &[Installer] = &[
    node(Lock("bun.lock bun.lockb"), "bun install --frozen-lockfile")
        .launcher("bunx")
        .updates(&["bun update", "bun install"])
        .outdated("bun outdated"),
    node(Lock("pnpm-lock.yaml"), "pnpm install --frozen-lockfile")
        .launcher("pnpm exec")
        .updates(&["pnpm update", "pnpm install"])
        .outdated("pnpm outdated"),
    node(Lock(".yarnrc.yml"), "yarn install --immutable").launcher("yarn").updates(&["yarn up", "yarn install"]),
    node(Lock("yarn.lock"), "yarn install --frozen-lockfile")
        .launcher("yarn")
        .updates(&["yarn upgrade", "yarn install"])
        .outdated("yarn outdated"),
    node(Lock("package-lock.json npm-shrinkwrap.json"), "npm ci")
        .updates(&["npm update", "npm install"])
        .outdated("npm outdated"),
    node(Lock("deno.lock"), "deno install --frozen").updates(&["deno outdated"]).outdated("deno outdated"),
    node(Manifest("package.json", "ependencies\""), "npm install --no-package-lock")
        .updates(&["npm install --no-package-lock"])
        .outdated("npm outdated"),
    python(Lock("uv.lock"), "uv sync --frozen")
        .launcher("uv run")
        .updates(&["uv lock", "uv sync"])
        .outdated(UV_OUTDATED),
    python(Lock("poetry.lock"), "poetry install --no-interaction")
        .launcher("poetry run")
        .updates(&["poetry update", "poetry lock"])
        .outdated("poetry show --outdated --top-level"),
    python(Lock("pdm.lock"), "pdm install --frozen-lockfile")
        .launcher("pdm run")
        .updates(&["pdm update"])
        .outdated("pdm outdated"),
    python(Lock("Pipfile.lock"), "pipenv sync --dev")
        .launcher("pipenv run")
        .updates(&["pipenv update"])
        .outdated("pipenv run pip list --outdated"),
    python(Manifest("pyproject.toml", "[tool.uv"), "uv sync").updates(&["uv sync"]).outdated(UV_OUTDATED),
    // A project that does not list its test runner is checked with the machine's Python, which a new one would hide.
    pip(Manifest("*requirements*.txt setup.py", "pytest")),
    pip(Manifest("pyproject.toml", "[project.optional-dependencies]")),
    pip(Manifest("manage.py", "django")),
    installer(Ruby, Manifest("Gemfile", ""), "bundle config set --local path .bundle && bundle install")
        .fills(".bundle")
        .launcher("bundle exec")
        .updates(&["bundle update"])
        .outdated("bundle outdated --only-explicit"),
    installer(Php, Manifest("composer.json", ""), "composer install --no-interaction")
        .fills("vendor")
        .updates(&["composer update"])
        .outdated("composer outdated --direct"),
    installer(Beam, Manifest("mix.exs", ""), "mix deps.get")
        .fills("deps")
        .updates(&["mix deps.update"])
        .outdated("mix hex.outdated"),
    installer(Rust, Lock("Cargo.lock"), "cargo fetch").updates(&["cargo update"]).outdated("cargo update --dry-run"),
    installer(Rust, Manifest("Cargo.toml", ""), "cargo fetch").updates(&["cargo update"]),
    installer(Go, Manifest("go.mod", ""), "go mod download")
        .updates(&["go get", "go mod tidy"])
        .outdated("go list -m -u all"),
    installer(Jvm, Lock("gradlew"), "./gradlew --no-daemon testClasses"),
    installer(Jvm, Lock("mvnw"), "./mvnw -B -q dependency:go-offline"),
    installer(Jvm, Manifest("pom.xml", ""), "mvn -B -q dependency:go-offline"),
    installer(DotNet, Manifest("*.sln *.slnx *.csproj *.fsproj", ""), "dotnet restore")
        .outdated("dotnet list package --outdated"),
    installer(Dart, Manifest("pubspec.yaml", "sdk: flutter"), "flutter pub get"),
    installer(Dart, Manifest("pubspec.yaml", ""), "dart pub get"),
];

/// For each language, the installer that serves `folder`, with the folder that it runs in.
pub(super) fn serving<'a>(tree: &ProjectTree, folder: &'a str) -> Vec<(&'a str, &'static Installer)> {
    let of_language = |installers: &'static [Installer]| {
        let places = tree::ancestors(folder).flat_map(|above| installers.iter().map(move |it| (above, it)));
        let shown = places.filter(|(above, installer)| match installer.marker {
            Lock(_) => installer.has_lock(tree, above),
            Manifest(names, text) => *above == folder && shows(tree, folder, names, text),
        });
        shown.min_by_key(|(_, installer)| matches!(installer.marker, Manifest(..)))
    };
    INSTALLERS.chunk_by(|one, next| one.language == next.language).filter_map(of_language).collect()
}

/// The package manager that starts programs, and whose lock file is nearest at or above `folder`.
pub(super) fn manager(tree: &ProjectTree, folder: &str, language: Language) -> Option<&'static Installer> {
    let managers = || INSTALLERS.iter().filter(|it| it.language == language && it.launcher.is_some());
    tree::ancestors(folder).find_map(|folder| managers().find(|it| it.has_lock(tree, folder)))
}

/// The words with which `program` starts another, if it is a package manager or one's launcher.
pub(super) fn launcher_of(program: &str) -> Option<&str> {
    let of_manager = || INSTALLERS.iter().find(|it| it.name() == program)?.launcher;
    Words("uvx npx bunx").has(program).then_some(program).or_else(of_manager)
}

/// Whether a file in `folder` has one of `names` and holds `text`.
pub(super) fn shows(tree: &ProjectTree, folder: &str, names: &str, text: &str) -> bool {
    let fits = |path: &String| Words(names).has(file_name(path)) && (text.is_empty() || tree.mentions("", path, text));
    tree.listing(folder).iter().any(fits)
}

impl Installer {
    const fn fills(self, folder: &'static str) -> Self {
        Self { fills: Some(folder), ..self }
    }

    const fn launcher(self, words: &'static str) -> Self {
        Self { launcher: Some(words), ..self }
    }

    const fn updates(self, updates: &'static [&'static str]) -> Self {
        Self { updates, ..self }
    }

    const fn outdated(self, line: &'static str) -> Self {
        Self { outdated: Some(line), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.install.split(' ').next().unwrap_or_default()
    }

    fn has_lock(&self, tree: &ProjectTree, folder: &str) -> bool {
        matches!(self.marker, Lock(names) if tree.has_any(folder, names))
    }

    /// `None` if there turns out to be nothing to install.
    pub fn install(&self, tree: &ProjectTree, folder: &str) -> Option<Install> {
        let project = || tree.text(&tree::join(folder, "pyproject.toml"))?.parse().ok().map(PythonProject);
        let arguments = match self.install {
            PIP => Some(for_pip(tree, folder, &project().unwrap_or_default())).filter(|words| !words.is_empty())?,
            line if line.starts_with("uv ") => project().unwrap_or_default().for_uv(),
            _ => Vec::new(),
        };
        let line = [vec![self.install.to_owned()], arguments].concat().join(" ");
        Some(Install { folder: folder.to_owned(), line, fills: self.fills.map(|name| tree::join(folder, name)) })
    }
}

/// A pyproject.toml.
#[derive(Default)]
struct PythonProject(toml::Table);

impl PythonProject {
    fn at(&self, path: &[&str]) -> Option<&toml::Value> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(self.0.get(*first)?, |value, key| value.get(key))
    }

    /// The keys of the table at `path` that list what the checks need.
    fn for_checks(&self, path: &[&str]) -> impl Iterator<Item = (&String, &toml::Value)> {
        self.at(path).and_then(toml::Value::as_table).into_iter().flatten().filter(|(name, _)| FOR_CHECKS.has(name))
    }

    fn extras(&self) -> impl Iterator<Item = (&String, &toml::Value)> {
        self.for_checks(&["project", "optional-dependencies"])
    }

    /// What `uv sync` would leave out.
    fn for_uv(&self) -> Vec<String> {
        let is_default = |name: &str| match self.at(&["tool", "uv", "default-groups"]) {
            Some(toml::Value::Array(groups)) => groups.contains(&name.into()),
            Some(_all) => true,
            None => name == "dev",
        };
        let groups = self.for_checks(&["dependency-groups"]).filter(|(name, _)| !is_default(name));
        let groups = groups.map(|(name, _)| format!("--group {name}"));
        groups.chain(self.extras().map(|(name, _)| format!("--extra {name}"))).collect()
    }
}

fn for_pip(tree: &ProjectTree, folder: &str, project: &PythonProject) -> Vec<String> {
    let is_wanted = |name: &&str| {
        let purpose = name.strip_suffix(".txt").and_then(|stem| stem.split_once("requirements"));
        purpose.is_some_and(|(before, after)| {
            [before, after]
                .map(|it| it.trim_matches(['-', '_', '.']))
                .iter()
                .all(|it| it.is_empty() || FOR_CHECKS.has(it))
        })
    };
    let mut listing = tree.listing(folder);
    listing.sort();
    let lists = listing.iter().map(|path| file_name(path)).filter(is_wanted);
    let mut words: Vec<String> = lists.map(|name| format!("-r {name}")).collect();
    let extras = project.extras().filter(|(_, needs)| needs.to_string().contains("pytest"));
    let extras: Vec<&str> = extras.map(|(name, _)| name.as_str()).collect();
    let is_package = project.at(&["build-system"]).is_some() || tree.exists(&tree::join(folder, "setup.py"));
    if !extras.is_empty() {
        words.push(format!("-e {}", quote(&format!(".[{}]", extras.join(",")))));
    } else if is_package && !words.is_empty() {
        words.push("-e .".to_owned());
    }
    words
}
