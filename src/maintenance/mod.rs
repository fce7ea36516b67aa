//! `hookbin loop`: unattended upkeep.

pub mod contract;
pub mod signals;
