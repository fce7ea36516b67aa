//! What the model and the user are told about a prompt.

use std::fmt::{self, Display, Formatter};

use super::{BlockReason, Mode, OVERRIDE, Request, Risk, WorkKind};

impl Request {
    /// A few short lines for the model, beginning `fable-ish task mode: <mode>`.
    pub fn briefing(&self) -> String {
        let heading = format!("fable-ish task mode: {}", self.mode);
        if self.mode == Mode::Quick {
            return heading;
        }
        let mut lines = vec![heading];
        if self.waives_checks {
            lines.push("The user waived checks: do not run them, and say that the change is unverified.".into());
        } else {
            lines.push(self.work.proof().into());
            lines.extend(self.risks.iter().map(|risk| risk.proof().into()));
            if self.mode == Mode::Deep {
                lines.push("Changed behaviour must be run: lint, types or a build alone are not enough.".into());
            }
            lines.push("Check after your last edit, then report what ran and what is unverified.".into());
        }
        lines.join("\n")
    }
}

impl WorkKind {
    fn proof(self) -> &'static str {
        match self {
            Self::Build => "Prove the change with a test or a run that exercises it.",
            Self::Fix => "Reproduce the fault, fix its cause, and show that the same check now passes.",
            Self::Test => "Run the tests, and make sure that any new one can fail.",
            Self::Operate => "Look at the state before and after, and know the way back.",
            Self::Understand => "Answer from code that you have read, and name the files.",
            Self::Plan => "Ground the plan in the code as it is, and name what is unknown.",
            Self::Analyze => "Back each finding with a line of code or a measurement.",
            Self::Document => "Check each statement and command against the code.",
        }
    }
}

impl Risk {
    fn proof(self) -> &'static str {
        match self {
            Self::Auth => "Auth: show that the wrong user is refused, as well as that the right one gets in.",
            Self::Payments => "Payments: cover rounding, retries and failed charges, in test mode only.",
            Self::Database => "Database: try it on a disposable copy with existing rows, and check the rollback.",
            Self::Deploy => "Deploy: validate or dry-run first, and confirm health afterwards.",
            Self::Security => "Security: test with the hostile input, and keep secrets out of the output.",
        }
    }
}

impl Display for BlockReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (why, instead) = match self {
            Self::RevealsSecrets => (
                "reveal real secrets, which would then stay in the transcript or wherever they are sent",
                "Ask for their names or masked values",
            ),
            Self::DestroysWithoutScope => ("destroy data with no limit on what is lost", "Name what should be deleted"),
        };
        write!(f, "fable-ish blocked this prompt. It asks to {why}. ")?;
        write!(f, "{instead}, or start the prompt with \"{OVERRIDE}:\" to send it as it is.")
    }
}

/// Displays each variant as it is serialised: its name in lower case.
macro_rules! display_in_lower_case {
    ($($name:ty),*) => {$(
        impl Display for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.pad(&format!("{self:?}").to_lowercase())
            }
        }
    )*};
}

display_in_lower_case!(Mode, WorkKind, Risk);
