"""Turns edits into the bytes of each file, all before the first is written."""

import difflib
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import webencodings
from attrs import frozen

from shallnot.files.paths import find_upward
from shallnot.files.text import decode
from shallnot.files.tree import DiskTree, is_within, os_errors
from shallnot.files.writing import write_atomically
from shallnot.model.base import NoVerdictError
from shallnot.model.setup import Edit

_LINE_END = re.compile(r"\r\n?|\n")


@frozen(kw_only=True)
class Write:
    """The new content of one file."""

    path: str
    purposes: tuple[str, ...]
    content: bytes
    is_new: bool


def plan_writes(tree: DiskTree, edits: Iterable[Edit]) -> tuple[list[Write], list[Write]]:
    """Gives the writes to make, and those to withhold. Paths that lead to one file are edited as one.

    A write is withheld if a link would carry it out of the repository, into files that other projects share.
    """
    by_file: dict[str, list[Edit]] = {}
    for edit in edits:
        by_file.setdefault(tree.real(edit.path), []).append(edit)
    repository = find_upward(".git", tree.root) or tree.root
    writes, withheld = [], []
    for target, its_edits in by_file.items():
        write = _plan_file(tree, its_edits)
        if write and is_within(target, repository):
            _require_writable(tree, write.path)
            writes.append(write)
        elif write:
            withheld.append(write)
    return writes, withheld


def carry_out(tree: DiskTree, writes: Iterable[Write]) -> None:
    for write in writes:
        with os_errors(write.path, "written"):
            write_atomically(tree.on_disk(write.path), write.content)


def _plan_file(tree: DiskTree, edits: Sequence[Edit]) -> Write | None:
    path = edits[0].path
    old = b""
    original = None
    if tree.is_file(path):
        old = tree.read(path)
        original = decode(old, path)
    elif os.path.exists(tree.on_disk(path)):
        raise NoVerdictError("is not a file; move it away", path)
    text = original
    purposes = []
    for edit in edits:
        before, text = text, edit.apply(text)
        if text != before:
            purposes.append(edit.purpose)
    if text is None or text == original:
        return None
    content = _saved_like(old, text)
    return Write(path=path, purposes=tuple(dict.fromkeys(purposes)), content=content, is_new=original is None)


def _require_writable(tree: DiskTree, path: str) -> None:
    target = tree.real(path)
    above = os.path.dirname(target)
    while not os.path.lexists(above):
        above = os.path.dirname(above)
    if not os.path.isdir(above):
        raise NoVerdictError(f"cannot be written, as {tree.relative(above)} is no folder; move that", path)
    if not os.access(above, os.W_OK) or (os.path.lexists(target) and not os.access(target, os.W_OK)):
        raise NoVerdictError("cannot be written; make it and its folder writable", path)


def _saved_like(old: bytes, text: str) -> bytes:
    """The text in the encoding of the old content, with its byte order mark and its line ends."""
    old_text, encoding = webencodings.decode(old, "utf-8")
    mark = "\ufeff".encode(encoding.name)
    content = _ended_like(old_text, text).encode(encoding.name)
    if old.startswith(mark):
        return mark + content
    return content


def _ended_like(old: str, text: str) -> str:
    old_ends, lines = _LINE_END.findall(old), text.split("\n")
    usual: str = Counter(old_ends or ["\n"]).most_common(1)[0][0]
    if len(set(old_ends)) < 2:
        return usual.join(lines)
    # In a file that mixes them, each line that stays keeps its own.
    ends = [usual] * (len(lines) - 1) + [""]
    kept = difflib.SequenceMatcher(None, _LINE_END.split(old)[:-1], lines[:-1])
    for was, now, count in kept.get_matching_blocks():
        ends[now : now + count] = old_ends[was : was + count]
    return "".join(line + end for line, end in zip(lines, ends, strict=True))
