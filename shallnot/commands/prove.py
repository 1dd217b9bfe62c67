"""`shallnot prove`."""

import argparse
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from shallnot.commands.console import Progress, write_json, write_lines
from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.commands.references import requirements_named
from shallnot.commands.since import configure_since
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.judge.ledger import Ledger
from shallnot.judge.proofs import check_proofs
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence
from shallnot.model.proofs import Proof, ProofState
from shallnot.model.replay import Replay
from shallnot.model.specs import Status
from shallnot.plugins.registry import Registry
from shallnot.prove.choosing import changed_requirements, live_tests
from shallnot.prove.proving import prove
from shallnot.reading.inventory import require_whole


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser(
        "prove", "Break the code that each requirement's tests call, and see whether they notice."
    )
    parser.add_argument(
        "refs", nargs="*", metavar="REF", help="the requirements to prove (default: all in focus)"
    )
    parser.add_argument(
        "--since", metavar="REF", help="only those that changed, or whose tests did, since REF"
    )
    parser.add_argument("--format", choices=("terminal", "json"), default="terminal")
    add_settings_flags(parser)
    flags = parser.read(arguments)
    if flags.refs and flags.since:
        raise NoVerdictError("name requirements or pass --since, but not both")
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as unconfigured:
        workspace, identifiers = _chosen(unconfigured, flags)
        inventory = workspace.inventory
        progress = Progress()
        proofs = prove(
            workspace,
            live_tests(inventory, identifiers),
            progress=lambda done, total: progress.show(f"{done} of {total} requirements are done"),
        )
    ledger = Ledger(workspace.settings)
    check_proofs(proofs, inventory.requirements, ledger)
    refs = {requirement.id: requirement.ref for requirement in inventory.requirements}
    if flags.format == "json":
        entries = [
            {"ref": refs[proof.requirement_id], "state": proof.state, "fact": proof.fact} for proof in proofs
        ]
        write_json({"proofs": entries})
    else:
        write_lines(_lines(proofs, refs))
    return int(any(finding.blocking for finding in ledger.findings) and not workspace.settings.advisory)


def _chosen(workspace: Workspace, flags: argparse.Namespace) -> tuple[Workspace, Collection[str]]:
    if flags.since:
        since = configure_since(workspace, flags)
        workspace = since.workspace
    else:
        workspace = configure(workspace, flags)
    inventory = require_whole(workspace.inventory)
    if flags.refs:
        return workspace, {requirement.id for requirement in requirements_named(flags.refs, inventory)}
    due = {
        each.id
        for each in inventory.requirements
        if each.id in inventory.focus and each.status is Status.ACTIVE
    }
    if flags.since:
        touched = since.replay(workspace.settings, "only its touch is needed", Evidence()).replay
        due &= changed_requirements(inventory, since.comparison.baseline, touched or Replay())
    return workspace, due


def _lines(proofs: Sequence[Proof], refs: dict[str, str]) -> Iterator[str]:
    counts = Counter(proof.state for proof in proofs)
    yield "shallnot: " + ", ".join(f"{counts[state]} {state.spelled}" for state in ProofState)
    worst_first = [ProofState.DETACHED, ProofState.LOOSE, ProofState.NOT_PROVED, ProofState.PROVED]
    for proof in sorted(proofs, key=lambda proof: worst_first.index(proof.state)):
        yield f"  {refs[proof.requirement_id]}  {proof.state.spelled}: {proof.fact}"
