//! The one way to make a call: reserve its cost, make it, and settle whatever came of it.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Charge, Metered, SeatAnswer, SeatCall, SeatFailure, SeatReply, Spend, Spending, Usage, run, total_usd};
use crate::clock::Time;
use crate::config::Seat;
use crate::error::Result;
use crate::journal::Journal;
use crate::process::ProcessMark;

/// Less than this buys no useful call.
const SMALLEST_USD: f64 = 0.01;

/// Which of a journal's spend counts against the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Today,
    Ever,
}

/// Threads that call side by side share one.
#[derive(Debug)]
pub struct Budget<'a, E> {
    journal: &'a Journal<E>,
    limit_usd: f64,
    period: Period,
    calls: Mutex<Calls>,
    settled: Condvar,
}

/// Those that were made through one [`Budget`].
#[derive(Debug, Default)]
struct Calls {
    running: usize,
    spent_usd: f64,
}

impl<'a, E: Metered> Budget<'a, E> {
    pub fn new(journal: &'a Journal<E>, limit_usd: f64, period: Period) -> Self {
        Self { journal, limit_usd, period, calls: Mutex::default(), settled: Condvar::new() }
    }

    /// Makes `call`, capped at what is left.
    pub fn call<A: SeatAnswer>(&self, call: &SeatCall) -> SeatReply<A> {
        let (mark, mut call) = (ProcessMark::fresh(), call.clone());
        call.seat.cap_usd = match self.reserve(&call.seat, &mark) {
            Ok(cap_usd) => cap_usd,
            Err(failure) => return SeatReply { outcome: Err(failure), usage: Usage::default(), denied: Vec::new() },
        };
        let reply = run::run(&call, &mark);
        let (seat, usage, denied) = (call.seat.name, reply.usage.clone(), reply.denied.clone());
        let recorded = self.journal.append(E::of_spend(Spend::Settled { call: Some(mark), seat, usage, denied }));
        let mut calls = self.calls();
        calls.running -= 1;
        calls.spent_usd += reply.usage.usd;
        self.settled.notify_all();
        SeatReply { outcome: recorded.map_err(SeatFailure::from).and(reply.outcome), ..reply }
    }

    /// What the calls that were made through it have cost.
    pub fn spent_usd(&self) -> f64 {
        self.calls().spent_usd
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The dollars that are left after spend and reservations, or [`SeatFailure::BudgetSpent`].
    pub fn left(&self) -> Result<f64, SeatFailure> {
        let Spending { charges, open, .. } = Spending::of(&self.journal.read()?);
        let today = Time::now().day();
        let counts = |charge: &&Charge| self.period == Period::Ever || charge.at.day() == today;
        let spent_usd = total_usd(charges.iter().chain(open.values()).filter(counts));
        let left = Some(self.limit_usd - spent_usd).filter(|&left| left >= SMALLEST_USD);
        left.ok_or(SeatFailure::BudgetSpent { spent_usd, limit_usd: self.limit_usd })
    }

    /// Kills what the seats of a dead run left running, and returns their charges. What they really spent is unknown,
    /// so each is settled at its whole reservation, as an estimate. Hold the lock that keeps live runs out.
    pub fn recover(&self) -> Result<Vec<Charge>> {
        let open = Spending::of(&self.journal.read()?).open;
        for (call, Charge { seat, usage, .. }) in open.clone() {
            call.kill_all();
            self.journal.append(E::of_spend(Spend::Settled { call: Some(call), seat, usage, denied: Vec::new() }))?;
        }
        Ok(open.into_values().collect())
    }

    fn reserve(&self, seat: &Seat, mark: &ProcessMark) -> Result<f64, SeatFailure> {
        let mut calls = self.calls();
        loop {
            let mut writer = self.journal.lock()?;
            let left = self.left();
            // Most calls hand back most of their reservation, so waiting beats a smaller cap or a refusal.
            if calls.running > 0 && !left.as_ref().is_ok_and(|&left| left >= seat.cap_usd) {
                drop(writer);
                calls = self.settled.wait(calls).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let (call, usd) = (mark.clone(), left?.min(seat.cap_usd).max(SMALLEST_USD));
            writer.append(E::of_spend(Spend::Reserved {
                call,
                seat: seat.name.clone(),
                model: seat.model.clone(),
                usd,
            }))?;
            calls.running += 1;
            return Ok(usd);
        }
    }
}
