//! Records tool calls: the baseline before the first that could write, and evidence after each check.

use std::path::Path;
use std::{panic, thread};

use super::event::{Baseline, Checked, Event, Started};
use super::span::{self, Company, Span};
use super::{Chat, excerpt};
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::repo::{Snapshot, Tree};
use crate::shell::Reading;
use crate::tools::evidence::{self, Ending, Evidence, Outcome};
use crate::tools::{self, Line, Project, Sighting};
use crate::verify::weakening;
use crate::{prompt, text, verify};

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
enum Footing {
    Needed,
    Taken,
    Impossible,
}

impl Chat<'_> {
    /// Takes the baseline, unless this turn has one.
    pub fn before_write(&self) -> Result<()> {
        if self.footing()? == Footing::Needed { self.take_baseline().map(drop) } else { Ok(()) }
    }

    pub fn before_command(&self, call: Call) -> Result<()> {
        let Line { checks, may_write } = self.examine(call.reading)?;
        if checks.is_empty() {
            return if may_write && !self.runs_errand(call)? { self.before_write() } else { Ok(()) };
        }
        let snapshot = Some(match self.footing()? {
            Footing::Needed => self.take_baseline()?,
            Footing::Taken => self.store.save(&self.look()?.1)?,
            Footing::Impossible => return Ok(()),
        });
        let (stashes, formats) = (span::stashes(call.reading), call.formats());
        self.ledger.append(Event::Started(Started { call: call.id.to_owned(), snapshot, checks, stashes, formats }))
    }

    pub fn after_edit(&self, path: &Path) -> Result<()> {
        let path = path.strip_prefix(self.project).unwrap_or(path);
        self.ledger.append(Event::Edited { path: text::clip(&path.to_string_lossy(), PATH_KEPT) })
    }

    pub fn after_delegating(&self, task: &str) -> Result<()> {
        self.ledger.append(Event::Delegated { task: task.to_owned() })
    }

    /// Returns a line for the agent when a check did not show what it seems to.
    pub fn after_command(&self, call: Call, finish: Finish) -> Result<Option<String>> {
        // The line's own `cd` has moved the folder by now, so it is taken as it was read at its start.
        let (started, company) = match self.start_of(call.id)? {
            Some(found) => found,
            None => match self.examine_afterwards(call.reading)? {
                Line { checks, may_write } if checks.is_empty() => {
                    let failed = matches!(finish, Finish::Ended { ending: Ending::Status(1..), .. });
                    let ran = Event::Ran { command: excerpt(call.line), failed, formats: call.formats() };
                    return may_write.then(|| self.ledger.append(ran)).transpose().map(|_| None);
                }
                Line { checks, .. } => (
                    Started { call: call.id.into(), snapshot: None, checks, stashes: false, formats: call.formats() },
                    Company::Alone,
                ),
            },
        };
        match finish {
            Finish::Ended { ending, output } => self.record(&started, company, ending, output),
            Finish::Backgrounded { task, output } => {
                let event = Event::Backgrounded { task: task.to_owned(), output: output.map(str::to_owned), started };
                self.ledger.append(event).map(|()| None)
            }
        }
    }

    /// A background task has ended. If it was a check, it is credited to the content that it started on.
    pub fn after_task(&self, task: &str, ending: Ending) -> Result<Option<String>> {
        let mut company = Company::Unwatched;
        for record in self.ledger.newest(|tag| matches!(tag, "backgrounded" | "edited" | "ran"))?.take(TASKS_SEARCHED) {
            match record.event {
                Event::Backgrounded { task: id, output, started } if id == task => {
                    self.ledger.append(Event::Settled { task: id })?;
                    let output = output.and_then(|path| text::end_of(Path::new(&path)));
                    return self.record(&started, company, ending, output.as_deref().unwrap_or(evidence::LOST_OUTPUT));
                }
                Event::Backgrounded { .. } => {}
                _ => company = Company::Writers,
            }
        }
        Ok(None)
    }

    /// Enters what checks have just shown that hookbin ran itself, at `root` and on the content `before`.
    pub fn witness(&self, root: &Path, before: &Snapshot, evidence: impl IntoIterator<Item = Evidence>) -> Result<()> {
        let tree = self.tree()?;
        if tree.root() != root {
            return Ok(());
        }
        // A new file is taken for the checks' own output. An edit is someone else's, and they have not seen it.
        let after = self.store.take_snapshot(tree)?;
        let was_edited = tree.changes(before, &after)?.iter().any(|change| change.before.is_some());
        let ran_on = Some(self.store.save(if was_edited { before } else { &after })?);
        let checked = |evidence| Event::Checked(Checked { evidence, ran_on: ran_on.clone(), left: Vec::new() });
        evidence.into_iter().try_for_each(|seen| self.ledger.append(checked(seen)))
    }

    /// A stash that the user asks for is as good as one that they make between turns, so the baseline comes after it.
    /// Once the agent has work of its own, a stash could hide that.
    fn runs_errand(&self, call: Call) -> Result<bool> {
        if !tools::only_shelves(call.reading) {
            return Ok(false);
        }
        let turn = self.turn()?;
        if turn.blind.is_some() || !turn.prompts.first().is_some_and(|asked| prompt::is_errand(&asked.text)) {
            return Ok(false);
        }
        if turn.baseline.is_some() {
            let (tree, now) = self.look()?;
            if !self.work_of(&turn, tree, &now)?.1.is_empty() {
                return Ok(false);
            }
            self.ledger.append(Event::Closed { verdict: None })?;
        }
        Ok(true)
    }

    fn footing(&self) -> Result<Footing> {
        let mut footing = Footing::Needed;
        let is_the_answer = |tag: &str| {
            match tag {
                "baseline" => footing = Footing::Taken,
                "blind" => footing = Footing::Impossible,
                _ => {}
            }
            footing != Footing::Needed || tag == "closed"
        };
        self.ledger.newest(is_the_answer)?.next();
        Ok(footing)
    }

    /// Returns the snapshot's id. A failure is remembered, so that a slow project costs a turn one wait and no more.
    fn take_baseline(&self) -> Result<String> {
        let take = || -> Result<Baseline> {
            let tree = self.tree()?;
            let (snapshot, tips) = thread::scope(|scope| {
                let tips = scope.spawn(|| tree.tips());
                (self.store.take_snapshot(tree), tips.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            });
            let snapshot = snapshot?;
            self.store.keep_texts(tree, &snapshot)?;
            Ok(Baseline { snapshot: self.store.save(&snapshot)?, tips: self.store.save(&tips?)? })
        };
        let taken = take();
        self.ledger.append(match &taken {
            Ok(baseline) => Event::Baseline(baseline.clone()),
            Err(error) => Event::Blind { cause: error.to_string() },
        })?;
        taken.map(|baseline| baseline.snapshot)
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
        if only_parses && !line.may_write && self.footing()? == Footing::Needed {
            line.checks.clear();
        } else if line.may_try_new_task(reading) && self.footing()? == Footing::Taken {
            let (tree, now) = self.look()?;
            let edits = tree.edits(&self.work_of(&self.turn()?, tree, &now)?.1, |id| self.store.kept_text(id))?;
            let named = verify::named_checks(self.settings, tree.root());
            line = Project::new(tree.root(), &named).after(&edits).examine(reading);
        }
        Ok(line)
    }

    /// With no look at the line's start, a check that a write follows ran on something unknown.
    fn examine_afterwards(&self, reading: &Reading) -> Result<Line> {
        let line = self.examine(reading)?;
        if line.checks.iter().any(|seen| seen.write_after) { self.examine_alone(reading) } else { Ok(line) }
    }

    fn examine_alone(&self, reading: &Reading) -> Result<Line> {
        let from = |root: &Path| Project::new(root, &verify::named_checks(self.settings, root)).examine(reading);
        let top = Repository::around(self.project).map_or_else(|| self.project.to_owned(), |repository| repository.top);
        let line = from(&top);
        // Opening the tree can start git, which a line with no check does not pay for.
        if line.checks.is_empty() || top == self.project || self.footing()? == Footing::Impossible {
            return Ok(line);
        }
        match self.tree() {
            Ok(tree) if tree.root() != top => Ok(from(tree.root())),
            Err(slow @ Error::TimedOut { .. }) => self.unless_slow(Err(slow)),
            _ => Ok(line),
        }
    }

    /// The start of a call in this turn, and whether other calls have written since.
    fn start_of(&self, call: &str) -> Result<Option<(Started, Company)>> {
        let mut company = Company::Alone;
        let wanted = |tag: &str| matches!(tag, "started" | "edited" | "ran" | "closed");
        for record in self.ledger.newest(wanted)?.take(CALLS_SEARCHED) {
            match record.event {
                Event::Started(started) if started.call == call => return Ok(Some((started, company))),
                Event::Started(_) => {}
                Event::Closed { .. } => break,
                _ => company = Company::Writers,
            }
        }
        Ok(None)
    }

    fn record(&self, started: &Started, company: Company, ending: Ending, output: &str) -> Result<Option<String>> {
        if self.footing()? == Footing::Impossible {
            return Ok(None);
        }
        let (tree, after) = self.look()?;
        let before = started.snapshot.as_ref().map_or_else(|| Ok(after.clone()), |id| self.store.load(id))?;
        let span = Span { changes: tree.changes(&before, &after)?, before, after, company, line: started };
        let evidence = evidence::observe(&started.checks, ending, output);
        // In `fmt --check || fmt`, the complaint has its answer already.
        let is_open = |(at, seen): &(usize, Evidence)| {
            !(started.formats && started.checks[*at].write_after && seen.faults_layout())
        };
        let open: Vec<_> = evidence.into_iter().enumerate().filter(is_open).collect();
        let remark = open.iter().find_map(|(at, seen)| remark(&started.checks[*at], seen, ending));
        if open.iter().any(|(_, seen)| seen.has_failing_tests()) {
            // The text as it is now will tell whether the code was mended next, or only the test.
            self.store.keep(tree, &span.after, weakening::is_readable)?;
        }
        for (at, evidence) in open {
            let ran_on = span.content(at).map(|content| self.store.save(&content)).transpose()?;
            self.ledger.append(Event::Checked(Checked { evidence, ran_on, left: span.left_behind() }))?;
        }
        Ok(remark)
    }
}

/// What the agent may not have noticed, since the line looked like a success.
fn remark(sighting: &Sighting, seen: &Evidence, ending: Ending) -> Option<String> {
    let looks_fine = matches!(ending, Ending::Status(0) | Ending::Excused);
    let finding = match seen.outcome {
        Outcome::NoTests => "ran no tests, so it proves nothing.",
        _ if !looks_fine || span::is_smoke(sighting) || seen.check.is_of_syntax() => return None,
        Outcome::Failed => "failed, although the line looks like a success.",
        Outcome::Unknown if sighting.detached => "runs behind `&`, so it proves nothing. Run it on its own.",
        Outcome::Unknown => {
            "proves nothing here: the line hides its exit status and shows no complete summary. Run it on its own."
        }
        Outcome::Passed | Outcome::NotRun => return None,
    };
    Some(format!("fable-ish: {} {finding}", text::code(&excerpt(&seen.check.command))))
}
