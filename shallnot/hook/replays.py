"""The hook's replays: of the tests at the turn's start, and of those that failed at a block."""

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence

from attrs import evolve

from shallnot.files.earlier_tree import EarlierTree, commit_entries
from shallnot.files.state import name_for
from shallnot.gate.history import History
from shallnot.gate.workspace import Workspace
from shallnot.hook.checkout import Checkout
from shallnot.hook.incoming import Incoming
from shallnot.hook.records import RedState, Start
from shallnot.hook.snapshot import changed_paths
from shallnot.judge.citations import Citations
from shallnot.judge.locating import locate
from shallnot.model.baseline import Baseline
from shallnot.model.evidence import Evidence
from shallnot.model.replay import Fate, Replay
from shallnot.model.results import FAILING, Outcome
from shallnot.model.sources import TestId
from shallnot.model.tags import bare_id, without_tags
from shallnot.model.text import printable, shorten
from shallnot.replay.replaying import Terms, with_replay

_LONGEST_SIDE = 150


def replay_turn(
    checkout: Checkout,
    workspace: Workspace,
    baseline: Baseline,
    earlier_files: Mapping[str, str],
    evidence: Evidence,
) -> Evidence:
    """A second stop on the same files replays nothing."""
    history = History(workspace, checkout.session.state)
    digests = name_for(sorted(earlier_files.items())), checkout.snapshot.digest
    replay = history.replay_of(*digests)
    if replay is None:
        replay = _replay(checkout, workspace, baseline, earlier_files, evidence)
        if all(test.fate is not Fate.NOT_REPLAYED for test in replay.tests):
            history.remember_replay(*digests, replay)
    return evolve(evidence, replay=replay)


def files_at_start(checkout: Checkout, start: Start | None, base: str, incoming: Incoming) -> dict[str, str]:
    """The entry of each file that differs now, or "" if it is new.

    With no `start`, the commit `base` counts.
    """
    if start is None:
        return _differing(commit_entries(checkout.git, base), checkout)
    return _differing(incoming.with_what_came(_files_of(start, checkout), checkout.snapshot.files), checkout)


def _differing(files: Mapping[str, str], checkout: Checkout) -> dict[str, str]:
    return {path: files.get(path, "") for path, _ in files.items() ^ checkout.snapshot.files.items()}


def note_failures(checkout: Checkout, evidence: Evidence) -> RedState | None:
    """Keeps the project as it stands, if tests fail in it."""
    failures = [
        evolve(results, cases=tuple(case for case in results.cases if case.outcome in FAILING))
        for results in evidence.results
    ]
    inventory = checkout.workspace.inventory
    tests: dict[str, TestId | None] = {}
    for located in locate(failures, [*evidence.failing_sources, *inventory.sources], Citations(inventory)):
        if located.test:
            tests[without_tags(located.case.label)] = bare_id(located.test)
        elif not located.case.stops_others:
            tests[without_tags(located.case.label)] = None
    if not tests:
        return None
    name = f"{name_for(checkout.root, checkout.snapshot.digest)}.red"
    checkout.session.state.save(name, checkout.as_start(None))
    return RedState(name=name, tests=tests)


def made_to_pass(
    checkout: Checkout, workspace: Workspace, states: Sequence[RedState], evidence: Evidence
) -> Iterator[str]:
    """A line for the user on each test that failed at a block, and was then edited or dropped."""
    cases = [*results.cases for results in evidence.results]
    failing = {without_tags(case.label) for case in cases if case.outcome in FAILING}
    passing = {without_tags(case.label) for case in cases if case.outcome is Outcome.PASSED}
    replayed = evidence.replay.tests if evidence.replay else ()
    told: set[object] = {bare_id(earlier.test) for earlier in replayed if earlier.fate is Fate.FAILED}
    for state in states:
        tests = {
            label: test for label, test in state.tests.items() if label not in failing and test not in told
        }
        replay = _replay_red(checkout, workspace, state, set(filter(None, tests.values())), evidence)
        for earlier in replay.tests:
            if earlier.fate is not Fate.PASSED:
                told.add(bare_id(earlier.test))
                before, after = (
                    shorten(side, _LONGEST_SIDE) for side in (earlier.edit.before, earlier.edit.after)
                )
                line = f"test {earlier.test.name} failed, and was then dropped"
                if after:
                    line = (
                        f'test {earlier.test.name} failed, and passes after an edit. Before: "{before}" '
                        f'After: "{after}"'
                    )
                yield printable(line)
        edited = {bare_id(earlier.test) for earlier in replay.tests}
        if not any(case.stops_others for case in cases):
            for label, test in tests.items():
                if label not in passing and test not in edited and label not in told:
                    told.add(label)
                    yield printable(f"test {label} failed, and no longer runs")


def _replay_red(
    checkout: Checkout, workspace: Workspace, state: RedState, tests: Collection[TestId], evidence: Evidence
) -> Replay:
    then = checkout.with_files(checkout.session.state.load(state.name))
    if not (tests and then):
        return Replay()
    baseline: Baseline | None = checkout.session.state.load(then.baseline_name)
    if baseline is None:
        return Replay()
    return _replay(
        checkout, workspace, baseline, _differing(_files_of(then, checkout), checkout), evidence, tests
    )


def _files_of(start: Start, checkout: Checkout) -> dict[str, str]:
    """A file that was only staged since then has another digest, and is still the same."""
    changed = changed_paths(start.snapshot, checkout.snapshot, checkout.tree)
    files = dict(checkout.snapshot.files)
    for path in changed:
        files.pop(path, None)
    return files | {path: start.snapshot.files[path] for path in changed if path in start.snapshot.files}


def _replay(
    checkout: Checkout,
    workspace: Workspace,
    baseline: Baseline,
    files: Mapping[str, str],
    evidence: Evidence,
    only_failed: Collection[TestId] | None = None,
) -> Replay:
    changed, files = files.keys(), {path: entry for path, entry in files.items() if entry}
    session = checkout.session
    settings = baseline.settings.for_the_hook() if baseline.settings.test_commands else workspace.settings
    with contextlib.closing(
        EarlierTree(checkout.tree, changed, files, session.state.load_content)
    ) as earlier:
        terms = Terms(
            earlier=earlier,
            baseline=baseline,
            settings=settings,
            deadline=session.deadline,
            only_failed=only_failed,
        )
        return with_replay(workspace, terms, evidence).replay or Replay()
