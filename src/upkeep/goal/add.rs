//! Writes a new goal into the checkout, for a person to commit.

use serde::Serialize;

use super::file::{self, Goal};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::redact::holds_token;
use crate::text;
use crate::upkeep::{LoopRepo, LoopSession};
use crate::work::worktree::short;
use crate::work::{Watcher, files};

#[derive(Debug, clap::Args)]
pub struct NewGoal {
    /// Such as `login-works`
    name: String,
    /// One shell line that exits 0 while the goal holds. It runs at the top of the repository
    predicate: String,
    /// First prove that the predicate fails just before this commit, and holds at it
    #[arg(long, value_name = "COMMIT")]
    fixed_by: Option<String>,
    /// The predicate's time limit
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Where the goal came from, such as an issue
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// What should happen when it breaks. The alert and the conductor are told
    #[arg(long, value_name = "TEXT")]
    on_violation: Option<String>,
    /// When it will no longer be needed
    #[arg(long, value_name = "TEXT")]
    retire_when: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct AddedGoal {
    pub path: Option<String>,
    pub fixed_by: Option<String>,
    /// Why the proof failed. Nothing was written then.
    pub reason: Option<String>,
    /// Where it has to be committed.
    #[serde(skip)]
    pub base: String,
}

pub fn add(repo: &LoopRepo, new: &NewGoal, watcher: &dyn Watcher) -> Result<AddedGoal> {
    let path = file::path_of(valid_name(&new.name)?);
    let place = repo.log.repository.top.join(&path);
    let taken = Error::cannot(format!("{path} already exists"), "Edit that file, or choose another name.");
    if place.symlink_metadata().is_ok() {
        return Err(taken);
    }
    let mut text = new.text()?;
    let predicate = Goal::parse(&new.name, &text, |_| false).predicate;
    let predicate = predicate.map_err(|flaw| Error::usage(flaw, "See `hookbin loop goals add --help`."))?;

    let fixed_by = new.fixed_by.as_deref().map(|revision| commit_and_parent(repo, revision)).transpose()?;
    if let Some((fix, parent)) = &fixed_by {
        let disproved = |why| Ok(AddedGoal { path: None, fixed_by: None, reason: Some(why), base: repo.base_name() });
        let session = &LoopSession::unpaid(repo, watcher)?;
        if predicate.failure(session, "before", short(parent), parent)?.is_none() {
            return disproved(format!("it already held before {}, so it guards nothing", short(fix)));
        }
        if let Some(why) = predicate.failure(session, "after", short(fix), fix)? {
            return disproved(format!("it still fails at {} ({why})", short(fix)));
        }
        text += &format!("fixed-by: {fix}\n");
    }
    files::create(&place, &text)?.then_some(()).ok_or(taken)?;
    Ok(AddedGoal { path: Some(path), fixed_by: fixed_by.map(|(fix, _)| fix), reason: None, base: repo.base_name() })
}

/// `name`, if a goal's file can have it.
pub fn valid_name(name: &str) -> Result<&str> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && !holds_token(name) && file::name_of(&file::path_of(name)).is_some() {
        return Ok(name);
    }
    let problem = format!("{} cannot name a goal", text::code(name));
    Err(Error::usage(problem, "Use letters, digits and dashes, such as `login-works`."))
}

/// `line`, if it can be committed as a predicate or a part of one.
pub fn valid_line(line: &str) -> Result<&str> {
    let line = line.trim();
    if line.is_empty() || line.contains(['\n', '\r']) {
        return Err(Error::usage("the command must be one shell line", "Put a longer one in a script, and name that."));
    }
    if holds_token(line) {
        return Err(Error::usage("the command holds a secret", "Goals are committed, so leave it out."));
    }
    Ok(line)
}

impl NewGoal {
    fn text(&self) -> Result<String> {
        let values = [&self.timeout.map(|secs| secs.to_string()), &self.source, &self.on_violation, &self.retire_when];
        let line =
            |(key, value): (_, &Option<String>)| Some(format!("{key}: {}\n", text::excerpt(value.as_ref()?, 500)));
        let fields = ["timeout", "source", "on-violation", "retire-when"].into_iter().zip(values).filter_map(line);
        let (predicate, today) = (valid_line(&self.predicate)?, Time::now().day());
        Ok(format!("predicate: {predicate}\ndir: .\nborn: {today}\n{}", fields.collect::<String>()))
    }
}

fn commit_and_parent(repo: &LoopRepo, revision: &str) -> Result<(String, String)> {
    let wrong = |why: &str| Error::usage(format!("{} {why}", text::code(revision)), "Name the commit with the fix.");
    let commit = repo.store.resolve(revision)?.ok_or_else(|| wrong("is no commit"))?;
    let parent = repo.store.resolve(&format!("{commit}^"))?.ok_or_else(|| wrong("has no commit before it"))?;
    Ok((commit, parent))
}
