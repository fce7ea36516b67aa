//! What this chat's user has said about pushing, and which pushes they have let through.

use super::Chat;
use super::event::{Event, Prompt, Tag};
use crate::error::Result;
use crate::guard::PushConsent;
use crate::language::prompt::{self, Publishing};

const MOST_EVENTS: usize = 500;

impl Chat<'_> {
    /// A request stands until a turn has pushed. After that, the branches that it pushed stay open.
    pub(super) fn push_consent(&self) -> Result<PushConsent> {
        let (mut consent, mut is_earlier_turn, mut is_served) = (PushConsent::default(), false, false);
        for record in self.newest(&[Tag::Turn, Tag::Pushed])?.take(MOST_EVENTS) {
            match record.event {
                Event::Pushed { targets } => {
                    is_served |= is_earlier_turn;
                    consent.approved.extend(targets);
                }
                // Whatever was approved before a "don't push" is withdrawn. A push since was approved anew.
                Event::Turn(Prompt { publishing: Some(Publishing::Forbidden), .. }) => break,
                Event::Turn(Prompt { publishing, .. }) => {
                    consent.asked = consent.asked.or(publishing.filter(|_| !is_served));
                    is_earlier_turn = true;
                }
                _ => {}
            }
        }
        Ok(consent)
    }

    /// What the agent offered at the end of the last turn.
    pub(super) fn last_offer(&self) -> Result<Option<Publishing>> {
        Ok(match self.last(&[Tag::Turn, Tag::Offered])? {
            Some(Event::Offered { publishing }) => Some(publishing),
            _ => None,
        })
    }

    pub(super) fn note_offer(&self, answer: &str) -> Result<()> {
        prompt::offered(answer).map_or(Ok(()), |publishing| self.append(Event::Offered { publishing }))
    }
}
