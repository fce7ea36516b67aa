//! A chat as a fold over events: the baseline, the evidence, the send-backs.

mod baseline;
mod consent;
mod event;
mod gather;
mod input;
mod live;
mod missed;
mod past;
mod proved;
mod record;
mod replayed;
mod reported;
mod screen;
mod span;
mod stop;
#[cfg(test)]
mod tests;
mod turn;
mod workspace;

use std::path::{Path, PathBuf};

use once_cell::unsync::OnceCell;

pub use input::{CallEffect, ChatInput, FileAccess, Finish, Response, StopRequest, TaskOutput, ToolCall};
pub use live::{Live, Located, Logged, is_news, prune, recent_decisions, whole_id};
pub use replayed::Replayed;
pub use screen::Ruling;
pub use workspace::Workspace;

use crate::config::Settings;
use crate::error::Result;
use crate::repo::Tree;
use crate::text;
use crate::tools::{Named, Project};
use event::{Event, Tag};
use workspace::Records;

const COMMAND_KEPT: usize = 200;

pub struct Chat<'a> {
    workspace: &'a dyn Workspace,
    settings: &'a Settings,
    /// The working tree that is looked at, when it is not the project's own.
    worktree: Option<String>,
    tree: OnceCell<Tree>,
}

impl<'a> Chat<'a> {
    pub fn new(workspace: &'a dyn Workspace, settings: &'a Settings) -> Self {
        Self { workspace, settings, worktree: None, tree: OnceCell::new() }
    }

    pub fn handle(&self, input: &ChatInput, response: &mut Response) -> Result<()> {
        match input {
            ChatInput::Prompt(text) => self.begin_turn(text, response),
            ChatInput::BeforeCall(call) => match (self.screen(call, response)?, call.effect) {
                (Some(Ruling::Deny), _) | (_, CallEffect::Reads) => Ok(()),
                (_, CallEffect::Writes) => self.before_write(call),
                (_, CallEffect::Runs) => self.before_command(call),
            },
            ChatInput::Permission(call) => {
                self.screen_again(call, response);
                Ok(())
            }
            ChatInput::AfterCommand(call, finish) => {
                self.note_commits(call, finish)?;
                self.after_command(call, finish, response)
            }
            ChatInput::Edited(path) => self.after_edit(path),
            ChatInput::Delegated(task) => self.append(Event::Delegated { task: task.clone() }),
            ChatInput::TaskEnded { task, ending, output } => self.after_task(task, *ending, output, response),
            ChatInput::Stop(request) => match &request.agent {
                None => self.stop(request, response),
                Some(agent) => self.stop_subagent(agent, request, response),
            },
        }
    }

    fn append(&self, event: Event) -> Result<()> {
        self.workspace.append(event)
    }

    fn newest(&self, tags: &'static [Tag]) -> Result<Records<'a>> {
        self.workspace.newest(event::any_of(tags))
    }

    /// The latest event of one of these kinds.
    fn last(&self, tags: &'static [Tag]) -> Result<Option<Event>> {
        Ok(self.newest(tags)?.next().map(|record| record.event))
    }

    /// This chat, as it works in `worktree`. `None` is the project's own.
    fn in_worktree(&self, worktree: Option<String>) -> Self {
        Self { worktree, ..Self::new(self.workspace, self.settings) }
    }

    fn worktree_of(&self, path: &Path) -> Option<String> {
        self.workspace.worktrees()?.holding(path)
    }

    /// Whether its working tree has been removed.
    fn is_gone(&self) -> bool {
        self.worktree.as_ref().is_some_and(|own| self.workspace.worktrees().and_then(|all| all.made_at(own)).is_none())
    }

    /// The top of its working tree.
    fn top(&self) -> PathBuf {
        self.worktree.iter().fold(self.workspace.top().to_owned(), |top, worktree| top.join(worktree))
    }

    /// The folder whose content is judged.
    fn location(&self) -> PathBuf {
        if self.worktree.is_some() { self.top() } else { self.workspace.project().to_owned() }
    }

    /// It is opened once, so that all of a hook's looks at it share one time limit.
    fn tree(&self) -> Result<&Tree> {
        let open = || Ok(self.workspace.open(&self.location())?.with_files(self.named().checked_patterns()));
        self.tree.get_or_try_init(open)
    }

    fn project_at<'p>(&'p self, root: &'p Path) -> Project<'p> {
        Project::of(self.workspace.files(), root, self.named())
    }

    /// The settings' checks, from the top of the repository. They are the same in each of its working trees.
    fn named(&self) -> Named {
        let top = self.workspace.top();
        let is_plain_folder = self.worktree.is_none() && self.tree.get().is_some_and(|tree| tree.root() != top);
        Named::in_settings(self.settings, if is_plain_folder { self.workspace.project() } else { top })
    }
}

/// The beginning of a command, on one line.
fn excerpt(line: &str) -> String {
    text::line(line, COMMAND_KEPT)
}
