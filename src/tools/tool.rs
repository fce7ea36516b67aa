//! What a record says about a tool, and how to find the record for a command.

use once_cell::sync::Lazy;

use super::Kind;
use super::aim::Aim;
use super::arguments::{Arguments, Flags};
use super::recipes::TaskFile;
use super::records::TOOLS;
use super::settings::KeySense;
use super::summary::{OutputFormat, Reader};
use crate::syntax::role::Language;
use crate::words::{Index, Words, is_choice};

/// Reads the output of every tool.
pub static READER: Lazy<Reader> = Lazy::new(|| Reader::new(TOOLS.iter().map(|tool| tool.summary)));

/// Each list is of [`Words`].
#[derive(Debug)]
pub struct Tool {
    /// The program, then subcommands and flags that must be there. `|` parts the spellings of one word.
    pub usage: &'static str,
    pub language: Language,
    pub job: Job,
    pub flags: Flags,
    pub operands: Operands,
    pub quirks: &'static [Quirk],
    /// How it is told to run only some tests, in a suggestion or by `prove`.
    pub aim: Option<Aim>,
    /// How its output reads. Every format is tried on every output, so tools that share one name it once.
    pub summary: OutputFormat,
    /// The tool whose work this does under another name.
    pub twin: &'static str,
    /// The other tools whose tests it runs as well. `script` is a test file that is run by itself.
    pub includes: &'static str,
    /// The files that may hold its settings.
    pub files: &'static str,
    /// The files and sections, in lower case, in which every setting is its own.
    pub sections: &'static str,
    /// The settings that no other tool has, in lower case.
    pub keys: &'static [(KeySense, &'static str)],
    /// The settings, files and variables that add arguments to each of its runs.
    pub standing_options: &'static str,
    /// A sign that a package uses it, the line that then runs the tests, and one that checks the code without them.
    pub found_by: &'static [(Sign, &'static str, &'static str)],
    /// What shows that a package has it, so that an agent which works unattended may run it.
    pub listed_in: Clues,
}

/// File names, which are patterns, each with a text that one of those files holds.
pub type Clues = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy, Debug)]
pub enum Job {
    Check(Kind),
    Tasks(&'static Tasks),
    /// It runs a script, a module or the text of a program.
    Interpret,
    /// It builds the package and starts it.
    Start,
    /// It runs the command that follows.
    Wrap,
    /// It sends a request to a service.
    Probe,
    /// It checks nothing, although a later record might take it for a check.
    Chore,
}

#[derive(Debug)]
pub struct Tasks {
    pub file: Option<TaskFile>,
    /// What runs when no task is named.
    pub default: &'static str,
    /// Tasks that run the tests, whatever their names suggest.
    pub tests: &'static str,
    /// Tasks of which each does the work of those before it.
    pub phases: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    Paths,
    /// Paths, of which there must be one.
    Files,
    TestNames,
    /// Labels that only the tool can resolve.
    Labels,
    Ignored,
    /// One task, and then its arguments. Other task runners take several tasks.
    OneTask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// It says everything on stdout, so nothing is lost with stderr.
    StdoutOnly,
    /// It prints a summary for each package or test binary, and none for the whole run.
    ReportsInParts,
    /// With no tests to run, it says nothing and exits 0.
    SilentWithoutTests,
    /// How it is started decides what its tests can import.
    StartedManyWays,
    /// It drives the built program from outside, so its tests import none of it.
    FromOutside,
    /// Unless it is told only to check, it rewrites the layout of files.
    Formats,
    /// It takes the flags between a task and `--` for its own.
    KeepsFlags,
    /// It runs a program where it has no task of that name.
    RunsPrograms,
    /// It runs a task in every member of the workspace.
    WholeWorkspace,
    /// A task's name can start with a member's, as in `app:test`.
    MemberPrefix,
}

#[derive(Clone, Copy, Debug)]
pub enum Sign {
    /// A manifest of the package holds this text.
    Mention(&'static str),
    /// The package has one of these files.
    File(&'static str),
    /// A test file holds this text. Its folder is added to the line.
    InTest(&'static str),
    /// Any package of the tool's language that shows no other sign.
    Package,
}

impl Tool {
    pub const fn new(job: Job, language: Language, usage: &'static str) -> Self {
        Self {
            usage,
            language,
            job,
            flags: &[],
            operands: Operands::Paths,
            quirks: &[],
            aim: None,
            summary: &[],
            twin: "",
            includes: "",
            files: "",
            sections: "",
            keys: &[],
            standing_options: "",
            found_by: &[],
            listed_in: &[],
        }
    }

    pub const fn flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub const fn of(self, operands: Operands) -> Self {
        Self { operands, ..self }
    }

    pub const fn quirks(self, quirks: &'static [Quirk]) -> Self {
        Self { quirks, ..self }
    }

    pub const fn aimed(self, aim: Aim) -> Self {
        Self { aim: Some(aim), ..self }
    }

    pub const fn summary(self, summary: OutputFormat) -> Self {
        Self { summary, ..self }
    }

    pub const fn like(self, twin: &'static str) -> Self {
        Self { twin, ..self }
    }

    pub const fn includes(self, includes: &'static str) -> Self {
        Self { includes, ..self }
    }

    pub const fn settings(self, files: &'static str, sections: &'static str) -> Self {
        Self { files, sections, ..self }
    }

    pub const fn keys(self, keys: &'static [(KeySense, &'static str)]) -> Self {
        Self { keys, ..self }
    }

    pub const fn standing_options(self, standing_options: &'static str) -> Self {
        Self { standing_options, ..self }
    }

    pub const fn found_by(self, found_by: &'static [(Sign, &'static str, &'static str)]) -> Self {
        Self { found_by, ..self }
    }

    pub const fn listed_in(self, listed_in: Clues) -> Self {
        Self { listed_in, ..self }
    }

    pub fn name(&self) -> String {
        let first_spellings = self.usage.split(' ').filter_map(|word| word.split('|').next());
        if self.twin.is_empty() { first_spellings.collect::<Vec<_>>().join(" ") } else { self.twin.to_owned() }
    }

    /// The arguments after the tool's subcommands, if they fit its usage.
    fn arguments<'a>(&self, args: &'a [String]) -> Option<Arguments<'a>> {
        let mut arguments = Arguments::parse(args, self.flags);
        for word in self.usage.split(' ').skip(1) {
            let fits = |text: &str| is_choice(word, text);
            if word.starts_with('-') {
                arguments.flags.iter().find(|flag| fits(flag.name) || fits(&flag.to_string()))?;
            } else {
                let at = arguments.operands.iter().position(|operand| fits(operand.text) || !operand.doubtful)?;
                arguments.operands.drain(..=at).next_back().filter(|operand| fits(operand.text))?;
            }
        }
        Some(arguments)
    }
}

/// The records for the program that `name` starts with, in the order in which they are tried.
pub fn records(name: &str) -> impl Iterator<Item = &'static Tool> {
    fn program(words: &str) -> &str {
        words.split(' ').next().unwrap_or_default()
    }
    static INDEX: Lazy<Index<&Tool>> =
        Lazy::new(|| TOOLS.iter().map(|tool| (program(tool.usage).split('|'), tool)).collect());
    INDEX.get(program(name))
}

pub fn is_known(program: &str) -> bool {
    records(program).next().is_some()
}

pub fn has_quirk(name: &str, quirk: Quirk) -> bool {
    records(name).any(|tool| tool.quirks.contains(&quirk))
}

/// The record of the tool that a run calls `name`.
pub fn named(name: &str) -> Option<&'static Tool> {
    records(name).find(|tool| tool.name() == name)
}

/// The first record that fits a command, with the arguments that follow its subcommands.
pub fn matching<'a>(program: &str, args: &'a [String]) -> Option<(&'static Tool, Arguments<'a>)> {
    let interpreters = records(without_version(program)).filter(|tool| matches!(tool.job, Job::Interpret));
    records(program).chain(interpreters).find_map(|tool| Some((tool, tool.arguments(args)?)))
}

/// `python` for `python3.12`.
pub fn without_version(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

/// The checker that a word such as `ruff` stands for. A name that can head a section of settings is telling enough.
pub fn called(word: &str) -> Option<(&'static Tool, Kind)> {
    let is_it = |tool: &&Tool| Words(tool.sections).iter().any(|section| section.trim_matches('*') == word);
    TOOLS.iter().filter(is_it).find_map(|tool| if let Job::Check(kind) = tool.job { Some((tool, kind)) } else { None })
}

/// The tool that takes standing options from the setting, file or variable `name`.
pub fn given_options_by(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| Words(tool.standing_options).has(name))
}
