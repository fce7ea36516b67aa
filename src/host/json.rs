//! Reading a host's JSON, where one odd field or byte must not cost the rest.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::audit::Skipped;
use crate::error::{self, At, Error};
use crate::{shell, text};

const LARGEST_FILE: u64 = 1 << 30;

/// The text of a stored chat.
pub fn text_of(file: &Path) -> error::Result<String> {
    if file.metadata().at("read", file)?.len() > LARGEST_FILE {
        return Err(Error::cannot(format!("{} is over the limit of 1 GiB", file.display()), ""));
    }
    fs::read(file).map(repair).at("read", file)
}

/// The lines of a stored chat that can be read. The others are counted.
pub fn lines_of<'a, T: Deserialize<'a>>(text: &'a str, skipped: &mut Skipped) -> Vec<T> {
    let mut count = |error: &serde_json::Error| match error.is_data() {
        true => skipped.unknown_entries += 1,
        false => skipped.torn_lines += 1,
    };
    let lines = text::lines(text).filter(|line| !line.trim_start().is_empty());
    lines.filter_map(|line| serde_json::from_str(line).inspect_err(&mut count).ok()).collect()
}

/// A value of the wrong type reads as absent.
pub fn or_default<T: DeserializeOwned + Default>(json: Option<&RawValue>) -> T {
    json.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
}

pub fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    <&RawValue>::deserialize(deserializer).map(|json| or_default(Some(json)))
}

/// A command line, which may come as a list of its words.
pub fn line<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let json = <&RawValue>::deserialize(deserializer)?.get();
    let joined = |words: Vec<String>| words.iter().map(|word| shell::quote(word)).collect::<Vec<_>>().join(" ");
    Ok(serde_json::from_str(json).or_else(|_| serde_json::from_str(json).map(joined)).unwrap_or_default())
}

/// An id goes into the ledger, so it is kept short.
pub fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    lenient(deserializer).map(|id: String| text::clip(&id, 200))
}

/// One half of a UTF-16 surrogate pair.
enum Half {
    High,
    Low,
}

/// Makes `input` readable: bytes that are not UTF-8, and the half of an emoji that a cut can leave, become U+FFFD.
pub fn repair(mut input: Vec<u8>) -> String {
    let half = |escape: Option<&[u8]>| match escape? {
        [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => Some(Half::High),
        [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', ..] => Some(Half::Low),
        _ => None,
    };
    let may_hold_half = memchr::memmem::find_iter(&input, br"\u").any(|at| half(input.get(at..)).is_some());
    let mut at = if may_hold_half { 0 } else { input.len() };
    while let Some(found) = input.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (half(input.get(at..at + 6)), half(input.get(at + 6..at + 12))) {
            (None, _) => 2,
            (Some(Half::High), Some(Half::Low)) => 12,
            (Some(_), _) => {
                input[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
        };
    }
    let mut text =
        String::from_utf8(input).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_text_is_still_read() {
        let text = repair(b"{\"prompt\": \"\\ud83d\\ude00 \\ud83d \\\\ud83d \xff\", \"cwd\": 7, \"new\": {}}".to_vec());
        let read: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(read["prompt"], "😀 \u{fffd} \\ud83d \u{fffd}");
    }
}
