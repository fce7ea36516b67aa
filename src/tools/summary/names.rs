//! Names of failing tests, without the timings, ordinals and line numbers that change from run to run.

use super::text::{before, capture, fits, is_number, split, starts_with_digit};

/// Turns the text that a pattern captured into a name, or rejects it.
type Tidy = fn(&str) -> Option<&str>;

/// Lines that name a failing test by themselves.
const NAMING: &[(&str, Tidy)] = &[
    ("test % ... FAILED", whole),                                         // cargo
    ("FAIL [%", nextest),                                                 // nextest
    ("SIG%", nextest),                                                    // nextest
    ("TIMEOUT [%", nextest),                                              // nextest
    ("FAILED %", pytest),                                                 // pytest
    ("ERROR %", pytest),                                                  // pytest
    ("FAIL: %", unittest),                                                // unittest
    ("ERROR: %", unittest),                                               // unittest
    ("--- FAIL: %", untimed),                                             // go
    ("FAIL\t%", go_package),                                              // go
    ("FAIL %", test_file),                                                // jest, vitest
    ("● %", jest),                                                        // jest
    ("not ok %", tap),                                                    // node, tape, bats
    ("✖ %ms)", |rest| Some(rest.rsplit_once(" (")?.0)),                   // node
    ("(fail) %", untimed),                                                // bun
    ("✗ %", |rest| untimed(rest).filter(|name| name.len() < rest.len())), // bun
    ("% ... FAILED (%s)", whole),                                         // deno
    ("rspec %", |rest| Some(split(rest, " # ")?.1)),                      // rspec
    ("[ERROR] %<<< %!", surefire),                                        // Maven
    ("[ERROR]   %", surefire_recap),                                      // Maven
    ("% FAILED", |name| name.contains(" > ").then_some(name)),            // Gradle
    ("Failed %s]", |rest| Some(rest.rsplit_once(" [")?.0)),               // dotnet
];

/// Each name with the line that it was seen on.
pub fn failing(lines: &[&str]) -> Vec<(usize, String)> {
    let mut names = Vec::new();
    let mut list = None;
    for (at, &line) in lines.iter().enumerate() {
        if let Some(opened) = List::opened_by(line) {
            list = Some(opened);
        } else if let Some(name) = list.and_then(|list| list.item(lines, at)) {
            names.push((at, name));
        } else if let Some(name) = named_by(line) {
            names.push((at, name.to_owned()));
        } else if list.is_some_and(List::is_unbroken) {
            list = None;
        }
    }
    names
}

fn named_by(line: &str) -> Option<&str> {
    NAMING.iter().find_map(|(pattern, tidy)| tidy(capture(pattern, line)?)).or_else(|| exunit(line))
}

/// Names that mean a failure only under a heading.
#[derive(Clone, Copy)]
enum List {
    Cargo,
    Ctest,
    Minitest,
    Mocha,
    Phpunit,
    /// PHPUnit numbers skipped and risky tests like failures.
    Harmless,
}

impl List {
    fn opened_by(line: &str) -> Option<Self> {
        match line {
            "failures:" => Some(Self::Cargo),
            "The following tests FAILED:" => Some(Self::Ctest),
            _ if fits("There w%:", line) => {
                Some(if line.contains("failure") || line.contains("error") { Self::Phpunit } else { Self::Harmless })
            }
            _ if line.strip_suffix(" failing").is_some_and(is_number) => Some(Self::Mocha),
            _ => {
                let heading = numbered(line).unwrap_or(line);
                matches!(heading, "Failure:" | "Error:").then_some(Self::Minitest)
            }
        }
    }

    /// The list ends at the first line that is not an item.
    fn is_unbroken(self) -> bool {
        matches!(self, Self::Cargo | Self::Ctest | Self::Minitest)
    }

    fn item(self, lines: &[&str], at: usize) -> Option<String> {
        let line = *lines.get(at)?;
        let name = match self {
            Self::Cargo if line.starts_with("---- ") || line.starts_with("test result: ") => None,
            Self::Cargo => whole(line),
            Self::Ctest => split(line, " - ").filter(|(id, _)| is_number(id)).map(|(_, name)| before(name, " (")),
            Self::Minitest => line.strip_suffix(':').filter(|name| name.contains('#')).map(|name| before(name, " [")),
            Self::Mocha => return mocha(numbered(line)?, lines.get(at + 1..)?),
            Self::Phpunit => numbered(line),
            Self::Harmless => None,
        };
        name.map(str::to_owned)
    }
}

/// The text after `12) `.
fn numbered(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(") ").filter(|_| rest.len() < line.len())
}

/// A libtest name, less the line number of a doc test and the note on an expected panic.
fn whole(name: &str) -> Option<&str> {
    Some(before(before(name, " (line "), " - should panic"))
}

/// Drops a closing `(0.02s)` or `[1.5ms]`.
fn untimed(name: &str) -> Option<&str> {
    let timed = name
        .rsplit_once(['(', '['])
        .filter(|(_, time)| starts_with_digit(time) && (time.ends_with("s)") || time.ends_with("s]")));
    Some(timed.map_or(name, |(name, _)| name).trim())
}

/// `   0.004s] (2/3) crate tests::name`
fn nextest(rest: &str) -> Option<&str> {
    let (_, name) = split(rest, "s] ")?;
    Some(name.strip_prefix('(').and_then(|name| split(name, ") ")).map_or(name, |(_, name)| name))
}

/// `test_a.py::test_name - reason`
fn pytest(rest: &str) -> Option<&str> {
    let name = before(rest, " - ");
    let file = before(name, "::");
    (!file.contains(' ') && (file.ends_with(".py") || file.contains('.') && file.len() < name.len())).then_some(name)
}

/// `test_name (module.Class.test_name)`, or a bare name from a script that imitates it.
fn unittest(rest: &str) -> Option<&str> {
    let (name, place) = rest.split_once(' ').unwrap_or((rest, ""));
    (fits("(%.%)%", place) || place.is_empty() && name.starts_with("test")).then_some(rest)
}

/// A package that could not be set up is no test, and is often a mistyped path.
fn go_package(rest: &str) -> Option<&str> {
    rest.split_whitespace().next().filter(|_| !rest.ends_with("[setup failed]"))
}

/// `calc.test.js (5.1 s)`, or `|project| calc.test.js > suite > name`.
fn test_file(rest: &str) -> Option<&str> {
    untimed(rest).filter(|name| name.split(' ').take(2).any(|word| word.contains('.')))
}

fn jest(title: &str) -> Option<&str> {
    // An open handle is listed after a second space.
    const NOTICES: &[&str] =
        &[" ", "Unrecognized CLI", "Console", "Test suite failed", "Validation ", "Deprecation ", "Cannot log after"];
    (!NOTICES.iter().any(|notice| title.starts_with(notice))).then_some(title)
}

/// `2 - name`, unless it is marked as expected to fail.
fn tap(rest: &str) -> Option<&str> {
    let (ordinal, name) = rest.split_once(' ')?;
    (is_number(ordinal) && !name.contains("# TODO")).then(|| before(name.trim_start_matches("- "), " # "))
}

/// `app.CalcTest.adds -- Time elapsed: 0.01 s `
fn surefire(rest: &str) -> Option<&str> {
    (!rest.starts_with("Tests run:")).then(|| before(rest, "Time elapsed").trim_end_matches([' ', '-']))
}

/// `CalcTest.adds:12 expected…`
fn surefire_recap(rest: &str) -> Option<&str> {
    rest.split([':', ' ']).next().filter(|name| name.contains('.'))
}

/// `1) test adds (CalcTest)`
fn exunit(line: &str) -> Option<&str> {
    numbered(line).filter(|name| ["test % (%)", "doctest % (%)", "property % (%)"].iter().any(|form| fits(form, name)))
}

/// Mocha gives each enclosing suite a line, and ends the title with a colon.
fn mocha(first: &str, following: &[&str]) -> Option<String> {
    const DEEPEST: usize = 12;
    let mut path = Vec::new();
    for part in std::iter::once(first).chain(following.iter().copied()).take(DEEPEST) {
        path.push(part.trim_end_matches(':'));
        if part.ends_with(':') {
            return Some(path.join(" "));
        }
    }
    None
}
