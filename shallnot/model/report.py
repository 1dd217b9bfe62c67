"""The verdict with all that stands behind it, and the plugins that write it out."""

import os
import posixpath
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property

from attrs import field, frozen

from shallnot.model.findings import Category, DebtEntry, Finding, Severity
from shallnot.model.inventory import Inventory
from shallnot.model.proofs import Proof
from shallnot.model.results import Case, Outcome
from shallnot.model.sources import SourceTest
from shallnot.model.specs import Requirement


class Coverage(StrEnum):
    """A requirement's state, in the order in which summaries count them."""

    COVERED = "covered"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOT_RUN = "not_run"
    UNCOVERED = "uncovered"
    NON_TESTABLE = "non_testable"
    PLANNED = "planned"
    #: It has a live test, which this run leaves to CI.
    CHECKED_IN_CI = "checked_in_ci"


#: The states of a requirement that lacks a passing test.
GAPS = frozenset({Coverage.FAILED, Coverage.SKIPPED, Coverage.NOT_RUN, Coverage.UNCOVERED})


class News(StrEnum):
    """What a change did for a requirement."""

    ADDED = "added"
    REVISED = "revised"
    #: It was planned, and is now due.
    BUILT = "built"
    #: It was known debt, and is now covered.
    PAID = "paid"
    #: It is new, and left planned.
    PLANNED = "planned"


@frozen(kw_only=True)
class BoundTest:
    """A test that cites a requirement."""

    #: Its result. For a test that gave none, this holds its name and `Outcome.NOT_RUN`.
    case: Case
    #: Empty for a test that is known from its source alone.
    results_file: str = ""
    #: None for a result whose source was not found.
    source: SourceTest | None = None
    #: The line of its tag, or 0.
    source_line: int = 0
    #: It cannot fail, so its pass covers nothing.
    hollow: bool = False

    @property
    def source_file(self) -> str:
        """The file of its source, or nothing."""
        if self.source is None:
            return ""
        return self.source.file

    @property
    def outcome(self) -> Outcome:
        """How it ended."""
        return self.case.outcome


@frozen(kw_only=True)
class RequirementRow:
    """A requirement and what its tests showed."""

    #: As its spec declares it.
    requirement: Requirement
    #: Whether this run demands its coverage.
    in_focus: bool
    #: What its tests add up to.
    coverage: Coverage
    #: The tests that cite its present revision.
    tests: tuple[BoundTest, ...]
    #: Whether they depend on the code, if this run looked into that.
    proof: Proof | None = None
    #: Its gap is known debt.
    is_owed: bool = False
    #: In a run that compares, what the change did for it.
    news: News | None = None

    @property
    def is_open(self) -> bool:
        """Whether it needs a passing test now, and has none."""
        return self.in_focus and self.coverage in GAPS and not self.is_owed


@frozen(kw_only=True)
class Summary:
    """The totals."""

    #: The requirements in the specs.
    known: int
    #: Those whose coverage this run demands.
    in_focus: int
    #: The requirements in focus, by the value of each `Coverage`.
    coverage: dict[str, int]
    #: The cases in the results.
    tests: int
    #: Those with a well-formed tag.
    bound: int
    #: Those with no tag.
    untagged: int
    #: Findings by severity: `error`, `warning` and `info`.
    findings: dict[str, int]
    #: The findings that make the verdict a fail.
    blocking: int
    #: The requirements in focus that are planned and not built, with those that will replace another.
    planned: int = 0
    #: The `planned_requirement` findings that reports fold into one line.
    folded_planned: int = 0
    #: Non-blocking `untagged_test` findings, which reports fold into one line.
    folded_untagged: int = 0
    #: Findings that are known debt, which reports fold into one line.
    debt_left: int = 0
    #: Those findings, by severity.
    debt_findings: dict[str, int] = field(factory=dict)
    #: Debt entries that no longer apply.
    debt_paid: int = 0

    @property
    def due(self) -> int:
        """The requirements in focus that need a test now."""
        return self.in_focus - self.coverage[Coverage.NON_TESTABLE] - self.coverage[Coverage.PLANNED]


@frozen(kw_only=True)
class Report:
    """The judge's answer."""

    #: What was judged.
    inventory: Inventory
    #: The results files that were read.
    results_files: tuple[str, ...]
    #: The totals.
    summary: Summary
    #: A row for each requirement, in the order of the specs.
    rows: tuple[RequirementRow, ...]
    #: The findings that a report lists by default, in order.
    shown: tuple[Finding, ...]
    #: Builds the others: known debt, planned requirements and untagged tests. They can be very many.
    hidden: Callable[[], Iterable[Finding]]
    #: Blocking findings leave the exit code at 0.
    advisory: bool
    #: 1 if the run is blocked, and otherwise 0.
    exit_code: int
    #: The debt entries that no longer apply.
    paid: frozenset[DebtEntry] = frozenset()
    #: Only some requirements' tests ran, so a pass says nothing of the others.
    is_partial: bool = False
    #: The label that `--commit` gave.
    commit: str = ""
    #: The ref that was compared with.
    since: str = ""
    #: The paths that this comparison left out: outside the repository, or unreadable at that ref.
    not_compared: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        """`pass` or `fail`."""
        if self.summary.blocking:
            return "fail"
        return "pass"

    @property
    def untagged_severity(self) -> Severity:
        """The severity of the findings that `Summary.folded_untagged` counts."""
        return self.inventory.settings.severity_of(Category.UNTAGGED_TEST)

    @cached_property
    def proofs(self) -> tuple[Proof, ...]:
        """Those of the requirements that this run tried to prove."""
        return tuple(row.proof for row in self.rows if row.proof)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Every finding, in order."""
        return tuple(sorted((*self.shown, *self.hidden()), key=Finding.sort_key))


@frozen(kw_only=True)
class View:
    """Where and how a report is shown."""

    #: List the findings that are otherwise hidden.
    verbose: bool = False
    #: The output is a terminal that takes colour codes.
    colour: bool = False
    #: The working directory as seen from the repository's root, for paths that must start there.
    folder_in_repository: str = "."
    #: The absolute path of that root, with forward slashes. Empty outside a repository.
    repository: str = ""
    #: The name of the project's folder.
    project: str = ""

    def path_in_repository(self, file: str) -> str:
        """Names a file of the report as code hosts do: from the repository's root."""
        if not os.path.isabs(file):
            return posixpath.normpath(posixpath.join(self.folder_in_repository, file))
        if self.repository:
            return file.removeprefix(f"{self.repository}/")
        return file


@frozen(kw_only=True)
class Reporter:
    """An output format."""

    #: What users write in `--format NAME` or `--out NAME=PATH`.
    name: str
    #: Gives the text whole or, if it can be long, in parts.
    render: Callable[[Report, View], str | Iterable[str]]
    #: Writes `shallnot list`, if the format has a form for that.
    render_list: Callable[[Inventory, View], str | Iterable[str]] | None = None
    #: A regular expression for how its reports start. A run with no verdict removes an old report by it.
    signature: bytes | None = None
