//! What a frozen tree holds, and how its diff reads.

use std::os::unix::fs::symlink;

use super::*;
use crate::work::files;

#[test]
fn edits_new_files_and_commits_are_in_and_caches_are_out() {
    let project = TestRepo::new(&[("a", "1\n"), ("gone", "x\n"), ("venv/kept.py", ""), (".gitignore", "*.log\n")]);
    let copy = project.copy();
    write(copy.path(), &[("committed", "c\n")]);
    git(copy.path(), "add -A");
    git(copy.path(), "commit -qm Work");
    fs::remove_file(copy.path().join("gone")).unwrap();
    write(copy.path(), &[("a", "2\n"), ("새 파일\n.txt", "n\n"), ("venv/new.py", "v\n"), ("run.log", "")]);
    write(copy.path(), &[("src/__pycache__/a.pyc", ""), ("node_modules/x/i.js", ""), ("target/CACHEDIR.TAG", "")]);
    let tree = copy.freeze().unwrap();
    write(copy.path(), &[("a", "later\n")]);
    let diff = project.store.diff(copy.commit(), &tree).unwrap();
    assert_eq!(paths(&diff), ["a", "committed", "gone", "venv/new.py", "새 파일\n.txt"]);
    assert_eq!(diff.changes.iter().map(|change| change.lines).sum::<usize>(), 6);
    assert_eq!(diff.changes[2].after, FileContent::Absent);
    assert_eq!([diff.changes[0].before.text(), diff.changes[0].after.text()], ["1\n", "2\n"]);
    assert!(diff.patch.contains("-1\n+2\n"));
}

#[test]
fn a_worker_cannot_hide_an_edit() {
    let project = TestRepo::new(&[("a.py", "1\n"), ("b.py", "1\n")]);
    project.git("config filter.hide.clean true");
    project.git("config diff.external false");
    let copy = project.copy();
    git(copy.path(), "update-index --assume-unchanged a.py");
    write(copy.path(), &[("a.py", "2\n"), ("b.py", "3\n"), (".gitattributes", "*.py filter=hide -diff\n")]);
    write(copy.path(), &[("t/.gitignore", "*\n!c.py\n"), ("t/conftest.py", ""), ("t/c.py", "4\n")]);
    write(copy.path(), &[("t/.gitattributes", "* filter=hide\n"), (".git", "gitdir: /nowhere\n")]);
    let diff = project.frozen(&copy);
    assert_eq!(paths(&diff), [".gitattributes", "a.py", "b.py", "t/c.py"]);
    assert!(["+2\n", "+3\n", "+4\n"].iter().all(|line| diff.patch.contains(line)), "{}", diff.patch);
    assert_eq!(["t/conftest.py", "t/c.py"].map(|name| copy.path().join(name).exists()), [false, true]);
    assert_eq!(git(copy.path(), "rev-parse HEAD"), project.head());
}

#[test]
fn freezing_again_gives_the_same_tree() {
    let project = TestRepo::new(&[(".gitignore", "*.log\n__pycache__/\n")]);
    let copy = project.copy();
    write(
        copy.path(),
        &[("new/deep/a.py", "1"), ("new/deep/a.log", ""), ("new/__pycache__/a", ""), ("logs/b.log", "")],
    );
    assert_eq!(copy.freeze().unwrap(), copy.freeze().unwrap());
    assert_eq!(paths(&project.frozen(&copy)), ["new/deep/a.py"]);
}

#[test]
fn the_bases_line_ends_hold_and_its_attributes_hide_nothing() {
    let project = TestRepo::new(&[(".gitattributes", "*.bat text eol=crlf -diff\n"), ("a.bat", "1\r\n2\r\n")]);
    let copy = project.copy();
    write(copy.path(), &[("a.bat", "1\r\n3\r\n")]);
    let diff = project.frozen(&copy);
    assert_eq!((diff.changes[0].after.text(), diff.changes[0].lines), ("1\n3\n", 2));
}

#[test]
fn files_may_change_kind_and_place() {
    let text = "a line\n".repeat(20);
    let project = TestRepo::new(&[("file", "f"), ("folder/x", "x"), ("old", &text), ("run", "r")]);
    symlink("old", project.top.join("alias")).unwrap();
    project.commit(&[]);
    let copy = project.copy();
    let at = |name: &str| copy.path().join(name);
    ["file", "folder"].iter().for_each(|name| files::remove(&at(name)).unwrap());
    symlink("file", at("folder")).unwrap();
    fs::rename(at("old"), at("new")).unwrap();
    process::make_executable(&at("run")).unwrap();
    write(copy.path(), &[("file/in", "\0\x01"), ("sub/z", "z\n")]);
    git(&at("sub"), "init -q");
    let diff = project.frozen(&copy);
    assert_eq!(paths(&diff), ["file", "file/in", "folder", "folder/x", "new", "run", "sub/z"]);
    assert_eq!(diff.changes[1].after, FileContent::Binary("\0\x01".into()));
    assert_eq!(diff.changes[2].after, FileContent::Link("file".into()));
    assert_eq!((diff.changes[4].renamed_from.as_deref(), diff.changes[4].lines), (Some("old"), 0));
    assert_eq!(diff.changes[6].lines, 1);
    assert_eq!(diff.links, [Symlink { path: "alias".into(), target: "old".into() }]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_kept() {
    let project = TestRepo::new(&[("a", "1")]);
    let copy = project.copy();
    fs::write(copy.path().join(process::path_from_bytes(b"caf\xE9")), "x").unwrap();
    let tree = copy.freeze().unwrap();
    assert_eq!(project.git(&format!("-c core.quotePath ls-tree --name-only {tree}")), "a\n\"caf\\351\"");
}

#[test]
fn files_are_read_and_listed_at_a_commit() {
    let project = TestRepo::new(&[("AGENTS.md", "rules\n"), ("loop/skills/a/SKILL.md", ""), ("loop/skills2", "")]);
    symlink("AGENTS.md", project.top.join("CLAUDE.md")).unwrap();
    let head = project.commit(&[]);
    write(&project.top, &[("AGENTS.md", "unsaved")]);
    let read = |path| project.store.read(&head, path).unwrap();
    assert_eq!(["CLAUDE.md", "loop/skills2"].map(read), [Some(b"rules\n".to_vec()), Some(Vec::new())]);
    assert_eq!(["loop", "absent", "AGENTS.md/x"].map(read), [None, None, None]);
    assert_eq!(project.store.list(&head, "loop/skills").unwrap(), ["loop/skills/a/SKILL.md"]);
    assert_eq!(["", "absent"].map(|folder| project.store.list(&head, folder).unwrap().len()), [4, 0]);
}
