"""The changes to what the specs say: in a requirement, in a proposal, or around them."""

from collections import Counter

from attrs import evolve

from shallnot.judge.sides import Sides
from shallnot.model.base import Location
from shallnot.model.findings import Category, Change
from shallnot.model.specs import Background, Requirement, Status
from shallnot.model.text import shorten
from shallnot.model.wording import says_the_same, wording, wording_of

_LONGEST_QUOTE = 1000


def check_text(old: Requirement, new: Requirement, sides: Sides) -> None:
    is_same = says_the_same(old, new)
    if is_same and old.id != new.id:
        _check_move(old, new, sides)
    elif new.revision > old.revision:
        fix = "check that its tests verify the new text"
        sides.report(Category.REVISION_BUMPED, f"was revision {old.revision}", fix, old, new)
    elif is_same and new.revision == old.revision:
        return
    elif sides.is_draft(old):
        sides.report(Category.DRAFT_CHANGED, "has other text, and no test cites it yet", "", old, new)
    elif new.revision < old.revision:
        sides.report(
            Category.STATEMENT_CHANGED, f"went down from revision {old.revision}", "restore it", old, new
        )
    elif _only_gains_scenarios(old, new):
        fix = "check that a test verifies it"
        sides.report(Category.SCENARIO_ADDED, "has a new scenario under the same revision", fix, old, new)
    else:
        fix = f"restore it, or make it {new.id}~{new.revision + 1}"
        sides.report(Category.STATEMENT_CHANGED, "has other text under the same revision", fix, old, new)


def check_removal(old: Requirement, sides: Sides) -> None:
    if old.status is Status.PLANNED and not sides.beside_code:
        sides.report(Category.DRAFT_CHANGED, "was only planned, and is gone", "", old, None)
    elif successor := sides.successors.get(old.id):
        fix = "restore it, unless that was asked for"
        sides.report(Category.REQUIREMENT_REMOVED, f"is superseded by {successor}", fix, old, None)
    else:
        sides.report(Category.REQUIREMENT_REMOVED, "is gone", "restore it", old, None)


def check_proposals(sides: Sides) -> None:
    """A proposal replaces nothing yet, but one that keeps the revision would keep the old tests as proof."""
    if not sides.after.proposed:
        return
    earlier = {(item.feature, item.id): item for item in sides.before.proposed}
    live = {item.id: item for item in sides.after.requirements}
    for proposal in sides.after.proposed:
        old = earlier.get((proposal.feature, proposal.id))
        replaced = live.get(proposal.former_id)
        if old:
            check_text(old, proposal, sides)
        elif replaced and proposal.revision <= replaced.revision:
            is_harmless = says_the_same(replaced, proposal) or _only_gains_scenarios(replaced, proposal)
            if not is_harmless:
                state = "is to get other text under the same revision"
                fix = f"make it {proposal.id}~{replaced.revision + 1} before it is built"
                sides.report(Category.STATEMENT_CHANGED, state, fix, replaced, proposal, sure=False)


def check_backgrounds(sides: Sides) -> None:
    if not sides.beside_code:
        return
    earlier = {background.file: background for background in sides.before.backgrounds}
    present = {background.file: background for background in sides.after.backgrounds}
    known_refs = {requirement.ref for requirement in (*sides.before.requirements, *sides.before.proposed)}
    grown = {
        requirement.location.file
        for requirement in (*sides.after.requirements, *sides.after.proposed)
        if requirement.ref not in known_refs
    }
    for file in sorted(set(sides.before.spec_files).intersection(sides.after.spec_files)):
        if earlier.get(file) == present.get(file):
            continue
        went = _only_in(earlier.get(file), present.get(file))
        came = _only_in(present.get(file), earlier.get(file))
        # New requirements come with a text of their own.
        if went or (came and file not in grown):
            sides.ledger.add(
                Category.BACKGROUND_CHANGED,
                "the spec's text outside its requirements changed beside the code",
                Location(file=file, line=min((line for line, _ in came), default=None)),
                fix="check that no requirement means less for it",
                change=Change(before=_quoted(went), after=_quoted(came)),
            )


def _check_move(old: Requirement, new: Requirement, sides: Sides) -> None:
    """A tag that is left behind shows as an orphan, unless another text has taken its ID."""
    if not any(requirement.id == old.id for requirement in sides.after.requirements):
        return
    has_lost_tests = len(sides.tests_after[new.id]) < len(sides.tests_before[old.id])
    if has_lost_tests or sides.still_cite(old) or not sides.before.settings.tests:
        fix = f"write {new.ref} in the tags of its tests"
        sides.report(Category.STATEMENT_CHANGED, f"moved here from {old.ref}", fix, old, new)


def _only_gains_scenarios(old: Requirement, new: Requirement) -> bool:
    def without_scenarios(requirement: Requirement) -> str:
        return wording_of(evolve(requirement, remarks=(*requirement.scenarios, *requirement.remarks)))

    lost = Counter(map(wording, old.scenarios)) - Counter(map(wording, new.scenarios))
    return (
        len(new.scenarios) > len(old.scenarios)
        and not lost
        and without_scenarios(old) == without_scenarios(new)
    )


def _only_in(one: Background | None, other: Background | None) -> list[tuple[int, str]]:
    if one is None:
        return []
    if other is None:
        return list(one.passages)
    known = {wording(text) for _, text in other.passages}
    return [(line, text) for line, text in one.passages if wording(text) not in known]


def _quoted(passages: list[tuple[int, str]]) -> str:
    return shorten(" … ".join(text for _, text in passages), _LONGEST_QUOTE)
