"""Lets pytest start and collect once. Each request then runs some of its tests in a fork."""

from __future__ import annotations

import json
import os
import signal
from typing import NoReturn

import pytest

import hookbin_prove

# Taken before pytest captures them.
requests = os.fdopen(os.dup(0))
replies = os.dup(1)
# A test may start pytest itself.
os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace(f"-p {__name__}", "")


def reply(word: str) -> None:
    os.write(replies, f"\nhookbin-prove: {word}\n".encode())


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    options = {"numprocesses": 0, "dist": "no", "maxfail": 1, "tbstyle": "no", "reruns": 0}
    vars(config.option).update(options)


def run(session: pytest.Session, tests: set[str]) -> NoReturn:
    passed = False
    try:
        items = [item for item in session.items if item.nodeid in tests]
        for item, following in zip(items, [*items[1:], None]):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            if session.testsfailed:
                break
        passed = bool(items) and not session.testsfailed
    finally:
        os._exit(not passed)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> NoReturn:
    reply("ready")
    for line in requests:
        request = json.loads(line)
        child = os.fork()
        if child == 0:
            # It ends a loop even when nobody is left to.
            signal.alarm(request["seconds"])
            hookbin_prove.broken = os.environ["HOOKBIN_BREAK"] = request["broken"]
            run(session, set(request["tests"]))
        reply("failed" if os.waitpid(child, 0)[1] else "passed")
    os._exit(0)
