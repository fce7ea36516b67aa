//! The last seven days' spend, by day and by seat.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::clock::Day;
use crate::work::seat::{Charge, Spending, Usage, total_usd};

const DAYS: u32 = 7;

#[derive(Debug, Serialize)]
pub struct SpendAudit {
    pub today_usd: f64,
    pub week_usd: f64,
    /// Set aside for calls that have not ended. It counts against the budget.
    pub reserved_usd: f64,
    /// Oldest first.
    pub days: Vec<DaySpend>,
    pub seats: Vec<SeatSpend>,
}

#[derive(Debug, Serialize)]
pub struct DaySpend {
    pub day: String,
    pub usd: f64,
    pub seats: Vec<SeatSpend>,
}

#[derive(Debug, Serialize)]
pub struct SeatSpend {
    pub seat: String,
    pub calls: usize,
    #[serde(flatten)]
    pub usage: Usage,
}

impl SpendAudit {
    pub fn of(spending: &Spending, today: Day) -> Self {
        let seats = |first: Day, last: Day| {
            by_seat(spending.charges.iter().filter(|charge| (first..=last).contains(&charge.at.day())))
        };
        let day = |day: Day| DaySpend { day: day.to_string(), usd: spending.usd_on(day), seats: seats(day, day) };
        let days: Vec<DaySpend> = (0..DAYS).rev().map(|ago| day(today.minus(ago))).collect();
        Self {
            today_usd: spending.usd_on(today),
            week_usd: days.iter().fold(0.0, |sum, day| sum + day.usd),
            reserved_usd: total_usd(spending.open.values()),
            seats: seats(today.minus(DAYS - 1), today),
            days,
        }
    }
}

/// Each seat's charges added up, under its latest model.
fn by_seat<'a>(charges: impl Iterator<Item = &'a Charge>) -> Vec<SeatSpend> {
    let mut seats = BTreeMap::<&str, (usize, Usage)>::new();
    for Charge { seat, usage, .. } in charges {
        let (calls, sum) = seats.entry(seat).or_default();
        *calls += 1;
        sum.model.clone_from(&usage.model);
        sum.usd += usage.usd;
        sum.estimated |= usage.estimated;
        sum.tokens = sum.tokens.plus(usage.tokens);
    }
    seats.into_iter().map(|(seat, (calls, usage))| SeatSpend { seat: seat.to_owned(), calls, usage }).collect()
}
