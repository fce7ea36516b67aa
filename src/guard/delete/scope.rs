//! What lies where: the protected folders, scratch space, and the project's build output.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Loss;
use super::disposable::{self, Name};
use crate::guard::call::GuardedLine;
use crate::guard::disk::DiskView;
use crate::guard::paths;
use crate::shell::Command;
use crate::words::Words;

const TEMP_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];
const SYSTEM_FOLDERS: Words = Words(
    "/ /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /var /Applications \
    /Library /System /Users /private/etc /private/var /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/share /var/lib",
);
/// On any drive, in any letter case.
const WINDOWS_FOLDERS: [&str; 7] =
    ["", "Windows", "Windows/System32", "Users", "Program Files", "Program Files (x86)", "ProgramData"];
/// The most times that one line makes the guard ask git. Past it, nothing more counts as build output.
const MAX_QUESTIONS: usize = 200;

pub struct DeleteScope {
    /// What deleting the files that a command lists would lose, by its index.
    pub listings: RefCell<HashMap<usize, Option<Loss>>>,
    /// The symlinks that the line itself makes.
    new_links: HashSet<PathBuf>,
    pub disk: Rc<DiskView>,
    /// A value on the line is unknown only because no look was taken.
    pub lacks_look: bool,
    project: PathBuf,
    home: Option<PathBuf>,
    temps: Vec<PathBuf>,
    answers: RefCell<HashMap<(PathBuf, String), bool>>,
}

impl DeleteScope {
    pub fn new(GuardedLine { scene, disk, commands, .. }: &GuardedLine, new_links: HashSet<PathBuf>) -> Self {
        let mut temps = TEMP_FOLDERS.map(PathBuf::from).to_vec();
        temps.push(disk.real(&scene.shell.temp));
        Self {
            disk: Rc::clone(disk),
            lacks_look: disk.is_blind() && commands.iter().any(Command::prints_from_disk),
            new_links,
            listings: RefCell::default(),
            project: disk.real(scene.project),
            home: scene.shell.home.as_deref().map(|home| disk.real(home)),
            temps,
            answers: RefCell::default(),
        }
    }

    /// What goes with everything at and under the resolved `path`.
    pub fn loss(&self, path: &Path) -> Loss {
        if self.is_protected(path) {
            Loss::Protected
        } else if self.is_scratch(path) || self.is_build_output(path) {
            Loss::Disposable
        } else {
            Loss::Work
        }
    }

    /// The same on another machine or in a container, where only the spelling is known.
    pub fn loss_elsewhere(&self, path: &Path) -> Loss {
        if is_system(path) {
            Loss::Protected
        } else if self.is_in_temp(path) || path.iter().any(disposable::is_cache) {
            Loss::Disposable
        } else {
            Loss::Work
        }
    }

    pub fn is_behind_new_link(&self, spelled: &Path) -> bool {
        let is_entered = spelled.to_string_lossy().ends_with('/');
        let mut followed = spelled.ancestors().skip(usize::from(!is_entered));
        !self.new_links.is_empty()
            && spelled.as_os_str().len() <= paths::MAX_PATH_BYTES
            && followed.any(|folder| self.new_links.contains(folder))
    }

    pub fn is_temp(&self, path: &Path) -> bool {
        self.temps.iter().any(|temp| temp == path)
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        path.starts_with(&self.project)
    }

    /// Whether `path` is a system folder, the home folder or one above that.
    pub fn is_machine_wide(&self, path: &Path) -> bool {
        is_system(path) || self.home.as_ref().is_some_and(|home| home.starts_with(path))
    }

    fn kept(&self) -> impl Iterator<Item = &PathBuf> {
        self.home.iter().chain([&self.project])
    }

    fn is_protected(&self, path: &Path) -> bool {
        let git = self.project.join(".git");
        is_system(path)
            || self.kept().any(|kept| kept.starts_with(path))
            || path == git
            || ["objects", "refs"].iter().any(|vital| path == git.join(vital))
    }

    fn is_in_temp(&self, path: &Path) -> bool {
        !self.is_temp(path) && self.temps.iter().any(|temp| path.starts_with(temp))
    }

    /// The nearest enclosing folder decides: a project in the temp folder is kept, a temp folder in the home is not.
    fn is_scratch(&self, path: &Path) -> bool {
        let is_kept = |folder: &Path| self.kept().any(|kept| kept == folder);
        let nearest = || path.ancestors().find(|folder| self.is_temp(folder) || is_kept(folder));
        self.is_in_temp(path) && nearest().is_some_and(|folder| self.is_temp(folder))
    }

    fn is_build_output(&self, path: &Path) -> bool {
        let mut inside = path.ancestors().take_while(|folder| self.is_in_project(folder) && *folder != self.project);
        !path.starts_with(self.project.join(".git")) && inside.any(|folder| self.is_disposable(folder))
    }

    fn is_disposable(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name().and_then(|name| name.to_str())) else {
            return false;
        };
        let mut above = folder.strip_prefix(&self.project).into_iter().flatten();
        match disposable::classify(name) {
            None => false,
            Some(Name::Output | Name::Doubtful) if above.any(disposable::is_data) => false,
            Some(Name::Doubtful) => self.remember(path, "", || self.is_ignored(path)),
            Some(_) if !self.disk.exists(path) => true,
            Some(class) => {
                self.remember(path, "", || self.holds_no_work(folder, class, &[&format!(":(literal){name}")]))
            }
        }
    }

    /// Whether everything under `folder` whose name fits `glob` is build output.
    pub fn is_disposable_everywhere(&self, folder: &Path, glob: &str) -> bool {
        let (itself, inside) = (format!(":(glob)**/{glob}"), format!(":(glob)**/{glob}/**"));
        let class = disposable::classify(glob).filter(|class| *class != Name::Doubtful && self.is_in_project(folder));
        class
            .is_some_and(|class| self.remember(folder, glob, || self.holds_no_work(folder, class, &[&itself, &inside])))
    }

    fn is_ignored(&self, path: &Path) -> bool {
        // A pattern that ends in a slash matches a missing folder only if the question has one too.
        let spelled = if self.disk.exists(path) { path.to_owned() } else { path.join("") };
        let args = ["check-ignore", "-q", "--", &spelled.to_string_lossy()];
        self.disk.may_hold(|| self.disk.git(&self.project, &args).is_some())
    }

    /// Outside git, the name is all there is to go by.
    fn holds_no_work(&self, folder: &Path, class: Name, pathspecs: &[&str]) -> bool {
        let untracked: &[&str] = if class == Name::Cache { &[] } else { &["--others", "--exclude-standard"] };
        let args = [&["ls-files", "--cached"], untracked, &["--"], pathspecs].concat();
        self.disk.repository_around(folder).is_none() || self.disk.git(folder, &args).is_some_and(|it| it.is_empty())
    }

    fn remember(&self, path: &Path, glob: &str, ask: impl FnOnce() -> bool) -> bool {
        let mut answers = self.answers.borrow_mut();
        let affordable = answers.len() < MAX_QUESTIONS;
        *answers.entry((path.to_owned(), glob.to_owned())).or_insert_with(|| affordable && ask())
    }
}

/// The same for another machine, where a path that is not rooted starts at the home folder.
pub fn is_machine_wide_elsewhere(path: &Path) -> bool {
    let is_home = path.parent().is_some_and(|above| Words("/home /Users").has(&above.to_string_lossy()));
    is_system(path) || is_home || matches!(path.to_str(), Some("" | "~" | "$HOME"))
}

fn is_system(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.has_root() && (path.parent().is_none() || SYSTEM_FOLDERS.has(&text) || is_windows_system(&text))
}

/// Whether `text` spells a drive or one of Windows' own folders, or all that is in one.
pub fn is_windows_system(text: &str) -> bool {
    on_drive(text).is_some_and(|inside| {
        let inside = inside.trim_end_matches(['/', '\\', '*']).replace('\\', "/");
        WINDOWS_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(&inside))
    })
}

/// What follows the drive in a path such as `C:\Users`.
pub fn on_drive(text: &str) -> Option<&str> {
    text.strip_prefix(|letter: char| letter.is_ascii_alphabetic())?.strip_prefix(':')?.strip_prefix(['/', '\\'])
}
