"""The switches that `hookbin prove` puts into its private copy of a Python project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date, timedelta
from enum import Enum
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
    kind: Any = type(value)
    if kind is bool:
        return not value
    if isinstance(value, Enum):
        return next((member for member in kind if member is not value), otherwise)
    if isinstance(value, (date, timedelta)):
        return value + timedelta(days=101)
    if isinstance(value, Number):
        number: Any = value
        return number + 101 if isinstance(value, int) else number * 2 + 101
    if value is None or isinstance(value, str):
        return "wrong"
    if isinstance(value, bytes):
        return b"wrong"
    if depth and isinstance(value, dict):
        return {key: other(item, depth - 1, item) for key, item in value.items()} or {"wrong": 1}
    if depth and isinstance(value, tuple) and value:
        return tuple.__new__(kind, [other(item, depth - 1, None) for item in value])
    if depth and kind in (list, tuple, set, frozenset):
        items = [other(item, depth - 1, item) for item in value]
        is_opaque = value and all(new is old for new, old in zip(items, value))
        return kind(() if is_opaque else items + (items[:1] or ["wrong"]))
    if isinstance(value, Iterator):
        return iter(())
    return with_other_fields(value, depth, otherwise) if depth and not callable(value) else otherwise


def with_other_fields(value: Any, depth: int, otherwise: Any) -> Any:
    try:
        twin, fields = object.__new__(type(value)), getattr(value, "__dict__", None) or value.__dataclass_fields__
        for name in list(fields):
            object.__setattr__(twin, name, other(getattr(value, name), depth - 1, None))
    except (AttributeError, TypeError):
        return otherwise
    return twin
