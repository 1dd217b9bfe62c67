"""`shallnot init`."""

import os
from collections.abc import Iterator, Sequence

from shallnot.commands.console import write_lines
from shallnot.commands.options import Parser
from shallnot.gate.workspace import open_workspace
from shallnot.init.equip import Equipment, equipment_for
from shallnot.init.writes import carry_out
from shallnot.model.base import NoVerdictError
from shallnot.plugins.registry import Registry


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("init", "Equip a project. It keeps what is there, and a second run changes nothing.")
    parser.add_argument("--dir", metavar="FOLDER", help="the project's root (default: the working directory)")
    parser.add_argument(
        "--hooks",
        default="auto",
        metavar="auto|none|a,b",
        help="the harnesses to hook (default: auto, the usual one and those that the project shows signs of)",
    )
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if a file would change")
    flags = parser.read(arguments)
    with open_workspace(_root(directory, flags.dir), Registry(), cached=False) as workspace:
        equipment = equipment_for(workspace, flags.hooks)
    if flags.check and equipment.writes:
        write_lines(
            [*_table(equipment, "would create", "would update"), "", "Run `shallnot init` to write them."]
        )
        return 1
    carry_out(workspace.tree, equipment.writes)
    write_lines(_account(equipment))
    return 0


def _root(directory: str, given: str | None) -> str:
    if given is not None:
        folder = os.path.join(directory, os.path.expanduser(given))
        if not given or not os.path.isdir(folder):
            raise NoVerdictError(f"--dir: there is no folder {given!r}; make it first")
        return folder
    # There, a project's settings are the user's own, and its config would claim every folder below.
    is_home = os.path.realpath(directory) == os.path.realpath(os.path.expanduser("~"))
    if is_home and not os.path.exists(os.path.join(directory, ".git")):
        raise NoVerdictError("this is your home folder; run `shallnot init` in a project, or pass --dir")
    return directory


def _account(equipment: Equipment) -> Iterator[str]:
    if equipment.writes:
        yield from _table(equipment, "created", "updated")
    else:
        yield "Nothing to change: the project is equipped."
    if equipment.steps:
        yield from ("", "Next:")
    for step in equipment.steps:
        yield from (f"  - {line}" for line in step.split("\n"))


def _table(equipment: Equipment, for_new: str, for_old: str) -> Iterator[str]:
    width = max(len(write.path) for write in equipment.writes)
    for write in sorted(equipment.writes, key=lambda write: write.path):
        action = for_new if write.is_new else for_old
        yield f"{action}  {write.path:<{width}}  {', '.join(write.purposes)}"
