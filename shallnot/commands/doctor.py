"""`shallnot doctor`."""

import argparse
import platform
import posixpath
from collections.abc import Iterable, Iterator, Sequence

from shallnot import __version__
from shallnot.commands.console import write_lines
from shallnot.commands.options import Parser, config_path, configure
from shallnot.doctor.commands import check_commands
from shallnot.doctor.config import check_config, check_inventory
from shallnot.doctor.hooks import check_hooks
from shallnot.doctor.plugins import check_plugins
from shallnot.doctor.remarks import Health, Remark, fault, guarded
from shallnot.doctor.results import check_results
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME
from shallnot.model.text import plural
from shallnot.plugins.registry import Registry

type _Section = tuple[str, Iterable[Remark]]


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser(
        "doctor",
        "Check the plugins, the config, the specs, the results files and the hooks, and say how to mend each "
        "fault. It runs each hook command once, and loads the tests but runs none. "
        "Exits 1 if there is a fault.",
    )
    parser.add_argument(
        "--config", metavar="FILE", help="the config file (default: the nearest shallnot.yaml)"
    )
    parser.add_list("--results", "PATH", "explain these results files, in place of the config's")
    parser.set_defaults(no_config=False)
    flags = parser.read(arguments)
    lines = [f"shallnot {__version__} on Python {platform.python_version()}"]
    with open_workspace(directory, Registry(), cached=False) as workspace:
        sections = [(title, list(guarded(checks))) for title, checks in _sections(workspace, flags)]
    faults = [remark for _, remarks in sections for remark in remarks if remark.health is Health.FAULT]
    sections = [
        (title, [remark for remark in remarks if remark not in faults]) for title, remarks in sections
    ]
    for title, remarks in [("FAULTS", faults), *sections]:
        if remarks:
            lines += ["", title, *(*_lines(remark) for remark in remarks)]
    write_lines([*lines, "", f"{plural(len(faults), 'fault')} to mend." if faults else "No faults."])
    return int(bool(faults))


def _sections(workspace: Workspace, flags: argparse.Namespace) -> Iterator[_Section]:
    remarks = list(guarded(check_plugins(workspace.registry)))
    try:
        installed = workspace.registry.load()
    except NoVerdictError as error:
        # What the other checks find would rest on a part of the plugins.
        yield "PLUGINS", dict.fromkeys((*remarks, fault(error)))
        return
    yield "PLUGINS", remarks
    config = config_path(flags, workspace.tree)
    root = posixpath.dirname(config or "") or "."
    try:
        workspace = configure(workspace, flags)
        results_files = workspace.results_files
    except NoVerdictError as error:
        yield "CONFIG", [fault(error)]
    else:
        if config:
            yield "CONFIG", check_config(workspace, root, installed)
            yield "SPECS", check_inventory(workspace)
            yield "TEST COMMANDS", check_commands(workspace)
        elif not flags.results:
            yield "CONFIG", [fault(f"there is no {CONFIG_NAME} here or above; run `shallnot init`")]
        patterns = workspace.settings.all_results
        yield "RESULTS", check_results(results_files, patterns, asked_for=bool(flags.results))
    if config:
        yield "HOOKS", check_hooks(installed.harnesses, workspace.tree, root)


def _lines(remark: Remark) -> Iterator[str]:
    label: str = remark.health
    for line in remark.text.split("\n"):
        yield f"  {label:<5}  {line}"
        label = ""
