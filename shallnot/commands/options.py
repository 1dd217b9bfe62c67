"""The flags that several commands share, and the settings that they make."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from attrs import evolve

from shallnot.commands.console import HelpShown, write_out
from shallnot.files.paths import rebase
from shallnot.files.tree import Tree
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.go_tool import instead_of
from shallnot.model.settings import KEYS, Key, Settings, Takes
from shallnot.model.text import did_you_mean
from shallnot.reading.config import find_config

_ARGUMENT_SHAPES: Mapping[Takes, Mapping[str, Any]] = {
    Takes.VALUES: {"action": "extend", "nargs": "+"},
    Takes.PATHS: {"action": "extend", "nargs": "+"},
    Takes.ONE_VALUE: {},
    Takes.SWITCH: {"nargs": "?", "const": "true"},
}


class Parser(argparse.ArgumentParser):
    """Raises where argparse would print and exit, so that every refusal takes the same way out."""

    def __init__(self, command: str, description: str) -> None:
        super().__init__(
            prog=f"shallnot {command}",
            description=description,
            allow_abbrev=False,
            # A fixed width keeps the help the same everywhere, and saves asking the terminal.
            formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=34, width=100),
        )

    def add_list(self, flag: str, metavar: str, help: str) -> None:
        self.add_argument(flag, action="extend", nargs="+", metavar=metavar, help=help)

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        flags, unknown = self.parse_known_args(arguments)
        self.refuse_unknown(unknown)
        return flags

    def refuse_unknown(self, unknown: list[str]) -> None:
        if unknown:
            flag = unknown[0].partition("=")[0]
            hint = instead_of(flag) or did_you_mean(flag, list(self._option_string_actions))
            self.error(f"unknown argument {unknown[0]}{hint}")

    def print_help(self, file: Any = None) -> NoReturn:
        write_out(self.format_help())
        raise HelpShown

    def error(self, message: str) -> NoReturn:
        if not message.endswith("?"):
            message += f"; see `{self.prog} --help`"
        raise NoVerdictError(message)


def add_settings_flags(parser: Parser, *, only_for_requirements: bool = False) -> None:
    """Adds the flags that choose the config, and those that override its keys."""
    parser.add_argument(
        "--config", metavar="FILE", help="the config file (default: the nearest shallnot.yaml)"
    )
    parser.add_argument("--no-config", action="store_true", help="ignore any config file")
    for name, key in KEYS.items():
        if key.flag and (key.selects_requirements or not only_for_requirements):
            shape = _ARGUMENT_SHAPES[key.takes]
            parser.add_argument(key.flag, dest=name, metavar=key.metavar or "false", help=key.help, **shape)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def config_path(flags: argparse.Namespace, tree: Tree) -> str | None:
    if flags.no_config and flags.config is not None:
        raise NoVerdictError("--config and --no-config contradict each other; pass one")
    if flags.no_config:
        return None
    if flags.config is not None:
        return rebase(flags.config)
    return find_config(tree)


def configure(workspace: Workspace, flags: argparse.Namespace) -> Workspace:
    """Gives the workspace the settings of the config file, and then of the flags."""
    if path := config_path(flags, workspace.tree):
        workspace = workspace.with_config(path)
    return workspace.with_settings(apply_flags(workspace.settings, flags))


def apply_flags(settings: Settings, flags: argparse.Namespace) -> Settings:
    """Lays the flags over the settings. All their faults come in one `NoVerdictError`."""
    changes: dict[str, Any] = {}
    faults = []
    for name, key in KEYS.items():
        given = getattr(flags, name, None)
        if given is not None:
            try:
                changes[name] = _value_of(key, given)
            except ValueError as error:
                faults.append(f"{key.flag}: {error}")
    if faults:
        raise NoVerdictError("\n".join(faults))
    if "severities" in changes:
        changes["severities"] = {**settings.severities, **changes["severities"]}
    if "exclude" in changes:
        changes["exclude_from"] = "."
    # The file's results may stand with its commands. Replacing either list leaves the other whole.
    if "test_commands" in changes:
        folder = rebase("..", settings.config) if settings.config else "."
        changes["test_commands"] = tuple(evolve(command, dir=folder) for command in changes["test_commands"])
        changes.setdefault("results", settings.all_results)
    elif "results" in changes:
        changes["test_commands"] = tuple(evolve(command, results=()) for command in settings.test_commands)
    return evolve(settings, **changes)


def _value_of(key: Key, given: Any) -> object:
    if key.takes is Takes.PATHS:
        if not all(given):
            raise ValueError("a path is empty; is a shell variable unset?")
        given = map(rebase, given)
    value = key.parse(given)
    if key.check:
        key.check(value)
    return value
