//! Holds each kind of journal to the one that is stored in `tests/fixtures/journals`.

use serde_json::Value;

use super::{JournalEvent, Record, tag};

/// Fails unless every line and every field of `stored` is still understood, and every kind of event is in it.
pub fn assert_opens_whole<E: JournalEvent>(stored: &str) {
    let (header, lines) = stored.split_once('\n').unwrap();
    assert!(header.contains(E::JOURNAL), "{header}");
    for line in lines.lines() {
        let record: Record<E> = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        let (old, new) = (serde_json::from_str(line).unwrap(), serde_json::to_value(record).unwrap());
        assert!(keeps(&new, &old), "{old} is now read as {new}");
    }
    // Only serde knows every variant, and it lists them when it meets an unknown one.
    let refusal = serde_json::from_str::<E>("\"?\"").err().unwrap().to_string();
    let kinds: Vec<&str> = refusal.split('`').skip(3).step_by(2).collect();
    let is_missing = |kind: &&&str| !lines.lines().any(|line| tag(line.as_bytes()) == Some(kind));
    let missing: Vec<_> = kinds.iter().filter(is_missing).collect();
    assert!(!kinds.is_empty() && missing.is_empty(), "add a line that hookbin wrote for each of {missing:?}");
}

/// Whether `new` is `old` with, at most, more fields.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().all(|(name, value)| keeps(&new[name], value)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}
