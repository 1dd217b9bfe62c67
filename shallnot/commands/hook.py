"""`shallnot hook`. It never exits 2, which harnesses take for a block."""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from shallnot.commands.console import describe_error, write_error, write_out
from shallnot.files.text import decode_loosely
from shallnot.hook.session import Session
from shallnot.model.base import NoVerdictError
from shallnot.model.harnesses import (
    HARNESS_TIMEOUT,
    PROBE,
    PROBE_ANSWER,
    Harness,
    HookAnswer,
    HookCall,
    Moment,
)
from shallnot.model.text import printable
from shallnot.plugins.registry import Registry
lazy from shallnot.hook.starting import start_turn
lazy from shallnot.hook.stopping import stop_turn
lazy from shallnot.plugins.installing import install_advice

#: The built-in harness, which plain `shallnot hook stop` names.
_GENERIC = "stop"
_DEADLINE = "SHALLNOT_HOOK_DEADLINE"
_DEFAULT_SECONDS = HARNESS_TIMEOUT - 60
_USAGE = f"""\
usage: shallnot hook HARNESS-EVENT

Answer an agent harness, which sends the event as JSON on standard input. `shallnot init` installs the calls.

  HARNESS  the name of an installed harness; `shallnot doctor` lists them
  EVENT    start, prompt or stop

Plain `shallnot hook stop` serves any harness that takes {{"decision": "block", "reason": "..."}}.
{_DEADLINE} sets the seconds that the tests may take (default: {_DEFAULT_SECONDS}).
"""


def main(arguments: Sequence[str], directory: str) -> int:
    if {"-h", "--help"}.intersection(arguments):
        write_out(_USAGE)
        return 0
    name, _, event = "".join(arguments[:1]).rpartition("-")
    if len(arguments) != 1 or event not in list(Moment):
        write_error("name one event, such as `stop` or `HARNESS-stop`; see `shallnot hook --help`")
        return 1
    is_probe = PROBE in os.environ
    call = HookCall(moment=Moment(event), payload={} if is_probe else _payload(), environment=os.environ)
    registry = Registry()
    harness = None
    try:
        harness = _harness(registry, name or _GENERIC)
        if is_probe:
            write_out(f"{PROBE_ANSWER}\n")
            return 0
        answer = _answer(harness, call, registry, directory)
    except BaseException as error:
        answer = _answer_to_fault(call, error)
    try:
        write_out((harness or _harness(registry, _GENERIC)).write_answer(call, answer))
    except Exception as error:
        write_error(describe_error(error))
        return 1
    return 0


def _answer(harness: Harness, call: HookCall, registry: Registry, directory: str) -> HookAnswer:
    event = harness.read_event(call)
    if event.aside:
        return HookAnswer()
    session = Session(event, os.path.realpath(os.path.join(directory, event.directory)), registry, _seconds())
    with session.resumed():
        if call.moment is Moment.STOP:
            return stop_turn(session, f"{harness.name} {event.route}")
        start_turn(session, call.moment)
    return HookAnswer()


def _answer_to_fault(call: HookCall, error: BaseException) -> HookAnswer:
    cause = describe_error(error)
    write_error(cause)
    if call.moment is not Moment.STOP:
        return HookAnswer()
    return HookAnswer(notice=f"shallnot: not verified, as the hook failed: {printable(cause)}")


def _payload() -> dict[str, Any]:
    """What cannot be read says nothing, and the hook goes by its working directory."""
    try:
        # Some harnesses send two byte order marks.
        payload = json.loads(decode_loosely(sys.stdin.buffer.read()).lstrip("\ufeff"))
    except AttributeError, OSError, RecursionError, ValueError:
        return {}
    if not isinstance(payload, dict):
        return {}
    return payload


def _harness(registry: Registry, name: str) -> Harness:
    for harness in registry.harnesses(name):
        if harness.name == name:
            return harness
    raise NoVerdictError(f"no installed harness is called {name}. {install_advice([name])}")


def _seconds() -> float:
    text = os.environ.get(_DEADLINE) or str(_DEFAULT_SECONDS)
    if not (text.isascii() and text.replace(".", "", 1).isdigit()):
        raise NoVerdictError(f"{_DEADLINE} must be a number of seconds, not {text!r}")
    return float(text)
