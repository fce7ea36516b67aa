//! Records tool calls: the baseline before the first that could write, and evidence after each check.

use std::path::Path;
use std::{panic, thread};

use super::event::{Baseline, Checked, Event, Started};
use super::span::{self, ConcurrentWrites, Span};
use super::{Chat, excerpt};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::repo::{Snapshot, Tips, Tree};
use crate::shell::{Context, Reading};
use crate::syntax::role;
use crate::tools::evidence::{self, CheckResult, Ending, Evidence};
use crate::tools::{self, CheckInvocation, Line, Project};
use crate::weakening;
use crate::{guard, process, text};

/// How many other calls may pass while one runs, in the foreground and in the background.
const CALLS_SEARCHED: usize = 100;
const TASKS_SEARCHED: usize = 5000;
/// No system has longer paths.
const PATH_KEPT: usize = 4096;

/// One call of a shell tool.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub id: &'a str,
    pub line: &'a str,
    pub reading: &'a Reading,
    /// Where the shell is.
    pub folder: &'a Path,
}

impl Call<'_> {
    fn formats(&self) -> bool {
        self.reading.commands.iter().any(tools::formats)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Finish<'a> {
    Ended { ending: Ending, output: &'a str },
    Backgrounded { task: &'a str, output: Option<&'a str> },
}

/// Where this turn stands with its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BaselineState {
    Needed,
    Taken,
    Impossible,
}

impl Chat<'_> {
    /// Takes the baseline of the working tree that holds `path`, unless this turn has one.
    pub fn before_write(&self, path: &Path) -> Result<()> {
        self.in_worktree(self.worktree_of(path).as_deref()).need_baseline()
    }

    fn need_baseline(&self) -> Result<()> {
        if self.footing()? == BaselineState::Needed { self.take_baseline(None).map(drop) } else { Ok(()) }
    }

    pub fn before_command(&self, call: Call) -> Result<()> {
        let chats: Vec<Chat> =
            self.worktrees_of(call.reading).iter().map(|it| self.in_worktree(it.as_deref())).collect();
        let mut lines = chats.iter().map(|chat| Ok((chat, chat.examine(call.reading)?))).collect::<Result<Vec<_>>>()?;
        // A line's checks are entered where the most of them run.
        lines.sort_by_key(|(_, line)| line.checks.iter().filter(|seen| !seen.check.is_outside()).count());
        let Some((chat, line)) = lines.pop().filter(|(_, line)| line.may_write || !line.checks.is_empty()) else {
            return Ok(());
        };
        let is_sure = line.sure_checks().next().is_some();
        if !is_sure && chat.runs_errand(call)? {
            return Ok(());
        }
        lines.iter().try_for_each(|(other, _)| other.need_baseline())?;
        let snapshot = match chat.footing()? {
            BaselineState::Needed => Some(chat.take_baseline(None)?),
            BaselineState::Taken if is_sure || line.tidies.is_some() => Some(chat.keep(&chat.look()?.1)?),
            BaselineState::Taken => None,
            BaselineState::Impossible => return Ok(()),
        };
        let report = self.ask_shell(call.id, call.line, &line.watched);
        self.ledger.append(Event::Started(Started { snapshot, report, ..chat.started(call, line) }))
    }

    fn started(&self, call: Call, line: Line) -> Started {
        Started {
            call: call.id.to_owned(),
            checks: line.checks,
            stashes: span::stashes(call.reading),
            formats: call.formats(),
            tidies: line.tidies,
            checks_elsewhere: line.checks_elsewhere,
            pushes: guard::push_targets(call.reading, &Context::here(call.folder)),
            worktree: self.worktree.clone(),
            ..Started::default()
        }
    }

    pub fn after_edit(&self, path: &Path) -> Result<()> {
        let is_ours = path.is_relative()
            || process::real_path(path).starts_with(self.project)
            || self.worktree_of(path).is_some();
        let path = path.strip_prefix(self.project).unwrap_or(path).to_string_lossy();
        let is_judged = role::is_code(&path) || weakening::concerns(&path) || !self.settings.verify.paths.is_empty();
        self.ledger.append(Event::Edited { path: text::clip(if is_ours && is_judged { &path } else { "" }, PATH_KEPT) })
    }

    pub fn after_delegating(&self, task: &str) -> Result<()> {
        self.ledger.append(Event::Delegated { task: task.to_owned() })
    }

    /// Returns a line for the agent when a check did not show what it seems to.
    pub fn after_command(&self, call: Call, finish: Finish) -> Result<Option<String>> {
        // The line's own `cd` has moved the folder by now, so it is taken as it was read at its start.
        let (began, started, company) = match self.start_of(call.id)? {
            Some((began, started, company)) => (Some(began), started, company),
            None => match self.examine_afterwards(call.reading)? {
                Line { may_write: false, checks, .. } if checks.is_empty() => return Ok(None),
                line => (None, self.started(call, line), ConcurrentWrites::Alone),
            },
        };
        if let Some(began) = began {
            self.adopt_new_worktrees(call, began)?;
        }
        let failed = matches!(finish, Finish::Ended { ending: Ending::Status(1..), .. });
        let only_checks = |seen: &CheckInvocation| {
            seen.doubt.is_none() && !seen.write_before && !seen.write_after && !span::is_smoke(seen)
        };
        if started.checks.is_empty() || !started.checks.iter().all(only_checks) {
            // What an errand moves is the user's own work.
            let is_stash_request = began.is_none() && tools::only_shelves(call.reading);
            let command = if is_stash_request {
                String::new()
            } else {
                Project::plain(self.project).files_named(call.line, call.reading)
            };
            self.ledger.append(Event::Ran { command, failed, formats: call.formats(), began })?;
        }
        if !started.pushes.is_empty() && !matches!(finish, Finish::Ended { ending: Ending::Unknown, .. }) {
            self.ledger.append(Event::Pushed { targets: started.pushes.clone() })?;
        }
        if started.checks_elsewhere && !failed {
            self.ledger.append(Event::CheckedElsewhere {})?;
        }
        match finish {
            Finish::Ended { ending, output } => self.record(&started, company, ending, output),
            Finish::Backgrounded { .. } if started.checks.is_empty() => Ok(None),
            Finish::Backgrounded { task, output } => {
                let event = Event::Backgrounded { task: task.to_owned(), output: output.map(str::to_owned), started };
                self.ledger.append(event).map(|()| None)
            }
        }
    }

    /// A working tree that the line itself made had no baseline to take beforehand. It starts at its first commit.
    fn adopt_new_worktrees(&self, call: Call, began: Time) -> Result<()> {
        if !call.line.contains("worktree") {
            return Ok(());
        }
        let worktrees = self.worktrees_of(call.reading).into_iter().chain([self.worktree_of(call.folder)]).flatten();
        for chat in worktrees.map(|worktree| self.in_worktree(Some(&worktree))) {
            let made = chat.location().join(".git").metadata().and_then(|file| file.modified());
            if made.is_ok_and(|made| began.since(made.into()).as_secs() < 1) && chat.footing()? == BaselineState::Needed
            {
                chat.take_baseline(chat.tree()?.first_content())?;
            }
        }
        Ok(())
    }

    /// A background task has ended. If it was a check, it is credited to the content that it started on.
    /// `printed` is the file of its output, where the host names that only now.
    pub fn after_task(&self, task: &str, ending: Ending, printed: Option<&str>) -> Result<Option<String>> {
        let mut company = ConcurrentWrites::Unwatched;
        let wanted = |tag: &str| matches!(tag, "backgrounded" | "edited" | "ran");
        for record in self.ledger.newest(wanted)?.take(TASKS_SEARCHED) {
            match record.event {
                Event::Backgrounded { task: id, output, started } if id == task => {
                    self.ledger.append(Event::Settled { task: id })?;
                    let output = output.as_deref().or(printed).and_then(|path| text::end_of(Path::new(path)));
                    return self.record(&started, company, ending, output.as_deref().unwrap_or(evidence::LOST_OUTPUT));
                }
                Event::Backgrounded { .. } => {}
                _ => company = ConcurrentWrites::Writers,
            }
        }
        Ok(None)
    }

    /// Enters what checks have just shown that hookbin ran itself, at `root` and on the content `before`.
    pub fn record_checks(
        &self,
        root: &Path,
        before: &Snapshot,
        evidence: impl IntoIterator<Item = Evidence>,
    ) -> Result<()> {
        let chat = self.in_worktree(self.worktree_of(root).as_deref());
        let tree = chat.tree()?;
        if tree.root() != root {
            return Ok(());
        }
        // A new file is taken for the checks' own output. An edit is someone else's, and they have not seen it.
        let after = chat.store.take_snapshot(tree)?;
        let was_edited = tree.changes(before, &after)?.iter().any(|change| change.before.is_some());
        let ran_on = Some(if was_edited { self.store.save(before)? } else { chat.keep(&after)? });
        let checked = |evidence| {
            Event::Checked(Checked {
                evidence,
                ran_on: ran_on.clone(),
                left: Vec::new(),
                worktree: chat.worktree.clone(),
            })
        };
        evidence.into_iter().try_for_each(|seen| self.ledger.append(checked(seen)))
    }

    /// A stash that the user asks for is as good as one that they make between turns, so the baseline comes after it.
    /// Once the agent has work of its own, a stash could hide that.
    fn runs_errand(&self, call: Call) -> Result<bool> {
        if !tools::only_shelves(call.reading) {
            return Ok(false);
        }
        let turn = self.turn()?;
        if turn.blind.is_some() || !turn.prompts.first().is_some_and(|asked| asked.errand) {
            return Ok(false);
        }
        if !turn.baselines.is_empty() {
            let (tree, now) = self.look()?;
            if turn.baselines.iter().any(|(_, it)| it.worktree != self.worktree)
                || !self.work_of(&turn, tree, &now)?.1.is_empty()
            {
                return Ok(false);
            }
            self.ledger.append(Event::Closed { verdict: None })?;
        }
        Ok(true)
    }

    fn footing(&self) -> Result<BaselineState> {
        for record in self.ledger.newest(|tag| matches!(tag, "baseline" | "blind" | "closed"))? {
            match record.event {
                Event::Baseline(baseline) if baseline.worktree != self.worktree => {}
                Event::Baseline(_) => return Ok(BaselineState::Taken),
                Event::Blind { .. } => return Ok(BaselineState::Impossible),
                _ => break,
            }
        }
        Ok(BaselineState::Needed)
    }

    /// Takes the present content unless `earlier` is given, and returns the snapshot's id.
    /// A failure is remembered, so that a slow project costs a turn one wait and no more.
    fn take_baseline(&self, earlier: Option<Snapshot>) -> Result<String> {
        let take = || -> Result<Baseline> {
            let tree = self.tree()?;
            let (snapshot, tips) = match earlier {
                Some(snapshot) => (Ok(snapshot), Ok(Tips::default())),
                None => thread::scope(|scope| {
                    let tips = scope.spawn(|| tree.tips());
                    (self.store.take_snapshot(tree), tips.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
                }),
            };
            let snapshot = snapshot?;
            self.store.keep_texts(tree, &snapshot)?;
            Ok(Baseline {
                snapshot: self.keep(&snapshot)?,
                tips: self.store.save(&tips?)?,
                worktree: self.worktree.clone(),
            })
        };
        let taken = take();
        self.ledger.append(match &taken {
            Ok(baseline) => Event::Baseline(baseline.clone()),
            Err(error) => Event::Blind { cause: error.to_string() },
        })?;
        taken.map(|baseline| baseline.snapshot)
    }

    /// Stores the present content, and returns its id.
    fn keep(&self, now: &Snapshot) -> Result<String> {
        self.store.keep_shapes(self.tree()?, now)?;
        self.store.save(now)
    }

    /// The project as it is now.
    fn look(&self) -> Result<(&Tree, Snapshot)> {
        self.unless_slow(self.tree().and_then(|tree| self.store.take_snapshot(tree).map(|snapshot| (tree, snapshot))))
    }

    /// Gives the turn up if a look ran into a limit, since every later call would wait as long.
    fn unless_slow<T>(&self, looked: Result<T>) -> Result<T> {
        if let Err(error @ (Error::TimedOut { .. } | Error::Cannot { .. })) = &looked {
            self.ledger.append(Event::Blind { cause: error.to_string() })?;
        }
        looked
    }

    /// Some commands are checks only of work that is under way: a parser, or a task that it has added.
    fn examine(&self, reading: &Reading) -> Result<Line> {
        let mut line = self.examine_alone(reading)?;
        let only_parses = !line.checks.is_empty() && line.checks.iter().all(|seen| seen.check.is_of_syntax());
        if only_parses && !line.may_write && self.footing()? == BaselineState::Needed {
            line.checks.clear();
        } else if line.may_try_new_task(reading) && self.footing()? == BaselineState::Taken {
            let (tree, now) = self.look()?;
            let edits = tree.edits(&self.work_of(&self.turn()?, tree, &now)?.1, |id| self.store.kept_text(id))?;
            line = Project::new(tree.root(), self.named()).after(&edits).examine(reading);
        }
        Ok(line)
    }

    /// With no look at the line's start, a check that a write follows ran on something unknown.
    fn examine_afterwards(&self, reading: &Reading) -> Result<Line> {
        let line = self.examine(reading)?;
        if line.checks.iter().any(|seen| seen.write_after) { self.examine_alone(reading) } else { Ok(line) }
    }

    fn examine_alone(&self, reading: &Reading) -> Result<Line> {
        let from = |root: &Path| Project::new(root, self.named()).examine(reading);
        let folder = self.location();
        let top = Repository::around(&folder).map_or_else(|| folder.clone(), |repository| repository.top);
        let line = from(&top);
        // Opening the tree can start git, which a line with no check does not pay for.
        if line.sure_checks().next().is_none() || top == folder || self.footing()? == BaselineState::Impossible {
            return Ok(line);
        }
        match self.tree() {
            Ok(tree) if tree.root() != top => Ok(from(tree.root())),
            Err(slow @ Error::TimedOut { .. }) => self.unless_slow(Err(slow)),
            _ => Ok(line),
        }
    }

    /// The start of a call in this turn, and whether other calls have written since.
    fn start_of(&self, call: &str) -> Result<Option<(Time, Started, ConcurrentWrites)>> {
        let mut company = ConcurrentWrites::Alone;
        let wanted = |tag: &str| matches!(tag, "started" | "edited" | "ran" | "closed");
        for record in self.ledger.newest(wanted)?.take(CALLS_SEARCHED) {
            match record.event {
                Event::Started(started) if started.call == call => return Ok(Some((record.at, started, company))),
                Event::Started(_) => {}
                Event::Closed { .. } => break,
                _ => company = ConcurrentWrites::Writers,
            }
        }
        Ok(None)
    }

    fn record(
        &self,
        started: &Started,
        company: ConcurrentWrites,
        ending: Ending,
        output: &str,
    ) -> Result<Option<String>> {
        let report = self.take_report(started.report.as_deref());
        let mut evidence = evidence::observe(&started.checks, ending, output, &report);
        // In `fmt --check || fmt`, the complaint has its answer already.
        evidence.retain(|(at, seen)| !(started.formats && started.checks[*at].write_after && seen.faults_layout()));
        let chat = self.in_worktree(started.worktree.as_deref());
        let is_gone = started.worktree.is_some() && !chat.location().exists();
        if evidence.is_empty() && started.tidies.is_none() || is_gone || chat.footing()? == BaselineState::Impossible {
            return Ok(None);
        }
        let (tree, after) = chat.look()?;
        let before = started.snapshot.as_ref().map_or_else(|| Ok(after.clone()), |id| self.store.load(id))?;
        let span = Span { changes: tree.changes(&before, &after)?, before, after, company, line: started };
        self.store.keep_shapes(tree, &span.after)?;
        if let Some(tidier) = started.tidies.filter(|_| company == ConcurrentWrites::Alone) {
            self.store.note_tidying(&span.changes, tidier)?;
        }
        let remark = evidence.iter().find_map(|(at, seen)| remark(&started.checks[*at], seen, ending));
        if evidence.iter().any(|(_, seen)| seen.has_failing_tests()) {
            // The text as it is now will tell whether the code was mended next, or only the test.
            self.store.keep(tree, &span.after, weakening::is_readable)?;
        }
        for (at, evidence) in evidence {
            let ran_on = span.content(at).map(|content| self.store.save(&content)).transpose()?;
            let (left, worktree) = (span.left_behind(), started.worktree.clone());
            self.ledger.append(Event::Checked(Checked { evidence, ran_on, left, worktree }))?;
        }
        Ok(remark)
    }
}

/// What the agent may not have noticed, since the line looked like a success.
fn remark(sighting: &CheckInvocation, seen: &Evidence, ending: Ending) -> Option<String> {
    let looks_fine = matches!(ending, Ending::Status(0) | Ending::Excused);
    let finding = match seen.outcome {
        CheckResult::NoTests => "ran no tests, so it proves nothing.",
        _ if !looks_fine || span::is_smoke(sighting) || seen.check.is_of_syntax() => return None,
        CheckResult::Failed => "failed, although the line looks like a success.",
        CheckResult::Unknown if sighting.detached => "runs behind `&`, so it proves nothing. Run it on its own.",
        CheckResult::Unknown | CheckResult::Passed | CheckResult::NotRun => return None,
    };
    Some(format!("fable-ish: {} {finding}", text::code(&excerpt(&seen.check.command))))
}
