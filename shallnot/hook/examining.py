"""Finds out what a turn that changed files did, and checks it as far as that calls for."""

from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.gate.edits import edits_of
from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections, plans
from shallnot.hook.baselines import earlier_state
from shallnot.hook.checkout import Checkout
from shallnot.hook.early import fail_early
from shallnot.hook.gating import gate_turn
from shallnot.hook.incoming import Incoming
from shallnot.hook.prose import needs_tests
from shallnot.hook.records import Examination, Progress, Scope
from shallnot.hook.snapshot import changed_paths, is_document
from shallnot.hook.warnings import with_warnings
from shallnot.judge.plans import edits_code
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.findings import CHANGES, Category, Change, Finding, Severity
from shallnot.model.report import Report
from shallnot.model.specs import Requirement
from shallnot.model.tags import references_of


def examine(checkout: Checkout, progress: Progress, *, may_stop_early: bool = False) -> Examination:
    start = checkout.with_files(progress.turn.start)
    progress = evolve(progress, turn=evolve(progress.turn, start=start))
    edited: Collection[str] = checkout.snapshot.files
    if start:
        edited = changed_paths(start.snapshot, checkout.snapshot, checkout.tree)
    try:
        return _examine(checkout, progress, edited, may_stop_early=may_stop_early)
    except NoVerdictError as error:
        if not edited:
            return Examination(scope=Scope.NOTHING)
        advisory = bool(start and start.settings and start.settings.advisory)
        failure = objections.no_verdict(error)
        return Examination(scope=Scope.WORK, objections=(failure,), advisory=advisory, unreadable=True)


def _examine(
    checkout: Checkout, progress: Progress, edited: Collection[str], *, may_stop_early: bool
) -> Examination:
    workspace, turn = checkout.workspace, progress.turn
    inventory = workspace.inventory
    earlier = earlier_state(checkout, turn, edited)
    comparison = earlier.comparison
    if comparison and turn.start:
        comparison = evolve(comparison, edits=edits_of(workspace, edited))
    baseline = comparison.baseline if comparison else Baseline(settings=workspace.settings)
    incoming = Incoming(checkout, earlier.git)
    fresh = plans.newly_due(baseline, inventory, edited)
    specs = {*inventory.spec_files, *baseline.spec_files}
    roots = (*inventory.test_roots, *baseline.settings.tests)

    is_no_project = checkout.config_gone and incoming.brought_policy(Change(before="", after=""))
    if not (edited or turn.red_states) or is_no_project:
        found, report = Examination(scope=Scope.NOTHING), judge_without_tests(workspace, comparison)
    elif (
        turn.start is None
        or turn.red_states
        or plans.is_claimed(fresh, baseline, inventory)
        or needs_tests(checkout, edited, specs, roots)
    ):
        is_enforced = baseline.settings == workspace.settings and not workspace.settings.advisory
        if may_stop_early and is_enforced and (failed := fail_early(checkout, edited)):
            return failed
        others = [path for path in edited if path not in specs]
        code = [path for path in others if not is_document(path)] or others
        found, report = gate_turn(
            checkout,
            turn,
            evolve(earlier, comparison=comparison),
            incoming,
            code,
            [item.id for item in fresh],
        )
    else:
        report = judge_without_tests(workspace, comparison)
        found = _examine_prose(workspace, report, fresh, specs_edited=not specs.isdisjoint(edited))

    found = evolve(found, notes=earlier.notes, planned=report.summary.planned)
    found = _with_changes(found, report, incoming, baseline)
    if comparison is None:
        return found
    if comparison.edits:
        found = evolve(found, edited_features=plans.edited_folders(inventory.features, edited))
        if found.scope is Scope.WORK and edits_code(comparison, inventory):
            found = _with_unstarted(found, report, checkout, progress, edited)
    return with_warnings(found, report, baseline, checkout.history.known_warnings())


def _with_unstarted(
    found: Examination, report: Report, checkout: Checkout, progress: Progress, edited: Collection[str]
) -> Examination:
    unstarted = list(plans.unstarted_here(report.inventory, edited, progress, checkout.git))
    if not unstarted:
        return found
    brief = objections.Brief(report, checkout.workspace.plugins)
    questions = [brief.unstarted(feature, planned) for feature, planned in unstarted]
    return evolve(found, objections=(*found.objections, *questions))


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
    return Examination(
        scope=Scope.PROSE,
        objections=tuple(found),
        untested=tuple(requirement.ref for requirement in plans.untested(report.inventory)),
        advisory=workspace.settings.advisory,
    )


def _with_changes(found: Examination, report: Report, incoming: Incoming, earlier: Baseline) -> Examination:
    changes = [finding for finding in report.shown if finding.category in CHANGES]
    # Unless it is tagged, a test that could not be replayed is not worth the user's time.
    changes = [
        change
        for change in changes
        if change.category is not Category.NOT_REPLAYED or change.severity is not Severity.INFO
    ]
    own = [change for change in changes if not incoming.brought(change)]
    # Broken behaviour is worse than any edit that hides it.
    own.sort(key=lambda change: (-change.severity.rank, change.category is not Category.EARLIER_TEST_FAILS))
    receipt = [*found.receipt, *map(objections.receipt_line, own)]
    receipt += [
        f"came in through git: {objections.receipt_line(change)}"
        for change in filter(incoming.brought, changes)
    ]
    blocking = [change for change in own if change.blocking or _drops_a_failing_test(change)]
    if earlier.settings.advisory:
        blocking = []
    return evolve(
        found,
        objections=(*found.objections, *map(objections.change, blocking)),
        receipt=tuple(receipt),
        weakened=found.weakened
        or any(change.category.severity is Severity.ERROR or _drops_a_failing_test(change) for change in own),
    )


def _drops_a_failing_test(finding: Finding) -> bool:
    is_dropped = finding.change is not None and not finding.change.after
    return (
        finding.category is Category.BEHAVIOUR_CHANGED
        and finding.severity is not Severity.INFO
        and is_dropped
    )
