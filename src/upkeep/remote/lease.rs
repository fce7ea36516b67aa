//! The lock that clones share. It expires, since a runner can vanish, so a live holder keeps renewing it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::refs::{SharedState, StartFrom};
use super::{Connection, Remote};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::journal::write_whole;
use crate::process;

/// Two renewals in a row can fail before the lock runs out.
const RENEWALS_PER_EXPIRY: u32 = 4;
const LEAST_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    token: String,
    expires: Time,
}

/// Where this process stands with the lock.
#[derive(Debug, Default, PartialEq, Eq)]
pub enum LeaseState {
    #[default]
    None,
    /// It has this clone's lock, and needs the shared one as soon as the state is shared.
    Wanted,
    Held(String),
}

/// Renews the lock while it lives, and gives it up when it is dropped.
#[derive(Debug)]
pub struct HeldLease {
    remote: Arc<Remote>,
    _stops_renewing: Sender<()>,
}

impl Lease {
    fn starting_now(token: &str, expiry: Duration) -> Self {
        let millis = expiry.as_millis().try_into().unwrap_or(i64::MAX);
        Self { token: token.to_owned(), expires: Time(Time::now().0.saturating_add(millis)) }
    }
}

impl LeaseState {
    /// Extends a lock that is held. It fails if another run has taken the lock since, which keeps us from writing.
    pub fn renew(&self, state: &mut SharedState, expiry: Duration) -> Result<()> {
        let Self::Held(token) = self else { return Ok(()) };
        if state.lock.as_ref().is_none_or(|lease| lease.token != *token) {
            return Err(Error::cannot(
                "this run's lock expired and another run took over, so this one records nothing more",
                "If that keeps happening, check the machines' clocks or raise `lock_expiry_secs`.",
            ));
        }
        state.lock = Some(Lease::starting_now(token, expiry));
        Ok(())
    }
}

impl HeldLease {
    /// Hold this clone's lock. `None` if another clone has the shared one.
    pub fn begin(remote: &Arc<Remote>) -> Result<Option<Self>> {
        remote.connection().lease_state = LeaseState::Wanted;
        let (sender, stopped) = mpsc::channel();
        let lease = Self { remote: Arc::clone(remote), _stops_renewing: sender };
        if !remote.take_wanted_lock()? {
            return Ok(None);
        }
        let remote = Arc::clone(remote);
        thread::spawn(move || {
            while stopped.recv_timeout(remote.pause()) == Err(RecvTimeoutError::Timeout) {
                // The next record meets the same fault, and reports it.
                let _ = remote.renew();
            }
        });
        Ok(Some(lease))
    }
}

impl Drop for HeldLease {
    fn drop(&mut self) {
        // A lock that cannot be given up runs out.
        let _ = self.remote.release();
    }
}

impl Remote {
    /// Takes the shared lock if this process needs it. `false` if another clone has it.
    pub fn take_wanted_lock(&self) -> Result<bool> {
        let Connection { refs: Some(refs), lease_state: lease_state @ LeaseState::Wanted, expiry, token_file } =
            &mut *self.connection()
        else {
            return Ok(true);
        };
        // We have this clone's lock, so the runs that noted their tokens here are dead.
        let abandoned = fs::read_to_string(&*token_file).unwrap_or_default();
        let token = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let taken = refs.update(StartFrom::Fetch, |state| {
            let is_ours = |lease: &&Lease| abandoned.lines().chain([token.as_str()]).any(|own| own == lease.token);
            let ours = state.lock.as_ref().filter(is_ours);
            let is_free = ours.is_some() || state.lock.as_ref().is_none_or(|lease| lease.expires <= Time::now());
            if is_free {
                // Before the push, and with the token that it replaces, since we can be killed on either side of it.
                write_whole(token_file, format!("{token}\n{}", ours.map_or("", |lease| &lease.token)).as_bytes())?;
                state.lock = Some(Lease::starting_now(&token, *expiry));
            }
            Ok(is_free)
        })?;
        if taken {
            *lease_state = LeaseState::Held(token);
        }
        Ok(taken)
    }

    fn pause(&self) -> Duration {
        (self.connection().expiry / RENEWALS_PER_EXPIRY).max(LEAST_PAUSE)
    }

    fn renew(&self) -> Result<()> {
        let Connection { refs: Some(refs), lease_state, expiry, .. } = &mut *self.connection() else { return Ok(()) };
        refs.update(StartFrom::LastSeen, |state| lease_state.renew(state, *expiry))
    }

    fn release(&self) -> Result<()> {
        let Connection { refs, lease_state, .. } = &mut *self.connection();
        let (LeaseState::Held(token), Some(refs)) = (std::mem::take(lease_state), refs) else { return Ok(()) };
        process::acknowledge_interrupt();
        refs.update(StartFrom::LastSeen, |state| {
            state.lock.take_if(|lease| lease.token == token);
            Ok(())
        })
    }
}
