//! Finding the base, committing and merging.

use std::thread;

use super::*;

impl TestRepo {
    /// A commit on top of HEAD that is on no branch.
    fn draft(&self, files: &[(&str, &str)]) -> String {
        let copy = self.copy();
        write(copy.path(), files);
        self.store.commit(&copy.freeze().unwrap(), &[copy.commit()], "Draft").unwrap()
    }
}

#[test]
fn with_no_remote_the_base_is_the_local_default_branch() {
    for name in ["main", "master", "odd/name"] {
        let project = TestRepo::new(&[]);
        let tip = project.head();
        project.git(&format!("branch -M {name}"));
        project.git("checkout -q --detach");
        project.commit(&[("a", "1")]);
        let wanted = Base { branch: name.into(), commit: tip, remote: None, fetch_failure: None };
        assert_eq!(project.store.base(Fetch::First).unwrap(), wanted);
    }
    let unborn = TestRepo::new(&[]);
    unborn.git("update-ref -d refs/heads/main");
    assert_eq!(unborn.store.base(Fetch::First).unwrap_err().to_string(), "the branch main has no commits");
}

#[test]
fn the_remote_names_the_base_and_a_failed_fetch_is_told() {
    let project = TestRepo::new(&[]);
    project.git("clone -q . ../remote");
    project.git("remote add hub ../remote");
    let remote = project.root.join("remote");
    git(&remote, "branch -M release");
    git(&remote, "commit -q --allow-empty -m News");
    let (local, tip) = (project.head(), git(&remote, "rev-parse HEAD"));
    let base = project.store.base(Fetch::First).unwrap();
    assert_eq!(base, Base { branch: "release".into(), commit: tip, remote: Some("hub".into()), fetch_failure: None });
    assert_eq!((project.head(), project.store.base(Fetch::No).unwrap()), (local, base.clone()));

    fs::remove_dir_all(remote).unwrap();
    let stale = project.store.base(Fetch::First).unwrap();
    assert!(stale.fetch_failure.is_some() && stale.commit == base.commit);
}

#[test]
fn a_commit_needs_no_identity_and_no_signing_key() {
    let project = TestRepo::new(&[("a", "1")]);
    for line in ["commit.gpgSign true", "gpg.program false", "user.name ", "user.email "] {
        project.git(&format!("config {line}"));
    }
    let commit = project.draft(&[("a", "2")]);
    assert_eq!(project.git(&format!("log -1 --format=%an:%s {commit}")), "hookbin:Draft");
}

#[test]
fn any_text_makes_a_branch_name() {
    let project = TestRepo::new(&[]);
    let name = |title| project.store.create_branch("loop", title, &project.head()).unwrap();
    assert_eq!(["../-f @{1} A.lock", "한글", ""].map(name), ["loop/f-1-a-lock", "loop/work", "loop/work-2"]);
    project.store.delete_branch("loop/work").unwrap();
    assert_eq!(project.store.branches("loop").unwrap(), ["loop/f-1-a-lock", "loop/work-2"]);
    assert!(project.store.create_branch("main", "x", &project.head()).unwrap_err().hint().is_some());
}

#[test]
fn work_lands_from_several_threads_and_a_conflict_changes_nothing() {
    let project = TestRepo::new(&[("a", "1\n")]);
    let store = &project.store;
    let branch = &store.create_branch("deo", "run", &project.head()).unwrap();
    thread::scope(|scope| {
        for draft in ["a", "b", "c", "d"].map(|name| project.draft(&[(name, "2\n")])) {
            scope.spawn(move || store.land(branch, &draft, "Task").unwrap());
        }
    });
    let tip = store.branch_tip(branch).unwrap().unwrap();
    assert_eq!(store.list(&tip, "").unwrap(), ["a", "b", "c", "d"]);
    assert_eq!(store.commits(Some(&project.head()), &tip, 9).unwrap().len(), 4);
    let clash = project.draft(&[("a", "3\n")]);
    assert_eq!(store.land(branch, &clash, "Task").unwrap(), Merge::Conflicts(vec!["a".into()]));
    assert_eq!(store.branch_tip(branch).unwrap(), Some(tip));
    assert!(store.merge("main", "no-such-commit").is_err());
}

#[test]
fn a_merge_fast_forwards_when_it_can_and_spares_a_checked_out_branch() {
    let project = TestRepo::new(&[("a", "1\n")]);
    let (first, second) = (project.draft(&[("b", "b")]), project.draft(&[("c", "c")]));
    let merge = |tip: &str, commit| project.store.combine(tip, commit, Landing::Merge, "Merge").unwrap();
    assert_eq!(merge(&project.head(), &first), Merge::Clean(first.clone()));
    let Merge::Clean(both) = merge(&first, &second) else { panic!("they do not conflict") };
    assert_eq!(project.git(&format!("log -1 --format=%P {both}")), format!("{first} {second}"));
    assert!(project.store.land("main", &first, "Task").unwrap_err().to_string().starts_with("main is checked out"));
}

#[test]
fn a_merge_in_a_copy_follows_renames_and_names_conflicts() {
    let project = TestRepo::new(&[("a", "1\n2\n3\n4\n5\n")]);
    let [edit, clash] = ["6", "7"].map(|end| project.draft(&[("a", &format!("1\n2\n3\n4\n{end}\n"))]));
    project.git("mv a b");
    let renamed = project.commit(&[]);
    let Merge::Clean(tree) = project.store.merge_in_a_copy(&renamed, &edit).unwrap() else { panic!("no conflict") };
    assert_eq!(project.store.read_text(&tree, "b").unwrap().unwrap(), "1\n2\n3\n4\n6\n");
    assert_eq!(project.store.merge_in_a_copy(&edit, &clash).unwrap(), Merge::Conflicts(vec!["a".into()]));
    assert_eq!(project.worktrees(), 1);
}
