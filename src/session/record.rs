//! Records tool calls: what each is about to do, and the evidence that it leaves.

use std::path::Path;

use super::baseline::BaselineState;
use super::event::{Checked, Event, Started, Tag};
use super::span::{self, CommandSpan, ConcurrentWrites};
use super::{Chat, Finish, Response, TaskOutput, ToolCall, excerpt};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::repo::Snapshot;
use crate::shell::Reading;
use crate::syntax::role;
use crate::tools::evidence::{self, CheckResult, Ending, Evidence};
use crate::tools::{self, CheckInvocation, ExaminedLine};
use crate::{guard, text, weakening};

/// How many other calls may pass while one runs, in the foreground and in the background.
const CALLS_SEARCHED: usize = 100;
const TASKS_SEARCHED: usize = 5000;
/// No system has longer paths.
const PATH_KEPT: usize = 4096;

impl Chat<'_> {
    pub(super) fn before_command(&self, call: &ToolCall) -> Result<()> {
        let used = self.workspace.worktrees().map(|all| all.used_by(&call.reading)).filter(|used| !used.is_empty());
        let chats: Vec<Chat> = used.unwrap_or(vec![None]).into_iter().map(|it| self.in_worktree(it)).collect();
        let mut lines =
            chats.iter().map(|chat| Ok((chat, chat.examine(&call.reading)?))).collect::<Result<Vec<_>>>()?;
        // A line's checks are entered where the most of them run.
        lines.sort_by_key(|(_, line)| line.checks.iter().filter(|seen| !seen.check.is_outside()).count());
        let Some((chat, line)) = lines.pop().filter(|(_, line)| line.may_write || !line.checks.is_empty()) else {
            return Ok(());
        };
        let is_sure = line.sure_checks().next().is_some();
        if !is_sure && chat.serves_stash_request(call)? {
            return Ok(());
        }
        lines.iter().try_for_each(|(other, _)| other.need_baseline())?;
        let snapshot = match chat.baseline_state()? {
            BaselineState::Needed => Some(chat.take_baseline(None)?),
            BaselineState::Taken if is_sure || line.tidies.is_some() => Some(chat.keep(&chat.look()?.1)?),
            BaselineState::Taken => None,
            BaselineState::Impossible => return Ok(()),
        };
        let report = self.workspace.shell_reports().and_then(|shell| shell.ask(&call.id, &call.line, &line.watched));
        let started = Started { snapshot, report, ..chat.started(call, line) };
        if call.result_file.is_some() && !started.checks.is_empty() {
            let (task, output) = (call.id.clone(), call.result_file.clone());
            self.append(Event::Backgrounded { task, output, started: started.clone() })?;
        }
        self.append(Event::Started(started))
    }

    fn started(&self, call: &ToolCall, line: ExaminedLine) -> Started {
        Started {
            call: call.id.clone(),
            checks: line.checks,
            stashes: span::stashes(&call.reading),
            formats: call.reading.commands.iter().any(tools::formats),
            tidies: line.tidies,
            checks_elsewhere: line.checks_elsewhere,
            pushes: guard::push_targets(&call.reading, &call.shell),
            worktree: self.worktree.clone(),
            ..Started::default()
        }
    }

    pub(super) fn after_edit(&self, path: &Path) -> Result<()> {
        let project = self.workspace.project();
        let is_ours = path.is_relative()
            || self.workspace.files().real_path(path).starts_with(project)
            || self.worktree_of(path).is_some();
        let path = path.strip_prefix(project).unwrap_or(path).to_string_lossy();
        let is_judged = role::is_code(&path) || weakening::concerns(&path) || !self.settings.verify.paths.is_empty();
        self.append(Event::Edited { path: text::clip(if is_ours && is_judged { &path } else { "" }, PATH_KEPT) })
    }

    pub(super) fn after_command(&self, call: &ToolCall, finish: &Finish, response: &mut Response) -> Result<()> {
        // The line's own `cd` has moved the folder by now, so it is taken as it was read at its start.
        let (began, started, writes) = match self.start_of(&call.id)? {
            Some((began, started, writes)) => (Some(began), started, writes),
            None => match self.examine_afterwards(&call.reading)? {
                ExaminedLine { may_write: false, checks, .. } if checks.is_empty() => return Ok(()),
                line => (None, self.started(call, line), ConcurrentWrites::Alone),
            },
        };
        if let Some(began) = began {
            self.adopt_new_worktrees(call, began)?;
        }
        let failed = matches!(finish, Finish::Ended { ending: Ending::Status(1..), .. });
        let only_checks = |seen: &CheckInvocation| {
            seen.doubt.is_none() && !seen.write_before && !seen.write_after && !seen.check.is_tryout()
        };
        if started.checks.is_empty() || !started.checks.iter().all(only_checks) {
            // What a stash request moves is the user's own work.
            let command = match began.is_none() && tools::only_shelves(&call.reading) {
                true => String::new(),
                false => self.project_at(self.workspace.project()).files_named(&call.line, &call.reading),
            };
            self.append(Event::Ran { command, failed, formats: started.formats, began })?;
        }
        if !started.pushes.is_empty() && !matches!(finish, Finish::Ended { ending: Ending::Unknown, .. }) {
            self.append(Event::Pushed { targets: started.pushes.clone() })?;
        }
        if started.checks_elsewhere && !failed {
            self.append(Event::CheckedElsewhere {})?;
        }
        match finish {
            Finish::Ended { ending, output } => {
                if call.result_file.is_some() && !started.checks.is_empty() {
                    self.append(Event::Settled { task: call.id.clone() })?;
                }
                self.record(&started, writes, *ending, output, response)
            }
            Finish::Backgrounded { .. } if started.checks.is_empty() => Ok(()),
            Finish::Backgrounded { task, file } => {
                self.append(Event::Backgrounded { task: task.clone(), output: file.clone(), started })
            }
        }
    }

    /// A background task has ended. If it was a check, it is credited to the content that it started on.
    pub(super) fn after_task(
        &self,
        task: &str,
        ending: Ending,
        told: &TaskOutput,
        response: &mut Response,
    ) -> Result<()> {
        let mut writes = ConcurrentWrites::Unwatched;
        for record in self.newest(&[Tag::Backgrounded, Tag::Edited, Tag::Ran])?.take(TASKS_SEARCHED) {
            match record.event {
                Event::Backgrounded { task: id, output, started } if id == task => {
                    self.append(Event::Settled { task: id })?;
                    let output = match told {
                        TaskOutput::Text(text) => Some(text.clone()),
                        TaskOutput::File(file) => {
                            output.or(file.clone()).and_then(|file| self.workspace.task_output(Path::new(&file)))
                        }
                    };
                    let output = output.as_deref().unwrap_or(evidence::LOST_OUTPUT);
                    return self.record(&started, writes, ending, output, response);
                }
                Event::Backgrounded { .. } => {}
                _ => writes = ConcurrentWrites::Writers,
            }
        }
        Ok(())
    }

    /// Enters what checks have just shown that hookbin ran itself, at `root` and on the content `before`.
    pub fn record_checks(
        &self,
        root: &Path,
        before: &Snapshot,
        evidence: impl IntoIterator<Item = Evidence>,
    ) -> Result<()> {
        let chat = self.in_worktree(self.worktree_of(root));
        let (tree, store) = (chat.tree()?, self.workspace.store()?);
        if tree.root() != root {
            return Ok(());
        }
        // A new file is taken for the checks' own output. An edit is someone else's, and they have not seen it.
        let after = store.take_snapshot(tree)?;
        let was_edited = tree.changes(before, &after)?.iter().any(|change| change.before.is_some());
        let ran_on = Some(if was_edited { store.save(before)? } else { chat.keep(&after)? });
        let checked = |evidence| {
            Event::Checked(Checked {
                evidence,
                ran_on: ran_on.clone(),
                left: Vec::new(),
                worktree: chat.worktree.clone(),
            })
        };
        evidence.into_iter().try_for_each(|seen| self.append(checked(seen)))
    }

    /// Some commands are checks only of work that is under way: a parser, or a task that it has added.
    fn examine(&self, reading: &Reading) -> Result<ExaminedLine> {
        let mut line = self.examine_alone(reading)?;
        let only_parses = !line.checks.is_empty() && line.checks.iter().all(|seen| seen.check.is_of_syntax());
        if only_parses && !line.may_write && self.baseline_state()? == BaselineState::Needed {
            line.checks.clear();
        } else if line.may_try_new_task(reading) && self.baseline_state()? == BaselineState::Taken {
            let (tree, now) = self.look()?;
            let (changes, store) = (self.work_of(&self.turn()?, tree, &now)?.1, self.workspace.store()?);
            let edits = tree.edits(&changes, |id| store.kept_text(id))?;
            line = tree.project(self.named()).after(&edits).examine(reading);
        }
        Ok(line)
    }

    /// With no look at the line's start, a check that a write follows ran on something unknown.
    fn examine_afterwards(&self, reading: &Reading) -> Result<ExaminedLine> {
        let line = self.examine(reading)?;
        if line.checks.iter().any(|seen| seen.write_after) { self.examine_alone(reading) } else { Ok(line) }
    }

    fn examine_alone(&self, reading: &Reading) -> Result<ExaminedLine> {
        let from = |root: &Path| self.project_at(root).examine(reading);
        let (folder, top) = (self.location(), self.top());
        let line = from(&top);
        // Opening the tree can start git, which a line with no check does not pay for.
        if line.sure_checks().next().is_none() || top == folder || self.baseline_state()? == BaselineState::Impossible {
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
        let mut writes = ConcurrentWrites::Alone;
        for record in self.newest(&[Tag::Started, Tag::Edited, Tag::Ran, Tag::Closed])?.take(CALLS_SEARCHED) {
            match record.event {
                Event::Started(started) if started.call == call => return Ok(Some((record.at, started, writes))),
                Event::Started(_) => {}
                Event::Closed { .. } => break,
                _ => writes = ConcurrentWrites::Writers,
            }
        }
        Ok(None)
    }

    fn record(
        &self,
        started: &Started,
        writes: ConcurrentWrites,
        ending: Ending,
        output: &str,
        response: &mut Response,
    ) -> Result<()> {
        let report = started.report.as_ref().and_then(|name| Some(self.workspace.shell_reports()?.take(name)));
        let mut evidence = evidence::observe(&started.checks, ending, output, &report.unwrap_or_default());
        // In `fmt --check || fmt`, the complaint has its answer already.
        evidence.retain(|(at, seen)| !(started.formats && started.checks[*at].write_after && seen.faults_layout()));
        let chat = self.in_worktree(started.worktree.clone());
        if evidence.is_empty() && started.tidies.is_none()
            || chat.is_gone()
            || chat.baseline_state()? == BaselineState::Impossible
        {
            return Ok(());
        }
        let (store, (tree, after)) = (self.workspace.store()?, chat.look()?);
        let before = started.snapshot.as_ref().map_or_else(|| Ok(after.clone()), |id| store.load(id))?;
        let span = CommandSpan { changes: tree.changes(&before, &after)?, before, after, writes, line: started };
        store.keep_shapes(tree, &span.after)?;
        if let Some(tidier) = started.tidies.filter(|_| writes == ConcurrentWrites::Alone) {
            store.note_tidying(&span.changes, tidier)?;
        }
        let remark = evidence.iter().find_map(|(at, seen)| remark(&started.checks[*at], seen, ending));
        if evidence.iter().any(|(_, seen)| seen.has_failing_tests()) {
            // The text as it is now will tell whether the code was mended next, or only the test.
            store.keep(tree, &span.after, weakening::is_readable)?;
        }
        for (at, evidence) in evidence {
            let ran_on = span.content(at).map(|content| store.save(&content)).transpose()?;
            let (left, worktree) = (span.left_behind(), started.worktree.clone());
            self.append(Event::Checked(Checked { evidence, ran_on, left, worktree }))?;
        }
        response.for_agent = remark.or(response.for_agent.take());
        Ok(())
    }
}

/// What the agent may not have noticed, since the line looked like a success.
fn remark(invocation: &CheckInvocation, seen: &Evidence, ending: Ending) -> Option<String> {
    let looks_fine = matches!(ending, Ending::Status(0) | Ending::Excused);
    let finding = match seen.outcome {
        CheckResult::NoTests => "ran no tests, so it proves nothing.",
        _ if !looks_fine || invocation.check.is_tryout() || seen.check.is_of_syntax() => return None,
        CheckResult::Failed => "failed, although the line looks like a success.",
        CheckResult::Unknown if invocation.detached => "runs behind `&`, so it proves nothing. Run it on its own.",
        CheckResult::Unknown | CheckResult::Passed | CheckResult::NotRun => return None,
    };
    Some(format!("fable-ish: {} {finding}", text::code(&excerpt(&seen.check.command))))
}
