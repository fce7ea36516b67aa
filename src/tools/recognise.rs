//! What one command is: a check, a known tool doing something else, or a stranger.

use super::arguments::{Arguments, Does};
use super::run::ToolRun;
use super::tasks::{self, TaskRequest};
use super::tool::{self, Job, Operands, Tool};
use super::tree::{self, ProjectTree};
use super::{Kind, names, smoke, targets};
use crate::process;
use crate::shell::{Command, Input, Place, Word};
use crate::syntax::role::Language;
use crate::words::{Words, file_name};

/// How many recipes and wrappers are looked through.
pub const MAX_DEPTH: usize = 4;

/// A command as plain text.
#[derive(Clone)]
pub struct ProgramCall<'a> {
    pub tree: &'a ProjectTree<'a>,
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

impl<'a> ProgramCall<'a> {
    pub fn new(tree: &'a ProjectTree<'a>, command: &Command) -> Self {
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
            tree,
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

    pub fn recognise(&self) -> Recognition {
        let recognition = match tool::matching(&self.program, &self.args) {
            Some((tool, arguments)) => match tool.job {
                Job::Check(kind) => check(self, tool, kind, &arguments),
                Job::Tasks(tasks) => {
                    tasks::recognise(self, &TaskRequest::new(tool, tasks, &self.args, arguments.operands))
                }
                Job::Interpret => smoke::interpreted(self, tool, &arguments),
                Job::Start => smoke::started(self, tool, &arguments),
                Job::Probe => smoke::probe(self, &arguments),
                Job::Wrap => {
                    let first = arguments.operands.iter().find(|it| it.text != "exec" && self.depth < MAX_DEPTH);
                    let inner = first.and_then(|first| self.inner(first.place));
                    inner.map_or(Recognition::Chore, |inner| Self { depth: self.depth + 1, ..inner }.recognise())
                }
                Job::Chore => Recognition::Chore,
            },
            None => smoke::unlisted(self),
        };
        if matches!(recognition, Recognition::Stranger) && self.is_formatter() {
            Recognition::Chore
        } else {
            recognition
        }
    }

    /// What this is, taken as a call of `program`.
    pub fn recognise_as(&self, program: &str) -> Recognition {
        Self { program: program.to_owned(), ..self.clone() }.recognise()
    }

    pub fn is_formatter(&self) -> bool {
        names::is_formatter(&self.program) || self.args.first().is_some_and(|first| names::FORMATTING.has(first))
    }

    /// An argument as a path from the root.
    pub fn resolve(&self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let folder = if path.starts_with('/') { "" } else { self.folder.as_deref()? };
        self.tree.relative(&self.tree.absolute(folder).join(process::path_from_shell(&path)))
    }

    /// The same call in each folder that its flags send it to.
    pub fn placed(&self, arguments: &Arguments) -> Vec<Self> {
        let mut call = Self { member: None, ..self.clone() };
        if let Some(path) = arguments.values(Does::Folder).last().filter(|path| !path.contains('$')) {
            call.folder =
                self.resolve(path).map(|path| if self.tree.is_file(&path) { tree::parent(&path).into() } else { path });
        }
        let selectors = arguments.values(Does::Member).chain(self.member.as_deref()).flat_map(|list| list.split(','));
        let members: Vec<_> =
            selectors.filter(|_| call.folder.is_some()).flat_map(|name| self.tree.members(name)).collect();
        if members.is_empty() {
            return vec![call];
        }
        members.into_iter().map(|folder| Self { folder: Some(folder), ..call.clone() }).collect()
    }

    /// A run of the whole package that this is in, less what its flags leave out.
    pub fn start(&self, tool: &str, kind: Kind, language: Language, arguments: &Arguments) -> ToolRun {
        let kind = if kind == Kind::Test && arguments.has(Does::BuildOnly) { Kind::Build } else { kind };
        let (mut run, everywhere) = (ToolRun::new(tool, kind, language, None), arguments.has(Does::Workspace));
        if let Some(folder) = &self.folder {
            let is_top = |at: &&str| language == Language::Rust && self.tree.mentions(at, "Cargo.toml", "[workspace");
            targets::settle(
                self.tree,
                &mut run,
                tree::ancestors(folder).find(|at| everywhere && is_top(at)).unwrap_or(folder),
            );
        }
        run.members |= everywhere;
        run.heed(arguments);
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

fn check(call: &ProgramCall, tool: &Tool, kind: Kind, arguments: &Arguments) -> Recognition {
    let has_no_work = match arguments.texts().next() {
        Some(first) => Words("help version").has(first) && !tool.usage.contains(' '),
        None => tool.operands == Operands::Files,
    };
    if has_no_work || arguments.has(Does::Idle) {
        return Recognition::Chore;
    }
    let runs = call.placed(arguments).into_iter().map(|call| {
        let mut run = call.start(&tool.name(), kind, tool.language, arguments);
        run.linter = (kind == Kind::Lint).then(|| call.program.clone());
        let texts = arguments.texts().map(str::to_owned);
        match tool.operands {
            Operands::Paths | Operands::Files => targets::sort_operands(&call, &mut run, arguments),
            Operands::TestNames => run.filters.extend(texts),
            Operands::Labels => run.limits.extend(texts.filter(|label| label != "//...")),
            Operands::Ignored | Operands::OneTask => {}
        }
        run
    });
    let (swallows, fixes) = (arguments.has(Does::HideFailure), arguments.has(Does::Fix));
    Recognition::Check(Found { runs: runs.collect(), swallows, fixes })
}
