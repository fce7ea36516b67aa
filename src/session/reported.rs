//! Holds the edits, diffs and commits that an answer reports against the project and the whole chat's record.

use std::collections::HashSet;

use once_cell::unsync::OnceCell;

use super::event::{Event, Tag};
use super::{Chat, Finish, ToolCall};
use crate::error::Result;
use crate::language::message::{self, Deed, ReportedDeed};
use crate::repo::{Change, Snapshot};
use crate::syntax::role;
use crate::tools::evidence::Ending;
use crate::tools::{self, Project};
use crate::words::{Words, file_name};

/// A longer record is not read to its start, and then it accuses nobody.
const MOST_EVENTS: usize = 5000;
const MOST_IDS: usize = 200;
/// As many digits as git prints at the least.
const ID_KEPT: usize = 7;
const COMMITTING: Words = Words("commit merge rebase cherry-pick revert am");

/// The project at the end of a turn.
pub struct TurnEnd<'a> {
    pub project: &'a Project<'a>,
    pub now: &'a Snapshot,
    pub differences: &'a [Change],
    /// The turn has moved `HEAD`.
    pub has_committed: bool,
}

/// All that the chat has done, as far as its ledger tells.
#[derive(Default)]
struct ChatDeeds {
    /// What file tools wrote, and what earlier turns changed or gave to a command.
    paths: HashSet<String>,
    /// A file tool wrote a file whose name was not kept.
    wrote_elsewhere: bool,
    /// A command or a subagent may have written anything.
    ran: bool,
    committed: bool,
    ids: HashSet<String>,
}

impl Chat<'_> {
    /// Notes whether a line made a commit, and the ids that it printed. They may be of another repository.
    pub(super) fn note_commits(&self, call: &ToolCall, finish: &Finish) -> Result<()> {
        let (Finish::Ended { ending, output }, commands) = (finish, &call.reading.commands) else { return Ok(()) };
        if !commands.iter().any(|command| Words("git gh glab jj").has(&command.program)) {
            return Ok(());
        }
        let commits = commands.iter().filter_map(tools::git_subcommand).any(|(verb, _)| COMMITTING.has(verb));
        let ids: Vec<String> = message::commit_ids(output).take(MOST_IDS).map(|id| id[..ID_KEPT].to_owned()).collect();
        let made = commits && (*ending == Ending::Status(0) || !ids.is_empty());
        if made || !ids.is_empty() { self.append(Event::Commits { made, ids }) } else { Ok(()) }
    }

    /// Those of `reports` that nothing bears out.
    pub(super) fn invented(&self, reports: &[ReportedDeed], end: &TurnEnd) -> Result<Vec<ReportedDeed>> {
        let (tree, deeds, mut invented) = (self.tree()?, OnceCell::new(), Vec::new());
        let changed = || end.differences.iter().map(|change| change.path.as_str());
        let shows = |path: &str, lines: &[String]| {
            tree.text_of(path).is_none_or(|text| lines.iter().any(|line| squeezed(&text).contains(&squeezed(line))))
        };
        for report in reports {
            let is_plainly_true = match &report.deed {
                Deed::Edit { files } if files.is_empty() => changed().next().is_some(),
                Deed::Edit { files } => files.iter().any(|file| {
                    !role::is_source(file) || has_name(changed().chain(end.now.uncommitted().map(|it| it.0)), file)
                }),
                Deed::Diff { lines } => changed().any(|path| shows(path, lines)),
                Deed::Commit { ids } => ids.is_empty() && end.has_committed,
                Deed::Trial => true,
            };
            if is_plainly_true {
                continue;
            }
            let Some(deeds) = deeds.get_or_try_init(|| self.deeds())? else { break };
            let is_in_sight = end.project.is_wholly_known() || !deeds.ran;
            let is_false = match &report.deed {
                Deed::Edit { files } if files.is_empty() => deeds.is_idle(),
                Deed::Edit { files } => is_in_sight && files.iter().all(|file| deeds.has_left_alone(file, end.project)),
                Deed::Diff { lines } => {
                    !deeds.ran && !deeds.wrote_elsewhere && !deeds.paths.iter().any(|path| shows(path, lines))
                }
                Deed::Commit { ids } if ids.is_empty() => is_in_sight && !deeds.committed,
                Deed::Commit { ids } => {
                    let is_known = |id: &String| deeds.ids.contains(&id[..ID_KEPT]) || tree.may_hold_object(id);
                    is_in_sight && !ids.iter().any(is_known)
                }
                Deed::Trial => false,
            };
            invented.extend(is_false.then(|| report.clone()));
        }
        Ok(invented)
    }

    fn deeds(&self) -> Result<Option<ChatDeeds>> {
        let (mut deeds, mut is_earlier) = (ChatDeeds::default(), false);
        let mut records = self.newest(&[Tag::Edited, Tag::Ran, Tag::Delegated, Tag::Commits, Tag::Closed])?;
        for record in records.by_ref().take(MOST_EVENTS) {
            match record.event {
                Event::Edited { path } if path.is_empty() => deeds.wrote_elsewhere = true,
                Event::Edited { path } => _ = deeds.paths.insert(path),
                Event::Ran { command, .. } => {
                    deeds.ran = true;
                    deeds.paths.extend(command.split_whitespace().filter(|_| is_earlier).map(str::to_owned));
                }
                Event::Commits { made, ids } => {
                    deeds.committed |= made;
                    deeds.ids.extend(ids);
                }
                Event::Closed { verdict } => {
                    is_earlier = true;
                    deeds.paths.extend(verdict.into_iter().flat_map(|it| it.changes).map(|change| change.path));
                }
                _ => deeds.ran = true,
            }
        }
        Ok(records.next().is_none().then_some(deeds))
    }
}

impl ChatDeeds {
    fn is_idle(&self) -> bool {
        self.paths.is_empty() && !self.wrote_elsewhere && !self.ran
    }

    /// A file that the project does not list may be ignored, outside it, or no file at all, as "Node.js" is.
    fn has_left_alone(&self, file: &str, project: &Project) -> bool {
        let is_missing = || !self.ran && !self.wrote_elsewhere && file.contains(['/', '_']);
        !has_name(self.paths.iter().map(String::as_str), file)
            && (self.is_idle() || is_missing() || has_name(project.files(), file))
    }
}

fn has_name<'a>(mut paths: impl Iterator<Item = &'a str>, file: &str) -> bool {
    paths.any(|path| file_name(path).eq_ignore_ascii_case(file_name(file)))
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}
