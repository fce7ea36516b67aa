//! Weakening in what runs the checks.
use super::{Edit, Weakening};
pub fn concerns(_: &str) -> bool { false }
pub fn find(_: &[&Edit]) -> Vec<Weakening> { Vec::new() }
