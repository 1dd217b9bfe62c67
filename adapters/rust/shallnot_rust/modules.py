"""Where a file stands in the tree of modules, which is how results name its tests."""

import contextlib
import posixpath
import re
from functools import lru_cache

from shallnot.api import NoVerdictError, Project, SourceTest, evolve
from shallnot_rust import target_of

#: The label of a test whose place follows from its file's path, unless a `#[path]` says otherwise.
PLACED_BY_FILE = "placed by its file"
_CRATE_FOLDERS = ("src", "tests", "bin", "examples", "benches")
_RENAMING = re.compile(
    r'(?m)^(?:#\[[^\]]*\]\s*)*#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[[^\]]*\]\s*)*(?:pub\S*\s+)?mod\s+(\w+)\s*;'
)


def place_of(path: str) -> tuple[str, ...]:
    """The test program that holds a file, and the modules down to it, as the usual layout has them."""
    *folders, name = path.split("/")
    start = _start_of_crate(folders)
    if start is None:
        return ()
    inner = folders[start:] if folders[start] == "src" else folders[start + 1 :]
    stem = target_of(f"/{name}")
    return (*inner, stem) if stem else tuple(inner)


def with_true_place(test: SourceTest, project: Project) -> SourceTest:
    """Follows a declaration such as `#[path = "cart_tests.rs"] mod tests;`."""
    folders = test.file.split("/")[:-1]
    start = _start_of_crate(folders)
    if PLACED_BY_FILE not in test.labels or start is None:
        return test
    renamed = dict(_renamed_files(project, posixpath.join(".", *folders[:start])))
    file, modules = test.file, test.path[:-1]
    while file in renamed:
        file, name = renamed.pop(file)
        modules = (name, *modules)
    if file == test.file:
        return test
    return evolve(test, place=(*place_of(file), *modules))


def _start_of_crate(folders: list[str]) -> int | None:
    starts = [index for index, folder in enumerate(folders) if folder in _CRATE_FOLDERS]
    if not starts:
        return None
    # A module may be called `tests` too.
    return next((index for index in reversed(starts) if folders[index] in ("src", "bin")), starts[0])


@lru_cache(maxsize=8)
def _renamed_files(project: Project, crate: str) -> dict[str, tuple[str, str]]:
    """By each file that a `#[path]` names, the file that declares it and the module's name."""
    renamed = {}
    for declarer in project.glob(f"{crate}/{{{','.join(_CRATE_FOLDERS)}}}/**/*.rs"):
        with contextlib.suppress(NoVerdictError):
            text = project.read_text(declarer) or ""
            if "#[path" not in text:
                continue
            for path, name in _RENAMING.findall(text):
                renamed[posixpath.normpath(posixpath.join(declarer, "..", path))] = declarer, name
    return renamed
