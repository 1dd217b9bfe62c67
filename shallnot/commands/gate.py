"""`shallnot gate`."""

import argparse
from collections.abc import Sequence

from shallnot.commands.console import write_warnings
from shallnot.commands.judging import Judging, Runs, judging_parser, run_judging
from shallnot.commands.references import requirements_named
from shallnot.gate.pipeline import GateRun, run_gate
from shallnot.gate.plan import tests_of, whole_suite
from shallnot.model.base import NoVerdictError
lazy from shallnot.hook.runs import GateRecorder


def main(arguments: Sequence[str], directory: str) -> int:
    parser = judging_parser("gate", "Run the test commands, then judge the results that they wrote.")
    parser.add_argument("refs", nargs="*", metavar="REF", help="run only these requirements' tests")
    parser.add_argument(
        "--as-hook", action="store_true", help="leave out the commands that the hook leaves to CI"
    )
    return run_judging(parser, arguments, directory, _run, Runs.EVERYTHING)


def _run(flags: argparse.Namespace, judging: Judging) -> GateRun:
    workspace = judging.workspace
    held_to = workspace.for_the_hook() if flags.as_hook else workspace
    if flags.refs and judging.comparison:
        raise NoVerdictError("--since needs the whole suite; name no requirement, or leave it out")
    if flags.refs:
        only = {requirement.id for requirement in requirements_named(flags.refs, workspace.inventory)}
        return run_gate(workspace, lambda _: tests_of(held_to, only), held_to=held_to, only=only)
    recorder = GateRecorder.if_of_use(held_to)
    run = run_gate(
        workspace,
        lambda _: [whole_suite(held_to)],
        judging.comparison,
        follow_ups=judging.follow_ups,
        held_to=held_to,
    )
    flaky = recorder.record(run) if recorder else ()
    write_warnings(
        f"flaky_test: {label} failed, and then passed on the same files" for label in sorted(flaky)
    )
    return run
