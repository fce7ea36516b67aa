//! Whether a command can change files, or fail, judged from its words alone.

use super::recognise::{FORMATTERS, FORMATTING, task_runner_of};
use crate::shell::{Command, Input, Reading};
use crate::words::Words;

const READERS: Words = Words(
    "ls ll dir cat bat head tail less more wc grep egrep fgrep rg ag ack cut tr nl tac rev column \
    paste join comm diff cmp fold fmt od hexdump strings stat file du df pwd cd pushd popd dirs echo printf true \
    false : test [ [[ which whereis type whoami id uname hostname date printenv env basename dirname realpath \
    readlink sleep seq yes expr jq md5sum sha1sum sha256sum shasum cksum ps pgrep lsof ss netstat free uptime nproc \
    export set unset shopt local declare read wait exit return break continue shift jobs man cloc tokei zcat tput \
    clear umask ulimit",
);
/// Programs that only read unless an argument starts with one of these.
const READERS_UNLESS: &[(&str, &str)] = &[
    // What `find -exec` runs is a command of its own.
    ("find", "-delete -fprint -fls"),
    ("fd fdfind", "-x -X --exec"),
    ("sort tree base64", "-o --output"),
    ("yq", "-i --inplace"),
];
const GIT_READS: Words = Words(
    "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe \
    shortlog cat-file check-ignore merge-base name-rev show-ref for-each-ref reflog diff-tree count-objects version \
    help",
);
/// These change the repository's records, and no file in the checkout.
const GIT_RECORDS: Words = Words("add commit push fetch tag branch remote config notes");
/// They may write, but not to code.
const CHORES: Words = Words("mkdir rmdir kill pkill killall trap disown tee gh deactivate");
const NEVER_FAIL: Words = Words("cd pushd popd echo printf true : set export unset sleep exit date pwd source . mkdir");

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
    let first = command.args.first().map(|arg| arg.text()).unwrap_or_default();
    program_only_reads(command)
        || match command.program.as_str() {
            "git" => GIT_RECORDS.has(git_subcommand(&texts(command)).0),
            "source" | "." => first.ends_with("activate") || first.contains("env"),
            "gh" => !texts(command).iter().any(|arg| Words("checkout clone download sync merge").has(arg)),
            program => CHORES.has(program),
        }
}

/// Whether it rewrites files to a formatter's liking: `cargo fmt`, `prettier --write`, `npm run format`.
pub fn formats(command: &Command) -> bool {
    let args = texts(command);
    let only_looks = args.iter().any(|arg| Words("--check* -check --diff --list-different -c -l --version").has(arg));
    let is_task = || args.iter().take(2).any(|arg| FORMATTING.has(arg)) && !is_plumbing(command);
    let program = match args.as_slice() {
        [flag, module, ..] if flag == "-m" => module,
        _ => &command.program,
    };
    (FORMATTERS.has(program) || is_task()) && !only_looks
}

/// Whether all that a line writes is git setting uncommitted work aside, bringing it back or throwing it away.
pub fn only_shelves(reading: &Reading) -> bool {
    let shelves = |command: &Command| match git_subcommand(&texts(command)) {
        _ if command.program != "git" || written_files(command).next().is_some() => false,
        ("stash" | "clean" | "switch", _) => true,
        ("merge" | "rebase" | "cherry-pick" | "revert", [flag]) => flag == "--abort",
        ("pull", rest) => rest.iter().any(|arg| arg == "--ff-only"),
        ("restore", rest) => !rest.iter().any(|arg| Words("-s* --source*").has(arg)),
        ("reset", rest) => rest.iter().all(|arg| Words("-* HEAD").has(arg)),
        // With a commit before them, the files are taken from there.
        ("checkout", rest) => rest.len() == 1 || rest.first().is_some_and(|first| Words("-- HEAD").has(first)),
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
    let args = texts(command);
    let none_start = |starts: &str| !args.iter().any(|arg| Words(starts).iter().any(|start| arg.starts_with(start)));
    let has_letter = |letters: &[char]| {
        args.iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(letters))
    };
    match program {
        "git" => git_only_reads(&args) && none_start("--output"),
        "sed" => !has_letter(&['i', 'f']) && none_start("--in-place --file") && !args.iter().any(|arg| sed_writes(arg)),
        "awk" | "gawk" => none_start("-i -f") && !args.iter().any(|arg| awk_writes(arg)),
        "curl" => {
            (!has_letter(&['o', 'O', 'D', 'c']) && none_start("--output --remote-name --dump")) || is_discarded(&args)
        }
        "uniq" | "xxd" => args.iter().filter(|arg| !arg.starts_with('-')).count() < 2,
        "tee" => written_files(command).next().is_none(),
        "command" => args.first().is_some_and(|flag| Words("-v -V").has(flag)),
        _ => READERS_UNLESS.iter().any(|(programs, starts)| Words(programs).has(program) && none_start(starts)),
    }
}

/// `script/test` and `pdm run test` are the project's own, and not the system's `test`.
fn is_namesake(command: &Command) -> bool {
    let path = command.path.text();
    (path.contains('/') && !path.starts_with("/bin/") && !path.starts_with("/usr/"))
        || task_runner_of(command).is_some()
}

fn texts(command: &Command) -> Vec<String> {
    command.args.iter().map(|arg| arg.text()).collect()
}

fn is_discarded(args: &[String]) -> bool {
    args.windows(2).any(|pair| matches!(pair, [flag, file] if flag.ends_with('o') && file == "/dev/null"))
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
pub fn git_verb(command: &Command) -> Option<(String, Vec<String>)> {
    let args = (command.program == "git").then(|| texts(command))?;
    let (verb, rest) = git_subcommand(&args);
    Some((verb.to_owned(), rest.to_vec()))
}

fn git_subcommand(mut args: &[String]) -> (&str, &[String]) {
    while let [first, rest @ ..] = args {
        match first.as_str() {
            "-C" | "-c" | "--git-dir" | "--work-tree" => args = rest.get(1..).unwrap_or_default(),
            flag if flag.starts_with('-') => args = rest,
            subcommand => return (subcommand, rest),
        }
    }
    ("help", args)
}

fn git_only_reads(args: &[String]) -> bool {
    match git_subcommand(args) {
        ("branch" | "tag" | "remote", rest) => {
            rest.iter().all(|arg| Words("-a -r -v -vv -l --all --list --show-current").has(arg))
        }
        ("stash" | "worktree" | "config" | "submodule", [first, ..]) => {
            Words("list show status --get --list -l").has(first)
        }
        (subcommand, _) => GIT_READS.has(subcommand),
    }
}
