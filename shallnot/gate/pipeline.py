"""From a workspace and a plan to a report."""

import sys
from collections.abc import Callable, Collection, Sequence

from attrs import evolve, frozen

from shallnot.gate.execute import Executor
from shallnot.gate.plan import Plan
from shallnot.gate.workspace import Workspace
from shallnot.judge.verdict import judge
from shallnot.model.evidence import Evidence
from shallnot.model.findings import DebtEntry
from shallnot.model.report import Report
from shallnot.reading.inventory import require_whole
lazy from shallnot.gate.shell import Output
lazy from shallnot.model.baseline import Comparison

type Planner = Callable[[Workspace], Plan]
#: Adds to the evidence of the plan, as a replay does.
type FollowUp = Callable[[Evidence], Evidence]


@frozen(kw_only=True)
class GateRun:
    """A report, and the evidence behind it."""

    report: Report
    evidence: Evidence


def run_gate(
    workspace: Workspace,
    planner: Planner,
    comparison: Comparison | None = None,
    *,
    follow_ups: Sequence[FollowUp] = (),
    only: Collection[str] | None = None,
    held_to: Workspace | None = None,
    paid_debt: Collection[DebtEntry] = (),
    output: Output | None = None,
    deadline: float | None = None,
) -> GateRun:
    """Reads, runs and judges.

    `held_to` is the same project under stricter settings, if those apply. The entries in `paid_debt` excuse
    nothing, though the debt file still lists them. If the plan runs only some tests, `only` has the IDs of
    the requirements to judge.
    """
    held_to = held_to or workspace
    # Before the tests run: a bad spec is refused at once, and no test can edit what it is judged by.
    inventory = workspace.inventory
    demands = require_whole(held_to.inventory)
    if paid_debt:
        demands = evolve(demands, debt=tuple(entry for entry in demands.debt if entry not in paid_debt))
    evidence = Executor(held_to, output or sys.stderr.buffer, deadline).execute(planner(held_to))
    if held_to.settings.left_to_ci:
        files = {test.file for test in demands.tests}
        evidence = evolve(evidence, left_to_ci=frozenset(filter(held_to.leaves_to_ci, files)))
    if only is not None:
        evidence = evolve(evidence, only=frozenset(only))
    for follow_up in follow_ups:
        evidence = follow_up(evidence)
    return GateRun(report=judge(inventory, evidence, comparison, demands), evidence=evidence)


def judge_without_tests(workspace: Workspace, comparison: Comparison | None = None) -> Report:
    """Judges what needs no results: the specs, and the changes."""
    return judge(workspace.inventory, None, comparison)
