//! `hookbin loop audit`.

use std::fmt;

use crate::cli::style;
use crate::clock::Time;
use crate::error::Result;
use crate::text;
use crate::upkeep::{DaySpend, LoopView, SeatSpend, SpendAudit};

pub fn run(view: &LoopView) -> Result<SpendAudit> {
    Ok(SpendAudit::of(&view.history.spending, Time::now().day()))
}

impl fmt::Display for SpendAudit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.seats.is_empty() {
            let heading = ["SEAT", "MODEL", "CALLS", "INPUT", "CACHED", "OUTPUT", "THINKING", "COST"].map(style::dim);
            style::table(f, [heading].into_iter().chain(self.seats.iter().map(seat_row)))?;
            writeln!(f)?;
            style::table(f, self.days.iter().map(day_row))?;
            writeln!(f)?;
        }
        let today = style::strong(format!("${:.2}", self.today_usd));
        writeln!(f, "{today} today, ${:.2} in seven days.", self.week_usd)?;
        if self.reserved_usd > 0.0 {
            writeln!(f, "${:.2} more is reserved for a call that has not ended.", self.reserved_usd)?;
        }
        if self.seats.iter().any(|row| row.usage.estimated) {
            writeln!(f, "{}", style::dim("~ includes an estimate."))?;
        }
        Ok(())
    }
}

fn seat_row(SeatSpend { seat, calls, usage }: &SeatSpend) -> [String; 8] {
    let tokens = usage.tokens;
    let [input, cached, output, thinking] =
        [tokens.input.saturating_add(tokens.cache_write), tokens.cache_read, tokens.output, tokens.thinking]
            .map(|count| count.to_string());
    let cost = format!("{}${:.2}", if usage.estimated { "~" } else { "" }, usage.usd);
    [text::line(seat, 24), text::line(&usage.model, 40), calls.to_string(), input, cached, output, thinking, cost]
}

fn day_row(DaySpend { day, usd, seats }: &DaySpend) -> [String; 3] {
    let parts: Vec<String> =
        seats.iter().map(|row| format!("{} ${:.2}", text::line(&row.seat, 24), row.usage.usd)).collect();
    [day.clone(), format!("${usd:.2}"), if parts.is_empty() { String::new() } else { style::dim(parts.join(" · ")) }]
}
