//! The number that a ratchet improves: how it is read, which way is better, and the goal that keeps it.

use crate::error::{Error, Result};
use crate::redact::redact;
use crate::text;
use crate::upkeep::LoopSession;
use crate::work::OpenStage;

#[derive(Debug, clap::Args)]
pub struct Metric {
    /// What to call the number, such as `lint-warnings`
    pub name: String,
    /// One shell line whose last line on stdout starts with the number
    pub measure: String,
    /// Which way is better
    #[arg(long, value_enum, default_value = "lower")]
    better: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Direction {
    Lower,
    Higher,
}

impl Metric {
    /// Measures `commit` in a fresh copy. The exit status has no say, since counting nothing makes `grep -c` fail.
    pub fn read(&self, session: &LoopSession, commit: &str) -> Result<f64> {
        let copy = session.prepare("measure", commit)?;
        let stage = OpenStage::begin(session.watcher, "measure", &self.measure);
        let child = session.start(&copy, &self.subshell(), &self.measure, session.bench.limit())?;
        let finished = child.named(self.measure.clone()).finish()?;
        let number = number_in(&String::from_utf8_lossy(&finished.stdout));
        let note = format!("{}: {}", self.name, number.map_or("no number".to_owned(), |number| number.to_string()));
        stage.end(number.is_some(), &note);
        number.ok_or_else(|| {
            let output = String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
            let last = text::code(&redact(output.trim_end().lines().last().unwrap_or("nothing")));
            let problem = format!("{} printed {last}, which is no number", text::code(&self.measure));
            Error::cannot(problem, "Its last line on stdout must start with the number, as `… | wc -l` does.")
        })
    }

    pub fn beats(&self, new: f64, old: f64) -> bool {
        if self.better == Direction::Lower { new < old } else { new > old }
    }

    pub fn verb(&self) -> &'static str {
        if self.better == Direction::Lower { "Lower" } else { "Raise" }
    }

    /// A goal's predicate that holds while the number is `level` or better.
    pub fn predicate(&self, level: f64) -> String {
        let sign = if self.better == Direction::Lower { "<=" } else { ">=" };
        format!(
            "{} | awk \"NF {{ n = \\$1 }} END {{ exit (n ~ /^-?[0-9]/ && n + 0 {sign} {level}) == 0 }}\"",
            self.subshell()
        )
    }

    fn subshell(&self) -> String {
        format!("( {} )", self.measure)
    }
}

/// As the predicate's `awk` reads it.
fn number_in(output: &str) -> Option<f64> {
    let word = output.trim_end().lines().last()?.split_whitespace().next()?.trim_end_matches('%');
    let starts_well = word.strip_prefix('-').unwrap_or(word).starts_with(|c: char| c.is_ascii_digit());
    word.parse().ok().filter(|number: &f64| starts_well && number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_starts_the_last_line() {
        for (output, number) in [("noise 3\n  12 total\n\n", 12.0), ("87.5%", 87.5), ("-2", -2.0)] {
            assert_eq!(number_in(output), Some(number));
        }
        for output in ["", "12\nerror: 3", "inf", "NaN", "1,200"] {
            assert_eq!(number_in(output), None);
        }
    }
}
