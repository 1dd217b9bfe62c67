"""What `gate` and the hook tell each other of their runs, so that a turn runs the suite once."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Self

from attrs import evolve

from shallnot.files.state import StateFolder, name_for
from shallnot.gate.history import History, Track
from shallnot.gate.pipeline import GateRun
from shallnot.gate.workspace import Workspace
from shallnot.hook.snapshot import Snapshot, changed_paths, take_snapshot
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, DebtEntry
from shallnot.model.results import FAILING, Outcome
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.text import printable

# Shells, terminals and agents' tools set these for their own ends. Any other variable may change
# what tests do.
_HARMLESS = (
    *("_", "PWD", "OLDPWD", "SHLVL", "SHELL", "TERM*", "COLORTERM", "*_COLOR", "COLUMNS", "LINES", "PS1"),
    *("*PAGER", "*EDITOR", "GIT_TERMINAL_PROMPT", "LANG", "LC_*", "AI_AGENT", "SHALLNOT_HOOK_*", "OTEL_*"),
    *("COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath"),
)


class GateRecorder:
    """Keeps a run of `gate` for the hook and for `status`. Make it before the tests start."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._history = History(workspace, StateFolder())
        self._before = take_snapshot(workspace.tree, workspace.settings)

    @classmethod
    def if_of_use(cls, workspace: Workspace) -> Self | None:
        """In CI, nothing comes after the run that could use it."""
        if workspace.settings.config == CONFIG_NAME and not os.environ.get("CI"):
            return cls(workspace)
        return None

    def record(self, run: GateRun, written: Collection[str] = ()) -> frozenset[str]:
        """Gives the labels of the cases that have both failed and passed on these files.

        `written` are the files that shallnot itself has changed since the run.
        """
        workspace, history = self._workspace, self._history
        after = take_snapshot(workspace.tree, workspace.settings)
        is_settled = edited_between(self._before, after, workspace) <= history.test_outputs().union(written)
        digest = after.digest if is_settled else ""
        history.remember_run(digest, run.evidence, _environment(workspace))
        return follow(history, self._before.digest, digest, run).flaky


def agents_run(workspaces: Iterable[Workspace], state: StateFolder, snapshot: Snapshot) -> Evidence | None:
    """The last run of `gate`, if it ran the commands of one of these on the same files, and passed."""
    for workspace in workspaces:
        history = History(workspace, state)
        if history.track().tree_digest != snapshot.digest or (last := history.last_run()) is None:
            return None
        if last.environment is None or last.tree_digest != snapshot.digest:
            return None
        if not _is_green(last.evidence, workspace.inventory.debt):
            return None
        if last.terms == history.terms() and _is_like_ours(last.environment, workspace):
            return last.evidence
    return None


def follow(history: History, digest_before: str, digest_after: str, run: GateRun) -> Track:
    """Notes what a run of the whole suite showed."""
    track = history.track()
    if track.tree_digest != digest_before:
        track = Track(need_the_others=track.need_the_others)
    cases = [*results.cases for results in run.evidence.results]
    failed = {case.label for case in cases if case.outcome in FAILING}
    passed = {case.label for case in cases if case.outcome is Outcome.PASSED} - failed
    track = evolve(
        track,
        seconds=run.evidence.seconds,
        tree_digest=digest_after,
        failed=track.failed | failed,
        flaky=track.flaky | (track.failed & passed),
        failing_files=failing_files(run),
        need_the_others=track.need_the_others | (track.failed_early & passed),
    )
    history.remember_track(track)
    return track


def failing_files(run: GateRun) -> frozenset[str]:
    tests = [finding.test.id for finding in run.report.shown if finding.blocking and finding.test]
    files = {test.file for test in tests if test}
    files.update(test.source_file for row in run.report.rows for test in row.tests if test.outcome in FAILING)
    return frozenset(filter(None, files))


def edited_between(before: Snapshot, after: Snapshot, workspace: Workspace) -> frozenset[str]:
    """A new file counts only if it may be code or a spec, as tests leave many others behind."""
    changed = changed_paths(before, after, workspace.tree)
    code = tuple(*extractor.suffixes for extractor in workspace.plugins.extractors)
    return frozenset(path for path in changed if path in before.files or path.endswith((*code, ".md")))


def _is_green(evidence: Evidence, debt: Iterable[DebtEntry]) -> bool:
    """A failure may be the agent's sandbox, so the hook sees that for itself, unless it is known debt."""
    if any(results.errors for results in evidence.results):
        return False
    failures = [
        *((results.path, case) for case in results.cases if case.outcome in FAILING)
        for results in evidence.results
    ]
    owed = {entry.test for entry in debt if entry.category is Category.FAILING_TEST}
    if any(case.stops_others or printable(case.label) not in owed for _, case in failures):
        return False
    red_files = {path for path, _ in failures}
    return not any(ending.code and red_files.isdisjoint(ending.files) for ending in evidence.exits)


def _environment(workspace: Workspace) -> dict[str, str]:
    """Digests, since a value may be a secret. Of PATH, only where the commands' programs are found counts."""
    words = sorted({*command.run.split() for command in workspace.settings.test_commands})
    programs = [shutil.which(word) for word in words if word.isidentifier()]
    return {name: name_for(value) for name, value in os.environ.items()} | {"PATH": name_for(programs)}


def _is_like_ours(theirs: Mapping[str, str], workspace: Workspace) -> bool:
    differing = {name for name, _ in theirs.items() ^ _environment(workspace).items()}
    harmless = [*_HARMLESS, *(*harness.variables for harness in workspace.registry.load().harnesses)]
    return all(any(fnmatchcase(name, pattern) for pattern in harmless) for name in differing)
