"""Files to read from: a folder on disk here, or a commit in `git_tree`."""

import os
import posixpath
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
lazy import hashlib

from shallnot.model.base import MAX_FILE_BYTES, NoVerdictError
lazy from shallnot.files.git import Git, GitError

#: A file's times of modification and of change, its size and its inode.
type Stamp = tuple[int, int, int, int]
# A file changed this lately may change again within one tick of the file system's clock.
_SETTLING_NS = 2 * 10**9


class Tree(ABC):
    """Paths use `/`, and are absolute or start at `root`. Links are followed."""

    def __init__(self, root: str) -> None:
        #: An absolute path with no link in it.
        self.root = root.replace(os.sep, "/")

    def absolute(self, path: str) -> str:
        return posixpath.normpath(os.path.join(self.root, path).replace(os.sep, "/"))

    def relative(self, path: str, start: str = ".") -> str:
        """Names a path as it is seen from the folder `start`."""
        return os.path.relpath(self.absolute(path), self.absolute(start)).replace(os.sep, "/")

    def is_within(self, path: str, folder: str) -> bool:
        return is_within(self.absolute(path), self.absolute(folder))

    def is_outside(self, path: str) -> bool:
        """Whether the tree has no version of its own of this path, and reads it from the disk."""
        return False

    def is_output(self, folder: str) -> bool:
        """Whether a folder with a name such as `build` was made by a tool, and holds no source."""
        return False

    @abstractmethod
    def is_file(self, path: str) -> bool: ...

    @abstractmethod
    def is_dir(self, path: str) -> bool: ...

    @abstractmethod
    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        """The names of a folder's files, broken links included, and of its folders."""

    @abstractmethod
    def real(self, path: str) -> str:
        """The same for every path to one file or folder."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """At most one byte more than `MAX_FILE_BYTES`."""

    @abstractmethod
    def digest(self, path: str) -> str:
        """The `content_digest` of what `read` gives."""


class DiskTree(Tree):
    """The files on disk. `digests` remembers what it hashed, by each file's stamp."""

    def __init__(self, root: str, digests: dict[str, tuple[Stamp, str]] | None = None) -> None:
        super().__init__(os.path.realpath(root))
        self.digests = dict(digests or {})
        self._settled_before = time.time_ns() - _SETTLING_NS

    def on_disk(self, path: str) -> str:
        """The path to hand to the system."""
        return os.path.join(self.root, path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.on_disk(path))

    def is_dir(self, path: str) -> bool:
        return os.path.isdir(self.on_disk(path))

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        files, folders = [], []
        with os_errors(folder), os.scandir(self.on_disk(folder)) as listing:
            for entry in listing:
                if entry.is_symlink():
                    if os.path.isdir(entry):
                        folders.append(entry.name)
                    elif os.path.isfile(entry) or not os.path.exists(entry):
                        files.append(entry.name)
                elif entry.is_file():
                    files.append(entry.name)
                elif entry.is_dir():
                    folders.append(entry.name)
        return files, folders

    def real(self, path: str) -> str:
        return os.path.realpath(self.on_disk(path))

    def read(self, path: str) -> bytes:
        with os_errors(path), open(self.on_disk(path), "rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)

    def is_output(self, folder: str) -> bool:
        if self.is_file(f"{folder}/pyvenv.cfg"):
            return True
        git = Git(self.on_disk(folder))
        try:
            listed = git.paths(
                "ls-files",
                "-t",
                "--cached",
                "--others",
                "--exclude-standard",
                "--directory",
                "--no-empty-directory",
            )
        except GitError:
            return {"test", "tests", "__tests__"}.isdisjoint(folder.split("/"))
        is_tracked = any(not entry.startswith("?") for entry in listed)
        # At the top, a folder that nobody has added is more likely one that nobody has ignored yet.
        return not (is_tracked or (listed and "/" in self.relative(folder)))

    def stamp(self, path: str) -> Stamp | None:
        """Changes whenever the file is written: unlike its modification time, it cannot be set back."""
        try:
            status = os.stat(self.on_disk(path))
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def digest(self, path: str, stamp: Stamp | None = None) -> str:
        stamp = stamp or self.stamp(path)
        known = self.digests.get(path)
        if known and known[0] == stamp:
            return known[1]
        digest = content_digest(self.read(path))
        if stamp and max(stamp[:2]) < self._settled_before:
            self.digests[path] = stamp, digest
        return digest


def is_within(path: str, folder: str) -> bool:
    """Whether one absolute path is the other, or lies below it."""
    return os.path.join(os.path.normpath(path), "").startswith(os.path.join(os.path.normpath(folder), ""))


def content_digest(data: bytes) -> str:
    """Git's name for this content, so that a commit's files are found in the cache without being read."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


@contextmanager
def os_errors(path: str, action: str = "read") -> Iterator[None]:
    """Turns what the system refuses into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise NoVerdictError(f"cannot be {action}: {error.strerror or error}", path) from None
