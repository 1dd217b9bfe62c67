"""Whether a stop is blocked or let go. A pure function of what was found and what was said before."""

from attrs import evolve

from shallnot.hook import messages
from shallnot.hook.records import Examination, Ground, Objection, Progress, Scope, Turn
from shallnot.model.harnesses import HookAnswer

MOST_BLOCKS = 3


def decide(progress: Progress, found: Examination, excuse: str | None = None) -> tuple[HookAnswer, Progress]:
    """With an `excuse`, such as the agent's concession, the turn ends whatever was found."""
    progress = evolve(progress, edited_features=progress.edited_features | found.edited_features)
    objections = _still_to_say(progress, found)
    if objections and not excuse and progress.turn.blocks < MOST_BLOCKS:
        return HookAnswer(block=messages.block(objections)), _after_block(progress, found, objections)
    blocks = progress.turn.blocks
    left_open = messages.left_open(found, excuse, blocks)
    notice = messages.notice(found, left_open, progress.left_open, was_blocked=blocks > 0)
    return HookAnswer(notice=notice), _after_end(progress, found, left_open)


def _still_to_say(progress: Progress, found: Examination) -> list[Objection]:
    said = progress.turn.said
    objections = [change for change in found.on(Ground.CHANGE) if change.key not in said]
    if found.advisory or found.scope is Scope.SETUP:
        return objections
    failures = found.on(Ground.FAILURE)
    # What an earlier turn gave up on blocks only once a turn, and comes after what is new.
    if any(failure.key not in said or failure.key not in progress.given_up for failure in failures):
        objections += sorted(failures, key=lambda failure: failure.key in progress.given_up)
    said_once = found.on(Ground.LOOSE, Ground.UNBUILT, Ground.UNSTARTED, Ground.UNVERIFIED)
    objections += [objection for objection in said_once if objection.key not in said]
    if not progress.asked_for_requirement:
        objections += found.on(Ground.NO_REQUIREMENT)
    return objections


def _after_block(progress: Progress, found: Examination, objections: list[Objection]) -> Progress:
    turn = progress.turn
    turn = evolve(turn, blocks=turn.blocks + 1, said=turn.said | {objection.key for objection in objections})
    if found.baseline_name:
        turn = evolve(turn, interim_baselines=(*turn.interim_baselines, found.baseline_name))
    if found.red:
        turn = evolve(turn, red_states=(*turn.red_states, found.red))
    has_asked = any(objection.ground is Ground.NO_REQUIREMENT for objection in objections)
    return evolve(progress, turn=turn, asked_for_requirement=progress.asked_for_requirement or has_asked)


def _after_end(progress: Progress, found: Examination, left_open: str | None) -> Progress:
    start = progress.turn.start
    if found.unreadable and start:
        progress = evolve(progress, uncompared_baseline=start.baseline_name)
    elif found.scope is not Scope.NOTHING:
        progress = evolve(progress, uncompared_baseline=None)
    given_up = frozenset(failure.key for failure in found.on(Ground.FAILURE))
    asked = {objection.key for objection in found.on(Ground.UNSTARTED)} & progress.turn.said
    progress = evolve(progress, asked_about=progress.asked_about | asked)
    if not found.pass_summary:
        # Only a pass shows that the failures before it are gone.
        given_up |= progress.given_up
    if found.scope is not Scope.WORK:
        left_open = left_open or progress.left_open
    return evolve(progress, turn=Turn(), given_up=given_up, left_open=left_open)
