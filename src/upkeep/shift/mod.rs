//! The right to spend and work on a site. Every model call of the loop is made through it.

pub mod fault;
pub mod workshop;

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use super::alert;
use super::event::Event;
use super::outcome::Ending;
use super::site::LoopRepo;
use super::{chore, prompt};
use crate::clock::Time;
use crate::config::Seat;
use crate::error::{At, Result};
use crate::folders;
use crate::journal::{Lock, write_whole};
use crate::process::{self, Mark};
use crate::work::seat::{self, Answer, Budget, Call, Failure, Period, Tools};
use crate::work::workbench::watch::{Step, Watcher};
use fault::Fault;
use workshop::Workshop;

pub struct LoopSession<'a> {
    pub site: &'a LoopRepo,
    pub watcher: &'a dyn Watcher,
    pub workshop: Workshop<'a>,
    budget: Budget<'a, Event>,
    spent_usd: Cell<f64>,
}

/// What to ask of a seat.
pub struct Question<'a> {
    pub seat: Seat,
    pub instructions: prompt::Instructions,
    /// `None` for a seat that has no tools, which runs in an empty folder.
    pub place: Option<(&'a Path, Tools<'a>)>,
    pub prompt: &'a str,
}

/// An answer that can be summed up for whoever is watching.
pub trait Gist: Answer {
    /// Whether it is good news, and one line about it.
    fn gist(&self) -> (bool, String);
}

impl<'a> LoopSession<'a> {
    /// Starts a shift, and first cleans up after one that died. The lock is [`super::log::Log::try_lock`]'s.
    pub fn begin(site: &'a LoopRepo, _lock: &'a Lock, watcher: &'a dyn Watcher) -> Result<Self> {
        let budget = Budget::new(&site.log.journal, site.settings.upkeep.daily_budget_usd, Period::Today);
        let workshop = Workshop::unattended(site, watcher)?;
        let shift = Self { site, watcher, workshop, budget, spent_usd: Cell::new(0.0) };
        shift.recover()?;
        Ok(shift)
    }

    /// A shift that only runs checks, beside whoever holds the lock. It has no budget and cleans up after nobody.
    pub fn unpaid(site: &'a LoopRepo, watcher: &'a dyn Watcher) -> Result<Self> {
        let budget = Budget::new(&site.log.journal, 0.0, Period::Today);
        Ok(Self { site, watcher, workshop: Workshop::open(site, watcher)?, budget, spent_usd: Cell::new(0.0) })
    }

    fn recover(&self) -> Result<()> {
        let marks = self.site.log.repository.state_dir().join("loop.mark");
        let last: Option<Mark> = fs::read(&marks).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        last.inspect(Mark::kill_all);
        write_whole(&marks, &serde_json::to_vec(&self.workshop.mark).unwrap_or_default())?;

        for charge in self.budget.recover()? {
            let (seat, usd) = (charge.seat, charge.usage.usd);
            self.watcher
                .warn(&format!("the last run died with its {seat} at work; its reserved ${usd:.2} counts as spent"));
        }
        self.site.store.remove_leftovers()?;
        for id in chore::draft::finish_interrupted(self.site)? {
            self.watcher.warn(&format!("the last run died before it made draft {id}, which is now in the queue"));
        }
        Ok(())
    }

    /// Fails if no model may be called now: the budget is spent, a usage limit holds, or there is no `claude`.
    pub fn may_spend(&self) -> Result<(), Fault> {
        self.budget.left()??;
        if let Some(until) = self.site.log.history()?.limited_until.filter(|&until| Time::now() < until) {
            return Err(Failure::UsageLimit { resets: Some(until) }.into());
        }
        Ok(seat::program().map(drop)?)
    }

    pub fn ask<A: Gist>(&self, Question { seat, instructions, place, prompt }: &Question) -> Result<A, Fault> {
        let (folder, tools) = match place {
            Some((folder, tools)) => (folder.to_path_buf(), *tools),
            None => (empty_folder()?, Tools::None),
        };
        let standing = &prompt::standing(&self.site.rulebook, *instructions);
        self.watcher.begin(&seat.name, &seat.model);
        let reply = self.budget.call::<A>(Call { seat, folder: &folder, tools, standing, prompt })?;
        self.spent_usd.set(self.spent_usd() + reply.usage.usd);

        let (ok, note) = reply.outcome.as_ref().map_or_else(|failure| (false, failure.to_string()), A::gist);
        self.watcher.end(Step { cost_usd: Some(reply.usage.usd), ..Step::new(&seat.name, ok, &note, reply.took) });
        if let Some(calls) = reply.denials(&folder) {
            self.watcher.warn(&format!("the {} was denied: {calls}", seat.name));
        }
        reply.outcome.map_err(|failure| Fault::Seat { seat: seat.name.clone(), failure })
    }

    /// What this shift's calls have cost.
    pub fn spent_usd(&self) -> f64 {
        self.spent_usd.get()
    }

    /// How the shift ends. A fault raises its alert, and a usage limit is remembered.
    pub fn conclude(&self, result: Result<Ending, Fault>) -> Ending {
        result.unwrap_or_else(|fault| {
            process::acknowledge_interrupt();
            if let Err(error) = self.remember(&fault) {
                self.watcher.warn(&error.explained());
            }
            fault.ending()
        })
    }

    fn remember(&self, fault: &Fault) -> Result<()> {
        if let Some(&Failure::UsageLimit { resets: Some(until) }) = fault.failure() {
            self.site.log.record(Event::UsageLimited { until })?;
        }
        fault.alert().map_or(Ok(()), |(kind, text)| alert::raise(self.site, kind, &text))
    }
}

/// Always the same one, since the host names it in the part of the prompt that caches.
fn empty_folder() -> Result<PathBuf> {
    let folder = folders::cache()?.join("empty");
    process::create_private_dir(&folder).at("create", &folder).map(|()| folder)
}
