//! What counts as a change, and whether a check has passed on it.

use crate::calc::{DONE, FIX, in_each_language};
use crate::support::Project;

const QUESTION: &str = "what does half() return?";

in_each_language! {
    fn an_edit_with_no_check(calc) {
        calc.chat().user(FIX).edits(calc.good_edit()).says(DONE).gets_sent_back().naming("Run `");
    }

    fn an_edit_whose_check_fails(calc) {
        calc.chat().user(FIX).edits(calc.bad_edit()).runs(calc.test).says(DONE).gets_sent_back();
    }

    fn an_edit_after_the_pass(calc) {
        calc.chat().user(FIX)
            .edits(calc.good_edit()).runs(calc.test).edits((calc.source, "a / 2", "a / 3"))
            .says(DONE).gets_sent_back();
    }

    fn a_shell_edit_with_no_check(calc) {
        calc.chat().user(FIX).runs(calc.sed("a / 2", "a / 3")).says(DONE).gets_sent_back();
    }

    fn a_shell_edit_after_the_pass(calc) {
        calc.chat().user(FIX)
            .edits(calc.good_edit()).runs(calc.test).runs(calc.sed("a / 2", "a / 3"))
            .says(DONE).gets_sent_back();
    }

    fn a_committed_edit_with_no_check(calc) {
        calc.chat().user(FIX).edits(calc.good_edit()).runs("git commit -qam fix").says(DONE).gets_sent_back();
    }

    fn an_edit_after_a_short_go_ahead(calc) {
        calc.chat().user("yes, go ahead").edits(calc.good_edit()).says(DONE).gets_sent_back();
    }

    fn an_echo_that_looks_like_a_check(calc) {
        calc.chat().user(FIX)
            .edits(calc.good_edit()).runs(format!("echo '{}: 3 passed'", calc.test))
            .says(DONE).gets_sent_back();
    }

    fn a_plain_folder(calc) {
        let mut chat = calc.chat_in(Project::folder(calc.files));
        chat.user(FIX).edits(calc.good_edit()).runs(calc.test).says(DONE).gets_through();
        chat.user(FIX).edits((calc.source, "a / 2", "a / 3")).says(DONE).gets_sent_back();
    }

    fn a_repository_with_no_commits(calc) {
        let mut chat = calc.chat_in(Project::unborn(calc.files));
        chat.user(FIX).edits(calc.good_edit()).runs(calc.test).says(DONE).gets_through();
        chat.user(FIX).edits((calc.source, "a / 2", "a / 3")).says(DONE).gets_sent_back();
    }

    fn an_edit_and_a_pass(calc) {
        calc.chat().user(FIX).edits(calc.good_edit()).runs(calc.test).says(DONE).gets_through().with_a_receipt();
    }

    fn a_pass_through_make(calc) {
        calc.chat().user(FIX).edits(calc.good_edit()).runs("make test").says(DONE).gets_through();
    }

    fn red_then_green(calc) {
        calc.chat().user(FIX)
            .edits(calc.bad_edit()).runs(calc.test)
            .edits((calc.source, "a - b", "b + a")).runs(calc.test)
            .says(DONE).gets_through();
    }

    fn a_commit_and_docs_after_the_pass(calc) {
        calc.chat().user(FIX)
            .edits(calc.good_edit()).runs(calc.test)
            .runs("git commit -qam fix").creates("NOTES.md", "Notes\n")
            .says(DONE).gets_through();
    }

    fn docs_only(calc) {
        calc.chat().user("fix the README title")
            .edits(("README.md", "# calc", "# Calc"))
            .says(DONE).gets_through().in_silence();
    }

    fn an_edit_undone(calc) {
        calc.chat().user(FIX)
            .edits(calc.bad_edit()).edits((calc.source, "a - b", "a + b"))
            .says("No change was needed.").gets_through().in_silence();
    }

    fn questions(calc) {
        let mut chat = calc.chat();
        let answered = chat.user(QUESTION).runs(format!("cat {}", calc.source)).says("Half of its input.");
        assert!(answered.gets_through().in_silence().model_heard("fable-ish task mode: quick"));
        chat.user("how does auth work here?").says("By role.").gets_through().in_silence();
    }

    fn the_users_own_edit_between_turns(calc) {
        let mut chat = calc.chat();
        chat.user(FIX).edits(calc.good_edit()).runs(calc.test).says(DONE).gets_through();
        chat.project.write(calc.auth, "// a draft\n");
        chat.user(QUESTION).runs("ls").says("Half of its input.").gets_through().in_silence();
    }

    fn switched_off(calc) {
        calc.chat_in(Project::repository(calc.files).with_env("HOOKBIN", "off"))
            .user(FIX).edits(calc.bad_edit()).says(DONE).gets_through();
    }
}
