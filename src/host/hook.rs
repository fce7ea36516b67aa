//! Runs one hook. It always exits 0, and a fault of ours never stops the chat.

use std::ffi::OsString;
use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use super::deadline::Deadline;
use super::{ChatStart, HOSTS, Hook, Host, json};
use crate::config::{self, Settings};
use crate::error::{At, Error, Result};
use crate::redact::redact;
use crate::session::{self, Chat, ChatInput, Live, Response, Ruling, StopRequest, Workspace};
use crate::words::Words;
use crate::{folders, guard, process, text};

const MAX_PAYLOAD: u64 = 64 << 20;
const WRONG_HOOKS: &str = "fable-ish: these hooks are for Claude Code, so nothing is guarded or checked here. \
    For Codex, run `hookbin install --host codex`.";
const BEFORE_CALLS: Words = Words("PreToolUse PreSkillShellCommand");
const OTHER_EVENTS: Words =
    Words("SessionStart UserPromptSubmit PermissionRequest PostToolUse PostToolUseFailure Stop SubagentStop");

/// Events are capitalised and commands are not, so an event from a newer host is still known for one.
pub fn is_event(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(|c| c.is_ascii_alphanumeric())
}

/// `options` is nothing, or `--host NAME`.
pub fn run(event: &str, options: &[OsString]) {
    if io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "Hooks are run by your agent, with JSON on stdin. See `hookbin --help`.");
        return;
    }
    let mut input = Vec::new();
    let _ = io::stdin().take(MAX_PAYLOAD + 1).read_to_end(&mut input);
    let mut events = BEFORE_CALLS.iter().chain(OTHER_EVENTS.iter());
    let Some(event) = events.find(|known| *known == event && !config::switched_off()) else { return };
    let named =
        HOSTS.into_iter().find(|host| matches!(options, [flag, name] if flag == "--host" && name == host.name()));
    let caller = HookCaller { host: named.unwrap_or(HOSTS[0]), event };
    if input.len() as u64 > MAX_PAYLOAD {
        return caller
            .give_up(&format!("this input is over the limit of {} MiB, so it was not read", MAX_PAYLOAD >> 20));
    }
    let mut response = Response::default();
    if named.is_some() || !is_another_host() {
        respond(caller, &json::repair(input), &mut response);
    } else if event == "SessionStart" {
        response.for_user.push(WRONG_HOOKS.into());
    }
    caller.answer(response);
}

/// Other hosts load Claude Code's hooks too, but tell other things by the same words. A verdict would be wrong.
fn is_another_host() -> bool {
    folders::from_env("PLUGIN_ROOT").is_some() && folders::from_env("CLAUDE_PROJECT_DIR").is_none()
}

/// Who waits for the answer.
#[derive(Clone, Copy)]
pub(super) struct HookCaller {
    host: &'static dyn Host,
    event: &'static str,
}

impl HookCaller {
    fn answer(self, mut response: Response) {
        let reason = response.refusal.as_mut().map(|(_, reason)| reason);
        for text in response.for_user.iter_mut().chain(&mut response.send_back).chain(reason) {
            *text = redact(text).into_owned();
        }
        if let Some(answer) = self.host.answer(self.event, response) {
            let _ = io::stdout().write_all(format!("{answer}\n").as_bytes());
        }
    }

    /// A call that could not be judged is the user's to allow.
    pub fn give_up(self, cause: &str) {
        let reason = format!("⚠ fable-ish: {cause}.");
        self.answer(match BEFORE_CALLS.has(self.event) {
            true => Response { refusal: Some((Ruling::Ask, reason)), ..Response::default() },
            false => Response { for_user: vec![reason], ..Response::default() },
        });
    }
}

fn respond(caller: HookCaller, payload: &str, response: &mut Response) {
    let deadline = Deadline::start(caller);
    let unreadable = |error| Error::cannot(format!("a hook's input could not be read: {error}"), "");
    let mut hook = match unless_it_crashes(|| caller.host.read_hook(caller.event, payload).map_err(unreadable)) {
        Ok(hook) => hook,
        Err(_) if payload.trim().is_empty() => return,
        Err(fault) => return tell_once("", &fault, response),
    };
    let project = process::real_path(&hook.project.take().or_else(|| folders::current().ok()).unwrap_or_default());
    let config::Loaded { settings, faults } = config::load(&project);
    let session = hook.session.clone();
    let fault = unless_it_crashes(|| handle(hook, &project, &settings, &deadline, response)).err();
    faults.iter().chain(&fault).for_each(|fault| tell_once(&session, fault, response));
}

fn handle(hook: Hook, project: &Path, settings: &Settings, deadline: &Deadline, response: &mut Response) -> Result<()> {
    if let Some(ChatInput::Stop(StopRequest { agent: None, .. })) = hook.inputs.last() {
        // A turn that cannot be judged in time would make every later stop wait as long.
        let (session, project) = (hook.session.clone(), project.to_owned());
        deadline.watch(move || drop(Chat::new(&Live::new(&session, &project), &Settings::default()).close(None)));
    }
    let watch = || deadline.watch(|| ());
    let live = Live::new(&hook.session, project).before_slow_work(&watch);
    if let Some(start) = hook.start {
        let faults = guard::faults(&settings.guard).into_iter().filter(|fault| session::is_news(&hook.session, fault));
        response.for_user.extend(faults.map(|fault| format!("fable-ish: {fault}")));
        begin_chat(&live, start)?;
        session::prune(&hook.session)?;
    }
    hook.parent.map(|parent| live.inherit(parent)).transpose()?;
    let chat = Chat::new(&live, settings);
    hook.inputs.iter().try_for_each(|input| chat.handle(input, response))
}

fn begin_chat(live: &Live, ChatStart { is_fork, shell_file }: ChatStart) -> Result<()> {
    if is_fork {
        live.note_fork()?;
    }
    let Some((path, reports)) = shell_file.zip(live.shell_reports()) else { return Ok(()) };
    let line = reports.listen()?;
    // A resume and a compaction start the same chat again.
    if fs::read_to_string(&path).is_ok_and(|text| text.contains(&line)) {
        return Ok(());
    }
    let file = OpenOptions::new().append(true).create(true).open(&path);
    file.and_then(|mut file| write!(file, "\n{line}")).at("write", &path)
}

fn unless_it_crashes<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let crashed = |_| Err(Error::cannot("hookbin crashed", "Please report this as a bug."));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(crashed)
}

fn tell_once(session: &str, fault: &Error, response: &mut Response) {
    let explained = text::excerpt(&fault.explained(), 400);
    let subject = match fault {
        // One cause, such as a full disk, shows itself at many paths.
        Error::Io { .. } => "files".to_owned(),
        Error::Settings { .. } => explained.clone(),
        _ => text::clip(&explained, 24),
    };
    if session::is_news(session, &subject) {
        response.for_user.push(match fault {
            Error::Settings { .. } => format!("fable-ish: some settings were skipped. {explained}"),
            _ => {
                format!("fable-ish could not do its job. The fault is the plugin's, and the chat goes on: {explained}")
            }
        });
    }
}
