//! The folder through which a chat's shell is asked for exit statuses, and gives them.

use std::fs;
use std::path::PathBuf;

use super::Chat;
use crate::clock::Time;
use crate::error::Result;
use crate::tools::{Report, Watched};
use crate::{journal, shell};

/// It is there while the shell listens. It also keeps the shell's glob from matching nothing, which zsh calls an error.
pub(super) const LAST_SCRIPT: &str = "none.sh";

impl Chat<'_> {
    fn shell_file(&self, name: &str) -> PathBuf {
        self.folder.join("shell").join(name)
    }

    /// The line for a shell to run before each command. It reads the first script that is meant for that command.
    pub fn listen_to_shell(&self) -> Result<String> {
        journal::write_whole(&self.shell_file(LAST_SCRIPT), b"return 1\n")?;
        let [folder, last] = ["", LAST_SCRIPT].map(|name| shell::quote(&self.shell_file(name).to_string_lossy()));
        Ok(format!(
            "if [ -n \"${{BASH_VERSION-}}${{ZSH_VERSION-}}\" ] && [ -r {last} ]; then \
             for _hookbin in {folder}*.sh; do . \"$_hookbin\" 2>/dev/null && break; done; unset _hookbin; fi\n"
        ))
    }

    /// Returns the name of the report to come. `None` when there is nothing to ask, or no shell that listens.
    pub(super) fn ask_shell(&self, call: &str, line: &str, watched: &Watched) -> Option<String> {
        if watched.is_empty() || !self.shell_file(LAST_SCRIPT).exists() {
            return None;
        }
        // The newest comes first, so that a call which was refused does not take the place of its repeat.
        let name = format!("{}-{}", i64::MAX - Time::now().0, journal::digest(call.as_bytes()));
        let script = watched.script(line, &self.shell_file(&name).to_string_lossy());
        journal::write_whole(&self.shell_file(&format!("{name}.sh")), script.as_bytes()).ok().map(|()| name)
    }

    pub(super) fn take_report(&self, name: Option<&str>) -> Report {
        let Some(name) = name else { return Report::default() };
        let text = fs::read_to_string(self.shell_file(name)).unwrap_or_default();
        // What stays behind is removed with the next idle stop.
        let _ = fs::remove_file(self.shell_file(&format!("{name}.sh")));
        let _ = fs::remove_file(self.shell_file(name));
        Report::read(&text)
    }

    /// Removes what was left for calls that never ran.
    pub(super) fn clear_reports(&self) {
        let files = fs::read_dir(self.shell_file("")).into_iter().flatten().flatten();
        files.filter(|file| file.file_name() != LAST_SCRIPT).for_each(|file| drop(fs::remove_file(file.path())));
    }
}
