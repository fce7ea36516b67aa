//! `hookbin doctor`.

use std::fmt::{self, Display};

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::error::{Exit, Result};
use crate::setup::doctor::{self, Finding, Health};
use crate::{folders, text};

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// The worst of the findings.
    outcome: Health,
    findings: Vec<Finding>,
}

pub fn run() -> Result<Diagnosis> {
    let findings = doctor::examine(&folders::current()?);
    let outcome = findings.iter().map(|finding| finding.health).max().unwrap_or(Health::Ok);
    Ok(Diagnosis { outcome, findings })
}

impl Report for Diagnosis {
    fn exit(&self) -> Exit {
        if self.outcome == Health::Problem { Exit::Failed } else { Exit::Fine }
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        style::table(f, self.findings.iter().flat_map(rows))
    }
}

fn rows(finding: &Finding) -> impl Iterator<Item = [String; 3]> {
    let health = match finding.health {
        Health::Ok => style::good("ok"),
        Health::Warning => style::caution("warning"),
        Health::Problem => style::bad("problem"),
    };
    let hint = finding.hint.as_ref().map(|hint| [String::new(), String::new(), style::dim(text::line(hint, 600))]);
    [[health, finding.subject.to_owned(), text::line(&finding.detail, 600)]].into_iter().chain(hint)
}
