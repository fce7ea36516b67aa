//! Sets one value in a JSON file that people edit, and leaves the rest of its text as it is.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Result, Serializer, Value, json};

/// `text` with `value` at `path`. It fails if something on the way there is no object.
pub fn with_value(text: &str, path: &[&str], value: Value) -> Result<String> {
    let indent = text.lines().map(margin).find(|margin| !margin.is_empty()).unwrap_or("  ");
    let (mut found, mut rest) = (serde_json::from_str::<&RawValue>(text)?.get(), path);
    while let [key, later @ ..] = rest
        && found != "null"
    {
        let Some(member) = serde_json::from_str::<HashMap<String, &RawValue>>(found)?.remove(*key) else {
            let (outer, members) = (indent.repeat(path.len() - rest.len()), found[..found.len() - 1].trim_end());
            let (comma, inner) = (if members == "{" { "" } else { "," }, outer.clone() + indent);
            let value = laid_out(&nested(later, value), indent, &inner)?;
            return Ok(spliced(text, found, &format!("{members}{comma}\n{inner}{}: {value}\n{outer}}}", json!(key))));
        };
        (found, rest) = (member.get(), later);
    }
    Ok(spliced(text, found, &laid_out(&nested(rest, value), indent, &indent.repeat(path.len() - rest.len()))?))
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn nested(path: &[&str], value: Value) -> Value {
    path.iter().rfold(value, |inner, &key| json!({ key: inner }))
}

fn laid_out(value: &Value, indent: &str, margin: &str) -> Result<String> {
    let mut text = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(indent.as_bytes())))?;
    Ok(String::from_utf8_lossy(&text).replace('\n', &format!("\n{margin}")))
}

/// `text` with `new` in place of `part`, which is a slice of it.
fn spliced(text: &str, part: &str, new: &str) -> String {
    let Range { start, end } = part.as_bytes().as_ptr_range();
    let [start, end] = [start, end].map(|place| place.addr() - text.as_ptr().addr());
    [&text[..start], new, &text[end..]].concat()
}

#[test]
fn only_the_value_is_written() {
    let cases = [
        ("{}\n", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"),
        ("{\n\t\"z\": [1.0,  2]\n}", "{\n\t\"z\": [1.0,  2],\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}"),
        ("{\n \"a\": { },\n \"é\": 0\n}", "{\n \"a\": {\n  \"b\": 1\n },\n \"é\": 0\n}"),
        (r#"{"a": {"c": 2, "b": "old"}}"#, r#"{"a": {"c": 2, "b": 1}}"#),
        (r#"{"a": null}"#, "{\"a\": {\n    \"b\": 1\n  }}"),
    ];
    for (text, wanted) in cases {
        assert_eq!(with_value(text, &["a", "b"], json!(1)).unwrap(), wanted);
    }
    assert!(with_value(r#"{"a": []}"#, &["a", "b"], json!(1)).is_err());
}
