//! The last seven days' spend, by day and by seat.

use serde::Serialize;

use crate::clock::Day;
use crate::seat::{Spending, Usage};

const DAYS: u32 = 7;

#[derive(Debug, Serialize)]
pub struct Audit {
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

impl Audit {
    pub fn of(spending: &Spending, today: Day) -> Self {
        let seats = |first: Day, last: Day| -> Vec<SeatSpend> {
            let charges = spending.charges.iter().filter(|charge| (first..=last).contains(&charge.at.day()));
            let part = Spending { charges: charges.cloned().collect(), ..Spending::default() };
            let calls = |seat: &str| part.charges.iter().filter(|charge| charge.seat == seat).count();
            let row = |(seat, usage): (&str, Usage)| SeatSpend { seat: seat.to_owned(), calls: calls(seat), usage };
            part.by_seat(|_| true).into_iter().map(row).collect()
        };
        let day = |day: Day| DaySpend { day: day.to_string(), usd: spending.usd_on(day), seats: seats(day, day) };
        let days: Vec<DaySpend> = (0..DAYS).rev().map(|ago| day(today.minus(ago))).collect();
        Self {
            today_usd: spending.usd_on(today),
            week_usd: days.iter().fold(0.0, |sum, day| sum + day.usd),
            reserved_usd: spending.open.values().fold(0.0, |sum, charge| sum + charge.usage.usd),
            seats: seats(today.minus(DAYS - 1), today),
            days,
        }
    }
}
