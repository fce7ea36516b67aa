//! What one command is: a check, a known tool doing something else, or a stranger.

use super::arguments::{Arguments, Flag, Operand, Role};
use super::run::Run;
use super::table::{self, Job, Operands, Tool};
use super::tree::{self, Tree};
use super::{names, smoke, tasks};
use crate::process;
use crate::shell::{Command, Input, Place};
use crate::syntax::role::{self, Language};
use crate::tools::Kind;
use crate::words::{Words, file_name, is_choice, stem};

pub const FORMATTERS: Words = Words("black isort prettier gofmt goimports rustfmt clang-format");
/// The subcommands and tasks that run a formatter.
pub const FORMATTING: Words = Words("fmt format");

/// A command as plain text.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub program: String,
    /// The program as it was written.
    pub path: String,
    pub args: Vec<String>,
    /// From the root. `None` is outside the project.
    pub folder: Option<String>,
    /// The workspace member that a wrapper picked.
    pub member: Option<String>,
    pub heredoc: Option<String>,
    /// How many recipes lie between the typed line and this.
    pub depth: usize,
}

#[derive(Debug)]
pub enum Recognition {
    Check(Found),
    /// A known tool that checks nothing this time.
    Chore,
    Stranger,
}

#[derive(Debug, Default)]
pub struct Found {
    pub runs: Vec<Run>,
    /// It can exit 0 although a run failed.
    pub swallows: bool,
    /// It may rewrite source files as it goes.
    pub fixes: bool,
}

impl Found {
    pub fn absorb(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.swallows |= other.swallows;
        self.fixes |= other.fixes;
    }
}

impl From<Run> for Recognition {
    fn from(run: Run) -> Self {
        Self::Check(Found { runs: vec![run], ..Found::default() })
    }
}

impl Call {
    pub fn new(tree: &Tree, command: &Command) -> Self {
        // An unknown folder is nearly always the root, as in `cd "$(git rev-parse --show-toplevel)"`.
        let folder = command.cwd.as_deref().map_or(Some(String::new()), |cwd| tree.relative(cwd));
        let mut args: Vec<String> = command.args.iter().map(|arg| arg.text()).collect();
        let options = command.env.iter().filter(|(name, _)| name == "PYTEST_ADDOPTS");
        options.for_each(|(_, value)| args.extend(value.text().split_whitespace().map(str::to_owned)));
        let mut program = bare(&command.program);
        if let Some(runner) = task_runner_of(command) {
            args.splice(..0, ["run".to_owned(), program.to_owned()]);
            program = runner;
        }
        Self {
            program: program.to_owned(),
            path: command.path.text(),
            args,
            folder: match command.place {
                Place::Here => folder,
                Place::Container => folder.or(Some(String::new())),
                Place::Remote => None,
            },
            member: command.package.clone(),
            heredoc: if let Input::Text(text) = &command.stdin { Some(text.text()) } else { None },
            depth: 0,
        }
    }

    /// The command that starts at argument `index`.
    pub fn inner(&self, index: usize) -> Option<Self> {
        let (path, args) = self.args.get(index..)?.split_first()?;
        Some(Self {
            program: bare(file_name(path)).to_owned(),
            path: path.clone(),
            args: args.to_vec(),
            ..self.clone()
        })
    }

    /// An argument as a path from the root.
    pub fn resolve(&self, tree: &Tree, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let folder = if path.starts_with('/') { "" } else { self.folder.as_deref()? };
        tree.relative(&tree.absolute(folder).join(process::path_from_shell(&path)))
    }

    /// The same call in each folder that its flags send it to.
    pub fn placed(&self, tree: &Tree, arguments: &Arguments) -> Vec<Self> {
        let mut call = Self { member: None, ..self.clone() };
        if let Some(path) = arguments.values(Role::Folder).last().filter(|path| !path.contains('$')) {
            call.folder = self
                .resolve(tree, path)
                .map(|path| if tree.is_file(&path) { tree::parent(&path).into() } else { path });
        }
        let selectors = arguments.values(Role::Member).chain(self.member.as_deref()).flat_map(|list| list.split(','));
        let members: Vec<_> = selectors.filter(|_| call.folder.is_some()).flat_map(|name| tree.members(name)).collect();
        if members.is_empty() {
            return vec![call];
        }
        members.into_iter().map(|folder| Self { folder: Some(folder), ..call.clone() }).collect()
    }
}

/// `pdm run test` reads like a wrapper around a program, but names a task.
pub fn task_runner_of(command: &Command) -> Option<&str> {
    let runner = command.wrappers.last().filter(|wrapper| Words("pdm hatch rye pipenv poetry pixi uv").has(wrapper))?;
    let task = command.path.literal().filter(|task| !task.contains(['/', '.']) && *task != "coverage")?;
    let is_file_test = command.args.first().is_some_and(|arg| Words("-e -f -d").has(&arg.text())) && task == "test";
    (names::kind_of_task(task).is_some() && table::rows(task).next().is_none() && !is_file_test).then_some(runner)
}

fn bare(program: &str) -> &str {
    [".exe", ".cmd", ".bat", ".phar"].iter().find_map(|end| program.strip_suffix(end)).unwrap_or(program)
}

pub fn recognise(tree: &Tree, call: &Call) -> Recognition {
    let from_table = table::rows(&call.program).find_map(|(language, tool)| {
        let arguments = arguments_for(tool, &call.args)?;
        Some(match tool.job {
            Job::Tasks(runner) => tasks::recognise(tree, call, language, tool, runner, &arguments),
            Job::Check(kind) if !is_idle(tool, &arguments) => check(tree, call, language, tool, kind, &arguments),
            Job::Check(_) | Job::Chore => Recognition::Chore,
        })
    });
    match from_table.unwrap_or_else(|| smoke::recognise(tree, call)) {
        Recognition::Stranger if is_formatter(call) => Recognition::Chore,
        recognition => recognition,
    }
}

pub fn is_formatter(call: &Call) -> bool {
    FORMATTERS.has(&call.program) || call.args.first().is_some_and(|first| FORMATTING.has(first))
}

/// The arguments after the tool's subcommands, if they fit its pattern.
fn arguments_for<'a>(tool: &Tool, args: &'a [String]) -> Option<Arguments<'a>> {
    let mut arguments = Arguments::parse(args, tool.flags);
    for word in tool.pattern.split(' ').skip(1) {
        let fits = |text: &str| is_choice(word, text);
        if word.starts_with('-') {
            let is_it = |flag: &&Flag| {
                fits(&flag.name) || flag.value.is_some_and(|value| fits(&format!("{}={value}", flag.name)))
            };
            arguments.flags.iter().find(is_it)?;
        } else {
            let at = arguments.operands.iter().position(|operand| fits(operand.text) || !operand.doubtful)?;
            fits(arguments.operands.drain(..=at).next_back()?.text).then_some(())?;
        }
    }
    Some(arguments)
}

fn is_idle(tool: &Tool, arguments: &Arguments) -> bool {
    arguments.has(Role::Idle)
        || match arguments.operands.first() {
            Some(first) => Words("help version").has(first.text) && !tool.pattern.contains(' '),
            None => tool.operands == Operands::Files,
        }
}

fn check(tree: &Tree, call: &Call, language: Language, tool: &Tool, kind: Kind, arguments: &Arguments) -> Recognition {
    let runs = call.placed(tree, arguments).into_iter().map(|call| {
        let mut run = start(tree, &call, &tool.name(), kind, language, arguments);
        let texts = arguments.operands.iter().map(|operand| operand.text.to_owned());
        match tool.operands {
            Operands::Paths | Operands::Files => aim(tree, &call, &mut run, arguments),
            Operands::TestNames => run.filters.extend(texts),
            Operands::Labels => run.limits.extend(texts.filter(|label| label != "//...")),
            Operands::Ignored | Operands::Tasks | Operands::Task => {}
        }
        run
    });
    Recognition::Check(Found {
        runs: runs.collect(),
        swallows: arguments.has(Role::Swallows),
        fixes: arguments.has(Role::Fixes),
    })
}

/// A run of the whole package that `call` is in, less what its flags leave out.
pub fn start(tree: &Tree, call: &Call, tool: &str, kind: Kind, language: Language, arguments: &Arguments) -> Run {
    let kind = if kind == Kind::Test && arguments.has(Role::BuildsOnly) { Kind::Build } else { kind };
    let mut run = Run::new(tool, kind, language, None);
    if let Some(folder) = &call.folder {
        let whole_cargo_workspace = language == Language::Rust && arguments.has(Role::Workspace);
        let workspace =
            tree::ancestors(folder).find(|at| whole_cargo_workspace && tree.mentions(at, "Cargo.toml", "[workspace"));
        settle(tree, &mut run, workspace.unwrap_or(folder));
    }
    run.members |= arguments.has(Role::Workspace);
    run.filters = arguments.values(Role::Filter).map(str::to_owned).collect();
    run.limits = arguments.options(Role::Limit);
    run.extras = arguments.options(Role::Extra);
    run
}

/// Puts `run` in the package around `folder`, and works out whether its tool goes on into nested packages.
pub fn settle(tree: &Tree, run: &mut Run, folder: &str) {
    let package = tree.package(folder, run.language).or_else(|| tree.package(folder, Language::Any)).unwrap_or("");
    let says = |file, text| tree.mentions(package, file, text);
    run.members = match run.language {
        language if !tree.is_package(package, language) => true,
        Language::Rust => !says("Cargo.toml", "[package]"),
        Language::JavaScript => {
            run.kind == Kind::Lint || says("package.json", "\"workspaces\"") || says("pnpm-workspace.yaml", "packages")
        }
        Language::Python => {
            run.kind != Kind::Test || !(says("pyproject.toml", "testpaths") || says("pytest.ini", "testpaths"))
        }
        Language::Go | Language::Ruby | Language::Php | Language::Dart | Language::Swift => false,
        _ => true,
    };
    run.package = Some(package.to_owned());
}

/// Sorts the operands into targets and filters.
fn aim(tree: &Tree, call: &Call, run: &mut Run, arguments: &Arguments) {
    let flagged: Vec<_> =
        arguments.values(Role::Target).map(|text| Operand { text, index: 0, doubtful: false }).collect();
    let mut strays = false;
    for operand in arguments.operands.iter().chain(&flagged) {
        let (path, case) =
            operand.text.split_at(operand.text.find(':').filter(|at| *at > 1).unwrap_or(operand.text.len()));
        match call.resolve(tree, path) {
            _ if path.contains('$') => run.limits.push(operand.text.to_owned()),
            Some(target) if run.language == Language::Go && !operand.doubtful => {
                run.targets.push(go_target(by_import_path(tree, call, path).unwrap_or(target)));
            }
            Some(target) if tree.exists(&target) || tree::is_pattern(path) || path.ends_with("...") => {
                run.targets.push(if run.language == Language::Go { go_target(target) } else { target });
            }
            _ if operand.doubtful && !path.contains('/') => {}
            Some(target) => match smoke::python_module(tree, call, path).filter(|_| run.language == Language::Python) {
                Some(module) => {
                    run.limits
                        .extend((stem(&module) != path.rsplit('.').next().unwrap_or(path)).then(|| path.to_owned()));
                    run.targets.push(module);
                }
                None if path.contains('/') || run.kind != Kind::Test => run.targets.push(target),
                None => run.filters.push(path.to_owned()),
            },
            None => strays = true,
        }
        run.limits.extend((!case.is_empty()).then(|| case.to_owned()));
    }
    if run.targets.is_empty() && strays {
        run.package = None;
    } else {
        tidy_targets(tree, call, run);
    }
}

/// The folder that a Go import path of this module stands for.
fn by_import_path(tree: &Tree, call: &Call, path: &str) -> Option<String> {
    let package = tree.package(call.folder.as_deref().filter(|_| !path.starts_with('.'))?, Language::Go)?;
    let manifest = tree.text(&tree::join(package, "go.mod"))?;
    let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?;
    Some(tree::join(package, path.strip_prefix(module.trim())?.trim_start_matches('/')))
}

/// `./pkg/...` is a folder with all below it, and `./pkg` only the files in it.
fn go_target(path: String) -> String {
    match path.strip_suffix("...") {
        Some(folder) => folder.trim_end_matches('/').to_owned(),
        None if path.ends_with(".go") => path,
        None => tree::join(&path, "*.go"),
    }
}

/// Gives runs of the same thing the same form, however they were spelt.
fn tidy_targets(tree: &Tree, call: &Call, run: &mut Run) {
    if let (Some(folder), []) = (&call.folder, run.targets.as_slice()) {
        match run.language {
            Language::Go if run.tool.starts_with("go ") => run.targets.push(tree::join(folder, "*.go")),
            Language::Python | Language::Go => run.targets.push(folder.clone()),
            _ => return,
        }
    }
    let mut packages = run.targets.iter().map(|target| tree.package(target, run.language));
    let shared = packages.next().flatten().filter(|first| packages.all(|other| other == Some(first)));
    if let Some(shared) =
        shared.map(str::to_owned).or_else(|| (run.package.is_none() && !run.targets.is_empty()).then(String::new))
    {
        settle(tree, run, &shared);
    }
    let Some(package) = run.package.as_deref() else { return };
    let is_whole = |target: &String| {
        target == package
            || Language::of_manifest(file_name(target)) == Some(Language::DotNet)
            || (run.kind == Kind::Test && holds_every_test(tree, target, package, run.language))
    };
    if run.targets.iter().all(|target| tree::within(target, package)) && run.targets.iter().any(is_whole) {
        run.targets.clear();
    }
}

fn holds_every_test(tree: &Tree, target: &str, package: &str, language: Language) -> bool {
    tree::parent(target) == package
        && role::is_in_test_folder(file_name(target))
        && tree.is_folder(target)
        && tree.files_in(package, language).all(|file| tree::within(file, target) || !role::is_test_file(file))
}
