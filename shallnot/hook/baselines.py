"""Finds what a turn is compared with, or says why there is nothing."""

from collections.abc import Collection, Sequence

from attrs import frozen

from shallnot.files.git_tree import open_commit
from shallnot.gate.comparing import read_commit_baseline, settings_if_sound, vanished_paths
from shallnot.hook.checkout import Checkout
from shallnot.hook.commits import GitState, foreign_bases
from shallnot.hook.records import Start, Turn
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline, Comparison
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.text import listed

_NOT_COMPARED = "changes to the requirements and their tests were not compared"


@frozen(kw_only=True)
class Earlier:
    """The state to compare with."""

    comparison: Comparison | None = None
    #: Git's history at that state.
    git: GitState | None = None
    #: For the user, on what could not be compared.
    notes: tuple[str, ...] = ()


def earlier_state(checkout: Checkout, turn: Turn, edited: Collection[str]) -> Earlier:
    if turn.start:
        return _stored(checkout, turn.start, turn.interim_baselines, edited)
    if turn.began_in and (earlier := _branched_from(checkout, turn.began_in, turn.interim_baselines)):
        return earlier
    cause = checkout.session.state.fault or "the start of this turn is not known"
    return Earlier(notes=(f"{_NOT_COMPARED}, as {cause}.",))


def _stored(checkout: Checkout, start: Start, interim: Sequence[str], edited: Collection[str]) -> Earlier:
    baseline: Baseline | None = checkout.session.state.load(start.baseline_name)
    notes = []
    if baseline is None and start.snapshot.inputs_digest == checkout.snapshot.inputs_digest:
        baseline = checkout.read_baseline()
    if baseline is None:
        cause = (
            "the record of this turn's start is lost" if start.settings else "the config was broken before"
        )
        notes.append(f"{_NOT_COMPARED}, as {cause}.")
        if start.settings is None:
            return Earlier(notes=tuple(notes))
        baseline = Baseline(settings=start.settings)
    if unread := [path for path in baseline.not_compared if path in edited]:
        notes.append(f"changes to {listed(unread)} were not compared, as that could not be read before.")
    return Earlier(comparison=_comparison(checkout, baseline, interim), git=start.git, notes=tuple(notes))


def _branched_from(checkout: Checkout, began_in: GitState, interim: Sequence[str]) -> Earlier | None:
    """For a worktree that the turn entered: its last commit that is not the turn's own."""
    now, workspace = checkout.git_state, checkout.workspace
    if now is None:
        return None
    try:
        base = foreign_bases(checkout.git, now.head, began_in)[0]
        with open_commit(base, workspace.tree) as tree:
            settings = settings_if_sound(workspace, tree, CONFIG_NAME) or workspace.settings
            baseline = read_commit_baseline(workspace, tree, settings)
    except NoVerdictError:
        return None
    git = GitState(head=base, tips=began_in.tips, moves=now.moves, repository=now.repository)
    return Earlier(comparison=_comparison(checkout, baseline, interim), git=git)


def _comparison(checkout: Checkout, baseline: Baseline, interim: Sequence[str]) -> Comparison:
    return Comparison(
        baseline=baseline,
        interim=tuple(filter(None, map(checkout.session.state.load, interim))),
        config_gone=checkout.config_gone,
        vanished=vanished_paths(baseline.settings, checkout.workspace.tree),
    )
