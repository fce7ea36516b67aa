//! Task runners: judged by what the recipe runs where it can be read, and otherwise by the task's name.

use std::collections::HashSet;

use super::arguments::{Arguments, Flag, Role};
use super::recipes::{ARGUMENTS, Book, Recipes};
use super::recognise::{self, Call, Found, Recognition};
use super::run::Run;
use super::table::{self, Operands, Tasks, Tool};
use super::tree::Tree;
use super::{effects, names, smoke};
use crate::shell::{Status, quote};
use crate::syntax::role::Language;
use crate::tools::Kind;
use crate::words::Words;

const MAX_DEPTH: usize = 4;
const MAX_LINES: usize = 40;
const MAX_MEMBERS: usize = 50;
/// The tool of a workspace's task that no member has.
pub const IDLE_TASK: &str = "idle task";
/// Subcommands of package managers that a script's name could be taken for.
const BUILT_IN: Words = Words("ci install i add remove exec dlx x create audit rebuild link pack");
const WORKSPACE_RUNNERS: Words = Words("turbo lerna nx rush moon");

struct Runner<'a> {
    tree: &'a Tree<'a>,
    call: &'a Call,
    language: Language,
    tool: &'a Tool,
    tasks: Tasks,
    arguments: &'a Arguments<'a>,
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

pub fn recognise(
    tree: &Tree,
    call: &Call,
    language: Language,
    tool: &Tool,
    tasks: Tasks,
    arguments: &Arguments,
) -> Recognition {
    if let Some(at) = call.args.iter().position(|arg| arg == "-m").filter(|_| call.program == "uv") {
        return call.inner(at + 1).map_or(Recognition::Chore, |inner| smoke::module(tree, &inner));
    }
    if let Some(plain) = without_workspace_words(call, arguments) {
        return recognise::recognise(tree, &plain);
    }
    // What follows the one task is the task's to interpret.
    let end = arguments.operands.first().filter(|_| tool.operands == Operands::Task && call.program != "npm");
    let end = end.map(|task| task.index + 1).or_else(|| call.args.iter().position(|arg| arg == "--"));
    let own = Arguments::parse(call.args.get(..end.unwrap_or(call.args.len())).unwrap_or_default(), tool.flags);
    if own.has(Role::Idle) {
        return Recognition::Chore;
    }
    let mut found = Found { swallows: own.has(Role::Swallows), ..Found::default() };
    let mut nothing = Recognition::Chore;
    for call in &call.placed(tree, &own) {
        match (Runner { tree, call, language, tool, tasks, arguments }).run(own.has(Role::Workspace)) {
            Recognition::Check(more) => found.absorb(more),
            other => nothing = other,
        }
    }
    if found.runs.is_empty() { nothing } else { Recognition::Check(found) }
}

/// Respells `yarn workspace ui test`, `yarn workspaces foreach run test` and `nx test ui` with flags.
fn without_workspace_words(call: &Call, arguments: &Arguments) -> Option<Call> {
    let [first, second, ..] = arguments.operands.as_slice() else { return None };
    let rest = call.args.get(second.index + 1..)?.iter().cloned();
    let (args, member) = match (call.program.as_str(), first.text) {
        ("yarn", "workspace") => (rest.collect(), Some(second.text)),
        ("yarn", "workspaces") if Words("foreach run").has(second.text) => {
            (["--all".to_owned()].into_iter().chain(rest).collect(), None)
        }
        ("nx", task) if call.args.first().is_some_and(|arg| arg == task) && names::kind_of_task(task).is_some() => {
            (["run".to_owned(), task.to_owned()].into_iter().chain(rest).collect(), Some(second.text))
        }
        _ => return None,
    };
    Some(Call { args, member: member.map(str::to_owned), ..call.clone() })
}

impl Runner<'_> {
    fn run(&self, everywhere: bool) -> Recognition {
        let dashes = self.dashes();
        let operands =
            self.arguments.operands.iter().filter(|operand| operand.index < dashes).map(|operand| operand.text);
        let (settings, mut names): (Vec<_>, Vec<_>) = operands.partition(|text| text.contains('='));
        let settings: Vec<_> = settings.iter().filter_map(|setting| setting.split_once('=')).collect();
        names.retain(|name| name.parse::<u32>().is_err() && !name.starts_with('$'));
        if self.arguments.has(Role::Task) {
            names = self.arguments.values(Role::Task).flat_map(|list| list.split(',')).collect();
        }
        if self.tool.operands == Operands::Task {
            names.truncate(1);
        }
        if let Some(other) = self.instead_of_a_script(names.first().copied()) {
            return other;
        }
        let book =
            self.tasks.book.filter(|_| !everywhere && self.call.depth < MAX_DEPTH && !self.arguments.has(Role::Limit));
        let recipes =
            book.and_then(|book| book.open(self.tree, self.call.folder.as_deref()?, &settings)).unwrap_or_default();
        let unnamed = names.is_empty();
        if unnamed {
            names.push(recipes.first.as_deref().unwrap_or(self.tasks.default));
        }
        let mut found = Found::default();
        let mut nothing = Recognition::Chore;
        for name in names {
            let name = if self.tasks.book == Some(Book::Package) && Words("t tst").has(name) { "test" } else { name };
            let in_members = (everywhere || self.call.program == "turbo" || self.call.program == "lerna")
                .then(|| self.in_members(name));
            match in_members.flatten().unwrap_or_else(|| self.task(&recipes, name, unnamed)) {
                Recognition::Check(more) => found.absorb(more),
                Recognition::Stranger => nothing = Recognition::Stranger,
                Recognition::Chore => {}
            }
            found.fixes |= names::rewrites_files(name) || recognise::FORMATTING.has(name);
            if recipes.by_name.get(name).is_some_and(|recipe| recipe.has_parameters) && self.tool.name() != "npm" {
                break;
            }
        }
        if found.runs.is_empty() { nothing } else { Recognition::Check(found) }
    }

    /// A workspace's script is what it is in each member that has it. `None` when the members cannot be read.
    fn in_members(&self, name: &str) -> Option<Recognition> {
        let folder = self
            .call
            .folder
            .as_deref()
            .filter(|_| self.language == Language::JavaScript && self.call.depth < MAX_DEPTH)?;
        let kind = self.kind(name).filter(|_| !self.arguments.has(Role::Limit))?;
        let members = self.tree.workspace_members(folder).filter(|members| members.len() <= MAX_MEMBERS)?;
        let passed_on = self.call.args.iter().skip(self.dashes()).cloned();
        let args: Vec<String> = ["run".to_owned(), name.to_owned()].into_iter().chain(passed_on).collect();
        let mut found = Found::default();
        let has_script = |member: &&String| {
            Book::Package.open(self.tree, member, &[]).is_some_and(|it| it.by_name.contains_key(name))
        };
        for member in members.iter().filter(has_script) {
            let folder = Some(member.clone());
            let call = Call {
                program: "npm".into(),
                args: args.clone(),
                folder,
                depth: self.call.depth + 1,
                ..Call::default()
            };
            if let Recognition::Check(more) = recognise::recognise(self.tree, &call) {
                found.absorb(more);
            }
        }
        if found.runs.is_empty() {
            found.runs.push(Run::new(IDLE_TASK, kind, self.language, None));
        }
        Some(Recognition::Check(found))
    }

    /// The place of `--` among the arguments, or one past them all.
    fn dashes(&self) -> usize {
        self.call.args.iter().position(|arg| arg == "--").unwrap_or(usize::MAX)
    }

    /// Without `run`, a package manager's own subcommands come first, and npm has no short form but `test`.
    fn instead_of_a_script(&self, name: Option<&str>) -> Option<Recognition> {
        let is_short = self.tasks.book == Some(Book::Package) && !self.tool.pattern.contains(' ');
        let name = name.filter(|_| is_short)?;
        let is_built_in = BUILT_IN.has(name) || (self.call.program == "npm" && !Words("test t tst").has(name));
        is_built_in.then_some(Recognition::Chore)
    }

    fn task(&self, recipes: &Recipes, name: &str, unnamed: bool) -> Recognition {
        if smoke::SERVING.has(name) || (name == "test" && self.arguments.has(Role::BuildsOnly)) {
            return Recognition::Chore;
        }
        if !recipes.by_name.contains_key(name) {
            return self.binary(name).unwrap_or_else(|| self.by_name(name));
        }
        let passed_on: Vec<_> = self.passed_on(name).iter().map(|arg| quote(arg)).collect();
        let mut trail = Trail::default();
        self.follow(recipes, name, &passed_on.join(" "), &mut trail);
        // An advisory lint beside the tests does not put their status in doubt.
        let strongest = |found: &Found| found.runs.iter().map(|run| run.kind).min();
        if strongest(&trail.masked).is_some_and(|masked| strongest(&trail.found).is_none_or(|proven| masked <= proven))
        {
            trail.found.absorb(Found { swallows: true, ..trail.masked });
        }
        if trail.strangers {
            let guess = if unnamed && self.kind(name).is_none() { self.tasks.default } else { name };
            let is_news = self.kind(guess).is_some_and(|kind| trail.found.runs.iter().all(|run| run.kind != kind));
            match self.by_name(guess) {
                Recognition::Check(more) if is_news => trail.found.absorb(more),
                other if trail.found.runs.is_empty() => return other,
                _ => {}
            }
        }
        if trail.found.runs.is_empty() { Recognition::Chore } else { Recognition::Check(trail.found) }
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
        for line in &recipe.lines {
            trail.lines += 1;
            if trail.lines > MAX_LINES {
                trail.strangers = true;
                return;
            }
            let reading = self.tree.read_line(&line.replace(ARGUMENTS, passed_on), &recipes.folder);
            trail.strangers |= !reading.unread.is_empty();
            for command in reading.commands.iter().filter(|command| !effects::is_plumbing(command)) {
                let call = Call { depth: self.call.depth + 1, ..Call::new(self.tree, command) };
                let is_masked = command.status != Status::Decides;
                match recognise::recognise(self.tree, &call) {
                    Recognition::Check(found)
                        if found.runs.iter().any(|run| run.kind != Kind::Smoke) || self.kind(name).is_none() =>
                    {
                        if is_masked || found.swallows { &mut trail.masked } else { &mut trail.found }.absorb(found);
                    }
                    Recognition::Chore => trail.found.fixes |= recognise::is_formatter(&call),
                    Recognition::Check(_) | Recognition::Stranger => trail.strangers |= !is_masked,
                }
            }
        }
    }

    /// The arguments that the runner hands to the task.
    fn passed_on(&self, name: &str) -> Vec<&str> {
        let args = self.call.args.iter().map(String::as_str);
        let Some(task) =
            self.arguments.operands.iter().find(|operand| operand.text == name || Words("t tst").has(operand.text))
        else {
            return args.skip_while(|arg| *arg != "--").skip(1).collect();
        };
        let is_operand = |index: usize| self.arguments.operands.iter().any(|operand| operand.index == index);
        let dashes = self.dashes();
        let takes_all =
            self.call.program != "npm" && (self.tool.operands == Operands::Task || self.tasks.book == Some(Book::Just));
        let is_passed = |index: usize| takes_all || index > dashes || (self.call.program == "npm" && is_operand(index));
        args.enumerate()
            .skip(task.index + 1)
            .filter(|(index, arg)| is_passed(*index) && *arg != "--")
            .map(|(_, arg)| arg)
            .collect()
    }

    /// `pnpm vitest` and `bun app.ts` run a program when there is no such script.
    fn binary(&self, name: &str) -> Option<Recognition> {
        let inner = self
            .call
            .inner(self.arguments.operands.first()?.index)
            .filter(|_| Words("pnpm yarn bun").has(&self.call.program))?;
        if table::rows(name).next().is_some() || recognise::is_formatter(&inner) {
            return Some(recognise::recognise(self.tree, &inner));
        }
        (Language::of(name) == Language::JavaScript).then(|| smoke::script(self.tree, &inner))
    }

    fn kind(&self, name: &str) -> Option<Kind> {
        // To sbt, `~test` means to watch.
        let name = name.split_whitespace().next().filter(|name| !name.starts_with('~'))?;
        let is_test = Words(self.tasks.tests).has(name);
        match names::kind_of_task(name) {
            Some(Kind::Lint) => Some(Kind::Lint),
            Some(Kind::Types) => Some(Kind::Types),
            _ if is_test => Some(Kind::Test),
            _ if name == "all" && !self.tasks.default.is_empty() => Some(Kind::Build),
            _ if Words("jar classes testClasses bootJar shadowJar test-compile").has(name) => Some(Kind::Build),
            kind => kind,
        }
    }

    fn by_name(&self, name: &str) -> Recognition {
        let (member, name) = match name.rsplit_once(':') {
            Some((member, task)) if Words("gradle gradlew nx").has(&self.call.program) => {
                (Some(member.to_owned()), task)
            }
            _ => (None, name),
        };
        let Some(kind) = self.kind(name) else { return Recognition::Stranger };
        let may_be_missing =
            self.call.args.iter().any(|arg| arg == "--if-present") && !self.arguments.has(Role::Workspace);
        let passed_on: Vec<_> = self.passed_on(name).into_iter().map(str::to_owned).collect();
        let inner = Arguments::parse(&passed_on, super::flags::JS_TEST);
        // What `-v` means depends on a tool that is not known here.
        let is_idle = |flag: &Flag| {
            (flag.role == Role::Idle && flag.name != "-v") || Words("--collect-only --co").has(&flag.name)
        };
        if inner.flags.iter().any(is_idle) {
            return Recognition::Chore;
        }
        let tool = format!("{} {name}", self.tool.name());
        let calls = Call { member, ..self.call.clone() }.placed(self.tree, &Arguments::default());
        let runs = calls.iter().map(|call| {
            let mut run = recognise::start(self.tree, call, &tool, kind, self.language, self.arguments);
            run.members |= WORKSPACE_RUNNERS.has(&call.program) || self.arguments.has(Role::Workspace);
            run.filters.extend(inner.values(Role::Filter).map(str::to_owned));
            run.limits.extend(inner.options(Role::Limit));
            let settings = self.arguments.operands.iter().filter(|operand| operand.text.contains('='));
            run.limits.extend(inner.operands.iter().chain(settings).map(|operand| operand.text.to_owned()));
            run
        });
        Recognition::Check(Found {
            runs: runs.collect(),
            swallows: may_be_missing || inner.has(Role::Swallows),
            fixes: inner.has(Role::Fixes),
        })
    }
}
