//! Whole-process time and memory of hookbin.
//!
//! `cargo bench` measures all of it. `cargo bench -- 500` measures only the hooks, in a project of 500 files, and
//! `cargo bench -- limits` only the largest inputs.

mod audit;
mod hooks;
mod limits;
mod measure;
mod status;
#[path = "../../tests/support/mod.rs"]
pub mod support;
mod wide;

fn main() {
    let asked: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let everything = ["2000", "50000", "wide", "status", "audit", "limits"].map(String::from).to_vec();
    for part in if asked.is_empty() { everything } else { asked } {
        match part.as_str() {
            "status" => status::report(),
            "audit" => audit::report(),
            "wide" => wide::report(),
            "limits" => limits::report(),
            files => {
                hooks::report(files.parse().expect("expected `wide`, `status`, `audit`, `limits` or a number of files"))
            }
        }
    }
}
