//! `PreToolUse` and `PermissionRequest`: the guard, and the snapshot before a call that needs one.

use super::payload::Tool;
use super::{Answer, Hook};
use crate::error::Result;
use crate::guard::{Action, Objection};
use crate::session::{self, Call, Ruling};
use crate::shell::{self, Context, Reading};
use crate::verify;

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let (context, reading) = read(hook);
    let input = &hook.payload.tool_input;
    if let Some((ruling, objection)) = rule(hook, &context, &reading) {
        answer.rule_on_tool(ruling, &objection.to_string());
        let path = input.file_path.as_ref().map(|path| format!("{} {}", hook.payload.tool_name, path.display()));
        hook.chat()?.note_ruling(ruling, &objection.rule, path.as_deref().unwrap_or(&input.command))?;
        if ruling == Ruling::Deny {
            return Ok(());
        }
    }
    match hook.payload.tool() {
        Tool::Shell(_) => hook.chat()?.before_command(call(hook, &reading)),
        Tool::Write | Tool::Foreign => {
            hook.chat()?.before_write(&context.cwd.join(input.file_path.clone().unwrap_or_default()))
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
    let context = verify::shell_context(hook.payload.cwd.as_ref().unwrap_or(&hook.project));
    let reading = match hook.payload.tool() {
        Tool::Shell(dialect) => shell::read(&hook.payload.tool_input.command, dialect, &context),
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
    let path = input.file_path.as_deref();
    let action = match hook.payload.tool() {
        Tool::Shell(_) => Action::Run(reading),
        Tool::Read => Action::Read(path?),
        Tool::Search => Action::Search { path: path.unwrap_or(&context.cwd), glob: input.glob.as_deref() },
        Tool::Write => Action::Write(path?),
        _ => return None,
    };
    // With no ledger there is no lead, and the guard asks.
    let lead = || hook.chat().and_then(|chat| chat.lead()).unwrap_or_default();
    let objection = session::objection(action, &hook.project, context, &hook.settings, &lead)?;
    Some((Ruling::on(objection.decision, &hook.settings), objection))
}
