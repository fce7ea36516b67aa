//! What only the host's stored transcript tells.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    request_session_id: String,
}

/// The chat that `session` was forked from. The replies that were copied over still name it.
pub fn parent_of(session: &str, transcript: &Path) -> Option<String> {
    let lines = BufReader::new(File::open(transcript).ok()?).split(b'\n').map_while(Result::ok);
    let replies = lines.filter_map(|line| serde_json::from_slice::<Reply>(&line).ok());
    replies.map(|reply| reply.request_session_id).take_while(|id| id != session).last()
}
