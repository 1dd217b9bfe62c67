"""The findings and the changes, grouped by category."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shallnot.api import Category, Change, Finding, RequirementRow
from shallnot.builtin.reporters.common import level_of, marked_sides, state_of, urgency
from shallnot.builtin.reporters.html.markup import anchor, badge, batches, count, prose, text

# A longer group starts closed, so that it does not push the rest of the page out of sight.
_MAX_OPEN = 10
_LONGEST_SIDE = 4000


class Findings:
    """Lists findings, each with a link to its requirement's row."""

    def __init__(self, rows: Sequence[RequirementRow]) -> None:
        self._rows = {row.requirement.id: row for row in rows}

    def section(self, title: str, findings: Sequence[Finding]) -> Iterator[str]:
        groups: dict[Category, list[Finding]] = defaultdict(list)
        for finding in sorted(findings, key=lambda finding: (not finding.blocking, -urgency(finding).rank)):
            groups[finding.category].append(finding)
        if groups:
            yield f"<section><h2>{title} {count(len(findings))}</h2>"
            for group in groups.values():
                yield from self._group(group)
            yield "</section>\n"

    def _group(self, group: list[Finding]) -> Iterator[str]:
        worst, category = group[0], group[0].category
        opened = " open" if len(group) <= _MAX_OPEN and (worst.blocking or worst.change) else ""
        yield (
            f'<details class="group"{opened}><summary>{badge(level_of(worst))} <b>{category}</b> '
            f"{count(len(group))} "
            f"<span>{prose(category.meaning)} {prose(category.fix)}</span></summary>"
        )
        yield from batches(self._item(finding, level_of(worst)) for finding in group)
        yield "</details>\n"

    def _item(self, finding: Finding, usual_level: str) -> str:
        state = link = ""
        if finding.requirement_id in self._rows:
            row = self._rows[finding.requirement_id]
            state, link = (
                state_of(row),
                f'<a href="#{anchor(row.requirement.id)}">{text(row.requirement.ref)}</a> ',
            )
        level = "" if level_of(finding) == usual_level else f"{badge(level_of(finding))} "
        return (
            f'<div class="item finding" data-state="{state}" data-categories="{finding.category}">'
            f"<p>{level}{link}{prose(finding.message)}</p> <code "
            f"class='place'>{text(str(finding.location))}</code>"
            f"{before_and_after(finding.change)}</div>\n"
        )


def before_and_after(change: Change | None) -> str:
    if change is None:
        return ""
    before, after = marked_sides(change, text, _LONGEST_SIDE)
    return f' <dl class="change"><dt>before</dt> <dd>{before}</dd> <dt>after</dt> <dd>{after}</dd> </dl>'
