"""The frame of the page: the verdict, the totals and the filters."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from shallnot.api import CHANGES, Finding, Report, RequirementRow, View, __version__
from shallnot.api.reporters import plural
from shallnot.builtin.reporters.common import (
    STATES,
    counts_by_state,
    folded,
    shown_findings,
    state_of,
    totals,
    verdict_of,
)
from shallnot.builtin.reporters.html.findings import Findings
from shallnot.builtin.reporters.html.markup import text
from shallnot.builtin.reporters.html.matrix import matrix


def render(report: Report, view: View) -> Iterator[str]:
    style, script = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js"))
    shown = shown_findings(report, view)
    # Known debt is not listed, but an open requirement must still say why it does not block.
    every = list(shown)
    if report.summary.debt_left and not view.verbose:
        every += [finding for finding in report.hidden() if finding.known_debt]
    findings = Findings(report.rows)
    yield _head(report, style, script)
    yield f"<body><header>{_verdict(report, view)}{_coverage(report)}{_facts(report)}</header>\n"
    yield f"{_filters(report.rows, every)}\n<main>"
    yield from findings.section("Changes", [finding for finding in shown if finding.category in CHANGES])
    yield from findings.section("Findings", [finding for finding in shown if finding.category not in CHANGES])
    yield from (f'<p class="folded">{text(about)}: {line}</p>' for _, about, line in folded(report, view))
    yield from matrix(report.rows, every)
    yield f"</main>\n{_footer(report)}<script>{script}</script></body></html>\n"


def _head(report: Report, style: str, script: str) -> str:
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>shallnot: {verdict_of(report)}</title>\n"
        # Without an icon of its own, a served page makes the browser ask for one.
        f'<link rel="icon" href="data:,">\n<style>{style}</style></head>\n'
    )


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _verdict(report: Report, view: View) -> str:
    blocking = report.summary.blocking
    changes = sum(finding.category in CHANGES for finding in report.shown)
    remarks = [
        plural(blocking, "blocking finding") if blocking else "Nothing blocks",
        report.summary.planned and f"{report.summary.planned} planned and not built",
        changes and f"{plural(changes, 'change')} to review",
        report.summary.debt_left and f"{plural(report.summary.debt_left, 'item')} of debt",
        report.is_partial and "partial: only some tests ran",
        report.advisory and "advisory: exit 0",
    ]
    return (
        f'<h1><span class="tool">{text(view.project)} · shallnot</span> <b '
        f'class="{report.verdict}">{report.verdict.upper()}</b> '
        f"<span>{' · '.join(map(str, filter(None, remarks)))}</span></h1>"
    )


def _coverage(report: Report) -> str:
    summary = report.summary
    counts = {state: count for state, count in counts_by_state(report).items() if count}
    # SVG, since the policy allows no style attribute to give a width in.
    parts, start = [], 0
    for state, count in counts.items():
        parts.append(f'<rect class="{state}" x="{start}" width="{count}" height="1"/>')
        start += count
    legend = "".join(
        f'<li class="{state}"><b>{count}</b> {STATES[state]}</li>' for state, count in counts.items()
    )
    return (
        f'<p class="total"><b>{summary.coverage["covered"]} of {summary.due}</b> '
        f"due requirements are covered. <span>{_how_many_are_due(report)}</span></p>"
        f'<svg class="bar" viewBox="0 0 {start} 1" preserveAspectRatio="none" aria-hidden="true">'
        f'{"".join(parts)}</svg><ul class="legend">{legend}</ul>'
    )


def _how_many_are_due(report: Report) -> str:
    summary = report.summary
    not_due = {
        "out of focus": summary.known - summary.in_focus,
        "non-testable": summary.coverage["non_testable"],
        "planned": summary.coverage["planned"],
    }
    others = ", ".join(f"{number} {state}" for state, number in not_due.items() if number)
    return others and f"The list below has {summary.known}, of which these are not due: {others}."


def _facts(report: Report) -> str:
    facts = [(label, line) for label, line in totals(report) if label != "requirements"]
    return _terms([*facts, ("commit", report.commit)])


def _filters(rows: Sequence[RequirementRow], findings: Sequence[Finding]) -> str:
    present = set(map(state_of, rows))
    states = "".join(
        f'<button type="button" class="{state}" value="{state}" aria-pressed="false">{name}</button>'
        for state, name in STATES.items()
        if state in present
    )
    counts = Counter(finding.category for finding in findings)
    categories = "".join(
        f'<option value="{category}">{category} ({counts[category]})</option>' for category in sorted(counts)
    )
    return (
        '<div class="filters" role="search" hidden>'
        '<input type="search" aria-label="Search" placeholder="Search  ( / )">'
        f'<div role="group" aria-label="Coverage">{states}</div>'
        f'<select aria-label="Category"><option value="">Any category</option>{categories}</select>'
        '<button type="reset">Clear</button><a class="jump" href="#all:requirements">To the requirements</a>'
        '</div><p id="the:filter" role="status"></p>'
    )


def _footer(report: Report) -> str:
    inventory = report.inventory
    inputs = [
        ("results", ", ".join(report.results_files)),
        ("test roots", ", ".join(inventory.test_roots)),
        ("blocks from", inventory.settings.fail_on),
        ("written by", f"shallnot {__version__}"),
    ]
    return f"<footer>{_terms(inputs)}</footer>"


def _terms(facts: Sequence[tuple[str, str]]) -> str:
    terms = "".join(f"<div><dt>{label}</dt><dd>{text(line)}</dd></div>" for label, line in facts if line)
    return f'<dl class="facts">{terms}</dl>'
