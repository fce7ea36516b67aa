//! Links for a quick start, since hooks run on every tool call.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A position-independent binary has its tables relocated at every start, which takes longer than most hooks' work.
    // Rust's own flag for this would reach the procedural macros too, which cannot be built that way.
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
