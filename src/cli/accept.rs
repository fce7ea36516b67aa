//! `hookbin accept`: the user lets this project's policy loosen their guard.

use std::fmt;
use std::io::{self, IsTerminal};

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::config::{self, Enforcement, PROJECT_FILE, Settings};
use crate::error::{At, Error, Exit, Result};
use crate::guard::{self, Relaxation};
use crate::{folders, host, text};

#[derive(Debug, clap::Args)]
pub struct AcceptArgs {
    /// Take back every acceptance for this project
    #[arg(long)]
    revoke: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Consent {
    Accepted,
    AlreadyAccepted,
    NothingToAccept,
    Declined,
    Revoked,
    NothingToRevoke,
}

pub fn run(args: AcceptArgs) -> Result<Consent> {
    let here = folders::current()?;
    if args.revoke {
        return Ok(if config::revoke_policies(&here)? { Consent::Revoked } else { Consent::NothingToRevoke });
    }
    let settings = config::load(&here).strict()?;
    if settings.guard.is_accepted {
        return Ok(Consent::AlreadyAccepted);
    }
    let effects = effects(&settings);
    let Some(policy) = settings.policy.filter(|_| !effects.is_empty()) else { return Ok(Consent::NothingToAccept) };
    // An agent can have a terminal, as under Codex, but its host names the chat in the environment.
    if host::calling_chat().is_some() || !io::stdin().is_terminal() {
        let hint = "Run `hookbin accept` yourself, in a terminal outside any chat.";
        return Err(Error::cannot("only the user can accept a policy that loosens the guard", hint));
    }
    anstream::eprint!(
        "This project's {PROJECT_FILE} loosens your guard:\n\n{}\n\nAccept that? [y/N] ",
        effects.join("\n")
    );
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).at("read", "stdin")?;
    if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(Consent::Declined);
    }
    policy.accept().map(|()| Consent::Accepted)
}

/// What accepting would change, a line for each.
fn effects(settings: &Settings) -> Vec<String> {
    let rules = guard::relaxations(&settings.guard).into_iter();
    let mut rows: Vec<_> = rules.map(|Relaxation { rule, from, to }| (rule, format!("{from} → {to}"))).collect();
    if settings.enforcement == Enforcement::Warn && settings.guard_enforcement == Enforcement::Block {
        rows.push(("every rule".to_owned(), "only warns, and stops nothing".to_owned()));
    }
    style::aligned(
        rows.into_iter().map(|(rule, effect)| [format!("  {}", text::line(&rule, 60)), style::caution(effect)]),
    )
}

impl Report for Consent {
    fn exit(&self) -> Exit {
        if matches!(self, Self::Declined) { Exit::Failed } else { Exit::Fine }
    }
}

impl fmt::Display for Consent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted => "Accepted, until the policy changes. `hookbin accept --revoke` takes it back.\n",
            Self::AlreadyAccepted => "You have accepted this policy already.\n",
            Self::NothingToAccept => "This project does not loosen your guard, so there is nothing to accept.\n",
            Self::Declined => "Not accepted. The guard stays as it was.\n",
            Self::Revoked => "Revoked. This project can now only tighten your guard.\n",
            Self::NothingToRevoke => "You have accepted no policy of this project.\n",
        })
    }
}
