"""Says which requirements to prove, and by which tests."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from shallnot.judge.binding import Binding
from shallnot.model.baseline import Baseline, baseline_of
from shallnot.model.evidence import Evidence
from shallnot.model.inventory import Inventory
from shallnot.model.replay import Replay
from shallnot.model.results import Outcome
from shallnot.model.sources import Mark, SourceTest
from shallnot.model.specs import Status
from shallnot.model.tags import ids_cited_by, references_of

#: By each requirement's ID, its tests. None stands for a result whose source is not known.
type Chosen = dict[str, list[SourceTest | None]]


def changed_requirements(inventory: Inventory, baseline: Baseline, replay: Replay) -> set[str]:
    """Those that are new or revised, or of which a test is new, changed or gone."""
    known_refs = {requirement.ref for requirement in baseline.requirements}
    changed = {requirement.id for requirement in inventory.requirements if requirement.ref not in known_refs}
    changed.update(*(earlier.cited for earlier in replay.tests))
    before, after = (_citations(tests) for tests in (baseline.tests, inventory.tests))
    return changed | {identifier for identifier, _ in before ^ after}


def _citations(tests: Iterable[SourceTest]) -> set[tuple[str, object]]:
    return {(identifier, test.id) for test in tests for identifier in ids_cited_by(test)}


def passing_tests(inventory: Inventory, identifiers: Collection[str], evidence: Evidence) -> Chosen:
    """A requirement with a failing test has a finding already, so it is left out."""
    bound = Binding(inventory, evidence).tests
    chosen: Chosen = {}
    for identifier in _due(inventory, identifiers):
        tests = [test for test in bound.get(identifier, ()) if not test.hollow]
        passed = [test.source for test in tests if test.outcome is Outcome.PASSED]
        if passed and not any(test.outcome in (Outcome.FAILED, Outcome.ERRORED) for test in tests):
            chosen[identifier] = list(dict.fromkeys(passed))
    return chosen


def live_tests(inventory: Inventory, identifiers: Collection[str]) -> Chosen:
    """For a run with no results, the tests that may pass by their source."""
    hollow = baseline_of(inventory).hollow
    citing: dict[tuple[str, int], list[SourceTest | None]] = defaultdict(list)
    for test in inventory.tests:
        if test.mark in (Mark.LIVE, Mark.CONDITIONAL) and test.id not in hollow:
            for reference in dict.fromkeys(references_of(test)):
                citing[reference].append(test)
    revisions = {requirement.id: requirement.revision for requirement in inventory.requirements}
    return {
        identifier: citing[identifier, revisions[identifier]]
        for identifier in revisions
        if identifier in identifiers
    }


def _due(inventory: Inventory, identifiers: Collection[str]) -> list[str]:
    return [
        requirement.id
        for requirement in inventory.requirements
        if requirement.id in identifiers
        and requirement.id in inventory.focus
        and requirement.status is not Status.NON_TESTABLE
    ]
