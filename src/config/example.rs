//! Holds `examples/hookbin.toml` to its word: every key, with its default.

use toml::{Table, Value};

use super::{SeatRole, Seats, Settings};

const EXAMPLE: &str = include_str!("../../examples/hookbin.toml");
/// Starts a line that sets what has no default.
const SAMPLE: &str = "#: ";
const PROBE: &str = "no_such_key";

fn in_force(settings: Settings) -> String {
    let seats = (SeatRole::ALL.map(|role| settings.seats.seat(role)), settings.seats.voters());
    format!("{seats:#?}\n{:#?}", Settings { seats: Seats::default(), ..settings })
}

fn table_at<'a>(value: &'a mut Value, path: &[String]) -> Option<&'a mut Table> {
    match (value, path) {
        (Value::Array(tables), _) => table_at(tables.first_mut()?, path),
        (value, []) => value.as_table_mut(),
        (value, [key, rest @ ..]) => table_at(value.get_mut(key)?, rest),
    }
}

/// The keys that the table at `path` takes, which serde lists when it meets another one.
fn known_keys(mut example: Value, path: &[String]) -> Vec<String> {
    let Some(table) = table_at(&mut example, path) else { return Vec::new() };
    table.insert(PROBE.into(), "off".into());
    let refusal = example.try_into::<Settings>().err().map(|error| error.message().to_owned()).unwrap_or_default();
    refusal.split('`').skip(3).step_by(2).map(str::to_owned).collect()
}

#[test]
fn the_example_changes_no_default() {
    assert_eq!(in_force(toml::from_str(EXAMPLE).unwrap()), in_force(Settings::default()));
}

#[test]
fn the_example_has_every_key() {
    let text = EXAMPLE.replace(&format!("\n{SAMPLE}"), "\n");
    toml::from_str::<Settings>(&text).unwrap();
    let mut example = Value::Table(text.parse().unwrap());
    let (mut unvisited, mut found, mut missing) = (vec![Vec::new()], Vec::new(), Vec::new());
    while let Some(path) = unvisited.pop() {
        for key in known_keys(example.clone(), &path) {
            let is_there = table_at(&mut example, &path).is_some_and(|table| table.contains_key(&key));
            let path = [path.as_slice(), &[key]].concat();
            if is_there { &mut found } else { &mut missing }.push(path.join("."));
            unvisited.push(path);
        }
    }
    assert!(missing.is_empty(), "add these to examples/hookbin.toml: {missing:?}");
    assert!(found.contains(&"guard.custom.reason".to_owned()), "the walk saw only {found:?}");
}
