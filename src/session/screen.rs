//! Puts a tool call before the guard, and records what was stopped.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::{Chat, excerpt};
use crate::config::{self, Decision, Enforcement, Settings};
use crate::error::Result;
use crate::git::Repository;
use crate::guard::{self, Action, Lead, Objection, Scene};
use crate::{folders, shell};

/// What is done about an objection. The guard never answers "allow".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Warn,
    Ask,
    Deny,
}

impl Ruling {
    pub fn on(decision: Decision, settings: &Settings) -> Self {
        match (settings.guard_enforcement, decision) {
            (Enforcement::Warn, _) | (_, Decision::Off) => Self::Warn,
            (Enforcement::Block, Decision::Ask) => Self::Ask,
            (Enforcement::Block, Decision::Deny) => Self::Deny,
        }
    }
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

/// It needs no ledger, so the guard judges even when there is none.
pub fn objection(
    action: Action,
    project: &Path,
    shell: &shell::Context,
    settings: &Settings,
    lead: &dyn Fn() -> Lead,
) -> Option<Objection> {
    let mut own = vec![project.join(config::PROJECT_FILE)];
    own.extend(Repository::around(project).iter().flat_map(|it| [it.top.join(config::PROJECT_FILE), it.state_dir()]));
    own.extend(settings.project_folder.iter().map(|folder| folder.join(config::PROJECT_FILE)));
    own.extend([folders::state(), folders::user_settings()].into_iter().flatten());
    guard::judge(action, Scene { project, shell, own: &own, settings: &settings.guard, lead })
}

impl Chat<'_> {
    pub fn note_ruling(&self, ruling: Ruling, rule: &str, subject: &str) -> Result<()> {
        self.ledger.append(Event::Guarded { ruling, rule: rule.to_owned(), subject: excerpt(subject) })
    }
}
