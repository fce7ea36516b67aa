//! Lines outside a summary that change what it means.

use super::text::fits_any;

/// The last line on which each kind of sign was seen.
#[derive(Debug, Default)]
pub struct Signs {
    pub usage: Option<usize>,
    pub missing: Option<usize>,
    pub empty: Option<usize>,
    pub task_failed: Option<usize>,
    pub fatal: Option<usize>,
    pub trouble: Option<usize>,
}

/// A runner rejects its own arguments, in words that no test would print.
const USAGE: &[&str] = &[
    "ERROR: file or directory not found: %",
    "ERROR: not found: %",
    "ERROR: usage: %pytest%",
    "pytest: error: unrecognized arguments: %",
    "ImportError: Start directory is not importable: %",
    "error: no test target named %",
    "error: no bin target named %",
    "error: no library targets found in %",
    "error: no such command: %",
    "error: package ID specification % did not match any packages",
    "error: could not find `Cargo.toml` in %",
    "error: manifest path % does not exist",
    "error: the package % does not contain this feature%",
    "error: none of the selected packages contains th%",
    "error: Unrecognized option: %",
    "go: go.mod file not found %",
    "go: cannot find main module%",
    "go %: unknown command",
    "pattern %: directory prefix % does not contain main module%",
    "pattern %: lstat %: no such file or directory",
    "stat %: directory not found",
    "no Go files in %",
    "● Unrecognized CLI Parameter%",
    "CACError: Unknown option %",
    "Error: No test files found: %",
    "Test file \"%\" not found",
    "Cannot open file \"%\".",
    "[ERROR] Unknown lifecycle phase %",
    "[ERROR] The goal you specified requires a project %",
    "[ERROR] Could not find the selected project in the reactor%",
    "Task '%' not found in %",
    "Unknown command-line option '%",
    "MSBUILD : error MSB100%",
    "** (Mix) The task % could not be found%",
    "** (Mix) Could not find a Mix.Project%",
    "Paths given to \"mix test\" did not match %",
];

/// Something that the command names is not there. A test that runs programs can print the same.
const MISSING: &[&str] = &[
    "bash: %: command not found",
    "bash: %: No such file or directory",
    "/%/bash: %: command not found",
    "/%/bash: %: No such file or directory",
    "sh: %not found",
    "/bin/sh: %not found",
    "zsh:%command not found: %",
    "(eval):%: command not found: %",
    "(eval):%no such file or directory: %",
    "env: %: No such file or directory",
    "timeout: failed to run command %",
    "make%: No such file or directory",
    "make%: *** No targets specified and no makefile found%",
    "make: *** No rule to make target %'.  Stop.",
    "npm % Missing script: %",
    "npm % could not determine executable to run",
    "npm % Could not read package.json%",
    "Unknown command: \"%\"",
    "ERR_PNPM_NO_SCRIPT%",
    "ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL% not found",
    "error Command \"%\" not found%",
    "error: Script not found %",
    "error: Justfile does not contain recipe%",
    "error: Failed to spawn: %",
    "error: unexpected argument '%' found",
    "error: unrecognized subcommand %",
    "bundler: command not found: %",
    "Don't know how to build task %",
    "ruby: No such file or directory -- %",
    "Could not open input file: %",
    "Could not find '%'",
    "node: bad option: %",
    "flag provided but not defined: %",
    "invalid option: -%",
    "Unknown option %-%",
    "/%python%: No module named %",
    "/%python%: can't open file %",
    "python%: No module named %",
    "python%: can't open file %",
    "python% -m unittest: error: %",
];

/// The runner found nothing to run, and printed no summary.
const EMPTY: &[&str] = &[
    "No tests found%",
    "No test files found%",
    "No tests were found!!!",
    "No tests executed!",
    "No test is available in %",
    "No test matches the given testcase filter %",
    "There are no tests to run",
    "NO TESTS RAN%",
    "error: no tests to run",
    "error: No test modules found",
    "error: 0 test files matching %",
    "error: regex % matched 0 tests%",
    "The following filters did not match any test files%",
    "no packages to test",
    "No projects matched the filters%",
    "%No tasks were executed%",
    "None of the selected packages has a % script",
    "error: No packages matched the filter",
];

/// A task runner says that what it ran has failed, for whatever reason.
const TASK_FAILED: &[&str] = &[
    "make%: *** %",
    "gmake%: *** %",
    "ninja: build stopped%",
    "npm ERR! %",
    "npm error %",
    "ELIFECYCLE%",
    "ERR_PNPM_%",
    "error Command failed with %",
    "error: script \"%\" exited with code %",
    "error: Recipe `%` failed %",
    "task: Failed to run task %",
    "rake aborted!",
    "Script % returned with error code %",
    "ERROR % run failed%",
    "evaluation failed :(%",
    "nox > Session % failed%",
];

/// The run failed, whatever its summary says.
const FATAL: &[&str] = &[
    "error: could not compile %",
    "error: test failed, to rerun %",
    "error: doctest failed, to rerun %",
    "error: test run failed",
    "error: % target% failed:",
    "error: failed to run custom build command %",
    "!!!% KeyboardInterrupt %",
    "!!!% Interrupted: %",
    "!!!% _pytest.outcomes.Exit: %",
    "(to show a full traceback on KeyboardInterrupt %",
    "INTERNALERROR>%",
    "ImportError while loading conftest %",
    "FAIL Required test coverage of %",
    "ERROR: Coverage failure: %",
    "Coverage failure: %",
    "ERROR: Coverage for % does not meet %",
    "Jest: %threshold%",
    "● Test suite failed to run",
    "Vitest caught % unhandled error%",
    "SimpleCov failed with exit %",
    "Coverage test failed, threshold not met%",
    "== Compilation error in file %",
    "The active test run was aborted%",
    "Test Run Aborted%",
    "Test Run Failed.",
    "Build FAILED.",
    "Build failed with % error(s)%",
    "Errors while running CTest",
    "The following tests FAILED:",
    "error: Test failed",
    "Command timed out after %",
    "Segmentation fault%",
    "Fatal Python error: %",
    "bash: %Segmentation fault%",
    "/%/bash: %Segmentation fault%",
    "/%/bash: line % Aborted %",
    "/%/bash: line % Killed %",
];

/// A crash or an error that passing tests may also log.
const TROUBLE: &[&str] = &[
    "Traceback (most recent call last):",
    "KeyboardInterrupt",
    "AssertionError%",
    "SyntaxError: %",
    "IndentationError: %",
    "ImportError: %",
    "ModuleNotFoundError: %",
    "E   %",
    "error[E%]: %",
    "thread '%' %panicked at %",
    "panic: %",
    "Exception during run: %",
    "Node.js v%",
    "FATAL ERROR: %",
    "PHP Fatal error: %",
    "PHP Parse error: %",
    "** (%Error) %",
    "SUMMARY: %Sanitizer: %",
    "Aborted",
    "Aborted (core dumped)",
    "Bus error%",
    "Killed",
    "Terminated",
];

pub fn read(lines: &[&str]) -> Signs {
    let last = |patterns| lines.iter().rposition(|line| fits_any(patterns, line));
    Signs {
        usage: last(USAGE),
        // A file that a target needs is the project's to supply, so its loss is a failure and no slip of the command.
        missing: lines.iter().rposition(|line| fits_any(MISSING, line) && !line.contains(", needed by ")),
        empty: last(EMPTY),
        task_failed: last(TASK_FAILED),
        fatal: last(FATAL),
        trouble: (0..lines.len()).rfind(|&at| is_trouble(lines, at)),
    }
}

fn is_trouble(lines: &[&str], at: usize) -> bool {
    // Python prints these tracebacks as it shuts down, and still succeeds.
    const HARMLESS: &[&str] = &["Exception ignored %", "--- Logging error ---"];
    let is_one_of = |patterns, at| lines.get(at).is_some_and(|line: &&str| fits_any(patterns, line));
    is_one_of(TROUBLE, at) && !at.checked_sub(1).is_some_and(|above| is_one_of(HARMLESS, above))
}
