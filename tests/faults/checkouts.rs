//! Every way of working, in each odd state that a checkout can be in.

use serde_json::json;

use crate::chat::Chat;
use crate::projects::{DONE, FIX};
use crate::support::Project;
use crate::support::project::json_of;
use crate::support::seats::answers;
use crate::support::upkeep::BROKEN;
use crate::{assert_says, is_refused, repo, run, shell, succeeds, task};

const EDIT: &str = "echo ': more' >>calc.sh";
const PUBLISH: &str = "git add -A; git commit -qm More; git push -q";

struct Checkout<'a> {
    /// A script that brings the state about.
    state: &'a str,
    /// What agents do to the code.
    work: &'a str,
    /// Why a draft cannot be approved yet, and the script that clears the way.
    obstacle: Option<(&'a str, &'a str)>,
}

const PLAIN: Checkout = Checkout { state: "", work: EDIT, obstacle: None };

impl Checkout<'_> {
    fn is_handled(&self) -> Project {
        let repo = repo(&[]);
        shell(&repo, self.state);
        repo.seat("worker", answers(json!({})).running(self.work));
        self.unattended_work_leaves_it_alone(&repo);
        verify_tells_good_from_bad(&repo);
        self.a_draft_is_approved(&repo);
        let repo = self.a_chat_is_gated(repo);
        deo_works_in_place(&repo);
        repo
    }

    fn unattended_work_leaves_it_alone(&self, repo: &Project) {
        let look = || repo.git(&["--no-optional-locks", "status", "--porcelain=v2", "--branch"]);
        let before = look();
        assert_eq!(succeeds(repo, &["deo", "run", "Tidy"])["outcome"], "complete");
        repo.tick("draft");
        assert_eq!(look(), before);
        assert_eq!(repo.git(&["diff", "deo/tidy", "loop/1-add-order"]), "");
    }

    fn a_draft_is_approved(&self, repo: &Project) {
        if let Some((cause, clearing)) = self.obstacle {
            is_refused(repo, &["loop", "approve", "1"], cause);
            assert_eq!(repo.queue().len(), 1);
            shell(repo, clearing);
        }
        succeeds(repo, &["loop", "approve", "1"]);
        repo.git(&["merge-base", "--is-ancestor", "deo/tidy^", "main"]);
        assert_eq!(repo.git(&["diff", "main", "deo/tidy"]), "");
    }

    /// The state is brought about again where approving had to end it.
    fn a_chat_is_gated(&self, repo: Project) -> Project {
        if self.obstacle.is_some() {
            shell(&repo, self.state);
        }
        let mut chat = Chat::new(repo);
        chat.user(FIX).runs("touch calc.sh").says(DONE).in_silence();
        chat.user(FIX).runs(self.work).says(DONE).sent_back().runs("sh check.sh").says(DONE).with_receipt();
        chat.not_naming("⚠");
        std::mem::replace(&mut chat.project, Project::folder(&[]))
    }
}

/// As `/deo` drives it. The work is undone afterwards.
fn deo_works_in_place(repo: &Project) {
    let tell = |args: &[&str], said: String| {
        json_of(&repo.hookbin().arg("deo").args(args).arg("--json").write_stdin(said).assert().success())
    };
    let sound = repo.read("calc.sh");
    tell(&["start"], "Tidy".into());
    tell(&["record", "plan"], json!({ "tasks": [task()] }).to_string());
    succeeds(repo, &["deo", "next"]);
    shell(repo, EDIT);
    tell(&["record", "execute:T1"], "Done.".into());
    for job in ["verify:T1", "final"] {
        assert_eq!(succeeds(repo, &["deo", "next"])["dispatch"][0]["job"], job);
        tell(&["record", job], json!({ "verdict": "pass" }).to_string());
    }
    let report = succeeds(repo, &["deo", "next"]);
    let artifacts = json!([{ "path": "calc.sh", "bytes": repo.read("calc.sh").len() }]);
    assert_eq!([&report["outcome"], &report["tasks"][0]["artifacts"]], [&json!("complete"), &artifacts]);
    repo.write("calc.sh", sound);
}

fn verify_tells_good_from_bad(repo: &Project) {
    let sound = repo.read("calc.sh");
    repo.write("calc.sh", BROKEN[0].1);
    assert_eq!(run(repo, &["verify"]).0, 1);
    repo.write("calc.sh", sound);
    succeeds(repo, &["verify"]);
}

#[test]
fn a_held_index_lock() {
    let obstacle = Some(("index.lock", "rm .git/index.lock"));
    let repo = Checkout { state: "touch .git/index.lock", obstacle, ..PLAIN }.is_handled();
    assert!(repo.root.join(".git/index.lock").exists());
}

#[test]
fn a_merge_in_progress() {
    let state = "git checkout -qB side; echo \": side $$\" >other.sh; git add -A; git commit -qm Side
                 git checkout -q main; echo \": main $$\" >other.sh; git add -A; git commit -qm Main; git push -q
                 ! git merge -q side";
    let repo = Checkout { state, obstacle: Some(("merge", "git merge --abort")), ..PLAIN }.is_handled();
    assert!(repo.root.join(".git/MERGE_HEAD").exists());
}

#[test]
fn a_rebase_in_progress() {
    let state = "git checkout -qB side; echo \": side $$\" >other.sh; git add -A; git commit -qm Side
                 git checkout -q main; echo \": main $$\" >other.sh; git add -A; git commit -qm Main; git push -q
                 ! git rebase -q side";
    let repo = repo(&[]);
    shell(&repo, state);
    repo.tick("draft");
    is_refused(&repo, &["loop", "approve", "1"], "while a rebase is under way");
    repo.git(&["rebase", "--abort"]);
    succeeds(&repo, &["loop", "approve", "1"]);
}

#[test]
fn a_git_folder_that_is_kept_elsewhere() {
    Checkout { state: "git init -q --separate-git-dir ../elsewhere", ..PLAIN }.is_handled();
}

#[test]
fn skills_and_goals_behind_symlinks() {
    let repo = repo(&[("checks/a.md", "predicate: true")]);
    let links = "mv loop chores; ln -s chores loop; mv chores/skills/tidy tidy; ln -s ../../tidy chores/skills/tidy
                 ln -s ../checks chores/goals; ln -s . chores/again; ln -s .. chores/up; ln -s gone checks/b.md";
    shell(&repo, &format!("{links}; {PUBLISH}"));
    let goals = &run(&repo, &["loop", "goals"]).1["goals"];
    assert_eq!(goals[0]["status"], "satisfied");
    assert_says(&goals[1]["reason"], "links to no committed file");

    repo.seat_once("worker", answers(json!({})).running("echo '2. Do more.' >>tidy/SKILL.md"));
    assert_says(&repo.tick("failed")["reason"], "tidy/SKILL.md");
    repo.tick("draft");
}

#[test]
fn a_detached_head() {
    let repo = Checkout { state: "git checkout -q --detach", ..PLAIN }.is_handled();
    assert_eq!(repo.git(&["branch", "--show-current"]), "");
}

#[test]
fn a_submodule_that_the_check_needs() {
    let state = &format!(
        "git init -q ../lib; echo 'five=5' >../lib/five.sh; git -C ../lib add -A; git -C ../lib commit -qm Five
         git -c protocol.file.allow=always submodule -q add \"$PWD/../lib\" lib
         echo '. ./lib/five.sh; . ./calc.sh; [ $(add 2 3) = $five ]' >check.sh; {PUBLISH}"
    );
    let mut chat = Chat::new(Checkout { state, ..PLAIN }.is_handled());
    chat.user(FIX).runs("echo 'six=6' >>lib/five.sh").says(DONE).sent_back().naming("lib/five.sh");
}

#[test]
fn a_sparse_checkout() {
    let state = &format!(
        "mkdir far; echo : >far/away.sh; {PUBLISH}; git sparse-checkout init --cone; git sparse-checkout set loop"
    );
    let repo = Checkout { state, ..PLAIN }.is_handled();
    assert_eq!((repo.root.join("far").exists(), repo.git(&["show", "main:far/away.sh"])), (false, ":".to_owned()));
}

#[test]
fn crlf_on_disk_and_lf_in_git() {
    let state = &format!(
        "git config core.autocrlf true; echo '*.sh eol=lf' >.gitattributes; printf 'a = 1\\r\\n' >lib.py; {PUBLISH}
         rm -r lib.py hookbin.toml loop; git checkout -q ."
    );
    let repo = Checkout { state, work: r"printf 'b = 2\r\n' >>lib.py", ..PLAIN }.is_handled();
    assert_eq!(repo.git(&["show", "main:lib.py"]), "a = 1\nb = 2");
    Chat::new(repo).user("commit it").runs("git commit -qam More").says(DONE).in_silence();
}

#[test]
fn symlinks_that_dangle_loop_or_lead_outside() {
    let state = &format!(
        "ln -s calc.sh alias.sh; ln -s gone.sh dangling.sh; ln -s . here; ln -s \"$HOME\" outside; {PUBLISH}
         ln -s circle.sh circle.sh; ln -s /dev/zero endless_test.py; mkfifo pipe_test.py"
    );
    let work = "echo ': more' >>alias.sh; ln -sf check.sh dangling.sh";
    let repo = Checkout { state, work, ..PLAIN }.is_handled();
    assert!(repo.git(&["ls-tree", "main", "dangling.sh"]).starts_with("120000"));
}

#[test]
fn a_huge_untracked_folder_and_huge_binaries() {
    let state = "mkdir dump; i=0; while [ $i -lt 3000 ]; do echo $i >dump/$i.js; i=$((i + 1)); done
                 for name in weights.bin blob.js big_test.py; do dd if=/dev/null of=$name bs=1048576 seek=4096; done";
    let repo = Checkout { state, ..PLAIN }.is_handled();
    assert_eq!(repo.git(&["ls-tree", "main", "dump", "blob.js"]), "");
}

fn names_are_followed(names: &str) {
    let work = &format!("for name in {names}; do echo ': more' >>\"./$name.sh\"; done");
    let repo = Checkout { state: &format!("{work}; {PUBLISH}"), work, ..PLAIN }.is_handled();
    shell(&repo, &format!("for name in {names}; do [ $(git show \"main:$name.sh\" -- | wc -l) = 2 ]; done"));
}

#[test]
fn names_with_spaces_korean_newlines_and_marks() {
    names_are_followed("' two  words ' '계산 기' 'two\nlines' '\"quoted\"' 'back\\slash' -n ':colon' '$HOME'");
}

/// macOS has no such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8() {
    names_are_followed(r"$(printf 'caf\351 caf\350')");
}
