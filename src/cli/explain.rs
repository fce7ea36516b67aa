//! `hookbin explain`: how a command line or a prompt is read. Nothing is run.

use std::fmt;

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::config::{self, Decision};
use crate::error::Result;
use crate::git::Repository;
use crate::guard::Action;
use crate::language::prompt::{self, Request};
use crate::redact::redact;
use crate::session::{Live, Workspace};
use crate::shell::{self, Dialect};
use crate::tools::{CheckInvocation, Kind, Named, Project};
use crate::{folders, process, text};

#[derive(Debug, clap::Args)]
pub struct ExplainArgs {
    /// Classify this prompt instead of a command
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["command", "powershell"], allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Read the command as PowerShell
    #[arg(long)]
    powershell: bool,
    /// The command line: one quoted argument, or its words
    #[arg(required_unless_present = "prompt", trailing_var_arg = true)]
    command: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Explanation {
    Line(LineReading),
    Prompt(PromptReading),
}

#[derive(Debug, Serialize)]
pub struct LineReading {
    /// `pass`, `ask` or `deny`.
    decision: &'static str,
    rule: Option<String>,
    reason: Option<String>,
    /// `proof`, `masked` or `none`.
    evidence: &'static str,
    commands: Vec<String>,
    checks: Vec<SeenCheck>,
    unread: Vec<String>,
}

#[derive(Debug, Serialize)]
struct SeenCheck {
    command: String,
    kinds: Vec<Kind>,
    proves: bool,
    #[serde(skip)]
    is_tryout: bool,
}

#[derive(Debug, Serialize)]
pub struct PromptReading {
    /// The mode, or `blocked`.
    mode: String,
    work: prompt::WorkKind,
    risks: Vec<prompt::Risk>,
    waives_checks: bool,
    reasons: Vec<String>,
}

pub fn run(args: ExplainArgs) -> Result<Explanation> {
    if let Some(text) = &args.prompt {
        let Request { mode, work, risks, waives_checks, block, reasons, .. } = prompt::classify(text);
        let mode = if block.is_some() { "blocked".to_owned() } else { mode.to_string() };
        let reasons = reasons.iter().map(|reason| shown(reason)).collect();
        return Ok(Explanation::Prompt(PromptReading { mode, work, risks, waives_checks, reasons }));
    }
    let source = match args.command.as_slice() {
        [line] => line.clone(),
        words => words.iter().map(|word| shell::quote(word)).collect::<Vec<_>>().join(" "),
    };
    explain_line(&source, if args.powershell { Dialect::PowerShell } else { Dialect::Bash }).map(Explanation::Line)
}

fn explain_line(source: &str, dialect: Dialect) -> Result<LineReading> {
    let here = process::real_path(&folders::current()?);
    let root = Repository::top_or_folder(&here);
    let settings = config::load(&here).strict()?;
    let context = shell::Context::here(&here);
    let reading = shell::read(source, dialect, &context);
    let objection = Live::new("", &root).objection(Action::Run(&reading), &context, &settings, &Default::default);
    let mut invocations = Project::new(&root, Named::in_settings(&settings, &root)).examine(&reading).checks;
    invocations.retain(|seen| seen.doubt.is_none());

    // Running a script is a check only if that script was changed, which a line alone does not tell.
    let checks = || invocations.iter().filter(|seen| !seen.check.is_tryout());
    let seen = |it: &CheckInvocation| SeenCheck {
        command: shown(&it.check.command),
        kinds: it.check.kinds.clone(),
        proves: it.proves,
        is_tryout: it.check.is_tryout(),
    };
    Ok(LineReading {
        decision: match objection.as_ref().map(|objection| objection.decision) {
            Some(Decision::Deny) => "deny",
            Some(Decision::Ask) => "ask",
            Some(Decision::Off) | None => "pass",
        },
        reason: objection.as_ref().map(|objection| redact(&objection.to_string()).into_owned()),
        rule: objection.map(|objection| objection.rule),
        evidence: match checks().map(|seen| seen.proves).max() {
            Some(true) => "proof",
            Some(false) => "masked",
            None => "none",
        },
        commands: reading.commands.iter().map(|command| shown(&command.to_string())).collect(),
        checks: invocations.iter().map(seen).collect(),
        unread: reading.unread.iter().map(|unread| shown(&unread.text)).collect(),
    })
}

fn shown(text: &str) -> String {
    text::excerpt(text, 200)
}

impl Report for Explanation {}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = match self {
            Self::Line(line) => line.fields(),
            Self::Prompt(prompt) => prompt.fields(),
        };
        style::table(f, fields.into_iter().flat_map(|(name, values)| style::labelled(style::dim(name), values)))
    }
}

type Fields = Vec<(&'static str, Vec<String>)>;

impl LineReading {
    fn fields(&self) -> Fields {
        let decision = match self.decision {
            "deny" => style::bad(self.decision),
            "ask" => style::caution(self.decision),
            _ => style::good(self.decision),
        };
        let check = |check: &SeenCheck| {
            let kinds: Vec<String> = check.kinds.iter().map(Kind::to_string).collect();
            let status = if check.proves { "exit status 0 proves it" } else { "the line hides its exit status" };
            let condition = if check.is_tryout { ", if it runs changed code" } else { "" };
            format!("{} ({}{condition}; {status})", check.command, kinds.join(", "))
        };
        vec![
            ("runs", self.commands.clone()),
            ("unread", self.unread.clone()),
            ("decision", vec![decision]),
            ("rule", self.rule.iter().cloned().collect()),
            ("reason", self.reason.iter().flat_map(|reason| reason.lines()).map(str::to_owned).collect()),
            ("evidence", vec![self.evidence.to_owned()]),
            ("checks", self.checks.iter().map(check).collect()),
        ]
    }
}

impl PromptReading {
    fn fields(&self) -> Fields {
        vec![
            ("mode", vec![style::strong(&self.mode)]),
            ("work", vec![self.work.to_string()]),
            ("risks", self.risks.iter().map(ToString::to_string).collect()),
            ("checks", self.waives_checks.then(|| "waived".to_owned()).into_iter().collect()),
            ("because", self.reasons.clone()),
        ]
    }
}
