//! The formats that many tools share, or that need code.

mod checkers;
mod general;
pub mod go;
pub mod javascript;
pub mod jvm;
pub mod python;
pub mod rust;
pub mod xunit;

pub use self::general::IDLE_MAKE;
use super::Mark::*;
use super::counts::Counts;
use super::tally::Runs;
use super::text::{before, capture, fits, fits_any, is_number, number, numbered, split, starts_with_digit};
use super::{OutputFormat, untimed};

/// The formats that no record names.
pub fn built_in() -> impl Iterator<Item = OutputFormat> {
    [checkers::FORMATS, general::FORMATS].into_iter().flatten().copied()
}
