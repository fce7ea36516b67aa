//! `Stop` and `SubagentStop`.

use super::payload::Task;
use super::{Answer, Hook, transcript};
use crate::config::Settings;
use crate::error::Result;
use crate::redact::redact;
use crate::session::{Chat, Reply, StopRequest};
use crate::text;

/// How many bytes are read at each end of a final message.
const ANSWER_READ: usize = 128 << 10;

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    // A turn that cannot be judged in time would make every later stop wait as long.
    let (session, project) = (hook.payload.session_id.clone(), hook.project.clone());
    hook.deadline
        .watch(move || drop(Chat::open(&session, &project, &Settings::default()).and_then(|chat| chat.close(None))));
    part(hook, answer, Chat::stop)
}

pub fn handle_subagent(hook: &Hook, answer: &mut Answer) -> Result<()> {
    // The host's own errands, such as summing up a chat, have an empty type and retell others' claims.
    if hook.payload.agent_type.as_deref() == Some("") {
        return Ok(());
    }
    part(hook, answer, |chat, parting| chat.stop_subagent(&hook.payload.agent_id, parting))
}

fn part<'a>(hook: &'a Hook, answer: &mut Answer, stop: impl Fn(&Chat<'a>, StopRequest) -> Result<Reply>) -> Result<()> {
    let payload = &hook.payload;
    let is_running = |task: &&Task| matches!(task.status.as_deref(), None | Some("running" | "pending"));
    let running: Vec<String> = payload.background_tasks.iter().filter(is_running).map(|task| task.id.clone()).collect();
    let planning = payload.permission_mode == "plan";
    let folder = payload.cwd.as_ref().unwrap_or(&hook.project);
    let said = text::ends(&payload.last_assistant_message, ANSWER_READ);
    let parting = StopRequest { answer: &said, running: &running, planning, folder };
    let chat = hook.chat()?;
    chat.inherit(|| transcript::parent_of(&payload.session_id, payload.transcript_path.as_ref()?))?;
    match stop(&chat, parting)? {
        Reply::Silence => {}
        Reply::Receipt(line) => answer.tell_user(line),
        Reply::SendBack(reason) => answer.tell_agent(&redact(&reason)),
    }
    Ok(())
}
