"""Findings as the agent gets them: each with all that it takes to fix it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from shallnot.hook.causes import root_causes
from shallnot.hook.messages import NO_VERDICT_KEY
from shallnot.hook.records import Ground, Objection
from shallnot.judge.changes import change_key
from shallnot.judge.coverage import because
from shallnot.model.base import NoVerdictError
from shallnot.model.differences import excerpts
from shallnot.model.features import Feature
from shallnot.model.findings import CHANGES, Category, Change, DebtEntry, Finding, Severity
from shallnot.model.report import Report
from shallnot.model.results import cut_message
from shallnot.model.runners import tag_forms
from shallnot.model.specs import Requirement
from shallnot.model.text import listed, printable, shorten
from shallnot.plugins.registry import Plugins

_LONGEST_QUOTE = 600
_LONGEST_FAILURE = 1000
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NEED_A_TAG = (Category.UNCOVERED_REQUIREMENT, Category.NOT_RUN_REQUIREMENT, Category.REVISION_MISMATCH)
# Changes have objections of their own. Only `adopt` drops a paid entry, and that is the user's to run.
_NOT_FAILURES = CHANGES | {Category.DEBT_PAID}
_FOR_LATER = (
    "If a later slice builds it: cite it in its open task in {}, or mark it `<!-- planned: REASON -->`."
)

NO_REQUIREMENT = Objection(
    ground=Ground.NO_REQUIREMENT,
    key="no requirement",
    subject="the project has no requirement yet, so nothing was verified",
    text=(
        "The project has no requirement yet, so nothing was verified. If this turn added or changed "
        "behaviour, write its requirements in the specs, as `- **REQ-1~1**: WHEN ... THE SYSTEM SHALL ...`, "
        "and tag a test for each. If it did not, just end your turn."
    ),
)


STOPPED_EARLY = Objection(
    ground=Ground.FAILURE,
    key="stopped early",
    subject="the rest of the suite has not run",
    text="Only the tests that were likeliest to fail have run so far.",
)


def failing_findings(report: Report) -> list[Finding]:
    return [finding for finding in report.shown if finding.blocking and finding.category not in _NOT_FAILURES]


class Brief:
    """Knows the statements, the tag forms and how each test failed. `output` is what the tests printed."""

    def __init__(
        self, report: Report, plugins: Plugins, output: str = "", debt: Iterable[DebtEntry] = ()
    ) -> None:
        self._report = report
        self._debt = frozenset(debt)
        self._output = output
        inventory = report.inventory
        self._requirements = {requirement.id: requirement for requirement in inventory.requirements}
        self._features = {feature.folder: feature for feature in inventory.features}
        self._tag_forms = tag_forms(inventory, plugins.runners)

    def failures(self, fresh_ids: Sequence[str] = ()) -> list[Objection]:
        """What blocks in the report. The findings about no ID lead, and then those on `fresh_ids` in turn."""
        ranks = {identifier: rank for rank, identifier in enumerate(("", *fresh_ids))}
        findings = root_causes(failing_findings(self._report))
        findings.sort(key=lambda finding: ranks.get(finding.requirement_id, len(ranks)))
        return [self._failure(finding, is_fresh=finding.requirement_id in ranks) for finding in findings]

    def loose_tests(self) -> Iterator[Objection]:
        for finding in self._report.shown:
            if (
                finding.category is Category.LOOSE_TEST
                and finding.severity is Severity.WARNING
                and not finding.blocking
            ):
                objection = self._failure(finding, is_fresh=False)
                yield evolve(objection, ground=Ground.LOOSE, key=f"loose {finding.requirement_id}")

    def unstarted(self, feature: Feature, planned: Sequence[Requirement]) -> Objection:
        lines = [
            f"{feature.name} in {feature.folder} has {listed(item.ref for item in planned)}",
            self._tag(planned[0]),
        ]
        return Objection(
            ground=Ground.UNSTARTED, key=feature.folder, subject=feature.name, text=_joined(lines)
        )

    def unbuilt(self, requirement: Requirement) -> Objection:
        lines = [
            f"{requirement.ref} at {requirement.location} has no test",
            _statement(requirement),
            self._tag(requirement),
        ]
        key = f"unbuilt {requirement.ref}"
        return Objection(ground=Ground.UNBUILT, key=key, subject=requirement.ref, text=_joined(lines))

    def _failure(self, finding: Finding, *, is_fresh: bool) -> Objection:
        test = finding.test
        if requirement := self._requirements.get(finding.requirement_id):
            about = requirement.ref
        elif test:
            about = test.name
        else:
            about = str(finding.location)
        message = finding.message
        if _needs_a_quote(finding):
            message = message.removesuffix(because(finding.failure))
        lines = [f"{finding.category} at {finding.location}: {message}", *self._details(finding)]
        if requirement and is_fresh and finding.category is Category.UNCOVERED_REQUIREMENT:
            feature = self._features.get(requirement.feature)
            if feature and not feature.is_finished:
                lines.append(_FOR_LATER.format(feature.tasks_file))
        return Objection(
            ground=Ground.FAILURE,
            key=f"{finding.category} {finding.requirement_id or finding.location.file} {test and test.name}",
            subject=f"{shorten(about, 80)} ({finding.category})",
            text=_joined(lines),
        )

    def _details(self, finding: Finding) -> Iterator[str]:
        if requirement := self._requirements.get(finding.requirement_id):
            yield _statement(requirement)
            if finding.category in _NEED_A_TAG:
                yield self._tag(requirement)
        if finding.debt_entries and self._debt.issuperset(finding.debt_entries):
            yield "This had been mended or was only planned, so its debt entry no longer excuses it."
        if finding.category is Category.INCOMPLETE_RUN:
            yield from _quoted("The end of its output:", self._output)
        if _needs_a_quote(finding):
            yield from _quoted("Failure:", cut_message(finding.failure, _LONGEST_FAILURE))

    def _tag(self, requirement: Requirement) -> str:
        return "Tag: " + "  or  ".join(form.replace("{ref}", requirement.ref) for form in self._tag_forms)


def change(finding: Finding) -> Objection:
    lines = [f"{finding.category} at {finding.location}: {finding.problem}"]
    if finding.change:
        lines += _sides(finding.change, _LONGEST_QUOTE)
    lines.append(f"To settle it: {finding.fix}")
    return Objection(
        ground=Ground.CHANGE, key=change_key(finding), subject=finding.problem, text=_joined(lines)
    )


def receipt_line(finding: Finding) -> str:
    line = f"{finding.category}: {shorten(finding.problem, 200)}."
    if finding.change:
        line = " ".join((line, *_sides(finding.change, 150)))
    return printable(line)


def no_verdict(error: NoVerdictError, output: str = "") -> Objection:
    lines = f"There is no verdict: {error}".split("\n")[:20]
    lines += _quoted("The end of the output:", output)
    subject = f"no verdict ({shorten(str(error), 300)})"
    return Objection(ground=Ground.FAILURE, key=NO_VERDICT_KEY, subject=subject, text=_joined(lines))


def overdue(error: Exception, output: str) -> Objection:
    lines = [f"{error}. Find what hangs or is slow.", *_quoted("The end of the output:", output)]
    return Objection(ground=Ground.UNVERIFIED, key="deadline", subject=str(error), text=_joined(lines))


def unsettled(paths: Iterable[str]) -> Objection:
    subject = printable(f"{listed(sorted(paths), 3)} changed while the tests ran")
    text = f"{subject}, so their pass may not hold. Wait for your background jobs to end, or stop them."
    return Objection(ground=Ground.UNVERIFIED, key="unsettled", subject=subject, text=text)


def _needs_a_quote(finding: Finding) -> bool:
    """The finding itself has room only for a short failure of one line."""
    return finding.failure.strip() not in finding.message


def _statement(requirement: Requirement) -> str:
    return f"Statement: {shorten(requirement.text, _LONGEST_QUOTE)}"


def _sides(change: Change, limit: int) -> tuple[str, ...]:
    if not (change.before or change.after):
        return ()
    before, after = excerpts(change.before, change.after, limit)
    return f"Before: {_side(before, limit)}", f"After: {_side(after, limit)}"


def _side(text: str, limit: int) -> str:
    if not text:
        return "(nothing)"
    return f'"{shorten(text, limit)}"'


def _quoted(title: str, text: str) -> list[str]:
    lines = [f"| {line}" for line in _COLOUR_CODE.sub("", text).expandtabs().splitlines() if line.strip()]
    if not lines:
        return []
    return [title, *lines]


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
