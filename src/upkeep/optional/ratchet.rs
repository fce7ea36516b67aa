//! The ratchet improves one measured number. A try is kept only if it is better and passes every judge.

use serde::Serialize;

use super::metric::Metric;
use crate::error::{Error, Result};
use crate::upkeep::chore::{self, judge};
use crate::upkeep::goal::add;
use crate::upkeep::tick::route;
use crate::upkeep::{
    AlertKind, Attempt, Chore, ChoreRuling, ChoreRun, ChoreWork, LoopSession, Order, TickEnding, TickOutcome,
    TickReport, alert, prompt,
};
use crate::work::prompt::{data, list, section};
use crate::work::{Fault, Watcher};
use crate::{shell, text};

pub(super) const SKILL: &str = "ratchet";
/// It stops after this many tries in a row with no gain.
const PATIENCE: usize = 3;

#[derive(Debug, clap::Args)]
pub struct RatchetOptions {
    #[command(flatten)]
    metric: Metric,
    /// Stop once the number is this good
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    target: Option<f64>,
    /// Stop after this many tries, even if they still gain
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    tries: u16,
}

#[derive(Debug, Default, Serialize)]
pub struct Ratchet {
    pub start: Option<f64>,
    pub best: Option<f64>,
    pub tries: Vec<RatchetTry>,
    /// The command that makes the result a standing goal.
    pub goal: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct RatchetTry {
    pub value: Option<f64>,
    /// Why it was thrown away.
    pub reverted: Option<String>,
}

/// The best work so far, which the next try starts from.
struct BestSoFar<'a> {
    session: &'a LoopSession<'a>,
    order: &'a Order,
    metric: &'a Metric,
    commit: String,
    value: f64,
    /// The last run that passed, or with none, the last that was judged.
    run: Option<ChoreRun>,
    tries: Vec<RatchetTry>,
}

/// The only error is a name or a line that no goal could have.
pub fn run(mut options: RatchetOptions, watcher: &dyn Watcher) -> Result<(TickReport, Ratchet)> {
    add::valid_name(&options.metric.name)?;
    options.metric.measure = add::valid_line(&options.metric.measure)?.to_owned();
    let mut ratchet = Ratchet::default();
    Ok((super::in_a_session(watcher, |session| improve(session, &options, &mut ratchet)), ratchet))
}

fn improve(session: &LoopSession, options: &RatchetOptions, ratchet: &mut Ratchet) -> Result<TickEnding, Fault> {
    let (repo, metric, base) = (session.repo, &options.metric, &session.repo.base.commit);
    session.checks()?;
    let start = metric.read(session, base)?;
    (ratchet.start, ratchet.best) = (Some(start), Some(start));
    if options.is_met_by(start) {
        return Ok(TickOutcome::Quiet.because(format!("{} is {start}, which meets the target", metric.name)));
    }
    let order = order(metric, start);
    if let Some(why) = route::already_handled(repo, &repo.log.history()?, &order.item)? {
        return Ok(TickOutcome::Quiet.because(why));
    }
    session.may_spend()?;
    session.baseline()?;
    let chore @ Chore { id, order, .. } = &chore::open(repo, order)?;
    let unchanged = ChoreRun::of(base, ChoreWork::Tree(repo.store.tree_of(base)?));
    let mut best =
        BestSoFar { session, order, metric, commit: base.clone(), value: start, run: None, tries: Vec::new() };
    // A fault, such as a spent budget, ends the tries and loses none of their gains.
    let fault = best.until_stuck(options).err().map(|fault| session.give_up(fault));
    let BestSoFar { value, run, tries, .. } = best;
    (ratchet.best, ratchet.tries) = (Some(value), tries);
    let last = ratchet.tries.last().and_then(|last| last.reverted.as_deref()).unwrap_or_default();
    let run = run.unwrap_or(unchanged.ruled(ChoreRuling::Void(format!("no try gained anything; the last: {last}"))));
    if run.ruling != ChoreRuling::Passed {
        return fault.map_or_else(|| chore::settle(session, chore, run), Ok);
    }
    let ending = chore::settle(session, chore, run)?;
    if repo.log.chore(*id)?.draft.is_some() {
        let goal = format!("hookbin loop goals add {} {}", metric.name, shell::quote(&metric.predicate(value)));
        let proposal = format!("Once draft {id} is merged, keep {} at {value} with: {goal}", metric.name);
        alert::raise(repo, AlertKind::Proposal, &proposal)?;
        ratchet.goal = Some(goal);
    }
    Ok(fault.unwrap_or(ending).about(*id))
}

fn order(metric: &Metric, start: f64) -> Order {
    let Metric { name, measure, .. } = metric;
    let spec = format!("{} {name} from {start}. It is the number that this prints: {measure}", metric.verb());
    let done_when = [
        format!("the number is better than {start}, by any amount"),
        "the gain is real: what is measured has improved, and is not hidden from the measurement".to_owned(),
        "nothing else behaves differently".to_owned(),
    ];
    Order::new(SKILL, &format!("{name} from {start}"), &spec, &done_when)
}

impl RatchetOptions {
    fn is_met_by(&self, value: f64) -> bool {
        self.target.is_some_and(|target| !self.metric.beats(target, value))
    }
}

impl BestSoFar<'_> {
    fn until_stuck(&mut self, options: &RatchetOptions) -> Result<(), Fault> {
        while self.tries.len() < options.tries.into() && self.misses() < PATIENCE && !options.is_met_by(self.value) {
            let tried = self.try_once()?;
            self.tries.push(tried);
        }
        Ok(())
    }

    fn misses(&self) -> usize {
        self.tries.iter().rev().take_while(|tried| tried.reverted.is_some()).count()
    }

    fn try_once(&mut self) -> Result<RatchetTry, Fault> {
        let (session, metric, base) = (self.session, self.metric, &self.session.repo.base.commit);
        let revert = |value, why: String| Ok(RatchetTry { value, reverted: Some(text::excerpt(&why, 400)) });
        let tree = match self.work()? {
            Attempt::Done(tree) if tree != session.repo.store.tree_of(&self.commit)? => tree,
            Attempt::Done(_) => return revert(None, "the worker changed nothing".to_owned()),
            Attempt::Blocked(why) => return revert(None, format!("the worker is blocked: {why}")),
        };
        let commit = session.repo.store.commit(&tree, &[base], "A try of the ratchet")?;
        let value = match metric.read(session, &commit) {
            Ok(value) => value,
            Err(error @ (Error::Cannot { .. } | Error::TimedOut { .. })) => return revert(None, error.to_string()),
            Err(error) => return Err(error.into()),
        };
        if !metric.beats(value, self.value) {
            return revert(Some(value), format!("{value} is no better than {}", self.value));
        }
        let run = judge::tree(session, self.order, &tree)?;
        let reverted = run.ruling.failure().map(|why| text::excerpt(why, 400));
        if reverted.is_none() {
            (self.commit, self.value) = (commit, value);
        }
        if reverted.is_none() || self.commit == *base {
            self.run = Some(run);
        }
        Ok(RatchetTry { value: Some(value), reverted })
    }

    fn work(&self) -> Result<Attempt<String>, Fault> {
        let reverted = self.tries.iter().filter_map(|tried| tried.reverted.as_ref());
        let task = section("The order", self.order)
            + &section("The number to beat", self.value)
            + &data("Why earlier tries were thrown away", list(reverted));
        chore::edit(self.session, prompt::RATCHET, &self.commit, task, std::slice::from_ref(&self.metric.measure))
    }
}
