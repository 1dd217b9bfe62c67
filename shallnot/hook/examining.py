"""Finds out what a turn that changed files did, and checks it as far as that calls for."""

from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections
from shallnot.hook.baselines import earlier_state
from shallnot.hook.checkout import Checkout
from shallnot.hook.gating import gate_turn
from shallnot.hook.incoming import Incoming
from shallnot.hook.prose import needs_tests
from shallnot.hook.records import Examination, Scope, Turn
from shallnot.hook.snapshot import changed_paths, is_document
from shallnot.hook.warnings import with_warnings
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.findings import CHANGES, Category, Change
from shallnot.model.inventory import Inventory
from shallnot.model.report import Report
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import references_of


def examine(checkout: Checkout, turn: Turn) -> Examination:
    start = turn.start
    edited: Collection[str] = checkout.snapshot.files
    if start:
        edited = changed_paths(start.snapshot, checkout.snapshot, checkout.tree)
    try:
        return _examine(checkout, turn, edited)
    except NoVerdictError as error:
        if not edited:
            return Examination(scope=Scope.NOTHING)
        advisory = bool(start and start.settings and start.settings.advisory)
        failure = objections.no_verdict(error)
        return Examination(scope=Scope.WORK, objections=(failure,), advisory=advisory, unreadable=True)


def _examine(checkout: Checkout, turn: Turn, edited: Collection[str]) -> Examination:
    workspace = checkout.workspace
    inventory = workspace.inventory
    earlier = earlier_state(checkout, turn, edited)
    comparison = earlier.comparison
    baseline = comparison.baseline if comparison else Baseline(settings=workspace.settings)
    incoming = Incoming(checkout, earlier.git)
    fresh = [item for item in _newly_demanded(baseline, inventory) if item.location.file in edited]
    specs = {*inventory.spec_files, *baseline.spec_files}
    roots = (*inventory.test_roots, *baseline.settings.tests)

    is_no_project = checkout.config_gone and incoming.brought_policy(Change(before="", after=""))
    if not edited or is_no_project:
        found, report = Examination(scope=Scope.NOTHING), judge_without_tests(workspace, comparison)
    elif turn.start is None or needs_tests(checkout, edited, specs, roots):
        others = [path for path in edited if path not in specs]
        code = [path for path in others if not is_document(path)] or others
        found, report = gate_turn(checkout, comparison, incoming, code, {item.id for item in fresh})
    else:
        report = judge_without_tests(workspace, comparison)
        found = _examine_prose(workspace, report, fresh, specs_edited=not specs.isdisjoint(edited))

    found = _with_changes(evolve(found, notes=earlier.notes), report, incoming, baseline)
    if comparison is None:
        return found
    return with_warnings(found, report, baseline, checkout.history.known_warnings())


def _newly_demanded(baseline: Baseline, inventory: Inventory) -> list[Requirement]:
    def demanded(side: Baseline | Inventory) -> list[Requirement]:
        return [item for item in side.requirements if item.status is Status.ACTIVE and item.id in side.focus]

    known = {requirement.ref for requirement in demanded(baseline)}
    return [requirement for requirement in demanded(inventory) if requirement.ref not in known]


def _examine_prose(
    workspace: Workspace, report: Report, fresh: Sequence[Requirement], *, specs_edited: bool
) -> Examination:
    brief = objections.Brief(report, workspace.plugins)
    found = []
    if fresh:
        cited = {*references_of(test) for test in workspace.inventory.tests}
        found += [brief.unbuilt(item) for item in fresh if (item.id, item.revision) not in cited]
    if specs_edited:
        found += brief.failures()
    return Examination(scope=Scope.PROSE, objections=tuple(found), advisory=workspace.settings.advisory)


def _with_changes(found: Examination, report: Report, incoming: Incoming, earlier: Baseline) -> Examination:
    changes = [finding for finding in report.shown if finding.category in CHANGES]
    own = [change for change in changes if not incoming.brought(change)]
    receipt = [objections.receipt_line(change) for change in own]
    receipt += [
        f"came in through git: {objections.receipt_line(change)}"
        for change in filter(incoming.brought, changes)
    ]
    blocking = [change for change in own if change.blocking and not earlier.settings.advisory]
    return evolve(
        found,
        objections=(*found.objections, *map(objections.change, blocking)),
        receipt=tuple(receipt),
        weakened=any(change.category is not Category.REVISION_BUMPED for change in own),
    )
