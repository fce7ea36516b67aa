//! `SessionStart`: a word on guard settings that do nothing, and housekeeping.

use super::{Answer, Hook};
use crate::error::Result;
use crate::{guard, session};

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let session = &hook.payload.session_id;
    for fault in guard::faults(&hook.settings.guard).iter().filter(|fault| session::is_news(session, fault)) {
        answer.tell_user(format!("fable-ish: {fault}"));
    }
    session::prune(session)
}
