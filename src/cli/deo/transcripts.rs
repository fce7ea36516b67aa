//! Which models answered as this chat's DEO agents. Only the host's transcripts show it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::clock::Time;
use crate::folders;
use crate::work::files;

const OUR_AGENTS: &str = concat!(env!("CARGO_PKG_NAME"), ":deo-");

/// Nothing where there are no transcripts, or none that can be read.
pub fn served_since(since: Time) -> Vec<String> {
    let is_recent =
        |file: &PathBuf| file.metadata().and_then(|it| it.modified()).is_ok_and(|at| Time::from(at) >= since);
    let transcripts = subagents_folders()
        .into_iter()
        .flat_map(|folder| files::children(&folder))
        .filter(is_recent)
        .filter(|file| is_ours(file));
    transcripts.filter_map(|file| fs::read_to_string(file).ok()).flat_map(|text| models_in(&text)).collect()
}

fn subagents_folders() -> Vec<PathBuf> {
    let (Some(home), Ok(session)) = (folders::claude(), env::var("CLAUDE_CODE_SESSION_ID")) else {
        return Vec::new();
    };
    files::children(&home.join("projects")).map(|project| project.join(&session).join("subagents")).collect()
}

fn is_ours(transcript: &Path) -> bool {
    let about = fs::read(transcript.with_extension("meta.json")).unwrap_or_default();
    let about: Value = serde_json::from_slice(&about).unwrap_or_default();
    about["agentType"].as_str().is_some_and(|agent| agent.starts_with(OUR_AGENTS))
}

fn models_in(transcript: &str) -> Vec<String> {
    let events = transcript.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let replies = events.filter(|event| event["type"] == "assistant");
    // The host's own error messages carry `<synthetic>`.
    let models = replies.filter_map(|reply| reply["message"]["model"].as_str().map(str::to_owned));
    models.filter(|name| !name.starts_with('<')).collect()
}
