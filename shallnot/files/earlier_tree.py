"""The files as they were before a change: those on disk, with the earlier versions laid over them."""

import posixpath
from collections.abc import Callable, Collection, Mapping

from shallnot.files.git import Git, GitError, Objects
from shallnot.files.tree import DiskTree, Tree
from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError

LINK_MODE, PROGRAM_MODE, SUBMODULE_MODE = "120000", "100755", "160000"


class EarlierTree(Tree):
    """`entries` has the mode and the digest of each earlier file, as git's index would.

    The content of a digest comes from `stored`, or else from git's objects.
    """

    def __init__(
        self,
        disk: DiskTree,
        changed: Collection[str],
        entries: Mapping[str, str],
        stored: Callable[[str], bytes | None] = lambda _: None,
    ) -> None:
        super().__init__(disk.root)
        #: The files that were edited, added or removed.
        self.changed = frozenset(path for path in changed if not _is_a_repository(path, entries, disk))
        self._disk = disk
        self._entries = entries
        self._stored = stored
        self._objects = Objects(Git(disk.root))

    def close(self) -> None:
        self._objects.close()

    def mode(self, path: str) -> str:
        return self._entries[path].partition(" ")[0]

    def is_file(self, path: str) -> bool:
        if path in self.changed:
            return path in self._entries
        return self._disk.is_file(path)

    def is_dir(self, path: str) -> bool:
        return self._disk.is_dir(path)

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        return self._disk.entries(folder)

    def real(self, path: str) -> str:
        return self._disk.real(path)

    def read(self, path: str) -> bytes:
        if path not in self.changed:
            return self._disk.read(path)
        digest = self.digest(path)
        content = self._stored(digest)
        if content is None:
            try:
                _, content = self._objects.read(digest)
            except GitError, OSError:
                raise NoVerdictError("its earlier version was not kept", path) from None
        if len(content) > MAX_FILE_BYTES:
            raise NoVerdictError("its earlier version is too large", path)
        return content

    def digest(self, path: str) -> str:
        if path in self.changed:
            return self._entries[path].partition(" ")[2]
        return self._disk.digest(path)


def commit_entries(git: Git, commit: str) -> dict[str, str]:
    """The mode and the digest of each file in a commit, by its path from git's folder."""
    folder = git.run("rev-parse", "--show-prefix")
    entries = {}
    for line in git.paths("ls-tree", "-r", "--full-tree", commit):
        description, _, path = line.partition("\t")
        mode, _, digest = description.split()
        if folder:
            path = posixpath.relpath(f"/{path}", f"/{folder}")
        entries[path] = f"{mode} {digest}"
    return entries


def _is_a_repository(path: str, entries: Mapping[str, str], disk: DiskTree) -> bool:
    if path in entries:
        return entries[path].startswith(SUBMODULE_MODE)
    return disk.is_dir(path) and disk.real(path) == disk.absolute(path)
