//! Progress on stderr: a spinner on a terminal, and plain timestamped lines anywhere else.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use console::Term;

use super::style;
use crate::clock::Time;
use crate::redact::redact;
use crate::text;

const FRAMES: &str = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_TIME: Duration = Duration::from_millis(100);

/// What is being waited for, and since when. Whoever holds its lock may write to the terminal.
type Waiting = Mutex<Option<(String, Instant)>>;

#[derive(Debug)]
pub struct Progress {
    spinner: Option<Arc<Waiting>>,
}

impl Progress {
    pub fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let spinner = (io::stderr().is_terminal() && !is_dumb).then(Arc::default);
        if let Some(waiting) = spinner.as_ref().map(Arc::downgrade) {
            thread::spawn(move || animate(&waiting));
        }
        Self { spinner }
    }

    /// Says what is being waited for.
    pub fn begin(&self, what: &str) {
        let what = text::line(what, 200);
        match &self.spinner {
            Some(spinner) => on_clear_line(spinner, |waiting| *waiting = Some((what, Instant::now()))),
            None => self.say(&format!("{what} …")),
        }
    }

    /// Says what is being waited for, on a terminal only.
    pub fn spin(&self, what: &str) {
        if self.spinner.is_some() {
            self.begin(what);
        }
    }

    pub fn warn(&self, warning: &str) {
        self.say(&format!("{} {}", style::caution("!"), redact(warning)));
    }

    /// Prints a line that stays. It may be coloured.
    pub fn say(&self, line: &str) {
        let line = text::in_order(line);
        let _ = match &self.spinner {
            Some(spinner) => on_clear_line(spinner, |_| writeln!(anstream::stderr(), "{line}")),
            None => writeln!(anstream::stderr(), "{} {line}", Time::now().brief()),
        };
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.iter().for_each(|spinner| on_clear_line(spinner, |waiting| *waiting = None));
    }
}

fn on_clear_line<T>(spinner: &Waiting, act: impl FnOnce(&mut Option<(String, Instant)>) -> T) -> T {
    let mut waiting = spinner.lock().unwrap_or_else(PoisonError::into_inner);
    if waiting.is_some() {
        let _ = Term::stderr().clear_line();
    }
    act(&mut waiting)
}

/// Runs until the spinner is dropped. indicatif would do this too, but makes every hook load libm.
fn animate(spinner: &Weak<Waiting>) {
    for frame in FRAMES.chars().cycle() {
        let Some(spinner) = spinner.upgrade() else { return };
        on_clear_line(&spinner, |waiting| {
            let (term, (what, since)) = (Term::stderr(), waiting.as_ref()?);
            let line = format!("{frame} {}s {what}", since.elapsed().as_secs());
            term.write_str(&console::truncate_str(&line, usize::from(term.size().1).saturating_sub(1), "…")).ok()
        });
        thread::sleep(FRAME_TIME);
    }
}
