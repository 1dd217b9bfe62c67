"""Keeps Python from running the bytecode of a source that has since been edited."""

import contextlib
import os

_CACHE = "__pycache__"


def remove_stale(folder: str) -> None:
    """Python trusts bytecode by its source's size and whole second, so it can miss a quick edit."""
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
        if _CACHE in folders:
            _remove_stale_in(parent)
        folders[:] = [name for name in folders if name not in (_CACHE, "node_modules") and name[0] != "."]


def _remove_stale_in(folder: str) -> None:
    with contextlib.suppress(OSError), os.scandir(os.path.join(folder, _CACHE)) as entries:
        for entry in entries:
            with contextlib.suppress(OSError):
                source = os.stat(os.path.join(folder, f"{entry.name.partition('.')[0]}.py"))
                # Unlike the time of modification, that of the last change cannot be set back.
                edited_at = max(source.st_mtime_ns, source.st_ctime_ns)
                if entry.name.endswith(".pyc") and entry.stat().st_mtime_ns <= edited_at:
                    os.unlink(entry)
