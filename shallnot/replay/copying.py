"""A scratch copy of the repository, in which earlier tests run without harm to the real one."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from shallnot.files.earlier_tree import LINK_MODE, PROGRAM_MODE, EarlierTree
from shallnot.files.git import Git
from shallnot.files.listing import list_files
from shallnot.files.scratch import scratch_folder
from shallnot.files.tree import is_within, os_errors
from shallnot.gate.guard import protecting
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import TOOL_FOLDERS, WORK_FOLDER

# Up to these sizes, what git ignores is copied: generated code, a built library, a file of settings.
_MOST_IGNORED_FILES = 3000
_MOST_IGNORED_BYTES = 64 * 2**20
# Among the dependencies, tools write to the folders with such names.
_CACHES = (".cache", ".vite", ".tmp")

#: Files that differ from the present ones, each with its text. None stands for its earlier version.
type Versions = Mapping[str, str | None]


class ScratchCopy:
    """It starts with the present files. Any of them can be switched to its earlier version, and back."""

    def __init__(self, workspace: Workspace, earlier: EarlierTree, home: str) -> None:
        self._tree = workspace.tree
        self._earlier = earlier
        self._git = Git(self._tree.root)
        self._listed = {self._tree.absolute(path) for path in list_files(self._tree).paths}
        self.real_top = os.path.commonpath([self._tree.root, *map(os.path.dirname, self._listed)])
        self.top = os.path.join(home, os.path.basename(self.real_top))
        self.root = self.path_of(self._tree.root)
        self.scratch = os.path.join(home, f"{os.path.basename(self.real_top)}.tmp")
        if is_within(home, self.real_top):
            raise NoVerdictError("the system's temporary folder lies inside the project")
        repository = self._git.ask("rev-parse", "--path-format=absolute", "--git-common-dir")
        self.guard = protecting([self.real_top, *filter(None, [repository])])
        needs = [runner.replaying for runner in workspace.plugins.runners]
        self._dependencies = {*need.dependencies for need in needs}
        self._left_out = {WORK_FOLDER, *TOOL_FOLDERS, *(*need.outputs for need in needs)} - self._dependencies
        self._at_earlier: Versions = {}

    def fill(self) -> None:
        os.mkdir(self.scratch)
        self._clone()
        holding_listed: set[str] = set()
        for folder in map(os.path.dirname, self._listed):
            while folder not in holding_listed and folder != self.real_top:
                holding_listed.add(folder)
                folder = os.path.dirname(folder)
        for folder in sorted({self.real_top, *holding_listed}):
            if os.path.isdir(folder) and not os.path.islink(folder):
                os.makedirs(self.path_of(folder), exist_ok=True)
                for entry in os.scandir(folder):
                    if entry.path not in holding_listed or entry.is_symlink():
                        self._add(entry)

    def path_of(self, real: str) -> str:
        return os.path.normpath(os.path.join(self.top, os.path.relpath(real, self.real_top)))

    def switch(self, at_earlier: Versions) -> None:
        """Puts these files at these versions, and all the others at their present ones."""
        paths = sorted({path for path, _ in self._at_earlier.items() ^ at_earlier.items()}, reverse=True)
        # A file and a folder may have swapped places, so everything goes before anything comes.
        for path in paths:
            with os_errors(path, "replaced"):
                self._remove(self.path_of(self._tree.absolute(path)))
        for path in paths:
            with os_errors(path, "copied"):
                if path not in at_earlier:
                    self._write_present(path)
                elif (text := at_earlier[path]) is None:
                    self._write_earlier(path)
                else:
                    Path(self._make_way_for(path)).write_text(text, encoding="utf-8")
        self._at_earlier = dict(at_earlier)

    def _clone(self) -> None:
        """Tests may need a repository. With a link to the real one, their commits would land there."""
        no_push = f"--config=remote.origin.pushurl={os.devnull}"
        if os.path.exists(os.path.join(self.real_top, ".git")):
            self._git.ask("clone", "--quiet", "--shared", "--no-checkout", no_push, self.real_top, self.top)
        if os.path.isdir(os.path.join(self.top, ".git")):
            index = os.path.join(self.top, ".git", "index")
            Git(self.top).ask("read-tree", f"--index-output={index}", "HEAD")

    def _add(self, entry: os.DirEntry[str]) -> None:
        target = self.path_of(entry.path)
        if entry.is_symlink():
            self._copy_link(entry.path)
        elif entry.is_file() and entry.name != ".git":
            if entry.path in self._listed or entry.stat().st_size <= _MOST_IGNORED_BYTES:
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    shutil.copy2(entry.path, target)
            elif self.guard:
                os.symlink(entry.path, target)
        elif entry.is_dir() and entry.name not in self._left_out:
            self._add_ignored_folder(entry)

    def _add_ignored_folder(self, folder: os.DirEntry[str]) -> None:
        if folder.name in self._dependencies:
            self._mirror(folder.path)
        elif os.path.exists(os.path.join(folder.path, ".git")):
            return
        elif _is_small(folder.path):
            self._copy_folder(folder.path)
        elif self.guard:
            self._mirror(folder.path)

    def _copy_folder(self, folder: str) -> None:
        os.mkdir(self.path_of(folder))
        for entry in _entries(folder):
            if entry.is_dir(follow_symlinks=False) and entry.name not in self._left_out:
                self._copy_folder(entry.path)
            else:
                self._add(entry)

    def _mirror(self, folder: str) -> None:
        """A folder of our own with links to the entries, so that what a tool adds to it stays in the copy."""
        os.mkdir(self.path_of(folder))
        for entry in _entries(folder):
            if entry.name.startswith(_CACHES):
                continue
            if entry.is_symlink():
                self._copy_link(entry.path)
            elif entry.is_dir() and any(inner.is_symlink() for inner in _entries(entry.path)):
                # Such a link may lead to a package of the project, which must be the copy's.
                self._mirror(entry.path)
            else:
                os.symlink(entry.path, self.path_of(entry.path), target_is_directory=entry.is_dir())

    def _copy_link(self, link: str, target: str | None = None) -> None:
        """What led to a place in the repository leads to the same place in the copy."""
        target = os.path.normpath(os.path.join(os.path.dirname(link), target or os.readlink(link)))
        is_folder = os.path.isdir(target)
        if is_within(target, self.real_top):
            target = self.path_of(target)
        os.symlink(target, self.path_of(link), target_is_directory=is_folder)

    def _remove(self, path: str) -> None:
        if not self._is_own(os.path.dirname(path)):
            return
        if os.path.islink(path) or os.path.isfile(path):
            os.unlink(path)
            with contextlib.suppress(OSError):
                os.removedirs(os.path.dirname(path))

    def _write_earlier(self, path: str) -> None:
        if not self._earlier.is_file(path):
            return
        real, content = self._tree.absolute(path), self._earlier.read(path)
        target = self._make_way_for(path)
        if self._earlier.mode(path) == LINK_MODE:
            self._copy_link(real, os.fsdecode(content))
            return
        with open(target, "xb") as file:
            file.write(content)
        if self._earlier.mode(path) == PROGRAM_MODE:
            os.chmod(target, 0o755)

    def _write_present(self, path: str) -> None:
        real = self._tree.absolute(path)
        if os.path.islink(real):
            self._make_way_for(path)
            self._copy_link(real)
        elif os.path.isfile(real):
            # With a new time, so that a build sees the change.
            shutil.copy(real, self._make_way_for(path))

    def _make_way_for(self, path: str) -> str:
        target = self.path_of(self._tree.absolute(path))
        if not self._is_own(os.path.dirname(target)):
            raise NoVerdictError("lies outside the repository, or behind a link that leads out of it", path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        return target

    def _is_own(self, folder: str) -> bool:
        return is_within(os.path.realpath(folder), self.top)


@contextlib.contextmanager
def open_copy(workspace: Workspace, earlier: EarlierTree, deadline: float) -> Iterator[ScratchCopy]:
    with scratch_folder("replay", workspace.tree.root, deadline) as home:
        copy = ScratchCopy(workspace, earlier, home)
        with os_errors("the project", "copied"):
            copy.fill()
        yield copy


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """A folder that git ignores may be another user's, such as a database's."""
    try:
        return list(os.scandir(folder))
    except PermissionError:
        return []


def _is_small(top: str) -> bool:
    files = size = 0
    for folder, _, names in os.walk(top):
        files += len(names)
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
        if files > _MOST_IGNORED_FILES or size > _MOST_IGNORED_BYTES:
            return False
    return True
