//! A tool's arguments, sorted into flags of known meaning and operands.

use std::borrow::Cow;

use crate::words::fits;

/// What a flag does to a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing. It is listed because it takes a value, or to overrule [`EVERYWHERE`].
    Plain,
    /// Nothing is checked: help, listing, a dry run, watching.
    Idle,
    /// The status is 0 whatever is found.
    Swallows,
    /// Tests are compiled but not run.
    BuildsOnly,
    /// Source files are rewritten.
    Fixes,
    Filter,
    Target,
    Limit,
    Extra,
    /// Its value is the folder to run in, or a manifest there.
    Folder,
    /// Its value picks workspace members.
    Member,
    /// Every workspace member.
    Workspace,
    /// Its value is a task.
    Task,
}

/// Spellings by role. `-k=` takes a value, `-x=test` has that value, and `*` stands for any text.
pub type Flags = &'static [(Role, &'static str)];

const EVERYWHERE: Flags = &[
    (
        Role::Idle,
        "--help -h -help -? /? --version -version -V --dry-run --dryrun --dry --list* --watch* --init --print-config \
         --show-config --explain=",
    ),
    (
        Role::Swallows,
        "--exit-zero --no-fail -no-fail --ignore-exit* --ignore-errors --soft-fail --no-exit-on* --nostatusrc \
         -*gnoreFailures -*ailureIgnore -*failure.ignore -*failOnError=false -*failOnViolation=false \
         -*exit-code=0 -*exitcode=0 -*ExitCode=0 --exit-status=0 --fail-under=0 --pass-on-failing-test-suite",
    ),
    (
        Role::Fixes,
        "--fix --write --autocorrect --autocorrect-all --update-snapshots --updateSnapshot --snapshot-update",
    ),
    (Role::Filter, "--filter= --grep="),
    (Role::Limit, "--exclude= --ignore= --skip= --shard= --only= --tag= --tags="),
    (Role::Extra, "--strict"),
    (Role::Plain, "-q -v -vv -x -s --verbose --quiet --silent --coverage --ci --runInBand --run --bail --noEmit"),
    (
        Role::Plain,
        "--config= --configuration= --reporter= --format= --output= --timeout= --jobs= --seed= --target= --workers=",
    ),
];

#[derive(Debug)]
pub struct Flag<'a> {
    pub role: Role,
    pub name: Cow<'a, str>,
    pub value: Option<&'a str>,
}

#[derive(Debug)]
pub struct Operand<'a> {
    pub text: &'a str,
    /// Its place among the arguments.
    pub index: usize,
    /// It follows an unknown flag, whose value it may be.
    pub doubtful: bool,
}

#[derive(Debug, Default)]
pub struct Arguments<'a> {
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn parse(args: &'a [String], known: Flags) -> Self {
        let mut parsed = Self::default();
        let mut doubtful = false;
        let mut rest = args.iter().map(String::as_str).enumerate().peekable();
        while let Some((index, text)) = rest.next() {
            if !text.starts_with(['-', '+']) && text != "/?" {
                parsed.operands.push(Operand { text, index, doubtful });
                doubtful = false;
                continue;
            }
            let (name, attached) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
            let next = rest.peek().map(|(_, next)| *next).filter(|next| !next.starts_with('-'));
            let look_up = |name: &str, attached| {
                look_up(known, name, attached, next).or_else(|| look_up(EVERYWHERE, name, attached, next))
            };
            let (name, attached, found) = match look_up(name, attached) {
                None => unbundled(text, |name| look_up(name, None)).unwrap_or((name.into(), attached, None)),
                found => (name.into(), attached, found),
            };
            let (role, takes_value) = found.unwrap_or((Role::Plain, false));
            let value = attached.or_else(|| next.filter(|_| takes_value).inspect(|_| _ = rest.next()));
            let role = if attached.or(next) == Some("false") && !takes_value { Role::Plain } else { role };
            doubtful = found.is_none() && attached.is_none() && text != "--";
            parsed.flags.push(Flag { role, name, value });
        }
        parsed
    }

    pub fn has(&self, role: Role) -> bool {
        self.flags.iter().any(|flag| flag.role == role)
    }

    pub fn values(&self, role: Role) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |flag| flag.role == role).filter_map(|flag| flag.value)
    }

    /// The flags of `role`, each spelt one way.
    pub fn options(&self, role: Role) -> Vec<String> {
        let spell = |flag: &Flag| flag.value.map_or(flag.name.to_string(), |value| format!("{}={value}", flag.name));
        self.flags.iter().filter(|flag| flag.role == role).map(spell).collect()
    }
}

type Meaning = Option<(Role, bool)>;

/// The flag that matters in `-qk` or `-xkNAME`, with its value: the first that does more than to be there.
fn unbundled<'a>(text: &'a str, look_up: impl Fn(&str) -> Meaning) -> Option<(Cow<'a, str>, Option<&'a str>, Meaning)> {
    let letters = text.strip_prefix('-').filter(|letters| !letters.starts_with('-'))?;
    for (at, letter) in letters.char_indices() {
        let (name, rest) = (format!("-{letter}"), &letters[at + letter.len_utf8()..]);
        match look_up(&name)? {
            (Role::Plain, false) if !rest.is_empty() => {}
            (role, true) => return Some((name.into(), Some(rest).filter(|it| !it.is_empty()), Some((role, true)))),
            meaning => return rest.is_empty().then(|| (name.into(), None, Some(meaning))),
        }
    }
    None
}

/// The first spelling that fits gives the role, and whether a value belongs to the flag.
fn look_up(flags: Flags, name: &str, attached: Option<&str>, next: Option<&str>) -> Option<(Role, bool)> {
    let takes_value = |spelling: &str| match spelling.split_once('=') {
        Some((flag, "")) => fits(flag, name).then_some(true),
        Some((flag, value)) => (fits(flag, name) && Some(value) == attached.or(next)).then_some(true),
        None => fits(spelling, name).then_some(false),
    };
    flags.iter().find_map(|(role, spellings)| Some((*role, spellings.split_ascii_whitespace().find_map(takes_value)?)))
}
