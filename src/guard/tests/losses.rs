//! Where the line runs between a loss and the everyday command that looks like it.

use super::*;
use crate::config::Decision::{Ask, Deny, Off};

#[test]
fn a_secret_file_is_kept_while_it_is_the_only_copy() {
    let world = World::committed();
    world.expect(Ask, &["> .env", "cat a | tee .env", "mv new .env", "truncate -s 0 .env", "cd src && rm ../.env*"]);
    world.expect(Ask, &["rm ~/.ssh/id_rsa", "echo x > ~/.netrc", "cp .env.example .env", "ls; unlink .env"]);
    world.expect(Off, &["tee -a .env", "echo A=1 > .env.local", "rm -f .env.test", "mv .env .env.old"]);
    world.expect(Off, &["[[ -f .env ]] || cp .env.example .env", "cp .env .env.bak && echo A=1 > .env"]);
    world.expect(Off, &["cp .env ../twin/.env", "echo x >> ~/.netrc", "ssh web 'echo A=1 > .env'"]);
    world.write("tests/fixture.key", "made up");
    world.expect(Ask, &["rm tests/fixture.key"]);
    world.git(&["add", "-A"]);
    world.commit();
    world.expect(Off, &["rm tests/fixture.key"]);
}

#[test]
fn a_glob_may_take_what_git_can_bring_back() {
    let world = World::committed();
    let lines = ["rm src/*.ts", "cd src && rm -f i*", "rm */index.??"];
    world.expect(Off, &lines);
    world.write("src/index.ts", "edited");
    world.expect(Ask, &lines);
    world.write("docs/new.md", "untracked");
    world.write("docs/a.pyc", "untracked");
    world.expect(Ask, &["rm docs/*.md", "rm -f \"$DIR\"/*"]);
    world.expect(Off, &["rm src/*.rs", "rm docs/*.pyc", "rm docs/*.png", "rm ~/.cache/app/*.json", "rm $DIR/*.o"]);
}

#[test]
fn a_mirror_is_judged_by_the_folder_that_it_empties() {
    let world = World::new();
    let to = |rest: &str| world.example(&format!("rsync -a --delete {rest}")).map_or(Off, |found| found.decision);
    assert_eq!(["dist/ web:", ". web:~/", "dist/ web:/home/me", "etc web:/"].map(to), [Deny; 4]);
    assert_eq!(["dist web:~", "dist/ web:site", "dist/ web::module", "dist/* web:"].map(to), [Off; 4]);
    assert_eq!(to("dist/ web:$TARGET/"), Ask);
}

#[test]
fn a_kill_is_judged_by_how_it_picks() {
    let world = World::new();
    world.expect(Ask, &["pkill -KILL node", "pkill -u me", "kill -9 -1", "pgrep -f python3 | xargs kill -9"]);
    world.expect(Ask, &["ps aux | grep node | grep -v grep | awk '{print $2}' | xargs kill"]);
    world.expect(Off, &["pkill -f uvicorn", "pkill -0 node", "killall -s HUP nginx", "taskkill /PID 7", "kill -1 7"]);
    world.expect(Off, &["ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill", "pgrep node"]);
    let stops = |line| world.call("PowerShell", line).is_some();
    assert!(stops("Stop-Process -Name node -Force") && stops("Get-Process node | Stop-Process"));
    assert!(!stops("Stop-Process -Id 7") && !stops("Stop-Process -Name node -WhatIf"));
}

#[test]
fn a_trial_on_a_disk_passes() {
    let world = World::new();
    world
        .expect(Off, &["mkfs.xfs -N /dev/sdb", "sgdisk -P -Z /dev/sdb", "sfdisk --no-act /dev/sdb", "lvremove -t a/b"]);
    world.expect(Deny, &["mkfs.vfat -n BOOT /dev/sdb1", "mkfs.ext4 /dev/main/home"]);
}
