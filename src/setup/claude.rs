//! The `claude plugin` commands.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ID, NAME};
use crate::error::{Error, Result};
use crate::work::seat;
use crate::{process, text};

const LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct Claude {
    program: PathBuf,
    folder: PathBuf,
}

/// An installed plugin.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plugin {
    pub id: String,
    #[serde(default)]
    pub scope: String,
    #[serde(default)]
    pub enabled: bool,
    install_path: Option<PathBuf>,
    read_from_folder: Option<PathBuf>,
}

impl Plugin {
    /// The folder that chats load it from: its source where the host reads that in place, or else the host's copy.
    pub fn folder(&self) -> Option<&Path> {
        self.read_from_folder.as_deref().or(self.install_path.as_deref())
    }

    pub fn is_the_users(&self) -> bool {
        self.id == ID && self.scope == "user"
    }

    /// Whether it is a second fable-ish, from another marketplace, whose hooks run beside ours.
    pub fn is_rival(&self) -> bool {
        self.enabled && self.id != ID
    }
}

impl Claude {
    /// The Claude Code on this machine, as seen from `folder`, whose project settings it will read.
    pub fn find(folder: &Path) -> Option<Self> {
        seat::program().ok().map(|program| Self { program, folder: folder.to_owned() })
    }

    pub fn version(&self) -> Result<String> {
        let printed = self.run(&["--version"])?;
        Ok(text::line(String::from_utf8_lossy(&printed).split_whitespace().next().unwrap_or_default(), 40))
    }

    /// Every installed plugin that has our name, from any marketplace.
    pub fn plugins(&self) -> Result<Vec<Plugin>> {
        let mut plugins: Vec<Plugin> = self.list(&["plugin", "list", "--json"])?;
        plugins.retain(|plugin| plugin.id.split('@').next() == Some(NAME));
        Ok(plugins)
    }

    /// The folder, repository or address that the marketplace with our name was added from.
    pub fn marketplace(&self) -> Result<Option<String>> {
        let all: Vec<Value> = self.list(&["plugin", "marketplace", "list", "--json"])?;
        let ours = all.iter().find(|marketplace| marketplace["name"] == NAME);
        let source = ours.and_then(|ours| ["repo", "url", "path", "source"].iter().find_map(|key| ours[key].as_str()));
        Ok(source.map(str::to_owned))
    }

    /// Runs `claude plugin ACTION SUBJECT`.
    pub fn change(&self, action: &[&str], subject: impl AsRef<OsStr>) -> Result<()> {
        let words = ["plugin"].iter().chain(action).map(OsStr::new).chain([subject.as_ref()]);
        self.run(&words.collect::<Vec<_>>()).map(drop)
    }

    fn list<T: DeserializeOwned>(&self, args: &[&str]) -> Result<Vec<T>> {
        serde_json::from_slice(&self.run(args)?).map_err(|error| {
            let problem = format!("`claude {}` did not print a list: {error}", args.join(" "));
            Error::cannot(problem, "Update Claude Code with `claude update`, and try again.")
        })
    }

    fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        process::run(Command::new(&self.program).args(args).current_dir(&self.folder), b"", LIMIT)?.success()
    }
}

/// Whether a marketplace's `source` is `folder`.
pub fn is_folder(source: impl AsRef<Path>, folder: &Path) -> bool {
    process::real_path(source.as_ref()) == process::real_path(folder)
}
