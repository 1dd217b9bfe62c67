"""The requirements, grouped by spec, each opening to what stands behind its coverage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from shallnot.api import CHANGES, BoundTest, Coverage, Finding, RequirementRow
from shallnot.api.reporters import plural
from shallnot.builtin.reporters.common import STATES, exemption_of, level_of, outcome_of
from shallnot.builtin.reporters.html.findings import before_and_after
from shallnot.builtin.reporters.html.markup import badge, batches, text


def matrix(rows: Sequence[RequirementRow], findings: Sequence[Finding]) -> Iterator[str]:
    about: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        about[finding.requirement_id].append(finding)
    yield f'<section id="matrix"><h2>Requirements <small>{len(rows)}</small></h2>'
    for file, group in groupby(enumerate(rows), key=lambda pair: pair[1].requirement.location.file):
        numbered = list(group)
        states = [row.coverage for _, row in numbered if row.in_focus]
        testable = len(states) - states.count(Coverage.NON_TESTABLE) - states.count(Coverage.PLANNED)
        total = f"{states.count(Coverage.COVERED)} of {testable} covered" if states else "out of focus"
        yield f'<details class="group" open><summary><b>{text(file)}</b> <span>{total}</span></summary>'
        yield from batches(_row(index, row, about.get(row.requirement.id, ())) for index, row in numbered)
        yield "</details>\n"
    yield "</section>\n"


def _row(index: int, row: RequirementRow, findings: Sequence[Finding]) -> str:
    requirement = row.requirement
    categories = " ".join(dict.fromkeys(finding.category for finding in findings))
    title = requirement.title and f"<b>{text(requirement.title)}</b> "
    notes = [
        requirement.details and f"<p>{text(requirement.details)}</p> ",
        requirement.justification
        and f"<p><b>{exemption_of(requirement)}:</b> {text(requirement.justification)}</p> ",
        f"<p><b>{row.proof.state.spelled.capitalize()}:</b> {text(row.proof.fact)}</p> " if row.proof else "",
    ]
    return (
        f'<details class="item row" id="r{index}" data-state="{row.coverage}" data-categories="{categories}">'
        f"<summary>{badge(row.coverage, STATES[row.coverage])} <code>{text(requirement.ref)}</code> "
        f"<span>{title}{text(requirement.statement)}</span> <small>{_marks(row, findings)}</small></summary> "
        f"<div>{''.join(notes)}<p>Declared at <code>{text(str(requirement.location))}</code></p> "
        f"<ul>{''.join(map(_test, row.tests))}{''.join(map(_finding, findings))}</ul></div></details>\n"
    )


def _marks(row: RequirementRow, findings: Sequence[Finding]) -> str:
    """What a closed row must not hide: a covered requirement can still block, and an open one need not."""
    marks = [
        any(finding.blocking for finding in findings) and badge("error", "blocks"),
        any(finding.category in CHANGES for finding in findings) and badge("changed"),
        any(finding.known_debt for finding in findings) and badge("debt"),
        not row.in_focus and badge("info", "out of focus"),
    ]
    return " ".join((*(mark for mark in marks if mark), plural(len(row.tests), "test")))


def _test(test: BoundTest) -> str:
    place = f"{test.source_file}:{test.source_line}" if test.source_file else test.results_file
    outcome, message = outcome_of(test), test.case.message.strip()
    said = message and "<pre>" + "&#10;".join(map(text, message.expandtabs().splitlines())) + "</pre>"
    state = badge(outcome, STATES.get(outcome, ""))
    return f"<li>{state} {text(test.case.label)} <code>{text(place)}</code> {said}</li>"


def _finding(finding: Finding) -> str:
    return (
        f"<li>{badge(level_of(finding))} <b>{finding.category}</b> {text(finding.message)} "
        f"{before_and_after(finding.change)}</li>"
    )
