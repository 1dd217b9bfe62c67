"""What `check` and `gate` share: all but their plan."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial

from attrs import evolve

from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.commands.outputs import Outputs, add_output_flags
from shallnot.gate.pipeline import run_gate
from shallnot.gate.plan import Plan
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.plugins.registry import Registry
lazy from shallnot.commands.since import configure_since

# Freeing a large run's records one by one takes a tenth of its time, and the process ends anyway.
_until_exit: list[object] = []


def judging_parser(command: str, description: str) -> Parser:
    parser = Parser(command, description)
    add_settings_flags(parser)
    add_output_flags(parser)
    parser.add_argument(
        "--since", metavar="REF", help="also find what was weakened since this branch left REF"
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
    planner: Callable[[argparse.Namespace, Workspace], Plan],
) -> int:
    """Reads, judges and reports, and gives the exit code. A run that fails leaves no report behind."""
    flags, unknown = parser.parse_known_args(arguments)
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as workspace:
        outputs = Outputs(flags, workspace)
        try:
            parser.refuse_unknown(unknown)
            if flags.since is None:
                workspace, comparison = configure(workspace, flags), None
            else:
                workspace, comparison = configure_since(workspace, flags)
            outputs.prepare(workspace)
            run = run_gate(workspace, partial(planner, flags), comparison)
            outputs.write(evolve(run.report, commit=flags.commit))
        except BaseException:
            outputs.remove_old_reports()
            raise
    _until_exit[:] = run, workspace
    return run.report.exit_code
