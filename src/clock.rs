//! Time and the calendar. chrono stays inside this module.

use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Datelike, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Weekday};
use serde::{Deserialize, Serialize};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Milliseconds since the Unix epoch. It displays as RFC 3339 in the local zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub i64);

/// A day in the local zone. It displays as `2026-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(NaiveDate);

impl Time {
    /// `HOOKBIN_NOW` fixes the clock, so that tests can live through a month.
    pub fn now() -> Self {
        let fixed = std::env::var("HOOKBIN_NOW").ok().and_then(|text| Self::parse(&text));
        fixed.unwrap_or_else(|| SystemTime::now().into())
    }

    /// Reads ISO 8601: a date, with or without a time. With no offset it is local.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase().replacen(' ', "T", 1);
        if let Ok(time) = DateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M:%S%.f%#z") {
            return Some(Self(time.timestamp_millis()));
        }
        let with_time = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
            .iter()
            .find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok());
        let naive = with_time.or_else(|| Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN)))?;
        Some(Self(Local.from_local_datetime(&naive).earliest()?.timestamp_millis()))
    }

    /// For serde, where people read the JSON.
    pub fn as_text<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }

    pub fn day(self) -> Day {
        Day(self.local().date_naive())
    }

    /// `2026-01-31 07:00:00`, for tables and logs.
    pub fn brief(self) -> impl fmt::Display {
        self.local().format("%Y-%m-%d %H:%M:%S")
    }

    fn local(self) -> DateTime<Local> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default().with_timezone(&Local)
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().try_into().unwrap_or(i64::MAX))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.local().format("%Y-%m-%dT%H:%M:%S%:z").fmt(f)
    }
}

impl Day {
    pub fn is_weekday(self) -> bool {
        !matches!(self.0.weekday(), Weekday::Sat | Weekday::Sun)
    }

    /// `Sat 31`.
    pub fn short(self) -> impl fmt::Display {
        self.0.format("%a %d")
    }

    /// The Monday of its week.
    pub fn monday(self) -> Self {
        self.minus(self.0.weekday().num_days_from_monday())
    }

    pub fn minus(self, days: u32) -> Self {
        Self(self.0.checked_sub_days(chrono::Days::new(days.into())).unwrap_or(NaiveDate::MIN))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_are_read_in_every_spelling() {
        let spellings = [
            "2026-01-31T07:00:00Z",
            "2026-01-31T07:00:00+0000",
            "2026-01-31 07:00:00+00:00",
            "2026-01-31T16:00:00+09:00",
        ];
        for text in spellings {
            assert_eq!(Time::parse(text), Some(Time(1_769_842_800_000)), "{text}");
        }
        assert_eq!(Time::parse("31/01/2026"), None);
    }

    #[test]
    fn a_bare_date_is_a_local_day() {
        assert_eq!(Time::parse("2026-03-01").unwrap().day().minus(1).to_string(), "2026-02-28");
    }
}
