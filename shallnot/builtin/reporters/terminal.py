"""The report for a person at a terminal, or reading a log."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from shallnot.api import CHANGES, Finding, Inventory, ProofState, Report, RequirementRow, Status, View
from shallnot.api.reporters import printable
from shallnot.builtin.reporters.common import (
    explanation,
    folded,
    level_of,
    outcome_of,
    shown_findings,
    state_of,
    totals,
    verdict_of,
)

_GREEN, _RED, _YELLOW, _DIM = "32", "31", "33", "2"
_COLOURS = {
    **dict.fromkeys(("PASS", "covered", "passed"), _GREEN),
    **dict.fromkeys(("FAIL", "uncovered", "failed", "errored", "error", "hollow"), _RED),
    **dict.fromkeys(("skipped", "not_run", "warning"), _YELLOW),
    **dict.fromkeys(("non_testable", "planned", "checked_in_ci", "info", "debt"), _DIM),
}
# One very long name must not pad every other line.
_MAX_PADDING = 120
# Up to this size, a project's report has a line for each requirement and each test.
_MOST_ROWS = 30
_MOST_TESTS = 100
_MOST_FINDINGS = 20
_MOST_IN_SHORT = 8

_Paint = Callable[[str], str]


def render(report: Report, view: View) -> Iterator[str]:
    paint = _paint if view.colour else str
    verdict, space, remark = verdict_of(report).partition(" ")
    lines = [f"shallnot: {paint(verdict)}{space}{remark}"]
    lines += [f"{label}: {printable(text)}" for label, text in totals(report)]
    yield _joined(lines)
    shown = shown_findings(report, view)
    is_small = report.summary.in_focus <= _MOST_ROWS and report.summary.bound <= _MOST_TESTS
    if is_small or view.verbose:
        yield _joined(["", "REQUIREMENTS"])
        yield from (_joined(_requirement(row, paint)) for row in report.rows if row.in_focus or view.verbose)
    else:
        yield _joined(_in_short(report))
    kept = shown if view.verbose else _most_urgent(shown)
    findings = [_finding(finding, paint) for finding in kept]
    if len(kept) < len(shown):
        left_out = sum(each.blocking for each in shown) - sum(each.blocking for each in kept)
        findings.append(
            f"  and {len(shown) - len(kept)} more, {left_out} of them blocking (--verbose lists them)"
        )
    findings += [
        f"  {paint(level)}  {printable(about)}  {text}" for level, about, text in folded(report, view)
    ]
    if findings:
        yield _joined(["", "FINDINGS", *findings])


def _in_short(report: Report) -> list[str]:
    """For a large project: the specs that need attention, and what was proved."""
    open_counts = Counter(row.requirement.location.file for row in report.rows if row.is_open)
    specs = [f"  {printable(file)}  {count} open" for file, count in open_counts.most_common()]
    proofs = [
        f"  {printable(row.requirement.ref)}  {row.proof.state.spelled}: {printable(row.proof.fact)}"
        for row in report.rows
        if row.proof and row.proof.state in (ProofState.PROVED, ProofState.NOT_PROVED)
    ]
    lines = []
    for title, entries in (("SPECS", specs), ("PROOFS", proofs)):
        if entries:
            lines += ["", title, *entries[:_MOST_IN_SHORT]]
        if len(entries) > _MOST_IN_SHORT:
            lines.append(f"  and {len(entries) - _MOST_IN_SHORT} more")
    return lines


def _most_urgent(findings: Sequence[Finding]) -> Sequence[Finding]:
    if len(findings) <= _MOST_FINDINGS:
        return findings
    blocking = sorted(
        (each for each in findings if each.blocking), key=lambda each: each.category not in CHANGES
    )
    others = sorted((each for each in findings if not each.blocking), key=lambda each: -each.severity.rank)
    return [*blocking, *others[:_MOST_IN_SHORT]][:_MOST_FINDINGS]


def render_list(inventory: Inventory, view: View) -> str:
    lines = []
    for requirement in (*inventory.requirements, *inventory.proposed):
        cells = [requirement.ref, str(requirement.location), requirement.statement]
        if requirement.status is Status.NON_TESTABLE:
            cells.append("(non-testable)")
        if requirement.status is Status.PLANNED:
            cells.append("(planned)")
        if requirement.id not in inventory.focus:
            cells.append("(out of focus)")
        lines.append(printable("  ".join(cells)))
    return _joined(lines)


def _requirement(row: RequirementRow, paint: _Paint) -> list[str]:
    requirement, tests = row.requirement, row.tests
    place = printable(str(requirement.location))
    if not row.in_focus:
        place += "  (out of focus)"
    lines = [f"  {printable(requirement.ref)}  {paint(state_of(row))}  {place}"]
    if not tests:
        return lines
    outcomes = list(map(outcome_of, tests))
    labels = [printable(test.case.label) for test in tests]
    outcome_width, label_width = max(map(len, outcomes)), min(max(map(len, labels)), _MAX_PADDING)
    for test, outcome, label in zip(tests, outcomes, labels, strict=True):
        if test.source_file:
            label = f"{label.ljust(label_width)}  {printable(test.source_file)}:{test.source_line}"
        lines.append(_lead(outcome, outcome_width, paint) + label)
    if row.proof:
        lines.append(f"      {row.proof.state.spelled}: {printable(row.proof.fact)}")
    return lines


@cache
def _lead(outcome: str, width: int, paint: _Paint) -> str:
    return f"      {paint(outcome)}{' ' * (width - len(outcome))}  "


def _finding(finding: Finding, paint: _Paint) -> str:
    place, text = printable(str(finding.location)), explanation(finding).replace("\n", "\n      ")
    return f"  {paint(level_of(finding))}  {finding.category}  {place}  {text}"


def _joined(lines: list[str]) -> str:
    """In a log, GitHub's runner obeys `##[` anywhere and `::` at a line's start, so these are spelled out."""
    text = "\n".join([*lines, ""]).replace("##[", r"##\x5b")
    if "::" in text:
        return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\x3a:", text)
    return text


def _paint(word: str) -> str:
    return f"\x1b[{_COLOURS[word]}m{word}\x1b[0m"
