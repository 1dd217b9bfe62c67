"""The requirements, grouped by spec, each opening to what stands behind its coverage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from shallnot.api import CHANGES, BoundTest, Coverage, Finding, RequirementRow
from shallnot.api.reporters import plural
from shallnot.builtin.reporters.common import STATES, exemption_of, level_of, outcome_of, state_of
from shallnot.builtin.reporters.html.findings import before_and_after
from shallnot.builtin.reporters.html.markup import BATCH, anchor, badge, batches, count, prose, text


def matrix(rows: Sequence[RequirementRow], findings: Sequence[Finding]) -> Iterator[str]:
    about: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        about[finding.requirement_id].append(finding)
    yield f'<section id="all:requirements"><h2>Requirements {count(len(rows))}</h2>'
    # Small specs share a batch, so that a project of many small files is as quick as one of few large ones.
    pending: list[str] = []
    pending_rows = 0
    for file, in_file in groupby(rows, key=lambda row: row.requirement.location.file):
        group = list(in_file)
        items = "".join(batches(_row(row, about.get(row.requirement.id, ())) for row in group))
        pending.append(
            f'<details class="group" open><summary>{_heading(file, group)}</summary>{items}</details>\n'
        )
        pending_rows += len(group)
        if pending_rows >= BATCH:
            yield f'<div class="batch{" long" * (len(group) < BATCH)}">{"".join(pending)}</div>'
            pending, pending_rows = [], 0
    yield from pending
    yield "</section>\n"


def _heading(file: str, rows: Sequence[RequirementRow]) -> str:
    states = [row.coverage for row in rows if row.in_focus]
    due = len(states) - states.count(Coverage.NON_TESTABLE) - states.count(Coverage.PLANNED)
    total = f"{states.count(Coverage.COVERED)} of {due} due are covered" if states else "out of focus"
    return f'<b>{text(file)}</b> {count(len(rows))} <span class="whole">{total}</span>'


def _row(row: RequirementRow, findings: Sequence[Finding]) -> str:
    requirement, state = row.requirement, state_of(row)
    categories = " ".join(dict.fromkeys(finding.category for finding in findings))
    title = requirement.title and f"<b>{prose(requirement.title)}</b> "
    notes = [f"<p>{prose(line)}</p> " for line in requirement.lines]
    if requirement.justification:
        notes.append(f"<p><b>{exemption_of(requirement)}:</b> {prose(requirement.justification)}</p> ")
    if row.proof:
        notes.append(f"<p><b>{row.proof.state.spelled.capitalize()}:</b> {prose(row.proof.fact)}</p> ")
    name = anchor(requirement.id)
    return (
        f'<details class="item row" id="{name}" data-state="{state}" data-categories="{categories}">'
        f"<summary>{badge(state, STATES[state])} <code>{text(requirement.ref)}</code> "
        f"<span>{title}{prose(requirement.statement)}</span> "
        f"<small>{_marks(row, findings)}</small></summary> "
        f'<div>{"".join(notes)}<p class="place">{text(str(requirement.location))} <a '
        f'href="#{name}">link</a></p> '
        f"<ul>{''.join(map(_test, row.tests))}{''.join(map(_finding, findings))}</ul></div></details>\n"
    )


def _marks(row: RequirementRow, findings: Sequence[Finding]) -> str:
    """What a closed row must not hide: a covered requirement can still block, and an open one need not."""
    marks = [
        any(finding.blocking for finding in findings) and badge("error", "blocks"),
        any(finding.category in CHANGES for finding in findings) and badge("changed"),
        not row.is_owed and any(finding.known_debt for finding in findings) and badge("debt"),
        not row.in_focus and badge("info", "out of focus"),
    ]
    return " ".join((*(mark for mark in marks if mark), plural(len(row.tests), "test")))


def _test(test: BoundTest) -> str:
    place = f"{test.source_file}:{test.source_line}" if test.source_file else test.results_file
    outcome, message = outcome_of(test), test.case.message.strip()
    said = message and "<pre>" + "&#10;".join(map(text, message.expandtabs().splitlines())) + "</pre>"
    state = badge(outcome, STATES.get(outcome, ""))
    return f"<li>{state} {text(test.case.label)} <code class='place'>{text(place)}</code> {said}</li>"


def _finding(finding: Finding) -> str:
    return (
        f"<li>{badge(level_of(finding))} <b>{finding.category}</b> {prose(finding.message)} "
        f"{before_and_after(finding.change)}</li>"
    )
