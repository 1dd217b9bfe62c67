"""The report for a job summary or a pull request."""

import re
from collections.abc import Iterable, Iterator

from shallnot.api import CHANGES, Category, Change, Coverage, Finding, News, Report, RequirementRow, View
from shallnot.api.reporters import printable, shorten
from shallnot.builtin.reporters.common import (
    STATES,
    exemption_of,
    folded,
    level_of,
    marked_sides,
    outcome_of,
    shown_findings,
    state_of,
    totals,
    verdict_of,
)

# GitHub drops a step's whole summary above 1 MiB. The rest is left for headings and notes.
_BUDGET = 1_000_000
_MAX_CELL = 1000
_MAX_TESTS = 5
_ICONS = {
    "debt": "📒",
    Coverage.COVERED: "✅",
    Coverage.FAILED: "❌",
    Coverage.SKIPPED: "⚠️",
    Coverage.NOT_RUN: "⚠️",
    Coverage.UNCOVERED: "❌",
    Coverage.NON_TESTABLE: "➖",
    Coverage.PLANNED: "🗓️",
    Coverage.CHECKED_IN_CI: "⏳",
}
_NEWS: dict[News | None, str] = {
    News.ADDED: "added",
    News.REVISED: "revised",
    News.BUILT: "built",
    News.PAID: "debt paid",
    News.PLANNED: "left planned",
}
_ROW_COLUMNS = ("Requirement", "Coverage", "Statement", "Tests")
_FINDING_COLUMNS = ("Level", "Category", "Where", "What")

# An underscore inside a word is no emphasis, and test names are full of them.
_MARKUP = re.compile(r"[\\`*~\[\]<>&|]|_(?![^\W_])|(?<![^\W_])_|:(?=//)|(?<=www)\.")
# GitHub finds mentions, issue numbers, emoji and maths after parsing, so only an element stops them.
_FILTERED = re.compile(r"[@$]|#(?=\d)|:(?=[\w+\\-]{1,40}:)")


def render(report: Report, view: View) -> Iterator[str]:
    yield f"## {_icon_of(report)} shallnot: {verdict_of(report)}\n\n"
    yield from (f"- **{label.capitalize()}:** {_text(text)}\n" for label, text in totals(report))
    findings = shown_findings(report, view)
    left_planned = [finding for finding in findings if finding.category is Category.LEFT_PLANNED]
    changes = sorted(
        (finding for finding in findings if finding.category in CHANGES - {Category.LEFT_PLANNED}),
        key=lambda finding: not finding.blocking,
    )
    blocking = [finding for finding in findings if finding.blocking and finding.category not in CHANGES]
    others = [finding for finding in findings if not finding.blocking and finding.category not in CHANGES]
    left = _BUDGET
    if news := sorted((row for row in report.rows if row.news), key=lambda row: list(_NEWS).index(row.news)):
        table = _table(
            ("What", *_ROW_COLUMNS), ((_NEWS[row.news], *_row(row)) for row in news), len(news), left // 4
        )
        left -= _size(table)
        yield f"\n### What this change did ({len(news)})\n\n{table}"
    sections = {
        "Left planned by this change": left_planned,
        "Changes": changes,
        "Blocking findings": blocking,
        "Other findings": others,
    }
    for title, group in sections.items():
        if group:
            # Half of what is left, so that a flood in one section cannot push out those below it.
            table = _table(_FINDING_COLUMNS, map(_finding, group), len(group), left // 2)
            left -= _size(table)
            yield f"\n### {title} ({len(group)})\n\n{table}"
    yield from (f"\n{_code(about)}: {text}\n" for _, about, text in folded(report, view))
    rows = [row for row in report.rows if row.in_focus or view.verbose]
    matrix = _table(_ROW_COLUMNS, map(_row, rows), len(rows), left)
    yield f"\n<details>\n<summary>Requirements ({len(rows)})</summary>\n\n{matrix}\n</details>\n"


def _icon_of(report: Report) -> str:
    if report.verdict == "pass":
        return "✅"
    if report.advisory:
        return "⚠️"
    return "❌"


def _table(columns: tuple[str, ...], rows: Iterable[tuple[str, ...]], count: int, budget: int) -> str:
    """As many rows as fit, under a note of how many do not."""
    lines = []
    for line in map(_line, rows):
        if (budget := budget - _size(line)) < 0:
            break
        lines.append(line)
    table = "".join((_line(columns), _line("---" for _ in columns), *lines))
    if len(lines) == count:
        return table
    return (
        f"**Only the first {len(lines)} of {count} fit in GitHub's limit for a summary.** "
        f"The HTML and JSON reports hold them all.\n\n{table}"
    )


def _finding(finding: Finding) -> tuple[str, ...]:
    level = level_of(finding)
    if finding.blocking:
        level = f"**{level}**"
    what = _text(finding.message)
    if finding.change:
        what += _change(finding.change)
    return level, f"`{finding.category}`", _code(str(finding.location)), what


def _change(change: Change) -> str:
    before, after = marked_sides(change, _spaced_text, _MAX_CELL)
    return f"<br>**Before:** {before}<br>**After:** {after}"


def _spaced_text(text: str) -> str:
    """Like `_text`, for a piece whose spaces at either end part it from its neighbours."""
    if not text.strip():
        return text
    return " " * text.startswith(" ") + _text(text) + " " * text.endswith(" ")


def _row(row: RequirementRow) -> tuple[str, ...]:
    requirement = row.requirement
    # Those that did not pass come first, so that they are not the ones left out.
    tests = sorted(row.tests, key=lambda test: outcome_of(test) == "passed")
    listed = [f"{outcome_of(test)}: {_code(test.case.label)}" for test in tests[:_MAX_TESTS]]
    if len(tests) > _MAX_TESTS:
        listed.append(f"and {len(tests) - _MAX_TESTS} more")
    if row.proof:
        listed.append(f"<b>{row.proof.state.spelled}:</b> {_text(row.proof.fact)}")
    coverage = f"{_ICONS[state_of(row)]}&nbsp;{STATES[state_of(row)]}"
    if not row.in_focus:
        coverage += " (out of focus)"
    statement = [
        requirement.title and f"<b>{_text(requirement.title)}</b>",
        _text(requirement.statement),
        requirement.justification
        and f"<i>{exemption_of(requirement)}: {_text(requirement.justification)}</i>",
    ]
    return (
        f"<b>{_text(requirement.ref)}</b><br>{_code(str(requirement.location))}",
        coverage,
        "<br>".join(filter(None, statement)),
        "<br>".join(listed),
    )


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _size(text: str) -> int:
    return len(text.encode())


def _text(text: str) -> str:
    """Users' text on one line, with nothing in it that Markdown or GitHub would act on."""
    escaped = _MARKUP.sub(r"\\\g<0>", shorten(printable(text), _MAX_CELL))
    return _FILTERED.sub(r"<span>\g<0></span>", escaped)


def _code(text: str) -> str:
    # Between backticks, a table cell has no way to hold every text.
    return f"<code>{_text(text)}</code>"
