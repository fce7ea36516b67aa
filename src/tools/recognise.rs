//! What one command is: a check, a known tool doing something else, or a stranger.

use super::arguments::{Arguments, Does};
use super::run::ToolRun;
use super::tasks::{self, TaskRequest};
use super::tool::{self, Job, Operands, Tool};
use super::tree::{self, ProjectTree};
use super::{Kind, names, settings, smoke};
use crate::process;
use crate::shell::{Command, Input, Place, Word};
use crate::syntax::role::{self, Language};
use crate::words::{Words, file_name, stem};

/// How many recipes and wrappers are looked through.
pub const MAX_DEPTH: usize = 4;

/// A command as plain text.
#[derive(Clone, Debug, Default)]
pub struct ProgramCall {
    pub program: String,
    /// The program as it was written.
    pub path: String,
    pub args: Vec<String>,
    /// From the root. `None` is outside the project.
    pub folder: Option<String>,
    /// The workspace member that a wrapper picked.
    pub member: Option<String>,
    pub heredoc: Option<String>,
    /// How many recipes and wrappers lie between the typed line and this.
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
    pub runs: Vec<ToolRun>,
    /// It can exit 0 although a run failed.
    pub swallows: bool,
    /// It may rewrite source files as it goes.
    pub fixes: bool,
}

impl Found {
    pub fn is_smoke(&self) -> bool {
        self.runs.iter().all(|run| run.kind == Kind::Smoke)
    }

    pub fn absorb(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.swallows |= other.swallows;
        self.fixes |= other.fixes;
    }
}

impl Recognition {
    /// What a command is that does both.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (this @ Self::Check(_), Self::Check(more)) => this.with(|found| found.absorb(more)),
            (this @ Self::Check(_), _) | (this, Self::Chore) => this,
            (_, other) => other,
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Found)) -> Self {
        if let Self::Check(found) = &mut self {
            change(found);
        }
        self
    }

    /// What was found, if it is more than a smoke check.
    pub fn proper(self) -> Option<Found> {
        if let Self::Check(found) = self { (!found.is_smoke()).then_some(found) } else { None }
    }
}

impl FromIterator<Self> for Recognition {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        parts.into_iter().fold(Self::Chore, Self::and)
    }
}

impl From<ToolRun> for Found {
    fn from(run: ToolRun) -> Self {
        Self { runs: vec![run], ..Self::default() }
    }
}

impl From<ToolRun> for Recognition {
    fn from(run: ToolRun) -> Self {
        Self::Check(run.into())
    }
}

impl ProgramCall {
    pub fn new(tree: &ProjectTree, command: &Command) -> Self {
        // An unknown folder is nearly always the root, as in `cd "$(git rev-parse --show-toplevel)"`.
        let folder = command.cwd.as_deref().map_or(Some(String::new()), |cwd| tree.relative(cwd));
        let mut args: Vec<String> = command.args.iter().map(Word::text).collect();
        let options = command.env.iter().filter(|(name, _)| tool::given_options_by(name).is_some());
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
        let program = bare(file_name(path)).to_owned();
        Some(Self { program, path: path.clone(), args: args.to_vec(), ..self.clone() })
    }

    pub fn is_formatter(&self) -> bool {
        names::is_formatter(&self.program) || self.args.first().is_some_and(|first| names::FORMATTING.has(first))
    }

    /// An argument as a path from the root.
    pub fn resolve(&self, tree: &ProjectTree, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let folder = if path.starts_with('/') { "" } else { self.folder.as_deref()? };
        tree.relative(&tree.absolute(folder).join(process::path_from_shell(&path)))
    }

    /// The same call in each folder that its flags send it to.
    pub fn placed(&self, tree: &ProjectTree, arguments: &Arguments) -> Vec<Self> {
        let mut call = Self { member: None, ..self.clone() };
        if let Some(path) = arguments.values(Does::Folder).last().filter(|path| !path.contains('$')) {
            call.folder = self
                .resolve(tree, path)
                .map(|path| if tree.is_file(&path) { tree::parent(&path).into() } else { path });
        }
        let selectors = arguments.values(Does::Member).chain(self.member.as_deref()).flat_map(|list| list.split(','));
        let members: Vec<_> = selectors.filter(|_| call.folder.is_some()).flat_map(|name| tree.members(name)).collect();
        if members.is_empty() {
            return vec![call];
        }
        members.into_iter().map(|folder| Self { folder: Some(folder), ..call.clone() }).collect()
    }

    /// A run of the whole package that this is in, less what its flags leave out.
    pub fn start(
        &self,
        tree: &ProjectTree,
        tool: &str,
        kind: Kind,
        language: Language,
        arguments: &Arguments,
    ) -> ToolRun {
        let kind = if kind == Kind::Test && arguments.has(Does::BuildOnly) { Kind::Build } else { kind };
        let (mut run, everywhere) = (ToolRun::new(tool, kind, language, None), arguments.has(Does::Workspace));
        if let Some(folder) = &self.folder {
            let is_top = |at: &&str| language == Language::Rust && tree.mentions(at, "Cargo.toml", "[workspace");
            settle(tree, &mut run, tree::ancestors(folder).find(|at| everywhere && is_top(at)).unwrap_or(folder));
        }
        run.members |= everywhere;
        run.filters = arguments.values(Does::Filter).map(str::to_owned).collect();
        run.limits = arguments.spelt(&[Does::Limit]);
        run.extras = arguments.spelt(&[Does::Extra, Does::Floor, Does::Ceiling]);
        run
    }
}

/// `pdm run test` reads like a wrapper around a program, but names a task.
pub fn task_runner_of(command: &Command) -> Option<&str> {
    let runner = command.wrappers.last().filter(|wrapper| Words("pdm hatch rye pipenv poetry pixi uv").has(wrapper))?;
    let task = command.path.literal().filter(|task| !task.contains(['/', '.']))?;
    let is_file_test = command.args.first().is_some_and(|arg| Words("-e -f -d").has(&arg.text())) && task == "test";
    (names::kind_of_task(task).is_some() && !tool::is_known(task) && !is_file_test).then_some(runner)
}

fn bare(program: &str) -> &str {
    [".exe", ".cmd", ".bat", ".phar"].iter().find_map(|end| program.strip_suffix(end)).unwrap_or(program)
}

pub fn recognise(tree: &ProjectTree, call: &ProgramCall) -> Recognition {
    let recognition = match tool::matching(&call.program, &call.args) {
        Some((tool, arguments)) => match tool.job {
            Job::Check(kind) => check(tree, call, tool, kind, &arguments),
            Job::Tasks(tasks) => {
                tasks::recognise(tree, call, &TaskRequest::new(tool, tasks, &call.args, arguments.operands))
            }
            Job::Interpret => smoke::interpreted(tree, call, tool, &arguments),
            Job::Start => smoke::started(tree, call, tool, &arguments),
            Job::Probe => smoke::probe(call, &arguments),
            Job::Wrap => {
                let first = arguments.operands.iter().find(|it| it.text != "exec" && call.depth < MAX_DEPTH);
                let inner = first.and_then(|first| call.inner(first.place));
                inner.map_or(Recognition::Chore, |inner| {
                    recognise(tree, &ProgramCall { depth: call.depth + 1, ..inner })
                })
            }
            Job::Chore => Recognition::Chore,
        },
        None => smoke::unlisted(tree, call),
    };
    if matches!(recognition, Recognition::Stranger) && call.is_formatter() { Recognition::Chore } else { recognition }
}

fn check(tree: &ProjectTree, call: &ProgramCall, tool: &Tool, kind: Kind, arguments: &Arguments) -> Recognition {
    let has_no_work = match arguments.texts().next() {
        Some(first) => Words("help version").has(first) && !tool.usage.contains(' '),
        None => tool.operands == Operands::Files,
    };
    if has_no_work || arguments.has(Does::Idle) {
        return Recognition::Chore;
    }
    let runs = call.placed(tree, arguments).into_iter().map(|call| {
        let mut run = call.start(tree, &tool.name(), kind, tool.language, arguments);
        let texts = arguments.texts().map(str::to_owned);
        match tool.operands {
            Operands::Paths | Operands::Files => aim(tree, &call, &mut run, arguments),
            Operands::TestNames => run.filters.extend(texts),
            Operands::Labels => run.limits.extend(texts.filter(|label| label != "//...")),
            Operands::Ignored | Operands::OneTask => {}
        }
        run
    });
    let (swallows, fixes) = (arguments.has(Does::HideFailure), arguments.has(Does::Fix));
    Recognition::Check(Found { runs: runs.collect(), swallows, fixes })
}

/// Puts `run` in the package around `folder`, and works out whether its tool goes on into nested packages.
pub fn settle(tree: &ProjectTree, run: &mut ToolRun, folder: &str) {
    let package = tree.package(folder, run.language).or_else(|| tree.package(folder, Language::Any)).unwrap_or("");
    let says = |file, text| tree.mentions(package, file, text);
    run.members = match run.language {
        language if !tree.is_package(package, language) => true,
        Language::Rust => !says("Cargo.toml", "[package]"),
        Language::JavaScript => {
            run.kind == Kind::Lint || says("package.json", "\"workspaces\"") || says("pnpm-workspace.yaml", "packages")
        }
        Language::Python => {
            run.kind != Kind::Test || !settings::texts(tree, package, &run.tool).any(|it| it.contains("testpaths"))
        }
        Language::Go | Language::Ruby | Language::Php | Language::Dart | Language::Swift => false,
        _ => true,
    };
    run.package = Some(package.to_owned());
}

/// Sorts the operands into targets and filters.
fn aim(tree: &ProjectTree, call: &ProgramCall, run: &mut ToolRun, arguments: &Arguments) {
    let operands = arguments.operands.iter().map(|operand| (operand.text, operand.doubtful));
    let mut strays = false;
    for (text, doubtful) in operands.chain(arguments.values(Does::Target).map(|text| (text, false))) {
        let (path, case) = text.split_at(text.find(':').filter(|at| *at > 1).unwrap_or(text.len()));
        match call.resolve(tree, path) {
            _ if path.contains('$') => run.limits.push(text.to_owned()),
            Some(target) if run.language == Language::Go && !doubtful => {
                run.targets.push(go_target(by_import_path(tree, call, path).unwrap_or(target)));
            }
            Some(target) if tree.exists(&target) || tree::is_pattern(path) || path.ends_with("...") => {
                run.targets.push(if run.language == Language::Go { go_target(target) } else { target });
            }
            _ if doubtful && !path.contains('/') => {}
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
fn by_import_path(tree: &ProjectTree, call: &ProgramCall, path: &str) -> Option<String> {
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
fn tidy_targets(tree: &ProjectTree, call: &ProgramCall, run: &mut ToolRun) {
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

fn holds_every_test(tree: &ProjectTree, target: &str, package: &str, language: Language) -> bool {
    tree::parent(target) == package
        && role::is_in_test_folder(file_name(target))
        && tree.is_folder(target)
        && tree.files_in(package, language).all(|file| tree::within(file, target) || !role::is_test_file(file))
}
