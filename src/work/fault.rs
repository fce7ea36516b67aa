//! A fault of the machinery. It stops the work, and costs neither a skill its trust nor a task its try.

use super::checks;
use super::seat::SeatFailure;

#[derive(Debug, thiserror::Error)]
#[error("{}{failure}", seat.as_ref().map(|seat| format!("{seat}: ")).unwrap_or_default())]
pub struct Fault {
    /// The seat that was being asked, if one was.
    pub seat: Option<String>,
    pub failure: SeatFailure,
}

impl Fault {
    /// The next step, where there is more to say than the cause.
    pub fn hint(&self) -> Option<&str> {
        let is_disk_full = checks::tells_of_a_full_disk(&self.failure.to_string());
        if is_disk_full { Some("Free some disk space and try again.") } else { self.failure.hint() }
    }
}

impl<Cause: Into<SeatFailure>> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { seat: None, failure: cause.into() }
    }
}
