"""`shallnot check`."""

import argparse
from collections.abc import Sequence

from attrs import evolve

from shallnot.commands.judging import Judging, Runs, judging_parser, run_judging
from shallnot.commands.options import Parser
from shallnot.gate.pipeline import GateRun, run_gate
from shallnot.gate.plan import Plan, existing_results
from shallnot.gate.workspace import Workspace


def main(arguments: Sequence[str], directory: str) -> int:
    parser = judging_parser(
        "check", "Judge the test results that already exist. `gate` runs the tests first."
    )
    add_exit_code_flag(parser)
    return run_judging(parser, arguments, directory, judge_existing, Runs.NOTHING)


def add_exit_code_flag(parser: Parser) -> None:
    parser.add_argument(
        "--test-exit-code",
        type=int,
        default=0,
        metavar="N",
        help="how the runner exited; without it, a run that broke off can look clean",
    )


def judge_existing(flags: argparse.Namespace, judging: Judging) -> GateRun:
    def planner(workspace: Workspace) -> Plan:
        return [evolve(existing_results(workspace), exit_code=flags.test_exit_code)]

    judging.workspace.results_files.read_ahead(judging.workspace.settings.all_results)
    return run_gate(judging.workspace, planner, judging.comparison, follow_ups=judging.follow_ups)
