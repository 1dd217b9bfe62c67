"""Remembers what was read from each file, by its path and content and the reader's version."""

import contextlib
import os
import zlib
from collections.abc import Callable, Sequence
from typing import Any

lazy import platformdirs

from shallnot.files import store
from shallnot.files.parallel import parallel_map
from shallnot.files.tree import Tree, content_digest
from shallnot.model.base import NoVerdictError

_MOST_BYTES = 256 * 2**20
# Earlier contents stay for a while: `--since` and a switch of branch ask for them again.
_SPARE_ENTRIES = 2000


def _is_readable(path: str, tree: Tree, read: Callable[[str, bytes], object]) -> bool:
    try:
        read(path, tree.read(path))
    except NoVerdictError:
        return False
    return True


class Cache:
    """One root's shelves in the user's cache folder. A cache that is not `enabled` keeps nothing."""

    def __init__(self, root: str, *, enabled: bool) -> None:
        self._root = root
        self._folder: str | None = None
        if enabled:
            self._folder = platformdirs.user_cache_dir("shallnot", appauthor=False)

    def read_each[Reading](
        self,
        shelf: str,
        version: str,
        tree: Tree,
        paths: Sequence[str],
        read: Callable[[str, bytes], Reading],
    ) -> list[Reading]:
        """Calls `read(path, content)` for each path. It may depend on nothing else but `version`."""
        try:
            return self._read_each(shelf, version, tree, paths, read)
        except NoVerdictError as error:
            # A caller that goes on without this file would otherwise start again for each of the others.
            if error.file in paths:
                later = paths[paths.index(error.file) + 1 :]
                error.files += [path for path in later if not _is_readable(path, tree, read)]
            raise

    def _read_each[Reading](
        self,
        shelf: str,
        version: str,
        tree: Tree,
        paths: Sequence[str],
        read: Callable[[str, bytes], Reading],
    ) -> list[Reading]:
        if self._folder is None:
            return parallel_map(lambda path: read(path, tree.read(path)), paths)

        def read_afresh(path: str) -> tuple[tuple[str, str], bytes]:
            # Filed under what was really read, should the file change during the run.
            content = tree.read(path)
            return (path, content_digest(content)), store.freeze(read(path, content))

        entries: dict[tuple[str, str], bytes] = self.load(shelf, version) or {}
        keys = {path: (path, tree.digest(path)) for path in paths}
        missing = [path for path, key in keys.items() if key not in entries]
        if missing:
            for key, reading in parallel_map(read_afresh, missing):
                entries[key] = reading
                keys[key[0]] = key
            used = {key: entries.pop(key) for key in keys.values()}
            spare = dict(list(entries.items())[-_SPARE_ENTRIES:])
            entries = spare | used
            self.save(shelf, version, entries)
        return [store.thaw(entries[keys[path]]) for path in paths]

    def load(self, shelf: str, version: str) -> Any:
        if self._folder is None:
            return None
        return store.load(self._path(self._folder, shelf), self._root + version)

    def save(self, shelf: str, version: str, value: object) -> None:
        if self._folder is None:
            return
        with contextlib.suppress(OSError):
            store.save(self._path(self._folder, shelf), self._root + version, value)
        store.prune(self._folder, _MOST_BYTES)

    def _path(self, folder: str, shelf: str) -> str:
        return os.path.join(folder, f"{zlib.crc32(os.fsencode(self._root)):08x}-{shelf}")
