//! One program that a line may run, with where it runs and where its input and output go.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use super::Word;

/// PowerShell cmdlets and deletes inside `python -c` and the like appear as their POSIX equivalents.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program's bare name: no folder, `.exe` or `@version`. Empty when it is unknown.
    pub program: String,
    /// The program as it was written, such as `./scripts/check.sh`.
    pub path: Word,
    pub args: Vec<Word>,
    /// The wrappers that were removed, outermost first, by program name.
    pub wrappers: Vec<String>,
    /// The workspace member that a wrapper picked, as in `pnpm --filter api exec jest`.
    pub package: Option<String>,
    /// Variables set for this command alone.
    pub env: Vec<(String, Word)>,
    /// `None` after a `cd` to somewhere unknown.
    pub cwd: Option<Rc<Path>>,
    pub place: Place,
    pub stdin: Input,
    pub stdout: Output,
    pub stderr: Output,
    /// Every file that a redirection opens for writing.
    pub writes: Vec<Word>,
    /// Those of `writes` that are emptied first: `>`, and not `>>`.
    pub truncates: Vec<Word>,
    /// The files that a `[[ ]]` has tested since the command before it. That is syntax, and so no command of its own.
    pub tested: Vec<Word>,
    pub status: Status,
    /// `None` when no command of the line's own shell proves this one by succeeding.
    pub caller: Option<Rc<Caller>>,
}

impl Command {
    /// Whether the reader learns what it prints by a look at the disk.
    pub fn prints_from_disk(&self) -> bool {
        match self.program.as_str() {
            "git" => self.args.iter().map(Word::literal).eq([Some("rev-parse"), Some("--show-toplevel")]),
            program => matches!(program, "realpath" | "readlink"),
        }
    }
}

/// A command as the line's own shell looks it up: `timeout 60 pytest`, for the `pytest` inside it.
#[derive(Debug, PartialEq, Eq)]
pub struct Caller {
    pub words: Vec<Word>,
}

/// The program and its arguments as they were read, without wrappers or redirections.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Here,
    Container,
    Remote,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Input {
    #[default]
    Inherited,
    /// A heredoc or a here-string.
    Text(Word),
    File(Word),
    /// The commands of the pipeline's previous stage.
    Pipe(Vec<usize>),
}

/// Where a stream ends up, with the redirections of enclosing groups and `2>&1` applied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// In the tool's result, where the model reads it.
    #[default]
    Shown,
    Discarded,
    File(Word),
    /// Into `$( )` or `<( )`. Words that use it hold this command's index.
    Captured,
    /// Into the pipeline's next stage, whose [`Input::Pipe`] holds this command's index.
    Piped,
}

/// What the line's exit status says about this command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// If the line exits 0, this command ran and exited 0.
    #[default]
    Decides,
    /// The line can exit 0 although this command failed or never ran.
    Masked,
    /// It runs behind `&`, and may not have ended when the line does.
    Detached,
}
