"""The hook's plan for a turn that changed more than prose, and what it makes of the report."""

import tempfile
from collections.abc import Collection
from typing import IO

from attrs import evolve

from shallnot.gate.execute import DeadlineError
from shallnot.gate.history import History
from shallnot.gate.pipeline import judge_without_tests, run_gate
from shallnot.gate.plan import Plan, Reuse, existing_results, whole_suite
from shallnot.gate.shell import tail_of
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections
from shallnot.hook.checkout import Checkout
from shallnot.hook.records import Examination, Scope
from shallnot.judge.policy import weakenings
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Comparison
from shallnot.model.report import Coverage, Report
from shallnot.model.settings import Settings
from shallnot.model.text import plural


def gate_turn(
    checkout: Checkout,
    comparison: Comparison | None,
    edited: Collection[str],
    fresh_ids: Collection[str] = (),
    *,
    holds_earlier: bool = True,
) -> tuple[Examination, Report]:
    """`edited` are the files that results must be newer than. Findings on `fresh_ids` are told first."""
    workspace = held_to = checkout.workspace
    earlier_commands = None
    if comparison and holds_earlier:
        held_to, earlier_commands = _stricter(workspace, comparison)
    found = Examination(scope=Scope.WORK, advisory=held_to.settings.advisory)
    inventory = workspace.inventory
    if not (inventory.requirements or inventory.faults or (comparison and comparison.baseline.requirements)):
        found = evolve(found, objections=(objections.NO_REQUIREMENT,))
        return found, judge_without_tests(workspace, comparison)
    with tempfile.TemporaryFile() as output:
        try:
            report, failures = _run(checkout, held_to, comparison, earlier_commands, edited, output)
        except (DeadlineError, TimeoutError) as error:
            objection = objections.overdue(error, tail_of(output))
        except NoVerdictError as error:
            objection = objections.no_verdict(error, tail_of(output))
        else:
            if not failures:
                return evolve(found, pass_summary=_pass_summary(report)), report
            brief = objections.Brief(report, held_to.plugins, tail_of(output))
            return evolve(found, objections=tuple(brief.failures(first=fresh_ids))), report
    return evolve(found, objections=(objection,)), judge_without_tests(workspace, comparison)


def _stricter(workspace: Workspace, comparison: Comparison) -> tuple[Workspace, Settings | None]:
    """Undoes what the turn weakened in the config. Also gives the earlier settings, if their commands run."""
    settings = workspace.settings
    earlier = comparison.baseline.settings
    earlier_commands = None
    for weakening in weakenings(comparison, workspace.inventory):
        settings = weakening.undo(settings)
        if weakening.needs_earlier_commands and earlier.test_commands:
            earlier_commands = earlier
    if settings != workspace.settings:
        workspace = workspace.with_settings(settings)
    return workspace, earlier_commands


def _run(
    checkout: Checkout,
    held_to: Workspace,
    comparison: Comparison | None,
    earlier_commands: Settings | None,
    edited: Collection[str],
    output: IO[bytes],
) -> tuple[Report, bool]:
    session = checkout.session
    history = History(held_to, session.state)
    digest = checkout.snapshot.digest
    with history.locked(session.deadline):
        passed = history.passing_evidence(digest)

        def planner(workspace: Workspace) -> Plan:
            if passed and not earlier_commands:
                return [Reuse(evidence=passed)]
            return _plan(workspace, earlier_commands, edited)

        run = run_gate(
            checkout.workspace, planner, comparison, held_to=held_to, output=output, deadline=session.deadline
        )
        failures = bool(objections.failing_findings(run.report))
        if held_to.settings.test_commands and not failures and not passed:
            history.remember_pass(digest, run.evidence)
    return run.report, failures


def _plan(workspace: Workspace, earlier_commands: Settings | None, edited: Collection[str]) -> Plan:
    has_commands = bool(workspace.settings.test_commands)
    if earlier_commands:
        earlier_suite = whole_suite(workspace.with_settings(earlier_commands))
        # Mending a command that no longer works is honest, but dropping it for none is not.
        if not has_commands:
            return [earlier_suite]
        return [evolve(earlier_suite, supplementary=True), whole_suite(workspace)]
    if has_commands:
        return [whole_suite(workspace)]
    return [evolve(existing_results(workspace), newer_than=edited)]


def _pass_summary(report: Report) -> str:
    summary = report.summary
    testable = summary.in_focus - summary.coverage[Coverage.NON_TESTABLE]
    text = f"{summary.coverage[Coverage.COVERED]} of {plural(testable, 'requirement')} covered"
    if summary.debt_left:
        text += f", with {plural(summary.debt_left, 'finding')} of known debt"
    return text
