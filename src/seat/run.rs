//! Runs one call and watches it to its end.

use super::{Answer, Call, Failure, Reply};
use crate::error::Error;
use crate::process::Mark;

pub fn run<A: Answer>(_call: Call, _mark: &Mark) -> Reply<A> {
    let outcome = Err(Failure::CannotRun(Error::cannot("this build cannot call a model", "")));
    Reply { outcome, usage: Default::default(), denied: Vec::new(), took: Default::default() }
}
