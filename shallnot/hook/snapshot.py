"""The files whose change makes a turn worth checking."""

import contextlib
import hashlib
import os
import posixpath
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from attrs import evolve, frozen

from shallnot.files.listing import Listing, list_files
from shallnot.files.paths import expand, files_of, is_glob, is_source, matcher, prefix_of, walk
from shallnot.files.state import StateFolder
from shallnot.files.tree import DiskTree, Stamp, content_digest
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME, DEBT_NAME, DEFAULT_EXCLUDES, TASKS_NAME, Settings

_MOST_HASHED_BYTES = 2**20
_MOST_KEPT_FILES = 5000
_MOST_KEPT_BYTES = 64 * 2**20
_LINK_MODE = "120000"


def is_document(path: str) -> bool:
    return path.lower().endswith((".md", ".rst"))


@frozen(kw_only=True)
class Snapshot:
    """A repository's files at one moment, by their paths from the project's root."""

    #: The mode and the digest of each file, as git's index would have them. In a snapshot that is `stored`,
    #: they are left out.
    files: Mapping[str, str]
    #: The stamp of each file whose digest is not from that index.
    stamps: Mapping[str, Stamp]
    untracked: frozenset[str]
    digest: str
    #: Of the files that the inventory is read from.
    inputs_digest: str


def take_snapshot(tree: DiskTree, settings: Settings) -> Snapshot:
    listing = list_files(tree)
    inputs = _inputs(tree, settings, listing)
    files = listing.clean
    # What the inventory reads counts even if git ignores it, or knows it only as a link.
    unlisted = {path for path in inputs if files.get(path, _LINK_MODE).startswith(_LINK_MODE)}
    stamps = {}
    for path in listing.modified | listing.untracked | unlisted:
        files.pop(path, None)
        stamp = tree.stamp(path)
        if os.path.islink(tree.on_disk(path)) and path not in unlisted:
            files[path] = f"{_LINK_MODE} {content_digest(os.fsencode(os.readlink(tree.on_disk(path))))}"
        elif stamp:
            files[path], stamps[path] = _described(tree, path, stamp), stamp
    for path in _results_among(files, settings.all_results):
        del files[path]
    paths = sorted(files)
    return Snapshot(
        files=files,
        stamps=stamps,
        untracked=frozenset(listing.untracked),
        digest=_digest_of(paths, map(files.__getitem__, paths)),
        inputs_digest=_digest_of(inputs, (files.get(path, "") for path in inputs)),
    )


def _digest_of(paths: Iterable[str], entries: Iterable[str]) -> str:
    digest = hashlib.sha256(os.fsencode("\0".join(paths)))
    digest.update("\0".join(entries).encode())
    return digest.hexdigest()[:32]


def changed_paths(before: Snapshot, after: Snapshot, tree: DiskTree) -> set[str]:
    if before.digest == after.digest:
        return set()
    changed = {path for path, _ in before.files.items() ^ after.files.items()}
    # Adding a file to the index may change its digest, as git converts its line ends.
    only_staged = changed.intersection(before.stamps).difference(after.stamps)
    return changed - {path for path in only_staged if tree.stamp(path) == before.stamps[path]}


def stored(snapshot: Snapshot, state: StateFolder) -> Snapshot:
    """Stores the list of files apart, as it is long and a turn that changes nothing never needs it."""
    name = f"{snapshot.digest}.files"
    if not state.refresh(name):
        state.save(name, snapshot.files)
    return evolve(snapshot, files={})


def restored(snapshot: Snapshot, state: StateFolder) -> Snapshot | None:
    """None if its list of files is lost."""
    files = state.load(f"{snapshot.digest}.files")
    if files is None:
        return None
    return evolve(snapshot, files=files)


def keep_contents(snapshot: Snapshot, tree: DiskTree, state: StateFolder) -> None:
    """Keeps what git does not have, for a later replay. Source comes first, and then the small files."""
    sizes = {path: size for path, (_, _, size, _) in snapshot.stamps.items() if path in snapshot.files}
    paths = sorted(sizes, key=lambda path: (not is_source(path), sizes[path]))[:_MOST_KEPT_FILES]
    missing, room = [], _MOST_KEPT_BYTES
    for path in paths:
        if sizes[path] <= min(room, _MOST_HASHED_BYTES):
            room -= sizes[path]
            if not state.has_content(snapshot.files[path].partition(" ")[2]):
                missing.append(path)
    if missing:
        state.save_contents(_contents(tree, missing))


def _contents(tree: DiskTree, paths: Iterable[str]) -> Iterator[bytes]:
    for path in filter(tree.is_file, paths):
        with contextlib.suppress(NoVerdictError):
            yield tree.read(path)


def _inputs(tree: DiskTree, settings: Settings, listing: Listing) -> list[str]:
    inputs = {CONFIG_NAME, DEBT_NAME}
    for pattern in (*settings.specs, *settings.focus):
        inputs.update(files_of(tree, pattern))
    inputs.update(_task_lists_above(tree, inputs))
    folders = []
    for root in (*expand(tree, pattern) for pattern in settings.tests):
        if tree.is_dir(root):
            folders.append(prefix_of(root))
            inputs.update(filter(is_source, walk(tree, root, _Hidden())[0]))
        else:
            inputs.add(root)
    prefixes = tuple(folders)
    for paths in (listing.clean, listing.modified, listing.untracked):
        inputs.update(filter(is_source, {path for path in paths if path.startswith(prefixes)} - inputs))
    return sorted(inputs)


def _task_lists_above(tree: DiskTree, paths: Iterable[str]) -> list[str]:
    """A feature's task list is read even if `specs` names only its spec."""
    folders = {"."}
    for folder in map(posixpath.dirname, paths):
        while folder not in folders:
            folders.add(folder)
            folder = posixpath.dirname(folder)
    task_lists = {posixpath.normpath(posixpath.join(folder, TASKS_NAME)) for folder in folders}
    return list(filter(tree.is_file, task_lists))


class _Hidden(Container[str]):
    """The folders in a test root that count only as far as git lists their files."""

    def __contains__(self, name: object) -> bool:
        return name in DEFAULT_EXCLUDES or str(name).startswith(".")


def _described(tree: DiskTree, path: str, stamp: Stamp) -> str:
    mode = "100644"
    if os.name != "nt" and os.access(tree.on_disk(path), os.X_OK):
        mode = "100755"
    _, _, size, _ = stamp
    if size <= _MOST_HASHED_BYTES and tree.is_file(path):
        with contextlib.suppress(NoVerdictError):
            return f"{mode} {tree.digest(path, stamp)}"
    return f"{mode} {stamp}"


def _results_among(paths: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Running the tests changes their results, and that is no change to the project."""
    folders = tuple(map(prefix_of, patterns))
    globs = [*(pattern, f"{pattern}/**") for pattern in patterns if is_glob(pattern)]
    fits = matcher(globs) if globs else None

    def is_results(path: str) -> bool:
        if path in patterns:
            return True
        if not (fits or path.startswith(folders)) or is_source(path) or is_document(path):
            return False
        return path.startswith(folders) or bool(fits and fits(path))

    starts = tuple(re.split(r"[*?\[{]", pattern)[0] for pattern in patterns)
    # Few paths start or end as a pattern does, and only those are worth a closer look.
    ends = tuple(re.split(r"[*?\]}]", pattern)[-1] for pattern in patterns if is_glob(pattern[:1]))
    if ends and all(ends) and not any("/" in end for end in ends):
        starts = tuple(filter(None, starts))
    return [path for path in paths if (path.startswith(starts) or path.endswith(ends)) and is_results(path)]
