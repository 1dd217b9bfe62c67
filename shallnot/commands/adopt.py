"""`shallnot adopt`."""

import posixpath
from collections.abc import Iterator, Sequence

from attrs import evolve

from shallnot.commands.console import encode, write_lines
from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.files.state import StateFolder
from shallnot.files.text import decode
from shallnot.files.tree import DiskTree, os_errors
from shallnot.files.writing import write_atomically
from shallnot.gate.history import History
from shallnot.gate.pipeline import run_gate
from shallnot.gate.plan import Plan, existing_results, whole_suite
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.hook.runs import GateRecorder
from shallnot.judge.plans import debt_without_tasks
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, DebtEntry, Finding
from shallnot.model.inventory import Inventory
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.text import plural, shorten
from shallnot.plugins.registry import Registry
from shallnot.reading.debt import updated_debt

_MOST_SHOWN = 10


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser(
        "adopt", "Run the tests, and record today's gaps as debt. Run again, it drops what is paid."
    )
    parser.add_argument("--grow", action="store_true", help="also add new gaps to an existing debt file")
    add_settings_flags(parser)
    flags = parser.read(arguments)
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as workspace:
        workspace = configure(workspace, flags)
        if not workspace.settings.config:
            raise NoVerdictError(f"debt is kept beside {CONFIG_NAME}, and there is none; run `shallnot init`")
        recorder = GateRecorder.if_of_use(workspace) if workspace.settings.test_commands else None
        run = run_gate(workspace, _plan)
    report = run.report
    blocking = [
        found for found in report.shown if found.blocking and found.category is not Category.DEBT_PAID
    ]
    _refuse_broken_run(run.evidence, blocking)

    path = report.inventory.debt_file
    before = set(report.inventory.debt)
    debt = before - report.paid
    if flags.grow or not workspace.tree.is_file(path):
        debt.update(*finding.debt_entries for finding in blocking)
        debt.update(debt_without_tasks(report.inventory))
    if debt != set(report.inventory.debt_as_written):
        write_debt(workspace.tree, report.inventory, debt)
    if recorder:
        recorder.record(run, written=[path])
    if flags.grow:
        # The user accepts again what came back after the hook had seen it paid.
        project = DiskTree(workspace.tree.on_disk(posixpath.dirname(path)))
        History(evolve(workspace, tree=project), StateFolder()).forget_paid()
    left = [found for found in blocking if not (found.debt_entries and debt.issuperset(found.debt_entries))]
    write_lines(_account(path, before, debt, left))
    return 0


def _plan(workspace: Workspace) -> Plan:
    if workspace.settings.test_commands:
        return [whole_suite(workspace)]
    return [existing_results(workspace)]


def write_debt(tree: DiskTree, inventory: Inventory, debt: set[DebtEntry]) -> None:
    path = inventory.debt_file
    text = ""
    if tree.is_file(path):
        text = decode(tree.read(path), path)
    written = dict(zip(inventory.debt_as_written, inventory.debt, strict=True))
    with os_errors(path, "written"):
        write_atomically(tree.on_disk(path), encode(updated_debt(text, written, debt)))


def _refuse_broken_run(evidence: Evidence, blocking: Sequence[Finding]) -> None:
    """Tests that a broken run left out would be recorded as gaps, and their failures dropped as paid."""
    for results in evidence.results:
        failures = [(error.suite, error.message) for error in results.errors]
        failures += [(case.label, case.message) for case in results.cases if case.stops_others]
        if failures:
            name, message = failures[0]
            raise NoVerdictError(
                f"nothing is recorded, as the failure of {name} keeps other tests from running: "
                f"{shorten(message, 300)}\nMend it first or, if the command stops at the first failure, "
                "take that option out."
            )
    for finding in blocking:
        if finding.category is Category.INCOMPLETE_RUN:
            raise NoVerdictError(f"nothing is recorded from an incomplete run: {finding.message}")


def _account(
    path: str, before: set[DebtEntry], debt: set[DebtEntry], left: Sequence[Finding]
) -> Iterator[str]:
    added, dropped = debt - before, before - debt
    yield f"{path}: {plural(len(debt), 'item')} of debt ({len(added)} added, {len(dropped)} dropped)"
    if waiting := sum(entry.until_tasks for entry in added):
        yield (
            f"Of those, {waiting} stand for features with no task list, which may be long built. "
            "They show as planned until a test cites their feature."
        )
    if added:
        yield "Commit it: what it lists no longer blocks, and any new gap does."
    if left:
        yield f"{plural(len(left), 'finding')} will still block:"
    for finding in left[:_MOST_SHOWN]:
        yield f"  {finding.category}  {finding.location}  {finding.message}"
    if len(left) > _MOST_SHOWN:
        yield "  ... `shallnot gate` lists them all"
    if any(finding.debt_entries for finding in left):
        yield "Mend them, or add the new gaps with `shallnot adopt --grow`."
