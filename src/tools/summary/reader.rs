//! Matches each line of an output against the marks of every format, in one pass.

use super::counts::Counts;
use super::tally::{Runs, Signs};
use super::text::{self, WILDCARD, capture, fits_any, number};
use super::{Mark, Naming, OutputFormat, RunnerReport, Summary, findings, formats};

pub struct Reader {
    formats: Vec<OutputFormat>,
    /// By the first byte of the pattern, so that a line meets only the few that it could match.
    rules: Vec<Vec<MarkPattern>>,
}

struct MarkPattern {
    pattern: &'static str,
    mark: &'static Mark,
    format: usize,
}

impl Reader {
    /// Where two formats name a failed test on the same line, the earlier one counts.
    pub fn new(of_tools: impl IntoIterator<Item = OutputFormat>) -> Self {
        let formats: Vec<_> =
            of_tools.into_iter().chain(formats::built_in()).filter(|format| !format.is_empty()).collect();
        let mut rules: Vec<_> = (0..=u8::MAX).map(|_| Vec::new()).collect();
        for (format, marks) in formats.iter().enumerate() {
            for mark in *marks {
                for pattern in mark.patterns() {
                    rules[first_byte(pattern)].push(MarkPattern { pattern, mark, format });
                }
            }
        }
        Self { formats, rules }
    }

    /// Reads the output of a test command.
    pub fn tests(&self, output: &str) -> RunnerReport {
        self.runs(&test_lines(&text::without_escapes(output))).judge()
    }

    /// Reads the output of several test commands: one answer up to each tally, and one for what follows the last.
    pub fn tests_in_turn(&self, output: &str) -> Vec<RunnerReport> {
        let plain = text::without_escapes(output);
        let lines = test_lines(&plain);
        let ends = self.runs(&lines).closings().map(|at| at + 1).chain([lines.len()]);
        let mut start = 0;
        ends.map(|end| self.runs(&lines[std::mem::replace(&mut start, end)..end]).judge()).collect()
    }

    /// Reads the output of a linter, type checker or build. `failing` holds its findings without line numbers.
    /// `tool` is the checker's name, or the task runner's when the checker is unknown.
    pub fn diagnostics(&self, tool: &str, output: &str) -> RunnerReport {
        let plain = text::without_escapes(output);
        let lines = text::lines(&plain);
        let own = self.formats.iter().position(|format| is_format_of(tool, format));
        // One checker's ending says nothing of another's, but a task runner may have run any.
        let may_have_run = |format| own.map_or_else(|| checkers(self.formats[format]).is_some(), |own| own == format);
        let (mut signs, mut clean, mut has_faults) = (Signs::default(), None, false);
        for (at, line) in lines.iter().enumerate() {
            for rule in self.rules_for(line).filter(|rule| text::fits(rule.pattern, line)) {
                signs.note(rule.mark, &lines, at);
                if may_have_run(rule.format) && clean != Some(at) {
                    match rule.mark {
                        Mark::Clean(_) => clean = Some(at),
                        Mark::Faults(_) | Mark::RunFailed(_) | Mark::Fatal(_) => has_faults = true,
                        _ => {}
                    }
                }
            }
        }
        let found = findings::read(&lines);
        let own_clean = own.is_some() && clean.is_some();
        let crashed = signs.task_failed > clean || !own_clean && signs.fatal.max(signs.trouble) > clean;

        if found.is_empty() && !has_faults && signs.usage.max(signs.missing) > clean {
            if clean.is_some() { RunnerReport::Nothing } else { RunnerReport::Mistyped }
        } else if has_faults || crashed || clean.is_none() && !found.is_empty() {
            let failed = found.len().try_into().unwrap_or(u32::MAX);
            RunnerReport::Failed(Summary { failed, failing: found, ..Summary::default() })
        } else if own_clean {
            RunnerReport::Passed(Summary::default())
        } else {
            RunnerReport::Nothing
        }
    }

    /// Those that start with a wildcard come last.
    fn rules_for(&self, line: &str) -> impl Iterator<Item = &MarkPattern> {
        let own = Some(first_byte(line)).filter(|&byte| byte != usize::from(WILDCARD));
        own.into_iter().chain([usize::from(WILDCARD)]).flat_map(|byte| &self.rules[byte])
    }

    fn runs(&self, lines: &[&str]) -> Runs {
        // Each format counts for itself, so that one runner's tally does not end another's run.
        let mut by_format: Vec<_> = self.formats.iter().map(|_| Runs::default()).collect();
        let mut all = Runs::default();
        let mut list: Option<Naming> = None;
        for (at, &line) in lines.iter().enumerate() {
            let mut name = list.and_then(|naming| naming(line));
            list = list.filter(|_| name.is_some());
            for rule in self.rules_for(line).filter(|rule| !matches!(rule.mark, Mark::Clean(_) | Mark::Faults(_))) {
                let Some(first) = capture(rule.pattern, line) else { continue };
                let runs = &mut by_format[rule.format];
                match *rule.mark {
                    Mark::Start(_) if number(rule.pattern, line).is_some() => runs.begin(),
                    Mark::Tally(_) => Counts::on_line(rule.pattern, line).into_iter().for_each(|it| runs.close(at, it)),
                    Mark::FailedTest(_, naming) => name = name.or_else(|| naming(first)),
                    Mark::FailedList(_, naming) => (name, list) = (None, Some(naming)),
                    Mark::RunFailed(_) => runs.fail_if(true),
                    _ => all.signs.note(rule.mark, lines, at),
                }
            }
            if let Some(name) = name {
                all.name_failure(at, name);
            }
        }
        for (format, mut runs) in self.formats.iter().zip(by_format) {
            for mark in *format {
                if let Mark::Code(read) = mark {
                    read(lines, &mut runs);
                }
            }
            all.merge(runs);
        }
        all.signs.make_was_idle = lines.last().is_some_and(|last| fits_any(formats::IDLE_MAKE, last));
        all
    }
}

impl Mark {
    fn patterns(&self) -> &'static [&'static str] {
        use Mark::*;
        match *self {
            Start(all) | Tally(all) | FailedTest(all, _) | FailedList(all, _) | RunFailed(all) | Usage(all) => all,
            Missing(all) | Empty(all) | TaskFailed(all) | Fatal(all) | Trouble(all) | Clean(all) | Faults(all) => all,
            Code(_) | Checker(_) => &[],
        }
    }
}

fn first_byte(text: &str) -> usize {
    text.bytes().next().map_or(0, usize::from)
}

fn test_lines(plain: &str) -> Vec<&str> {
    text::lines(plain).into_iter().map(text::without_package).collect()
}

fn checkers(format: OutputFormat) -> Option<&'static str> {
    format.iter().find_map(|mark| if let Mark::Checker(names) = mark { Some(*names) } else { None })
}

/// `tool` may be a path, or have a subcommand: `./gradlew`, `go vet`.
fn is_format_of(tool: &str, format: OutputFormat) -> bool {
    checkers(format).is_some_and(|names| names.split(' ').any(|name| tool.split([' ', '/']).any(|word| word == name)))
}
