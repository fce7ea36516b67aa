//! Whether a `grep` would show a runner's failure, so that a pass behind it can be believed.

use regex::{Regex, RegexBuilder};

use crate::shell::Command;
use crate::words::Words;

/// For each tool, a line that a pass ends with, and those that a failure can. The JavaScript runners share one name.
const ENDINGS: &[(&str, &str, &[&str])] = &[
    ("pytest", "3 passed in 0.10s", &["1 failed in 0.10s", "1 failed, 2 passed in 0.10s"]),
    ("unittest", "OK", &["FAILED (failures=1)", "FAILED (errors=1)"]),
    // A test binary that aborts prints no result.
    (
        "cargo test",
        "test result: ok. 3 passed; 0 failed;",
        &["test result: FAILED. 2 passed; 1 failed;", "error: test failed"],
    ),
    ("go test", "ok  \tapp\t0.10s", &["FAIL\tapp\t0.10s"]),
    ("node --test", "# pass 3", &["# fail 1"]),
    ("node --test", "ℹ pass 3", &["ℹ fail 1"]),
    ("vitest", "Test Suites: 3 passed, 3 total", &["Test Suites: 1 failed, 1 total"]),
    ("vitest", " Test Files  3 passed (3)", &[" Test Files  1 failed (1)"]),
    ("vitest", "  3 passing (10ms)", &["  1 failing"]),
    ("vitest", "# pass  3", &["# fail  1"]),
];
/// Its pattern is compiled while the agent waits.
const MAX_COMPILED_BYTES: usize = 1 << 16;

pub fn keeps_failures(grep: &Command, tool: &str) -> bool {
    let endings = || ENDINGS.iter().filter(|(runner, ..)| *runner == tool);
    let Some((pattern, inverted)) = endings().next().and_then(|_| filter_of(grep)) else { return false };
    let keeps = |line: &str| pattern.is_match(line) != inverted;
    let mut shown = endings().filter(|(_, pass, _)| keeps(pass)).peekable();
    shown.peek().is_some() && shown.all(|(.., failures)| failures.iter().all(|line| keeps(line)))
}

/// The pattern, and whether it names the lines to drop. `None` for an option that alters lines or stops early.
fn filter_of(grep: &Command) -> Option<(Regex, bool)> {
    let (mut letters, mut patterns, mut operands) = (String::new(), Vec::new(), Vec::new());
    let mut args = grep.args.iter().map(|arg| arg.literal());
    while let Some(arg) = args.next() {
        match arg? {
            "-e" => patterns.push(args.next()??),
            "-A" | "-B" | "-C" => drop(args.next()),
            flag if Words("--line-buffered --color=never").has(flag) => {}
            flag if flag.starts_with('-') => letters.push_str(&flag[1..]),
            operand => operands.push(operand),
        }
    }
    if patterns.is_empty() {
        patterns.push(operands.first()?);
    }
    if !letters.chars().all(|letter| "EPivaABC".contains(letter) || letter.is_ascii_digit()) {
        return None;
    }
    let is_basic = grep.program == "grep" && !letters.contains(['E', 'P']);
    let patterns: Vec<String> = patterns.iter().map(|&it| if is_basic { extended(it) } else { it.into() }).collect();
    let mut builder = RegexBuilder::new(&patterns.join("|"));
    builder.case_insensitive(letters.contains('i')).size_limit(MAX_COMPILED_BYTES);
    Some((builder.build().ok()?, letters.contains('v')))
}

/// In a basic expression, it is the backslash that makes these marks special.
fn extended(basic: &str) -> String {
    let mut pattern = String::new();
    for letter in basic.chars() {
        match "|(){}+?".contains(letter) {
            true if pattern.ends_with('\\') => drop(pattern.pop()),
            true => pattern.push('\\'),
            false => {}
        }
        pattern.push(letter);
    }
    pattern
}
