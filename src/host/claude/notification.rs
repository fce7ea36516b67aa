//! The end of a background task, which the host tells in a prompt of its own making.

use crate::session::{ChatInput, TaskOutput};
use crate::tools::evidence::Ending;

const OPENING: &str = "<task-notification>";
/// Each costs a search of the ledger.
const MAX_NOTIFICATIONS: usize = 100;

/// `None` for a prompt that the user wrote.
pub fn read(prompt: &str) -> Option<Vec<ChatInput>> {
    // A monitor also tells of each line that it prints, with no status.
    let ended = |notification| {
        let task = element(notification, "status").and(element(notification, "task-id"))?.to_owned();
        let output = TaskOutput::File(element(notification, "output-file").map(str::to_owned));
        Some(ChatInput::TaskEnded { task, ending: ending(notification), output })
    };
    let notifications = prompt.trim_start().strip_prefix(OPENING)?.split(OPENING);
    Some(notifications.take(MAX_NOTIFICATIONS).filter_map(ended).collect())
}

pub fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0.trim())
}

/// The summary ends in the exit code. It begins with the model's own description, which could say anything.
fn ending(notification: &str) -> Ending {
    let summary = element(notification, "summary").unwrap_or_default();
    let last_words = summary.rsplit_once('"').map_or(summary, |(_, end)| end);
    let code = last_words.split_once("exit ").map(|(_, code)| code.trim_start_matches("code "));
    let digits = code.and_then(|code| code.split(|c: char| !c.is_ascii_digit()).next());
    match (element(notification, "status"), digits.and_then(|digits| digits.parse().ok())) {
        (Some("completed"), Some(0)) => Ending::Status(0),
        // A monitor names its status only when that is not 0.
        (Some("completed"), None) if last_words.trim() == "stream ended" => Ending::Status(0),
        (Some("failed"), Some(code @ 1..)) => Ending::Status(code),
        (Some("failed"), None) => Ending::Status(1),
        _ => Ending::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exit_code_is_the_hosts_and_not_the_descriptions() {
        let cases = [
            ("completed", r#""Run tests" completed (exit code 0)"#, Ending::Status(0)),
            ("failed", r#""Expect exit code 0" failed with exit code 3"#, Ending::Status(3)),
            ("completed", r#""Search" completed (exit code 1: No matches found)"#, Ending::Unknown),
            ("completed", r#""Tests" stream ended"#, Ending::Status(0)),
            ("failed", r#""Tests" script failed (exit 3)"#, Ending::Status(3)),
            ("killed", r#""exit code 0" was stopped"#, Ending::Unknown),
        ];
        for (status, summary, expected) in cases {
            let notification = format!("<status>{status}</status>\n<summary>Background command {summary}</summary>");
            assert_eq!(ending(&notification), expected, "{summary}");
        }
    }
}
