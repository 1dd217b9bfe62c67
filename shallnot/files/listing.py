"""The files of a repository as git sees them, or those of a folder that git does not see."""

import os
import posixpath
from collections.abc import Iterator

from attrs import define, field

from shallnot.files.git import Git, GitError
from shallnot.files.paths import find_upward, is_other_worktree, prefix_of, walk
from shallnot.files.tree import DiskTree
from shallnot.model.settings import CONFIG_NAME, OUTPUT_FOLDERS, TOOL_FOLDERS, WORK_FOLDER

_CACHES = TOOL_FOLDERS | {WORK_FOLDER, ".hypothesis", ".ruff_cache", ".tox"}
_SUBMODULE_MODE = "160000"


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
    options = "-v", "--stage", "--modified", "--others", "--exclude-standard"
    try:
        entries = Git(tree.on_disk(folder)).paths("ls-files", *options, "--", ":/")
    except GitError:
        return
    prefix = prefix_of(folder)
    untracked = []
    for entry in entries:
        status = entry[0]
        if status == "?":
            untracked.append(prefix + entry[2:])
            continue
        description, _, path = entry.partition("\t")
        path = prefix + path
        if description.startswith(_SUBMODULE_MODE, 2):
            if status != "C" and os.path.exists(tree.on_disk(f"{path}/.git")):
                _add_repository(listing, tree, path)
        elif status == "H":
            listing.clean[path] = description[2:-2]
        else:
            # Besides a change, this may be a conflict or a file that git was told not to look at.
            listing.clean.pop(path, None)
            listing.modified.add(path)
    _add_untracked(listing, tree, untracked)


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
    if not _CACHES.isdisjoint(names):
        return True
    return "venv" in names and tree.is_file("/".join((*names[: names.index("venv") + 1], "pyvenv.cfg")))


def _walk_project(tree: DiskTree) -> Iterator[str]:
    files, folders = tree.entries(".")
    yield from files
    for folder in folders:
        if folder not in _CACHES | OUTPUT_FOLDERS and not is_other_worktree(tree, folder):
            below, _ = walk(tree, folder, _CACHES)
            yield from (path for path in below if not _is_in_a_cache(tree, posixpath.dirname(path)))
