"""The changes by which a requirement needs no test, or none yet."""

from collections import defaultdict
from collections.abc import Sequence

from shallnot.judge.pairing import Pair
from shallnot.judge.sides import Sides
from shallnot.model.features import Feature
from shallnot.model.findings import Category, Change
from shallnot.model.specs import Requirement, Status
from shallnot.model.text import listed, plural


def check_non_testable(old: Requirement | None, new: Requirement, sides: Sides) -> None:
    if new.status is Status.NON_TESTABLE and not (old and old.status is Status.NON_TESTABLE):
        note = f"Non-testable: {new.justification}"
        sides.report(
            Category.REQUIREMENT_EXEMPTED, "is newly non-testable", "test it instead", old, new, note=note
        )


def check_postponed(pairs: Sequence[Pair], sides: Sides) -> None:
    """Raises each requirement that was due, or would be by now, and is planned."""
    earlier = {feature.folder: feature for feature in sides.before.features}
    ticked = {
        feature.folder: {task.title for task in feature.tasks if task.done}
        for feature in sides.after.features
    }
    for old, new in pairs:
        if not (old and new and new.status is Status.PLANNED):
            continue
        if old.status is Status.ACTIVE:
            _report_postponed("was due, and is now planned", old, new, sides)
        elif ticked.get(old.feature) and _is_claimed(old, earlier[old.feature], ticked[old.feature]):
            _report_postponed("is still planned, though its tasks are now ticked", old, new, sides)


def check_left_planned(pairs: Sequence[Pair], sides: Sides) -> None:
    if not sides.beside_code:
        return
    known = {requirement.ref for requirement in (*sides.before.requirements, *sides.before.proposed)}
    planned = [new for old, new in pairs if new and not old and new.status is Status.PLANNED]
    planned += [proposal for proposal in sides.after.proposed if proposal.ref not in known]
    by_file = defaultdict(list)
    for requirement in planned:
        if requirement.id in sides.after.focus:
            by_file[requirement.location.file].append(requirement)
    for requirements in by_file.values():
        count = plural(len(requirements), "new requirement")
        sides.ledger.add(
            Category.LEFT_PLANNED,
            f"this change edits code, and leaves {count} planned and not built",
            requirements[0].location,
            fix="check that this is meant for later",
            change=Change(before="", after=listed(f"{item.ref}: {item.statement}" for item in requirements)),
        )


def _report_postponed(state: str, old: Requirement, new: Requirement, sides: Sides) -> None:
    if old.id in sides.before.focus:
        note = f"Planned: {new.justification}"
        sides.report(Category.REQUIREMENT_EXEMPTED, state, "build and test it instead", old, new, note=note)


def _is_claimed(old: Requirement, feature: Feature, ticked: set[str]) -> bool:
    """Whether the tasks that were to build it are done: those that cited it, or else all open ones."""
    tasks = [task for task in feature.open_tasks if old.id in task.cites] or feature.open_tasks
    return bool(tasks) and all(task.title in ticked for task in tasks)
