//! Rules are read from the base commit, so say when the checkout holds others.

use crate::config::PROJECT_FILE;
use crate::error::{Error, Result};
use crate::upkeep::LoopRepo;

const SKILLS: &str = "loop/skills";

/// Gives warnings of what does not stop a tick.
pub fn settings_are_committed(repo: &LoopRepo) -> Result<Vec<String>> {
    let (git, base) = (repo.store.git(), repo.base_name());
    let has_settings = repo.store.read(&repo.base.commit, PROJECT_FILE)?.is_some();
    let has_skills = !repo.rulebook.skills.is_empty();
    let push = if repo.base.remote.is_some() { ", and push" } else { "" };
    let uncommitted = |path: &str, state: &str| {
        let files = if has_settings || has_skills { path } else { "hookbin.toml and loop/" };
        let hint = format!("The loop reads its rules from {base}. Commit {files} to {}{push}.", repo.base.branch);
        Err(Error::cannot(format!("{path} {state}"), hint))
    };
    let is_edited = |path: &str| git.text(&["status", "--porcelain", "-uall", "--", path]).map(|it| !it.is_empty());

    if is_edited(PROJECT_FILE)? {
        return uncommitted(PROJECT_FILE, "has changes that are not committed");
    }
    if !has_settings {
        let files = repo.store.list(&repo.base.commit, "")?;
        if let Some(name) = files.iter().find(|name| name.eq_ignore_ascii_case(PROJECT_FILE)) {
            let problem = format!("{name} on {base} is not read, since it is misspelt or links out of the repository");
            return Err(Error::cannot(problem, format!("Commit it as a file named {PROJECT_FILE}{push}.")));
        }
    }
    for (path, is_on_base) in [(PROJECT_FILE, has_settings), (SKILLS, has_skills)] {
        if !is_on_base && repo.log.repository.top.join(path).exists() {
            return uncommitted(path, &format!("is not committed on {base}"));
        }
    }
    if !has_settings && !has_skills {
        return Err(Error::cannot(format!("the loop is not set up on {base}"), "Run `hookbin loop init`."));
    }
    let differing = ["diff", "--no-ext-diff", "--name-only", &repo.base.commit, "--", PROJECT_FILE, SKILLS];
    let differs = is_edited(SKILLS)? || !git.text(&differing)?.is_empty();
    let warnings = [
        (!has_skills).then(|| format!("{base} has no skill in {SKILLS}, so every order is queued")),
        differs
            .then(|| format!("this checkout's settings or skills differ from {base}'s, which are the ones in force")),
    ];
    Ok(warnings.into_iter().flatten().collect())
}
