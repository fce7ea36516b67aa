//! `hookbin prove` with real test runners. Those that `.ci/run` installs are `#[ignore]`d.
//!
//! A changed line ends in a comment that says which proof it must get. A line with none must not be listed.
#![cfg(unix)]

mod go;
mod python;
mod rust;
mod safety;
mod script;
#[path = "../support/mod.rs"]
pub mod support;

use std::path::PathBuf;

use serde_json::Value;
use support::Project;
use support::project::{Files, json_of};

/// Holds a virtual environment with pytest, and `node_modules`.
fn runners() -> PathBuf {
    std::env::var_os("HOOKBIN_TEST_RUNNERS").expect("run this with `.ci/run host`").into()
}

/// Makes `edits`, proves them, and holds the answer against their comments.
#[track_caller]
fn prove(project: &Project, edits: Files, args: &[&str]) -> Value {
    edits.iter().for_each(|(path, text)| project.write(path, text));
    let before = project.git(&["status", "--porcelain", "--ignored"]);
    let run = project.hookbin().args(["prove", "--json"]).args(args).assert();
    let answer = json_of(&run);
    let mut wanted = Vec::new();
    for (path, text) in edits {
        assert_eq!(project.read(path), *text);
        for (line, number) in text.lines().zip(1..) {
            let proof = ["caught", "missed", "unreached", "untried"].into_iter().find(|it| line.ends_with(it));
            wanted.extend(proof.map(|proof| format!("{path}:{number} {proof}")));
        }
    }
    let listed = answer["changes"].as_array().unwrap_or_else(|| panic!("{answer:#}")).iter();
    let mut listed: Vec<String> =
        listed.map(|it| format!("{}:{} {}", it["path"], it["lines"][0], it["proof"]).replace('"', "")).collect();
    [&mut wanted, &mut listed].into_iter().for_each(|lines| lines.sort());
    assert_eq!(listed, wanted, "{answer:#}");
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), before);
    run.code(i32::from(!answer["failure"].is_null() || wanted.iter().any(|it| !it.ends_with("caught"))));
    answer
}

/// Each new test with how it fares on the old code.
fn new_tests(answer: &Value) -> Vec<String> {
    let tests = answer["new_tests"].as_array().unwrap().iter();
    tests.map(|it| format!("{} {}", it["name"], it["before"]).replace('"', "")).collect()
}
