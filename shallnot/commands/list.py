"""`shallnot list`."""

import argparse
from collections.abc import Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from shallnot.commands.console import wants_colour, write_out, write_warnings
from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.commands.outputs import choose_reporter
from shallnot.commands.standing import STATES, standing_of, state_of
from shallnot.gate.pipeline import judge_without_tests
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.inventory import Inventory
from shallnot.model.report import View
from shallnot.model.specs import Requirement
from shallnot.plugins.registry import Registry
from shallnot.reading.inventory import require_whole


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("list", "Print every requirement's reference, place and statement. Needs no results.")
    add_settings_flags(parser, only_for_requirements=True)
    parser.add_argument("--format", default="terminal", help="terminal or json")
    parser.add_argument(
        "--state", action="extend", nargs="+", choices=STATES, help="only those in these states"
    )
    parser.add_list("--spec", "PATH", "only those in these files or folders")
    parser.add_list("--id", "GLOB", "only those with these IDs")
    parser.add_list("--matching", "WORD", "only those whose text holds all these words")
    flags = parser.read(arguments)
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as workspace:
        configured = configure(workspace, flags)
        workspace = workspace.with_settings(evolve(configured.settings, tests=()))
        render = choose_reporter(workspace.plugins, flags.format).render_list
        if render is None:
            raise NoVerdictError(f"`list` has no {flags.format} form; use --format terminal or json")
        inventory = _filtered(require_whole(workspace.inventory), flags, configured)
    # What could not be read is missing from the list, and must not be so in silence.
    findings = judge_without_tests(workspace).shown
    write_warnings(f"{finding.category}: {finding.location}: {finding.message}" for finding in findings)
    write_out(render(inventory, View(colour=wants_colour())))
    return 0


def _filtered(inventory: Inventory, flags: argparse.Namespace, workspace: Workspace) -> Inventory:
    in_state = None
    if flags.state:
        rows = standing_of(workspace).report.rows
        in_state = {row.requirement.id for row in rows if row.in_focus and state_of(row) in flags.state}

    def is_wanted(requirement: Requirement) -> bool:
        file, text = requirement.location.file, requirement.text.casefold()
        if flags.spec and not any(workspace.tree.is_within(file, path) for path in flags.spec):
            return False
        if flags.id and not any(fnmatchcase(requirement.id, glob.partition("~")[0]) for glob in flags.id):
            return False
        is_in_state = in_state is None or requirement.id in in_state
        return is_in_state and all(word.casefold() in text for word in flags.matching or ())

    requirements, proposed = (
        tuple(filter(is_wanted, each)) for each in (inventory.requirements, inventory.proposed)
    )
    return evolve(inventory, requirements=requirements, proposed=proposed)
