"""Where projects keep their tests, for the runners' `detect`."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from shallnot.model.settings import WORK_FOLDER
from shallnot.model.setup import Project

#: The usual names of a folder of tests.
TEST_FOLDERS = frozenset({"test", "tests", "testing"})
_FOREIGN = re.compile(r"(?:^|/)(?:\.[^/]+|site-packages|vendor|third_party|testdata)/")


def own_files(project: Project, pattern: str) -> list[str]:
    """The matching files, without other people's code and what lies in hidden folders."""
    return [path for path in project.glob(pattern) if not _FOREIGN.search(path)]


def outermost(paths: Iterable[str]) -> tuple[str, ...]:
    """Sorted, without those that lie in another. The root is "."."""
    distinct = set(paths)
    if "." in distinct:
        return (".",)
    kept: list[str] = []
    for path in sorted(distinct, key=lambda path: path.split("/")):
        if not (kept and path.startswith(f"{kept[-1]}/")):
            kept.append(path)
    return tuple(kept)


def roots_holding(files: Iterable[str], folder: str) -> tuple[str, ...]:
    """For each file below `folder`, its folder of tests, or the package among whose modules it lies."""
    depth = len(PurePosixPath(folder).parts)
    return outermost(_root_of(path, depth) for path in files)


def _root_of(path: str, depth: int) -> str:
    folders = path.split("/")[:-1]
    for index in range(depth, len(folders)):
        if folders[index] in TEST_FOLDERS:
            return "/".join(folders[: index + 1])
    return "/".join(folders[: depth + 1]) or "."


def results_file(folder: str, name: str) -> tuple[str, str]:
    """The place for the results of a command that runs in `folder`: from the root, and from that folder."""
    path = posixpath.normpath(posixpath.join(WORK_FOLDER, "results", folder, name))
    return path, posixpath.relpath(f"/{path}", f"/{folder}")
