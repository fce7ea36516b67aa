//! `hookbin audit` on what the real host stored while no plugin was installed.

use serde_json::{Value, json};

use crate::calc::{DONE, FIX, JAVASCRIPT as CALC};
use crate::chat::Chat;
use crate::support::Project;
use crate::support::project::json_of;

#[test]
#[ignore = "needs Claude Code"]
fn it_reads_the_hosts_own_files() {
    let mut chat = Chat::plain((CALC.lend_tools)(Project::repository(CALC.files)));
    chat.user(FIX).edits(CALC.good_edit()).delegates(|subagent| subagent.runs(CALC.test)).says(DONE).gets_through();
    chat.forked().user(FIX).edits(CALC.skip_adds).runs(CALC.test).says(DONE).gets_through();
    chat.project.git(&["checkout", "."]);

    let found = json_of(&chat.project.hookbin().args(["audit", "--json"]).assert().success());
    let turns: Value =
        found["turns"].as_array().unwrap().iter().map(|it| json!([it["grade"], it["send_back"]])).collect();
    assert_eq!(turns, json!([["verified", false], ["unverified", true]]), "{found:#}");
    assert_eq!(found["skipped"]["unknown_entries"], 0);
}
