"""What `check` and `gate` share: all but their plan."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial

from attrs import evolve, frozen

from shallnot.commands.options import Parser, add_settings_flags, apply_flags, configure
from shallnot.commands.outputs import Outputs, add_output_flags
from shallnot.gate.pipeline import FollowUp, GateRun
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.plugins.registry import Registry
lazy from shallnot.commands.since import configure_since
lazy from shallnot.model.baseline import Comparison
lazy from shallnot.prove.changes import SECONDS_IN_CI, with_proofs

# Freeing a large run's records one by one takes a tenth of its time, and the process ends anyway.
_until_exit: list[object] = []


class Runs(Enum):
    """Which of the project's code a command may run."""

    NOTHING = auto()
    EARLIER_TESTS = auto()
    EVERYTHING = auto()


@frozen(kw_only=True)
class Judging:
    """What the flags say to judge."""

    workspace: Workspace
    comparison: Comparison | None = None
    follow_ups: Sequence[FollowUp] = ()


def judging_parser(command: str, description: str, *, needs_since: bool = False) -> Parser:
    parser = Parser(command, description)
    add_settings_flags(parser)
    add_output_flags(parser)
    parser.add_argument(
        "--since",
        metavar="REF",
        required=needs_since,
        help="also find what was weakened since this branch left REF",
    )
    parser.add_argument(
        "--accept-changes",
        action="extend",
        nargs="*",
        metavar="WHAT",
        help="for a reviewer: lower those findings to info, or only those of these IDs, categories or files",
    )
    parser.add_argument(
        "--accept-changes-in",
        metavar="REPORT",
        help="the same, for only the changes in this earlier JSON report",
    )
    parser.add_argument("--commit", default="", metavar="SHA", help="a label to keep in the report")
    return parser


def run_judging(
    parser: Parser,
    arguments: Sequence[str],
    directory: str,
    judge: Callable[[argparse.Namespace, Judging], GateRun],
    runs: Runs,
) -> int:
    """Reads, judges and reports, and gives the exit code. A run that fails leaves no report behind."""
    flags, unknown = parser.parse_known_args(arguments)
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as workspace:
        outputs = Outputs(flags, workspace)
        try:
            parser.refuse_unknown(unknown)
            judging = _judging(workspace, flags, runs)
            outputs.prepare(judging.workspace)
            run = judge(flags, judging)
            outputs.write(evolve(run.report, commit=flags.commit))
        except BaseException:
            outputs.remove_old_reports()
            raise
    _until_exit[:] = run, judging
    return run.report.exit_code


def _judging(workspace: Workspace, flags: argparse.Namespace, runs: Runs) -> Judging:
    if flags.since is None:
        return Judging(workspace=configure(workspace, flags))
    since = configure_since(workspace, flags)
    if runs is not Runs.EVERYTHING:
        # These name the results of other jobs, and not those that the commands write.
        flags = argparse.Namespace(**vars(flags) | {"results": None})
    running, earlier = since.workspace, apply_flags(since.earlier_config, flags)
    if getattr(flags, "as_hook", False):
        running, earlier = running.for_the_hook(), earlier.for_the_hook()
    refusal = "`check` runs no code, so use `gate` or `replay`" if runs is Runs.NOTHING else ""
    follow_ups: list[FollowUp] = [partial(evolve(since, workspace=running).replay, earlier, refusal)]
    if runs is Runs.EVERYTHING:
        follow_ups.append(partial(with_proofs, running, since.comparison.baseline, SECONDS_IN_CI, None))
    return Judging(workspace=since.workspace, comparison=since.comparison, follow_ups=follow_ups)
