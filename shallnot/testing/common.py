"""What the checks share."""

import contextlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from shallnot.files import store
from shallnot.files.paths import ProjectView
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.setup import Edit
from shallnot.plugins.registry import Registry

_DAMAGED_COPIES = 40


class _Named(Protocol):
    @property
    def name(self) -> str: ...


def require(holds: object, promise: str) -> None:
    if not holds:
        raise AssertionError(promise)


def find[Item: _Named](installed: Iterable[Item], name: str) -> Item:
    for item in installed:
        if item.name == name:
            return item
    raise AssertionError(f"no installed plugin yields {name}; check its `shallnot` entry point")


@contextlib.contextmanager
def scratch_project(files: Mapping[str, str]) -> Iterator[Workspace]:
    """Makes a folder with these files, and gives a workspace there with every plugin."""
    with (
        tempfile.TemporaryDirectory() as folder,
        open_workspace(folder, Registry(), cached=False) as workspace,
    ):
        for path, text in files.items():
            _write(workspace, path, text)
        yield workspace


def check_reading(read: Callable[[str], object], text: str) -> None:
    """A reading is cached, so it must be repeatable plain data. A damaged text must not crash it."""
    first = read(text)
    require(first == read(text), "the same text must give the same reading")
    require(
        store.thaw(store.freeze(first)) == first,
        "a reading must be made of records, so that it can be cached",
    )
    for cut in range(0, len(text), len(text) // _DAMAGED_COPIES + 1):
        for damaged in (text[:cut], text[cut:]):
            try:
                read(damaged)
            except NoVerdictError, SyntaxError:
                continue
            except Exception as error:
                promise = f"a damaged text must give a reading or NoVerdictError: {damaged!r}"
                raise AssertionError(promise) from error


def apply_edits(edits: Iterable[Edit], workspace: Workspace) -> None:
    for edit in edits:
        text = edit.apply(ProjectView(workspace.tree).read_text(edit.path))
        require(edit.apply(text) == text, f"the edit of {edit.path} must leave its own output as it is")
        _write(workspace, edit.path, text)


def _write(workspace: Workspace, path: str, text: str) -> None:
    file = Path(workspace.tree.on_disk(path))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
