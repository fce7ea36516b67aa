//! Fills a folder with a checkout's files. Installed packages are linked, and links into the checkout lead into the copy.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Error, Result};
use crate::git::{Git, Repository};
use crate::process;
use crate::words::{self, Words};

const MOST_FILES: usize = 200_000;
/// Of one ignored file or folder.
const MOST_IGNORED_FILES: usize = 20_000;
const MOST_IGNORED_BYTES: u64 = 200 << 20;
const CACHES: Words = Words(".git __pycache__ .*cache .tox .nox .turbo .next .vite*");

struct Mirror<'a> {
    checkout: &'a Path,
    copy: &'a Path,
}

/// Returns the ignored paths that were too large. `own` is never entered, even where the checkout holds it.
pub fn fill(checkout: &Path, copy: &Path, own: &Path) -> Result<Vec<String>> {
    let (mirror, ignored) = (Mirror { checkout, copy }, ignored_in(checkout)?);
    let (mut waiting, mut left_out, mut files) = (entries(checkout)?, Vec::new(), 0..MOST_FILES);
    while let Some((from, kind)) = waiting.pop() {
        let (to, name) = (mirror.in_copy(&from), from.file_name().unwrap_or_default().to_string_lossy());
        let has = |file: &str| kind.is_dir() && from.join(file).exists();
        let is_ignored = ignored.contains(&from);
        let is_disposable = is_ignored && (CACHES.has(&name) || has(".git"));
        if files.next().is_none() {
            let problem = format!("{} has more than {MOST_FILES} files to copy", checkout.display());
            return Err(Error::cannot(problem, "List large generated folders in .gitignore."));
        } else if name == "node_modules" && from.is_dir() {
            mirror.link_packages(&from)?;
        } else if has("pyvenv.cfg") || has("conda-meta") {
            process::symlink(&from, &to).at("create", &to)?;
        } else if kind.is_symlink() {
            mirror.link_like(&from)?;
        } else if Words(".git __pycache__").has(&name) || has("CACHEDIR.TAG") || from == own || is_disposable {
            continue;
        } else if is_ignored && is_large(&from) {
            left_out.push(from.strip_prefix(checkout).unwrap_or(&from).display().to_string());
        } else if kind.is_dir() {
            fs::create_dir(&to).at("create", &to)?;
            waiting.extend(entries(&from).or_else(|error| if is_ignored { Ok(Vec::new()) } else { Err(error) })?);
        } else if kind.is_file() {
            // Each file gets a new time, so that no build of an earlier run is taken for fresh.
            fs::copy(&from, &to)
                .and_then(|_| fs::File::open(&to)?.set_modified(std::time::SystemTime::now()))
                .at("copy", &from)?;
        }
    }
    share_history(checkout, copy);
    Ok(left_out)
}

impl Mirror<'_> {
    fn in_copy(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.checkout).map_or_else(|_| path.to_owned(), |inside| self.copy.join(inside))
    }

    fn link_like(&self, link: &Path) -> Result<()> {
        let target = link.parent().unwrap_or(self.checkout).join(fs::read_link(link).at("read", link)?);
        let target = target.canonicalize().unwrap_or_else(|_| words::tidy(&target));
        process::symlink(&self.in_copy(&target), &self.in_copy(link)).at("copy", link)
    }

    /// One link for each package, so that a member of the workspace is the copy's, and so are the caches.
    fn link_packages(&self, folder: &Path) -> Result<()> {
        fs::create_dir(self.in_copy(folder)).at("copy", folder)?;
        for (from, kind) in entries(folder)? {
            let name = from.file_name().unwrap_or_default().to_string_lossy();
            if kind.is_symlink() {
                self.link_like(&from)?;
            } else if kind.is_dir() && Words("@* .bin").has(&name) {
                self.link_packages(&from)?;
            } else if !CACHES.has(&name) && name != ".tmp" {
                process::symlink(&from, &self.in_copy(&from)).at("copy", &from)?;
            }
        }
        Ok(())
    }
}

fn entries(folder: &Path) -> Result<Vec<(PathBuf, fs::FileType)>> {
    let entries = fs::read_dir(folder).at("read", folder)?;
    entries.map(|entry| entry.and_then(|it| Ok((it.path(), it.file_type()?))).at("read", folder)).collect()
}

fn ignored_in(checkout: &Path) -> Result<HashSet<PathBuf>> {
    let listed =
        Git::new(checkout).run(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
    Ok(listed.split(|&byte| byte == 0).map(|path| checkout.join(process::path_from_bytes(path))).collect())
}

fn is_large(path: &Path) -> bool {
    let mut bytes = 0;
    ignore::WalkBuilder::new(path).standard_filters(false).build().flatten().enumerate().any(|(files, entry)| {
        bytes += entry.metadata().map_or(0, |file| file.len());
        files > MOST_IGNORED_FILES || bytes > MOST_IGNORED_BYTES
    })
}

/// Gives the copy a repository of its own that reads the checkout's objects, for builds that ask git for a version.
/// Most need none, so a failure is left for the checks to show.
fn share_history(checkout: &Path, copy: &Path) {
    let Some(repository) = Repository::at(checkout) else { return };
    let share = || -> Result<()> {
        let (git, head) = (Git::new(copy), repository.git().text(&["rev-parse", "HEAD"])?);
        git.run(&["init", "--quiet", "--template="])?;
        let (theirs, ours) = (repository.common_dir(), copy.join(".git"));
        let objects = theirs.join("objects");
        fs::write(ours.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes()).at("write", &ours)?;
        let _ = fs::copy(theirs.join("shallow"), ours.join("shallow"));
        let tags = repository.git().run(&["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"])?;
        fs::write(ours.join("packed-refs"), tags).at("write", &ours)?;
        git.run(&["update-ref", "HEAD", &head])?;
        git.run(&["read-tree", "HEAD"]).map(drop)
    };
    let _ = share();
}
