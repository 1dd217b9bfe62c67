"""The files of a repository as git sees them, or those of a folder that git does not see."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache

import platformdirs
from attrs import define, field

from shallnot.files.git import Git, GitError
from shallnot.files.paths import find_upward, is_other_worktree, prefix_of, walk
from shallnot.files.tree import DiskTree
from shallnot.model.settings import CONFIG_NAME, OUTPUT_FOLDERS, TOOL_FOLDERS, WORK_FOLDER

_CACHES = TOOL_FOLDERS | {WORK_FOLDER, ".hypothesis", ".ruff_cache", ".tox"}
_SUBMODULE_MODE = "160000"
_PLAIN_ENTRY = re.compile(r"\0H (1[02]\d+ \w+) 0\t([^\0]+)")
_OTHER_ENTRY = re.compile(r"\0(?!H 1[02]\d+ \w+ 0\t). (\d+) [^\t]+\t([^\0]+)")


@define
class Listing:
    """Paths start at the project's root, and may lead out of it to the rest of the repository."""

    #: The mode and the ID in git's index, for each file that is the same on disk.
    clean: dict[str, str] = field(factory=dict)
    #: The tracked files that differ from the index, or may.
    modified: set[str] = field(factory=set)
    untracked: set[str] = field(factory=set)

    @property
    def paths(self) -> set[str]:
        return self.clean.keys() | self.modified | self.untracked


def list_files(tree: DiskTree) -> Listing:
    listing = Listing()
    # A repository of dotfiles takes in every project below it.
    if find_upward(".git", tree.root) != os.path.realpath(os.path.expanduser("~")):
        _add_repository(listing, tree, ".")
    if CONFIG_NAME in listing.clean:
        return listing
    listed = listing.paths
    if CONFIG_NAME in listed or (listed and not tree.is_file(CONFIG_NAME)):
        return listing
    if not listed or not _is_only_the_config_ignored(listed):
        listing.untracked.update(path for path in _walk_project(tree) if path not in listed)
    return listing


def _is_only_the_config_ignored(listed: set[str]) -> bool:
    """Someone may use shallnot alone, and keep its files out of the team's repository."""
    return any(not path.startswith("../") for path in listed)


def _add_repository(listing: Listing, tree: DiskTree, folder: str) -> None:
    git, prefix = Git(tree.on_disk(folder)), prefix_of(folder)
    try:
        # Each of these takes long in a large repository, so they run side by side.
        with (
            git.running("ls-files", "-z", "--modified", "--", ":/") as modified,
            git.running("ls-files", "-z", "--others", "--exclude-standard", "--", ":/") as others,
        ):
            index = git.run("ls-files", "-z", "-v", "--stage", "--", ":/")
            _add_index(listing, tree, index, prefix)
            untracked, changed = (
                [prefix + path for path in done().split("\0")[:-1]] for done in (others, modified)
            )
    except GitError:
        return
    for path in changed:
        if listing.clean.pop(path, None):
            listing.modified.add(path)
    _add_untracked(listing, tree, untracked)


def _add_index(listing: Listing, tree: DiskTree, index: str, prefix: str) -> None:
    index = f"\0{index}"
    # With no line of Python for each entry, as there may be hundreds of thousands.
    parts = _PLAIN_ENTRY.split(index)
    descriptions, paths = parts[1::3], parts[2::3]
    if prefix:
        paths = [prefix + path for path in paths]
    listing.clean.update(zip(paths, descriptions, strict=True))
    if len(paths) == index.count("\0") - 1:
        return
    for mode, path in _OTHER_ENTRY.findall(index):
        if mode != _SUBMODULE_MODE:
            # This is a conflict, or a file that git was told not to look at.
            listing.modified.add(prefix + path)
        elif os.path.exists(tree.on_disk(f"{prefix}{path}/.git")):
            _add_repository(listing, tree, prefix + path)


def _add_untracked(listing: Listing, tree: DiskTree, paths: list[str]) -> None:
    caches = {folder for folder in set(map(posixpath.dirname, paths)) if _is_in_a_cache(tree, folder)}
    for path in paths:
        if posixpath.dirname(path) in caches:
            continue
        if not path.endswith("/"):
            listing.untracked.add(path)
        elif not is_other_worktree(tree, path):
            _add_repository(listing, tree, path.removesuffix("/"))


def _is_in_a_cache(tree: DiskTree, folder: str) -> bool:
    names = folder.split("/")
    if not _CACHES.isdisjoint(names) or any(tree.is_within(folder, own) for own in _own_folders()):
        return True
    return "venv" in names and tree.is_file("/".join((*names[: names.index("venv") + 1], "pyvenv.cfg")))


@cache
def _own_folders() -> tuple[str, ...]:
    """They lie in the project where that is the user's home."""
    finders = platformdirs.user_cache_dir, platformdirs.user_state_dir
    return tuple(os.path.realpath(find("shallnot", appauthor=False)) for find in finders)


def _walk_project(tree: DiskTree) -> Iterator[str]:
    files, folders = tree.entries(".")
    yield from files
    for folder in folders:
        if folder not in _CACHES | OUTPUT_FOLDERS and not is_other_worktree(tree, folder):
            below, _ = walk(tree, folder, _CACHES)
            yield from (path for path in below if not _is_in_a_cache(tree, posixpath.dirname(path)))
