//! What a sandboxed command sees. Whatever is not named here does not exist for it.

use std::fs;
use std::path::{Path, PathBuf};

use super::credentials::{self, Secrets};
use super::mounts::{Mount, Mounts};
use super::places::{self, locate};
use super::{Confinement, git, toolchains};
use crate::{folders, process};

pub const TEMP: &str = "/tmp";

/// How far below a folder that is shown its secrets are looked for.
const TOOL_DEPTH: usize = 2;
const SYSTEM_SETTINGS_DEPTH: usize = 3;
const PROJECT_DEPTH: usize = 6;

pub fn system() -> Mounts {
    let mut mounts = Mounts::default();
    places::SYSTEM.iter().for_each(|folder| mounts.add(Path::new(folder), Mount::ReadOnly));
    [TEMP, "/var/tmp"].iter().for_each(|folder| mounts.add(Path::new(folder), Mount::Empty));
    mounts
}

pub fn of(confinement @ Confinement { sandbox, workplace }: &Confinement) -> Mounts {
    let mut mounts = system();
    let private: Vec<PathBuf> = folders::home().into_iter().chain(workplace.checkout.clone()).collect();
    let named_caches: Vec<PathBuf> = sandbox.caches.iter().filter_map(|cache| locate(cache)).collect();
    let caches = places::caches().chain(named_caches.clone());
    let tools = tools(confinement, &private);

    // These may lie in a system folder.
    private.iter().cloned().chain(places::tool_homes()).for_each(|folder| mounts.add(&folder, Mount::Empty));
    caches.filter(|cache| !workplace.folder.starts_with(cache)).for_each(|cache| mounts.add(&cache, Mount::Cache));
    tools.iter().for_each(|tool| mounts.add(tool, Mount::ReadOnly));
    workplace.git_dirs.iter().flat_map(|it| git::parts(it)).for_each(|part| mounts.add(&part, Mount::ReadOnly));
    let settings = places::settings().chain(workplace.git_dirs.iter().map(|it| git::settings(it)));
    settings.filter(|file| credentials::is_free_of(file)).for_each(|file| mounts.add(&file, Mount::ReadOnly));
    mounts.add(&workplace.folder, Mount::Writable);

    let mut searched: Vec<(&Path, usize)> = tools.iter().map(|tool| (tool.as_path(), TOOL_DEPTH)).collect();
    searched.extend([(Path::new("/etc"), SYSTEM_SETTINGS_DEPTH), (Path::new("/opt"), TOOL_DEPTH)]);
    searched.extend(named_caches.iter().filter(|_| sandbox.reuses_caches()).map(|it| (it.as_path(), TOOL_DEPTH)));
    match workplace.checkout {
        // Rewritten, the link would point git at settings that run programs.
        Some(_) => mounts.add(&workplace.folder.join(".git"), Mount::ReadOnly),
        None => searched.push((&workplace.folder, PROJECT_DEPTH)),
    }
    let secrets = Secrets::new(&sandbox.secret_paths, &workplace.folder);
    let secrets = searched.into_iter().flat_map(|(folder, depth)| secrets.under(folder, depth));
    secrets.chain(sockets()).for_each(|path| mounts.add(&path, Mount::Covered));
    mounts
}

/// The programs and libraries to show. A folder that holds more than a toolchain is not one, even on PATH.
fn tools(Confinement { sandbox, workplace }: &Confinement, private: &[PathBuf]) -> Vec<PathBuf> {
    let copied = workplace.checkout.iter().flat_map(|checkout| sandbox.copied.iter().map(|name| checkout.join(name)));
    let named: Vec<PathBuf> = sandbox.readable.iter().filter_map(|it| locate(it)).chain(copied).collect();
    let mut tools = toolchains::behind(process::search_path().into_iter().chain(named.iter().map(|it| it.join("bin"))));
    tools.extend(places::toolchains().chain(named));

    let kept_out = private.iter().map(PathBuf::as_path).chain([TEMP, "/var/tmp", "/run"].map(Path::new));
    let kept_out: Vec<PathBuf> = kept_out.map(process::real_path).collect();
    let is_narrow = |real: PathBuf| !kept_out.iter().any(|folder| folder.starts_with(&real));
    tools.into_iter().filter(|tool| tool.canonicalize().is_ok_and(is_narrow)).collect()
}

/// The machine's sockets that have a path. A read-only mount does not stop a connection to one.
fn sockets() -> Vec<PathBuf> {
    let table = fs::read("/proc/net/unix").unwrap_or_default();
    let path_in = |row: &[u8]| Some(process::path_from_bytes(&row[memchr::memmem::find(row, b" /")? + 1..]));
    table.split(|&byte| byte == b'\n').filter_map(path_in).filter(|path| path.exists()).collect()
}
