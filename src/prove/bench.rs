//! Runs shell lines in the private copy, in an environment that keeps every tool away from the checkout.

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::copy::PrivateCopy;
use crate::error::{At, Result};
use crate::gate::pipeline::CheckRun;
use crate::git;
use crate::process::{self, Child, ProcessMark};

/// Ends the line's process group when our end of its input closes, so that no broken loop outlives even a SIGKILL.
const WATCHDOG: &str = "exec 9<&0 </dev/null; ( { read -r _ <&9; kill -KILL 0; } >/dev/null 2>&1 & ); exec 9<&-\n";
const SCRIPTS: [(&str, &str); 4] = [
    ("hookbin_prove.py", include_str!("runtime/hookbin_prove.py")),
    ("hookbin_pytest.py", include_str!("runtime/hookbin_pytest.py")),
    ("sitecustomize.py", include_str!("runtime/sitecustomize.py")),
    ("rustc", include_str!("runtime/rustc.sh")),
];
/// The switches that are on. While it is unset, every switch writes to the trace.
pub const BROKEN: &str = "HOOKBIN_BREAK";

#[derive(Debug)]
pub struct Bench {
    pub copy: PrivateCopy,
    /// Of one whole check.
    pub limit: Duration,
    go_flags: String,
    mark: ProcessMark,
}

#[derive(Debug)]
pub struct Ran {
    /// `None` after a time-out.
    pub status: Option<ExitStatus>,
    pub output: String,
    pub took: Duration,
}

impl Ran {
    pub fn passed(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

impl Bench {
    pub fn new(copy: PrivateCopy, limit: Duration, go_flags: String) -> Result<Self> {
        for (name, text) in SCRIPTS {
            let file = copy.switches().join(name);
            fs::write(&file, copy.filled_in(text)).and_then(|()| process::make_executable(&file)).at("write", &file)?;
        }
        Ok(Self { copy, limit, go_flags, mark: ProcessMark::fresh() })
    }

    /// `line`, with its input left open and no switch on.
    pub fn command(&self, line: &str) -> Command {
        let (copy, switches) = (&self.copy, self.copy.switches());
        let in_copy = |text: &str| moved(text, &copy.checkout.to_string_lossy(), &copy.root.to_string_lossy());
        let own = |name: &str| in_copy(&env::var(name).unwrap_or_default());
        let mut command = process::shell(&in_copy(line));
        command.current_dir(&copy.root).env(BROKEN, ",").env("TMPDIR", copy.temp.path());
        command
            .env("NODE_PATH", own("NODE_PATH"))
            .env("GOFLAGS", own("GOFLAGS") + " -count=1 -vet=off" + &self.go_flags);
        let imports = own("PYTHONPATH");
        let imports =
            [switches.clone()].into_iter().chain(env::split_paths(&imports).filter(|it| it.iter().count() > 0));
        command.env("PYTHONPATH", env::join_paths(imports).unwrap_or_default());
        command.env("CARGO_TARGET_DIR", copy.cargo_target()).env("CARGO_TERM_COLOR", "never");
        add_options(&mut command, "RUSTDOCFLAGS", "--cap-lints allow");
        if !process::IS_WINDOWS {
            command.env("RUSTC_WORKSPACE_WRAPPER", switches.join("rustc"));
        }
        if copy.checkout.join(".venv").exists() || env::var_os("UV_PROJECT_ENVIRONMENT").is_some() {
            // A sync would point the user's environment at the copy.
            command.env("UV_NO_SYNC", "1");
        }
        git::INHERITED.iter().for_each(|name| _ = command.env_remove(name));
        self.mark.put_on(&mut command);
        command
    }

    /// Runs `line` to its end, or to the end of `limit`.
    pub fn run(&self, line: &str, limit: Duration) -> Result<Ran> {
        self.run_with(line, limit, |_| {}, &[])
    }

    /// The same, but `set` may change its environment, and it is also ended once it has printed one of `signs`.
    pub fn run_with(&self, line: &str, limit: Duration, set: impl FnOnce(&mut Command), signs: &[&str]) -> Result<Ran> {
        let (started, mut command) = (Instant::now(), self.command(&format!("{WATCHDOG}{line}")));
        set(&mut command);
        let mut child = Child::start(&mut command, limit)?;
        let _input = child.converse("");
        let (status, output) = child.transcript_until(signs)?;
        Ok(Ran { status, output, took: started.elapsed() })
    }

    /// What `ran` shows, as a run of the check `line`.
    pub fn read(&self, line: &str, ran: &Ran) -> CheckRun {
        CheckRun::of(&self.copy.checkout, line, ran.status, &ran.output, ran.took)
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.mark.kill_all();
    }
}

/// Adds `more` to a variable of options.
pub fn add_options(command: &mut Command, variable: &str, more: &str) {
    command.env(variable, format!("{} {more}", env::var(variable).unwrap_or_default()));
}

/// `text`, with each path that starts at the folder `from` starting at `to`.
fn moved(text: &str, from: &str, to: &str) -> String {
    let is_edge = |letter: Option<char>| letter.is_none_or(|it| " '\"=:;\n".contains(it));
    let (mut result, mut at) = (String::new(), 0);
    for (start, _) in text.match_indices(from) {
        let rest = &text[start + from.len()..];
        if is_edge(text[..start].chars().next_back()) && (rest.starts_with('/') || is_edge(rest.chars().next())) {
            result.extend([&text[at..start], to]);
            at = start + from.len();
        }
    }
    result + &text[at..]
}

#[test]
fn only_paths_that_start_at_the_checkout_move() {
    let line = "cd '/app' && P=/app/src:/apple /copy/app/test tests/app";
    assert_eq!(moved(line, "/app", "/copy/app"), "cd '/copy/app' && P=/copy/app/src:/apple /copy/app/test tests/app");
}
