//! Writes a new goal into the checkout, for a person to commit.

use std::fs::{self, File};
use std::io::Write;

use super::file::{self, Goal};
use super::probe::{Probe, Reading};
use crate::clock::Time;
use crate::error::{At, Error, Result};
use crate::redact::{holds_token, redact};
use crate::text;
use crate::upkeep::shift::workshop::Workshop;
use crate::upkeep::site::LoopRepo;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::short;

#[derive(Clone, Debug, Default)]
pub struct Wish {
    pub name: String,
    pub predicate: String,
    /// The commit that made it true, to be proved.
    pub fixed_by: Option<String>,
    /// The file's other lines.
    pub fields: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Added {
    Written {
        path: String,
        fixed_by: Option<String>,
    },
    /// Why the proof failed. Nothing was written.
    Disproved(String),
}

pub fn add(site: &LoopRepo, wish: &Wish, watcher: &dyn Watcher) -> Result<Added> {
    let path = file::path_of(valid_name(&wish.name)?);
    let place = site.log.repository.top.join(&path);
    if place.symlink_metadata().is_ok() {
        return Err(Error::cannot(format!("{path} already exists"), "Edit that file, or choose another name."));
    }
    let mut text = wish.text()?;
    let predicate = Goal::parse(&wish.name, &text, |_| false).predicate;
    let predicate = predicate.map_err(|flaw| Error::usage(flaw, "See `hookbin loop goals add --help`."))?;

    let fixed_by = wish.fixed_by.as_deref().map(|revision| commit_and_parent(site, revision)).transpose()?;
    if let Some((fix, parent)) = &fixed_by {
        let probe = Probe { site, workshop: &Workshop::open(site, watcher)?, watcher };
        if probe.read("before", short(parent), &predicate, parent)? == Reading::Holds {
            return Ok(Added::Disproved(format!("it already held before {}, so it guards nothing", short(fix))));
        }
        if let Reading::Fails(why) = probe.read("after", short(fix), &predicate, fix)? {
            return Ok(Added::Disproved(format!("it still fails at {} ({why})", short(fix))));
        }
        text += &format!("fixed-by: {fix}\n");
    }
    let folder = site.log.repository.top.join(file::FOLDER);
    fs::create_dir_all(&folder).at("create", &folder)?;
    File::create_new(&place).and_then(|mut file| file.write_all(text.as_bytes())).at("write", &place)?;
    Ok(Added::Written { path, fixed_by: fixed_by.map(|(fix, _)| fix) })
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

impl Wish {
    fn text(&self) -> Result<String> {
        let fields = self.fields.iter().map(|(name, value)| format!("{name}: {}\n", text::line(&redact(value), 500)));
        let (predicate, today) = (valid_line(&self.predicate)?, Time::now().day());
        Ok(format!("predicate: {predicate}\ndir: .\nborn: {today}\n{}", fields.collect::<String>()))
    }
}

fn commit_and_parent(site: &LoopRepo, revision: &str) -> Result<(String, String)> {
    let wrong = |why: &str| Error::usage(format!("{} {why}", text::code(revision)), "Name the commit with the fix.");
    let commit = site.store.resolve(revision)?.ok_or_else(|| wrong("is no commit"))?;
    let parent = site.store.resolve(&format!("{commit}^"))?.ok_or_else(|| wrong("has no commit before it"))?;
    Ok((commit, parent))
}
