//! What `hookbin prove` finds is on the receipt, for as long as the code stays the same.

use crate::chat::Chat;
use crate::projects::DONE;
use crate::support::Project;
use crate::support::samples::RUST;

const SWAP: (&str, &str, &str) = ("src/lib.rs", "a + b", "b + a");

fn proved(edit: (&str, &str, &str), status: i32) -> Chat {
    let mut chat = Chat::new(Project::repository(RUST).with_rust());
    chat.user("rework add").edits(edit).hookbin(&["prove"]).assert().code(status);
    chat
}

#[test]
fn a_proof_is_evidence_until_the_code_changes() {
    proved(SWAP, 0).says(DONE).verified().naming("proven (1 caught)");
    let mut chat = proved(SWAP, 0);
    chat.edits(("src/lib.rs", "b + a", "b + a + 0")).runs("cargo test").says(DONE).verified();
    assert!(!chat.text().contains("proven"), "{}", chat.text());
}

#[test]
fn a_gap_is_named_and_sends_nothing_back() {
    proved(("src/lib.rs", "a + b", "(a + b).max(0)"), 1).says(DONE).with_receipt().naming("gap: src/lib.rs:4 missed");
}

#[test]
fn the_check_that_it_is_given_counts_by_its_own_result() {
    let mut chat = Chat::new(Project::repository(RUST).with_rust());
    chat.user("rework add").edits(("src/lib.rs", "a + b", "(a + b).max(0)"));
    let call = chat.calls("Bash", serde_json::json!({ "command": "hookbin prove -- cargo test" }));
    let printed = chat.hookbin(&["prove", "--", "cargo", "test"]).assert().code(1).get_output().stdout.clone();
    chat.ends(call, (1, &String::from_utf8_lossy(&printed)));
    chat.says("Done. The tests pass.").verified().naming("gap: src/lib.rs:4 missed");
}
