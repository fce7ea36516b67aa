//! Making, setting up, moving and removing copies.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread;
use std::time::Duration;

use super::*;
use crate::work::files;

const AMPLE: Duration = Duration::from_secs(60);

#[test]
fn the_checkout_index_and_config_are_untouched_and_no_hook_runs() {
    let project = TestRepo::new(&[("a", "1")]);
    write(&project.top, &[("a", "unsaved"), (".git/index.lock", "")]);
    for hook in ["post-checkout", "reference-transaction", "post-index-change"].map(|name| format!(".git/hooks/{name}"))
    {
        write(&project.top, &[(&hook, &format!("#!/bin/sh\ntouch '{}/ran'\n", project.root.display()))]);
        process::make_executable(&project.top.join(hook)).unwrap();
    }
    let state =
        || ["a", ".git/index", ".git/config", ".git/HEAD"].map(|name| fs::read(project.top.join(name)).unwrap());
    let before = state();
    let copy = project.copy();
    assert_eq!(fs::read(copy.path().join("a")).unwrap(), b"1");
    write(copy.path(), &[("a", "2")]);
    let commit = project.store.commit(&copy.freeze().unwrap(), &[copy.commit()], "Work").unwrap();
    project.store.create_branch("loop", "work", &commit).unwrap();
    drop(copy);
    assert_eq!((state(), project.worktrees(), project.root.join("ran").exists()), (before, 1, false));
}

#[test]
fn threads_make_and_drop_copies_side_by_side() {
    let project = TestRepo::new(&[("a", "1")]);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let copy = project.copy();
                project.store.remove_leftovers().unwrap();
                assert!(project.frozen(&copy).changes.is_empty());
            });
        }
    });
    assert_eq!((project.worktrees(), files::children(&project.store.copies).count()), (1, 1));
}

#[test]
fn a_sparse_checkout_gives_a_whole_copy() {
    let project = TestRepo::new(&[("in/a", "1"), ("out/b", "1")]);
    project.git("sparse-checkout set --cone --sparse-index in");
    let copy = project.copy();
    git(copy.path(), "reset -q --hard");
    assert!(copy.path().join("out/b").exists() && !project.top.join("out").exists());
    write(copy.path(), &[("out/b", "2")]);
    assert_eq!(paths(&project.frozen(&copy)), ["out/b"]);
}

#[test]
fn submodules_are_there_and_edits_to_them_are_undone() {
    let (library, project) = (TestRepo::new(&[("lib.py", "1")]), TestRepo::new(&[("a", "1")]));
    let upstream = library.root.join("library");
    fs::rename(&library.top, &upstream).unwrap();
    project.git(&format!("submodule add -q {} vendor/lib", upstream.display()));
    project.commit(&[]);
    let config = fs::read(project.top.join(".git/config")).unwrap();
    let mut copy = project.copy();
    write(copy.path(), &[("vendor/lib/lib.py", "patched"), ("a", "2")]);
    assert_eq!(paths(&project.frozen(&copy)), ["a"]);
    assert_eq!(fs::read(copy.path().join("vendor/lib/lib.py")).unwrap(), b"1");
    assert_eq!(git(copy.path(), "status --porcelain"), " M a");

    write(&upstream, &[("lib.py", "newer")]);
    git(&upstream, "commit -qam Newer");
    project.git(&format!("update-index --cacheinfo 160000,{},vendor/lib", git(&upstream, "rev-parse HEAD")));
    project.git("commit -qm Bump");
    copy.move_to(&project.head()).unwrap();
    assert_eq!(fs::read(copy.path().join("vendor/lib/lib.py")).unwrap(), b"newer");
    assert_eq!(fs::read(project.top.join(".git/config")).unwrap(), config);
}

#[test]
fn what_setup_writes_is_not_work() {
    let project = TestRepo::new(&[("a", "1"), ("b.lock", "1"), (".gitignore", "deps\n")]);
    let mut copy = project.copy();
    let line = "echo 2 > b.lock; touch generated; mkdir deps; touch deps/x";
    copy.set_up(line, process::shell(line), AMPLE).unwrap();
    assert!(project.frozen(&copy).changes.is_empty());
    write(copy.path(), &[("b.lock", "3")]);
    assert_eq!(paths(&project.frozen(&copy)), ["b.lock"]);
    assert!(copy.path().join("deps/x").exists());

    let error = copy.set_up("make deps", process::shell("echo no rule >&2; exit 2"), AMPLE).unwrap_err().to_string();
    assert!(error.contains("`make deps`") && error.ends_with("no rule"), "{error}");
}

#[test]
fn ignored_folders_are_copied_with_their_links() {
    let project = TestRepo::new(&[("src/a", "1"), (".gitignore", "deps/\n")]);
    write(&project.top, &[("deps/tool", "x")]);
    symlink("tool", project.top.join("deps/near")).unwrap();
    symlink(project.top.join("src"), project.top.join("deps/own")).unwrap();
    let mut copy = project.copy();
    copy.copy_ignored(&["./deps/", "absent"]).unwrap();
    assert_eq!(fs::read_link(copy.path().join("deps/near")).unwrap(), Path::new("tool"));
    assert_eq!(fs::read_link(copy.path().join("deps/own")).unwrap(), copy.path().join("src"));
    assert!(project.frozen(&copy).changes.is_empty());
    for name in ["src", "../cache", "/etc", ".git", "."] {
        assert!(copy.copy_ignored(&[name]).is_err(), "{name}");
    }
}

#[test]
fn a_moved_copy_is_clean_and_keeps_its_dependencies() {
    let project = TestRepo::new(&[("a", "1"), (".gitignore", "deps\n")]);
    let first = project.head();
    project.commit(&[("a", "2"), ("b", "1")]);
    let mut copy = project.copy();
    write(copy.path(), &[("a", "dirty"), ("stray", ""), ("deps/x", "")]);
    copy.move_to(&first).unwrap();
    assert_eq!(fs::read(copy.path().join("a")).unwrap(), b"1");
    assert_eq!(["b", "stray", "deps/x"].map(|name| copy.path().join(name).exists()), [false, false, true]);
}

#[test]
fn removal_copes_with_read_only_folders_and_follows_no_link() {
    let project = TestRepo::new(&[("a", "1")]);
    let copy = project.copy();
    let path = copy.path().to_owned();
    write(&path, &[("locked/in/x", "")]);
    symlink(&project.top, path.join("locked/out")).unwrap();
    for folder in ["locked/in", "locked"] {
        fs::set_permissions(path.join(folder), fs::Permissions::from_mode(0o500)).unwrap();
    }
    drop(copy);
    assert!(!path.exists() && project.top.join("a").exists());
    assert!(project.store.create("test", "no-such-commit").is_err());
    assert_eq!(files::children(&project.store.copies).count(), 1);
}

#[test]
fn only_our_dead_copies_are_leftovers() {
    let project = TestRepo::new(&[("a", "1")]);
    let live = project.copy();
    let (dead, wiped) = (project.store.copies.join("tick-dead"), project.store.copies.join("tick-wiped"));
    let (theirs, unplugged) = (project.root.join("theirs"), project.root.join("unplugged"));
    for path in [&dead.join("copy/x"), &wiped.join("copy/x"), &theirs, &unplugged] {
        project.git(&format!("worktree add -q --detach {}", path.display()));
    }
    [wiped, unplugged].iter().for_each(|path| fs::remove_dir_all(path).unwrap());
    assert_eq!(project.store.remove_leftovers().unwrap(), 1);
    assert!(!dead.exists() && theirs.exists() && live.path().exists());
    assert_eq!(project.worktrees(), 4);
}
