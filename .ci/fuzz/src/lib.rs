//! The readers of untrusted text, taken by path because `hookbin` has no library.

#[path = "../../../src/error.rs"]
pub mod error;
#[path = "../../../src/language/mod.rs"]
pub mod language;
#[path = "../../../src/redact/mod.rs"]
pub mod redact;
#[path = "../../../src/shell/mod.rs"]
pub mod shell;
#[path = "../../../src/tools/summary/mod.rs"]
pub mod summary;
#[path = "../../../src/text.rs"]
pub mod text;
#[path = "../../../src/words/mod.rs"]
pub mod words;

#[path = "../../../src/tools"]
pub mod tools {
    mod kind;

    pub use kind::Kind;
}

/// Stands in for the one thing that `shell` asks of git: here no folder is in a repository.
mod git {
    use std::path::{Path, PathBuf};

    pub struct Repository {
        pub top: PathBuf,
    }

    impl Repository {
        pub fn around(_: &Path) -> Option<Self> {
            None
        }
    }
}

/// Stands in for the platform's paths: here they are taken as written.
mod process {
    use std::path::{Path, PathBuf};

    pub fn path_from_shell(path: &str) -> PathBuf {
        path.into()
    }

    pub fn real_path(path: &Path) -> PathBuf {
        path.into()
    }
}

/// Stands in for the user's folders: here there are none.
mod folders {
    pub fn home() -> Option<std::path::PathBuf> {
        None
    }
}
