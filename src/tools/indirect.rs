//! Checks that a line may run without naming them: in a git hook, behind an unknown wrapper, or on a CI service.

use super::recognise::{Found, ProgramCall};
use super::run::ToolRun;
use super::tree::ProjectTree;
use super::{Kind, effects, installers, names, targets, tool};
use crate::shell::options::Options;
use crate::shell::{Command, Input, Output, Place, Status, quote};
use crate::syntax::role::{self, Language};
use crate::words::{Words, file_name};

/// A project that has one of these runs checks in its git hooks, through a tool whose settings are not read here.
const HOOK_MANAGERS: &str = ".husky .githooks .pre-commit-config.yaml lefthook.yml .lefthook.yml lefthook.yaml";
/// What these print may be the output of an earlier run.
const SHOWING: Words = Words("log logs cat tail head read view show diff grep echo attach");
/// What these print is never taken for a runner's summary.
const QUIET: Words = Words("cd pushd popd export set source . mkdir sleep true git");

/// What the hooks of a `git commit` or a `git push` run.
#[derive(Default)]
pub struct GitHooks {
    pub checks: Vec<(Command, Found)>,
    /// They may run more than could be read.
    pub is_opaque: bool,
}

pub fn hooks_of(tree: &ProjectTree, command: &Command) -> Option<GitHooks> {
    let (verb, args) = effects::git_subcommand(command)?;
    let name = match verb {
        "commit" => "pre-commit",
        "push" => "pre-push",
        _ => return None,
    };
    if Options::parse(args, "-m --message").has("-n --no-verify --dry-run -h --help")
        || command.env.iter().any(|(name, _)| Words("HUSKY LEFTHOOK SKIP").has(name))
        || command.args.iter().any(|arg| arg.text().to_lowercase().starts_with("core.hookspath"))
    {
        return None;
    }
    let Some(script) = installed(tree, name) else {
        let is_opaque = !tree.is_complete() || tree.has_any("", HOOK_MANAGERS);
        return Some(GitHooks { checks: Vec::new(), is_opaque });
    };
    let reading = tree.read_line(&script, "");
    let mut hooks = GitHooks { checks: Vec::new(), is_opaque: !reading.unread.is_empty() };
    for command in reading.commands.into_iter().filter(|command| !effects::is_plumbing(command)).take(16) {
        let found = ProgramCall::new(tree, &command).recognise().proper();
        hooks.is_opaque |= found.as_ref().is_none_or(|it| it.runs.iter().any(|run| run.language == Language::Any));
        let is_masked = command.status != Status::Decides;
        hooks.checks.extend(found.map(|found| (command, Found { swallows: found.swallows || is_masked, ..found })));
    }
    Some(hooks)
}

/// The script of the hook that git will run.
fn installed(tree: &ProjectTree, name: &str) -> Option<String> {
    let hook = tree.git_hook(name)?;
    let text = |path: &std::path::Path| tree.text(&path.to_string_lossy());
    // Husky's stub runs the script of the same name one folder up, under `sh -e`.
    let husky = hook.parent().filter(|folder| folder.ends_with("_")).and_then(|folder| folder.parent());
    let script = text(&husky.map_or(hook.clone(), |folder| folder.join(name)))?;
    let stops_early = husky.is_some() || script.lines().next().is_some_and(|first| first.ends_with(" -e"));
    Some(if stops_early { format!("set -e\n{script}") } else { script })
}

/// The check among the arguments of a program that is not known: `pytest -q` in `with-secrets pytest -q`.
pub fn wrapped_in(tree: &ProjectTree, command: &Command) -> Option<Found> {
    let call = ProgramCall::new(tree, command);
    let own = call.args.iter().take(8).take_while(|arg| !names::is_chore(arg) && !SHOWING.has(arg));
    let is_program = |arg: &str| {
        installers::launcher_of(arg).is_some()
            || arg.starts_with("./")
            || [file_name(arg), tool::without_version(arg)].into_iter().any(tool::is_known)
    };
    own.enumerate().filter(|(_, arg)| is_program(arg)).find_map(|(at, _)| {
        let words: Vec<String> = call.args[at..].iter().map(|arg| quote(arg)).collect();
        let reading = tree.read_line(&words.join(" "), call.folder.as_deref().unwrap_or("/"));
        ProgramCall::new(tree, reading.commands.first()?).recognise().proper()
    })
}

/// The tests that `command` ran, should a runner's summary show in the line's output.
pub fn suite_behind(tree: &ProjectTree, command: &Command, line: &[Command]) -> Option<Found> {
    let may_print_one = |other: &&Command| {
        let is_shown = other.stdout != Output::Discarded && !matches!(other.stdin, Input::Pipe(_));
        let shows_files = other.args.iter().take(3).any(|arg| SHOWING.has(&arg.text()));
        is_shown && other.stdout != Output::Captured && (!QUIET.has(&other.program) || shows_files)
    };
    let call = ProgramCall::new(tree, command);
    let is_reader = call.args.iter().take(3).any(|arg| SHOWING.has(arg)) || command.place == Place::Remote;
    if is_reader || line.iter().filter(may_print_one).any(|other| !std::ptr::eq(other, command)) {
        return None;
    }
    let mut run = ToolRun::new(&call.path, Kind::Test, Language::Any, None);
    targets::settle(tree, &mut run, if command.program == "git" { "" } else { call.folder.as_deref()? });
    let paths = call.args.iter().filter(|_| command.program != "git").take(16).filter_map(|arg| call.resolve(arg));
    run.targets = paths.filter(|path| role::is_test_path(path) && tree.exists(path)).collect();
    Some(run.into())
}

/// Whether `command` asks a CI service how its checks went.
pub fn looks_at_ci(command: &Command) -> bool {
    let asks =
        || effects::any_is(&command.args, "run checks ci pipeline *check-runs* *actions/runs* *statusCheckRollup*");
    Words("gh glab").has(&command.program) && asks() || Words("circleci bk").has(&command.program)
}
