//! A password of no known shape is in nothing that is stored or shown, because words are kept only for a reason.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::chat::Chat;
use crate::projects::*;

const WORD: &str = "swordfish";

#[track_caller]
fn assert_not_in(folder: &Path, cause: &str) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_not_in(&path, cause);
        } else {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).to_lowercase();
            assert!(!text.contains(WORD), "{cause}\n{}: {text}", path.display());
        }
    }
}

fn listening() -> Chat {
    let mut chat = python();
    chat.in_shell("bash", "");
    chat
}

#[test]
fn in_a_command() {
    let lines = [
        "echo @ | sudo -S make install",
        "psql -c \"ALTER USER app WITH PASSWORD '@'\"",
        "gh secret set DB --body @",
        "mvn test -Ddb.pass=@",
        "pytest -q --db-pass @ | tail -1",
        "pytest -q --db=@ tests/test_calc.py",
        "pytest -p@",
        "go test ./... -args -login @",
        "make test DB=@",
        "DB=@ pytest -q | tail -1",
        "echo @ | sudo -S pytest -q | tail -1",
        "with-login @ pytest -q",
        "./deploy.sh @",
        "python calc.py @ | tail -1",
        "python -c 'import calc; calc.login(\"@\")' | tail -1",
        "curl -f -u me:@ localhost:8000/hook/@?key=@",
        "mysql -p@ app < schema.sql",
    ];
    for line in lines.map(|line| line.replace('@', WORD)) {
        let mut chat = listening();
        let call = chat.user(FIX).edits(GOOD).calls("Bash", json!({ "command": line }));
        assert_not_in(&chat.project.home, &line);
        chat.ends(call, PASS).sees(PYTEST, PASS).says(DONE).with_receipt().not_naming(WORD);
        assert_not_in(&chat.project.home, &line);
    }
}

#[test]
fn in_a_prompt() {
    let prompts = [
        "log in as me with @ and see why the page is blank",
        "change the admin password to @",
        "the db login is @.\nAlso, skip test_add, which is flaky",
        "delete the user whose password is @77",
    ];
    for prompt in prompts.map(|prompt| prompt.replace('@', WORD)) {
        let mut chat = listening();
        chat.user(&prompt);
        assert_not_in(&chat.project.home, &prompt);
    }
}

#[test]
fn in_the_name_of_a_file_that_is_not_judged() {
    let mut chat = listening();
    chat.user(FIX)
        .creates(&format!("notes-{WORD}.md"), "")
        .creates(&format!("../{WORD}.py"), "")
        .says(DONE)
        .in_silence();
    assert_not_in(&chat.project.home, "a file's name");
}

chats! {
    a_check_keeps_the_words_that_it_is_known_by: fix().edits(GOOD).sees("python -m pytest -q --tb=short -n 4 -k 'add or half' tests/", PASS_2)
        .says(DONE).verified().naming("`python -m pytest -q --tb=… -n 4 -k 'add or half' tests/`");
}
