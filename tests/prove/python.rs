use super::*;

pub const SHOP: Files = &[
    (".gitignore", ".venv/\n"),
    ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n"),
    ("shop.py", "def net(gross):\n    return gross - 1\n"),
    ("tests/test_net.py", "import shop\n\n\ndef test_net():\n    assert shop.net(10) == 9\n"),
];

pub fn project(files: Files) -> Project {
    Project::repository(files).with_link("pytest", &runners().join("python/bin/pytest"))
}

#[test]
#[ignore = "needs pytest"]
fn each_piece_gets_its_own_proof() {
    let source = r#""""A shop."""
from __future__ import annotations

import logging

log = logging.getLogger(__name__)
RATE = 2  # caught


def net(gross):
    # Layout alone.
    return (gross
            - 1)


def bill(prices, notes):
    total = 0  # caught
    for price in prices:  # caught
        if price < 0:  # caught
            raise ValueError(price)  # unreached
        total += price * RATE  # caught
        log.debug("so far %s", total)
    notes.append("billed")  # missed
    return {  # caught
        "total": total,  # caught
        "count": len(prices),  # missed
    }


def halvings(n):
    steps = 0  # caught
    while n > 1:  # caught
        n //= 2  # caught
        steps += 1  # caught
    return steps  # caught


def label(n):
    return f"{n} items"  # missed
"#;
    let tests = "import shop\n\n\ndef test_bill():\n    assert shop.bill([1, 2], [])['total'] == 6\n\n\n\
                 class TestMore:\n    def test_halvings(self):\n        assert shop.halvings(8) == 3\n\n\n\
                 def test_label():\n    assert shop.label(1) is not None\n\n\ndef test_zero():\n    assert shop.net(1) == 0\n";
    let answer = prove(&project(SHOP), &[("shop.py", source), ("tests/test_bill.py", tests)], &[]);
    assert_eq!(new_tests(&answer), ["test_bill fails", "test_halvings fails", "test_label fails", "test_zero passes"]);
}

#[test]
#[ignore = "needs pytest"]
fn an_addition_is_taken_back_and_a_reordering_is_not() {
    prove(&project(SHOP), &[("shop.py", "def net(gross):\n    return max(gross - 1, 0)  # missed\n")], &[]);
    prove(&project(SHOP), &[("shop.py", "def net(gross):\n    return -1 + gross  # caught\n")], &[]);
}

#[test]
#[ignore = "needs pytest"]
fn a_value_that_one_test_makes_and_another_reads_is_caught() {
    let source = "import functools\n\n\ndef net(gross):\n    return gross - 1\n\n\n@functools.cache\ndef fee():\n    return 3  # caught\n";
    let tests = "import shop\n\n\ndef test_warm():\n    shop.fee()\n\n\ndef test_fee():\n    assert shop.fee() == 3\n";
    prove(&project(SHOP), &[("shop.py", source), ("tests/test_fee.py", tests)], &[]);
}

#[test]
#[ignore = "needs pytest"]
fn tests_that_share_a_file_or_an_order_catch_nothing_by_it() {
    let source = "def net(gross):\n    return gross - 1\n\n\ndef a():\n    return 1  # missed\n\n\ndef b():\n    return 2  # missed\n";
    let shared = "import os, time, shop\n\n\ndef test_lock():\n    os.mkdir('lock')\n    shop.a(), shop.b(), time.sleep(0.2)\n    os.rmdir('lock')\n";
    let ordered = "import shop\n\nseen = []\n\n\ndef test_first():\n    seen.append(1)\n\n\ndef test_second():\n    shop.a(), shop.b()\n    assert seen\n";
    for tests in [shared, ordered] {
        prove(&project(SHOP), &[("shop.py", source), ("tests/test_more.py", tests)], &[]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn an_editable_install_leads_to_the_copy() {
    let finder = "import sys, importlib.util as u; sys.meta_path.append(type('F', (), {'find_spec': lambda _, name, *rest, u=u: \
                  u.spec_from_file_location(name, 'ROOT/src/shop.py') if name == 'shop' else None})())";
    for pointer in ["ROOT/src", finder] {
        let project = Project::repository(&[SHOP[0], ("src/shop.py", SHOP[2].1), SHOP[3]]);
        project
            .command(runners().join("python/bin/python"))
            .args(["-m", "venv", "--without-pip", ".venv"])
            .assert()
            .success();
        let packages =
            |venv: PathBuf| venv.join("lib").read_dir().unwrap().next().unwrap().unwrap().path().join("site-packages");
        let lines = format!(
            "{}\n{}\n",
            packages(runners().join("python")).display(),
            pointer.replace("ROOT", project.root.to_str().unwrap())
        );
        project.write(packages(project.root.join(".venv")).join("shop.pth"), lines);
        let edit = [("src/shop.py", "def net(gross):\n    return -1 + gross  # caught\n")];
        prove(&project, &edit, &["--", ".venv/bin/python", "-m", "pytest"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn unittest_and_windows_files_work() {
    let tests = "import unittest, shop\n\n\nclass Net(unittest.TestCase):\n    def test_net(self):\n        self.assertEqual(shop.net(3), 2)\n";
    let project = Project::repository(&[SHOP[2], ("test_shop.py", tests)])
        .with_link("python3", &runners().join("python/bin/python"));
    prove(
        &project,
        &[("shop.py", "\u{feff}def net(gross):\r\n    fee = 1  # caught\r\n    return gross - fee  # caught\r\n")],
        &[],
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_watches_imports_sees_none_of_ours() {
    let tests = "import builtins\n\n\ndef test_light(monkeypatch):\n    source = open('shop.py').read()\n    \
                 monkeypatch.setattr(builtins, '__import__', None)\n    exec(source, {})\n    monkeypatch.undo()\n";
    let edits = [("shop.py", "def net(gross):\n    return -1 + gross  # caught\n"), ("tests/test_light.py", tests)];
    prove(&project(SHOP), &edits, &[]);
}

#[test]
#[ignore = "needs pytest"]
fn an_object_must_be_looked_into() {
    let source = |proof| {
        let class = "import dataclasses\n\n\n@dataclasses.dataclass(frozen=True)\nclass Bill:\n    net: int\n";
        format!("{class}\n\n{}\n\ndef bill():\n    return Bill(3)  # {proof}\n", SHOP[2].1)
    };
    for (assertion, proof) in [("is not None", "missed"), (".net == 3", "caught")] {
        let tests = format!("import shop\n\n\ndef test_bill():\n    assert shop.bill() {assertion}\n");
        prove(&project(SHOP), &[("shop.py", &source(proof)), ("tests/test_bill.py", &tests)], &[]);
    }
}
