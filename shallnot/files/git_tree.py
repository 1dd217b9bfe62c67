"""A commit's files, read from git's objects under the paths that they have in the working tree."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple

from shallnot.files.git import Git, GitError, Objects
from shallnot.files.paths import rebase
from shallnot.files.tree import DiskTree, Tree, content_digest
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
        self._commit = commit
        self._disk = disk
        self._git = Git(disk.root)
        top = rebase(os.path.realpath(self._git.run("rev-parse", "--show-toplevel")))
        top_id, _ = objects.read(f"{commit}^{{tree}}")
        self._nodes = {top: _Node(_Kind.FOLDER, top_id, top)}
        self._listings: dict[str, dict[str, tuple[_Kind, str]]] = {}
        self._filtered, self._differing = self._find_filtered(commit)

    def _find_filtered(self, commit: str) -> tuple[set[str], set[str]]:
        """The files that git stores through a filter, such as git-crypt's, and those that differ on disk."""
        if not self._git.ask("config", "--get-regexp", r"^filter\."):
            return set(), set()
        pathspecs = "--", ":/", ":(top,exclude,attr:!filter)"
        filtered = self._git.paths("ls-files", f"--with-tree={commit}", *pathspecs)
        if not filtered:
            return set(), set()
        differing = self._git.paths("diff", "--name-only", "--no-renames", "--no-relative", commit, "--")
        top = self._git.run("rev-parse", "--show-cdup")
        return set(map(self.absolute, filtered)), {self.absolute(top + path) for path in differing}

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
        if node.real in self._filtered:
            return self._read_filtered(path, node)
        _, content = self._objects.read(node.object_id)
        return content

    def _read_filtered(self, path: str, node: _Node) -> bytes:
        # A filter may be slow or need the network, so it runs only where it must.
        if node.real not in self._differing and self._disk.is_file(node.real):
            return self._disk.read(node.real)
        try:
            return self._git.output("cat-file", "--filters", f"{self._commit}:./{self.relative(node.real)}")
        except GitError as error:
            raise NoVerdictError(f"cannot be read through its filter: {error}", path) from None

    def digest(self, path: str) -> str:
        node = self._node(path)
        if node.kind is _Kind.ON_DISK:
            return self._disk.digest(path)
        if node.real in self._filtered:
            return content_digest(self.read(path))
        return node.object_id

    def is_output(self, folder: str) -> bool:
        return self.is_outside(folder) and self._disk.is_output(folder)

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
