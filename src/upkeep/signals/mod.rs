//! What has happened to the project, with only the text that a collaborator stands behind.

mod health;
mod render;
#[cfg(all(test, unix))]
mod tests;

pub use health::BaseHealth;

use std::collections::HashSet;

use once_cell::unsync::OnceCell;

use super::chore::draft::BRANCH_PREFIX;
use super::{Forge, ForgeError, ForgeResult, Post, WorkflowRun};
use crate::error::{Error, Result};
use crate::journal;
use crate::work::worktree::{Base, Commit, Store};

const MOST_COMMITS: usize = 30;

/// Everything in here may be shown to a model, through [`Signals::render`].
#[derive(Clone, Debug, Default)]
pub struct Signals {
    pub base: String,
    /// Newest first. An outsider's commit has an empty subject.
    pub commits: Vec<Commit>,
    pub goals: Vec<String>,
    pub health: BaseHealth,
    pub issues: Vec<Post>,
    pub failed_runs: Vec<WorkflowRun>,
    /// Without the loop's own.
    pub pulls: Vec<Post>,
    /// How many issues and pull requests were left out because no collaborator stands behind them.
    pub withheld: usize,
    /// What could not be looked at. While there is any, the project is not known to be quiet.
    pub unseen: Vec<Unseen>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum SignalSource {
    #[strum(to_string = "new commits on the remote")]
    Remote,
    #[strum(to_string = "issues")]
    Issues,
    #[strum(to_string = "CI runs")]
    Runs,
    #[strum(to_string = "pull requests")]
    Pulls,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub source: SignalSource,
    pub why: ForgeError,
}

/// `since` is the base commit at the last look. The goals and the base's health are the caller's to add.
pub fn gather(store: &Store, base: &Base, since: Option<&str>, mut filter: AuthorFilter) -> Result<Signals> {
    let (mut signals, forge) = (Signals { base: base.commit.clone(), ..Signals::default() }, filter.forge);
    let unfetched = base.fetch_failure.clone().map(ForgeError::Failed);
    signals.unseen.extend(unfetched.map(|why| Unseen { source: SignalSource::Remote, why }));
    signals.issues = signals.note(SignalSource::Issues, filter.issues())?;
    signals.failed_runs = signals.note(SignalSource::Runs, forge.failed_runs(&base.branch))?;
    signals.pulls = signals.note(SignalSource::Pulls, filter.pulls())?;
    signals.commits = filter.commits(store.commits(since, &base.commit, MOST_COMMITS)?);
    signals.withheld = filter.withheld;
    Ok(signals)
}

impl Signals {
    /// The same for as long as nothing is new. It does not depend on `since`, and outsiders cannot change it.
    pub fn fingerprint(&self) -> String {
        let posts = self.issues.iter().chain(&self.pulls);
        let posts = posts.map(|post| serde_json::json!([post.number, post.title, post.body, post.labels]).to_string());
        // A scheduled workflow that fails again on the same commit is no news.
        let runs = self.failed_runs.iter().map(|run| format!("{} {}", run.commit, run.workflow));
        let mut facts: Vec<String> = posts.chain(runs).chain(self.goals.clone()).chain([self.base.clone()]).collect();
        facts.extend(self.health.findings().cloned());
        facts.sort();
        journal::digest(facts.join("\0").as_bytes())
    }

    /// Whether there is nothing to show a model.
    pub fn is_empty(&self) -> bool {
        let Self { commits, goals, health, issues, failed_runs, pulls, .. } = self;
        commits.len() + goals.len() + health.findings().count() + issues.len() + failed_runs.len() + pulls.len() == 0
    }

    /// One line for each cause, such as "could not look at issues, CI runs: `gh` is not installed".
    pub fn blind_spots(&self) -> Vec<String> {
        let line = |alike: &[Unseen]| {
            let sources: Vec<String> = alike.iter().map(|unseen| unseen.source.to_string()).collect();
            Some(format!("could not look at {}: {}", sources.join(", "), alike.first()?.why))
        };
        self.unseen.chunk_by(|a, b| a.why == b.why).filter_map(line).collect()
    }

    fn note<T>(&mut self, source: SignalSource, look: ForgeResult<Vec<T>>) -> Result<Vec<T>> {
        look.or_else(|why| {
            if why == ForgeError::Interrupted {
                return Err(Error::Interrupted);
            }
            self.unseen.push(Unseen { source, why });
            Ok(Vec::new())
        })
    }
}

/// Keeps outsiders' text from going any further.
pub struct AuthorFilter<'a> {
    forge: &'a Forge,
    /// The label by which a collaborator vouches for an outsider's text. Empty turns that off.
    trusted_label: &'a str,
    collaborators: OnceCell<ForgeResult<HashSet<String>>>,
    withheld: usize,
}

impl<'a> AuthorFilter<'a> {
    pub fn new(forge: &'a Forge, trusted_label: &'a str) -> Self {
        Self { forge, trusted_label, collaborators: OnceCell::new(), withheld: 0 }
    }

    pub fn issues(&mut self) -> ForgeResult<Vec<Post>> {
        self.posts(self.forge.issues()?)
    }

    fn pulls(&mut self) -> ForgeResult<Vec<Post>> {
        self.posts(self.forge.open_pulls()?.into_iter().filter(|pull| !pull.is_from(BRANCH_PREFIX)).collect())
    }

    fn is_collaborator(&self, login: &str) -> ForgeResult<bool> {
        let logins = self.collaborators.get_or_init(|| self.forge.collaborators()).as_ref();
        Ok(logins.map_err(ForgeError::clone)?.contains(&login.to_ascii_lowercase()))
    }

    fn posts(&mut self, posts: Vec<Post>) -> ForgeResult<Vec<Post>> {
        let mut trusted = Vec::new();
        for post in posts {
            if self.is_trusted(&post)? {
                // A label vouches for the title and the body, not for the name of a fork's branch.
                trusted.push(Post { branch: String::new(), ..post });
            } else {
                self.withheld += 1;
            }
        }
        Ok(trusted)
    }

    fn is_trusted(&self, post: &Post) -> ForgeResult<bool> {
        if post.author.as_ref().map_or(Ok(false), |author| self.is_collaborator(&author.login))? {
            return Ok(true);
        }
        if !post.labels.iter().any(|label| label.eq_ignore_ascii_case(self.trusted_label)) {
            return Ok(false);
        }
        self.forge.voucher(post.number, self.trusted_label)?.map_or(Ok(false), |user| self.is_collaborator(&user.login))
    }

    /// With no GitHub to ask, it is enough that someone who may push put a commit on the default branch.
    fn commits(&self, mut commits: Vec<Commit>) -> Vec<Commit> {
        let Some(tip) = commits.first() else { return commits };
        let authors = self.forge.commit_authors(&tip.id);
        for commit in &mut commits {
            let is_trusted = match &authors {
                Ok(authors) if authors.is_empty() => true,
                Ok(authors) => authors.get(&commit.id).is_some_and(|login| self.is_collaborator(login) == Ok(true)),
                Err(why) => matches!(why, ForgeError::Missing | ForgeError::LoggedOut | ForgeError::NotGitHub),
            };
            commit.subject = if is_trusted { without_fork_branch(&commit.subject).to_owned() } else { String::new() };
        }
        commits
    }
}

/// A collaborator's merge commit quotes a branch name that the outsider chose.
fn without_fork_branch(subject: &str) -> &str {
    let is_merge = subject.starts_with("Merge pull request #");
    subject.split_once(" from ").filter(|_| is_merge).map_or(subject, |(start, _)| start)
}
