"""Reads a baseline. A fault in it must not stand in the way of the change that mends it."""

import posixpath

from attrs import evolve

from shallnot.files.git import Git
from shallnot.files.paths import expand
from shallnot.files.tree import Tree
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline, baseline_of
from shallnot.model.inventory import Inventory
from shallnot.model.settings import Settings
from shallnot.reading.config import read_settings
from shallnot.reading.context import ReadContext
from shallnot.reading.inventory import read_inventory


def settings_if_sound(workspace: Workspace, tree: Tree, path: str | None) -> Settings | None:
    """The settings of a config in another tree, or None if it is not there or cannot be read."""
    if path is None:
        return None
    try:
        return read_settings(path, tree, workspace.cache)
    except NoVerdictError:
        return None


def read_what_is_sound(workspace: Workspace, tree: Tree, settings: Settings) -> tuple[Inventory, list[str]]:
    """The inventory of a tree without the files that cannot be read, and those files."""
    wanted = settings.plugins
    if wanted is not None:
        wanted = tuple(name for name in wanted if name in workspace.registry.names)
    plugins = workspace.registry.load(wanted)
    unread: list[str] = []
    readable = tree
    while True:
        try:
            context = ReadContext(tree=readable, plugins=plugins, cache=workspace.cache)
            return read_inventory(context, settings), unread
        except NoVerdictError as error:
            if not error.file or error.file in unread:
                raise
            unread += error.files
            readable = _Without(tree, unread)


def read_baseline(workspace: Workspace, tree: Tree, settings: Settings) -> Baseline:
    inventory, unread = read_what_is_sound(workspace, tree, settings)
    roots = dict.fromkeys((*settings.specs, *settings.focus, *settings.tests))
    return evolve(baseline_of(inventory), not_compared=(*filter(tree.is_outside, roots), *unread))


def read_commit_baseline(workspace: Workspace, commit: Tree, settings: Settings) -> Baseline:
    """Leaves out what a sparse checkout does, since that is not gone."""
    left_out = Git(commit.root).outside_sparse_checkout()
    baseline = read_baseline(workspace, commit, settings)
    inputs = {*baseline.spec_files, *(test.file for test in baseline.tests)}
    absent = [path for path in left_out if path in inputs and not workspace.tree.is_file(path)]
    if not absent:
        return baseline
    inventory, _ = read_what_is_sound(workspace, _Without(commit, absent), settings)
    return evolve(baseline_of(inventory), not_compared=(*baseline.not_compared, *absent))


def vanished_paths(settings: Settings, tree: Tree) -> frozenset[str]:
    """The spec and test paths of the settings that match nothing in this tree."""
    patterns = (*settings.specs, *settings.focus, *settings.tests)
    return frozenset(pattern for pattern in patterns if not expand(tree, pattern))


class _Without(Tree):
    """A tree with some files and folders taken out."""

    def __init__(self, tree: Tree, hidden: list[str]) -> None:
        super().__init__(tree.root)
        self._tree = tree
        self._hidden = frozenset(hidden)

    def is_file(self, path: str) -> bool:
        return path not in self._hidden and self._tree.is_file(path)

    def is_dir(self, path: str) -> bool:
        return path not in self._hidden and self._tree.is_dir(path)

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        def shown(names: list[str]) -> list[str]:
            return [name for name in names if posixpath.normpath(f"{folder}/{name}") not in self._hidden]

        files, folders = self._tree.entries(folder)
        return shown(files), shown(folders)

    def real(self, path: str) -> str:
        return self._tree.real(path)

    def is_output(self, folder: str) -> bool:
        return self._tree.is_output(folder)

    def read(self, path: str) -> bytes:
        return self._tree.read(path)

    def digest(self, path: str) -> str:
        return self._tree.digest(path)
