//! Whether a shell line keeps to the commands that a worker was given.

use std::path::Path;

use super::housekeeping;
use crate::shell::{self, Command, Context, Dialect, Input, Reading, Word};

/// These only trim another command's output, as long as they read from a pipe.
const FILTERS: &[&str] = &["head", "tail", "grep", "wc", "cut", "tr", "cat"];
const INERT: &[&str] = &["cd", "pwd", "echo", "true"];
const PLAIN_WRAPPERS: &[&str] = &["timeout", "time", "env", "nice"];
/// These start a program that a package manager has installed.
const LAUNCHERS: &[&str] = &["uv", "poetry", "pdm", "pipenv", "npx", "npm", "bunx", "bun", "pnpm", "yarn", "bundle"];

/// The commands that a worker was given, and the files that it may change.
pub struct Allowance<'a> {
    pub lines: &'a [String],
    pub context: &'a Context,
    pub may_write: &'a dyn Fn(&Path) -> bool,
}

impl Allowance<'_> {
    /// Whether `reading` keeps to the lines. A line that is to get the network must.
    pub fn covers_strictly(&self, reading: &Reading) -> bool {
        self.covers_with(reading, &[], |_| false)
    }

    /// Whether it keeps to the lines, started by any package manager, and to housekeeping among what it `may_touch`.
    pub fn covers(&self, reading: &Reading, may_touch: impl Fn(&Path) -> bool) -> bool {
        self.covers_with(reading, LAUNCHERS, |command| housekeeping::covers(command, &may_touch))
    }

    fn covers_with(&self, reading: &Reading, launchers: &[&str], is_extra: impl Fn(&Command) -> bool) -> bool {
        let Self { lines, context, may_write } = self;
        let given: Vec<Command> =
            lines.iter().flat_map(|line| shell::read(line, Dialect::Bash, context).commands).collect();
        let is_covered = |command: &Command| {
            let Some(cwd) = &command.cwd else { return false };
            let is_fair_target = |target: &Word| {
                let is_given = given.iter().any(|given| given.writes.contains(target));
                is_given || target.literal().is_some_and(|path| path == "/dev/null" || may_write(&cwd.join(path)))
            };
            let is_given =
                |given: &Command| (may_write(cwd) || given.cwd == command.cwd) && extends(command, given, launchers);
            command.writes.iter().all(is_fair_target)
                && (may_write(cwd) && is_helper(command) || is_extra(command) || given.iter().any(is_given))
        };
        reading.unread.is_empty() && reading.commands.iter().all(is_covered)
    }
}

fn is_helper(command: &Command) -> bool {
    let program = command.path.literal().unwrap_or_default();
    let is_filter = FILTERS.contains(&program) && matches!(command.stdin, Input::Pipe(_));
    (is_filter || INERT.contains(&program)) && command.wrappers.iter().all(|it| PLAIN_WRAPPERS.contains(&it.as_str()))
}

/// Whether `command` is `given` with more arguments: the same subcommand first, and its other words anywhere.
fn extends(command: &Command, given: &Command, launchers: &[&str]) -> bool {
    let wanted: Vec<String> = given.args.iter().map(Word::text).filter(|word| word != "*").collect();
    let args: Vec<String> = command.args.iter().map(Word::text).collect();
    let subcommand = wanted.iter().take_while(|word| !word.starts_with(['-', '.']));
    let is_fair_wrapper = |wrapper: &String| {
        given.wrappers.contains(wrapper) || [PLAIN_WRAPPERS, launchers].concat().contains(&wrapper.as_str())
    };
    command.path.text().trim_start_matches("./") == given.path.text().trim_start_matches("./")
        && command.place == given.place
        && command.wrappers.iter().all(is_fair_wrapper)
        && subcommand.enumerate().all(|(index, word)| args.get(index) == Some(word))
        // `.` and `./...` mean everything, which a worker may narrow.
        && wanted.iter().all(|word| args.contains(word) || matches!(word.as_str(), "." | "./..."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_allowed(line: &str) -> bool {
        let given =
            ["pytest -q", "cd web && npm run lint", "ruff check .", "uv run mypy", "./check.sh", "cargo update *"];
        let context = Context::blind("/copy", None);
        let reading = shell::read(line, Dialect::Bash, &context);
        let may_write = &|path: &Path| crate::words::tidy(path).starts_with("/copy");
        Allowance { lines: &given.map(String::from), context: &context, may_write }.covers(&reading, may_write)
    }

    #[test]
    fn a_given_command_may_be_narrowed_and_trimmed() {
        let lines = [
            "pytest -q",
            "pytest tests/test_a.py -q -k 'a or b'",
            "cd sub && pytest -q 2>&1 | tail -n 20",
            "CI=1 timeout 60 pytest -q 2>/dev/null; echo $?",
            "pytest -q > out.txt",
            "cd web && npm run lint -- --fix",
            "ruff check --fix src",
            "uv run mypy src",
            "uv run ruff check src",
            "./check.sh",
            "cargo update -p serde",
        ];
        lines.iter().for_each(|line| assert!(is_allowed(line), "{line}"));
    }

    #[test]
    fn housekeeping_keeps_to_the_copy() {
        let inside = [
            "rm -rf build 'a b.py'",
            "mkdir -p new && mv -- old.py /copy/new/",
            "cd src && ls -la",
            "git status --short; git diff --stat HEAD~1 -- src | head",
        ];
        inside.iter().for_each(|line| assert!(is_allowed(line), "{line}"));
        let beyond = [
            "rm ../a",
            "rm */a",
            "rm $FILE",
            "mv -tlink a",
            "mv -- a -f/../../b",
            "cd /elsewhere && ls",
            "git diff a /elsewhere/b",
            "git diff --output=a",
            "git -c core.pager=sh diff",
            "GIT_EXTERNAL_DIFF=sh git diff",
            "git rm a",
        ];
        beyond.iter().for_each(|line| assert!(!is_allowed(line), "{line}"));
    }

    #[test]
    fn anything_else_is_not() {
        let lines = [
            "touch a",
            "cat notes.txt",
            "pytest -q && git commit -m x",
            "pytest -q $(date)",
            "pytest -q | sh",
            "pytest -q > /elsewhere/out.txt",
            "cd /elsewhere && pytest -q",
            "sudo pytest -q",
            "/elsewhere/pytest -q",
            "npm run deploy lint",
            "cargo publish",
            "$RUNNER -q",
            "pytest -q 'unclosed",
        ];
        lines.iter().for_each(|line| assert!(!is_allowed(line), "{line}"));
    }
}
