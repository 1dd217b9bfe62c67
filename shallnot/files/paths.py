"""From files, folders and globs to lists of files."""

import os
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Sequence

lazy from wcmatch import glob

from shallnot.files.text import decode
from shallnot.files.tree import Tree
from shallnot.model.base import MAX_NESTING, too_deep
from shallnot.model.settings import DEFAULT_EXCLUDES, OUTPUT_FOLDERS

#: Never searched for specs or results: they hold other people's files, in great numbers.
FOREIGN_FOLDERS = frozenset({".git", "node_modules", ".venv"})
# Emacs's lock links, and the metadata that macOS leaves on other file systems.
_LITTER = (".#", "._")
# Prose, where a tag is nothing; reports and logs, which only repeat tags; and media.
_NOT_SOURCE = (
    *(".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt"),
    *(".xml", ".json", ".jsonl", ".sarif", ".html", ".log", ".snap", ".map", ".lock"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".zip", ".gz", ".jar", ".pyc", ".class"),
)


def is_source(path: str) -> bool:
    return not path.lower().endswith(_NOT_SOURCE) or path.endswith("CMakeLists.txt")


def rebase(path: str, folder: str = ".") -> str:
    """Turns a path that starts at `folder` into one that starts where `folder` does."""
    return posixpath.normpath(os.path.join(folder, os.path.expanduser(path)).replace(os.sep, "/"))


def find_upward(name: str, start: str) -> str | None:
    """The nearest folder at or above the absolute `start` that holds `name`."""
    while not os.path.lexists(os.path.join(start, name)):
        parent = os.path.dirname(start)
        if parent == start:
            return None
        start = parent
    return start


def is_glob(pattern: str) -> bool:
    return any(sign in pattern for sign in "*?[{")


def matcher(patterns: Sequence[str], *, anywhere: bool = False) -> Callable[[str], bool]:
    """Makes a test of whether a path fits a glob. With `anywhere`, a glob with no `/` fits at any depth."""
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    if anywhere:
        flags |= glob.MATCHBASE
    return glob.compile(patterns, flags=flags).match


def prefix_of(folder: str) -> str:
    """What the paths below a folder start with."""
    if folder in ("", "."):
        return ""
    return folder.rstrip("/") + "/"


def walk(
    tree: Tree, root: str, skipped: Container[str], levels: int | None = None, *, skip_output: bool = False
) -> tuple[list[str], list[str]]:
    """The files and the folders below `root`, each sorted.

    It leaves out the folders with a `skipped` name, other worktrees, and links that lead back up.
    """
    files: list[str] = []
    folders: list[str] = []
    seen = {tree.real(root)}
    current = [root]
    depth = 0
    while current and depth != levels:
        depth += 1
        if depth > MAX_NESTING:
            raise too_deep(root)
        below = []
        for folder in current:
            prefix = prefix_of(folder)
            file_names, folder_names = tree.entries(folder)
            if ".git" in file_names and folder != root and is_other_worktree(tree, folder):
                folders.remove(folder)
                continue
            files += [prefix + name for name in file_names if not name.startswith(_LITTER)]
            for name in sorted(folder_names):
                if name in skipped or (
                    skip_output and name in OUTPUT_FOLDERS and tree.is_output(prefix + name)
                ):
                    continue
                if (real := tree.real(prefix + name)) not in seen:
                    seen.add(real)
                    below.append(prefix + name)
        folders += below
        current = below
    return sorted(files), sorted(folders)


def is_other_worktree(tree: Tree, folder: str) -> bool:
    """Whether a folder is a second checkout inside this one, as agents make for parallel work."""
    link = f"{folder}/.git"
    if tree.is_within(".", folder) or not tree.is_file(link):
        return False
    return re.search(rb"[/\\]worktrees[/\\][^/\\]+$", tree.read(link).strip()) is not None


def expand(tree: Tree, pattern: str, skipped: Container[str] = FOREIGN_FOLDERS) -> list[str]:
    """The files and folders that a path or glob names. A path that exists is never read as a glob."""
    if tree.is_file(pattern) or tree.is_dir(pattern):
        return [pattern]
    if not is_glob(pattern):
        return []
    root, rest = pattern, ""
    while root and not tree.is_dir(root):
        root, name = posixpath.split(root)
        rest = posixpath.join(name, rest).rstrip("/")
    levels = None
    if "**" not in rest:
        levels = rest.count("/") + 1
    files, folders = walk(tree, root or ".", skipped, levels)
    fits = matcher([rest])
    prefix = prefix_of(root)
    return sorted(path for path in (*files, *folders) if fits(path.removeprefix(prefix)))


def files_of(tree: Tree, pattern: str) -> list[str]:
    """The files that a pattern names, and those in the folders that it names."""
    found: list[str] = []
    for path in expand(tree, pattern):
        if tree.is_dir(path):
            files, _ = walk(tree, path, FOREIGN_FOLDERS)
            found += files
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def distinct(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Sorted, with one path for each file, however many links or spellings lead to it."""
    first: dict[str, str] = {}
    for path in sorted(paths):
        first.setdefault(tree.real(path), path)
    return list(first.values())


class ProjectView:
    """The `Project` that plugins see: one folder of a tree."""

    def __init__(self, tree: Tree, root: str = ".") -> None:
        self._tree = tree
        self._root = root

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(rebase(path, self._root))

    def is_dir(self, path: str) -> bool:
        return self._tree.is_dir(rebase(path, self._root))

    def read_text(self, path: str) -> str | None:
        if not self.is_file(path):
            return None
        return decode(self._tree.read(rebase(path, self._root)), path)

    def glob(self, pattern: str) -> list[str]:
        found = expand(self._tree, rebase(pattern, self._root), DEFAULT_EXCLUDES)
        return [self._tree.relative(path, self._root) for path in found if self._tree.is_file(path)]
