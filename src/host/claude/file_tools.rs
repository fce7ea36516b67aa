//! What a stored chat shows of the files that were read and written.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry;
use crate::audit::{FileWrite, Original, Replacement};
use crate::host::json;
use crate::text::with_line_feeds;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct WriteInput {
    content: Option<String>,
    old_string: Option<String>,
    new_string: String,
    replace_all: bool,
    edits: Vec<WriteInput>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WriteResult {
    original_file: Option<String>,
}

/// The JSON of one call and its answer. A subagent's have no `result`.
#[derive(Clone, Copy, Debug)]
pub struct Exchange<'a> {
    pub input: Option<&'a RawValue>,
    pub shown: Option<&'a RawValue>,
    pub result: Option<&'a RawValue>,
}

impl Exchange<'_> {
    /// `last_read` is the file's latest reading, if it has not been written since.
    pub fn write(self, path: PathBuf, last_read: Option<Self>) -> FileWrite {
        let (mut input, result): (WriteInput, WriteResult) =
            (json::or_default(self.input), json::or_default(self.result));
        let before = match result.original_file.or_else(|| last_read?.text_read()) {
            _ if entry::words_in(self.shown).starts_with("File created") => Original::Absent,
            Some(text) => Original::Text(with_line_feeds(text)),
            None => Original::NotShown,
        };
        let (whole, edits) = (input.content.take(), std::mem::take(&mut input.edits));
        let replacement = |edit: WriteInput| {
            Some(Replacement { old: edit.old_string?, new: edit.new_string, everywhere: edit.replace_all })
        };
        FileWrite {
            path,
            before,
            whole,
            replacements: edits.into_iter().chain([input]).filter_map(replacement).collect(),
        }
    }

    /// The model is shown each line behind its number. `None` unless all of the file was read.
    pub fn text_read(self) -> Option<String> {
        let input: serde_json::Map<_, _> = json::or_default(self.input);
        let shown = Some(self.shown).filter(|_| !input.contains_key("offset") && !input.contains_key("limit"))?;
        let shown = entry::words_in(shown);
        let numbered = shown.lines().map_while(|line| line.trim_start_matches(' ').split_once(['\t', '→']));
        let lines: Vec<&str> =
            numbered.take_while(|(number, _)| number.parse::<u32>().is_ok()).map(|it| it.1).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
