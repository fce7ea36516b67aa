//! Whether a command can change files, or fail, judged from its words alone.

use super::names;
use super::recognise::task_runner_of;
use crate::shell::options::Options;
use crate::shell::{Command, Input, Reading, Word};
use crate::words::{WordSet, Words};

static READERS: WordSet = WordSet::of(
    "ls ll dir cat bat head tail less more wc grep egrep fgrep rg ag ack cut tr nl tac rev column \
    paste join comm diff cmp fold fmt od hexdump strings stat file du df pwd cd pushd popd dirs echo printf true \
    false : test [ [[ which whereis type whoami id uname hostname date printenv env basename dirname realpath \
    readlink sleep seq yes expr jq md5sum sha1sum sha256sum shasum cksum ps pgrep lsof ss netstat free uptime nproc \
    export set unset shopt local declare read wait exit return break continue shift jobs man cloc tokei zcat tput \
    clear umask ulimit",
);
/// Programs that only read unless they have one of these flags.
const READERS_UNLESS: &[(&str, &str)] = &[
    // What `find -exec` runs is a command of its own.
    ("find", "-delete -fprint* -fls"),
    ("fd fdfind", "-x -X --exec*"),
    ("sort tree base64", "-o --output"),
    ("yq", "-i --inplace"),
    ("sed awk gawk", "-i -f --in-place --file"),
    ("curl", "-o -O -D -c --output --remote-name* --dump*"),
];
static GIT_READS: WordSet = WordSet::of(
    "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe \
    shortlog cat-file check-ignore merge-base name-rev show-ref for-each-ref reflog diff-tree count-objects version \
    help",
);
/// These change the repository's records, and no file in the checkout.
const GIT_RECORDS: Words = Words("add commit push fetch tag branch remote config notes");
/// They may write, but not to code.
static CHORES: WordSet = WordSet::of("mkdir rmdir kill pkill killall trap disown tee gh deactivate");
static NEVER_FAIL: WordSet =
    WordSet::of("cd pushd popd echo printf true : set export unset sleep exit date pwd source . mkdir");

pub fn can_fail(command: &Command) -> bool {
    let only_shows = matches!(command.stdin, Input::Pipe(_)) && Words("tail head cat tee").has(&command.program);
    let only_assigns = command.path.text().is_empty();
    !only_shows && !only_assigns && !NEVER_FAIL.has(&command.program)
}

pub fn only_reads(command: &Command) -> bool {
    written_files(command).next().is_none() && program_only_reads(command)
}

/// Whether the program itself leaves code alone, wherever its output is sent.
pub fn is_plumbing(command: &Command) -> bool {
    program_only_reads(command)
        || match command.program.as_str() {
            "git" => git_subcommand(command).is_some_and(|(verb, _)| GIT_RECORDS.has(verb)),
            "source" | "." => any_is(command.args.get(..1).unwrap_or_default(), "*activate *env*"),
            "gh" => !any_is(&command.args, "checkout clone download sync merge"),
            program => CHORES.has(program),
        }
}

/// Whether it rewrites files to a formatter's liking: `cargo fmt`, `prettier --write`, `npm run format`.
pub fn formats(command: &Command) -> bool {
    let is_task = || command.args.iter().take(2).any(|arg| names::FORMATTING.has(arg.head())) && !is_plumbing(command);
    let program = match command.args.as_slice() {
        [flag, module, ..] if flag.head() == "-m" => module.head(),
        _ => &command.program,
    };
    let only_looks = any_is(&command.args, "--check* -check --diff --list-different -c -l --version");
    (names::is_formatter(program) || is_task()) && !only_looks
}

/// Whether all that a line writes is git setting uncommitted work aside, bringing it back or throwing it away.
pub fn only_shelves(reading: &Reading) -> bool {
    let shelves = |command: &Command| match git_subcommand(command) {
        _ if written_files(command).next().is_some() => false,
        Some(("stash" | "clean" | "switch", _)) => true,
        Some(("merge" | "rebase" | "cherry-pick" | "revert", [flag])) => flag.head() == "--abort",
        Some(("pull", rest)) => any_is(rest, "--ff-only"),
        Some(("restore", rest)) => !any_is(rest, "-s* --source*"),
        Some(("reset", rest)) => all_are(rest, "-* HEAD"),
        // With a commit before them, the files are taken from there.
        Some(("checkout", [first, more @ ..])) => more.is_empty() || Words("-- HEAD").has(&first.text()),
        _ => false,
    };
    reading.unread.is_empty() && reading.commands.iter().all(|command| only_reads(command) || shelves(command))
}

/// The files that redirections and `tee` open, less devices.
pub fn written_files(command: &Command) -> impl Iterator<Item = String> {
    let teed = command.args.iter().filter(|_| command.program == "tee");
    let files = command.writes.iter().chain(teed).map(|file| file.text());
    files.filter(|file| !file.starts_with("/dev/") && !file.starts_with('-') && !Words("NUL nul $null").has(file))
}

fn program_only_reads(command: &Command) -> bool {
    let program = command.program.as_str();
    if is_namesake(command) {
        return false;
    }
    if READERS.has(program) || (program.is_empty() && command.path.text().is_empty()) {
        return true;
    }
    let (args, options) = (&command.args, |valued: &str| Options::parse(&command.args, valued));
    let flags = READERS_UNLESS.iter().find(|(programs, _)| Words(programs).has(program)).map(|(_, flags)| *flags);
    let has_no_writing_flag = || flags.is_some_and(|flags| !options(flags).has(flags));
    match program {
        "git" => git_only_reads(command) && !any_is(args, "--output*"),
        "sed" => has_no_writing_flag() && !args.iter().any(|arg| sed_writes(&arg.text())),
        "awk" | "gawk" => has_no_writing_flag() && !args.iter().any(|arg| awk_writes(&arg.text())),
        "curl" => has_no_writing_flag() || options("-o --output").value("-o --output") == Some("/dev/null"),
        "uniq" | "xxd" => options("").operands.len() < 2,
        "tee" => written_files(command).next().is_none(),
        "command" => Options::leading(args, "").has("-v -V"),
        _ => has_no_writing_flag(),
    }
}

/// `script/test` and `pdm run test` are the project's own, and not the system's `test`.
fn is_namesake(command: &Command) -> bool {
    let path = command.path.text();
    (path.contains('/') && !path.starts_with("/bin/") && !path.starts_with("/usr/"))
        || task_runner_of(command).is_some()
}

/// Whether any of `args` is among the [`Words`] of `choices`.
pub fn any_is(args: &[Word], choices: &str) -> bool {
    args.iter().any(|arg| Words(choices).has(&arg.text()))
}

fn all_are(args: &[Word], choices: &str) -> bool {
    args.iter().all(|arg| Words(choices).has(&arg.text()))
}

fn sed_writes(script: &str) -> bool {
    let ends_in_command = |word: &str| {
        word.strip_suffix('w').is_some_and(|address| !address.ends_with(char::is_alphabetic) || address.ends_with("/g"))
    };
    script.rsplit(' ').skip(1).any(ends_in_command)
}

fn awk_writes(script: &str) -> bool {
    script.contains("system") || script.split_once("print").is_some_and(|(_, rest)| rest.contains(['>', '|']))
}

/// The subcommand of a call of git, and its arguments.
pub fn git_subcommand(command: &Command) -> Option<(&str, &[Word])> {
    let rest =
        (command.program == "git").then(|| Options::leading(&command.args, "-C -c --git-dir --work-tree").rest)?;
    Some(rest.split_first().map_or(("help", rest), |(verb, rest)| (verb.head(), rest)))
}

fn git_only_reads(command: &Command) -> bool {
    git_subcommand(command).is_some_and(|found| match found {
        ("branch" | "tag" | "remote", rest) => all_are(rest, "-a -r -v -vv -l --all --list --show-current"),
        ("stash" | "worktree" | "config" | "submodule", [first, ..]) => {
            Words("list show status --get --list -l").has(first.head())
        }
        (subcommand, _) => GIT_READS.has(subcommand),
    })
}
