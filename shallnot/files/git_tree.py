"""A commit's files, read from git's objects under the paths that they have in the working tree."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple

from shallnot.files.git import Git, Objects
from shallnot.files.paths import rebase
from shallnot.files.tree import DiskTree, Tree
from shallnot.model.base import NoVerdictError

_MOST_LINKS = 40


class _Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    #: In a submodule, or outside the repository.
    ON_DISK = auto()
    ABSENT = auto()


_KINDS_BY_MODE = {b"40000": _Kind.FOLDER, b"120000": _Kind.LINK, b"160000": _Kind.ON_DISK}


class _Node(NamedTuple):
    kind: _Kind
    object_id: str
    #: The absolute path with no link in it.
    real: str


@contextmanager
def open_commit(commit: str, disk: DiskTree) -> Iterator[GitTree]:
    objects = Objects(Git(disk.root))
    try:
        yield GitTree(objects, commit, disk)
    finally:
        objects.close()


class GitTree(Tree):
    """What lies outside the repository or in a submodule is read from `disk`, and so never differs."""

    def __init__(self, objects: Objects, commit: str, disk: DiskTree) -> None:
        super().__init__(disk.root)
        self._objects = objects
        self._disk = disk
        top = rebase(os.path.realpath(Git(disk.root).run("rev-parse", "--show-toplevel")))
        top_id, _ = objects.read(f"{commit}^{{tree}}")
        self._nodes = {top: _Node(_Kind.FOLDER, top_id, top)}
        self._listings: dict[str, dict[str, tuple[_Kind, str]]] = {}

    def is_outside(self, path: str) -> bool:
        return self._node(path).kind is _Kind.ON_DISK

    def is_file(self, path: str) -> bool:
        node = self._node(path)
        if node.kind is _Kind.ON_DISK:
            return self._disk.is_file(node.real)
        return node.kind is _Kind.FILE

    def is_dir(self, path: str) -> bool:
        node = self._node(path)
        if node.kind is _Kind.ON_DISK:
            return self._disk.is_dir(node.real)
        return node.kind is _Kind.FOLDER

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        node = self._node(folder)
        if node.kind is _Kind.ON_DISK:
            return self._disk.entries(node.real)
        files, folders = [], []
        for name, (kind, _) in self._listing(node.object_id).items():
            if kind is _Kind.FILE:
                files.append(name)
            elif kind is _Kind.FOLDER or self.is_dir(f"{node.real}/{name}"):
                folders.append(name)
            elif kind is _Kind.LINK:
                files.append(name)
        return files, folders

    def real(self, path: str) -> str:
        return self._node(path).real

    def read(self, path: str) -> bytes:
        node = self._node(path)
        if node.kind is _Kind.ABSENT:
            raise NoVerdictError("cannot be read: it links to nothing", path)
        if node.kind is _Kind.ON_DISK:
            return self._disk.read(path)
        _, content = self._objects.read(node.object_id)
        return content

    def digest(self, path: str) -> str:
        node = self._node(path)
        if node.kind is _Kind.ON_DISK:
            return self._disk.digest(path)
        return node.object_id

    def _node(self, path: str, links: int = 0) -> _Node:
        if path not in self._nodes:
            absolute = self.absolute(path)
            self._nodes[path] = self._nodes.get(absolute) or self._find(absolute, links)
        return self._nodes[path]

    def _find(self, path: str, links: int) -> _Node:
        folder, name = posixpath.split(path)
        if not name:
            return _Node(_Kind.ON_DISK, "", path)
        parent = self._node(folder, links)
        path = posixpath.join(parent.real, name)
        if parent.kind is _Kind.ON_DISK:
            # A link on the way may lead into the repository.
            target = rebase(os.path.realpath(path))
            if target != path:
                return self._node(target, links + 1)
            return self._nodes.get(path, _Node(_Kind.ON_DISK, "", path))
        if parent.kind is not _Kind.FOLDER:
            return _Node(_Kind.ABSENT, "", path)
        kind, object_id = self._listing(parent.object_id).get(name, (_Kind.ABSENT, ""))
        if kind is not _Kind.LINK:
            return _Node(kind, object_id, path)
        if links >= _MOST_LINKS:
            return _Node(_Kind.ABSENT, "", path)
        _, link = self._objects.read(object_id)
        return self._node(rebase(os.fsdecode(link), parent.real), links + 1)

    def _listing(self, object_id: str) -> dict[str, tuple[_Kind, str]]:
        if object_id not in self._listings:
            _, content = self._objects.read(object_id)
            entry = rb"(?s)0*(\d+) ([^\0]+)\0(.{%d})" % (len(object_id) // 2)
            listing = self._listings[object_id] = {}
            for mode, name, raw_id in re.findall(entry, content):
                listing[os.fsdecode(name)] = _KINDS_BY_MODE.get(mode, _Kind.FILE), raw_id.hex()
        return self._listings[object_id]
