//! `hookbin loop status` on a year of journal.

use std::fs;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;

use crate::measure::{ROUNDS, median, milliseconds};
use crate::support::{HOOKBIN, Project};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// One real tick's records, repeated for each day of a year.
pub fn report() {
    let repo = Project::with_staffed_loop(&[]);
    repo.tick("draft");
    let journal = repo.root.join(".git/hookbin/loop.jsonl");
    let text = fs::read_to_string(&journal).unwrap();
    let (header, records) = text.split_once('\n').unwrap();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() * 1000;
    let mut year = format!("{header}\n");
    for day in 1..=365 {
        let approved = json!({ "event": { "approved": { "id": day } } });
        for mut record in records.lines().map(|line| serde_json::from_str(line).unwrap()).chain([approved]) {
            record["at"] = json!(now - (365 - day) * DAY_MS);
            let ids = record["event"].as_object_mut().unwrap().values_mut().filter_map(|event| event.get_mut("id"));
            ids.for_each(|id| *id = json!(day));
            year += &format!("{record}\n");
        }
    }
    fs::write(journal, year).unwrap();
    let status = |_| {
        let mut command = repo.std_command(HOOKBIN);
        command.args(["loop", "status"]);
        milliseconds(command, "")
    };
    println!("`loop status` on a year of journal: {:.1} ms\n", median((0..ROUNDS).map(status).collect()));
}
