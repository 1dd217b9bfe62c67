"""The proofs that a gate adds for what a change did."""

from attrs import evolve

from shallnot.gate.workspace import Workspace
from shallnot.model.baseline import Baseline
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, Severity
from shallnot.model.replay import Replay
from shallnot.prove.choosing import changed_requirements, passing_tests
lazy from shallnot.prove.proving import prove

#: How long the mutants may run in all.
SECONDS_IN_A_TURN = 15
SECONDS_IN_CI = 120


def with_proofs(
    workspace: Workspace, baseline: Baseline, seconds: float, deadline: float | None, evidence: Evidence
) -> Evidence:
    settings, inventory = workspace.settings, workspace.inventory
    categories = Category.DETACHED_TEST, Category.LOOSE_TEST
    if all(settings.severity_of(category) is Severity.OFF for category in categories):
        return evidence
    changed = changed_requirements(inventory, baseline, evidence.replay or Replay())
    chosen = changed and passing_tests(inventory, changed, evidence)
    if not chosen:
        return evidence
    return evolve(evidence, proofs=prove(workspace, chosen, evidence, seconds=seconds, deadline=deadline))
