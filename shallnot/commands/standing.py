"""How a project stands by its last run, for the commands that run no test."""

import argparse
import contextlib
import posixpath
from collections.abc import Iterator
from enum import StrEnum

from attrs import evolve, frozen

from shallnot.commands.options import config_path, configure
from shallnot.files.tree import DiskTree
from shallnot.gate.pipeline import run_gate
from shallnot.gate.plan import Plan, Reuse, existing_results
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.report import Coverage, Report, RequirementRow
from shallnot.model.settings import CONFIG_NAME
from shallnot.plugins.registry import Registry
from shallnot.reading.inventory import require_whole
lazy from shallnot.files.state import StateFolder
lazy from shallnot.gate.freshness import last_edit
lazy from shallnot.gate.history import History
lazy from shallnot.hook.snapshot import Snapshot, take_snapshot


class Fit(StrEnum):
    """Whether the last run's results still speak for the files."""

    CURRENT = "current"
    OUTDATED = "outdated"
    NONE = "none"

    @property
    def sentence(self) -> str:
        if self is Fit.NONE:
            return "No test run is known."
        return (
            "The last run fits the files."
            if self is Fit.CURRENT
            else "Files have changed since the last run."
        )


@frozen(kw_only=True)
class Standing:
    workspace: Workspace
    report: Report
    fit: Fit


#: What `status` counts, and `list --state` takes.
STATES = ("covered", "open", "planned", "owed", "checked_in_ci", "non_testable")


def state_of(row: RequirementRow) -> str:
    if row.is_owed:
        return "owed"
    if row.coverage in (Coverage.COVERED, Coverage.PLANNED, Coverage.CHECKED_IN_CI, Coverage.NON_TESTABLE):
        return row.coverage
    return "open"


@contextlib.contextmanager
def open_standing(directory: str, flags: argparse.Namespace) -> Iterator[Standing]:
    """Paths start at the config's folder, as those of the stored runs do."""
    path = config_path(flags, DiskTree(directory))
    if path and flags.config is None:
        directory = posixpath.join(directory, posixpath.dirname(path))
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as unconfigured:
        yield standing_of(configure(unconfigured, flags))


def standing_of(workspace: Workspace) -> Standing:
    require_whole(workspace.inventory)
    snapshot = take_snapshot(workspace.tree, workspace.settings)
    last = History(workspace, StateFolder()).last_run() if workspace.settings.config == CONFIG_NAME else None
    if last is None:
        with contextlib.suppress(NoVerdictError):
            # A run that shallnot did not start is known only by the files that it wrote.
            return _from_results(workspace, snapshot)
        return Standing(workspace=workspace, report=_judged(workspace, []), fit=Fit.NONE)
    fit = Fit.CURRENT if last.tree_digest == snapshot.digest else Fit.OUTDATED
    proofs = last.evidence.proofs if fit is Fit.CURRENT else ()
    held_to = workspace.for_the_hook() if last.evidence.left_to_ci else workspace
    run = run_gate(
        workspace,
        lambda _: [Reuse(evidence=last.evidence)],
        follow_ups=[lambda evidence: evolve(evidence, proofs=proofs)],
        held_to=held_to,
    )
    return Standing(workspace=workspace, report=run.report, fit=fit)


def _from_results(workspace: Workspace, snapshot: Snapshot) -> Standing:
    report = _judged(workspace, [existing_results(workspace)])
    edited_at, _ = last_edit(workspace.tree, snapshot.files)
    is_current = all((workspace.tree.stamp(path) or (0,))[0] >= edited_at for path in report.results_files)
    return Standing(workspace=workspace, report=report, fit=Fit.CURRENT if is_current else Fit.OUTDATED)


def _judged(workspace: Workspace, plan: Plan) -> Report:
    return run_gate(workspace, lambda _: plan).report
