//! Links for a quick start, since hooks run on every tool call.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Rust's own flags for these would reach the procedural macros too, which cannot be built that way.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // With the unwinder linked in, there is no libgcc_s to find and load.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
        // Packed, the relocations are a few pages to read at every start, and not ninety.
        if env::var("HOST") == env::var("TARGET") && glibc().is_some_and(|version| version >= (2, 36)) {
            println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        }
    }
}

fn glibc() -> Option<(u32, u32)> {
    let said = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = said.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok());
    numbers.next().zip(numbers.next())
}
