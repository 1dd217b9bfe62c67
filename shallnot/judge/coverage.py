"""Each requirement's coverage, and the findings about what its tests leave open."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from attrs import evolve

from shallnot.judge.binding import Binding
from shallnot.judge.ledger import Ledger, cite_result, debt_entry, failure_entries, location_of
from shallnot.model.features import Feature
from shallnot.model.findings import Category, DebtEntry
from shallnot.model.inventory import Inventory
from shallnot.model.report import BoundTest, Coverage, RequirementRow
from shallnot.model.results import FAILING, Case, Outcome
from shallnot.model.specs import Requirement, Status
from shallnot.model.text import shorten

_GAPS = {
    Coverage.FAILED: Category.FAILED_REQUIREMENT,
    Coverage.SKIPPED: Category.SKIPPED_REQUIREMENT,
    Coverage.NOT_RUN: Category.NOT_RUN_REQUIREMENT,
    Coverage.UNCOVERED: Category.UNCOVERED_REQUIREMENT,
}
_LONGEST_QUOTE = 200
_ORDER = attrgetter("results_file", "case.classname", "case.name")


def cover(inventory: Inventory, binding: Binding, ledger: Ledger) -> tuple[RequirementRow, ...]:
    """Makes a row for each requirement, and raises what its tests leave open."""
    unrun = defaultdict(list)
    for tag in binding.without_result:
        case = Case(name=tag.test.name, outcome=Outcome.NOT_RUN, message=tag.test.advice)
        unrun[tag.citation.id].append(BoundTest(case=case, source=tag.test, source_line=tag.line))
    for_ci = defaultdict(list)
    for tag in binding.left_to_ci:
        case = Case(name=tag.test.name, outcome=Outcome.NOT_RUN, message="it is left to CI")
        for_ci[tag.citation.id].append(BoundTest(case=case, source=tag.test, source_line=tag.line))
    features = {feature.folder: feature for feature in inventory.features}
    rows = []
    for requirement in inventory.requirements:
        tests = sorted((*binding.tests.get(requirement.id, ()), *unrun.get(requirement.id, ())), key=_ORDER)
        coverage = _coverage(requirement, tests)
        if requirement.id in for_ci:
            tests += for_ci[requirement.id]
            if coverage in _GAPS and coverage is not Coverage.FAILED:
                coverage = Coverage.CHECKED_IN_CI
        row = RequirementRow(
            requirement=requirement,
            in_focus=requirement.id in inventory.focus,
            coverage=coverage,
            tests=tuple(tests),
        )
        _check_tests(row, ledger)
        if (
            row.in_focus
            and row.coverage in _GAPS
            and _raise_gap(row, features.get(requirement.feature), ledger)
        ):
            row = evolve(row, is_owed=True)
        rows.append(row)
    return tuple(rows)


def because(message: str) -> str:
    """The start of a runner's message, to end a sentence with."""
    if not message.strip():
        return ""
    return f": {shorten(message, _LONGEST_QUOTE)}"


def _coverage(requirement: Requirement, tests: Sequence[BoundTest]) -> Coverage:
    if requirement.status is Status.NON_TESTABLE:
        return Coverage.NON_TESTABLE
    if requirement.status is Status.PLANNED:
        return Coverage.PLANNED
    for test in tests:
        if test.case.outcome is Outcome.PASSED and not test.hollow:
            return Coverage.COVERED
    outcomes = {test.case.outcome for test in tests}
    if outcomes & FAILING:
        return Coverage.FAILED
    if Outcome.SKIPPED in outcomes:
        return Coverage.SKIPPED
    if Outcome.NOT_RUN in outcomes:
        return Coverage.NOT_RUN
    return Coverage.UNCOVERED


def _raise_gap(row: RequirementRow, feature: Feature | None, ledger: Ledger) -> bool:
    """Tells whether it is known debt."""
    requirement = row.requirement
    category = _GAPS[row.coverage]
    entry = debt_entry(category, requirement)
    if feature and not feature.tasks and ledger.excuses(evolve(entry, until_tasks=True)):
        entry = evolve(entry, until_tasks=True)
    entries: tuple[DebtEntry, ...] = (entry,)
    failed: list[Case] = []
    if row.coverage is Coverage.FAILED:
        failed = [test.case for test in row.tests if test.outcome in FAILING]
        entries = failure_entries(requirement, failed)
        state = f"has no passing test; {failed[0].label} {failed[0].outcome}{because(failed[0].message)}"
    elif row.coverage is Coverage.SKIPPED:
        case = next(test.case for test in row.tests if test.outcome is Outcome.SKIPPED)
        state = f"has no test that ran; {case.label} was skipped{because(case.message)}"
    elif row.coverage is Coverage.NOT_RUN:
        case = next(test.case for test in row.tests if test.outcome is Outcome.NOT_RUN)
        state = f"is tagged on {case.label}, but no result shows that it ran"
    elif row.tests:
        state = "has only hollow tests"
    else:
        state = "has no bound test"
        if feature and feature.is_finished:
            state += f", though every task of {feature.name} is ticked"
        elif feature and feature.tasks:
            state += f", though {feature.name} has started and no open task cites it"
        elif feature:
            state += f", though {feature.name} has started"
    problem = f"requirement {requirement.ref} {state}"
    ledger.add(
        category,
        problem,
        requirement.location,
        requirement_id=requirement.id,
        failed=next(iter(failed), None),
        debt_entries=entries,
    )
    return bool(entries) and all(map(ledger.excuses, entries))


def _check_tests(row: RequirementRow, ledger: Ledger) -> None:
    requirement = row.requirement

    def add(
        category: Category, test: BoundTest, state: str, fix: str = "", entries: tuple[DebtEntry, ...] = ()
    ) -> None:
        ledger.add(
            category,
            f"test {test.case.label} {state}",
            location_of(test),
            fix=fix,
            requirement_id=requirement.id,
            test=cite_result(test),
            failed=test.case if test.outcome in FAILING else None,
            debt_entries=entries,
        )

    # Where the requirement is a gap, the finding about that speaks for its tests.
    is_watched = row.in_focus and row.coverage is Coverage.COVERED
    for test in row.tests:
        case = test.case
        if row.coverage is Coverage.NON_TESTABLE:
            state = f"cites {requirement.ref}, which is non-testable"
            add(Category.BOUND_NON_TESTABLE, test, state, "make it active, or remove the tag")
        if case.outcome is Outcome.PASSED:
            if case.flaky:
                add(Category.FLAKY_TEST, test, f"for {requirement.ref} passed only on a retry")
        elif is_watched and case.outcome in FAILING:
            state = f"for {requirement.ref} {case.outcome}{because(case.message)}"
            add(Category.FAILING_BOUND_TEST, test, state, entries=failure_entries(requirement, [case]))
        elif is_watched and case.outcome is Outcome.SKIPPED:
            add(
                Category.SKIPPED_BOUND_TEST, test, f"for {requirement.ref} was skipped{because(case.message)}"
            )
        elif is_watched and test.results_file:
            add(
                Category.SKIPPED_BOUND_TEST, test, f"for {requirement.ref} did not run{because(case.message)}"
            )
