//! The lines of a stored chat. Only what is needed of each is parsed.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::audit::Skipped;
use crate::host::json;
use crate::words::Words;

/// The kinds of entry that tell nothing of the work.
const IDLE: Words = Words(
    "system summary attachment progress file-history-* api-request* call-started tools-used last-prompt cost-state \
     atis-latch *-title agent-* mode permission-mode pr-link tag worktree-state",
);

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub uuid: &'a str,
    pub timestamp: &'a str,
    pub session_id: Option<&'a str>,
    pub version: &'a str,
    #[serde(borrow)]
    pub cwd: Cow<'a, str>,
    pub permission_mode: Option<&'a str>,
    /// A subagent wrote it.
    pub is_sidechain: bool,
    pub agent_id: Option<&'a str>,
    pub is_meta: bool,
    pub is_compact_summary: bool,
    pub message: StoredMessage<'a>,
    pub tool_use_result: Option<&'a RawValue>,
    /// Of a queued prompt.
    pub content: Option<&'a RawValue>,
    pub operation: &'a str,
    data: Option<AgentProgress<'a>>,
}

/// Older versions keep a subagent's entries inside entries of the chat itself.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AgentProgress<'a> {
    agent_id: Option<&'a str>,
    message: Option<&'a RawValue>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct StoredMessage<'a> {
    pub model: &'a str,
    #[serde(deserialize_with = "blocks")]
    pub content: Vec<ContentBlock<'a>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ContentBlock<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub text: String,
    #[serde(alias = "tool_use_id")]
    pub id: &'a str,
    pub name: &'a str,
    pub input: Option<&'a RawValue>,
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

/// The entries of one file that tell of the work, in their order.
pub fn read<'a>(text: &'a str, skipped: &mut Skipped) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = json::lines_of(text, skipped).into_iter().map(Entry::unwrapped).collect();
    let rest = entries.extract_if(.., |it| !matches!(&*it.kind, "user" | "assistant" | "queue-operation"));
    skipped.unknown_entries += rest.filter(|entry| !IDLE.has(&entry.kind)).count();
    entries
}

impl Entry<'_> {
    fn unwrapped(self) -> Self {
        let Some(AgentProgress { agent_id: agent_id @ Some(_), message: Some(inner) }) = self.data else { return self };
        let Ok(inner) = serde_json::from_str(inner.get()) else { return self };
        Self { is_sidechain: true, agent_id, cwd: self.cwd, timestamp: self.timestamp, ..inner }
    }
}

pub fn words(blocks: &[ContentBlock]) -> String {
    blocks.iter().filter(|block| block.kind == "text").map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n")
}

pub fn words_in(content: Option<&RawValue>) -> String {
    let blocks = content.and_then(|json| blocks(json).ok());
    words(&blocks.unwrap_or_default())
}

/// Content is a list of blocks, or plain text.
fn blocks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ContentBlock<'de>>, D::Error> {
    struct Blocks;

    impl<'de> Visitor<'de> for Blocks {
        type Value = Vec<ContentBlock<'de>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("text, or a list of blocks")
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
            Ok(vec![ContentBlock { kind: "text", text: text.to_owned(), ..ContentBlock::default() }])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
            Deserialize::deserialize(SeqAccessDeserializer::new(blocks))
        }
    }

    deserializer.deserialize_any(Blocks)
}
