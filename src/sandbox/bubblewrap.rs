//! bubblewrap: new namespaces with an empty root, into which a view is mounted.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::mounts::{Mount, Mounts};
use super::{Network, Workplace, view};
use crate::error::{At, Error, Result};
use crate::{folders, journal, process, text};

/// The command sees no other process, and all that it starts ends with it. In a new session, it cannot type into the
/// user's terminal.
const ISOLATION: &[&str] = &["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];
const DEVICES: &[&str] = &["--dev", "/dev", "--proc", "/proc"];

const INSTALL: &str = "Install bubblewrap (`apt install bubblewrap`, or `dnf install bubblewrap`)";
const ALLOW: &str = "Allow user namespaces (on Ubuntu, `sysctl kernel.apparmor_restrict_unprivileged_userns=0`)";
const USE_LINUX: &str = "Use a Linux machine or virtual machine with bubblewrap";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bubblewrap {
    program: PathBuf,
    /// Whether it can lay a private layer over a folder, which takes version 0.11 and a file system that allows it.
    pub overlays: bool,
}

impl Bubblewrap {
    /// One that is installed may still be unable to start, as in most containers, so it is tried.
    pub fn find() -> Result<Self> {
        let program = match process::which("bwrap") {
            Some(program) => program,
            None if process::IS_MACOS || process::IS_WINDOWS => return Err(refusal("it needs Linux", USE_LINUX)),
            None => return Err(refusal("`bwrap` was not found", INSTALL)),
        };
        let [layered, plain] = [true, false].map(|overlays| Self { program: program.clone(), overlays });
        match layered.try_out().map(|()| layered).or_else(|_| plain.try_out().map(|()| plain)) {
            Err(Error::CommandFailed { output, .. }) => Err(refusal(&text::line(&output, 200), ALLOW)),
            found => found,
        }
    }

    /// Beside the private copies, since it is their file system that has to hold the layers.
    fn try_out(&self) -> Result<()> {
        let cache = folders::cache()?;
        process::create_private_dir(&cache)?;
        let scratch = tempfile::tempdir_in(&cache).at("create a folder in", &cache)?;
        let (mut mounts, lower) = (view::system(), scratch.path().join("cache"));
        process::create_private_dir(&lower)?;
        mounts.add(&lower, Mount::Cache);
        let workplace =
            Workplace { layers: Some(scratch.path().join("layers")), ..Workplace::in_place(Path::new("/")) };
        let mut command =
            self.around(Command::new("/bin/sh").args(["-c", ":"]), &mounts, &workplace, Network::Closed)?;
        let finished = process::run(&mut command, b"", Duration::from_secs(20));
        // The kernel leaves a folder there that not even its owner may list.
        let _ = process::make_removable(&layer_of(&lower, &scratch.path().join("layers")).join("work/work"));
        finished?.success().map(drop)
    }

    pub fn around(&self, inner: &Command, mounts: &Mounts, workplace: &Workplace, network: Network) -> Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(ISOLATION).args((network == Network::Open).then_some("--share-net")).args(DEVICES);
        for (path, mount) in mounts.in_order() {
            match mount {
                Mount::Empty => command.arg("--tmpfs"),
                Mount::ReadOnly => command.arg("--ro-bind-try").arg(path),
                Mount::Writable => command.arg("--bind").arg(path),
                Mount::Covered => command.args(["--dev-bind", "/dev/null"]),
                Mount::Link(target) => command.arg("--symlink").arg(target),
                Mount::Passage => command.arg("--dir"),
                Mount::Cache => self.cache(&mut command, path, workplace.layers.as_deref())?,
            };
            command.arg(path);
        }
        command.env("TMPDIR", view::TEMP).arg("--chdir").arg(&workplace.folder);
        command.arg("--").arg(inner.get_program()).args(inner.get_args());
        Ok(command)
    }

    /// The arguments that come before the cache's own path. None of them lets a write through to it.
    fn cache<'a>(&self, command: &'a mut Command, path: &Path, layers: Option<&Path>) -> Result<&'a mut Command> {
        let Some(layers) = layers else {
            return Ok(match path.is_dir() {
                true if self.overlays => command.arg("--overlay-src").arg(path).arg("--tmp-overlay"),
                true => command.arg("--ro-bind").arg(path),
                false => command.arg("--tmpfs"),
            });
        };
        let [upper, work] = ["upper", "work"].map(|name| layer_of(path, layers).join(name));
        process::create_private_dir(&upper)?;
        if !(self.overlays && path.is_dir()) {
            return Ok(command.arg("--bind").arg(upper));
        }
        process::create_private_dir(&work)?;
        Ok(command.arg("--overlay-src").arg(path).arg("--overlay").args([upper, work]))
    }
}

fn layer_of(cache: &Path, layers: &Path) -> PathBuf {
    layers.join(journal::path_digest(&process::real_path(cache)))
}

fn refusal(cause: &str, remedy: &str) -> Error {
    let file = folders::user_settings().unwrap_or_else(|_| "your own config.toml".into());
    Error::cannot(
        format!("no sandbox works on this machine ({cause}), and checks run code that a model wrote"),
        format!("{remedy}. To go without one, set `sandbox = \"off\"` under [loop] in {}.", file.display()),
    )
}
