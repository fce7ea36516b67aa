//! Turns what a seat said into the type that its caller asked for.

use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value};

use super::{SeatFailure, excerpt};
use crate::error::Result;

/// Each `{` may be read to the end of the text, so only so many are tried.
const MOST_STARTS: usize = 200;

#[derive(Debug)]
pub struct LastMessage {
    pub structured: Option<Value>,
    pub text: String,
}

/// The answer in a message that reached us by other means than a call.
pub fn from_text<A: DeserializeOwned>(text: &str) -> Result<A, SeatFailure> {
    read(LastMessage { structured: None, text: text.to_owned() })
}

pub fn read<A: DeserializeOwned>(LastMessage { structured, text }: LastMessage) -> Result<A, SeatFailure> {
    let candidates = structured.map_or_else(|| objects_in(&text), |answer| vec![answer]);
    let mut problem = "it holds no JSON object".to_owned();
    // A model that quotes an example gives its own answer after it.
    for candidate in candidates.into_iter().rev() {
        match serde_json::from_value(candidate) {
            Ok(answer) => return Ok(answer),
            Err(error) => problem = excerpt(&error.to_string()),
        }
    }
    Err(SeatFailure::Unusable { problem, said: excerpt(&text) })
}

/// The outermost JSON objects in `text`, fenced or not.
fn objects_in(mut text: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    for _ in 0..MOST_STARTS {
        let Some(rest) = text.find('{').and_then(|start| text.get(start..)) else { break };
        let mut values = Deserializer::from_str(rest).into_iter();
        objects.extend(values.next().and_then(Result::ok));
        text = rest.get(values.byte_offset().max(1)..).unwrap_or_default();
    }
    objects
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize)]
    struct Passing {
        pass: bool,
    }

    #[test]
    fn json_is_found_in_prose_and_must_fit() {
        let cases = [
            (r#"{"pass": true}"#, Some(true)),
            ("결과 {x}:\n```json\n{\"pass\": false, \"why\": \"}\"}\n```\nDone.", Some(false)),
            (r#"Not {"pass": true} but {"pass": false}"#, Some(false)),
            (r#"{"quoted": {"pass": true}}"#, None),
            (r#"{"pass": "yes"}"#, None),
            ("It passes.", None),
        ];
        for (text, pass) in cases {
            let verdict = from_text::<Passing>(text);
            assert_eq!(verdict.ok().map(|verdict| verdict.pass), pass, "{text}");
        }
    }
}
