"""Finds the pytest projects in a repository, and how to run each as it stands."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import TEST_FOLDERS, WORK_FOLDER, outermost, own_files, results_file, roots_holding
from shallnot_pytest.conftest_block import BEGIN, carrier_edit
from shallnot_pytest.environment import (
    LOCK_FILES,
    MANIFESTS,
    names_pytest,
    pytest_settings,
    python_command,
    words,
)

_DEFINES_TEST = re.compile(r"\bdef test|\bpytest\b|\bunittest\b")


def detect(project: Project) -> RunnerSetup | None:
    suites = _suites(project)
    if not suites:
        return None
    roots = {folder: _test_roots(project, folder, files) for folder, files in suites.items()}
    # Fixtures that assert may be kept above the tests.
    shared = [
        path
        for folder in suites
        if "fixture" in (project.read_text(path := posixpath.join(folder, "conftest.py")) or "")
    ]
    return RunnerSetup(
        commands=tuple(_command(project, folder, suites) for folder in suites),
        tests=outermost([*(root for each in roots.values() for root in each), *shared]),
        edits=tuple(carrier_edit(_conftest(project, folder, roots[folder])) for folder in suites),
        ignore=(f"{WORK_FOLDER}/", "__pycache__/", ".pytest_cache/"),
    )


def _suites(project: Project) -> dict[str, list[str]]:
    """The test files of each folder in which pytest is to be run. The root is ""."""
    settings = pytest_settings(project, "")
    patterns = words((settings or {}).get("python_files")) or ["test_*.py", "*_test.py"]
    files = [
        path
        for path in own_files(project, "**/*.py")
        if any(fnmatchcase(posixpath.basename(path), each) for each in patterns)
    ]
    if settings is not None:
        return {"": files}
    suites = defaultdict(list)
    owner = cache(lambda folder: _owner(project, folder))
    for path in files:
        suites[owner(posixpath.dirname(path))].append(path)
    # A script may be named like a test.
    real = {
        folder: paths
        for folder, paths in sorted(suites.items())
        if any(_DEFINES_TEST.search(project.read_text(path) or "") for path in paths)
    }
    return real or ({"": []} if names_pytest(project, "") else {})


def _owner(project: Project, folder: str) -> str:
    """The innermost folder above with a lock file, or else the outermost with a manifest."""
    parts = folder.split("/") if folder else []
    outside_tests = next((at for at, part in enumerate(parts) if part in TEST_FOLDERS), len(parts))
    above = ["/".join(parts[:depth]) for depth in range(outside_tests + 1)]

    def holding(names: Iterable[str]) -> list[str]:
        return [each for each in above if any(project.is_file(posixpath.join(each, name)) for name in names)]

    locked = [each for each in holding(LOCK_FILES) if each]
    return (*locked[-1:], *holding(MANIFESTS), "")[0]


def _test_roots(project: Project, folder: str, files: Sequence[str]) -> tuple[str, ...]:
    testpaths = words((pytest_settings(project, folder) or {}).get("testpaths"))
    given = [posixpath.normpath(posixpath.join(folder, each)) for each in testpaths]
    if found := [each for each in given if project.is_dir(each) or project.glob(f"{each}/**")]:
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
    return inner if project.is_file(inner) and not project.is_file(top) else top


def _command(project: Project, folder: str, folders: Iterable[str]) -> Command:
    results, from_folder = results_file(folder, "pytest.xml")
    inside = f"{folder}/" if folder else ""
    options = [
        f"--junitxml={from_folder}",
        *(f"--ignore={each[len(inside) :]}" for each in folders if each and each.startswith(inside)),
    ]
    run = f"{python_command(project, folder)} -m pytest -q {' '.join(map(shlex.quote, options))}"
    return Command(run=run, dir=folder or ".", results=(results,))
