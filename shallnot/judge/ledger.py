"""Turns what the checks notice into findings, under a policy and the known debt."""

from collections.abc import Iterable, Sequence

from shallnot.model.base import Location
from shallnot.model.findings import Category, Change, CitedTest, DebtEntry, Finding, Severity
from shallnot.model.report import BoundTest
from shallnot.model.results import Case
from shallnot.model.settings import Settings
from shallnot.model.sources import SourceTest
from shallnot.model.specs import Requirement
from shallnot.model.text import printable
lazy from shallnot.model.debt import digest_of


class Ledger:
    """Collects findings. One that is raised twice is kept once."""

    def __init__(self, settings: Settings, debt: Iterable[DebtEntry] = ()) -> None:
        self._settings = settings
        self._debt = frozenset(debt)
        self._findings: dict[object, Finding] = {}
        #: The entries that today's gaps and failures stand for, whatever their severity.
        self.debt_entries: set[DebtEntry] = set()

    @property
    def findings(self) -> list[Finding]:
        return list(self._findings.values())

    def excuses(self, entry: DebtEntry) -> bool:
        return entry in self._debt

    def add(
        self,
        category: Category,
        problem: str,
        location: Location,
        *,
        fix: str = "",
        requirement_id: str = "",
        test: CitedTest | None = None,
        change: Change | None = None,
        failed: Case | None = None,
        debt_entries: tuple[DebtEntry, ...] = (),
        sure: bool = True,
        at_most: Severity = Severity.ERROR,
    ) -> None:
        """Raises a finding. One that is not `sure`, as when it rests on the scan alone, is never an error."""
        self.debt_entries.update(debt_entries)
        severity = self._settings.severity_of(category)
        if severity.rank > at_most.rank:
            severity = at_most
        if severity is Severity.ERROR and not sure:
            severity = Severity.WARNING
        if severity is Severity.OFF:
            return
        known_debt = bool(debt_entries) and self._debt.issuperset(debt_entries)
        self._findings[category, problem, location.file, location.line] = Finding(
            category=category,
            severity=severity,
            blocking=self._settings.blocks(severity) and not known_debt,
            problem=problem,
            fix=fix,
            location=location,
            requirement_id=requirement_id,
            test=test,
            change=change,
            failure=failed.message if failed else "",
            stops_others=bool(failed and failed.stops_others),
            debt_entries=debt_entries,
            known_debt=known_debt,
        )


def debt_entry(category: Category, requirement: Requirement | None = None, test: str = "") -> DebtEntry:
    """The entry that stands for a gap or a bad test, for as long as the requirement stays as it is."""
    if requirement is None:
        return DebtEntry(category=category, test=printable(test))
    digest = digest_of(requirement)
    return DebtEntry(category=category, requirement=requirement.id, digest=digest, test=printable(test))


def failure_entries(requirement: Requirement | None, cases: Sequence[Case]) -> tuple[DebtEntry, ...]:
    """One for each failing test, so that a new one blocks. A failure that hides other tests has none."""
    if any(case.stops_others for case in cases):
        return ()
    return tuple(debt_entry(Category.FAILING_TEST, requirement, case.label) for case in cases)


def cite_result(test: BoundTest) -> CitedTest:
    return CitedTest(
        name=test.case.name,
        classname=test.case.classname,
        results_file=test.results_file,
        id=test.source.id if test.source else None,
    )


def cite_source(test: SourceTest) -> CitedTest:
    return CitedTest(name=test.name, id=test.id)


def location_of(test: BoundTest) -> Location:
    """Its line in the source if that is known, and otherwise its results file."""
    if test.source:
        return Location(file=test.source.file, line=test.source_line)
    return Location(file=test.results_file)
