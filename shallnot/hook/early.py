"""In a slow suite, runs first the tests that are likeliest to fail."""

import posixpath
import re
from collections.abc import Collection

from attrs import evolve

from shallnot.gate.history import History, Track
from shallnot.gate.pipeline import GateRun, run_gate
from shallnot.gate.plan import RunTests, only_these
from shallnot.gate.tail import Tail
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections, runs
from shallnot.hook.checkout import Checkout
from shallnot.hook.records import Examination, Scope
from shallnot.hook.replays import note_failures
from shallnot.model.base import NoVerdictError
from shallnot.model.findings import Category
from shallnot.model.results import FAILING
from shallnot.model.sources import HOLE
from shallnot.reading.sources import read_sources

_SLOW_SECONDS = 20
# With more of the suite than this, a pass would cost too much.
_MOST_OF_THE_FILES = 1 / 3
_FAILURES = (Category.FAILED_REQUIREMENT, Category.FAILING_BOUND_TEST, Category.FAILING_TEST)
_SAYS_NOTHING = frozenset({"test", "tests", "spec", "index", "init", "main", "mod", "lib", "src"})


def fail_early(checkout: Checkout, edited: Collection[str]) -> Examination | None:
    """None unless one of those tests fails. Only the whole suite can give a pass."""
    workspace = checkout.workspace.for_the_hook()
    history = History(workspace, checkout.session.state)
    track, digest = history.track(), checkout.snapshot.digest
    # On files that were tested before, the whole suite shows whether a failure needs the other tests.
    if track.seconds <= _SLOW_SECONDS or track.tree_digest == digest or history.passing_evidence(digest):
        return None
    try:
        step = _likely_step(workspace, edited, track)
        if step is None:
            return None
        with history.locked(checkout.session.deadline), Tail() as output:
            identifiers = workspace.inventory.focus
            run = run_gate(
                workspace,
                lambda _: [step],
                only=identifiers,
                output=output,
                deadline=checkout.session.deadline,
            )
    except NoVerdictError, TimeoutError:
        return None
    return _stop_for(run, checkout, history, track)


def _stop_for(run: GateRun, checkout: Checkout, history: History, track: Track) -> Examination | None:
    failed = {
        case.label for results in run.evidence.results for case in results.cases if case.outcome in FAILING
    }
    findings = tuple(each for each in run.report.shown if each.blocking and each.category in _FAILURES)
    if not findings or (failed and failed <= track.need_the_others):
        return None
    history.remember_track(
        Track(
            seconds=track.seconds,
            tree_digest=checkout.snapshot.digest,
            failing_files=runs.failing_files(run),
            failed_early=frozenset(failed),
            need_the_others=track.need_the_others,
        )
    )
    brief = objections.Brief(evolve(run.report, shown=findings), checkout.workspace.plugins)
    red = note_failures(checkout, run.evidence)
    return Examination(
        scope=Scope.WORK, objections=(*brief.failures(), objections.STOPPED_EARLY), red=red, is_early=True
    )


def _likely_step(workspace: Workspace, edited: Collection[str], track: Track) -> RunTests | None:
    # A command with no known runner may build what the others test, or be a whole suite.
    if not all(package.runner for package in workspace.packages):
        return None
    inventory = workspace.inventory
    side = TestSide(workspace, inventory.tests)
    files = [path for path in inventory.source_files if path in side and not workspace.leaves_to_ci(path)]
    names = [_words_of(path) for path in edited if path not in side]
    likely = [
        path
        for path in files
        if path in edited
        or path in track.failing_files
        or any(name and name <= _words_of(path) for name in names)
    ]
    if not likely or len(likely) > max(len(files) * _MOST_OF_THE_FILES, 1):
        return None
    tests = [*sources.tests for sources in read_sources(workspace.context, likely, with_untagged=True)]
    step = only_these(workspace, {test.id for test in tests if test.id.path[0] != HOLE})
    narrowed = tuple(package for package in step.packages if package not in workspace.packages)
    return evolve(step, packages=narrowed) if narrowed else None


def _words_of(path: str) -> frozenset[str]:
    """Those of a file's name or, if that says nothing, of its folder's."""
    folder, name = posixpath.split(path)
    for text in (posixpath.splitext(name)[0], posixpath.basename(folder)):
        if (
            words := {word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])", text)}
            - _SAYS_NOTHING
        ):
            return frozenset(words)
    return frozenset()
