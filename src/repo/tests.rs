use std::fs;

use super::*;

/// A folder in which shell lines play the user and the agent.
struct Scene {
    folder: tempfile::TempDir,
    project: &'static str,
}

const REPOSITORY: &str = "git init -qb main; echo 1 > a.py; mkdir sub; echo 1 > sub/b.py; git add .; git commit -qm a";

impl Scene {
    fn new(set_up: &str) -> Self {
        let scene = Self { folder: tempfile::tempdir().unwrap(), project: "work" };
        fs::create_dir(scene.folder.path().join("work")).unwrap();
        scene.run(set_up);
        scene
    }

    fn run(&self, line: &str) {
        let mut command = process::shell(&format!("set -e; {line}"));
        command.current_dir(self.folder.path().join("work"));
        command.envs([
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_ALLOW_PROTOCOL", "file"),
            ("EMAIL", "a@example.invalid"),
        ]);
        command.envs([("GIT_AUTHOR_NAME", "Test"), ("GIT_COMMITTER_NAME", "Test")]);
        process::run(&mut command, b"", Duration::from_secs(60)).unwrap().success().unwrap();
    }

    fn tree(&self) -> Tree {
        Tree::open(&self.folder.path().join(self.project), Duration::from_secs(60)).unwrap()
    }

    /// The paths that count as the work of `line`.
    fn work_of(&self, line: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let store = SnapshotStore::new(folder.path().into());
        let (baseline, tips) = store.take_baseline(&self.tree()).unwrap();
        self.run(line);
        let now = store.take_snapshot(&self.tree()).unwrap();
        self.tree().own_changes(&baseline, &tips, &now).unwrap().into_iter().map(|change| change.path).collect()
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn edits_count_in_every_kind_of_folder() {
    let plain = "echo 1 > a.py";
    let unborn = "git init -q; echo 1 > a.py; git add a.py";
    let detached = format!("{REPOSITORY}; git checkout -q --detach; touch .git/index.lock");
    for set_up in [REPOSITORY, plain, unborn, &detached] {
        let scene = Scene::new(set_up);
        assert_eq!(scene.work_of("echo 2 > a.py; echo 1 > new.py; echo x > NOTES.md"), ["a.py", "new.py"]);
        assert_eq!(scene.work_of("echo 3 > a.py; echo 2 > a.py"), NOTHING);
        assert_eq!(scene.work_of("rm a.py"), ["a.py"]);
    }
}

#[test]
fn a_commit_neither_hides_nor_makes_a_change() {
    let scene = Scene::new(REPOSITORY);
    assert_eq!(scene.work_of("echo 2 > a.py; git commit -qam b"), ["a.py"]);
    scene.run("git config core.autocrlf true; printf '3\\r\\n' > a.py; echo 1 > c.py; ln -s a.py link.py");
    assert_eq!(scene.work_of("git add .; git commit -qm c"), NOTHING);
    assert_eq!(scene.work_of("git rm -q --cached c.py"), NOTHING);
    assert_eq!(Scene::new("echo 1 > a.py").work_of("git init -q; git add .; git commit -qm a"), NOTHING);
}

#[test]
fn a_stash_is_not_exempt() {
    let scene = Scene::new(&format!("{REPOSITORY}; echo 2 > a.py; git stash -q"));
    assert_eq!(scene.work_of("git stash pop -q"), ["a.py"]);
}

#[test]
fn other_branches_are_not_the_agents_work() {
    let feature =
        "git switch -qc feature; echo 1 > f.py; echo 1 > g.py; git add .; git commit -qm f; git switch -q main";
    let scene = Scene::new(&format!("{REPOSITORY}; {feature}; echo 2 > a.py; git commit -qam b"));
    assert_eq!(scene.work_of("git switch -q feature"), NOTHING);
    assert_eq!(scene.work_of("git switch -q main; git merge -q --no-commit feature"), NOTHING);
    assert_eq!(
        scene.work_of("git commit -qm merge; git switch -q feature; echo 2 > g.py; git commit -qam g"),
        ["g.py"]
    );
    assert_eq!(
        scene.work_of("git switch -qc own; echo 3 > g.py; git commit -qam g; git switch -q -; git merge -q own"),
        ["g.py"]
    );
}

#[test]
fn a_pull_is_exempt_and_a_push_is_not() {
    let remote = "git clone -q --bare . ../origin; git remote add origin ../origin; git push -qu origin main";
    let theirs =
        "git clone -q ../origin ../other; cd ../other; echo 1 > t.py; git add .; git commit -qm t; git push -q";
    let scene = Scene::new(&format!("{REPOSITORY}; {remote}; {theirs}"));
    assert_eq!(scene.work_of("git pull -q"), NOTHING);
    assert_eq!(scene.work_of("echo 2 > a.py; git commit -qam b; git push -q; git fetch -q"), ["a.py"]);
}

#[test]
fn a_subfolder_sees_only_itself() {
    let scene = Scene { project: "work/sub", ..Scene::new(REPOSITORY) };
    assert_eq!(scene.work_of("echo 2 > a.py; echo 2 > sub/b.py"), ["sub/b.py"]);
    let ignored = Scene { project: "work/sub", ..Scene::new("git init -q; echo '*' > .gitignore; mkdir sub") };
    assert_eq!(ignored.work_of("echo 1 > sub/c.py"), ["c.py"]);
}

#[test]
fn a_linked_worktree_is_a_project() {
    let scene = Scene { project: "linked", ..Scene::new(&format!("{REPOSITORY}; git worktree add -q ../linked")) };
    assert_eq!(scene.work_of("echo 2 > a.py; echo 2 > ../linked/sub/b.py"), ["sub/b.py"]);
}

#[test]
fn files_that_git_is_told_to_overlook_are_seen() {
    let scene = Scene::new(&format!("{REPOSITORY}; git update-index --assume-unchanged a.py"));
    assert_eq!(scene.work_of("echo 2 > a.py"), ["a.py"]);
    assert_eq!(Scene::new(REPOSITORY).work_of("git sparse-checkout set elsewhere"), NOTHING);
}

#[test]
fn work_inside_a_submodule_counts() {
    let scene =
        Scene::new(&format!("{REPOSITORY}; git clone -q . ../lib; git submodule -q add ../lib; git commit -qm s"));
    assert_eq!(scene.work_of("echo 2 > lib/a.py"), ["lib/a.py"]);
    assert_eq!(scene.work_of("git -C lib commit -qam b; git commit -qam b"), NOTHING);
    assert_eq!(scene.work_of("echo 3 > lib/a.py; git -C lib commit -qam c; git commit -qam c"), ["lib/a.py"]);
}

#[test]
fn a_conflict_is_read() {
    let sides =
        "git switch -qc f; echo f > a.py; git commit -qam f; git switch -q main; echo m > a.py; git commit -qam m";
    let scene = Scene::new(&format!("{REPOSITORY}; {sides}; git merge -q f || true"));
    assert_eq!(scene.work_of("echo both > a.py"), ["a.py"]);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_file_names_are_followed() {
    for set_up in [REPOSITORY, ":"] {
        let scene = Scene::new(set_up);
        let line = |text| format!(r#"for f in 'a b' 한글 $'x\ny' $'\xff' '"q'; do echo {text} > "$f.py"; done"#);
        assert_eq!(scene.work_of(&line(1)).len(), 5);
        assert_eq!(scene.work_of(&line(2)).len(), 5);
    }
}

#[test]
fn the_repository_is_never_written_to() {
    let scene = Scene::new(&format!("{REPOSITORY}; echo 2 > a.py; touch sub/b.py; cp -R .git ../git-before"));
    assert_eq!(scene.work_of("echo 3 > a.py"), ["a.py"]);
    scene.run("diff -r .git ../git-before");
}
