"""What the runners' probes share: the form of their answers, and putting a switch into source."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from shallnot.model.base import Location
from shallnot.model.probes import Mutation, Observation, ProbeHost, Reach, Reaction

#: The offset of the first byte to replace and of the first to keep, and the text to put between them.
type Insertion = tuple[int, int, str]


def inserted(source: bytes, insertions: Iterable[Insertion]) -> str:
    """The source with the insertions. Those at one offset keep their order."""
    parts, offset = [], 0
    for start, end, text in sorted(insertions, key=lambda insertion: insertion[0]):
        parts += [source[offset:start], text.encode()]
        offset = max(offset, end)
    return b"".join((*parts, source[offset:])).decode(errors="replace")


def reach_from(entry: Mapping[str, Any], host: ProbeHost) -> Reach:
    """Reads an object with the fields of a `Reach`, and with `file` and `line` for its location."""
    file = os.path.relpath(entry["file"], host.root).replace(os.sep, "/")
    return Reach(
        name=entry["name"],
        location=Location(file=file, line=entry["line"] or None),
        key=entry["key"],
        depth=entry["depth"],
        is_called=entry["is_called"],
        mutations=tuple(map(Mutation, entry["mutations"])),
    )


def observation_from(entry: Mapping[str, Any] | None) -> Observation:
    """Reads an object with `ending` (passed, noticed or crashed) and, if the mutant took effect, `effect`.

    That is a list of the wrong value and the right one, both empty for a function that did nothing.
    """
    if not (entry and entry.get("effect") and entry["ending"] in ("passed", "noticed", "crashed")):
        return Observation(reaction=Reaction.UNKNOWN)
    wrong, right = entry["effect"]
    return Observation(reaction=Reaction[entry["ending"].upper()], wrong=wrong, right=right)
