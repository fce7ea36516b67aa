//! Task runners: judged by what the recipe runs where it can be read, and otherwise by the task's name.

use std::collections::HashSet;

use super::arguments::{Arguments, Does};
use super::recipes::{ARGUMENTS, Recipes, TaskFile};
use super::recognise::{Found, MAX_DEPTH, ProgramCall, Recognition};
use super::run::ToolRun;
use super::tool::{self, Operands, Quirk, Tasks, Tool};
use super::{Kind, effects, names, smoke};
use crate::shell::options::Operand;
use crate::shell::{Status, quote};
use crate::syntax::role::Language;
use crate::words::Words;

const MAX_LINES: usize = 40;
const MAX_MEMBERS: usize = 50;
/// The tool of a workspace's task that no member has.
pub const IDLE_TASK: &str = "idle task";

/// What a command asks of a task runner.
pub struct TaskRequest<'a> {
    tool: &'static Tool,
    tasks: &'static Tasks,
    args: &'a [String],
    /// The place of `--`, or one past all arguments.
    dashes: usize,
    /// Those before `--`.
    operands: Vec<Operand<'a>>,
    /// The runner's own flags, as opposed to the task's.
    pub own: Arguments<'a>,
}

impl<'a> TaskRequest<'a> {
    pub fn new(tool: &'static Tool, tasks: &'static Tasks, args: &'a [String], mut operands: Vec<Operand<'a>>) -> Self {
        let dashes = args.iter().position(|arg| arg == "--").unwrap_or(args.len());
        operands.retain(|operand| operand.place < dashes);
        let hands_on = tool.operands == Operands::OneTask && !tool.quirks.contains(&Quirk::KeepsFlags);
        let end = operands.first().filter(|_| hands_on).map_or(dashes, |task| task.place + 1);
        Self { tool, tasks, args, dashes, operands, own: Arguments::parse(&args[..end], tool.flags) }
    }

    /// Empty when the runner is left to choose.
    pub fn names(&self) -> Vec<&'a str> {
        let mut names: Vec<_> = match self.own.has(Does::Task) {
            true => self.own.values(Does::Task).flat_map(|list| list.split(',')).collect(),
            false => self.operands.iter().map(|operand| operand.text).collect(),
        };
        names.retain(|name| !name.contains('=') && !name.starts_with('$') && name.parse::<u32>().is_err());
        names.truncate(if self.tool.operands == Operands::OneTask { 1 } else { usize::MAX });
        let is_short = |name| self.tasks.file == Some(TaskFile::Package) && Words("t tst").has(name);
        names.into_iter().map(|name| if is_short(name) { "test" } else { name }).collect()
    }

    /// The `NAME=value` words.
    fn settings(&self) -> impl Iterator<Item = &'a str> {
        self.operands.iter().map(|operand| operand.text).filter(|text| text.contains('='))
    }

    /// The arguments that the runner hands to the task `name`.
    pub fn passed_on(&self, name: &str) -> Vec<String> {
        let takes_arguments = self.tool.operands == Operands::OneTask || self.tasks.file == Some(TaskFile::Just);
        let task = self.operands.iter().find(|task| task.text == name || Words("t tst").has(task.text));
        let start = task.filter(|_| takes_arguments).map_or(self.dashes, |task| task.place);
        let is_own = |place: usize| {
            self.tool.quirks.contains(&Quirk::KeepsFlags)
                && place < self.dashes
                && self.operands.binary_search_by_key(&place, |operand| operand.place).is_err()
        };
        let args = self.args.iter().enumerate().skip(start + 1);
        args.filter(|(place, arg)| !is_own(*place) && *arg != "--").map(|(_, arg)| arg.clone()).collect()
    }

    /// What a task does, going by its name.
    pub fn kind(&self, name: &str) -> Option<Kind> {
        // To sbt, `~test` means to watch.
        let name = name.split_whitespace().next().filter(|name| !name.starts_with('~'))?;
        match names::kind_of_task(name) {
            kind @ Some(Kind::Lint | Kind::Types) => kind,
            _ if Words(self.tasks.tests).has(name) => Some(Kind::Test),
            _ if name == "all" && !self.tasks.default.is_empty() => Some(Kind::Build),
            _ if Words("jar classes testClasses bootJar shadowJar test-compile").has(name) => Some(Kind::Build),
            kind => kind,
        }
    }
}

pub fn recognise(call: &ProgramCall, request: &TaskRequest) -> Recognition {
    if let Some(at) = call.args.iter().position(|arg| arg == "-m").filter(|_| call.program == "uv") {
        return call.inner(at + 1).map_or(Recognition::Chore, |inner| smoke::module(&inner));
    }
    if let Some(plain) = without_workspace_words(call, &request.operands) {
        return plain.recognise();
    }
    // npm has no short form but `test`.
    if request.own.has(Does::Idle) || request.tool.usage == "npm" && request.names() != ["test"] {
        return Recognition::Chore;
    }
    let each = call.placed(&request.own).into_iter().map(|call| TaskCall { call, request }.run());
    each.collect::<Recognition>().with(|found| found.swallows |= request.own.has(Does::HideFailure))
}

/// Respells `yarn workspace ui test`, `yarn workspaces foreach run test` and `nx test ui` with flags.
fn without_workspace_words<'a>(call: &ProgramCall<'a>, operands: &[Operand]) -> Option<ProgramCall<'a>> {
    let [first, second, ..] = operands else { return None };
    let (start, member): (&[&str], _) = match (call.program.as_str(), first.text) {
        ("yarn", "workspace") => (&[], Some(second.text)),
        ("yarn", "workspaces") if Words("foreach run").has(second.text) => (&["--all"], None),
        ("nx", task) if first.place == 0 && names::kind_of_task(task).is_some() => (&["run", task], Some(second.text)),
        _ => return None,
    };
    let args = start.iter().map(|&arg| arg.to_owned()).chain(call.args[second.place + 1..].iter().cloned());
    Some(ProgramCall { args: args.collect(), member: member.map(str::to_owned), ..call.clone() })
}

/// A request, in one folder.
struct TaskCall<'a> {
    call: ProgramCall<'a>,
    request: &'a TaskRequest<'a>,
}

/// What was met on the way through a recipe.
#[derive(Default)]
struct Trail {
    found: Found,
    /// The checks whose failure the recipe ignores.
    masked: Found,
    /// Something ran that could be a check of the project's own making.
    strangers: bool,
    seen: HashSet<String>,
    lines: usize,
}

impl TaskCall<'_> {
    fn run(&self) -> Recognition {
        let (TaskRequest { tasks, own, .. }, call) = (self.request, &self.call);
        let everywhere = own.has(Does::Workspace) || Words("turbo lerna").has(&call.program);
        let is_readable = call.depth < MAX_DEPTH && !own.has(Does::Limit);
        let settings: Vec<_> = self.request.settings().filter_map(|setting| setting.split_once('=')).collect();
        let file = tasks.file.filter(|_| is_readable && !everywhere);
        let recipes =
            file.and_then(|file| file.open(call.tree, call.folder.as_deref()?, &settings)).unwrap_or_default();
        let mut names = self.request.names();
        let unnamed = names.is_empty();
        names.extend(unnamed.then(|| recipes.first.as_deref().unwrap_or(tasks.default)));
        // The words after a recipe with parameters are its arguments.
        let has_parameters = |name: &&str| recipes.by_name.get(*name).is_some_and(|recipe| recipe.has_parameters);
        names.truncate(names.iter().position(has_parameters).map_or(usize::MAX, |at| at + 1));
        let each = names.iter().map(|name| {
            let in_members = (everywhere && is_readable).then(|| self.in_members(name));
            in_members.flatten().unwrap_or_else(|| self.task(&recipes, name, unnamed))
        });
        each.collect::<Recognition>().with(|found| found.fixes |= names.iter().any(|name| names::rewrites_files(name)))
    }

    /// A workspace's script is what it is in each member that has it. `None` when the members cannot be read.
    fn in_members(&self, name: &str) -> Option<Recognition> {
        let language = Some(self.request.tool.language).filter(|language| *language == Language::JavaScript)?;
        let kind = self.request.kind(name)?;
        let members =
            self.call.tree.workspace_members(self.call.folder.as_deref()?).filter(|it| it.len() <= MAX_MEMBERS)?;
        let args = [&["run".to_owned(), name.to_owned()], &self.call.args[self.request.dashes..]].concat();
        let npm = ProgramCall { program: "npm".into(), args, depth: self.call.depth + 1, ..self.call.clone() };
        let has_script = |member: &String| {
            TaskFile::Package.open(self.call.tree, member, &[]).is_some_and(|it| it.by_name.contains_key(name))
        };
        let in_member = |member| ProgramCall { folder: Some(member), ..npm.clone() }.recognise();
        Some(match members.into_iter().filter(has_script).map(in_member).collect() {
            Recognition::Check(found) => Recognition::Check(found),
            _ => ToolRun::new(IDLE_TASK, kind, language, None).into(),
        })
    }

    fn task(&self, recipes: &Recipes, name: &str, unnamed: bool) -> Recognition {
        let request = self.request;
        if smoke::SERVING.has(name) || (name == "test" && request.own.has(Does::BuildOnly)) {
            return Recognition::Chore;
        }
        if !recipes.by_name.contains_key(name) {
            return self.program(name).unwrap_or_else(|| self.by_name(name));
        }
        let passed_on: Vec<_> = request.passed_on(name).iter().map(|arg| quote(arg)).collect();
        let mut trail = Trail::default();
        self.follow(recipes, name, &passed_on.join(" "), &mut trail);
        let Trail { mut found, masked, strangers, .. } = trail;
        // An advisory lint beside the tests does not put their status in doubt.
        let strongest = |found: &Found| found.runs.iter().map(|run| run.kind).min();
        if strongest(&masked).is_some_and(|masked| strongest(&found).is_none_or(|proven| masked <= proven)) {
            found.absorb(Found { swallows: true, ..masked });
        }
        let guess = if unnamed && request.kind(name).is_none() { request.tasks.default } else { name };
        let is_news = request.kind(guess).is_none_or(|kind| found.runs.iter().all(|run| run.kind != kind));
        let guessed = (strangers && is_news).then(|| self.by_name(guess));
        let fixes = found.fixes;
        let read = if found.runs.is_empty() { Recognition::Chore } else { Recognition::Check(found) };
        guessed.into_iter().fold(read, Recognition::and).with(|found| found.fixes |= fixes)
    }

    fn follow(&self, recipes: &Recipes, name: &str, passed_on: &str, trail: &mut Trail) {
        let Some(recipe) = recipes.by_name.get(name).filter(|_| trail.seen.len() < MAX_LINES) else {
            trail.strangers = true;
            return;
        };
        if !trail.seen.insert(name.to_owned()) {
            return;
        }
        recipe.needs.iter().for_each(|need| self.follow(recipes, need, "", trail));
        let room = MAX_LINES.saturating_sub(trail.lines);
        trail.lines += recipe.lines.len();
        trail.strangers |= trail.lines > MAX_LINES;
        for line in recipe.lines.iter().take(room) {
            let reading = self.call.tree.read_line(&line.replace(ARGUMENTS, passed_on), &recipes.folder);
            trail.strangers |= !reading.unread.is_empty();
            for command in reading.commands.iter().filter(|command| !effects::is_plumbing(command)) {
                let call = ProgramCall { depth: self.call.depth + 1, ..ProgramCall::new(self.call.tree, command) };
                let is_masked = command.status != Status::Decides;
                match call.recognise() {
                    Recognition::Check(found) if !found.is_smoke() || self.request.kind(name).is_none() => {
                        if is_masked || found.swallows { &mut trail.masked } else { &mut trail.found }.absorb(found);
                    }
                    Recognition::Chore => trail.found.fixes |= call.is_formatter(),
                    Recognition::Check(_) | Recognition::Stranger => trail.strangers |= !is_masked,
                }
            }
        }
    }

    /// `pnpm vitest` and `bun app.ts` run a program when there is no such script.
    fn program(&self, name: &str) -> Option<Recognition> {
        let first = self.request.operands.first().filter(|_| tool::has_quirk(&self.call.program, Quirk::RunsPrograms));
        let inner = self.call.inner(first?.place)?;
        if tool::is_known(name) || inner.is_formatter() {
            return Some(inner.recognise());
        }
        (Language::of(name) == Language::JavaScript).then(|| smoke::script(&inner))
    }

    fn by_name(&self, name: &str) -> Recognition {
        let (request, has_quirk) = (self.request, |quirk| tool::has_quirk(&self.call.program, quirk));
        let prefixed = name.rsplit_once(':').filter(|_| has_quirk(Quirk::MemberPrefix));
        let (member, name) = prefixed.map_or((None, name), |(member, task)| (Some(member.to_owned()), task));
        let Some(kind) = request.kind(name) else { return Recognition::Stranger };
        let passed_on = request.passed_on(name);
        let inner = Arguments::for_any_runner(&passed_on);
        if inner.has(Does::Idle) {
            return Recognition::Chore;
        }
        let tool = format!("{} {name}", request.tool.name());
        let calls = ProgramCall { member, ..self.call.clone() }.placed(&Arguments::default());
        let runs = calls.iter().map(|call| {
            let mut run = call.start(&tool, kind, request.tool.language, &request.own);
            run.members |= has_quirk(Quirk::WholeWorkspace);
            run.heed(&inner);
            run.limits.extend(inner.texts().chain(request.settings()).map(str::to_owned));
            run
        });
        let may_be_missing =
            self.call.args.iter().any(|arg| arg == "--if-present") && !request.own.has(Does::Workspace);
        let swallows = may_be_missing || inner.has(Does::HideFailure);
        Recognition::Check(Found { runs: runs.collect(), swallows, fixes: inner.has(Does::Fix) })
    }
}
