"""Makes Python import from a copy of a project what an editable install would import from the real one.

Python loads this at its start, in the project's own environment. So it suits old versions, and needs nothing.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

REAL_TOP = os.path.join(os.environ["SHALLNOT_REAL_TOP"], "")
COPY_TOP = os.environ["SHALLNOT_COPY_TOP"]


def in_the_copy(path: str) -> str:
    real = os.path.join(os.path.realpath(path), "")
    is_installed = "site-packages" in real or real.startswith(
        os.path.join(os.path.realpath(sys.base_prefix), "lib")
    )
    if is_installed or not real.startswith(REAL_TOP):
        return path
    return os.path.normpath(os.path.join(COPY_TOP, real[len(REAL_TOP) :]))


class Redirected:
    """Some editable installs add a finder of their own, and no folder to the path."""

    def __init__(self, finder: object) -> None:
        self.finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self.finder, name)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec: ModuleSpec | None = getattr(self.finder, "find_spec")(name, path, target)  # noqa: B009
        if spec and spec.origin and spec.origin.endswith(".py") and in_the_copy(spec.origin) != spec.origin:
            return importlib.util.spec_from_file_location(name, in_the_copy(spec.origin))
        return spec


def redirect() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [in_the_copy(entry) for entry in sys.path if entry != here]
    for index, finder in enumerate(sys.meta_path):
        if "editable" in finder.__module__:
            sys.meta_path[index] = Redirected(finder)
    # The environment may have such a file of its own.
    hidden = importlib.machinery.PathFinder.find_spec(__name__)
    if hidden and hidden.loader:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))


redirect()
