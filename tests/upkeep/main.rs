//! `hookbin loop`, with real git and real checks, and stand-ins for `claude` and `gh`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
pub mod support;

mod alerts;
mod bad_input;
mod faults;
mod goals;
mod health;
mod import;
mod init;
mod judging;
mod labels;
mod month;
mod optional;
mod remote;
mod review;
mod schedule;
mod shipping;
mod standoffs;
mod status;
mod tick;

/// Asserts that a JSON string holds some words.
#[track_caller]
fn assert_says(text: &serde_json::Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "`{words}` is not in {text}");
}
