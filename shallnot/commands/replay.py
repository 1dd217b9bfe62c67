"""`shallnot replay`."""

from collections.abc import Sequence

from shallnot.commands.check import add_exit_code_flag, judge_existing
from shallnot.commands.judging import Runs, judging_parser, run_judging


def main(arguments: Sequence[str], directory: str) -> int:
    parser = judging_parser(
        "replay",
        "Judge the results that already exist, as `check` does, and run the earlier versions of the tests "
        "that changed. This is for a pipeline whose tests ran in other jobs.",
        needs_since=True,
    )
    add_exit_code_flag(parser)
    return run_judging(parser, arguments, directory, judge_existing, Runs.EARLIER_TESTS)
