//! The `[seats]` table: which model sits where, for how long, and who pays.

use std::env;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seats {
    pub billing: Billing,
    /// How long one call may take.
    #[default = 900]
    pub timeout_secs: u64,
    /// How long a call may stay silent while none of its tools is running.
    #[default = 300]
    pub idle_secs: u64,
    triage: SeatTable,
    voter2: SeatTable,
    voter3: SeatTable,
    conductor: SeatTable,
    worker: SeatTable,
    verifier: SeatTable,
}

/// `[seats.NAME]`. What it leaves out is the role's default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SeatTable {
    model: Option<String>,
    effort: Option<Effort>,
    cap_usd: Option<f64>,
    fallback: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Billing {
    /// Claude Code's own login. An API key in the environment is kept from the seat.
    #[default]
    Subscription,
    ApiKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

/// The seats that have a table of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatRole {
    Triage,
    Conductor,
    Worker,
    Verifier,
}

/// One seat with every setting decided. Derive others from it: `Seat { name, model, ..seats.seat(Role::Worker) }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// What its spend is recorded under.
    pub name: String,
    pub model: String,
    /// `None` leaves it to Claude Code.
    pub effort: Option<Effort>,
    pub cap_usd: f64,
    /// Models that may answer in place of `model`.
    pub fallback: Vec<String>,
    pub billing: Billing,
    pub timeout: Duration,
    pub idle: Duration,
}

impl Seats {
    /// The role's defaults, under its table, under the environment.
    pub fn seat(&self, role: SeatRole) -> Seat {
        self.seat_given(role, |name| env::var(name).ok())
    }

    /// A quorum: triage, and two more that have its settings wherever they have none of their own.
    pub fn voters(&self) -> [Seat; 3] {
        let triage = self.seat(SeatRole::Triage);
        let voter = |name: &str, table: &SeatTable| {
            table.over(Seat { name: name.to_owned(), ..triage.clone() }, env::var(name.to_uppercase()))
        };
        [triage.clone(), voter("voter2", &self.voter2), voter("voter3", &self.voter3)]
    }

    fn seat_given(&self, role: SeatRole, variable: impl Fn(&str) -> Option<String>) -> Seat {
        // The caps add up to less than the default budget of a day.
        let (name, table, model, effort, cap_usd, variables): (_, _, _, _, _, &[&str]) = match role {
            SeatRole::Triage => ("triage", &self.triage, "sonnet", None, 0.25, &["CHEAP"]),
            SeatRole::Conductor => {
                ("conductor", &self.conductor, "opus", Some(Effort::Xhigh), 1.5, &["CONDUCTOR_MODEL"])
            }
            SeatRole::Worker => ("worker", &self.worker, "sonnet", None, 2.0, &["WORKER_MODEL", "WORKER"]),
            SeatRole::Verifier => {
                ("verifier", &self.verifier, "opus", Some(Effort::High), 1.0, &["VERIFIER_MODEL", "CONDUCTOR_MODEL"])
            }
        };
        let (name, model, billing) = (name.to_owned(), model.to_owned(), self.billing);
        let [timeout, idle] = [self.timeout_secs, self.idle_secs].map(Duration::from_secs);
        let usual = Seat { name, model, effort, cap_usd, fallback: Vec::new(), billing, timeout, idle };
        table.over(usual, variables.iter().filter_map(|name| variable(name)))
    }
}

impl SeatTable {
    /// `usual` with what this table sets. The first of `models` that is not blank beats the table's own.
    fn over(&self, usual: Seat, models: impl IntoIterator<Item = String>) -> Seat {
        let model = models.into_iter().chain(self.model.clone()).find(|model| !model.trim().is_empty());
        Seat {
            model: model.map_or(usual.model, |model| model.trim().to_owned()),
            effort: self.effort.or(usual.effort),
            cap_usd: self.cap_usd.unwrap_or(usual.cap_usd),
            fallback: if self.fallback.is_empty() { usual.fallback } else { self.fallback.clone() },
            ..usual
        }
    }
}

impl SeatRole {
    pub const ALL: [Self; 4] = [Self::Triage, Self::Conductor, Self::Worker, Self::Verifier];
}

derive_display_from_serialize!(Effort);
derive_display_from_serialize!(Billing);

#[cfg(test)]
mod tests {
    use super::*;

    fn models(table: &str, variables: &[(&str, &str)]) -> [String; 4] {
        let seats: Seats = toml::from_str(table).unwrap();
        let variable = |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.to_string());
        SeatRole::ALL.map(|role| seats.seat_given(role, variable).model)
    }

    #[test]
    fn a_variable_beats_the_table_which_beats_the_default() {
        let table = "worker.model = 'haiku'\nverifier.model = 'sonnet'";
        assert_eq!(models(table, &[("WORKER", " ")]), ["sonnet", "opus", "haiku", "sonnet"]);
        assert_eq!(models(table, &[("CONDUCTOR_MODEL", "c"), ("WORKER", "w"), ("CHEAP", "t")]), ["t", "c", "w", "c"]);
        assert_eq!(models("", &[("CONDUCTOR_MODEL", "c"), ("VERIFIER_MODEL", "v")]), ["sonnet", "c", "sonnet", "v"]);
    }

    #[test]
    fn one_key_leaves_the_other_defaults_alone() {
        let seat = toml::from_str::<Seats>("conductor.cap_usd = 3").unwrap().seat(SeatRole::Conductor);
        assert_eq!((seat.cap_usd, seat.effort), (3.0, Some(Effort::Xhigh)));
    }
}
