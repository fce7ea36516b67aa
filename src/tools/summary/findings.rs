//! The errors that a checker lists, as `file: message`, so that they stay the same when lines move.

use super::text::{before, capture, is_number, split, starts_with_digit};

/// Sorted. Repeats are numbered, so that one more of the same error is a new finding.
pub fn read(lines: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    let mut heading = "";
    let mut previous = "";
    for &line in lines {
        heading = file_heading(line).unwrap_or(heading);
        let finding = under_headline(previous, line)
            .or_else(|| under_heading(line).map(|message| (heading, message)))
            .or_else(|| on_one_line(line));
        if let Some((file, message)) = finding.filter(|(_, message)| !is_advice(message)) {
            // Columns are padded to the widest entry, which is another finding's business.
            let words: Vec<_> = message.split_whitespace().collect();
            found.push(format!("{}: {}", shortened(file), words.join(" ")));
        }
        previous = line;
    }
    found.sort_unstable();
    let numbered = |same: &[String]| -> Vec<String> {
        same.iter()
            .zip(1..)
            .map(|(text, nth)| if nth == 1 { text.clone() } else { format!("{text} ({nth})") })
            .collect()
    };
    let mut found: Vec<_> = found.chunk_by(String::eq).flat_map(numbered).collect();
    found.sort_unstable();
    found
}

/// A heading is repeated in each of its findings, so its length has to be bounded.
fn shortened(file: &str) -> &str {
    const LONGEST: usize = 256;
    file.char_indices().nth_back(LONGEST).and_then(|(at, _)| file.get(at..)).unwrap_or(file)
}

fn is_advice(message: &str) -> bool {
    ["warning", "note", "help", "hint", "info"].iter().any(|level| message.starts_with(level))
}

/// ESLint and ShellCheck name the file once, above its findings.
fn file_heading(line: &str) -> Option<&str> {
    capture("In % line %:", line).or_else(|| is_file(line).then_some(line))
}

fn is_file(text: &str) -> bool {
    !text.contains(' ') && text.contains('.') && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// `3:7  error  message  rule`, or `^--^ SC2086 (info): message`.
fn under_heading(line: &str) -> Option<&str> {
    let (place, message) = line.split_once(' ')?;
    let message = message.trim_start();
    let eslint = message.starts_with("error ") && place.contains(':') && place.split(':').all(is_number);
    (eslint || place.starts_with('^') && message.starts_with("SC")).then_some(message)
}

/// rustc and Ruff put `--> file:3:7` below the message.
fn under_headline<'a>(headline: &'a str, line: &'a str) -> Option<(&'a str, &'a str)> {
    // A filter may have kept the place and dropped the message.
    let is_message = headline.starts_with(char::is_alphabetic) && headline.contains(' ');
    Some((before(line.strip_prefix("--> ")?, ":"), headline)).filter(|_| is_message)
}

/// `file:3:7: message`, `file:3:7 - message`, `file(3,7): message` or `[ERROR] file:[3,7] message`.
fn on_one_line(line: &str) -> Option<(&str, &str)> {
    let (place, message) = without_label(line).split_once(' ')?;
    let dashed = message.strip_prefix("- ");
    if !place.ends_with([':', ']']) && dashed.is_none() {
        return None;
    }
    let file = place.trim_end_matches(|c: char| c.is_ascii_digit() || ":,()[]".contains(c));
    let position = place.get(file.len()..)?.trim_start_matches([':', '(', '[']);
    let message = dashed.unwrap_or(message);
    let is_python_warning = split(message, "Warning: ").is_some_and(|(kind, _)| !kind.contains(' '));
    (is_file(file) && starts_with_digit(position) && !is_python_warning).then_some((file, message))
}

/// A compiler puts the level first, and a task runner the task's name, as in `[lint:go] `.
fn without_label(line: &str) -> &str {
    let bracketed = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let rest = bracketed.filter(|(label, _)| !is_advice(&label.to_lowercase()) && !label.eq_ignore_ascii_case("warn"));
    rest.map(|(_, rest)| rest).or_else(|| ["vet: ", "e: "].iter().find_map(|it| line.strip_prefix(it))).unwrap_or(line)
}

#[test]
fn a_label_hides_no_finding_and_makes_none_of_a_warning() {
    let lines = ["[lint:go] a.go:6:1: unused x", "[WARNING] B.java:[3,7] raw type", "[warn] C.scala:1:2: old"];
    assert_eq!(read(&lines), ["a.go: unused x"]);
}

#[test]
fn eslints_count_of_fixable_errors_is_no_finding() {
    let lines = ["a.ts", "1:1  error  Unexpected var  no-var", "1 error and 0 warnings potentially fixable"];
    assert_eq!(read(&lines), ["a.ts: error Unexpected var no-var"]);
}
