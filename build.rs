//! Links for a quick start, since hooks run on every tool call.
//!
//! Loading libraries and relocating takes a third of a short hook's time. So where glibc has a static library, the
//! binary is linked with that, at a fixed address. Rust's own flag for it would reach the procedural macros too, which
//! cannot be built that way.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What Rust asks the linker for. Each is replaced by a linker script that names the static libraries.
const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native_glibc = env::var("HOST") == env::var("TARGET") && cfg!(all(target_os = "linux", target_env = "gnu"));
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is_native_glibc || is_static || !["libc.a", "libm.a", "libgcc_eh.a"].into_iter().all(is_installed) {
        return Ok(());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)")?;
    }
    for arg in ["-static", "-no-pie", &format!("-L{}", folder.display())] {
        println!("cargo::rustc-link-arg-bins={arg}");
    }
    Ok(())
}

fn is_installed(library: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute())
}
