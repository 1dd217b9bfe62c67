"""Says which requirements to prove, and by which tests."""

from collections import defaultdict
from collections.abc import Collection

from shallnot.judge.binding import Binding
from shallnot.judge.pairing import pair
from shallnot.model.baseline import Baseline, baseline_of
from shallnot.model.evidence import Evidence
from shallnot.model.inventory import Inventory
from shallnot.model.replay import Replay
from shallnot.model.results import Outcome
from shallnot.model.sources import Mark, SourceTest
from shallnot.model.specs import Status
from shallnot.model.tags import bare_id, ids_cited_by, references_of

#: By each requirement's ID, its tests. None stands for a result whose source is not known.
type Chosen = dict[str, list[SourceTest | None]]


def changed_requirements(inventory: Inventory, baseline: Baseline, replay: Replay) -> set[str]:
    """Those that are new or revised, or of which a test is new, changed or gone."""
    pairs = [(old, new) for old, new in pair(baseline.requirements, inventory.requirements) if new]
    changed = {new.id for old, new in pairs if old is None or new.revision != old.revision}
    # A requirement that only moved to another ID is the same one.
    present_ids = {old.id: new.id for old, new in pairs if old}
    changed.update(present_ids.get(cited, cited) for earlier in replay.tests for cited in earlier.cited)
    before = {
        (present_ids.get(cited, cited), bare_id(test))
        for test in baseline.tests
        for cited in ids_cited_by(test)
    }
    after = {(cited, bare_id(test)) for test in inventory.tests for cited in ids_cited_by(test)}
    return changed | {identifier for identifier, _ in before ^ after}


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
