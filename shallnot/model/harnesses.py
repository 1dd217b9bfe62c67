"""The plugin that knows one agent harness: where its hooks go, and how it speaks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from attrs import frozen

lazy from shallnot.model.setup import Project, Setup

#: The timeout to install, in seconds. The hook's own deadline is shorter, so that it always answers.
HARNESS_TIMEOUT = 600
#: With this variable set, as `doctor` does, `shallnot hook` prints the answer and does nothing else.
PROBE, PROBE_ANSWER = "SHALLNOT_HOOK_PROBE", "shallnot-hook-ok"


class Moment(StrEnum):
    """The events that the hook answers."""

    START = "start"
    PROMPT = "prompt"
    STOP = "stop"


@frozen(kw_only=True)
class HookCall:
    """One call of `shallnot hook`, as it arrived."""

    #: The event that the command line names.
    moment: Moment
    #: The JSON object on standard input; empty if that could not be read.
    payload: Mapping[str, Any]
    #: The hook's environment variables.
    environment: Mapping[str, str]


@frozen(kw_only=True)
class HookEvent:
    """A call in the kernel's terms. What the harness does not say stays empty."""

    #: The ID of the session.
    conversation: str = ""
    #: Where the agent works. Empty: the hook's own working directory.
    directory: str = ""
    #: The prompt's text, by which the hook knows the echo of its own block.
    prompt: str = ""
    #: An ID that stays the same through one user turn, blocks included.
    turn: str = ""
    #: Whether this stop follows a block. None where the harness does not say, or is not to be trusted.
    follows_block: bool | None = None
    #: Not the user's prompt, or not the turn's real end: a subagent, a background task, an abort.
    aside: bool = False
    #: The agent is in a mode in which it may not edit, such as planning.
    read_only: bool = False
    #: This session takes the place of one that the user cleared.
    cleared: bool = False
    #: Tells apart two hook entries with one command, such as a plugin's and a project's, that one stop fires.
    route: str = ""


@frozen(kw_only=True)
class HookAnswer:
    """What the hook has to say. With neither text, the turn just goes on or ends."""

    #: Sends the agent back to work with this reason.
    block: str = ""
    #: For the user.
    notice: str = ""


@frozen(kw_only=True)
class Harness:
    """One harness. `shallnot hook NAME-EVENT` answers it."""

    #: Unique among the installed harnesses.
    name: str
    #: The product's name, for people.
    title: str
    #: Puts a call in the kernel's terms. A field that is missing or of the wrong type must read as empty.
    read_event: Callable[[HookCall], HookEvent]
    #: Standard output for an answer. The exit code is always 0.
    write_answer: Callable[[HookCall, HookAnswer], str]
    #: The edits that install its hooks. None: a protocol with nothing to install.
    install: Callable[[Project], Setup] | None = None
    #: The shell lines with which this project's settings call `shallnot hook`.
    installed_commands: Callable[[Project], Sequence[str]] | None = None
    #: Files or folders that show that a project uses this harness.
    signs: tuple[str, ...] = ()
    #: Globs for the environment variables that it sets for the agent's shell or for its hooks, but
    #: not for both.
    variables: tuple[str, ...] = ()
    #: `init` installs it even without a sign.
    default: bool = False
