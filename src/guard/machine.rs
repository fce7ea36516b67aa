//! Commands that reach past the project to the whole machine: its permissions, and other people's processes.

use super::call::{Call, producers};
use super::delete;
use super::rule::Rule;
use super::rule::Trigger::Programs;
use crate::config::Decision::Ask;
use crate::shell::Place;
use crate::shell::options::Options;
use crate::words::{Words, file_name};

pub const RULES: &[Rule] = &[
    Rule {
        id: "machine.permissions",
        decision: Ask,
        harm: "This resets the owner or mode of everything in a system or home folder, and nothing records the old ones.",
        safer: "Name the one file or folder that has the wrong permissions.",
        stops: &["sudo chmod -R 755 /usr", "sudo chown -R me: ~", "chmod -R a+w \"$PREFIX\"/*"],
        passes: &["chmod -R u+w .", "sudo chown -R me ~/.cache", "chmod 700 ~"],
        triggers: &[Programs("chmod chown chgrp setfacl", resets_permissions)],
    },
    Rule {
        id: "machine.kill",
        decision: Ask,
        harm: "This ends every process of that name, the user's other work and perhaps this agent included.",
        safer: "Kill the process by its id or its port, or match its whole command line with `pkill -f`.",
        stops: &["killall python3", "pkill -f node", "kill $(pgrep java)", "taskkill /IM chrome.exe"],
        passes: &["pkill -f 'node server.js'", "kill $(lsof -ti:3000)", "pkill -HUP nginx", "pkill -P $$"],
        triggers: &[Programs("kill pkill killall taskkill stop-process spps", kills_by_name)],
    },
];

/// Programs that run all sorts of work, so that their name singles out nothing even on a command line.
const SHARED: Words = Words(
    "node nodejs bun deno npm npx pnpm yarn python python2* python3* java ruby php perl dotnet go cargo sh bash zsh \
    fish pwsh powershell ssh tmux docker chrome chromium firefox safari msedge electron code cursor claude codex",
);
/// Signals that ask a process something and leave it running.
const GENTLE: Words = Words("0 1 HUP USR1 USR2 CONT WINCH INFO");

fn resets_permissions(call: &Call) -> bool {
    let options = call.options("");
    options.has("-R --recursive")
        && call.command.place != Place::Container
        && call.operand_words(&options).into_iter().any(|word| delete::is_machine_wide(call, word))
        && !call.is_dry_run()
}

fn kills_by_name(call: &Call) -> bool {
    let has = |flags| call.args.iter().any(|arg| Words(flags).has_any_case(arg));
    let is_broad = match call.program {
        "taskkill" => has("/im //im -im") && !has("/fi //fi -fi"),
        "pkill" | "killall" => picks_by_name(call),
        // PowerShell's `kill` is `Stop-Process`.
        _ => has("-name* -processname*") || is_fed_names(call) || matches!(call.args, [_, .., all] if all == "-1"),
    };
    is_broad && call.command.place != Place::Container && !is_gentle(call) && !has("-whatif") && !call.is_dry_run()
}

fn is_gentle(call: &Call) -> bool {
    let first = call.args.first().and_then(|arg| arg.strip_prefix('-'));
    let options = call.options("-s --signal");
    let mut signals = first.into_iter().chain(options.value("-s --signal"));
    signals.any(|signal| GENTLE.has(signal.trim_start_matches("SIG")))
}

/// Whether `pkill`, `killall` or `pgrep` picks its processes by nothing narrower than a program's name.
fn picks_by_name(call: &Call) -> bool {
    let is_signal = |arg: &&String| arg.len() > 3 && arg.starts_with('-') && **arg == arg.to_uppercase();
    let args = call.args.get(usize::from(call.args.first().filter(is_signal).is_some())..).unwrap_or_default();
    let options =
        Options::parse(args, "-u -U -s -g -t -P -F --user --euid --signal --parent --pidfile").with_abbreviations();
    let narrowing = match call.program {
        "killall" => "-l -i -V --list --interactive --version",
        _ => "-P -F -g -s -t -n -V --parent --pidfile --pgroup --session --terminal --newest --version",
    };
    let is_everyone = || options.has("-u -U --user --euid");
    let is_broad = |pattern: &str| if options.has("-f --full") { is_shared(pattern) } else { !pattern.contains(' ') };
    !options.has(narrowing) && options.first().map_or_else(is_everyone, is_broad)
}

fn is_shared(pattern: &str) -> bool {
    let is_name = |choice: &str| SHARED.has_any_case(&file_name(choice).replace(['^', '$', '[', ']', '(', ')'], ""));
    pattern.split('|').any(|choice| !choice.contains([' ', '*']) && is_name(choice))
}

/// Whether the process ids come from a search by name, as in `ps aux | grep node | awk … | xargs kill`.
fn is_fed_names(kill: &Call) -> bool {
    let sources = kill.words.iter().flat_map(producers).chain(kill.feeders());
    sources.filter_map(|index| kill.line.call(index)).any(|source| {
        let stages: Vec<Call> = source.upstream().collect();
        let is_filter = |stage: &&Call| stage.is("grep egrep rg head tail") && !stage.has_arg("-v");
        let filters: Vec<&Call> = stages.iter().filter(is_filter).collect();
        let is_wide = |filter: &&Call| !filter.is("head tail") && filter.options("").first().is_some_and(is_shared);
        filters.iter().all(is_wide)
            && stages.last().is_some_and(|search| match search.program {
                "pgrep" | "pidof" => picks_by_name(search),
                "get-process" | "gps" => !search.args.iter().any(|arg| arg.eq_ignore_ascii_case("-id")),
                "ps" => !filters.is_empty(),
                _ => false,
            })
    })
}
