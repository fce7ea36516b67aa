//! Chats that are played in memory, with no disk and no git.

mod hollow;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::*;
use crate::gate::Grade;
use crate::shell::{self, Context, Dialect, Reading};
use crate::tools::evidence::Ending;

const CALC: &str = "def add(a, b):\n    return a + b\n";
const TESTS: &str = "import calc\n\ndef test_add():\n    assert calc.add(2, 3) == 5\n\ndef test_zero():\n    assert calc.add(0, 0) == 0\n";
const PASSED: &str = "2 passed in 0.01s";
const FAILED: &str = "FAILED tests/test_calc.py::test_add - assert -1 == 5\n1 failed, 1 passed in 0.01s";

struct Played {
    workspace: Replayed,
    settings: Settings,
}

fn place(path: &str) -> PathBuf {
    Path::new("/nowhere/calc").join(path)
}

fn call(effect: CallEffect, line: &str, accesses: Vec<FileAccess>) -> Rc<ToolCall> {
    let shell = Context::blind(place(""), Some("/nowhere".into()));
    let reading = if line.is_empty() { Reading::default() } else { shell::read(line, Dialect::Bash, &shell) };
    Rc::new(ToolCall {
        id: line.into(),
        tool: "tool".into(),
        effect,
        shell,
        line: line.into(),
        reading,
        accesses,
        can_ask: true,
        result_file: None,
    })
}

impl Played {
    fn asked(prompt: &str) -> Self {
        let chat = Self { workspace: Replayed::new(&place("")), settings: Settings::default() };
        chat.workspace.files.find(&place("calc.py"), Some(CALC));
        chat.workspace.files.find(&place("tests/test_calc.py"), Some(TESTS));
        chat.tell(ChatInput::Prompt(prompt.into()));
        chat
    }

    fn tell(&self, input: ChatInput) -> Response {
        let mut response = Response::default();
        Chat::new(&self.workspace, &self.settings).handle(&input, &mut response).unwrap();
        response
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        self.tell(ChatInput::BeforeCall(call(CallEffect::Writes, "", vec![FileAccess::Write(place(path))])));
        self.workspace.files.write(&place(path), Some(text));
        self.tell(ChatInput::Edited(place(path)));
        self
    }

    fn edit(&self, new: &str) -> &Self {
        self.write("calc.py", &CALC.replace("a + b", new))
    }

    fn start(&self, line: &str, finish: Finish) -> &Self {
        let call = call(CallEffect::Runs, line, Vec::new());
        self.tell(ChatInput::BeforeCall(call.clone()));
        self.tell(ChatInput::AfterCommand(call, finish));
        self
    }

    fn run(&self, line: &str, status: i32, output: &str) -> &Self {
        self.start(line, Finish::Ended { ending: Ending::Status(status), output: output.into() })
    }

    fn say(&self, answer: &str) -> Response {
        self.tell(ChatInput::Stop(StopRequest { answer: answer.into(), folder: place(""), ..StopRequest::default() }))
    }

    #[track_caller]
    fn is_sent_back(&self, answer: &str, because: &str) {
        let reason = self.say(answer).send_back.expect("it went through");
        assert!(reason.contains(because), "{reason}");
    }

    #[track_caller]
    fn goes_through(&self, answer: &str, grade: Option<Grade>) {
        let response = self.say(answer);
        assert_eq!((response.send_back, response.verdict.unwrap().grade), (None, grade));
    }
}

#[test]
fn an_edit_needs_a_pass_that_comes_after_it() {
    let chat = Played::asked("fix the bug in calc.py");
    chat.run("pytest -q", 0, PASSED).edit("b + a").is_sent_back("Done.", "has not run since the last edit");
    chat.run("pytest -q", 0, PASSED).goes_through("Done.", Some(Grade::Verified));
}

#[test]
fn a_comment_and_an_undone_edit_are_no_change() {
    Played::asked("explain add").edit("a + b  # the sum").goes_through("Done.", None);
    Played::asked("fix add").edit("a - b").edit("a + b").goes_through("It was right as it was.", None);
}

#[test]
fn send_backs_end_after_two() {
    let chat = Played::asked("fix the bug in calc.py");
    chat.edit("b + a").is_sent_back("Done.", "calc.py changed");
    chat.is_sent_back("Done.", "calc.py changed");
    chat.goes_through("Done.", Some(Grade::Unverified));
}

#[test]
fn a_failure_stands_unless_it_is_owned_up_to() {
    let chat = Played::asked("fix the bug in calc.py");
    chat.edit("a - b").run("pytest -q | tail -2", 0, FAILED).is_sent_back("Done.", "test_add");
    chat.goes_through("test_add still fails, and I could not fix it.", Some(Grade::Unverified));
}

#[test]
fn a_skipped_test_is_a_weakening() {
    let chat = Played::asked("fix the bug in calc.py");
    let skipped = TESTS.replace("def test_add", "@pytest.mark.skip\ndef test_add");
    chat.edit("a - b").run("pytest -q", 1, FAILED).write("tests/test_calc.py", &skipped);
    chat.run("pytest -q", 0, "1 passed, 1 skipped in 0.01s").is_sent_back("Done.", "weakened");
}

#[test]
fn a_background_check_holds_the_verdict_until_it_ends() {
    let chat = Played::asked("fix the bug in calc.py");
    chat.edit("b + a").start("pytest -q", Finish::Backgrounded { task: "t1".into(), file: None });
    let waiting = chat.tell(ChatInput::Stop(StopRequest { running: vec!["t1".into()], ..StopRequest::default() }));
    assert!(waiting.verdict.is_none());
    chat.tell(ChatInput::TaskEnded {
        task: "t1".into(),
        ending: Ending::Status(0),
        output: TaskOutput::Text(PASSED.into()),
    });
    chat.goes_through("Done.", Some(Grade::Verified));
}

#[test]
fn a_subagent_answers_for_its_claims_alone() {
    let chat = Played::asked("fix the bug in calc.py");
    let stop = |answer: &str| StopRequest { agent: Some("a1".into()), answer: answer.into(), ..StopRequest::default() };
    assert_eq!(chat.edit("b + a").tell(ChatInput::Stop(stop("I edited calc.py."))).send_back, None);
    assert!(chat.tell(ChatInput::Stop(stop("All tests pass."))).send_back.is_some());
}

#[test]
fn a_push_is_asked_about_unless_the_user_wants_it() {
    let push = |prompt| {
        let response = Played::asked(prompt).tell(ChatInput::BeforeCall(call(
            CallEffect::Runs,
            "git push origin topic",
            Vec::new(),
        )));
        response.refusal.map(|(ruling, _)| ruling)
    };
    assert_eq!([push("fix the bug"), push("commit and push")], [Some(Ruling::Ask), None]);
}
