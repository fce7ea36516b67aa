//! Where the user's consent, the disk or git make a question needless.

use super::*;
use crate::config::Decision::{Ask, Deny, Off};
use crate::language::prompt::Publishing;

impl World {
    /// On `topic`, which has one commit more than `main`, with nothing uncommitted.
    pub(super) fn committed() -> Self {
        let world = Self::new();
        world.git(&["add", "-A"]);
        world.git(&["symbolic-ref", "HEAD", "refs/heads/main"]);
        world.commit();
        world.git(&["switch", "-qc", "topic"]);
        world.git(&["rm", "-q", "README.md"]);
        world.commit();
        world
    }

    pub(super) fn commit(&self) {
        self.git(&[
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@example.com",
            "-c",
            "commit.gpgSign=false",
            "commit",
            "-qma",
        ]);
    }

    fn targets(&self, line: &str) -> String {
        push_targets(&shell::read(line, Dialect::Bash, &self.shell), &self.shell).join(" ")
    }
}

#[test]
fn a_push_goes_where_git_would_send_it() {
    let world = World::committed();
    for (line, targets) in [
        ("git push", "origin/topic"),
        ("git -C src push -u fork HEAD 2>&1 | tail", "fork/topic"),
        ("git push origin \"$(git branch --show-current)\"", "origin/topic"),
        ("git push origin main HEAD:refs/heads/next", "origin/main origin/next"),
        ("git switch -qc new && git push -u origin new", "origin/new"),
        ("git checkout -b new && git push && git checkout main && git push", "origin/new origin/main"),
        ("git push --force-with-lease; git push --force-with-lease origin main", "origin/topic"),
        ("git switch - && git push", ""),
        ("git push -f; git push -n; git push --tags; git tag v1; git push origin v1; git push origin $B", ""),
        ("git push https://token@example.invalid/app topic", ""),
    ] {
        assert_eq!(world.targets(line), targets, "{line}");
    }
    world.git(&["config", "push.default", "upstream"]);
    world.git(&["config", "branch.topic.merge", "refs/heads/main"]);
    assert_eq!(world.targets("git push"), "origin/main");
}

#[test]
fn a_plain_push_needs_consent() {
    let mut world = World::committed();
    world.expect(Ask, &["git push"]);
    world.consent.asked = Some(Publishing::Push);
    world.expect(Off, &["git push", "git push origin main"]);
    world.expect(Ask, &["git push --no-verify", "git push $FLAGS", "git push --force-with-lease"]);
    world.consent.asked = Some(Publishing::PullRequest);
    world.expect(Off, &["git push -u origin topic"]);
    world.expect(Ask, &["git push origin HEAD:main", "git switch main && git push", "git push --all"]);
    world.consent = PushConsent { asked: None, approved: vec!["origin/topic".into()] };
    world.expect(Off, &["git commit -am more && git push"]);
    world.expect(Ask, &["git push fork", "git push origin topic main"]);
    world.consent.asked = Some(Publishing::Forbidden);
    world.expect(Ask, &["git push"]);
}

#[test]
fn only_a_push_asks_for_consent() {
    let World { project, shell, settings, .. } = &World::new();
    let scene = Scene { project, shell, own: &[], settings, consent: &|| panic!("the consent was read") };
    judge(Action::Run(&shell::read("git stash push; git push -n; git reset --hard", Dialect::Bash, shell)), scene);
}

#[test]
fn a_lease_on_a_side_branch_is_a_question() {
    let world = World::committed();
    let objection = world.example("git rebase main && git push --force-with-lease").unwrap();
    assert_eq!((objection.decision, objection.rule.as_str()), (Ask, "git.push-force"));
    for rest in ["origin main", "origin $B", "--force", "origin +topic", "--all"] {
        world.expect(Deny, &[&format!("git push --force-with-lease {rest}")]);
    }
    world.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/topic"]);
    world.expect(Deny, &["git push --force-with-lease"]);
}

#[test]
fn a_setting_is_never_eased() {
    let mut world = World::committed();
    world.consent.asked = Some(Publishing::Push);
    let rules = "rules = { 'git.push' = 'ask', 'git.push-force' = 'deny', 'git.reset-hard' = 'ask' }";
    world.settings = toml::from_str(rules).unwrap();
    world.expect(Ask, &["git push", "git reset --hard"]);
    world.expect(Deny, &["git push --force-with-lease"]);
    world.settings = config::Guard { floors: [("git.push".to_owned(), Ask)].into(), ..Default::default() };
    world.expect(Ask, &["git push"]);
    world.settings = toml::from_str("profile = 'strict'").unwrap();
    world.expect(Deny, &["git push", "git push --force-with-lease", "rm -r missing"]);
}

#[test]
fn a_restore_passes_where_no_edit_is_lost() {
    let world = World::committed();
    world.expect(Off, &["git reset --hard", "git checkout .", "git status && git restore -s main README.md"]);
    world.expect(Ask, &["git reset --hard main", "git restore $FILE", "git --work-tree=.. restore src"]);
    world.git(&["branch", "backup"]);
    world.expect(Off, &["git reset --hard main"]);
    world.write("README.md", "untracked here, tracked on main");
    world.expect(Ask, &["git reset --hard main", "git checkout main -- README.md", "git -C src reset --hard main"]);
    world.write("src/index.ts", "edited");
    fs::remove_file(world.project.join("docs/guide.md")).unwrap();
    world.expect(Off, &["git checkout -- docs", "git checkout HEAD~1 src/token.rs"]);
    world.expect(Ask, &["git -C docs reset --hard", "git restore src", "git checkout -f main"]);
    world.git(&["update-index", "--assume-unchanged", "src/index.ts"]);
    world.expect(Ask, &["git restore src"]);
}

#[test]
fn a_delete_passes_where_no_file_is_lost() {
    let world = World::committed();
    fs::create_dir_all(world.project.join("hollow/inner")).unwrap();
    world.write("new/deep/notes.md", "untracked");
    world.expect(Off, &["rm -rf missing hollow && mkdir missing", "git clean -fd docs", "git clean -fdx dist"]);
    world.expect(Ask, &["rm -r docs", "rm -r ../missing", "rimraf '{src,docs}'", "cd missing; rm -r src"]);
    world.expect(Ask, &["git clean -fd new/deep", "git clean -f new/deep/notes.md", "git clean -fdx data"]);
}

#[test]
fn a_branch_or_worktree_goes_if_its_work_is_held_elsewhere() {
    let world = World::committed();
    world.expect(Ask, &["git branch -D topic", "git branch -D unknown"]);
    world.git(&["worktree", "add", "-qb", "twin", "../twin"]);
    world.expect(Off, &["git switch main && git branch -D topic", "git worktree remove --force ../twin"]);
    world.expect(Ask, &["git branch -D topic twin", "git branch -D topic; git branch -D twin"]);
    world.write("../twin/notes.md", "untracked");
    world.expect(Ask, &["git worktree remove --force ../twin", "git worktree remove --force ../unknown"]);
}

#[test]
fn the_line_itself_can_put_work_there_first() {
    let lines = [
        "mv src old && rm -rf old",
        "mkdir old; echo x > old/a; rm -r old",
        "trap 'rm -rf old' EXIT; mv src old",
        "while true; do rm -rf old; mv src old; done",
        "test -f a && cd docs; rm -rf src",
        "sed -i s/a/b/ src/index.ts && git checkout .",
        "git restore --staged src && git restore src",
        "git stash pop; git reset --hard",
        "git commit -am x && git branch -D main",
    ];
    let world = World::committed();
    assert_eq!(lines.into_iter().filter(|line| world.example(line).is_none()).collect::<Vec<_>>(), [""; 0]);
}
