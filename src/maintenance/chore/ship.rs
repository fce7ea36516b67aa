//! What follows a draft that nothing holds back, once its skill has earned it.

use super::labels;
use crate::maintenance::event::{Draft, Event, Id};
use crate::maintenance::fault::Fault;
use crate::maintenance::history::trust::Tier;
use crate::maintenance::outcome::{Ending, Outcome};
use crate::maintenance::shift::Shift;
use crate::text;

/// `None` leaves the draft in the queue. `tier` is the skill's before this run, so that no run vouches for itself.
pub fn if_allowed(shift: &Shift, id: Id, draft: &Draft, tier: Tier) -> Result<Option<Ending>, Fault> {
    match (tier, draft) {
        (Tier::Auto, Draft::Labels(proposal)) => {
            labels::apply(shift.site, proposal)?;
            shift.site.log.record(Event::Shipped { id, url: None })?;
            Ok(Some(Outcome::Shipped.because(format!("labelled {}", text::count(proposal.len(), "issue")))))
        }
        _ => Ok(None),
    }
}
