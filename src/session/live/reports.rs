//! The folder through which a chat's shell is asked for exit statuses, and gives them.

use std::fs;
use std::path::PathBuf;

use super::ChatFolder;
use crate::clock::Time;
use crate::error::Result;
use crate::tools::{ShellReport, Watched};
use crate::{journal, shell};

/// It is there while the shell listens. It also keeps the shell's glob from matching nothing, which zsh calls an error.
pub(super) const LAST_SCRIPT: &str = "none.sh";

pub struct ShellReports(PathBuf);

impl ShellReports {
    pub(super) fn of(chat: &ChatFolder) -> Self {
        Self(chat.path.join("shell"))
    }

    /// The line for a shell to run before each command. It reads the first script that is meant for that command.
    pub fn listen(&self) -> Result<String> {
        journal::write_whole(&self.0.join(LAST_SCRIPT), b"return 1\n")?;
        let [folder, last] = ["", LAST_SCRIPT].map(|name| shell::quote(&self.0.join(name).to_string_lossy()));
        Ok(format!(
            "if [ -n \"${{BASH_VERSION-}}${{ZSH_VERSION-}}\" ] && [ -r {last} ]; then \
             for _hookbin in {folder}*.sh; do . \"$_hookbin\" 2>/dev/null && break; done; unset _hookbin; fi\n"
        ))
    }

    /// Returns the name of the report to come. `None` when there is nothing to ask, or no shell that listens.
    pub fn ask(&self, call: &str, line: &str, watched: &Watched) -> Option<String> {
        if watched.is_empty() || !self.0.join(LAST_SCRIPT).exists() {
            return None;
        }
        // The newest comes first, so that a call which was refused does not take the place of its repeat.
        let name = format!("{}-{}", i64::MAX - Time::now().0, journal::digest(call.as_bytes()));
        let script = watched.script(line, &self.0.join(&name).to_string_lossy());
        journal::write_whole(&self.0.join(format!("{name}.sh")), script.as_bytes()).ok().map(|()| name)
    }

    pub fn take(&self, name: &str) -> ShellReport {
        let text = fs::read_to_string(self.0.join(name)).unwrap_or_default();
        // What stays behind is removed with the next idle stop.
        let _ = fs::remove_file(self.0.join(format!("{name}.sh")));
        let _ = fs::remove_file(self.0.join(name));
        ShellReport::read(&text)
    }

    /// Removes what was left for calls that never ran.
    pub fn clear(&self) {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten();
        files.filter(|file| file.file_name() != LAST_SCRIPT).for_each(|file| drop(fs::remove_file(file.path())));
    }
}
