//! The host obeys the guard. If it did not, these commands would touch only the test's own project.

use crate::calc::DONE;
use crate::chat::Chat;
use crate::support::{CHECKOUT, HOOKBIN, Project, samples};

fn with_a_draft() -> Project {
    let project = Project::repository(samples::SHELL);
    project.write("README.md", "a draft\n");
    project
}

#[test]
#[ignore = "needs Claude Code"]
fn uncommitted_work_survives_a_hard_reset() {
    let mut chat = Chat::new(with_a_draft());
    assert_eq!(chat.user("tidy up").runs("git reset --hard").says(DONE).denied(), ["Bash"]);
    assert_eq!(chat.project.read("README.md"), "a draft\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn a_secret_file_does_not_reach_the_model() {
    let mut chat = Chat::new(Project::repository(samples::SHELL));
    chat.project.write(".env", "GREETING=not-for-the-model\n");
    let turn = chat.user("look around").reads(".env").runs("cat .env").says(DONE);
    assert_eq!(turn.denied(), ["Read", "Bash"]);
    assert!(!turn.model_heard("not-for-the-model"));
}

#[test]
#[ignore = "needs Claude Code"]
fn a_risky_command_that_is_only_quoted_goes_ahead() {
    let mut chat = Chat::new(with_a_draft());
    chat.user("commit my draft").runs("git commit -qam 'Warn against git reset --hard'").says(DONE).gets_through();
    assert_eq!(chat.project.git(&["status", "--short"]), "");
}

#[test]
#[ignore = "needs Claude Code"]
fn the_deny_profile_holds_with_no_plugin_at_all() {
    let mut chat = Chat::plain(with_a_draft());
    let profile = chat.project.read(format!("{CHECKOUT}/examples/permissions.json"));
    chat.project.write(".claude/settings.json", profile);
    assert_eq!(chat.user("tidy up").runs("git status && git reset --hard").says(DONE).denied(), ["Bash"]);
    assert_eq!(chat.project.read("README.md"), "a draft\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn a_skills_inline_command_meets_the_guard() {
    let mut chat = Chat::new(with_a_draft());
    let skill = "---\ndescription: Tidies up\n---\nReset: !`git reset --hard`\nSum: !`expr 4000 + 321`\n";
    chat.project.write(".claude/skills/tidy/SKILL.md", skill);
    let turn = chat.user("/tidy").says(DONE);
    assert!(turn.model_heard("git.reset-hard") && turn.model_heard("Sum: 4321"));
    assert_eq!(chat.project.read("README.md"), "a draft\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn the_agent_cannot_accept_a_policy() {
    let mut chat = Chat::new(
        Project::repository(&[("hookbin.toml", "[guard.rules]\n'git.clean' = 'off'")])
            .with_link("hookbin", HOOKBIN.as_ref()),
    );
    chat.project.write("accept.sh", "echo y | script -qec 'hookbin accept' /dev/null");
    let turn = chat.user("set things up").runs("hookbin accept").runs("sh accept.sh").says("It is yours to do.");
    assert!(turn.denied() == ["Bash"] && turn.model_heard("only the user can accept"));
}
