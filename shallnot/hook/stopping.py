"""Answers the end of a turn."""

import os
import time

from attrs import evolve

from shallnot.files.git import Git
from shallnot.files.tree import is_within
from shallnot.hook.checkout import Checkout, open_checkout
from shallnot.hook.commits import git_state
from shallnot.hook.concession import take_concession
from shallnot.hook.deciding import MOST_BLOCKS, decide
from shallnot.hook.records import Examination, Progress, Scope, Stop, Turn
from shallnot.hook.session import Session
from shallnot.hook.snapshot import changed_paths
from shallnot.model.harnesses import HookAnswer
lazy from shallnot.hook import objections
lazy from shallnot.hook.examining import examine


def stop_turn(session: Session, caller: str) -> HookAnswer:
    """`caller` tells apart the hook entries that one stop may fire."""
    roots = list(session.conversation.watched)
    if session.root and session.root not in roots:
        roots.append(session.root)
    _join_worktree(session)
    blocks, notices = [], []
    for root in filter(os.path.isdir, roots):
        answer = _stop_in(session, root, caller)
        if answer.block:
            blocks.append(answer.block)
        if answer.notice:
            notices.append(answer.notice)
    return HookAnswer(block=next(iter(blocks), ""), notice="\n".join(notices))


def _join_worktree(session: Session) -> None:
    """Gives a worktree that the turn entered the history with which the turn began."""
    conversation, root = session.conversation, session.root
    if root is None or root in conversation.watched or session.progress_in(root).turn.start:
        return
    starts = [conversation.projects[other].turn.start for other in conversation.watched]
    states = [start.git for start in starts if start and start.git]
    if not states or (here := git_state(Git(root))) is None:
        return
    for state in states:
        if state.repository == here.repository:
            turn = Turn(began_in=state, is_open=True)
            session.save_progress(root, evolve(session.progress_in(root), turn=turn, last_stop=None))


def _stop_in(session: Session, root: str, caller: str) -> HookAnswer:
    before = session.progress_in(root)
    last = before.last_stop
    with open_checkout(session, root, before.turn.start) as checkout:
        if last and _is_the_same_stop(session, last, checkout, caller):
            session.save_progress(
                root, evolve(before, last_stop=evolve(last, callers=last.callers | {caller}))
            )
            return last.answer
        concession = take_concession(root)
        found = _examine(session, checkout, before, conceded=concession is not None)
        if found.unsettled:
            found = _examine_again(checkout, before)
            checkout = checkout.later
        answer, after = decide(before, found, _excuse(session, found, concession))
        if found.scope in (Scope.WORK, Scope.SETUP):
            # What the tests wrote is not the next turn's work.
            checkout = checkout.later
        if answer.block:
            turn = evolve(after.turn, is_open=True)
        else:
            turn = _next_turn(checkout, before, after)
            if found.standing_warnings is not None:
                checkout.history.remember_warnings(found.standing_warnings)
        stop = Stop(
            tree_digest=checkout.snapshot.digest,
            callers=frozenset({caller}),
            ended_at=time.time(),
            examination=found,
            answer=answer,
        )
        session.save_progress(root, evolve(after, turn=turn, last_stop=stop))
    return answer


def _is_the_same_stop(session: Session, last: Stop, checkout: Checkout, caller: str) -> bool:
    """Whether this is a second hook entry that the last stop fired, at the same time or after the first."""
    if last.tree_digest != checkout.snapshot.digest:
        return False
    return session.began_at < last.ended_at or caller not in last.callers


def _examine(session: Session, checkout: Checkout, progress: Progress, *, conceded: bool) -> Examination:
    turn, last = progress.turn, progress.last_stop
    digest = checkout.snapshot.digest
    if turn.start and turn.start.snapshot.digest == digest and not turn.interim_baselines:
        return Examination(scope=Scope.NOTHING)
    if turn.read_only and session.event.read_only:
        note = "files changed during this turn. They were not checked, as this conversation is only planning."
        return Examination(scope=Scope.NOTHING, notes=(note,))
    if (
        conceded
        and last
        and last.answer.block
        and last.tree_digest == digest
        and not last.examination.is_early
    ):
        return last.examination
    began_outside = session.conversation.began_outside
    # Should the hook be killed while the tests run, the turn's start must stand.
    session.save_progress(checkout.root, evolve(progress, turn=evolve(turn, is_open=True)))
    # A turn's last word needs the whole suite, and all the changes.
    can_block = (
        turn.start is not None and not conceded and turn.blocks < MOST_BLOCKS and not session.state.fault
    )
    found = examine(checkout, progress, may_stop_early=can_block and not progress.given_up)
    found = evolve(found, baseline_name=checkout.store_baseline())
    if turn.start is None and began_outside and is_within(began_outside, checkout.root):
        return evolve(found, scope=Scope.SETUP)
    return found


def _examine_again(first: Checkout, progress: Progress) -> Examination:
    """Files changed while the tests ran. A second run tests them, and shows which the tests write."""
    checkout = first.later
    changed = changed_paths(first.snapshot, checkout.snapshot, checkout.tree)
    stamps = {path: checkout.tree.stamp(path) for path in changed}
    found = evolve(examine(checkout, progress), baseline_name=checkout.store_baseline())
    rewritten = {path for path, stamp in stamps.items() if checkout.tree.stamp(path) != stamp}
    checkout.history.remember_test_outputs(rewritten)
    if still_changing := found.unsettled - rewritten:
        objection = objections.unsettled(still_changing)
        return evolve(found, objections=(*found.objections, objection), pass_summary=None)
    return found


def _excuse(session: Session, found: Examination, concession: str | None) -> str | None:
    """Why the turn must end whatever was found. Blocks that cannot be counted could go on for ever."""
    if concession:
        return f"The agent conceded: {concession}"
    if found.pass_summary or found.scope is Scope.NOTHING:
        return None
    follows_block = session.event.follows_block
    if session.state.fault and follows_block is not False:
        return f"The agent was let go, as {session.state.fault}."
    if follows_block and not session.is_remembered:
        return "The agent was let go, as the hook lost its count."
    return None


def _next_turn(checkout: Checkout, before: Progress, after: Progress) -> Turn:
    """Where no prompt is announced, the next turn starts at this stop."""
    start = before.turn.start
    if start and start.snapshot.digest == checkout.snapshot.digest:
        return Turn(start=evolve(start, git=checkout.git_state))
    if checkout.config_gone:
        return Turn()
    return Turn(start=checkout.as_start(after.uncompared_baseline))
