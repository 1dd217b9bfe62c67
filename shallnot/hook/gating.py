"""The hook's plan for a turn that changed more than prose, and what it makes of the report."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from attrs import evolve, frozen

from shallnot.gate.execute import DeadlineError
from shallnot.gate.history import History
from shallnot.gate.pipeline import FollowUp, GateRun, judge_without_tests, run_gate
from shallnot.gate.plan import Plan, Reuse, existing_results, whole_suite
from shallnot.gate.tail import Tail
from shallnot.gate.workspace import Workspace
from shallnot.hook import objections, replays, runs
from shallnot.hook.baselines import Earlier
from shallnot.hook.checkout import Checkout
from shallnot.hook.incoming import Incoming
from shallnot.hook.records import Examination, Scope, Turn
from shallnot.judge.policy import weakenings
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Comparison
from shallnot.model.findings import Category, DebtEntry
from shallnot.model.proofs import ProofState
from shallnot.model.report import Coverage, Report
from shallnot.model.results import Outcome
from shallnot.model.settings import Settings
from shallnot.model.text import plural, printable
from shallnot.prove.changes import SECONDS_IN_A_TURN, with_proofs

# What a step after the tests writes, such as a coverage report.
_REPORT = re.compile(
    r"(?i)(?:cov|report)[^.]*\.(?:xml|html|json|info|out|txt|css)$|\.(?:log|sarif|lcov)$"
    r"|(?:^|/)(?:\.coverage|htmlcov/|coverage/lcov)"
)


@frozen(kw_only=True)
class _Terms:
    """What a turn is held to."""

    #: The project under the stricter of the two configs.
    workspace: Workspace
    comparison: Comparison | None
    #: The earlier settings, if their commands must run too.
    earlier_commands: Settings | None = None
    follow_ups: Sequence[FollowUp] = ()


def gate_turn(
    checkout: Checkout,
    turn: Turn,
    earlier: Earlier,
    incoming: Incoming,
    edited: Collection[str],
    fresh_ids: Sequence[str],
) -> tuple[Examination, Report]:
    """`edited` are the files that results must be newer than. Findings on `fresh_ids` are told first."""
    workspace, comparison = checkout.workspace, earlier.comparison
    terms = _terms(workspace, comparison, incoming)
    if comparison and (turn.start or earlier.git):
        files = replays.files_at_start(
            checkout, turn.start, earlier.git.head if earlier.git else "", incoming
        )
        replay = partial(replays.replay_turn, checkout, terms.workspace, comparison.baseline, files)
        seconds, deadline = SECONDS_IN_A_TURN, checkout.session.deadline
        proofs = partial(with_proofs, terms.workspace, comparison.baseline, seconds, deadline)
        terms = evolve(terms, follow_ups=[replay, proofs])
    found = Examination(scope=Scope.WORK, advisory=terms.workspace.settings.advisory)
    inventory = workspace.inventory
    if not (inventory.requirements or inventory.faults or (comparison and comparison.baseline.requirements)):
        found = evolve(found, objections=(objections.NO_REQUIREMENT,))
        return found, judge_without_tests(workspace, comparison)

    with Tail() as output:
        try:
            run, unsettled = _run(checkout, terms, edited, output)
        except (DeadlineError, TimeoutError) as error:
            objection = objections.overdue(error, output.end())
        except NoVerdictError as error:
            objection = objections.no_verdict(error, output.end())
        else:
            report = run.report
            edited_to_pass = tuple(
                replays.made_to_pass(checkout, terms.workspace, turn.red_states, run.evidence)
            )
            found = evolve(found, receipt=edited_to_pass, weakened=bool(edited_to_pass))
            brief = objections.Brief(report, terms.workspace.plugins, output.end(), inventory.debt)
            not_proved = sum(proof.state is ProofState.NOT_PROVED for proof in report.proofs)
            found = evolve(
                found,
                objections=tuple(brief.loose_tests()),
                not_proved=not_proved,
                warnings=_flaky_lines(checkout),
            )
            if not objections.failing_findings(report):
                return evolve(found, pass_summary=_pass_summary(report), unsettled=unsettled), report
            red = replays.note_failures(checkout, run.evidence)
            return evolve(found, objections=(*brief.failures(fresh_ids), *found.objections), red=red), report
    return evolve(found, objections=(objection,)), judge_without_tests(workspace, comparison)


def _terms(workspace: Workspace, comparison: Comparison | None, incoming: Incoming) -> _Terms:
    """Undoes what the turn itself weakened in the config."""
    if comparison is None:
        return _Terms(workspace=workspace.for_the_hook(), comparison=None)
    settings = workspace.settings
    earlier = comparison.baseline.settings
    earlier_commands = None
    for weakening in weakenings(comparison, workspace.inventory):
        if not incoming.brought_policy(weakening.change):
            settings = weakening.undo(settings)
            if weakening.needs_earlier_commands and earlier.test_commands:
                earlier_commands = earlier.for_the_hook()
    if settings != workspace.settings:
        workspace = workspace.with_settings(settings)
    return _Terms(
        workspace=workspace.for_the_hook(), comparison=comparison, earlier_commands=earlier_commands
    )


def _run(
    checkout: Checkout, terms: _Terms, edited: Collection[str], output: Tail
) -> tuple[GateRun, frozenset[str]]:
    """Gives the run, and the files that changed during a run that passed."""
    session, snapshot = checkout.session, checkout.snapshot
    history = History(terms.workspace, session.state)
    with history.locked(session.deadline):
        passed = None
        if not terms.earlier_commands:
            passed = history.passing_evidence(snapshot.digest)
            passed = passed or runs.agents_run((terms.workspace, checkout.workspace), session.state, snapshot)

        def planner(_: Workspace) -> Plan:
            if passed:
                return [Reuse(evidence=passed)]
            return _plan(
                terms, [path for path in edited if not (path in snapshot.untracked and _REPORT.search(path))]
            )

        run = run_gate(
            checkout.workspace,
            planner,
            terms.comparison,
            follow_ups=terms.follow_ups,
            held_to=terms.workspace,
            paid_debt=history.paid_debt(),
            output=output,
            deadline=session.deadline,
        )
        history.remember_paid(_seen_paid(run, checkout.workspace.inventory.debt))
        unsettled: frozenset[str] = frozenset()
        if terms.workspace.settings.test_commands and not passed:
            unsettled = _remember(run, checkout, history)
    return run, unsettled


def _remember(run: GateRun, checkout: Checkout, history: History) -> frozenset[str]:
    before, after = checkout.snapshot, checkout.later.snapshot
    unsettled = runs.edited_between(before, after, checkout.workspace) - history.test_outputs()
    digest = "" if unsettled else after.digest
    history.remember_run(digest, run.evidence)
    runs.follow(history, before.digest, digest, run)
    if objections.failing_findings(run.report):
        return frozenset()
    if not unsettled:
        history.remember_pass(before.digest, run.evidence)
    return unsettled


def _flaky_lines(checkout: Checkout) -> tuple[str, ...]:
    track = checkout.history.track()
    if track.tree_digest != checkout.later.snapshot.digest:
        return ()
    return tuple(
        printable(f"flaky_test: {label} failed, and then passed on the same files")
        for label in sorted(track.flaky)
    )


def _plan(terms: _Terms, edited: Collection[str]) -> Plan:
    workspace = terms.workspace
    has_commands = bool(workspace.settings.test_commands or workspace.settings.left_to_ci)
    if terms.earlier_commands:
        earlier_suite = whole_suite(workspace.with_settings(terms.earlier_commands))
        # Mending a command that no longer works is honest, but dropping it for none is not.
        if not has_commands:
            return [earlier_suite]
        return [evolve(earlier_suite, supplementary=True), whole_suite(workspace)]
    if has_commands:
        return [whole_suite(workspace)]
    return [evolve(existing_results(workspace), newer_than=edited)]


def _seen_paid(run: GateRun, debt: Collection[DebtEntry]) -> list[DebtEntry]:
    """An entry that stands for nothing now is not paid by that alone: its test may just not have run."""
    if not debt:
        return []
    unused = set(debt) - {*finding.debt_entries for finding in run.report.findings}
    covered = {row.requirement.id for row in run.report.rows if row.coverage is Coverage.COVERED}
    cases = [*results.cases for results in run.evidence.results]
    passed = {printable(case.label) for case in cases if case.outcome is Outcome.PASSED and not case.flaky}
    paid = []
    for entry in unused:
        if entry.category is Category.FAILING_TEST:
            if entry.test in passed:
                paid.append(entry)
        elif entry.requirement in covered:
            paid.append(entry)
    return paid


def _pass_summary(report: Report) -> str:
    summary = report.summary
    text = f"{summary.coverage[Coverage.COVERED]} of {plural(summary.due, 'requirement')} covered"
    if left_to_ci := summary.coverage[Coverage.CHECKED_IN_CI]:
        text += f", and {left_to_ci} checked in CI"
    if summary.debt_left:
        text += f", with {plural(summary.debt_left, 'finding')} of known debt"
    return text
