"""What a change did for each requirement, as a pull request leads with it."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from shallnot.judge.pairing import pair
from shallnot.model.baseline import Baseline
from shallnot.model.report import Coverage, News, RequirementRow
from shallnot.model.specs import Requirement, Status


def with_news(rows: Sequence[RequirementRow], baseline: Baseline) -> Iterable[RequirementRow]:
    pairs = pair(baseline.requirements, [row.requirement for row in rows])
    earlier = {new.id: old for old, new in pairs if new}
    owed = {entry.requirement for entry in baseline.debt if not entry.test}
    for row in rows:
        old = earlier.get(row.requirement.id)
        news = _news(row, old, was_owed=old is not None and old.id in owed)
        yield evolve(row, news=news) if news else row


def _news(row: RequirementRow, old: Requirement | None, *, was_owed: bool) -> News | None:
    is_planned = row.coverage is Coverage.PLANNED
    if old is None:
        return News.PLANNED if is_planned else News.ADDED
    if row.requirement.revision > old.revision:
        return News.REVISED
    if was_owed and row.coverage is Coverage.COVERED:
        return News.PAID
    if old.status is Status.PLANNED and not is_planned:
        return News.BUILT
    return None
