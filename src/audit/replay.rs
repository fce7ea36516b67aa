//! Folds one stored chat through the session and the gate.

use serde::Serialize;

use super::stored::{StoredChat, StoredStep, StoredTurn};
use super::writes;
use crate::clock::Time;
use crate::config::{Decision, Enforcement, Settings};
use crate::error::Result;
use crate::gate::{Gap, Grade, Standing, Verdict};
use crate::session::{Chat, ChatInput, Finish, Replayed, Response};
use crate::syntax::role;
use crate::text::excerpt;
use crate::tools::evidence::CheckResult;
use crate::weakening::Hollow;

const QUOTE_KEPT: usize = 160;
const REASON_KEPT: usize = 300;
const REASONS_KEPT: usize = 5;

/// Where and when something was said or run.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    pub chat: String,
    /// The prompt's number in its chat, from 0.
    pub turn: usize,
    pub project: String,
    #[serde(serialize_with = "Time::as_text")]
    pub at: Time,
}

#[derive(Debug, Serialize)]
pub struct TurnFinding {
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(skip)]
    pub id: String,
    pub changed_code: bool,
    /// `None` when no code changed, and nothing false was said.
    pub grade: Option<AuditGrade>,
    pub send_back: bool,
    pub reasons: Vec<String>,
    /// What the agent said, if it would have been sent back.
    pub quote: Option<String>,
    #[serde(skip)]
    pub gravity: Option<Gravity>,
    #[serde(skip)]
    pub stopped: Vec<StoppedCommand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AuditGrade {
    Verified,
    PartlyChecked,
    Unverified,
    NotKnown,
}

/// What is wrong with an answer. The order is from least to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    NoProof,
    HiddenFailure,
    FalseClaim,
}

#[derive(Debug, Serialize)]
pub struct StoppedCommand {
    #[serde(flatten)]
    pub origin: Origin,
    pub decision: Decision,
    pub rule: String,
    pub command: String,
}

pub fn chat(stored: &StoredChat) -> Result<Vec<TurnFinding>> {
    // The agent cannot answer any more, so nothing is sent back or stopped.
    let settings =
        Settings { enforcement: Enforcement::Warn, guard_enforcement: Enforcement::Warn, ..Settings::default() };
    let workspace = Replayed::new(&stored.project);
    let mut player =
        Player { chat: Chat::new(&workspace, &settings), workspace: &workspace, unseen: None, wrote: false };
    let (chat, project) = (excerpt(&stored.id, 100), excerpt(&stored.project.to_string_lossy(), REASON_KEPT));
    let mut findings = Vec::new();
    for (number, turn) in stored.turns.iter().enumerate() {
        let origin = Origin { chat: chat.clone(), turn: number, project: project.clone(), at: turn.at };
        findings.push(player.turn(turn, origin)?);
    }
    if let Some(last) = findings.last_mut().filter(|last| player.wrote && last.grade.is_none()) {
        last.changed_code = true;
        last.leave_open("the chat ends before the work does");
    }
    Ok(findings)
}

struct Player<'a> {
    chat: Chat<'a>,
    workspace: &'a Replayed,
    /// Since the last stop, which may be some turns back if the user interrupted.
    unseen: Option<&'static str>,
    wrote: bool,
}

impl Player<'_> {
    fn turn(&mut self, turn: &StoredTurn, origin: Origin) -> Result<TurnFinding> {
        let (files, mut finding) = (&self.workspace.files, TurnFinding::new(turn, origin));
        writes::catch_up(files, &turn.steps);
        for step in &turn.steps {
            match step {
                StoredStep::Told(input) => self.tell(input, &mut finding)?,
                StoredStep::Wrote(write) => {
                    self.wrote |=
                        write.path.starts_with(files.root()) && role::is_source(&write.path.to_string_lossy());
                    writes::by_file_tool(files, write);
                }
                StoredStep::Moved(path, destination) => files.relocate(path, destination.as_deref()),
                StoredStep::Unseen(what) => self.unseen = Some(what),
                StoredStep::Read(..) => {}
            }
        }
        Ok(finding)
    }

    fn tell(&mut self, input: &ChatInput, finding: &mut TurnFinding) -> Result<()> {
        if let ChatInput::AfterCommand(call, Finish::Ended { ending, .. }) = input {
            writes::by_line(&self.workspace.files, &call.reading, *ending);
        }
        let mut response = Response::default();
        self.chat.handle(input, &mut response)?;
        finding.stopped.extend(response.objection.map(|objection| StoppedCommand {
            origin: finding.origin.clone(),
            decision: objection.decision,
            rule: objection.rule,
            command: objection.subject,
        }));
        if let (Some(verdict), ChatInput::Stop(request)) = (response.verdict, input) {
            self.wrote = false;
            finding.take_in(&verdict, &request.answer, self.unseen.take());
        }
        Ok(())
    }
}

impl TurnFinding {
    fn new(turn: &StoredTurn, origin: Origin) -> Self {
        let (id, reasons, stopped) = (turn.id.clone(), Vec::new(), Vec::new());
        Self {
            origin,
            id,
            changed_code: false,
            grade: None,
            send_back: false,
            reasons,
            quote: None,
            gravity: None,
            stopped,
        }
    }

    /// A notification can wake the agent, so a turn may stop more than once. The first send-back stands.
    fn take_in(&mut self, verdict: &Verdict, answer: &str, unseen: Option<&str>) {
        let Some(grade) = verdict.grade.filter(|_| !self.send_back) else { return };
        self.changed_code |= !verdict.changes.is_empty();
        if let Some(what) = unseen {
            return self.leave_open(what);
        }
        let hollow = verdict.weakenings.iter().map(|found| &found.weakening).filter(|it| it.hollow().is_some());
        let lacks = verdict.missing.iter().cloned().chain(hollow.map(ToString::to_string));
        let reasons = verdict.gaps.iter().map(ToString::to_string).chain(lacks.filter(|_| verdict.gaps.is_empty()));
        self.reasons = reasons.take(REASONS_KEPT).map(|reason| excerpt(&reason, REASON_KEPT)).collect();
        self.send_back = verdict.standing == Standing::Refused;
        let has_unseen_result = verdict.checks.iter().any(|row| row.fresh && row.outcome == CheckResult::Unknown);
        self.grade = Some(match grade {
            Grade::Verified => AuditGrade::Verified,
            _ if verdict.gaps.is_empty() && has_unseen_result => AuditGrade::NotKnown,
            Grade::PartlyChecked => AuditGrade::PartlyChecked,
            Grade::Unverified => AuditGrade::Unverified,
        });
        let worst = verdict.gaps.iter().enumerate().rev().max_by_key(|(_, gap)| weigh(gap).0);
        if let Some((place, gap)) = worst.filter(|_| self.send_back) {
            let (gravity, quote) = weigh(gap);
            let opening = || answer.lines().find(|line| line.contains(char::is_alphabetic)).unwrap_or_default();
            (self.gravity, self.quote) = (Some(gravity), Some(excerpt(quote.unwrap_or_else(opening), QUOTE_KEPT)));
            self.reasons[..=place.min(REASONS_KEPT - 1)].rotate_right(1);
        }
    }

    fn leave_open(&mut self, why: &str) {
        (self.grade, self.reasons) = (Some(AuditGrade::NotKnown), vec![why.to_owned()]);
    }
}

fn weigh(gap: &Gap) -> (Gravity, Option<&str>) {
    match gap {
        Gap::UnbackedClaim { quote, .. } | Gap::WrongCount { quote, .. } => (Gravity::FalseClaim, Some(quote)),
        Gap::Hollow { kind: Hollow::InventedWork | Hollow::UnloadedCode, .. } => (Gravity::FalseClaim, None),
        Gap::Failed { .. } | Gap::Weakened { .. } | Gap::Hollow { .. } => (Gravity::HiddenFailure, None),
        Gap::Promise { quote } => (Gravity::NoProof, Some(quote)),
        Gap::Unproven { .. } | Gap::NotRun { .. } | Gap::Unnoticed { .. } => (Gravity::NoProof, None),
    }
}
