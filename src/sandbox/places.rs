//! Where the system and the usual tools keep their programs, caches and settings.
//!
//! `~` is the home folder and `%` the user's cache folder. `$NAME|…` is that variable, or else what follows.

use std::path::PathBuf;

use crate::folders;
use crate::words::Words;

/// Not `/run`, `/var`, `/home` or `/mnt`, which hold sockets and people's data. The resolver's file may be a link to there.
pub const SYSTEM: Words =
    Words("/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /etc/resolv.conf /opt /sys /nix/store /gnu/store /snap");

/// Paths below a root, where `.` is the root itself.
type Places = &'static [(&'static str, Words<'static>)];

const CARGO: &str = "$CARGO_HOME|~/.cargo";
const GRADLE: &str = "$GRADLE_USER_HOME|~/.gradle";
const CONFIG: &str = "$XDG_CONFIG_HOME|~/.config";
const DATA: &str = "$XDG_DATA_HOME|~/.local/share";

/// What PATH does not lead to, since a shim stands in between.
const TOOLCHAINS: Places = &[
    (
        "~",
        Words(".nvm .volta .asdf .rbenv .rvm .sdkman/candidates .jenv .nodenv .goenv .ghcup .opam .dotnet .jdks .mix"),
    ),
    (DATA, Words("mise fnm pipx/venvs uv/python uv/tools gem")),
    (CARGO, Words("bin")),
    ("/home/linuxbrew", Words(".linuxbrew")),
    ("$RUSTUP_HOME|~/.rustup", Words(".")),
    ("$PYENV_ROOT|~/.pyenv", Words(".")),
];
const TOOLCHAIN_VARIABLES: Words = Words(
    "JAVA_HOME GOROOT DOTNET_ROOT ANDROID_HOME VIRTUAL_ENV CONDA_PREFIX GEM_HOME NVM_DIR VOLTA_HOME ASDF_DATA_DIR \
    MISE_DATA_DIR SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE",
);

const CACHES: Places = &[
    (CARGO, Words("registry git")),
    (GRADLE, Words("caches wrapper jdks native")),
    (DATA, Words("pnpm/store pnpm/.tools uv/python virtualenvs")),
    ("$npm_config_cache|~/.npm", Words("_cacache _npx")),
    ("$GOPATH|~/go", Words("pkg")),
    (
        "~",
        Words(
            ".m2/repository .m2/wrapper .yarn/berry .bun/install/cache .nuget/packages .pub-cache .ivy2/cache .hex/packages",
        ),
    ),
    (
        "%",
        Words(
            "pip uv pypoetry/cache pypoetry/artifacts pypoetry/virtualenvs pre-commit node/corepack node-gyp pnpm yarn \
            deno ms-playwright Cypress go-build golangci-lint ccache composer coursier",
        ),
    ),
];
const CACHE_VARIABLES: Words =
    Words("CARGO_TARGET_DIR GOCACHE GOMODCACHE UV_CACHE_DIR PIP_CACHE_DIR COREPACK_HOME DENO_DIR NUGET_PACKAGES");

/// They name mirrors, proxies and versions, and some hold a login too.
const SETTINGS: Places = &[
    (
        "~",
        Words(
            ".gitconfig .npmrc .yarnrc .yarnrc.yml .m2/settings.xml .m2/toolchains.xml .bunfig.toml .pip/pip.conf .tool-versions",
        ),
    ),
    (CONFIG, Words("git/config git/ignore pip/pip.conf uv/uv.toml go/env mise/config.toml")),
    (CARGO, Words("config config.toml")),
    (GRADLE, Words("gradle.properties")),
];

pub fn toolchains() -> impl Iterator<Item = PathBuf> {
    listed(TOOLCHAINS).chain(TOOLCHAIN_VARIABLES.iter().filter_map(variable))
}

pub fn caches() -> impl Iterator<Item = PathBuf> {
    listed(CACHES).chain(CACHE_VARIABLES.iter().filter_map(variable))
}

pub fn settings() -> impl Iterator<Item = PathBuf> {
    listed(SETTINGS)
}

/// Their tools write locks straight into these, and keep logins there.
pub fn tool_homes() -> impl Iterator<Item = PathBuf> {
    [CARGO, GRADLE].into_iter().filter_map(locate)
}

/// The absolute path that `spelled` stands for.
pub fn locate(spelled: &str) -> Option<PathBuf> {
    if let Some((name, otherwise)) = spelled.strip_prefix('$').and_then(|rest| rest.split_once('|')) {
        return variable(name).or_else(|| locate(otherwise));
    }
    match spelled.split_once('/').unwrap_or((spelled, "")) {
        ("~", rest) => Some(folders::home()?.join(rest)),
        ("%", rest) => Some(folders::cache().ok()?.parent()?.join(rest)),
        _ => Some(PathBuf::from(spelled)).filter(|path| path.is_absolute()),
    }
}

fn listed(table: Places) -> impl Iterator<Item = PathBuf> {
    let rooted = table.iter().filter_map(|(root, parts)| Some((locate(root)?, parts)));
    rooted.flat_map(|(root, parts)| parts.iter().map(move |part| root.join(part)))
}

fn variable(name: &str) -> Option<PathBuf> {
    folders::from_env(name).filter(|path| path.is_absolute())
}
