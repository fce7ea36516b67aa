//! What calls cost, as events in the caller's journal and a fold over them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Denial, Usage};
use crate::clock::{Day, Time};
use crate::journal::{JournalEvent, Record};
use crate::process::ProcessMark;

/// A journal holds these as one variant of its own events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spend {
    /// Written before the call starts. Every process of the call carries `call`.
    Reserved { call: ProcessMark, seat: String, model: String, usd: f64 },
    /// `call` is `None` for spend that was never reserved, such as an import.
    Settled {
        call: Option<ProcessMark>,
        seat: String,
        usage: Usage,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        denied: Vec<Denial>,
    },
}

/// The events of a journal that records spend.
pub trait Metered: JournalEvent {
    fn of_spend(spend: Spend) -> Self;
    fn spend(&self) -> Option<&Spend>;
}

/// One call's cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Charge {
    /// When the call started.
    pub at: Time,
    pub seat: String,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub struct Spending {
    /// Settled calls, in the order of settling.
    pub charges: Vec<Charge>,
    /// Calls that are running, or whose run died, each at its whole reservation.
    pub open: BTreeMap<ProcessMark, Charge>,
    /// The tool calls that each seat was denied.
    pub denied: BTreeMap<String, Vec<Denial>>,
}

impl Spending {
    pub fn of<'a, E: Metered + 'a>(records: impl IntoIterator<Item = &'a Record<E>>) -> Self {
        let mut spending = Self::default();
        for record in records {
            record.event.spend().into_iter().for_each(|spend| spending.apply(record.at, spend));
        }
        spending
    }

    pub fn apply(&mut self, at: Time, spend: &Spend) {
        match spend {
            Spend::Reserved { call, seat, model, usd } => {
                let usage = Usage { model: model.clone(), usd: *usd, estimated: true, ..Usage::default() };
                self.open.insert(call.clone(), Charge { at, seat: seat.clone(), usage });
            }
            Spend::Settled { call, seat, usage, denied } => {
                // Yesterday's dead call is not charged to the day that clears it away.
                let at = call.as_ref().and_then(|call| self.open.remove(call)).map_or(at, |reserved| reserved.at);
                self.charges.push(Charge { at, seat: seat.clone(), usage: usage.clone() });
                self.denied.entry(seat.clone()).or_default().extend(denied.iter().cloned());
            }
        }
    }

    /// What was settled for calls that started on `day`.
    pub fn usd_on(&self, day: Day) -> f64 {
        total_usd(self.charges.iter().filter(|charge| charge.at.day() == day))
    }
}

/// Not `sum`, whose total of nothing prints as `-0.00`.
pub fn total_usd<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> f64 {
    charges.into_iter().fold(0.0, |sum, charge| sum + charge.usage.usd)
}
