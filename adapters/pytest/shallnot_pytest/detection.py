"""Finds the pytest projects in a repository, and how to run each as it stands."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import TEST_FOLDERS, WORK_FOLDER, outermost, own_files, results_file, roots_holding
from shallnot_pytest.commands import stops_at_a_failure
from shallnot_pytest.conftest_block import BEGIN, carrier_edit
from shallnot_pytest.environment import (
    LOCK_FILES,
    MANIFESTS,
    added_options,
    names_pytest,
    pytest_settings,
    python_command,
    words,
)

_DESELECTS = re.compile(r"""(?<!\S)(?:-[mk] ?(?:"[^"]*"|'[^']*'|not \S+|\S+)|--(?:ignore|deselect)[= ]\S+)""")
_DEFINES_TEST = re.compile(r"\bdef test|\bpytest\b|\bunittest\b")


def detect(project: Project) -> RunnerSetup | None:
    suites = _suites(project)
    if not suites:
        return None
    commands, edits = [], []
    tests: list[str] = []
    steps: list[str] = []
    for folder, files in suites.items():
        roots = _test_roots(project, folder, files)
        commands.append(_command(project, folder, suites))
        edits.append(carrier_edit(_conftest(project, folder, roots)))
        steps += _left_out(project, folder, files, roots)
        tests += roots
        # Fixtures that assert may be kept above the tests.
        top_conftest = posixpath.join(folder, "conftest.py")
        if "fixture" in (project.read_text(top_conftest) or ""):
            tests.append(top_conftest)
    return RunnerSetup(
        commands=tuple(commands),
        tests=outermost(tests),
        edits=tuple(edits),
        steps=tuple(steps),
        ignore=(f"{WORK_FOLDER}/", "__pycache__/", ".pytest_cache/"),
    )


def _suites(project: Project) -> Mapping[str, list[str]]:
    """The test files of each folder in which pytest is to be run. The root is ""."""
    settings = pytest_settings(project, "")
    patterns = words((settings or {}).get("python_files")) or ["test_*.py", "*_test.py"]
    files = []
    for path in own_files(project, "**/*.py"):
        if any(fnmatchcase(posixpath.basename(path), pattern) for pattern in patterns):
            files.append(path)
    if settings is not None:
        return {"": files}

    by_owner = defaultdict(list)
    owner = cache(lambda folder: _owner(project, folder))
    for path in files:
        by_owner[owner(posixpath.dirname(path))].append(path)
    suites = {folder: paths for folder, paths in sorted(by_owner.items()) if _holds_a_test(project, paths)}
    if not suites and names_pytest(project, ""):
        return {"": []}
    return suites


def _holds_a_test(project: Project, paths: Iterable[str]) -> bool:
    """A script may be named like a test."""
    return any(_DEFINES_TEST.search(project.read_text(path) or "") for path in paths)


def _owner(project: Project, folder: str) -> str:
    """The innermost folder above with a lock file, or else the outermost with a manifest."""
    above = [""]
    for name in filter(None, folder.split("/")):
        if name in TEST_FOLDERS:
            break
        above.append(posixpath.join(above[-1], name))

    def holding(names: Iterable[str]) -> list[str]:
        return [home for home in above if any(project.is_file(posixpath.join(home, name)) for name in names)]

    if locked := list(filter(None, holding(LOCK_FILES))):
        return locked[-1]
    return next(iter(holding(MANIFESTS)), "")


def _left_out(project: Project, folder: str, files: Sequence[str], roots: Sequence[str]) -> Iterator[str]:
    """Names the tests that pytest's own settings keep out of a plain run."""
    if choice := _DESELECTS.search(added_options(project, folder)):
        yield f"pytest's `addopts` has `{choice[0]}`, so the gate leaves those tests out too."
    if any(sign in root for root in roots for sign in "*?["):
        return
    outside = [path for path in files if outermost([path, *roots]) != outermost(roots)]
    if _holds_a_test(project, outside):
        folders = ", ".join(roots_holding(outside, folder))
        yield f"pytest's `testpaths` leaves out the tests in {folders}, so the gate does too."


def _test_roots(project: Project, folder: str, files: Sequence[str]) -> tuple[str, ...]:
    testpaths = words((pytest_settings(project, folder) or {}).get("testpaths"))
    given = [posixpath.normpath(posixpath.join(folder, path)) for path in testpaths]
    if found := [path for path in given if project.is_dir(path) or project.glob(f"{path}/**")]:
        return outermost(found)
    # With no test yet, the conftest.py that `init` writes makes the folder.
    return roots_holding(files, folder) or (posixpath.join(folder, "tests"),)


def _conftest(project: Project, folder: str, roots: Sequence[str]) -> str:
    """One that covers all the tests. A second conftest.py would shadow `from conftest import ...`."""
    top = posixpath.join(folder, "conftest.py")
    if len(roots) > 1 or any(sign in roots[0] for sign in "*?["):
        return top
    inner = posixpath.normpath(f"{roots[0]}/conftest.py")
    if BEGIN in (project.read_text(inner) or "") or not project.is_dir(roots[0]):
        return inner
    if project.is_file(inner) and not project.is_file(top):
        return inner
    return top


def _command(project: Project, folder: str, folders: Iterable[str]) -> Command:
    results, from_folder = results_file(folder, "pytest.xml")
    options = [f"--junitxml={from_folder}"]
    prefix = posixpath.join(folder, "")
    for other in folders:
        if other and other.startswith(prefix):
            options.append(f"--ignore={other.removeprefix(prefix)}")
    if stops_at_a_failure(added_options(project, folder)):
        # A failure that is known debt must not hide the tests after it.
        options.append("--maxfail=0")
    run = f"{python_command(project, folder)} -m pytest -q {shlex.join(options)}"
    return Command(run=run, dir=folder or ".", results=(results,))
