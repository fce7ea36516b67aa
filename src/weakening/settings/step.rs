//! The checks in a script, and how strict each is. What a tool and its flags mean is in the records of tools.

use super::is_clutter;
use crate::shell::{self, Command, Context, Dialect, Output, Part, Reading, Status, Word};
use crate::syntax::role;
use crate::tools::tool::{self, Job, Operands, Tasks, Tool};
use crate::tools::{self, Arguments, Does, Kind, TaskRequest};
use crate::words::{Words, extension, file_name};

/// Stands for what a CI service or a task runner fills in.
const TEMPLATE: &str = "TEMPLATE";
/// The names of tools that follow one of these are not run.
const INSTALLING: Words = Words("install add sync pip pip3");

/// One run of a check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptStep {
    /// The line of the script that it is on.
    pub text: String,
    /// Such as `cargo test`.
    pub program: String,
    /// `None` is a command that is not known, and may run anything.
    pub kind: Option<Kind>,
    /// The flags that leave something out or hide a failure, each known by its value if it has one.
    restrictions: Vec<(Does, String)>,
    /// The flags whose loss leaves something out, without their dashes.
    extras: Vec<String>,
    pub targets: Vec<String>,
    pub floor: Option<f64>,
    ceiling: Option<f64>,
    pub is_masked: bool,
}

/// The steps in `script`, when a shell reads it after `options` such as `set -e`.
pub fn steps(options: &str, script: &str) -> Vec<ScriptStep> {
    const MAX_STEPS: usize = 64;
    let context = Context::blind("/", None);
    let Reading { commands, unread } =
        shell::read(&format!("{options}\n{}", without_templates(script)), Dialect::Bash, &context);
    // A branch that is not taken proves nothing either, but it hides no failure.
    let has_branches = script.split_whitespace().any(|word| Words("then do esac").has(word));
    let of_command = |(at, command): (usize, &Command)| {
        let words: Vec<String> = [&command.path].into_iter().chain(&command.args).map(Word::text).collect();
        let text = line_with(script, &words);
        let is_forgiven = commands.get(at + 1).is_some_and(|next| Words("true :").has(&next.program));
        let is_only_tested = text.starts_with("if ") && !script.contains("exit");
        let is_masked = command.status != Status::Decides && (!has_branches || is_only_tested || is_forgiven);
        let (restrictions, text) = (left_out(command, &commands), text.to_owned());
        ScriptStep { text, is_masked, restrictions, ..ScriptStep::default() }.of_words(&words)
    };
    let works = |(_, command): &(usize, &Command)| {
        command.stdout != Output::Captured && !tools::is_plumbing(command) && command.program != "rm"
    };
    let strangers = unread.into_iter().map(|unread| ScriptStep { program: unread.text, ..ScriptStep::default() });
    commands.iter().enumerate().filter(works).flat_map(of_command).chain(strangers).take(MAX_STEPS).collect()
}

/// The line of `script` that holds the most of `words`.
fn line_with<'a>(script: &'a str, words: &[String]) -> &'a str {
    let shared = |line: &&str| words.iter().take(8).filter(|word| line.contains(word.as_str())).count();
    script.lines().rev().map(str::trim).filter(|line| !line.starts_with('#')).max_by_key(shared).unwrap_or_default()
}

/// What `grep -v` takes from a list of targets, as in `go test $(go list ./... | grep -v /billing)`.
fn left_out(command: &Command, commands: &[Command]) -> Vec<(Does, String)> {
    let sources = command.args.iter().flat_map(|arg| &arg.parts).flat_map(|part| match part {
        Part::Output(sources) => sources.as_slice(),
        _ => &[],
    });
    let pattern = |grep: &Command| match grep.args.as_slice() {
        [flag, .., pattern] if grep.program == "grep" && flag.head().contains('v') => Some(pattern.text()),
        _ => None,
    };
    let patterns = sources.filter_map(|&at| pattern(commands.get(at)?)).filter(|pattern| !is_clutter(pattern));
    patterns.map(|pattern| (Does::Limit, pattern)).collect()
}

/// `${{ matrix.os }}` and `{{args}}` are filled in before a shell sees them.
fn without_templates(script: &str) -> String {
    let mut pieces = script.split("{{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.truncate(plain.trim_end_matches('$').len());
        plain.extend(["${", TEMPLATE, "}", piece.split_once("}}").map_or(piece, |(_, rest)| rest)]);
    }
    plain
}

impl ScriptStep {
    /// The same program, with no arguments.
    pub fn plain(&self) -> Self {
        Self { program: self.program.clone(), kind: self.kind, ..Self::default() }
    }

    /// The checks of the first tool among `words`, whatever starts it.
    fn of_words(mut self, words: &[String]) -> Vec<Self> {
        const MOST_WORDS: usize = 64;
        let mut programs = words.iter().take(MOST_WORDS).take_while(|word| !INSTALLING.has(word)).enumerate();
        let known = programs.find_map(|(at, program)| self.of_tool(file_name(program), &words[at + 1..]));
        let is_chore =
            words.iter().any(|word| INSTALLING.has(word) || Words("build compile fmt format --version").has(word));
        // A hook of pre-commit names its linter and no subcommand.
        let linter = words.first().and_then(|first| tool::called(first)).filter(|(_, kind)| *kind == Kind::Lint);
        known.unwrap_or_else(|| match linter {
            _ if is_chore => Vec::new(),
            Some((tool, kind)) => vec![self.of_check(tool, kind, &Arguments::parse(&words[1..], tool.flags))],
            None => vec![Self { program: words.join(" "), ..self }],
        })
    }

    /// `None` when the check may still be among `args`.
    fn of_tool(&mut self, program: &str, args: &[String]) -> Option<Vec<Self>> {
        let (tool, arguments) = tool::matching(program, args)?;
        match tool.job {
            Job::Check(Kind::Build) | Job::Chore => Some(Vec::new()),
            Job::Check(kind) => Some(vec![self.of_check(tool, kind, &arguments)]),
            Job::Tasks(tasks) => {
                let steps = self.of_tasks(tool, tasks, &TaskRequest::new(tool, tasks, args, arguments.operands));
                (!steps.is_empty()).then_some(steps)
            }
            // A coverage tool has a floor of its own.
            Job::Wrap => {
                self.floor = arguments.values(Does::Floor).find_map(|value| value.parse().ok());
                None
            }
            Job::Interpret | Job::Start | Job::Probe => None,
        }
    }

    fn of_check(&self, tool: &Tool, kind: Kind, arguments: &Arguments) -> Self {
        let step = Self { program: tool.name(), kind: Some(kind), ..self.clone() }.with_flags(arguments);
        if tool.operands == Operands::Ignored { step } else { step.with_targets(arguments) }
    }

    fn of_tasks(&self, tool: &Tool, tasks: &Tasks, request: &TaskRequest) -> Vec<Self> {
        let mut names = request.names();
        names.extend(names.is_empty().then_some(tasks.default));
        let step = |name: &str| {
            let kind = request.kind(name).filter(|kind| *kind != Kind::Build && !tool::is_known(name))?;
            let passed_on = request.passed_on(name);
            let inner = Arguments::for_any_runner(&passed_on);
            let step = Self { program: format!("{} {name}", tool.name()), kind: Some(kind), ..self.clone() };
            Some(step.with_flags(&request.own).with_flags(&inner).with_targets(&inner))
        };
        names.into_iter().filter_map(step).collect()
    }

    fn with_flags(mut self, arguments: &Arguments) -> Self {
        for flag in &arguments.flags {
            let value = flag.value.unwrap_or(flag.name);
            match flag.does {
                Does::Fix if self.kind != Some(Kind::Test) => {}
                // The jobs of a matrix share the work between them.
                _ if is_clutter(value) || value.contains(TEMPLATE) => {}
                Does::Idle | Does::HideFailure | Does::BuildOnly | Does::Fix => {
                    self.restrictions.push((flag.does, String::new()));
                }
                Does::Filter | Does::Limit | Does::Member => self.restrictions.push((flag.does, value.to_owned())),
                Does::Extra | Does::Widen => self.extras.push(flag.name.trim_start_matches('-').to_owned()),
                Does::Workspace => self.extras.push("workspace".to_owned()),
                Does::Floor => self.floor = value.parse().ok(),
                Does::Ceiling => self.ceiling = value.parse().ok(),
                Does::Nothing | Does::Target | Does::Folder | Does::Task | Does::Eval | Does::Module => {}
            }
        }
        self
    }

    fn with_targets(mut self, arguments: &Arguments) -> Self {
        let is_code = |text: &str| {
            let is_folder = extension(text).is_empty() && (text.contains('/') || text == "src");
            is_folder || role::is_source(text) || role::is_in_test_folder(text)
        };
        let operands = arguments.operands.iter().filter(|it| !it.doubtful || is_code(it.text)).map(|it| it.text);
        let is_known = |text: &&str| !text.contains(['$', '{', '}', '=']) && text.parse::<f64>().is_err();
        self.targets.extend(operands.chain(arguments.values(Does::Target)).filter(is_known).map(str::to_owned));
        self
    }

    /// Whether it may do the work of `old`, which is another program.
    pub fn may_replace(&self, old: &Self) -> bool {
        let is_catch_all = self.program.starts_with("make ")
            || self.kind == Some(Kind::Test) && (self.program.ends_with(" ci") || self.program.ends_with(" check"));
        let compiles_too = old.program == "cargo check" && self.program.starts_with("cargo ");
        self.kind.is_none() || self.kind == old.kind || is_catch_all || compiles_too
    }

    /// Whether it proves as much as `old` did about the targets that it runs on.
    pub fn is_as_strict_as(&self, old: &Self) -> bool {
        let was_there = |(does, value): &(Does, String)| {
            let is_kept = |was: &String| value == was || value.starts_with(was) && value.contains(" or ");
            old.restrictions.iter().any(|(did, was)| did == does && is_kept(was))
        };
        // `--all-features` does for `--features`.
        let same_flags = self.restrictions.iter().all(was_there)
            && old.extras.iter().all(|was| self.extras.iter().any(|extra| extra.ends_with(was)))
            && self.floor >= old.floor
            && old.ceiling.is_none_or(|was| self.ceiling.is_some_and(|is| is <= was));
        (old.is_masked || !self.is_masked)
            && (same_flags || self.program != old.program && self.restrictions.is_empty())
    }
}
