//! Links for a quick start, since hooks run on every tool call.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Rust's own flag for this would reach the procedural macros too, which cannot be built that way.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // With the unwinder linked in, there is no libgcc_s to find and load.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
