//! The ratchet improves one measured number. A try is kept only if it is better and passes every judge.

use serde::Serialize;

use super::metric::Metric;
use crate::error::Error;
use crate::redact::redact;
use crate::upkeep::alert::{self, Kind};
use crate::upkeep::chore::work::{self, Brief};
use crate::upkeep::chore::{self, Attempt, Baseline, Job};
use crate::upkeep::order::Order;
use crate::upkeep::outcome::{Ending, TickOutcome};
use crate::upkeep::prompt;
use crate::upkeep::run::{Ruling, Run, Work};
use crate::upkeep::shift::LoopSession;
use crate::upkeep::shift::fault::Fault;
use crate::upkeep::tick::{Ticked, route};
use crate::work::workbench::watch::Watcher;
use crate::{shell, text};

pub(super) const SKILL: &str = "ratchet";
/// It stops after this many tries in a row with no gain.
const PATIENCE: usize = 3;

#[derive(Clone, Debug)]
pub struct Options {
    pub metric: Metric,
    /// Good enough to stop at.
    pub target: Option<f64>,
    pub most_tries: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Ratchet {
    pub start: Option<f64>,
    pub best: Option<f64>,
    pub tries: Vec<Try>,
    /// The command that makes the result a standing goal.
    pub goal: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Try {
    pub value: Option<f64>,
    /// Why it was thrown away.
    pub reverted: Option<String>,
}

/// The best work so far, which the next try starts from.
struct Climb<'a> {
    shift: &'a LoopSession<'a>,
    job: &'a Job<'a>,
    options: &'a Options,
    baseline: &'a Baseline,
    commit: String,
    value: f64,
    /// The last run that passed, or with none, the last that was judged.
    run: Option<Run>,
    tries: Vec<Try>,
}

pub fn run(options: &Options, watcher: &dyn Watcher) -> (Ticked, Ratchet) {
    let mut ratchet = Ratchet::default();
    (super::in_a_shift(watcher, |shift| improve(shift, options, &mut ratchet)), ratchet)
}

fn improve(shift: &LoopSession, options: &Options, ratchet: &mut Ratchet) -> Result<Ending, Fault> {
    let (site, metric) = (shift.site, &options.metric);
    let checks = &shift.workshop.checks()?;
    let start = metric.read(shift, &site.base.commit)?;
    (ratchet.start, ratchet.best) = (Some(start), Some(start));
    if options.is_met_by(start) {
        return Ok(TickOutcome::Quiet.because(format!("{} is {start}, which meets the target", metric.name)));
    }
    let order = order(metric, start);
    if let Some(why) = route::already_handled(site, &site.log.history()?, &order.item)? {
        return Ok(TickOutcome::Quiet.because(why));
    }
    shift.may_spend()?;
    let baseline = &Baseline::learn(shift, checks)?;
    super::with_job(shift, &order, checks, |job| {
        let commit = baseline.commit.clone();
        let mut climb = Climb { shift, job, options, baseline, commit, value: start, run: None, tries: Vec::new() };
        // A fault, such as a spent budget, ends the climb and loses none of its gains.
        let fault = climb.until_stuck().err().map(|fault| shift.conclude(Err(fault)));
        let Climb { value, run, tries, .. } = climb;
        (ratchet.best, ratchet.tries) = (Some(value), tries);
        let ending = match run {
            Some(run) if run.ruling == Ruling::Passed => chore::settle(shift, job, run)?,
            run => return fault.map_or_else(|| give_up(shift, job, run, ratchet), Ok),
        };
        let goal = format!("hookbin loop goals add {} {}", metric.name, shell::quote(&metric.predicate(value)));
        let proposal = format!("Once draft {} is merged, keep {} at {value} with: {goal}", job.id, metric.name);
        alert::raise(site, Kind::Proposal, &proposal)?;
        ratchet.goal = Some(goal);
        Ok(fault.unwrap_or(ending).about(job.id))
    })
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

fn give_up(shift: &LoopSession, job: &Job, run: Option<Run>, ratchet: &Ratchet) -> Result<Ending, Fault> {
    let base = &shift.site.base.commit;
    let last = ratchet.tries.last().and_then(|last| last.reverted.as_deref()).unwrap_or_default();
    let no_gain = Ruling::Void(format!("no try gained anything; the last: {last}"));
    let unchanged = Run::of(base, Work::Tree(shift.site.store.tree_of(base)?));
    chore::settle(shift, job, run.unwrap_or_else(|| unchanged.ruled(no_gain)))
}

impl Options {
    fn is_met_by(&self, value: f64) -> bool {
        self.target.is_some_and(|target| !self.metric.beats(target, value))
    }
}

impl Climb<'_> {
    fn until_stuck(&mut self) -> Result<(), Fault> {
        while self.tries.len() < self.options.most_tries
            && self.misses() < PATIENCE
            && !self.options.is_met_by(self.value)
        {
            let tried = self.try_once()?;
            self.tries.push(tried);
        }
        Ok(())
    }

    fn misses(&self) -> usize {
        self.tries.iter().rev().take_while(|tried| tried.reverted.is_some()).count()
    }

    fn try_once(&mut self) -> Result<Try, Fault> {
        let (shift, metric) = (self.shift, &self.options.metric);
        let revert = |value, why: String| Ok(Try { value, reverted: Some(text::line(&redact(&why), 400)) });
        let tree = match self.work()? {
            Attempt::Done(tree) if tree != shift.site.store.tree_of(&self.commit)? => tree,
            Attempt::Done(_) => return revert(None, "the worker changed nothing".to_owned()),
            Attempt::Blocked(why) => return revert(None, format!("the worker is blocked: {why}")),
        };
        let commit = shift.site.store.commit(&tree, &[&self.baseline.commit], "A try of the ratchet")?;
        let value = match metric.read(shift, &commit) {
            Ok(value) => value,
            Err(error @ (Error::Cannot { .. } | Error::TimedOut { .. })) => return revert(None, error.to_string()),
            Err(error) => return Err(error.into()),
        };
        if !metric.beats(value, self.value) {
            return revert(Some(value), format!("{value} is no better than {}", self.value));
        }
        let run = chore::judge(shift, self.job, self.baseline, &tree)?;
        let reverted = run.ruling.failure().map(|why| text::line(&redact(why), 400));
        if reverted.is_none() {
            (self.commit, self.value) = (commit, value);
        }
        if reverted.is_none() || self.commit == self.baseline.commit {
            self.run = Some(run);
        }
        Ok(Try { value: Some(value), reverted })
    }

    fn work(&self) -> Result<Attempt<String>, Fault> {
        let reverted = self.tries.iter().filter_map(|tried| tried.reverted.as_ref());
        let task = [
            prompt::section("The order", self.job.order),
            prompt::section("The number to beat", self.value),
            prompt::data("Why earlier tries were thrown away", prompt::list(reverted)),
        ];
        let brief = Brief {
            instructions: prompt::RATCHET,
            from: &self.commit,
            task: &task.concat(),
            checks: self.job.checks,
            commands: std::slice::from_ref(&self.options.metric.measure),
        };
        work::edit(self.shift, &brief, self.baseline)
    }
}
