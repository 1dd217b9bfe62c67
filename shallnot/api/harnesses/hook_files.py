"""The settings files in which harnesses keep their hooks, and the shell lines that go in them."""

import os
import re
from collections.abc import Callable, Mapping
lazy import json

from attrs import frozen

from shallnot.model.harnesses import HARNESS_TIMEOUT, Moment
lazy from shallnot.api.harnesses.json_text import JsonPath, JsonText
lazy from shallnot.model.setup import Edit, Project

#: For a teammate who has the project's settings but not the command. It holds nothing that a shell acts on.
NOT_INSTALLED = "shallnot did not run, so this turn is not verified. Install shallnot and put it on PATH."

_POSIX_KEYS = ("bash", "command")
_WINDOWS_KEYS = ("powershell", "commandWindows", "command")
_CALL = r"""\bshallnot(?:\.exe)?["']?\s+hook\s"""
_BARE_CALL = r"\s*shallnot hook [\w-]+\s*"


def hook_line(harness: str, moment: Moment, otherwise: Mapping[str, str] | None = None) -> str:
    """The shell line for one event. If the command cannot run, the line answers with `otherwise`.

    It exits 0 even then, as some harnesses take a failure for a block and never let the turn end.
    """
    fallback = "exit 0"
    if otherwise:
        fallback = f"echo '{json.dumps(otherwise)}'"
    return f"shallnot hook {harness}-{moment} || {fallback}"


def command_entry(harness: str, moment: Moment) -> dict[str, object]:
    """The hook entry that most harnesses take, with its timeout in seconds."""
    otherwise = None
    if moment is Moment.STOP:
        otherwise = {"systemMessage": NOT_INSTALLED}
    return {"type": "command", "command": hook_line(harness, moment, otherwise), "timeout": HARNESS_TIMEOUT}


@frozen(kw_only=True)
class HookFile:
    """A JSON file that lists hook entries by event."""

    #: From the project's root.
    path: str
    #: Makes our entry for one event.
    entry: Callable[[Moment], Mapping[str, object]]
    #: The harness's names for the start of a session, a prompt and the end of a turn.
    events: tuple[str, str, str] = ("SessionStart", "UserPromptSubmit", "Stop")
    #: The keys that lead to the object of events.
    under: tuple[str, ...] = ("hooks",)
    #: Whether an event lists groups, `{"hooks": [entry]}`, rather than the entries themselves.
    grouped: bool = True
    #: Whether the harness reads the file if it has comments.
    comments: bool = False
    #: The value of `version`, where the format demands one.
    version: int | None = None

    def read(self, text: str | None) -> JsonText:
        """The file's text, parsed as its harness would."""
        return JsonText(text, self.path, comments=self.comments)

    def edit(self) -> Edit:
        """Adds an entry to each event that does not call `shallnot hook` yet."""
        return Edit(path=self.path, purpose="the end-of-turn hook", apply=self._merge)

    def commands(self, project: Project) -> list[str]:
        """The lines in the project's file that call `shallnot hook` on this system."""
        settings = self.read(project.read_text(self.path))
        keys = _WINDOWS_KEYS if os.name == "nt" else _POSIX_KEYS
        lines = []
        for event in self.events:
            for path in self._our_entries(settings, event):
                lines += _calls(settings.get(path), keys)[:1]
        return lines

    def _merge(self, text: str | None) -> str:
        settings = self.read(text)
        if self.version and settings.get(("version",)) is None:
            settings.set(("version",), self.version)
        for moment, event in zip(Moment, self.events, strict=True):
            entry = self.entry(moment)
            present = self._our_entries(settings, event)
            for path in present:
                _take_over(settings, path, entry)
            if self.grouped:
                entry = {"hooks": [entry]}
            if not present:
                settings.append((*self.under, event), entry)
        return settings.text

    def _our_entries(self, settings: JsonText, event: str) -> list[JsonPath]:
        paths = _items(settings, (*self.under, event))
        if self.grouped:
            paths = [*_items(settings, (*group, "hooks")) for group in paths]
        return [path for path in paths if _calls(settings.get(path, dict) or {})]


def _items(settings: JsonText, path: JsonPath) -> list[JsonPath]:
    return [(*path, index) for index in range(len(settings.get(path, list) or ()))]


def _calls(entry: Mapping[str, object], keys: tuple[str, ...] = _POSIX_KEYS + _WINDOWS_KEYS) -> list[str]:
    lines = map(entry.get, keys)
    return [line for line in lines if isinstance(line, str) and re.search(_CALL, line)]


def _take_over(settings: JsonText, path: JsonPath, wanted: Mapping[str, object]) -> None:
    """A bare call becomes our entry. A line of the user's own (`uv run ...`) only gains what it lacks."""
    present = settings.get(path)
    bare = all(re.fullmatch(_BARE_CALL, line) for line in _calls(present))
    for key, value in wanted.items():
        if bare or (key not in present and key not in _POSIX_KEYS + _WINDOWS_KEYS):
            settings.set((*path, key), value)
