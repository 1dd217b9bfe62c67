"""Tells what a change edited: code, or only prose and plans."""

import posixpath
import re
from collections.abc import Collection

from shallnot.files.git import Git
from shallnot.files.paths import is_source
from shallnot.gate.workspace import Workspace
from shallnot.model.baseline import Edits
from shallnot.model.settings import CONFIG_NAME, DEBT_NAME
from shallnot.reading.specs import is_plan

_HIDDEN = re.compile(r"(?:^|/)\.[^./]")
_DRAWINGS = (".drawio", ".excalidraw", ".mmd", ".puml", ".webp")


def edits_of(workspace: Workspace, paths: Collection[str]) -> Edits:
    code = [path for path in paths if _may_be_code(path) and not is_plan(workspace.context, path)]
    return Edits(paths=frozenset(paths), code=frozenset(code))


def paths_changed_since(git: Git, commit: str) -> set[str]:
    """The files in the whole repository that differ from the commit's, tracked or not."""
    folder = git.run("rev-parse", "--show-prefix")
    tracked = git.paths("diff", "--name-only", "--no-renames", "--no-relative", "--no-ext-diff", commit, "--")
    untracked = git.paths("ls-files", "--others", "--exclude-standard", "--", ":/")
    return {*untracked, *(posixpath.relpath(f"/{path}", f"/{folder}") for path in tracked)}


def is_hidden(path: str) -> bool:
    return _HIDDEN.search(path) is not None


def _may_be_code(path: str) -> bool:
    if is_hidden(path) or posixpath.basename(path) in (CONFIG_NAME, DEBT_NAME):
        return False
    return is_source(path) and not path.endswith(_DRAWINGS)
