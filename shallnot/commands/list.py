"""`shallnot list`."""

from collections.abc import Sequence

from attrs import evolve

from shallnot.commands.console import wants_colour, write_out, write_warnings
from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.commands.outputs import choose_reporter
from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import open_workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.report import View
from shallnot.plugins.registry import Registry
from shallnot.reading.inventory import require_whole


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("list", "Print every requirement's reference, place and statement. Needs no results.")
    add_settings_flags(parser, only_for_requirements=True)
    parser.add_argument("--format", default="terminal", help="terminal or json")
    flags = parser.read(arguments)
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as workspace:
        workspace = workspace.with_settings(evolve(configure(workspace, flags).settings, tests=()))
        render = choose_reporter(workspace.plugins, flags.format).render_list
        if render is None:
            raise NoVerdictError(f"`list` has no {flags.format} form; use --format terminal or json")
        inventory = require_whole(workspace.inventory)
    # What could not be read is missing from the list, and must not be so in silence.
    findings = judge_without_tests(workspace).shown
    write_warnings(f"{finding.category}: {finding.location}: {finding.message}" for finding in findings)
    write_out(render(inventory, View(colour=wants_colour())))
    return 0
