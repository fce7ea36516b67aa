//! The runners of Ruby, Elixir, PHP, .NET and CMake.

use super::*;

/// RSpec and Minitest, whose tallies are bare lists.
pub const RUBY: OutputFormat = &[
    Code(rspec_paths),
    FailedTest(&["rspec %"], |rest| Some(split(rest, " # ")?.1)),
    FailedList(&["Failure:", "Error:", "%) Failure:", "%) Error:"], |line| {
        line.strip_suffix(':').filter(|name| name.contains('#')).map(|name| before(name, " ["))
    }),
    Missing(&["ruby: No such file or directory -- %", "bundler: command not found: %", "invalid option: -%"]),
    Fatal(&["SimpleCov failed with exit %"]),
];

pub const EXUNIT: OutputFormat = &[
    FailedTest(&["%"], |line| numbered(line).filter(|name| fits_any(EXUNIT_TESTS, name))),
    Usage(&["** (Mix) The task % could not be found%", "** (Mix) Could not find a Mix.Project%"]),
    Usage(&["Paths given to \"mix test\" did not match %"]),
    Empty(&["There are no tests to run"]),
    Fatal(&["== Compilation error in file %", "Coverage test failed, threshold not met%"]),
    Trouble(&["** (%Error) %"]),
];
const EXUNIT_TESTS: &[&str] = &["test % (%)", "doctest % (%)", "property % (%)"];

pub const PHPUNIT: OutputFormat = &[
    Tally(&["OK (%, % assertion%)", "Tests: %, Assertions: %."]),
    Code(phpunit_failures),
    RunFailed(&["FAILURES!", "ERRORS!"]),
    Usage(&["Test file \"%\" not found", "Cannot open file \"%\"."]),
    Missing(&["Could not open input file: %", "Unknown option %-%"]),
    Empty(&["No tests executed!"]),
    Trouble(&["PHP Fatal error: %", "PHP Parse error: %"]),
];

pub const DOTNET: OutputFormat = &[
    Tally(&["Passed!  - %, Duration%", "Failed!  - %, Duration%", "Skipped! - %, Duration%"]),
    Tally(&["Test summary: %, duration%"]),
    Code(dotnet_column),
    FailedTest(&["Failed %s]"], |rest| Some(rest.rsplit_once(" [")?.0)),
    RunFailed(&["Failed!  - %", "Test run summary: Failed%", "%: error %proj]"]),
    Usage(&["MSBUILD : error MSB100%"]),
    Empty(&["No test is available in %", "No test matches the given testcase filter %"]),
    Fatal(&["The active test run was aborted%", "Test Run Aborted%", "Test Run Failed."]),
];

pub const CTEST: OutputFormat = &[
    Code(ctest),
    FailedList(&["The following tests FAILED:"], |line| {
        split(line, " - ").filter(|(id, _)| is_number(id)).map(|(_, name)| before(name, " ("))
    }),
    Empty(&["No tests were found!!!"]),
    Fatal(&["Errors while running CTest", "The following tests FAILED:"]),
];

/// RSpec counts a path that is not there as an error, raised by its own code for loading files.
fn rspec_paths(lines: &[&str], runs: &mut Runs) {
    for pair in lines.windows(2) {
        if pair == ["Failure/Error: __send__(method, file)", "LoadError:"] {
            runs.mistype();
        }
    }
}

/// PHPUnit numbers skipped and risky tests like failures, each kind under its own heading.
fn phpunit_failures(lines: &[&str], runs: &mut Runs) {
    let mut is_listing = false;
    for (at, line) in lines.iter().enumerate() {
        if fits("There w%:", line) {
            is_listing = line.contains("failure") || line.contains("error");
        } else if is_listing && let Some(name) = numbered(line) {
            runs.name_failure(at, name);
        }
    }
}

/// The verbose summary, with one `Label: 3` to a line.
fn dotnet_column(lines: &[&str], runs: &mut Runs) {
    for (at, line) in lines.iter().enumerate() {
        if fits_any(&["Test Run Successful.", "Test Run Failed.", "Test run summary: %"], line) {
            let column = lines[at + 1..].iter().take(5);
            runs.close(at, column.fold(Counts::passing(0), |counts, line| counts.with(line).unwrap_or(counts)));
        }
    }
}

/// `67% tests passed, 1 tests failed out of 3`. Tests that skipped themselves are in the total, and listed below it.
fn ctest(lines: &[&str], runs: &mut Runs) {
    let mut summary: Option<(usize, Counts)> = None;
    for (at, &line) in lines.iter().enumerate().filter(|(_, line)| starts_with_digit(line)) {
        if let Some((_, rest)) = split(line, "% tests passed")
            && let Some(total) = split(rest, " out of ").and_then(|(_, total)| total.parse().ok())
        {
            let counts = Counts { total: Some(total), failed: number(", % tests failed%", rest), ..Counts::default() };
            if let Some((at, earlier)) = summary.replace((at, counts)) {
                runs.close(at, earlier);
            }
        } else if let Some((_, counts)) = &mut summary
            && fits("% - % (Skipped)", line)
        {
            counts.add(1, "skipped");
        }
    }
    if let Some((at, counts)) = summary {
        runs.close(at, counts);
    }
}
