"""The switches that `hookbin prove` puts into its private copy of a Python project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from numbers import Number
from typing import Any

FOLDER = "@FOLDER@"
DEEPEST = 4

# With none named, each switch notes which test reaches it.
broken = os.environ.get("HOOKBIN_BREAK")
noted: set[str] = set()


def note(name: str, line: str) -> None:
    if name + line not in noted:
        noted.add(name + line)
        file = os.open(f"{FOLDER}/{name}", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        os.write(file, line.encode(errors="replace"))
        os.close(file)


def on(switch: int) -> bool:
    if broken is None:
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        note("trace", f"{switch}\t\t\t{test}\n")
    elif f",{switch}," in broken:
        note(f"broke-{switch}", "")
        return True
    return False


def wrong(switch: int, value: Any) -> Any:
    return other(value, DEEPEST, None) if on(switch) else value


def other(value: Any, depth: int, otherwise: Any) -> Any:
    """Another value of the same type, so that only a test that looks at it fails."""
    kind = type(value)
    if kind is bool:
        return not value
    if isinstance(value, Number):
        number: Any = value
        return number + 101 if isinstance(value, int) else number * 2 + 101
    if value is None or isinstance(value, str):
        return "wrong"
    if isinstance(value, bytes):
        return b"wrong"
    if depth and isinstance(value, dict):
        return {key: other(item, depth - 1, item) for key, item in value.items()} or {"wrong": 1}
    if depth and kind is tuple and value:
        return tuple(other(item, depth - 1, None) for item in value)
    if depth and kind in (list, tuple, set, frozenset):
        items = [other(item, depth - 1, item) for item in value]
        is_opaque = value and all(new is old for new, old in zip(items, value))
        return kind(() if is_opaque else items + (items[:1] or ["wrong"]))
    return iter(()) if isinstance(value, Iterator) else otherwise
