//! The checks in a command line, and what else goes on around each.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::recognise::{Found, ProgramCall, Recognition};
use super::run::ToolRun;
use super::tree::{ProjectTree, within};
use super::writes::{Around, Writers};
use super::{Check, Kind, Project, Tidier, View, Watch, Watched};
use super::{data, effects, indirect, installers, new_task, spelling, view};
use crate::shell::{Command, Place, Reading, Status, quote};
use crate::syntax::role::Language;
use crate::words::Words;

/// No line that a person or a model writes has more, and each costs some file reads.
pub const MAX_CHECKS: usize = 64;
/// The most bytes that the words of a line's checks take together, since a ledger keeps them.
const MAX_CHECK_BYTES: usize = 64 << 10;

/// The checks of a line, by their places among its commands.
pub type ChecksAt = BTreeMap<usize, Found>;

/// A check and its surroundings in the line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckInvocation {
    pub check: Check,
    /// Exit status 0 proves that it passed.
    pub proves: bool,
    /// It runs behind `&`.
    pub detached: bool,
    pub view: View,
    /// Something earlier in the line may have changed the project's code.
    pub write_before: bool,
    /// Something later in the line may change it. A commit does not, nor does saving the check's output.
    pub write_after: bool,
    /// In `edit && test && ./script`, the files or globs that the edit names. What changed there is its doing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// A failing status can only be this check's: nothing else in the line that decides it could fail.
    pub alone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// Why a check counts only if the output bears it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// It is named among the arguments of a program that is not known.
    Wrapped,
    /// Nothing names it. Only a runner's summary could show that tests ran.
    Unnamed,
}

/// What a command line means to the gate.
#[derive(Debug, Default)]
pub struct ExaminedLine {
    pub checks: Vec<CheckInvocation>,
    /// False only when every command in it is known to leave files alone.
    pub may_write: bool,
    /// All that it can change is a tool's doing.
    pub tidies: Option<Tidier>,
    /// Checks may run where they cannot be seen: in a git hook, or on the CI service that it asks.
    pub checks_elsewhere: bool,
    pub watched: Watched,
}

impl ExaminedLine {
    /// The checks that the line surely holds.
    pub fn sure_checks(&self) -> impl Iterator<Item = &CheckInvocation> {
        self.checks.iter().filter(|seen| seen.doubt.is_none())
    }

    /// Whether [`Project::after`] could find more in the line that this was read from.
    pub fn may_try_new_task(&self, reading: &Reading) -> bool {
        (self.may_write || !self.checks.is_empty())
            && self.sure_checks().all(|seen| seen.check.kinds == [Kind::Smoke])
            && reading.commands.iter().any(|command| new_task::named_by(command).is_some())
    }
}

impl Project<'_> {
    /// A line of read-only commands is answered without touching the disk.
    pub fn examine(&self, reading: &Reading) -> ExaminedLine {
        let commands = reading.commands.as_slice();
        let may_write = !reading.unread.is_empty() || !commands.iter().all(effects::only_reads);
        let mut line = ExaminedLine {
            may_write,
            checks_elsewhere: commands.iter().any(indirect::looks_at_ci),
            ..ExaminedLine::default()
        };
        let found = checks_among(self, commands);
        if found.is_empty() && !may_write {
            return line;
        }
        let fallible = (0..commands.len()).filter(|at| can_fail_the_line(&commands[*at])).collect();
        let examiner =
            Examiner { project: self, reading, writers: Writers::new(&self.tree, reading, &found), fallible };
        line.tidies = examiner.writers.tidier();
        for (&index, found) in &found {
            let seen = examiner.invocation(index, &commands[index], found);
            let is_hidden = !(found.swallows || seen.proves && seen.alone);
            let watch = is_hidden.then(|| line.watched.add(reading, index)).flatten();
            line.checks.push(CheckInvocation { watch, ..seen });
        }
        let others = (0..commands.len()).filter(|index| found.get(index).is_none_or(Found::is_smoke));
        examiner.add_indirect(&mut line, others.take(MAX_CHECKS));
        if !line.watched.is_empty() {
            let checks = line.checks.iter().map(|seen| &seen.check.command);
            line.watched.may_spell(checks.chain(commands.iter().map(|it| &it.program)));
        }
        line
    }
}

struct Examiner<'a> {
    project: &'a Project<'a>,
    reading: &'a Reading,
    writers: Writers<'a>,
    /// The commands whose failure would be the line's.
    fallible: Vec<usize>,
}

impl Examiner<'_> {
    /// The check that command number `index` runs, and that a person would type as `typed`.
    fn invocation(&self, index: usize, typed: &Command, found: &Found) -> CheckInvocation {
        let (tree, commands) = (&self.project.tree, &self.reading.commands);
        let command = &commands[index];
        let check = check_of(self.project, typed, commands, found.runs.clone());
        let started = command.place != Place::Here
            || command.cwd.as_ref().is_none_or(|cwd| tree.is_folder(&cwd.to_string_lossy()));
        let Around { before, after, edited } = self.writers.around(index);
        let view = match view::of(commands, index, &check.tool) {
            View::Tail { lines } if forgets_failures(tree, command, &check) => View::Head { lines },
            view => view,
        };
        CheckInvocation {
            proves: command.status == Status::Decides && !found.swallows,
            detached: command.status == Status::Detached,
            view,
            write_before: before,
            write_after: after,
            edited,
            alone: command.status == Status::Decides && started && self.fallible.iter().all(|at| *at == index),
            watch: None,
            doubt: None,
            check,
        }
    }

    /// Adds the checks that the commands at `places` may run without being one.
    fn add_indirect(&self, line: &mut ExaminedLine, places: impl Iterator<Item = usize>) {
        let (tree, commands) = (&self.project.tree, &self.reading.commands);
        let mut unnamed = None;
        for index in places {
            let command = &commands[index];
            let doubted = |found: Found, doubt| CheckInvocation {
                proves: false,
                alone: false,
                doubt: Some(doubt),
                ..self.invocation(index, command, &found)
            };
            let may_run_tests = if let Some(hooks) = indirect::hooks_of(tree, command) {
                line.checks_elsewhere |= hooks.is_opaque;
                for (typed, found) in &hooks.checks {
                    // git fails for reasons of its own too.
                    let watch = (!found.swallows).then(|| line.watched.add(self.reading, index)).flatten();
                    let watch = watch.map(|watch| Watch { is_alone: false, ..watch });
                    line.checks.push(CheckInvocation { alone: false, watch, ..self.invocation(index, typed, found) });
                }
                hooks.is_opaque
            } else if !is_opaque(tree, command) {
                false
            } else if let Some(found) = indirect::wrapped_in(tree, command) {
                line.checks.push(doubted(found, Doubt::Wrapped));
                false
            } else {
                true
            };
            if may_run_tests && unnamed.is_none() {
                unnamed = indirect::suite_behind(tree, command, commands).map(|found| doubted(found, Doubt::Unnamed));
            }
        }
        let has_tests = line.checks.iter().any(|seen| seen.check.is(Kind::Test));
        line.checks.extend(unnamed.filter(|_| !has_tests));
    }
}

/// Whether `command` is a program or a shell script that could run anything.
fn is_opaque(tree: &ProjectTree, command: &Command) -> bool {
    const FILE_TOOLS: Words = Words("git sed rm cp mv ln touch chmod curl");
    let is_small = command.args.iter().map(|arg| arg.text().len()).sum::<usize>() < MAX_CHECK_BYTES / MAX_CHECKS;
    let is_stranger = || match ProgramCall::new(tree, command).recognise() {
        Recognition::Check(found) => found.runs.iter().all(|run| run.language == Language::Any),
        Recognition::Stranger => true,
        Recognition::Chore => false,
    };
    is_small && !FILE_TOOLS.has(&command.program) && !effects::is_plumbing(command) && is_stranger()
}

fn checks_among(project: &Project, commands: &[Command]) -> ChecksAt {
    let mut room = MAX_CHECK_BYTES;
    let check_at = |(index, command): (usize, &Command)| {
        let bytes: usize = command.args.iter().chain([&command.path]).map(|word| word.text().len() + 1).sum();
        let left = room.checked_sub(bytes)?;
        let found = check_in(project, command, commands)?;
        room = left;
        Some((index, found))
    };
    commands.iter().enumerate().filter_map(check_at).take(MAX_CHECKS).collect()
}

/// npm and dotnet go on to the next package after a failure, and end with no word of it.
fn forgets_failures(tree: &ProjectTree, command: &Command, check: &Check) -> bool {
    let goes_through_members = |run: &ToolRun| run.members && run.targets.is_empty();
    match command.program.as_str() {
        "npm" => {
            let by_script = || ["--workspaces", " -ws"].iter().any(|flag| tree.mentions("", "package.json", flag));
            effects::any_is(&command.args, "--workspaces -ws --ws")
                || check.runs.iter().any(|run| run.package != check.runs[0].package)
                || check.runs.iter().any(goes_through_members) && by_script()
        }
        "dotnet" if check.is(Kind::Test) => check.runs.iter().any(|run| {
            let is_tests = |file: &&String| file.ends_with("proj") && file.to_lowercase().contains("test");
            let is_reached = |file: &&String| within(file, run.package.as_deref().unwrap_or_default());
            tree.files().iter().filter(is_tests).filter(is_reached).count() > 1
        }),
        _ => false,
    }
}

fn check_in(project: &Project, command: &Command, line: &[Command]) -> Option<Found> {
    let as_named = || {
        let line = project.named.lines().find(|line| is_named(&project.tree, line, command))?;
        Some(Found::from(ToolRun { members: true, ..ToolRun::new(line, Kind::Test, Language::Any, Some("")) }))
    };
    let of_data = || data::recognise(&project.tree, command, line);
    let of_task = || new_task::recognise(&project.tree, command, project.edits);
    if effects::is_plumbing(command) && command.program != "curl" {
        return as_named().or_else(of_data);
    }
    match ProgramCall::new(&project.tree, command).recognise() {
        Recognition::Check(found) if !found.is_smoke() => Some(found),
        Recognition::Check(mut found) => {
            found.absorb(of_task().unwrap_or_default());
            as_named().or(Some(found))
        }
        Recognition::Chore | Recognition::Stranger => as_named().or_else(of_data).or_else(of_task),
    }
}

/// Whether `command` is the one whose status a named line ends with.
fn is_named(tree: &ProjectTree, line: &str, command: &Command) -> bool {
    if command.program.is_empty() || !effects::can_fail(command) || !line.contains(&command.program) {
        return false;
    }
    let is_same = |named: &Command| {
        let folder = |command: &Command| command.cwd.as_deref().and_then(|cwd| tree.relative(cwd));
        named.program == command.program && named.args == command.args && folder(named) == folder(command)
    };
    tree.read_line(line, "").commands.iter().rfind(|named| can_fail_the_line(named)).is_some_and(is_same)
}

fn can_fail_the_line(command: &Command) -> bool {
    command.status == Status::Decides && effects::can_fail(command)
}

fn check_of(project: &Project, command: &Command, line: &[Command], mut runs: Vec<ToolRun>) -> Check {
    runs.sort_by_key(|run| run.kind);
    runs.dedup();
    let mut kinds: Vec<Kind> = runs.iter().map(|run| run.kind).collect();
    kinds.dedup();
    let tool = runs.first().map(|run| run.tool.clone()).unwrap_or_default();
    let read = |command: &Command| {
        let wrapped = || indirect::wrapped_in(&project.tree, command).map(|found| found.runs);
        (check_in(project, command, line).map(|found| found.runs), is_opaque(&project.tree, command).then(wrapped))
    };
    let as_typed = LazyCell::new(|| read(command));
    let is_public = |word: &str| {
        runs.iter().any(|run| run.filters.iter().any(|filter| filter == word))
            || project.named.lines().any(|line| line.contains(word))
    };
    let words = spelling::of_check(&project.tree, command, is_public, |other| read(other) == *as_typed);
    Check { command: typed_again(&project.tree, command, words), tool, kinds, runs }
}

fn typed_again(tree: &ProjectTree, command: &Command, words: Vec<String>) -> String {
    let launcher = command.wrappers.iter().rev().find_map(|name| Some((name.as_str(), installers::launcher_of(name)?)));
    let launcher = launcher.map(|(wrapper, launcher)| match (&command.package, wrapper) {
        (Some(member), "pnpm") => format!("pnpm --filter {} exec", quote(member)),
        (Some(member), "yarn") => format!("yarn workspace {}", quote(member)),
        _ => launcher.to_owned(),
    });
    let line = launcher.into_iter().chain(words).collect::<Vec<_>>().join(" ");
    match command.cwd.as_deref() {
        Some(cwd) if command.place == Place::Here => {
            in_folder(&tree.relative(cwd).unwrap_or_else(|| cwd.display().to_string()), &line)
        }
        _ => line,
    }
}

pub fn in_folder(folder: &str, line: &str) -> String {
    let dot = if folder.starts_with('-') { "./" } else { "" };
    if folder.is_empty() { line.to_owned() } else { format!("cd {dot}{} && {line}", quote(folder)) }
}
