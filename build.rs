//! Links for a quick start, since hooks run on every tool call.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Rust's own flags for these would reach the procedural macros too, which cannot be built that way.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // A position-independent binary has its tables relocated at every start, which outlasts most hooks' work.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, there is no libgcc_s to find and load.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
