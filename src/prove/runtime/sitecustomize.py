"""Loads the switches, and leads an editable install from the user's checkout to the private copy."""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType

import hookbin_prove

CHECKOUT = "@CHECKOUT@"
COPY = "@COPY@"


def in_copy(path: str) -> str:
    real = os.path.realpath(path)
    is_the_projects = (real + os.sep).startswith(CHECKOUT + os.sep) and not (real + os.sep).startswith(COPY + os.sep)
    return COPY + real[len(CHECKOUT) :] if is_the_projects and "site-packages" not in real else path


class Redirect:
    """Some installs add a finder, and no folder to the path."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec and spec.origin and spec.has_location and in_copy(spec.origin) != spec.origin:
            return spec_from_file_location(name, in_copy(spec.origin))
        return spec


sys.path[:] = [folder and in_copy(folder) for folder in sys.path]
sys.meta_path.insert(0, Redirect())
vars(builtins)["_hookbin"] = hookbin_prove
