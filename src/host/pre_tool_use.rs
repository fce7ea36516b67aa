//! `PreToolUse`, `PreSkillShellCommand` and `PermissionRequest`: the guard, and the snapshot before a call that needs one.

mod mcp;

use std::cmp::Reverse;
use std::path::Path;

use super::payload::Tool;
use super::{Answer, Hook};
use crate::error::Result;
use crate::guard::{Action, Objection};
use crate::session::{self, Call, Ruling};
use crate::shell::{self, Context, Dialect, Reading};
use crate::tools::Project;

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let (context, reading) = read(hook);
    let input = &hook.payload.tool_input;
    if let Some((ruling, objection)) = rule(hook, &context, &reading) {
        answer.rule_on_tool(ruling, &objection.to_string());
        let path = input.paths().next().map(|path| format!("{} {}", hook.payload.tool_name, path.display()));
        hook.chat()?.note_ruling(
            ruling,
            &objection.rule,
            &path.unwrap_or_else(|| Project::plain(&hook.project).outline(&reading)),
        )?;
        if ruling == Ruling::Deny {
            return Ok(());
        }
    }
    match hook.payload.tool() {
        // No event follows a skill's inline command, so it can be no evidence. It may still change files.
        Tool::Shell(_) if hook.payload.hook_event_name == "PreSkillShellCommand" => {
            hook.chat()?.before_write(&context.cwd)
        }
        Tool::Shell(_) => hook.chat()?.before_command(call(hook, &reading)),
        Tool::Write | Tool::Foreign => {
            hook.chat()?.before_write(&context.cwd.join(input.paths().next().unwrap_or(Path::new(""))))
        }
        _ => Ok(()),
    }
}

/// The user is being asked already, so only a denial is left to add.
pub fn handle_permission_request(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let (context, reading) = read(hook);
    if let Some((Ruling::Deny, objection)) = rule(hook, &context, &reading) {
        answer.deny_permission(&objection.to_string());
    }
    Ok(())
}

/// Where the call is made, and its command line if it has one.
pub(super) fn read(hook: &Hook) -> (Context, Reading) {
    let context = Context::here(hook.payload.cwd.as_ref().unwrap_or(&hook.project));
    let reading = match hook.payload.tool() {
        Tool::Shell(dialect) => shell::read(&hook.payload.tool_input.command, dialect, &context),
        Tool::Foreign => {
            let cwd = context.cwd.join(hook.payload.tool_input.cwd.as_deref().unwrap_or(Path::new("")));
            shell::read(&mcp::line(&hook.payload, &cwd), Dialect::Bash, &Context::here(&cwd))
        }
        _ => Reading::default(),
    };
    (context, reading)
}

pub(super) fn call<'a>(hook: &'a Hook, reading: &'a Reading) -> Call<'a> {
    Call {
        id: &hook.payload.tool_use_id,
        line: &hook.payload.tool_input.command,
        reading,
        folder: hook.payload.cwd.as_ref().unwrap_or(&hook.project),
    }
}

fn rule(hook: &Hook, context: &Context, reading: &Reading) -> Option<(Ruling, Objection)> {
    let input = &hook.payload.tool_input;
    let path = input.paths().next();
    let actions = match hook.payload.tool() {
        Tool::Shell(_) => vec![Action::Run(reading)],
        Tool::Read => vec![Action::Read(path?)],
        Tool::Search => vec![Action::Search { path: path.unwrap_or(&context.cwd), glob: input.glob.as_deref() }],
        Tool::Write => vec![Action::Write(path?)],
        Tool::Foreign => {
            input.paths().filter_map(|path| mcp::on_path(&hook.payload, path)).chain([Action::Run(reading)]).collect()
        }
        _ => return None,
    };
    // With no ledger there is no lead, and the guard asks.
    let lead = || hook.chat().and_then(|chat| chat.lead()).unwrap_or_default();
    let judge = |action| session::objection(action, &hook.project, context, &hook.settings, &lead);
    let objection = actions.into_iter().filter_map(judge).min_by_key(|objection| Reverse(objection.decision))?;
    Some((Ruling::on(objection.decision, &hook.settings), objection))
}
