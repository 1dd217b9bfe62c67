"""The files whose change makes a turn worth checking."""

import contextlib
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from attrs import frozen

from shallnot.files.git import Git, GitError
from shallnot.files.paths import expand, files_of, is_glob, matcher, walk
from shallnot.files.state import name_for
from shallnot.files.tree import DiskTree
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME, DEBT_NAME, DEFAULT_EXCLUDES, WORK_FOLDER, Settings
from shallnot.reading.sources import is_source

# Below the top, a folder with one of these names may well hold source.
_OUTPUT = frozenset({"build", "coverage", "dist", "target"})
_CACHES = DEFAULT_EXCLUDES - _OUTPUT | {WORK_FOLDER, ".hypothesis", ".ruff_cache", ".tox"}
_MOST_HASHED_BYTES = 2**20


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".rst"))


@frozen(kw_only=True)
class Snapshot:
    """A project's files at one moment."""

    #: The digest of each file, by its path from the project's root.
    files: Mapping[str, str]
    digest: str
    #: Of the files that the inventory is read from.
    inputs_digest: str


def take_snapshot(tree: DiskTree, settings: Settings) -> Snapshot:
    inputs = [CONFIG_NAME, DEBT_NAME]
    for pattern in (*settings.specs, *settings.focus):
        inputs += files_of(tree, pattern)
    for root in (*expand(tree, pattern) for pattern in settings.tests):
        if tree.is_dir(root):
            inputs += filter(is_source, walk(tree, root, _Hidden())[0])
        else:
            inputs.append(root)
    is_results = _results_test(settings.all_results)
    digests = {}
    for path in sorted({*_project_files(tree), *inputs}):
        if not is_results(path) and (digest := _digest(tree, path)):
            digests[path] = digest
    return Snapshot(
        files=digests,
        digest=name_for("\0".join(digests), "\0".join(digests.values())),
        inputs_digest=name_for("\0".join(inputs), "\0".join(digests.get(path, "") for path in inputs)),
    )


def changed_paths(before: Snapshot, after: Snapshot) -> set[str]:
    return {path for path, _ in before.files.items() ^ after.files.items()}


class _Hidden(Container[str]):
    """The folders in a test root that count only as far as git lists their files."""

    def __contains__(self, name: object) -> bool:
        return name in DEFAULT_EXCLUDES or str(name).startswith(".")


def _project_files(tree: DiskTree) -> Iterable[str]:
    """Those that git tracks or would add. Where git does not see the project, all but what tools make."""
    with contextlib.suppress(GitError):
        listed = Git(tree.root).paths("ls-files", "--cached", "--others", "--exclude-standard")
        if CONFIG_NAME in listed or (listed and not tree.is_file(CONFIG_NAME)):
            folders = {path.rpartition("/")[0] for path in listed}
            caches = {folder for folder in folders if not _CACHES.isdisjoint(folder.split("/"))}
            # Another repository is listed with a `/`. In a hidden folder, it is another agent's worktree.
            return [
                path.rstrip("/")
                for path in listed
                if path.rpartition("/")[0] not in caches and not (path[0] == "." and path[-1] == "/")
            ]
    files, below = tree.entries(".")
    kept = (folder for folder in below if folder not in _CACHES | _OUTPUT)
    return [*files, *(path for folder in kept for path in walk(tree, folder, _CACHES)[0])]


def _digest(tree: DiskTree, path: str) -> str | None:
    """None for a file that is gone."""
    now = tree.stamp(path)
    if now is None:
        return None
    if now[2] <= _MOST_HASHED_BYTES:
        with contextlib.suppress(NoVerdictError):
            return tree.digest(path, now)
    if tree.is_dir(path):  # a submodule, or a link
        return name_for([(file, tree.stamp(file)) for file in walk(tree, path, _CACHES | _OUTPUT)[0]])
    return str(now)


def _results_test(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Running the tests changes their results, and that is no change to the project."""
    folders = tuple("" if pattern == "." else f"{pattern}/" for pattern in patterns)
    globs = [each for pattern in patterns if is_glob(pattern) for each in (pattern, f"{pattern}/**")]
    fits = matcher(globs) if globs else lambda _: False

    def is_results(path: str) -> bool:
        if is_source(path) or is_prose(path):
            return path in patterns
        return path in patterns or path.startswith(folders) or fits(path)

    return is_results
