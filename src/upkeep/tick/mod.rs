//! One tick: look at the repository, pick at most one chore, and see it through.

mod conduct;
mod look;
pub mod preflight;
pub mod route;
mod triage;

use serde::Serialize;

use super::alert::notify;
use super::alert::silence;
use super::chore::{self, Job};
use super::event::{Draft, Event};
use super::history::{History, State};
use super::log::Log;
use super::order::Order;
use super::outcome::{Ending, TickOutcome};
use super::shift::LoopSession;
use super::shift::fault::Fault;
use super::site::LoopRepo;
use super::{pause, review};
use crate::error::Result;
use crate::journal::Lock;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::Fetch;
use crate::{folders, process};
use conduct::Decision;
use route::Route;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Stop after the order, and neither work nor queue it.
    pub dry_run: bool,
    /// A scheduler started it, not a person.
    pub scheduled: bool,
}

#[derive(Debug, Serialize)]
pub struct Ticked {
    #[serde(flatten)]
    pub ending: Ending,
    pub order: Option<Order>,
    pub branch: Option<String>,
    pub cost_usd: f64,
    pub dry_run: bool,
}

/// Every way for it to go wrong is an outcome.
pub fn run(options: Options, watcher: &dyn Watcher) -> Ticked {
    let ticked = Ticked::under_lock(|log, lock, ticked| {
        ticked.dry_run = options.dry_run;
        attended(log, lock, options, watcher, ticked)
    });
    Ticked { dry_run: options.dry_run, ..ticked }
}

impl Ticked {
    /// Lets `work` fill one in, unless another run holds the lock.
    pub(super) fn under_lock(work: impl FnOnce(&Log, &Lock, &mut Self) -> Result<()>) -> Self {
        process::catch_interrupts();
        let ending = TickOutcome::Busy.because("another run of the loop is at work in this repository");
        let mut ticked = Self { ending, order: None, branch: None, cost_usd: 0.0, dry_run: false };
        let result = folders::current().and_then(|here| Log::unsynced(&here)).and_then(|log| {
            // Not `Log::here`: a tick that finds no git must still be recorded, and count towards a pause.
            log.follow(&log.known_settings().upkeep)?;
            let Some(lock) = log.try_lock()? else { return Ok(()) };
            work(&log, &lock, &mut ticked)?;
            if let Some(chore) = ticked.ending.id.map(|id| log.history()?.chore(id).cloned()).transpose()? {
                ticked.branch = chore.draft.as_ref().and_then(Draft::branch).map(str::to_owned);
                ticked.order = Some(chore.order);
            }
            Ok(())
        });
        if let Err(error) = result {
            ticked.ending = Fault::from(error).ending();
        }
        ticked
    }
}

/// A tick unless the loop is paused, and then whatever a person must be told.
fn attended(log: &Log, lock: &Lock, options: Options, watcher: &dyn Watcher, ticked: &mut Ticked) -> Result<()> {
    let mut before = log.history()?;
    if !options.scheduled {
        before = silence::notice(log, &before)?.unwrap_or(before);
    }
    if let Some(paused) = pause::ending(&before) {
        ticked.ending = paused;
    } else {
        recorded(log, lock, options, watcher, ticked)?;
        pause::after_errors(log)?.inspect(|notice| watcher.warn(notice));
    }
    notify::catch_up(log, before.next_id())?;
    notify::trouble(&log.history()?).inspect(|trouble| watcher.warn(trouble));
    Ok(())
}

/// Puts the tick's start and its end in the journal, whatever happens in between.
fn recorded(log: &Log, lock: &Lock, options: Options, watcher: &dyn Watcher, ticked: &mut Ticked) -> Result<()> {
    log.record(Event::TickStarted { dry_run: options.dry_run, scheduled: options.scheduled })?;
    let ending = LoopRepo::open(log.clone(), Fetch::First).and_then(|site| {
        let shift = LoopSession::begin(&site, lock, watcher)?;
        let ending = shift.conclude(stages(&shift, ticked));
        ticked.cost_usd = shift.spent_usd();
        Ok(ending)
    });
    ticked.ending = ending.unwrap_or_else(|error| Fault::from(error).ending());

    let Ending { outcome, reason, id, .. } = ticked.ending.clone();
    log.record(Event::TickEnded { outcome, reason, id, cost_usd: ticked.cost_usd })
}

fn stages(shift: &LoopSession, ticked: &mut Ticked) -> Result<Ending, Fault> {
    let site = shift.site;
    if let Err(error) = preflight::settings_are_committed(site, shift.watcher) {
        site.log.record(Event::NotSetUp)?;
        return Err(error.into());
    }
    if !ticked.dry_run {
        review::pulls::follow(site, shift.watcher)?;
        chore::ship::finish_interrupted(shift)?;
    }
    let checks = &shift.workshop.checks()?;
    shift.may_spend()?;

    let history = site.log.history()?;
    let (id, order, route) = match history.in_state(State::Cleared).next() {
        Some(cleared) => (Some(cleared.id), cleared.order.clone(), route::by_skill(site, &cleared.order)),
        None => match find_order(shift, &history)? {
            Found::Order(order, route) => (None, order, route),
            Found::Nothing(ending) => return Ok(ending),
        },
    };
    let order = &*ticked.order.insert(order);
    if ticked.dry_run {
        return Ok(TickOutcome::Queued.because(format!("nothing was kept; this order {route}")));
    }
    let id = id.map_or_else(|| chore::open(site, order), Ok)?;
    match route {
        Route::Work(skill) => chore::carry_out(shift, &Job { id, order, skill, checks }),
        Route::Queue(why) => Ok(chore::queue(site, id, &why)?),
    }
}

enum Found<'a> {
    Order(Order, Route<'a>),
    Nothing(Ending),
}

/// Each step costs more than the last, and any of them can find that there is nothing to do.
fn find_order<'a>(shift: &LoopSession<'a>, history: &History) -> Result<Found<'a>, Fault> {
    let site = shift.site;
    let view = look::around(shift, history)?;
    let nothing = |why: &str| Ok(Found::Nothing(view.found_nothing(site, why)?));
    if !view.is_new {
        return nothing("nothing is new");
    }
    let Some(findings) = triage::findings(shift, &view, history)? else {
        return nothing("triage found nothing to do");
    };
    let (order, doubt) = match conduct::decide(shift, &view, history, &findings)? {
        Decision::Execute(order) => (order, None),
        Decision::Queue(order, why) => (order, Some(why)),
        Decision::Stop(why) => return nothing(&why),
    };
    if let Some(why) = route::already_handled(site, history, &order.item)? {
        return nothing(&why);
    }
    let doubt = doubt.or_else(|| chore::standoff::over(history, &order.item));
    let route = doubt.map_or_else(|| route::by_skill(site, &order), Route::Queue);
    Ok(Found::Order(order, route))
}
