//! `hookbin loop retro`, `ratchet` and `spar`. Each ends as a tick does, after what it has to add.

use std::fmt;

use serde::Serialize;

use super::stages::Stages;
use super::tick::Tick;
use crate::cli::output::Report;
use crate::cli::style;
use crate::error::{Exit, Result};
use crate::upkeep::goal::add::{valid_line, valid_name};
use crate::upkeep::optional::metric::{Direction, Metric};
use crate::upkeep::optional::ratchet::{self, Options, Ratchet, Try};
use crate::upkeep::optional::retro::{self, Retro};
use crate::upkeep::optional::spar;

#[derive(Debug, clap::Args)]
pub struct RatchetArgs {
    /// What to call the number, such as `lint-warnings`
    name: String,
    /// One shell line whose last line on stdout starts with the number
    measure: String,
    /// Which way is better
    #[arg(long, value_enum, default_value = "lower")]
    better: Direction,
    /// Stop once the number is this good
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    target: Option<f64>,
    /// Stop after this many tries, even if they still gain
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    tries: u16,
}

#[derive(Debug, clap::Args)]
pub struct SparArgs {
    /// Show the breaker at most this many of the commits since the last spar
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    commits: u16,
}

#[derive(Debug, Serialize)]
pub struct Ended<T> {
    #[serde(flatten)]
    tick: Tick,
    #[serde(flatten)]
    details: T,
}

pub fn retro() -> Ended<Retro> {
    let stages = Stages::new();
    let (ticked, details) = retro::run(&stages);
    Ended { tick: Tick::new(ticked, stages), details }
}

pub fn ratchet(RatchetArgs { name, measure, better, target, tries }: RatchetArgs) -> Result<Ended<Ratchet>> {
    let metric = Metric { name: valid_name(&name)?.to_owned(), measure: valid_line(&measure)?.to_owned(), better };
    let stages = Stages::new();
    let (ticked, details) = ratchet::run(&Options { metric, target, most_tries: tries.into() }, &stages);
    Ok(Ended { tick: Tick::new(ticked, stages), details })
}

pub fn spar(SparArgs { commits }: SparArgs) -> Tick {
    let stages = Stages::new();
    Tick::new(spar::run(commits.into(), &stages), stages)
}

impl<T: Serialize> Report for Ended<T>
where
    Self: fmt::Display,
{
    fn exit(&self) -> Exit {
        self.tick.exit()
    }
}

impl fmt::Display for Ended<Retro> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.details.proposals.iter().try_for_each(|proposal| writeln!(f, "{} {proposal}", style::strong("•")))?;
        self.tick.fmt(f)
    }
}

impl fmt::Display for Ended<Ratchet> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ratchet { start, tries, goal, .. } = &self.details;
        let number = |value: Option<f64>| value.map_or("-".to_owned(), |value| value.to_string());
        let row = |(Try { value, reverted }, nth): (&Try, usize)| {
            let fate =
                reverted.as_ref().map_or(style::good("kept"), |why| format!("{} {why}", style::caution("reverted:")));
            [format!("try {nth}"), number(*value), fate]
        };
        if !tries.is_empty() {
            let start = ["start".to_owned(), number(*start), String::new()];
            style::table(f, [start].into_iter().chain(tries.iter().zip(1..).map(row)))?;
        }
        self.tick.fmt(f)?;
        goal.iter().try_for_each(|goal| writeln!(f, "\nOnce it is merged, this keeps the gain:\n  {goal}"))
    }
}
