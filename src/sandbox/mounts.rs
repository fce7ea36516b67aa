//! A file system as a list of mounts on an empty root.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mount {
    /// A folder that is thrown away with the command.
    Empty,
    ReadOnly,
    Writable,
    /// Writable, in a layer that the machine's own folder never sees.
    Cache,
    /// A file or a socket that would otherwise show.
    Covered,
    Link(PathBuf),
    /// A folder that has to exist only because a path goes in and out of it.
    Passage,
}

/// By real path, which sorts a folder before what is in it.
#[derive(Debug, Default)]
pub struct Mounts(BTreeMap<PathBuf, Mount>);

impl Mounts {
    /// Mounts what `path` leads to, and keeps the links on the way there. It replaces an earlier mount of that place.
    pub fn add(&mut self, path: &Path, mount: Mount) {
        let real = self.follow(path, &mut (0..MOST_LINKS));
        self.0.insert(real, mount);
    }

    fn follow(&mut self, path: &Path, allowance: &mut impl Iterator) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                self.0.entry(real.clone()).or_insert(Mount::Passage);
                real.pop();
                continue;
            }
            real.push(part);
            if let Ok(target) = fs::read_link(&real)
                && allowance.next().is_some()
            {
                self.0.insert(real.clone(), Mount::Link(target.clone()));
                real = self.follow(&real.with_file_name(target), allowance);
            }
        }
        real
    }

    /// The mounts to make, in order. One that changes nothing, or that has no place to go, is left out.
    pub fn in_order(&self) -> Vec<(&Path, &Mount)> {
        let mut made: Vec<(&Path, &Mount)> = Vec::new();
        for (path, mount) in &self.0 {
            let outer = made.iter().rfind(|&&(above, it)| path.starts_with(above) && *it != Mount::Passage);
            let is_needed = match (outer.map_or(&Mount::Empty, |&(_, outer)| outer), mount) {
                (Mount::Empty, Mount::Covered) => false,
                (Mount::Empty, _) | (_, Mount::Covered) => true,
                (Mount::ReadOnly, Mount::ReadOnly) | (_, Mount::Link(_) | Mount::Passage) => false,
                (Mount::ReadOnly, _) => path.exists(),
                (Mount::Writable, Mount::ReadOnly) => path.ends_with(".git"),
                // An earlier command may have left a link on the way there.
                _ => false,
            };
            if is_needed {
                made.push((path, mount));
            }
        }
        made
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::process;

    #[test]
    fn links_on_the_way_are_kept_and_needless_mounts_are_not() {
        let temp = tempfile::tempdir().unwrap();
        let top = process::real_path(temp.path());
        fs::create_dir_all(top.join("tools/v1/bin")).unwrap();
        process::symlink(Path::new("tools/v1"), &top.join("current")).unwrap();
        process::symlink(Path::new("circle"), &top.join("circle")).unwrap();

        let mut mounts = Mounts::default();
        let asked = [
            ("current/bin", Mount::ReadOnly),
            ("current/bin/../../v1", Mount::ReadOnly),
            ("tools/v1/absent", Mount::Cache),
            ("tools/v1/key", Mount::Covered),
            ("unseen/../unseen/key", Mount::Covered),
            ("cache", Mount::Cache),
            ("cache/tool", Mount::ReadOnly),
        ];
        asked.into_iter().for_each(|(path, mount)| mounts.add(&top.join(path), mount));
        let made = mounts.in_order().into_iter().map(|(path, mount)| (path.strip_prefix(&top).unwrap(), mount));
        let wanted = [
            ("cache", &Mount::Cache),
            ("current", &Mount::Link("tools/v1".into())),
            ("tools/v1", &Mount::ReadOnly),
            ("tools/v1/key", &Mount::Covered),
            ("unseen", &Mount::Passage),
        ];
        assert_eq!(made.collect::<Vec<_>>(), wanted.map(|(path, mount)| (Path::new(path), mount)));
        assert_eq!(mounts.follow(&top.join("circle"), &mut (0..MOST_LINKS)), top.join("circle"));
    }
}
