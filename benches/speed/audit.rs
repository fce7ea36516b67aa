//! `hookbin audit` beside serde_json, which only parses the same files. Both use every core.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::measure::{median, milliseconds, peak_mebibytes};
use crate::support::stored::StoredChat;
use crate::support::{CHECKOUT, HOOKBIN, Project};

const ROUNDS: usize = 7;

/// `AUDIT_CHATS` names a folder of real chats to measure too.
pub fn report() {
    let user = Project::folder(&[]);
    let sources: Vec<String> =
        files_in(&Path::new(CHECKOUT).join("src"), "rs").iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    println!("| Chats | MiB | Audit, ms | serde_json, ms | Speed beside it | Peak MiB |\n|---|---|---|---|---|---|");
    for count in [100, 400] {
        let folder = user.outside().join(count.to_string());
        (0..count).for_each(|number| drop(chat(number, &sources).save(&folder)));
        row(&user, "made up", &folder);
    }
    env::var_os("AUDIT_CHATS").inspect(|folder| row(&user, "real", Path::new(folder)));
    println!();
}

fn row(user: &Project, kind: &str, folder: &Path) {
    let files = files_in(folder, "jsonl");
    let audit = || {
        let mut command = user.std_command(HOOKBIN);
        command.args(["audit", "--json"]).arg(folder);
        command
    };
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| (milliseconds(audit(), ""), parse(&files))).unzip();
    let (ours, theirs, memory) = (median(ours), median(theirs), peak_mebibytes(audit(), ""));
    let size = files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() >> 20;
    println!("| {} {kind} | {size} | {ours:.0} | {theirs:.0} | {:.2} | {memory:.0} |", files.len(), theirs / ours);
}

fn parse(files: &[PathBuf]) -> f64 {
    let (started, next) = (Instant::now(), AtomicUsize::new(0));
    let work = || {
        while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            let text = fs::read_to_string(file).unwrap_or_default();
            text.lines().for_each(|line| drop(std::hint::black_box(serde_json::from_str::<Value>(line))));
        }
    };
    thread::scope(|scope| (0..thread::available_parallelism().unwrap().get()).for_each(|_| drop(scope.spawn(work))));
    started.elapsed().as_secs_f64() * 1000.0
}

/// It has about the size of a public chat, and as many turns, reads, commands and edits. The files are hookbin's own.
fn chat(number: usize, sources: &[String]) -> StoredChat {
    let mut chat = StoredChat::new(&format!("chat-{number}"), &format!("2026-03-{:02}", number % 28 + 1));
    let mut files =
        sources.iter().enumerate().cycle().skip(number * 7).map(|(at, text)| (format!("src/f{at}.rs"), text));
    for turn in 0..4 {
        chat.user(["Fix the rounding of totals, and add a test.", "How are the totals worked out?"][turn % 2]);
        for (file, text) in files.by_ref().take(5) {
            chat.assistant(json!({ "type": "thinking", "thinking": text })).reads(&file, text);
            (0..16).for_each(|_| _ = chat.entry("progress", json!({ "data": { "type": "hook_progress" } })));
        }
        chat.runs("git log --oneline -5 && grep -rn total src | head", "src/f1.rs:3:fn total() {}");
        for (file, text) in files.by_ref().take(if turn % 2 == 0 { 4 } else { 0 }) {
            chat.reads(&file, text).edits(&file, text, "fn ", "fn new_");
            chat.runs("cargo test 2>&1 | tail -3", "test result: ok. 12 passed; 0 failed; 0 ignored");
        }
        chat.says("The totals are rounded once, at the end.\n\n- `total` sums first.\n- All 12 tests pass.");
    }
    chat
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_path(Ord::cmp).build();
    walk.flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|file| file.extension() == Some(extension.as_ref()))
        .collect()
}
