"""`shallnot gate`."""

from collections.abc import Sequence

from shallnot.commands.judging import Runs, judging_parser, run_judging
from shallnot.gate.plan import whole_suite


def main(arguments: Sequence[str], directory: str) -> int:
    parser = judging_parser("gate", "Run the test commands, then judge the results that they wrote.")
    return run_judging(
        parser, arguments, directory, lambda _, workspace: [whole_suite(workspace)], Runs.EVERYTHING
    )
