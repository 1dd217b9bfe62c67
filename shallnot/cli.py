"""The command line: chooses the command, and turns every way to end into one of three exit codes."""

import contextlib
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from shallnot import __version__
lazy from shallnot.commands.console import HelpShown, describe_error, write_error, write_out
lazy from shallnot.model.base import NoVerdictError
lazy from shallnot.model.text import did_you_mean

NO_VERDICT = 2

#: Each is a module in `shallnot.commands`, imported only when it is called.
COMMANDS = {
    "check": "judge the results that already exist",
    "gate": "run the test commands, then judge what they wrote",
    "replay": "as check, and run the earlier versions of the tests that changed",
    "prove": "show whether requirements' tests depend on the code",
    "status": "say how each feature stands, and what to do next",
    "show": "print a requirement whole, with its tests and the tag to write",
    "list": "print the requirements' references, places and statements",
    "retag": "rewrite the tags of requirements that have moved",
    "init": "equip a project: config, runner set-up, agent instructions and hooks",
    "adopt": "record today's gaps as debt, so that only new ones block",
    "concede": "end an agent's turn as not done, with the reason",
    "doctor": "check the plugins, the config, the results files and the hooks",
    "hook": "answer an agent harness (its settings call this)",
    "schema": "print a JSON Schema: report, config, spec or debt",
}


def run() -> NoReturn:
    """The process's entry point."""
    # A run is short and makes many records that all stay in use, so collecting and freeing them is waste.
    gc.disable()
    # The search for plugins would load `zipfile`, to look into the library's archive that is not there.
    sys.path[:] = filter(os.path.exists, sys.path)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    os._exit(main(sys.argv[1:], os.curdir))


def main(arguments: Sequence[str], directory: str) -> int:
    """Runs one command in a directory. Whatever goes wrong, a crash included, is exit 2 and never 1."""
    try:
        return _dispatch(arguments, directory)
    except BaseException as error:
        with contextlib.suppress(OSError, ValueError):
            write_error(describe_error(error))
        return NO_VERDICT


def _dispatch(arguments: Sequence[str], directory: str) -> int:
    if not arguments:
        raise NoVerdictError("name a command; `shallnot help` lists them")
    name, *rest = arguments
    if name == "help" and rest and rest[0] not in ("help", "version"):
        name, rest = rest[0], ["--help"]
    if name in ("help", "--help", "-h"):
        write_out(_usage())
    elif name in ("version", "--version"):
        write_out(f"shallnot {__version__}\n")
    elif name in COMMANDS:
        with contextlib.suppress(HelpShown):
            return int(importlib.import_module(f"shallnot.commands.{name}").main(rest, directory))
    else:
        hint = did_you_mean(name, list(COMMANDS)) or "; `shallnot help` lists them"
        raise NoVerdictError(f"unknown command {name}{hint}")
    return 0


def _usage() -> str:
    commands = COMMANDS | {
        "version": "print the version",
        "help": "print this, or with a command its options",
    }
    return (
        "usage: shallnot COMMAND [options]\n\n"
        "Blocks while a requirement has no passing test. Start with `shallnot init`.\n\n"
        + "".join(f"  {name:<9}{summary}\n" for name, summary in commands.items())
        + "\nExit codes: 0 clean or advisory, 1 blocked, 2 no verdict.\n"
    )
