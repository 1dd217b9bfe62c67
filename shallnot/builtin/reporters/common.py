"""What the formats for people say alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from shallnot.api import (
    BoundTest,
    Change,
    Coverage,
    Finding,
    Outcome,
    ProofState,
    Report,
    Requirement,
    Severity,
    Status,
    View,
)
from shallnot.api.reporters import listed, plural, printable

#: Each coverage state as a sentence spells it.
STATES = {state.value: state.replace("not_", "not ").replace("_", "-") for state in Coverage}
STATES[Coverage.CHECKED_IN_CI] = "checked in CI"
#: Stands for the side of a change that does not exist.
NOTHING = "(nothing)"
_HOW_TO_LIST = "(--verbose lists them)"


def shown_findings(report: Report, view: View) -> Sequence[Finding]:
    if view.verbose:
        return report.findings
    return report.shown


def level_of(finding: Finding) -> str:
    if finding.known_debt:
        return "debt"
    return finding.severity


def urgency(finding: Finding) -> Severity:
    """The severity to show where a format has no word for debt."""
    if finding.known_debt:
        return Severity.INFO
    return finding.severity


def outcome_of(test: BoundTest) -> str:
    """A hollow test's pass proves nothing, so it is not shown as one."""
    outcome = test.case.outcome
    if test.hollow and outcome is Outcome.PASSED:
        return "hollow"
    return outcome


def totals(report: Report) -> Iterator[tuple[str, str]]:
    """The lines of the summary, each with its label."""
    summary, inventory = report.summary, report.inventory
    everything = "every known requirement"
    if summary.in_focus < summary.known:
        everything += " that needs a test"
    if report.is_partial:
        everything = listed(sorted(inventory.focus))
    yield "focus", ", ".join((*inventory.focus_files, *inventory.settings.focus_ids)) or everything
    counts = dict(summary.coverage)
    for state in (Coverage.PLANNED, Coverage.CHECKED_IN_CI):
        if not counts[state]:
            del counts[state]
    states = ", ".join(f"{count} {STATES[state]}" for state, count in counts.items())
    yield "requirements", f"{summary.known} known, {summary.in_focus} in focus ({states})"
    yield "tests", f"{summary.tests} in results, {summary.bound} bound, {summary.untagged} untagged"
    severities = ", ".join(f"{count} {severity}" for severity, count in summary.findings.items())
    yield "findings", f"{severities} ({summary.blocking} blocking)"
    if summary.debt_left or summary.debt_paid:
        yield "debt", f"{summary.debt_left} left, {summary.debt_paid} paid"
    if report.proofs:
        proofs = Counter(proof.state for proof in report.proofs)
        yield "proofs", ", ".join(f"{proofs[state]} {state.spelled}" for state in ProofState)
    if report.since:
        changes = f"since {report.since}"
        if report.not_compared:
            changes += f" (not compared: {', '.join(report.not_compared)})"
        yield "changes", changes


def verdict_of(report: Report) -> str:
    remarks = []
    if report.is_partial:
        remarks.append("partial: only some tests ran")
    if left_to_ci := report.summary.coverage[Coverage.CHECKED_IN_CI]:
        remarks.append(f"{left_to_ci} checked in CI")
    if report.summary.planned:
        remarks.append(f"{report.summary.planned} planned and not built")
    if report.advisory:
        remarks.append("advisory: exit 0")
    if remarks:
        return f"{report.verdict.upper()} ({'; '.join(remarks)})"
    return report.verdict.upper()


def exemption_of(requirement: Requirement) -> str:
    """The label for a requirement's justification."""
    if requirement.status is Status.PLANNED:
        return "Planned"
    return "Non-testable"


def folded(report: Report, view: View) -> Iterator[tuple[str, str, str]]:
    """The level, subject and text of each line that stands for findings which are not listed."""
    summary = report.summary
    if summary.folded_untagged and not view.verbose:
        count = plural(summary.folded_untagged, "test")
        yield report.untagged_severity, "untagged_test", f"{count} with no tag {_HOW_TO_LIST}"
    if summary.folded_planned and not view.verbose:
        count = plural(summary.folded_planned, "requirement")
        yield Severity.INFO, "planned_requirement", f"{count} planned and not built {_HOW_TO_LIST}"
    if summary.debt_left and not view.verbose:
        count = plural(summary.debt_left, "finding")
        yield "debt", report.inventory.debt_file, f"{count} of known debt {_HOW_TO_LIST}"


def explanation(finding: Finding) -> str:
    """The message and, on lines of their own, the two sides of a change."""
    message, change = printable(finding.message), finding.change
    if change is None:
        return message
    before, after = printable(change.before) or NOTHING, printable(change.after) or NOTHING
    return f"{message}\nbefore: {before}\nafter:  {after}"


def difference(change: Change) -> tuple[str, str, str, str]:
    """The words that both texts start with, those that went, those that came, and the common end."""
    before, after = change.before.split(" "), change.after.split(" ")
    start = _common(before, after)
    end = _common(before[start:][::-1], after[start:][::-1])
    went, came = before[start : len(before) - end], after[start : len(after) - end]
    return " ".join(before[:start]), " ".join(went), " ".join(came), " ".join(before[len(before) - end :])


def _common(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other, strict=False)))
