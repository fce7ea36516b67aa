//! Checks that a line may run without naming them: in a git hook, behind an unknown wrapper, or on a CI service.

use super::recognise::{self, Call, Found, Recognition};
use super::run::Run;
use super::tree::Tree;
use super::{effects, names, table};
use crate::shell::{Command, Input, Output, Place, Status};
use crate::syntax::role::Language;
use crate::tools::Kind;
use crate::words::{Words, file_name};

/// A project that has one of these runs checks in its git hooks, through a tool whose settings are not read here.
const HOOK_MANAGERS: Words = Words(".husky .githooks .pre-commit-config.yaml lefthook.yml .lefthook.yml lefthook.yaml");
/// What these print may be the output of an earlier run.
const SHOWING: Words = Words("log logs cat tail head read view show diff grep echo attach");
/// What these print is never taken for a runner's summary.
const QUIET: Words = Words("cd pushd popd export set source . mkdir sleep true git");

/// What the hooks of a `git commit` or a `git push` run.
#[derive(Default)]
pub struct Hooks {
    pub checks: Vec<(Command, Found)>,
    /// They may run more than could be read.
    pub is_opaque: bool,
}

pub fn hooks_of(tree: &Tree, command: &Command) -> Option<Hooks> {
    let name = match effects::git_verb(command)? {
        (verb, args) if args.iter().any(|arg| Words("--no-verify --dry-run -h --help").has(arg)) || verb.is_empty() => {
            return None;
        }
        (verb, args) if verb == "commit" && !args.iter().any(|arg| Words("-n -nm -an -anm -nam").has(arg)) => {
            "pre-commit"
        }
        (verb, args) if verb == "push" && !args.iter().any(|arg| arg == "-n") => "pre-push",
        _ => return None,
    };
    let is_switched_off =
        !command.env.is_empty() && command.env.iter().any(|(name, _)| Words("HUSKY LEFTHOOK SKIP").has(name));
    if is_switched_off || command.args.iter().any(|arg| arg.text().to_lowercase().starts_with("core.hookspath")) {
        return None;
    }
    let Some(script) = installed(tree, name) else {
        return Some(Hooks { checks: Vec::new(), is_opaque: HOOK_MANAGERS.iter().any(|file| tree.exists(file)) });
    };
    let reading = tree.read_line(&script, "");
    let mut hooks = Hooks { checks: Vec::new(), is_opaque: !reading.unread.is_empty() };
    for command in reading.commands.into_iter().filter(|command| !effects::is_plumbing(command)).take(16) {
        match recognise::recognise(tree, &Call::new(tree, &command)) {
            Recognition::Check(found) if found.runs.iter().any(|run| run.kind != Kind::Smoke) => {
                let swallows = found.swallows || command.status != Status::Decides;
                hooks.is_opaque |= found.runs.iter().any(|run| run.language == Language::Any);
                hooks.checks.push((command, Found { swallows, ..found }));
            }
            _ => hooks.is_opaque = true,
        }
    }
    Some(hooks)
}

/// The script of the hook that git will run.
fn installed(tree: &Tree, name: &str) -> Option<String> {
    let hook = tree.git_hook(name)?;
    let text = |path: &std::path::Path| tree.text(&path.to_string_lossy());
    // Husky's stub runs the script of the same name one folder up, under `sh -e`.
    match hook.parent().filter(|folder| folder.ends_with("_")).and_then(|folder| folder.parent()) {
        Some(folder) => Some(format!("set -e\n{}", text(&folder.join(name))?)),
        None => text(&hook).map(|script| {
            if script.lines().next().is_some_and(|it| it.ends_with(" -e")) {
                format!("set -e\n{script}")
            } else {
                script
            }
        }),
    }
}

/// The check among the arguments of a program that is not known: `pytest -q` in `with-secrets pytest -q`.
pub fn wrapped_in(tree: &Tree, command: &Command) -> Option<Found> {
    let call = Call::new(tree, command);
    let own = call.args.iter().take(8).take_while(|arg| !names::is_chore(arg) && !SHOWING.has(arg));
    own.enumerate().find_map(|(at, arg)| {
        let is_program =
            table::rows(file_name(arg)).next().is_some() || arg.starts_with("python") || arg.starts_with("./");
        let is_wrapper = Words("npx bunx uv poetry bundle").has(arg);
        let inner = if is_wrapper {
            let line: Vec<String> = call.args[at..].iter().map(|arg| crate::shell::quote(arg)).collect();
            Call::new(tree, tree.read_line(&line.join(" "), call.folder.as_deref()?).commands.first()?)
        } else {
            call.inner(at).filter(|_| is_program)?
        };
        match recognise::recognise(tree, &inner) {
            Recognition::Check(found) if found.runs.iter().any(|run| run.kind != Kind::Smoke) => Some(found),
            _ => None,
        }
    })
}

/// The tests that `command` ran, should a runner's summary show in the line's output.
pub fn suite_behind(tree: &Tree, command: &Command, line: &[Command]) -> Option<Found> {
    let may_print_one = |other: &&Command| {
        let is_shown = other.stdout != Output::Discarded && !matches!(other.stdin, Input::Pipe(_));
        let shows_files = other.args.iter().take(3).any(|arg| SHOWING.has(&arg.text()));
        is_shown && other.stdout != Output::Captured && (!QUIET.has(&other.program) || shows_files)
    };
    let call = Call::new(tree, command);
    let is_reader = call.args.iter().take(3).any(|arg| SHOWING.has(arg)) || command.place == Place::Remote;
    if is_reader || line.iter().filter(may_print_one).any(|other| !std::ptr::eq(other, command)) {
        return None;
    }
    let mut run = Run::new(&call.path, Kind::Test, Language::Any, None);
    recognise::settle(tree, &mut run, if command.program == "git" { "" } else { call.folder.as_deref()? });
    let paths =
        call.args.iter().filter(|_| command.program != "git").take(16).filter_map(|arg| call.resolve(tree, arg));
    run.targets = paths.filter(|path| crate::syntax::role::is_test_path(path) && tree.exists(path)).collect();
    Some(Found { runs: vec![run], ..Found::default() })
}

/// Whether `command` asks a CI service how its checks went.
pub fn looks_at_ci(command: &Command) -> bool {
    let has = |words: &str| command.args.iter().any(|arg| Words(words).has(&arg.text()));
    Words("gh glab").has(&command.program)
        && has("run checks ci pipeline *check-runs* *actions/runs* *statusCheckRollup*")
        || Words("circleci bk").has(&command.program)
}
