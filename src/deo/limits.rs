//! The limits that the user's flags set on a run, in place of the settings'.

use serde::{Deserialize, Serialize};

use crate::error::Result;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, clap::Args)]
pub struct Limits {
    /// How many tasks may be under way at once [default: deo.jobs, 3]
    #[arg(long, short, value_name = "N", value_parser = jobs)]
    pub jobs: Option<usize>,
    /// What the whole run may spend [default: deo.budget_usd, 50]
    #[arg(long = "budget", value_name = "USD", value_parser = dollars)]
    pub budget_usd: Option<f64>,
    /// What one call may spend [default: deo.cap_usd, 8]
    #[arg(long = "cap", value_name = "USD", value_parser = dollars)]
    pub cap_usd: Option<f64>,
}

pub fn jobs(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&jobs| jobs > 0).ok_or("give a whole number, at least 1")
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok();
    amount.filter(|usd| (0.0..f64::INFINITY).contains(usd)).ok_or("give dollars, such as 20")
}
