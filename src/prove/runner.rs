//! Runs a selection of tests with some switches on, in the quickest way that their runner allows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;
use std::process::{ChildStdin, Command};
use std::time::{Duration, Instant};

use super::TimeBudget;
use super::bench::{self, Bench};
use super::suite::{Pick, Suite};
use super::trace::{Selection, Test};
use crate::error::Result;
use crate::process::{Child, ChildEvent};
use crate::shell::quote;
use crate::tools::aim;

/// With more names than this, all of a built program's tests are run.
const MOST_NAMES: usize = 200;
/// What Rust's tests print at a failure. They have no flag to stop there.
const FAILED_IN_RUST: &str = " ... FAILED\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestsEnded {
    Passed,
    Failed,
    TimedOut,
    /// The budget ended before they did.
    OutOfTime,
}

/// One of these serves each thread.
pub struct Runner<'a> {
    bench: &'a Bench,
    suites: &'a [Suite],
    budget: TimeBudget,
    /// By suite. `None` for one that would not start.
    servers: HashMap<usize, Option<PytestServer>>,
}

impl<'a> Runner<'a> {
    pub fn new(bench: &'a Bench, suites: &'a [Suite], budget: TimeBudget) -> Self {
        Self { bench, suites, budget, servers: HashMap::new() }
    }

    pub fn run(&mut self, selection: &Selection, switches: &[usize], limit: Duration) -> Result<TestsEnded> {
        let Some(left) = self.budget.left() else { return Ok(TestsEnded::OutOfTime) };
        let ended = self.run_within(selection, switches, limit.min(left))?;
        Ok(if ended == TestsEnded::TimedOut && left < limit { TestsEnded::OutOfTime } else { ended })
    }

    fn run_within(&mut self, selection: &Selection, switches: &[usize], limit: Duration) -> Result<TestsEnded> {
        let broken = switches.iter().fold(",".to_owned(), |list, id| format!("{list}{id},"));
        let (suite, tests) = (&self.suites[selection.suite], &selection.tests);
        let names: Vec<&str> = tests.iter().map(Test::name).collect();
        let (line, signs) = match tests.first() {
            Some(Test::Pytest(_)) => return self.ask_server(selection.suite, &names, &broken, limit),
            Some(Test::File(_)) => (suite.aimed(&names, &Pick::UntilAFailure), &[][..]),
            Some(Test::Built { .. }) => (Some(line_of_built(tests)), &[FAILED_IN_RUST][..]),
            None => (suite.tests(), &[][..]),
        };
        let set =
            |command: &mut Command| bench::add_options(command.env(bench::BROKEN, broken), "PYTEST_ADDOPTS", "-x");
        let ran = self.bench.run_with(&line.unwrap_or_default(), limit, set, signs)?;
        Ok(match ran.status {
            None if ran.took >= limit => TestsEnded::TimedOut,
            _ if ran.passed() => TestsEnded::Passed,
            _ => TestsEnded::Failed,
        })
    }

    fn ask_server(&mut self, suite: usize, tests: &[&str], broken: &str, limit: Duration) -> Result<TestsEnded> {
        let server = match self.servers.entry(suite) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PytestServer::start(self.bench, &self.suites[suite])?),
        };
        let Some(server) = server else { return Ok(TestsEnded::Failed) };
        let request = serde_json::json!({ "tests": tests, "broken": broken, "seconds": limit.as_secs() + 2 });
        // If it has gone, so has its reply.
        let _ = server.input.write_all(format!("{request}\n").as_bytes());
        Ok(match server.reply(limit)?.as_deref() {
            Some("passed") => TestsEnded::Passed,
            Some(_) => TestsEnded::Failed,
            None => {
                self.servers.remove(&suite);
                TestsEnded::TimedOut
            }
        })
    }
}

/// Starts each program straight away, with no build tool before it.
fn line_of_built(tests: &[Test]) -> String {
    fn program_of(test: &Test) -> [&str; 2] {
        if let Test::Built { program, folder, .. } = test { [program, folder] } else { [""; 2] }
    }
    let of_program = |tests: &[Test]| {
        let [program, folder] = program_of(&tests[0]).map(quote);
        let is_all = tests.len() > MOST_NAMES || tests.iter().any(|test| test.name().is_empty());
        let names = tests.iter().map(Test::name);
        let arguments = match program_of(&tests[0])[0].ends_with(".test") {
            true if is_all => "-test.failfast".to_owned(),
            true => format!("-test.failfast -test.run {}", aim::any_of(&Vec::from_iter(names))),
            false if is_all => String::new(),
            false => format!("--include-ignored --exact {}", Vec::from_iter(names.map(quote)).join(" ")),
        };
        format!("cd {folder} && CARGO_MANIFEST_DIR={folder} {program} {arguments}")
    };
    Vec::from_iter(tests.chunk_by(|one, next| program_of(one) == program_of(next)).map(of_program)).join(" && ")
}

/// The other end is `runtime/hookbin_pytest.py`.
struct PytestServer {
    input: ChildStdin,
    child: Child,
}

impl PytestServer {
    const REPLY: &str = "\nhookbin-prove: ";

    fn start(bench: &Bench, suite: &Suite) -> Result<Option<Self>> {
        // A line that sets the path would hide the plugin.
        let ours = format!("PYTHONPATH={}:", quote(&bench.copy.switches().to_string_lossy()));
        let mut command = bench.command(&suite.tests().unwrap_or_default().replace("PYTHONPATH=", &ours));
        bench::add_options(&mut command, "PYTEST_ADDOPTS", "-p hookbin_pytest");
        let mut child = Child::start(&mut command, Duration::MAX)?;
        let Some(input) = child.converse("") else { return Ok(None) };
        let mut server = Self { input, child };
        Ok(server.reply(bench.limit)?.map(|_| server))
    }

    /// `None` if none comes in time.
    fn reply(&mut self, limit: Duration) -> Result<Option<String>> {
        let (started, mut printed) = (Instant::now(), String::new());
        while started.elapsed() < limit {
            match self.child.next_event()? {
                ChildEvent::Stdout(bytes) => printed.push_str(&String::from_utf8_lossy(&bytes)),
                ChildEvent::Exited(_) => break,
                ChildEvent::Stderr(_) | ChildEvent::Silence => continue,
            }
            if let Some((word, _)) = printed.split_once(Self::REPLY).and_then(|(_, rest)| rest.split_once('\n')) {
                return Ok(Some(word.to_owned()));
            }
            printed.drain(..printed.floor_char_boundary(printed.len().saturating_sub(2 * Self::REPLY.len())));
        }
        Ok(None)
    }
}
