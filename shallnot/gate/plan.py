"""What to do to get the evidence."""

import os
from collections.abc import Collection, Sequence

from attrs import evolve, frozen

from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence
from shallnot.model.runners import Package
from shallnot.model.sources import TestId
from shallnot.model.tags import ids_cited_by

# What the system's shell is sure to take.
_LONGEST_LINE = 8_000 if os.name == "nt" else 100_000


@frozen(kw_only=True)
class RunTests:
    """Runs commands in turn, and reads only the results that they wrote."""

    packages: tuple[Package, ...]
    #: The patterns that must have results, beside those of each command.
    results: tuple[str, ...] = ()
    #: It only adds results. How it exits counts for nothing, and if it gives none that is no fault.
    supplementary: bool = False
    #: It runs only some of the tests, so a pattern may be left without results.
    partial: bool = False


@frozen(kw_only=True)
class ReadResults:
    """Reads the results that are already there."""

    patterns: tuple[str, ...]
    #: How the run that wrote them ended.
    exit_code: int = 0
    #: Results count only if they are newer than all of these files.
    newer_than: Collection[str] | None = None


@frozen(kw_only=True)
class Reuse:
    """Takes the evidence of an earlier run on the same files."""

    evidence: Evidence


type Step = RunTests | ReadResults | Reuse
type Plan = Sequence[Step]


def whole_suite(workspace: Workspace) -> RunTests:
    settings = workspace.settings
    if settings.left_to_ci and not settings.test_commands:
        return RunTests(packages=())
    _require_results(workspace)
    if not settings.test_commands:
        raise NoVerdictError("there is no test command to run; set `test_commands`, or pass --test-command")
    return RunTests(packages=workspace.packages, results=settings.results)


def existing_results(workspace: Workspace) -> ReadResults:
    _require_results(workspace)
    return ReadResults(patterns=workspace.settings.all_results)


def only_these(workspace: Workspace, tests: Collection[TestId]) -> RunTests:
    """Narrows the suite so that it runs at least these tests. What cannot be narrowed runs whole."""
    suite = whole_suite(workspace)
    packages = []
    for package in suite.packages:
        runner, command = package.runner, package.command
        if runner is None or runner.select is None:
            packages.append(package)
            continue
        own_tests = [test for test in tests if _holds(workspace, package, test, suite.packages)]
        if own_tests:
            narrowed = runner.select(command, own_tests)
            if narrowed and len(narrowed.run) <= _LONGEST_LINE:
                command = narrowed
            packages.append(evolve(package, command=command))
        elif not command.results:
            # It may be the one that writes the project's `results`.
            packages.append(package)
    return evolve(suite, packages=tuple(packages), partial=True)


def tests_of(workspace: Workspace, identifiers: Collection[str]) -> Plan:
    """Runs the tests that cite these requirements, or whose tags only a run can tell."""
    tests = {
        test.id
        for test in workspace.inventory.tests
        if (test.dynamic or not set(identifiers).isdisjoint(ids_cited_by(test)))
        and not workspace.leaves_to_ci(test.file)
    }
    if not workspace.inventory.test_roots:
        return [whole_suite(workspace)]
    step = only_these(workspace, tests)
    return [step] if tests and step.packages else []


def package_running(workspace: Workspace, test: TestId) -> Package | None:
    """The first command that starts a known runner on this test."""
    packages = workspace.packages
    return next((package for package in packages if _holds(workspace, package, test, packages)), None)


def _require_results(workspace: Workspace) -> None:
    if not workspace.settings.all_results:
        raise NoVerdictError(
            "no results are given; set `results`, or pass --results with the runner's report"
        )


def _holds(workspace: Workspace, package: Package, test: TestId, packages: Sequence[Package]) -> bool:
    """Whether the test is in the package's language and folder, and in no package further in."""

    def reaches(candidate: Package) -> bool:
        if candidate.runner is None or not test.file.endswith(candidate.runner.extractor.suffixes):
            return False
        return workspace.tree.is_within(test.file, candidate.command.dir)

    folders = [workspace.tree.absolute(other.command.dir) for other in packages if reaches(other)]
    return reaches(package) and workspace.tree.absolute(package.command.dir) == max(folders, key=len)
