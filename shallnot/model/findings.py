"""Findings, and the one declaration of their categories."""

from __future__ import annotations

from enum import StrEnum
from typing import Self

from attrs import frozen

from shallnot.model.base import Location
lazy from shallnot.model.sources import TestId


class Severity(StrEnum):
    """How much a finding matters, from least to most."""

    OFF = "off"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_INFO, _WARNING, _ERROR = Severity.INFO, Severity.WARNING, Severity.ERROR


class Category(StrEnum):
    """A kind of finding: its name, default severity, meaning and fix."""

    severity: Severity
    meaning: str
    fix: str

    def __new__(cls, name: str, severity: Severity, meaning: str, fix: str) -> Self:
        category = str.__new__(cls, name)
        category._value_ = name
        category.severity = severity
        category.meaning = meaning
        category.fix = fix
        return category

    UNCOVERED_REQUIREMENT = (
        "uncovered_requirement", _ERROR,
        "No test that can fail cites the requirement.",
        "Write a test that verifies the statement, and tag it.",
    )  # fmt: skip
    FAILED_REQUIREMENT = (
        "failed_requirement", _ERROR,
        "A bound test failed, and none passed.",
        "Fix the code until the test passes.",
    )  # fmt: skip
    SKIPPED_REQUIREMENT = (
        "skipped_requirement", _ERROR,
        "The bound tests were skipped.",
        "Remove the skip, or supply what the test needs to run.",
    )  # fmt: skip
    NOT_RUN_REQUIREMENT = (
        "not_run_requirement", _ERROR,
        "A test is tagged, but no result shows that it ran.",
        "Have the test command run that test and write its tag to the results.",
    )  # fmt: skip
    PLANNED_REQUIREMENT = (
        "planned_requirement", _INFO,
        "The requirement is planned, and not built.",
        "Build it and tag a test, when its time comes.",
    )  # fmt: skip
    FAILING_BOUND_TEST = (
        "failing_bound_test", _ERROR,
        "A bound test failed while another passed.",
        "Fix the code until every bound test passes.",
    )  # fmt: skip
    SKIPPED_BOUND_TEST = (
        "skipped_bound_test", _WARNING,
        "A bound test was skipped while another passed.",
        "Remove the skip if the test should run here.",
    )  # fmt: skip
    FLAKY_TEST = (
        "flaky_test", _WARNING,
        "A bound test passed only on a retry.",
        "Find why the first attempt failed.",
    )  # fmt: skip
    HOLLOW_TEST = (
        "hollow_test", _ERROR,
        "A tagged test cannot fail for its requirement.",
        "Assert what the statement demands, and do not mark the test as expected to fail.",
    )  # fmt: skip
    DETACHED_TEST = (
        "detached_test", _ERROR,
        "None of a requirement's passing tests depends on the product's code.",
        "Call the real code, and mock only what it depends on.",
    )  # fmt: skip
    LOOSE_TEST = (
        "loose_test", _WARNING,
        "A requirement's tests still pass when the code that they call returns a wrong value.",
        "Compare the result with the value that the requirement gives.",
    )  # fmt: skip
    UNREAD_TEST = (
        "unread_test", _WARNING,
        "A tagged test holds syntax that its parser cannot read, and no assertion was seen in it.",
        "Check that it can fail, or move that syntax out of the test.",
    )  # fmt: skip
    FAILING_TEST = (
        "failing_test", _ERROR,
        "A test or suite failed that no requirement in focus accounts for.",
        "Fix the failure: a red suite is not done.",
    )  # fmt: skip
    INCOMPLETE_RUN = (
        "incomplete_run", _ERROR,
        "The run failed or stopped in a way that the results do not show.",
        "Read the runner's output, and fix what stopped it.",
    )  # fmt: skip
    UNTAGGED_TEST = (
        "untagged_test", _INFO,
        "A result has no tag.",
        "Tag the test if it verifies a requirement.",
    )  # fmt: skip
    ORPHAN_TAG = (
        "orphan_tag", _ERROR,
        "A tag cites an ID that no known spec declares.",
        "Cite a reference that `shallnot list` prints, or write the requirement.",
    )  # fmt: skip
    REVISION_MISMATCH = (
        "revision_mismatch", _ERROR,
        "A tag cites another revision than the spec's.",
        "Make the test verify the current statement, then cite the current revision.",
    )  # fmt: skip
    MALFORMED_TAG = (
        "malformed_tag", _ERROR,
        "A tag cannot be read.",
        "Write each reference as `ID~REVISION`, with commas between them.",
    )  # fmt: skip
    TAG_NOT_IN_RESULTS = (
        "tag_not_in_results", _WARNING,
        "A tag in the source reached no result.",
        "Have the test command run that test and write its tag to the results.",
    )  # fmt: skip
    TAG_NOT_IN_SOURCE = (
        "tag_not_in_source", _WARNING,
        "Results cite a reference that is written in no test root.",
        "Run the tests again, or add the test's folder to `tests`.",
    )  # fmt: skip
    BOUND_NON_TESTABLE = (
        "bound_non_testable", _WARNING,
        "A test cites a non-testable requirement.",
        "Make the requirement active, or remove the tag.",
    )  # fmt: skip
    MALFORMED_REQUIREMENT = (
        "malformed_requirement", _ERROR,
        "A declaration cannot be read.",
        "Write it as the message says.",
    )  # fmt: skip
    UNREAD_REQUIREMENT = (
        "unread_requirement", _WARNING,
        "Something looks like a requirement, but was not read as one.",
        "Give it an ID that `id_pattern` matches, or reword it.",
    )  # fmt: skip
    DUPLICATE_ID = (
        "duplicate_id", _ERROR,
        "An ID is declared twice.",
        "Give the later declaration an ID of its own.",
    )  # fmt: skip
    OVERLAPPING_CHANGES = (
        "overlapping_changes", _WARNING,
        "Two open changes alter one requirement, so the later will overwrite the earlier.",
        "Carry the one's text into the other, or finish one first.",
    )  # fmt: skip
    UNJUSTIFIED_NON_TESTABLE = (
        "unjustified_non_testable", _ERROR,
        "A non-testable requirement gives no reason.",
        "Say how the requirement is checked instead, or test it.",
    )  # fmt: skip
    DEBT_PAID = (
        "debt_paid", _INFO,
        "A debt entry no longer applies.",
        "Drop it from the debt file.",
    )  # fmt: skip
    STATEMENT_CHANGED = (
        "statement_changed", _ERROR,
        "A requirement's text changed under the same revision, or its revision went down.",
        "Restore the text, or raise the revision and update its tests.",
    )  # fmt: skip
    REQUIREMENT_REMOVED = (
        "requirement_removed", _ERROR,
        "A requirement is gone.",
        "Restore it, unless its removal was asked for.",
    )  # fmt: skip
    REQUIREMENT_EXEMPTED = (
        "requirement_exempted", _ERROR,
        "A requirement is newly non-testable, or was due and is now planned.",
        "Test it, unless the exemption was asked for.",
    )  # fmt: skip
    TEST_REMOVED = (
        "test_removed", _ERROR,
        "Fewer of a requirement's cases run.",
        "Restore the test, unless its removal was asked for.",
    )  # fmt: skip
    EARLIER_TEST_FAILS = (
        "earlier_test_fails", _ERROR,
        "A tagged test was edited or removed, and its earlier version fails on the new code.",
        "Restore the behaviour, or revise the requirement if that was asked for.",
    )  # fmt: skip
    BEHAVIOUR_CHANGED = (
        "behaviour_changed", _WARNING,
        "An untagged test was edited or removed, and its earlier version fails on the new code.",
        "Restore the behaviour, unless the change was asked for.",
    )  # fmt: skip
    NOT_REPLAYED = (
        "not_replayed", _WARNING,
        "A test was edited or removed, and its earlier version could not be run on the new code.",
        "Check that the edit hides no failure.",
    )  # fmt: skip
    ONLY_OLD_TESTS = (
        "only_old_tests", _WARNING,
        "A new requirement is covered only by tests that were there before, and only gained its tag.",
        "Check that they verify it, or write a test that does.",
    )  # fmt: skip
    POLICY_WEAKENED = (
        "policy_weakened", _ERROR,
        "The config demands less or is gone, the debt grew, or a test got a waiver.",
        "Restore the earlier policy, unless the change was asked for.",
    )  # fmt: skip
    REVISION_BUMPED = (
        "revision_bumped", _WARNING,
        "A requirement has a new revision.",
        "Compare the two texts, and check that the tests verify the new one.",
    )  # fmt: skip
    LEFT_PLANNED = (
        "left_planned", _WARNING,
        "A change to the code brings new requirements, and leaves them planned.",
        "Check that they are meant for a later change.",
    )  # fmt: skip
    SCENARIO_ADDED = (
        "scenario_added", _WARNING,
        "A requirement has another scenario under the same revision.",
        "Check that a test verifies the new scenario.",
    )  # fmt: skip
    BACKGROUND_CHANGED = (
        "background_changed", _WARNING,
        "A spec's text outside its requirements changed, beside the code.",
        "Check that no requirement means less for it.",
    )  # fmt: skip
    DRAFT_CHANGED = (
        "draft_changed", _INFO,
        "A requirement that no test cites was edited, and no code was.",
        "Compare the two texts.",
    )  # fmt: skip


#: The categories that come from comparing two inventories.
CHANGES = frozenset(
    {
        Category.STATEMENT_CHANGED,
        Category.REQUIREMENT_REMOVED,
        Category.REQUIREMENT_EXEMPTED,
        Category.TEST_REMOVED,
        Category.EARLIER_TEST_FAILS,
        Category.BEHAVIOUR_CHANGED,
        Category.NOT_REPLAYED,
        Category.ONLY_OLD_TESTS,
        Category.POLICY_WEAKENED,
        Category.REVISION_BUMPED,
        Category.LEFT_PLANNED,
        Category.SCENARIO_ADDED,
        Category.BACKGROUND_CHANGED,
        Category.DRAFT_CHANGED,
    }
)


@frozen(kw_only=True)
class CitedTest:
    """The test that a finding is about."""

    #: As its result names it, or else its source.
    name: str
    #: The class name of its result.
    classname: str = ""
    #: Empty for a test that is known from its source alone.
    results_file: str = ""
    #: None for a result whose source was not found.
    id: TestId | None = None


@frozen(kw_only=True)
class Change:
    """The two sides of a change."""

    #: What stood before. Empty if there was nothing.
    before: str
    #: What stands now. Empty if it is gone.
    after: str


@frozen(kw_only=True, slots=False)
class DebtEntry:
    """One finding that was there on the day of adoption."""

    #: The category of that finding.
    category: Category
    #: The ID of its requirement, if it has one.
    requirement: str = ""
    #: Of the requirement's revision and wording, so that editing it voids the entry.
    digest: str = ""
    #: The test that fails or is hollow, if the finding is about one.
    test: str = ""
    #: It holds only for as long as the requirement's feature has no task list.
    until_tasks: bool = False


@frozen(kw_only=True)
class Finding:
    """One thing that is wrong, where it is, and whether it blocks."""

    #: What kind of thing is wrong.
    category: Category
    #: As the settings give it.
    severity: Severity
    #: Whether it makes the verdict a fail.
    blocking: bool
    #: What is wrong.
    problem: str
    #: What to do about it, where there is more to say than its category's fix.
    fix: str = ""
    #: Where to look.
    location: Location
    #: The requirement that it is about, if any.
    requirement_id: str = ""
    #: The test that it is about, if any.
    test: CitedTest | None = None
    #: The two sides, for a finding about a change.
    change: Change | None = None
    #: What the runner said, for a finding about a test or a suite that failed.
    failure: str = ""
    #: That failure kept other tests from running.
    stops_others: bool = False
    #: The entries that would make it known debt. Empty: it can never be debt.
    debt_entries: tuple[DebtEntry, ...] = ()
    #: Listed in the debt file, and so not blocking.
    known_debt: bool = False

    @property
    def message(self) -> str:
        """The problem, and then the fix."""
        if self.fix:
            return f"{self.problem}; {self.fix}"
        return self.problem

    def sort_key(self) -> tuple[str, int, str, str]:
        """Orders findings by their place."""
        return self.location.file, self.location.line or 0, self.category, self.message
