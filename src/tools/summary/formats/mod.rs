//! The formats that many tools share, or that need code.

mod checkers;
mod general;
mod go;
mod javascript;
mod jvm;
mod python;
mod rust;
mod xunit;

pub use self::general::IDLE_MAKE;
use super::Mark::*;
use super::counts::Counts;
use super::tally::Runs;
use super::text::{before, capture, fits, fits_any, is_number, number, numbered, split, starts_with_digit};
use super::{Format, untimed};

/// Where two formats name a failed test on the same line, the earlier one counts.
pub fn built_in() -> impl Iterator<Item = Format> {
    let runners = [rust::FORMATS, python::FORMATS, go::FORMATS, javascript::FORMATS, jvm::FORMATS, xunit::FORMATS];
    runners.into_iter().chain([checkers::FORMATS, general::FORMATS]).flatten().copied()
}
