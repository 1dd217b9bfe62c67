"""Tells the results of this run from those of an earlier one."""

import os
from collections.abc import Collection, Mapping

from attrs import frozen

from shallnot.files.tree import DiskTree

_HEAD_BYTES = 4096


@frozen(kw_only=True)
class FileState:
    """A results file at one moment. A new owner or mode changes nothing here."""

    #: Its inode, its size and its first bytes, in which runners write the time.
    content: tuple[int, int, bytes]
    modified: int
    #: Its time of access, before and after we read it.
    accessed: int
    last_read: int
    folder_modified: int


def state_of(tree: DiskTree, path: str) -> FileState | None:
    """None for a file that cannot be read."""
    try:
        with open(tree.on_disk(path), "rb") as file:
            status = os.fstat(file.fileno())
            head = file.read(_HEAD_BYTES)
            last_read = os.fstat(file.fileno()).st_atime_ns
        folder = os.stat(os.path.dirname(tree.on_disk(path)))
    except OSError:
        return None
    return FileState(
        content=(status.st_ino, status.st_size, head),
        modified=status.st_mtime_ns,
        accessed=status.st_atime_ns,
        last_read=last_read,
        folder_modified=folder.st_mtime_ns,
    )


def written_between(
    before: Mapping[str, FileState | None], after: Mapping[str, FileState | None]
) -> list[str]:
    return [path for path, state in after.items() if _was_written(before.get(path), state)]


def _was_written(before: FileState | None, after: FileState | None) -> bool:
    # A file that cannot be read is passed on, so that reading it names the cause.
    if before is None or after is None or before.content != after.content:
        return True
    if before.modified == after.modified:
        return False
    # `touch` sets both times to one value. A new write sets only one, and a new file changes its folder.
    both_were_set = after.accessed == after.modified and after.accessed != before.last_read
    return not (both_were_set and after.folder_modified == before.folder_modified)


def last_edit(tree: DiskTree, paths: Collection[str]) -> tuple[int, str]:
    """The time of the latest edit to any of these files, and that file."""
    return max(((_time_of_edit(tree, path), path) for path in paths), default=(0, ""))


def _time_of_edit(tree: DiskTree, path: str) -> int:
    stamp = tree.stamp(path)
    if stamp is None:
        # A file that is gone left the time on its folder.
        return _time_of_edit(tree, os.path.dirname(path))
    # A file that was moved here keeps its time of modification, but not its time of change.
    modified, changed, *_ = stamp
    return max(modified, changed)
