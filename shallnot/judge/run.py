"""The findings about the whole run: failures that no requirement accounts for, and signs of a break."""

from collections.abc import Iterator

from shallnot.judge.binding import Binding
from shallnot.judge.citations import Citation
from shallnot.judge.coverage import because
from shallnot.judge.ledger import Ledger, cite_result, failure_entries, location_of
from shallnot.model.base import Location
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, CitedTest, Finding
from shallnot.model.inventory import Inventory
from shallnot.model.results import Case, Outcome
from shallnot.model.settings import Settings
from shallnot.model.specs import Requirement, Status


def check_failures(inventory: Inventory, evidence: Evidence, binding: Binding, ledger: Ledger) -> None:
    for test, cited in binding.failing:
        requirements = _requirements_bound_by(cited)
        if any(item.id in inventory.focus and item.status is Status.ACTIVE for item in requirements):
            continue
        case = test.case
        requirement = next(iter(requirements), None)
        ledger.add(
            Category.FAILING_TEST,
            f"test {case.label} {case.outcome}{because(case.message)}",
            location_of(test),
            requirement_id=requirement.id if requirement else "",
            test=cite_result(test),
            failed=case,
            debt_entries=failure_entries(requirement, [case]),
        )
    for results in evidence.results:
        for error in results.errors:
            suite = error.suite or "(unnamed)"
            case = Case(suite, Outcome.ERRORED, message=error.message, stops_others=True)
            ledger.add(
                Category.FAILING_TEST,
                f"suite {suite} failed outside any test{because(case.message) or ': no message'}",
                Location(file=results.path),
                failed=case,
            )


def check_completeness(inventory: Inventory, evidence: Evidence, binding: Binding, ledger: Ledger) -> None:
    def add(file: str, problem: str, fix: str = "") -> None:
        # A run of some tests fails a threshold of coverage that the whole suite meets.
        ledger.add(Category.INCOMPLETE_RUN, problem, Location(file=file), fix=fix, sure=evidence.only is None)

    red_files = {test.results_file for test, _ in binding.failing}
    red_files.update(results.path for results in evidence.results if results.errors)
    for results in evidence.results:
        if results.claims_failures and results.path not in red_files:
            problem = "the file says that the run failed, but holds no failing test"
            add(results.path, problem, "read the runner's output")
        if any(not case.name and case.outcome is Outcome.PASSED for case in results.cases):
            problem = "a test has no name and no outcome, as when the run is interrupted"
            add(results.path, problem, "run it again")
    missing = next((tag.test for tag in binding.without_result if tag.exact), None)
    for ending in evidence.exits:
        if ending.code == 0 or (ending.found_no_test and _is_nothing_due(inventory)):
            continue
        ended = f"{ending.command} exited with code {ending.code}"
        file = next(iter(ending.files), evidence.results[0].path)
        if red_files.isdisjoint(ending.files):
            add(file, f"{ended}, but its results hold no failing test", "read its output")
        elif missing:
            add(file, f"{ended}, and the tagged test {missing.name} in {missing.file} has no result")


def untagged_findings(settings: Settings, binding: Binding) -> Iterator[Finding]:
    """One for each result with no tag. They bypass the ledger, being many, distinct and never debt."""
    severity = settings.severity_of(Category.UNTAGGED_TEST)
    blocking = settings.blocks(severity)
    for path, cases in binding.untagged.items():
        location = Location(file=path)
        for case in cases:
            yield Finding(
                category=Category.UNTAGGED_TEST,
                severity=severity,
                blocking=blocking,
                problem=f"test {case.label} has no tag",
                location=location,
                test=CitedTest(name=case.name, classname=case.classname, results_file=path),
            )


def _is_nothing_due(inventory: Inventory) -> bool:
    return all(requirement.status is not Status.ACTIVE for requirement in inventory.requirements)


def _requirements_bound_by(cited: tuple[Citation, ...]) -> list[Requirement]:
    return [citation.requirement for citation in cited if citation.requirement and not citation.defect]
