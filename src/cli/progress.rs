//! Progress on stderr: a spinner on a terminal, and plain timestamped lines anywhere else.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::clock::Time;
use crate::text;

#[derive(Debug)]
pub struct Progress {
    spinner: Option<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}").ok();
        let spinner =
            style.filter(|_| io::stderr().is_terminal()).map(|style| ProgressBar::new_spinner().with_style(style));
        Self { spinner }
    }

    /// Says what is being waited for.
    pub fn begin(&self, what: &str) {
        let what = text::line(what, 200);
        match &self.spinner {
            Some(spinner) => {
                spinner.reset_elapsed();
                spinner.set_message(what);
                spinner.enable_steady_tick(Duration::from_millis(100));
            }
            None => self.say(&format!("{what} …")),
        }
    }

    /// Says what is being waited for, on a terminal only.
    pub fn spin(&self, what: &str) {
        if self.spinner.is_some() {
            self.begin(what);
        }
    }

    /// Prints a line that stays. It may be coloured.
    pub fn say(&self, line: &str) {
        let line = text::in_order(line);
        let _ = match &self.spinner {
            Some(spinner) => spinner.suspend(|| writeln!(anstream::stderr(), "{line}")),
            None => writeln!(anstream::stderr(), "{} {line}", Time::now().brief()),
        };
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.iter().for_each(ProgressBar::finish_and_clear);
    }
}
