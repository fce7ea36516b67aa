//! Reads a settings file that is not valid TOML, one statement at a time, so that a slip costs no other.
//!
//! A broken statement is left out, unless it is the guard's. That one is read for what it plainly says, since
//! dropping it would let through what its author meant to stop.

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};
use toml::{Table, Value};

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
/// The most lines that one statement is taken to span.
const MAX_LINES: usize = 200;

pub fn read(text: &str) -> Table {
    let lines: Vec<&str> = text.lines().collect();
    let (mut root, mut section, mut rest) = (Table::new(), Vec::new(), lines.as_slice());
    while let [line, later @ ..] = rest {
        let mut taken = 1;
        if let Some((path, is_item)) = header(line) {
            section = path;
            if is_item {
                start_item(&mut root, &section);
            }
        } else if let Some((length, sound)) = sound_statement(rest) {
            taken = length;
            insert(&mut root, &section, sound);
        } else {
            taken += later.iter().take_while(|line| header(line).is_none() && !starts_pair(line)).count();
            if section.first().map_or(line.trim_start(), String::as_str).starts_with("guard") {
                insert(&mut root, &section, mend(&rest[..taken]).unwrap_or_default());
            }
        }
        rest = &rest[taken..];
    }
    root
}

/// The path of a `[table]`, and whether it is an `[[item]]` of a list. Some of its brackets may be missing.
fn header(line: &str) -> Option<(Vec<String>, bool)> {
    let line = uncommented(line).trim();
    let name = line.trim_matches(['[', ']', ' ']);
    let is_bracketed = line.starts_with('[') || line.ends_with(']');
    let is_header = is_bracketed && name.starts_with(char::is_alphabetic) && !name.contains(['=', ',', '[']);
    let steps = name.split(['.', ' ']).filter(|step| !step.is_empty());
    let path: Vec<String> = steps.map(|step| step.trim_matches(QUOTES).to_owned()).collect();
    let is_item = if name.starts_with("guard") { path == ["guard", "custom"] } else { line.starts_with("[[") };
    is_header.then_some((path, is_item))
}

fn starts_pair(line: &str) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim());
    key.is_some_and(|key| !key.contains(['{', ' ', '#']))
}

fn uncommented(line: &str) -> &str {
    if line.trim_start().starts_with('#') { "" } else { line.split(" #").next().unwrap_or(line) }
}

/// The fewest of `lines` that are valid together, and what they set.
fn sound_statement(lines: &[&str]) -> Option<(usize, Table)> {
    let may_go_on = ["[", "{", "'''", "\"\"\""].iter().any(|opening| lines[0].contains(opening));
    let most = if may_go_on { lines.len().min(MAX_LINES) } else { 1 };
    (1..=most).find_map(|length| Some((length, lines[..length].join("\n").parse().ok()?)))
}

fn mend(lines: &[&str]) -> Option<Table> {
    let statement = lines.iter().map(|line| uncommented(line)).collect::<Vec<_>>().join("\n");
    let (key, rest) = statement.trim().split_once(|mark: char| matches!(mark, '=' | ':') || mark.is_whitespace())?;
    let rest = rest.trim_start_matches(|mark: char| matches!(mark, '=' | ':') || mark.is_whitespace());
    let key = key.trim_matches(QUOTES);
    let (value, others) = if rest.contains('{') && rest.contains('=') {
        (recovered(rest)?, "")
    } else if rest.starts_with('[') || rest.trim_end().ends_with(']') {
        (items(rest), "")
    } else {
        let (first, others) = rest.split_once('\n').unwrap_or((rest, ""));
        (first.trim().trim_end_matches([',', ';']).trim_matches(QUOTES).into(), others)
    };
    // A next line that is no pair either is most likely one that has lost its `=`.
    let mut table = mend(&others.lines().take(MAX_LINES).collect::<Vec<_>>()).unwrap_or_default();
    table.insert(key.to_owned(), value);
    Some(table)
}

fn items(list: &str) -> Value {
    let pieces = list.split(|mark| QUOTES.contains(&mark) || matches!(mark, ',' | '\n'));
    let items = pieces.map(|piece| piece.trim_matches(['[', ']', ' ', '\t'])).filter(|item| !item.is_empty());
    items.collect::<Vec<_>>().into()
}

/// What the parser's own recovery makes of a value with inline tables.
fn recovered(value: &str) -> Option<Value> {
    let statement = format!("value = {}", value.replace(['“', '”'], "\"").replace(['‘', '’'], "'"));
    let (table, _) = DeTable::parse_recoverable(&statement);
    Table::deserialize(Deserializer::from(table)).ok()?.remove("value")
}

fn start_item(root: &mut Table, path: &[String]) {
    let Some((name, above)) = path.split_last() else { return };
    let list = table_at(root, above).map(|table| table.entry(name).or_insert_with(|| Value::Array(Vec::new())));
    if let Some(Value::Array(items)) = list {
        items.push(Table::new().into());
    }
}

fn insert(root: &mut Table, section: &[String], pairs: Table) {
    if let Some(table) = table_at(root, section) {
        super::merge(table, pairs);
    }
}

/// As in TOML, the path to a list leads to its last item.
fn table_at<'a>(root: &'a mut Table, path: &[String]) -> Option<&'a mut Table> {
    path.iter().try_fold(root, |table, name| match table.entry(name).or_insert_with(|| Table::new().into()) {
        Value::Array(items) => items.last_mut()?.as_table_mut(),
        value => value.as_table_mut(),
    })
}
