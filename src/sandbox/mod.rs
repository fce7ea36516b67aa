//! Runs a project's command where it sees its own folder and the toolchains, and nothing else of the machine.

mod bubblewrap;
mod credentials;
mod git;
mod mounts;
mod network;
mod places;
mod toolchains;
mod view;

use std::convert::Infallible;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

pub use credentials::in_home as credentials_in_home;
pub use network::Network;

use crate::config::{Sandboxing, Settings};
use crate::error::{At, Error, Result};
use crate::{folders, process, shell, text};
use bubblewrap::Bubblewrap;

/// The hidden subcommand that calls [`Confinement::enter`].
pub const SUBCOMMAND: &str = "sandboxed";

const INSTALLED_PROGRAMS: [&str; 2] = [".venv/bin", "node_modules/.bin"];

/// What confines commands here, and what the settings let through. The default one only cleans the environment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sandbox {
    bubblewrap: Option<Bubblewrap>,
    caches: Vec<String>,
    readable: Vec<String>,
    /// The checkout's folders that are copied. A virtual environment's scripts still name the original.
    copied: Vec<String>,
    network: Vec<String>,
    secret_paths: Vec<String>,
}

/// The folder that commands run in, and what belongs to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Workplace {
    pub folder: PathBuf,
    /// The user's checkout, of which `folder` is a copy.
    pub checkout: Option<PathBuf>,
    /// Those of the copy and of its submodules.
    pub git_dirs: Vec<PathBuf>,
    /// Where writes to caches are kept from one command to the next.
    pub layers: Option<PathBuf>,
}

/// The sandbox around one workplace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confinement {
    sandbox: Sandbox,
    workplace: Workplace,
}

impl Sandbox {
    /// Fails if no sandbox works here, unless the user has switched it off.
    pub fn new(settings: &Settings) -> Result<Self> {
        let table = &settings.upkeep;
        if table.sandbox == Sandboxing::Off {
            return Ok(Self::default());
        }
        table.caches.iter().chain(&table.readable).try_for_each(|spelled| may_be_shown(spelled))?;
        Ok(Self {
            bubblewrap: Some(Bubblewrap::find()?),
            caches: table.caches.clone(),
            readable: table.readable.clone(),
            copied: table.copy.clone(),
            network: table.network.clone(),
            secret_paths: settings.guard.secret_paths.clone(),
        })
    }

    pub fn is_on(&self) -> bool {
        self.bubblewrap.is_some()
    }

    /// Whether caches start with what the user's own hold. Otherwise they start empty.
    pub fn reuses_caches(&self) -> bool {
        self.bubblewrap.as_ref().is_some_and(|bubblewrap| bubblewrap.overlays)
    }

    /// What the settings grant to the shell line `line`.
    pub fn network_for(&self, line: &str) -> Network {
        if self.network.iter().any(|named| named.trim() == line.trim()) { Network::Open } else { Network::Closed }
    }

    /// This sandbox, in which our own `program` can run and can write to `scratch`.
    pub fn with_own(&self, program: &Path, scratch: Option<&Path>) -> Self {
        let mut sandbox = self.clone();
        sandbox.readable.push(program.display().to_string());
        sandbox.caches.extend(scratch.map(|folder| folder.display().to_string()));
        sandbox
    }

    pub fn around(&self, workplace: Workplace) -> Confinement {
        Confinement { sandbox: self.clone(), workplace }
    }
}

impl Workplace {
    /// A folder that is no copy, and keeps nothing between commands but its own files.
    pub fn in_place(folder: &Path) -> Self {
        Self { folder: process::real_path(folder), ..Self::default() }
    }
}

impl Confinement {
    pub fn folder(&self) -> &Path {
        &self.workplace.folder
    }

    /// The lines that get the network: those that the settings name, and the package managers among `commands`.
    pub fn networked(&self, commands: &[String]) -> Vec<String> {
        let installers = commands.iter().filter(|line| network::installs(line));
        self.sandbox.network.iter().chain(installers).cloned().collect()
    }

    /// Runs the shell line `line` in the workplace.
    pub fn command(&self, line: &str, network: Network) -> Result<Command> {
        let mut command = process::shell(line);
        if let Some(bubblewrap) = &self.sandbox.bubblewrap {
            command = bubblewrap.around(&command, &view::of(self), &self.workplace, network)?;
            network.announce(&mut command);
        }
        for name in credentials::variables() {
            command.env_remove(name);
        }
        command.envs(self.search_path(network).map(|path| ("PATH", path))).current_dir(&self.workplace.folder);
        Ok(command)
    }

    /// PATH with the programs that are installed in a copy. A worker can write there, so with the network they come last.
    fn search_path(&self, network: Network) -> Option<OsString> {
        let own = INSTALLED_PROGRAMS.map(|folder| self.workplace.folder.join(folder));
        let own = own.into_iter().filter(|folder| self.workplace.checkout.is_some() && folder.is_dir());
        let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
        let place = if network == Network::Open { folders.len() } else { 0 };
        folders.splice(place..place, own);
        env::join_paths(folders).ok()
    }

    /// [`Confinement::command`] as a shell line, for another program to run.
    pub fn line(&self, line: &str, network: Network) -> Result<String> {
        let confinement = serde_json::to_string(self).map_err(|_| {
            Error::cannot(format!("the path {} is not UTF-8", self.workplace.folder.display()), "Rename the folder.")
        })?;
        let program = process::own_program()?;
        let flags: &[&str] = if network == Network::Open { &["--network", "--"] } else { &["--"] };
        let program = program.to_string_lossy();
        let words = [&[&program, SUBCOMMAND], flags, &[&confinement, line]].concat();
        Ok(words.into_iter().map(shell::quote).collect::<Vec<_>>().join(" "))
    }

    /// Turns this process into [`Confinement::command`].
    pub fn enter(&self, line: &str, network: Network) -> Result<Infallible> {
        let mut command = self.command(line, network)?;
        Err(process::replace_with(&mut command)).at("start", command.get_program())
    }
}

fn may_be_shown(spelled: &str) -> Result<()> {
    let private = [folders::home(), folders::cache().ok()];
    let holds_private = |path: &Path| private.iter().flatten().any(|it| process::real_path(it).starts_with(path));
    let fault = match places::locate(spelled) {
        None => "is not an absolute path",
        Some(path) if holds_private(&process::real_path(&path)) => "holds your home folder or the private copies",
        Some(_) => return Ok(()),
    };
    let hint = "In `caches` and `readable` under [loop], name one tool's folder, such as \"~/.cache/bazel\".";
    Err(Error::cannot(format!("{} {fault}", text::code(spelled)), hint))
}
