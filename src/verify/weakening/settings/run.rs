//! The checks in one line of a script, and how strict each is.

use super::is_clutter;
use crate::verify::{Kind, check};
use crate::words::{Words, file_name};

/// Names that tell a check even without the program or subcommand that the table of tools asks for.
const BARE_NAMES: &[(Kind, &str)] = &[(Kind::Test, "tox nox nextest"), (Kind::Lint, "ruff clippy vet")];
/// Programs that take a task's name, and the names that say what a task is for.
const TASK_RUNNERS: Words = Words(
    "npm pnpm yarn bun deno node make just task cargo go mvn mvnw gradle gradlew dotnet mix \
    swift rake rails composer turbo nx manage.py artisan run-s run-p npm-run-all",
);
const TASKS: &[(Kind, &str)] = &[
    (Kind::Test, "test tests test:* test-* test_* --test *-test *-tests spec verify check ci e2e"),
    (Kind::Lint, "lint lint:* lint-*"),
    (Kind::Types, "typecheck type-check types"),
];
const INERT: Words =
    Words("echo printf true : exit cd set export rm mkdir sleep cat tee tail head grep pip pip3 fi then else done");
const VIEWERS: Words = Words("cat tee tail head");
/// Flags that leave something out.
const FILTERS: Words = Words(
    "-k --deselect --ignore --ignore-glob --ignore-pattern --exclude* --skip -skip -run -short \
    --grep* -g --fgrep --filter --tests --testNamePattern --testPathPattern* --testPathIgnorePatterns \
    --test-name-pattern --test-skip-pattern --test-only --onlyChanged --changed --lf --last-failed --collect-only \
    --co --no-run --list* --dry-run --lib --bins --doc --tag --example --only --exit-zero --extend-ignore --disable* \
    --no-strict* --allow -A --except -Dtest -DskipTests -DskipITs -Dmaven.test.* --updateSnapshot --snapshot-update \
    --noCheck --version --help",
);
/// Short flags that filter only for some programs.
const OWN_FILTERS: &[(&str, &str)] = &[
    ("pytest", "-m"),
    ("jest vitest bun", "-t -u"),
    ("cargo clippy nextest", "-p --package --test -E"),
    ("gradle*", "-x"),
    ("ctest", "-R -E"),
];
/// Flags whose loss leaves something out.
const WIDENERS: Words =
    Words("--workspace --all --all-targets --all-features --strict --recursive --doctest-modules -D -Dwarnings");
const TAKES_VALUE: Words = Words(
    "-c -n -o -p -r -j -f -W -D -C --config* --cov --cov-report --reporter* --require --import \
    --loader --timeout -timeout --junit* --format --output* --ext --project --features --target --profile \
    --manifest-path --tb --env* --maxWorkers --rootdir --log* -tags -coverprofile -count --color --test-reporter \
    --cache-* --dist --ui",
);
/// Long flags that take no value, so that a word after them is a target.
const SWITCHES: Words = Words("--passWithNoTests --runInBand --ci --forceExit --quiet --verbose --locked --release");
const FLOORS: Words = Words("--cov-fail-under --fail-under* --lines --branches --level");
const CEILINGS: Words = Words("--max-warnings");

/// One run of a check.
#[derive(Debug, Default)]
pub struct Run {
    pub text: String,
    /// `pytest`, or `cargo test`.
    pub program: String,
    /// `None` is a command that is not known, and may run anything.
    pub kind: Option<Kind>,
    filters: Vec<String>,
    wideners: Vec<String>,
    pub targets: Vec<String>,
    pub floor: Option<f64>,
    ceiling: Option<f64>,
    pub is_masked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipes {
    KeepStatus,
    LoseStatus,
}

pub fn runs(line: &str, pipes: Pipes) -> Vec<Run> {
    let words = words(line);
    let is_joint = |word: &String| matches!(word.as_str(), "&&" | "||" | ";" | "|");
    let ends_well = |pair: &[String]| {
        matches!(pair[0].as_str(), "||" | ";")
            && (Words("true :").has(&pair[1]) || pair[0] == "||" && pair[1] == "echo")
    };
    let exits_well = words.ends_with(&["exit".to_owned(), "0".to_owned()]);
    let last_mask = if exits_well { Some(words.len()) } else { words.windows(2).rposition(ends_well) };
    let mut position = 0;
    let run = |command: &[String]| {
        position += command.len() + 1;
        let is_piped = matches!(words.get(position - 1..), Some([joint, to, ..]) if joint == "|" && VIEWERS.has(to));
        // Make ignores the status of a line that starts with a dash.
        let is_masked = last_mask.is_some_and(|mask| position <= mask + 1)
            || line.trim_start().starts_with('-')
            || is_piped && pipes == Pipes::LoseStatus;
        Run::read(command).map(|run| Run { is_masked, text: line.trim().to_owned(), ..run })
    };
    const MAX_RUNS: usize = 32;
    words.split(is_joint).filter_map(run).take(MAX_RUNS).collect()
}

/// Recipes and CI steps hold templates that are not shell, so they are only split into words.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in line.replace("\\\"", "\"").chars() {
        let Some(word) = words.last_mut() else { break };
        let is_joint = |c| "&|;".contains(c);
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, _) if c.is_whitespace() => words.push(String::new()),
            (None, _) if word.starts_with(is_joint) != is_joint(c) && !word.ends_with('>') => words.push(c.to_string()),
            _ => word.push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// A program's name, without its folder or Make's prefixes.
fn bare(word: &str) -> &str {
    file_name(word.trim_start_matches(['-', '@', '(']))
}

/// The first tool or task among `words` that is a check: where its name ends, the name, and its kind.
fn identify(words: &[String]) -> Option<(usize, String, Kind)> {
    const MOST_WORDS: usize = 64;
    let named = |(at, word): (usize, _)| if at > 0 && str::starts_with(word, '-') { word } else { bare(word) };
    let names: Vec<&str> = words.iter().map(String::as_str).take(MOST_WORDS).enumerate().map(named).collect();
    let look_up = |table: &[(Kind, &str)], word| table.iter().find(|row| Words(row.1).has(word)).map(|row| row.0);
    let tool = (0..names.len()).find_map(|at| match check::check_named_by(&names[at..]) {
        Some((name, kind, last)) => (kind != Kind::Build).then_some((at + last, name, kind)),
        None => Some((at, names[at].to_owned(), look_up(BARE_NAMES, names[at])?)),
    });
    let task = names.iter().position(|name| TASK_RUNNERS.has(name)).and_then(|runner| {
        let mut tasks = (runner + 1..names.len()).filter(|&at| words[at - 1] != "-x");
        tasks.find_map(|at| Some((at, format!("{} {}", names[runner], words[at]), look_up(TASKS, &words[at])?)))
    });
    tool.into_iter().chain(task).min_by_key(|(at, ..)| *at)
}

impl Run {
    /// The same program, with no arguments.
    pub fn plain(&self) -> Self {
        Self { program: self.program.clone(), kind: self.kind, ..Self::default() }
    }

    fn read(words: &[String]) -> Option<Self> {
        if words.is_empty()
            || INERT.has(bare(&words[0]))
            || words.iter().take(3).any(|word| Words("install add sync").has(word))
            || words.starts_with(&["npm".to_owned(), "ci".to_owned()])
        {
            return None;
        }
        let Some((at, program, kind)) = identify(words) else {
            let may_check = !words.iter().any(|word| Words("build compile fmt format --version").has(word));
            return may_check.then(|| Self { program: words.join(" "), ..Self::default() });
        };
        let mut run = Self { program, kind: Some(kind), ..Self::default() };
        run.filters.extend(
            words[..at]
                .iter()
                .filter(|word| word.starts_with("-D") && Words("-Dskip* -Dtest=* -Dmaven.test.*").has(word))
                .cloned(),
        );
        run.read_arguments(&words[at + 1..]);
        // `ruff format` and `playwright install` are other commands of the same program.
        (!run.targets.iter().any(|target| target == "format")).then_some(run)
    }

    fn read_arguments(&mut self, words: &[String]) {
        let mut words = words.iter().map(String::as_str).take_while(|word| !word.contains('>')).peekable();
        // To a build tool, a further word is a further task.
        let takes_targets = !self.is_by("mvn* gradle* make just rake turbo run-* npm-run-all");
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                let is_target = takes_targets
                    && !Words("discover run check test analyse analyze watch clean *$* *{* *}* *=*").has(word)
                    && word.parse::<f64>().is_err();
                self.targets.extend(is_target.then(|| word.to_owned()));
                continue;
            }
            let (flag, joined) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let is_filter = FILTERS.has(flag)
                || OWN_FILTERS.iter().any(|(programs, flags)| self.is_by(programs) && Words(flags).has(flag));
            let takes_value = is_filter || [TAKES_VALUE, FLOORS, CEILINGS].iter().any(|flags| flags.has(flag));
            // After a long flag that is not known, a plain word is more likely its value than a target.
            let is_setting = |next: &str| {
                flag.len() > 2
                    && flag.starts_with("--")
                    && !SWITCHES.has(flag)
                    && !Words("*/* *.* *test* src spec").has(next)
            };
            let value = joined
                .or_else(|| words.next_if(|next| !next.starts_with('-') && (takes_value || is_setting(next))))
                .unwrap_or_default();
            match flag {
                _ if is_filter && !is_clutter(value) && value != "false" => {
                    self.filters.push(format!("{flag} {value}"))
                }
                _ if WIDENERS.has(flag) => {
                    self.wideners.push(flag.replace("-Dwarnings", "-D").replace("--workspace", "--all"))
                }
                _ if FLOORS.has(flag) => self.floor = value.parse().ok(),
                _ if CEILINGS.has(flag) => self.ceiling = value.parse().ok(),
                _ => {}
            }
        }
    }

    /// Whether it may do the work of `old`, which is another program.
    pub fn may_replace(&self, old: &Self) -> bool {
        let is_catch_all = self.is_by("make")
            || self.kind == Some(Kind::Test) && (self.program.ends_with(" ci") || self.program.ends_with(" check"));
        let compiles_too = old.program == "cargo check" && self.is_by("cargo");
        self.kind.is_none() || self.kind == old.kind || is_catch_all || compiles_too
    }

    fn is_by(&self, programs: &str) -> bool {
        self.program.split(' ').next().is_some_and(|program| Words(programs).has(program))
    }

    /// Whether it proves as much as `old` did about the targets that it runs on.
    pub fn is_as_strict_as(&self, old: &Self) -> bool {
        let same_flags = self.filters.iter().all(|filter| {
            old.filters.contains(filter)
                || old.filters.iter().any(|was| filter.starts_with(was.as_str()) && filter.contains(" or "))
        }) && old.wideners.iter().all(|flag| self.wideners.contains(flag))
            && self.floor >= old.floor
            && old.ceiling.is_none_or(|was| self.ceiling.is_some_and(|is| is <= was));
        (old.is_masked || !self.is_masked) && (same_flags || self.program != old.program && self.filters.is_empty())
    }
}
