"""Finds out what a turn that changed files did, and checks it as far as that calls for."""

from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.files.state import StateFolder
from shallnot.gate.comparing import vanished_paths
from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections
from shallnot.hook.checkout import Checkout
from shallnot.hook.gating import gate_turn
from shallnot.hook.incoming import Incoming
from shallnot.hook.records import Examination, Scope, Start, Turn
from shallnot.hook.snapshot import changed_paths, is_prose
from shallnot.judge.changes import change_key
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline, Comparison
from shallnot.model.findings import CHANGES, Category
from shallnot.model.inventory import Inventory
from shallnot.model.report import Report
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import references_of


def examine(checkout: Checkout, turn: Turn) -> Examination:
    start = turn.start
    try:
        if start is None:
            edited = [path for path in checkout.snapshot.files if not is_prose(path)]
            found, _ = gate_turn(checkout, None, edited)
            return found
        return _examine_since(start, checkout, turn.interim_baselines)
    except NoVerdictError as error:
        advisory = bool(start and start.settings and start.settings.advisory)
        failure = objections.no_verdict(error)
        return Examination(scope=Scope.WORK, objections=(failure,), advisory=advisory, unreadable=True)


def _examine_since(start: Start, checkout: Checkout, interim_names: Sequence[str]) -> Examination:
    incoming = Incoming(checkout, start.moves)
    edited = changed_paths(start.snapshot, checkout.snapshot).difference(incoming.paths)
    try:
        workspace = checkout.workspace
        inventory = workspace.inventory
    except NoVerdictError:
        if edited:
            raise
        return Examination(scope=Scope.NOTHING)
    comparison = _comparison(checkout, start, interim_names)
    earlier = comparison.baseline if comparison else Baseline(settings=workspace.settings)
    known = {requirement.ref for requirement in earlier.requirements}
    fresh = [
        item for item in inventory.requirements if item.ref not in known and item.location.file in edited
    ]
    specs = {*inventory.spec_files, *earlier.spec_files}
    roots = (*inventory.test_roots, *earlier.settings.tests)
    work = [path for path in edited if path not in specs and not _is_only_prose(workspace, path, roots)]
    config_came_in = CONFIG_NAME in incoming.paths
    if not edited or (checkout.config_gone and config_came_in):
        found, report = Examination(scope=Scope.NOTHING), judge_without_tests(workspace, comparison)
    elif work:
        fresh_ids = {requirement.id for requirement in fresh}
        found, report = gate_turn(checkout, comparison, work, fresh_ids, holds_earlier=not config_came_in)
    else:
        report = judge_without_tests(workspace, comparison)
        found = _examine_prose(workspace, report, fresh, specs_edited=not specs.isdisjoint(edited))
    return _with_changes(found, report, incoming, earlier)


def _comparison(checkout: Checkout, start: Start, interim_names: Sequence[str]) -> Comparison | None:
    state: StateFolder = checkout.session.state
    baseline: Baseline | None = state.load(start.baseline_name)
    if baseline is None and start.settings:
        baseline = Baseline(settings=start.settings)
    if baseline is None:
        return None
    return Comparison(
        baseline=baseline,
        interim=tuple(filter(None, map(state.load, interim_names))),
        config_gone=checkout.config_gone,
        vanished=vanished_paths(baseline.settings, checkout.workspace.tree),
    )


def _is_only_prose(workspace: Workspace, path: str, test_roots: Collection[str]) -> bool:
    """In a test root, prose may be a fixture. A root that is the whole project says nothing of that."""
    if not is_prose(path):
        return False
    return not any(root != "." and workspace.tree.is_within(path, root) for root in test_roots)


def _examine_prose(
    workspace: Workspace, report: Report, fresh: Sequence[Requirement], *, specs_edited: bool
) -> Examination:
    brief = objections.Brief(report, workspace.plugins)
    found = list(map(brief.unbuilt, _without_tests(fresh, workspace.inventory)))
    if specs_edited:
        found += brief.failures()
    return Examination(scope=Scope.PROSE, objections=tuple(found), advisory=workspace.settings.advisory)


def _without_tests(fresh: Sequence[Requirement], inventory: Inventory) -> list[Requirement]:
    if not fresh:
        return []
    cited = {*references_of(test) for test in inventory.tests}
    demanded = [item for item in fresh if item.status is Status.ACTIVE and item.id in inventory.focus]
    return [item for item in demanded if (item.id, item.revision) not in cited]


def _with_changes(found: Examination, report: Report, incoming: Incoming, earlier: Baseline) -> Examination:
    own, came_in = [], []
    for finding in report.shown:
        if finding.category not in CHANGES:
            continue
        if change_key(finding) in incoming.change_keys:
            came_in.append(finding)
        else:
            own.append(finding)
    receipt = [objections.receipt_line(change) for change in own]
    receipt += [f"came in through git: {objections.receipt_line(change)}" for change in came_in]
    blocking = [change for change in own if change.blocking and not earlier.settings.advisory]
    return evolve(
        found,
        objections=(*found.objections, *map(objections.change, blocking)),
        receipt=tuple(receipt),
        weakened=any(change.category is not Category.REVISION_BUMPED for change in own),
    )
