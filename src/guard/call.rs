//! A command as rules see it, and the facts about its line that are gathered at most once.

use std::cell::Cell;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use once_cell::unsync::OnceCell;

use super::disk::DiskView;
use super::effects::Effects;
use super::{PushConsent, Scene, delete, earlier, own, secrets};
use crate::shell::options::Options;
use crate::shell::{Command, Input, Part, Place, Reading, Word};
use crate::words::{Words, file_name};

/// Programs that start a tool named by an argument, and the tools that rules know them to start.
const LAUNCHERS: &[(&str, &str)] = &[
    (
        "npm pnpm yarn bun",
        "prisma drizzle-kit sequelize sequelize-cli typeorm* knex mikro-orm supabase rimraf del-cli cdk cdktf sst \
         serverless sls wrangler firebase vercel netlify",
    ),
    ("python python2* python3* py", "manage.py django alembic flask"),
    ("php symfony sail", "artisan console"),
    ("node", "ace"),
    ("ruby spring", "rails rake"),
];

/// The most paths of one line that are looked up on disk.
pub const MAX_LOOKUPS: usize = 20_000;
/// Reading this much of a command's input takes about as long as one look-up.
const INPUT_PER_LOOKUP: usize = 4096;

pub struct GuardedLine<'a> {
    pub commands: &'a [Command],
    /// No part of the line went unread.
    pub is_whole: bool,
    pub scene: Scene<'a>,
    pub disk: Rc<DiskView>,
    tools: Vec<Launched<'a>>,
    lookups: Cell<usize>,
    pub known: LineFacts,
}

/// Each is worked out when a rule first asks for it.
#[derive(Default)]
pub struct LineFacts {
    pub scope: OnceCell<delete::DeleteScope>,
    pub leaks: OnceCell<secrets::Leaks>,
    /// For each command, whether what it prints came from the network.
    pub downloads: OnceCell<Vec<bool>>,
    pub own: OnceCell<own::OwnPaths>,
    pub consent: OnceCell<PushConsent>,
    pub changes: OnceCell<earlier::FirstChanges>,
}

impl<'a> GuardedLine<'a> {
    pub fn new(commands: &'a [Command], scene: Scene<'a>) -> Self {
        let tool = |command: &'a Command| {
            let (program, words) = launched(command).unwrap_or((&command.program, &command.args));
            Launched { program, words, args: words.iter().map(Word::text).collect() }
        };
        Self {
            commands,
            is_whole: false,
            scene,
            disk: Rc::new(DiskView::new(scene.shell.access)),
            tools: commands.iter().map(tool).collect(),
            lookups: Cell::new(0),
            known: LineFacts::default(),
        }
    }

    pub fn of(reading: &'a Reading, scene: Scene<'a>) -> Self {
        Self { is_whole: reading.unread.is_empty(), ..Self::new(&reading.commands, scene) }
    }

    /// Counts look-ups that are about to be made, and says whether they may be.
    pub fn affords(&self, lookups: usize) -> bool {
        self.lookups.set(self.lookups.get() + lookups);
        !self.is_too_costly()
    }

    /// Whether a rule went without an answer that it needed.
    pub fn is_too_costly(&self) -> bool {
        self.lookups.get() > MAX_LOOKUPS
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        (0..self.commands.len()).filter_map(|index| self.call(index))
    }

    pub fn call(&self, index: usize) -> Option<Call<'_>> {
        let (command, Launched { program, words, args }) = (self.commands.get(index)?, self.tools.get(index)?);
        let (disk, loss, effects) = (&*self.disk, OnceCell::new(), OnceCell::new());
        Some(Call { line: self, disk, index, command, program, words, args, loss, effects })
    }
}

/// What a command comes to once its launcher is removed.
struct Launched<'a> {
    program: &'a str,
    words: &'a [Word],
    args: Vec<String>,
}

fn launched(command: &Command) -> Option<(&str, &[Word])> {
    let (_, tools) = LAUNCHERS.iter().find(|(launchers, _)| Words(launchers).has(&command.program))?;
    let mut behind_flag = false;
    for (place, word) in command.args.iter().enumerate() {
        let text = word.literal()?;
        if Words(tools).has(file_name(text)) {
            return Some((file_name(text), command.args.get(place + 1..)?));
        }
        let leads_on = behind_flag || text.starts_with('-') || Words("run exec dlx x workspace").has(text);
        if !leads_on || Words("add i install remove rm uninstall update").has(text) {
            break;
        }
        behind_flag = text.starts_with('-') || text == "workspace";
    }
    None
}

pub struct Call<'a> {
    pub line: &'a GuardedLine<'a>,
    pub disk: &'a DiskView,
    pub index: usize,
    pub command: &'a Command,
    /// The tool that does the work: `artisan` in `php artisan migrate`.
    pub program: &'a str,
    pub words: &'a [Word],
    /// The text of each of `words`.
    pub args: &'a [String],
    pub loss: OnceCell<Option<delete::Loss>>,
    pub effects: OnceCell<Effects>,
}

impl<'a> Call<'a> {
    pub fn is(&self, programs: &str) -> bool {
        Words(programs).has(self.program)
    }

    pub fn is_local(&self) -> bool {
        self.command.place == Place::Here
    }

    pub fn cwd(&self) -> Option<&'a Path> {
        self.command.cwd.as_deref()
    }

    /// Whether it surely runs in [`Self::cwd`]. A `cd` to a missing folder fails, and some wrappers move elsewhere.
    pub fn runs_in_place(&self) -> bool {
        const STAYING: Words = Words("command env time timeout nice bash sh zsh");
        self.is_local()
            && self.command.wrappers.iter().all(|wrapper| STAYING.has(wrapper))
            && self.cwd().is_some_and(|cwd| self.disk.is_folder(cwd))
    }

    pub fn has_arg(&self, list: &str) -> bool {
        self.args.iter().any(|arg| Words(list).has(arg))
    }

    pub fn options(&self, valued: &str) -> Options<'_> {
        Options::parse(self.args, valued).with_abbreviations()
    }

    pub fn operand_words(&self, options: &Options) -> Vec<&'a Word> {
        options.operands.iter().filter_map(|operand| self.words.get(operand.place)).collect()
    }

    /// Whether it only explains itself, or shows what it would do.
    pub fn is_dry_run(&self) -> bool {
        const FLAGS: &str = "--help -help --dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true \
            --preview-only --pretend --no-act --what-if --dump-sql --generate-cli-skeleton";
        self.has_arg(FLAGS)
            || self.args.first().is_some_and(|arg| arg == "help")
            || self.args.last().is_some_and(|arg| arg == "-h" || (arg == "help" && self.program == "aws"))
    }

    /// The commands whose output arrives on standard input.
    pub fn feeders(&self) -> Vec<usize> {
        match &self.command.stdin {
            Input::Inherited => Vec::new(),
            Input::Text(word) | Input::File(word) => producers(word).collect(),
            Input::Pipe(stage) => stage.clone(),
        }
    }

    /// The commands whose output is in its arguments.
    pub fn sources(&self) -> impl Iterator<Item = Self> {
        self.words.iter().flat_map(producers).filter_map(|index| self.line.call(index))
    }

    /// The commands before it, the nearest first.
    pub fn earlier(&self) -> impl Iterator<Item = Self> {
        (0..self.index).rev().filter_map(|index| self.line.call(index))
    }

    /// The stages of its pipeline from this one back, as far as each has a single feeder.
    pub fn upstream(self) -> impl Iterator<Item = Self> {
        const MAX_STAGES: usize = 16;
        let feeder = |call: &Self| match call.feeders().as_slice() {
            &[feeder] => call.line.call(feeder),
            _ => None,
        };
        std::iter::successors(Some(self), feeder).take(MAX_STAGES)
    }

    /// The text on standard input, as far as the line spells it out.
    pub fn input(&self) -> Vec<String> {
        if self.line.is_too_costly() {
            return Vec::new();
        }
        let heredoc = |command: &Command| match &command.stdin {
            Input::Text(word) => Some(word.text()),
            _ => None,
        };
        let mut texts = Vec::from_iter(heredoc(self.command));
        for feeder in self.feeders().into_iter().filter_map(|index| self.line.commands.get(index)) {
            texts.extend(heredoc(feeder));
            if Words("echo printf").has(&feeder.program) {
                let args: Vec<_> = feeder.args.iter().map(|arg| arg.text().replace("\\n", "\n")).collect();
                texts.push(args.join(" "));
                texts.extend(args);
            }
        }
        self.line.affords(texts.iter().map(|text| text.len() + size_of::<String>()).sum::<usize>() / INPUT_PER_LOOKUP);
        texts
    }
}

/// The commands whose output is, or is named by, a part of `word`.
pub fn producers(word: &Word) -> impl Iterator<Item = usize> {
    word.parts.iter().flat_map(|part| match part {
        Part::Output(commands) | Part::Stream(commands) => commands.iter().copied(),
        _ => [].iter().copied(),
    })
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.program)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))?;
        self.command.writes.iter().try_for_each(|file| write!(f, " > {}", file.text()))
    }
}
