"""What the formats for people say alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from shallnot.api import (
    BoundTest,
    Change,
    Coverage,
    Finding,
    Outcome,
    ProofState,
    Report,
    Requirement,
    RequirementRow,
    Severity,
    Status,
    View,
)
from shallnot.api.reporters import edits_between, listed, near_the_edits, plural, printable

#: Each coverage state as a sentence spells it.
STATES = {state.value: state.replace("not_", "not ").replace("_", "-") for state in Coverage}
STATES |= {Coverage.CHECKED_IN_CI: "checked in CI", "debt": "known debt"}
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


def counts_by_state(report: Report) -> dict[str, int]:
    """The requirements in focus by their coverage, with those that are known debt counted apart."""
    counts = dict(report.summary.coverage)
    if report.summary.debt_left:
        for row in report.rows:
            if row.is_owed:
                counts[row.coverage] -= 1
                counts["debt"] = counts.get("debt", 0) + 1
    return counts


def totals(report: Report) -> Iterator[tuple[str, str]]:
    """The lines of the summary, each with its label."""
    summary, inventory = report.summary, report.inventory
    everything = "every known requirement"
    if summary.in_focus < summary.known:
        everything += " that needs a test"
    if report.is_partial:
        everything = listed(sorted(inventory.focus))
    yield "focus", ", ".join((*inventory.focus_files, *inventory.settings.focus_ids)) or everything
    counts = counts_by_state(report)
    for state in (Coverage.PLANNED, Coverage.CHECKED_IN_CI):
        if not counts[state]:
            del counts[state]
    states = ", ".join(f"{count} {STATES[state]}" for state, count in counts.items())
    yield "requirements", f"{summary.known} known, {summary.in_focus} in focus ({states})"
    yield "tests", f"{summary.tests} in results, {summary.bound} bound, {summary.untagged} untagged"
    new = {
        severity: count - summary.debt_findings.get(severity, 0)
        for severity, count in summary.findings.items()
    }
    severities = ", ".join(f"{count} {severity}" for severity, count in new.items())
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


def marked_sides(change: Change, escaped: Callable[[str], str], context: int) -> tuple[str, str]:
    """Both sides in HTML, with each edit marked and at most `context` characters of what lies around it."""
    edits = edits_between(change.before, change.after)
    if max(len(change.before), len(change.after)) > context:
        edits = near_the_edits(edits, context // 4)

    def marked(tag: str, words: str) -> str:
        if not words.strip():
            return words
        before, after = " " * words.startswith(" "), " " * words.endswith(" ")
        return f"{before}<{tag}>{escaped(words.strip())}</{tag}>{after}"

    went = "".join(escaped(same) + marked("del", words) for same, words, _ in edits)
    came = "".join(escaped(same) + marked("ins", words) for same, _, words in edits)
    return went or NOTHING, came or NOTHING


def state_of(row: RequirementRow) -> str:
    """Known debt must not look like a new gap."""
    if row.is_owed:
        return "debt"
    return row.coverage
