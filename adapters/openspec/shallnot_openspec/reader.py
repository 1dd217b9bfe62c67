"""Reads a main spec, or the delta of a change."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from shallnot.api import Requirement, Spec, SpecFile, evolve
from shallnot.api.specs import Block, BlockKind, Doubt, Head, Part, fold, read_markdown, scope_name
from shallnot_openspec import SPEC_PATH

_HEADING = re.compile(r"(?i)requirement\s*[:：]\s*(.+)")
_SECTION = re.compile(r"(?i)(ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements")
_FIELD = re.compile(r"(?i)\s*(revision|id)\s*:\s*(\S+)\s*")
_RENAME = re.compile(r"(?im)^\s*(FROM|TO):\s*`?#*\s*Requirement:\s*(.+?)`?\s*$")


@frozen(kw_only=True)
class OpenSpec(Spec):
    """One file. OpenSpec knows a requirement by its name, which is its title here."""

    capability: str
    #: Empty for a main spec.
    change: str
    removed: frozenset[str]
    #: The earlier name of each new one.
    renamed: dict[str, str]
    #: The names of those whose ID is given by an `**ID**:` line.
    pinned: frozenset[str]


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower())) or "requirement"


def read(file: SpecFile) -> OpenSpec:
    path = SPEC_PATH.fullmatch(str(file.place))
    assert path  # it was claimed
    sections, capability = _Sections(), scope_name(path["capability"])
    spec = read_markdown(file, lambda blocks: list(sections.parts(blocks)))
    return OpenSpec(
        requirements=tuple(_scoped(requirement, capability) for requirement in spec.requirements),
        faults=spec.faults,
        capability=capability,
        change=path["change"] or "",
        removed=frozenset(sections.names["REMOVED"]),
        renamed=dict(zip(sections.names["TO"], sections.names["FROM"], strict=False)),
        pinned=frozenset(sections.names["ID"]),
    )


def _scoped(requirement: Requirement, capability: str) -> Requirement:
    if "/" in requirement.id:
        return requirement
    return evolve(requirement, id=f"{capability}/{requirement.id}")


def _without_fields(body: Sequence[Block]) -> tuple[list[Block], dict[str, str]]:
    """The blocks without their `Revision:` and `ID:` lines, and what those lines say."""
    blocks, fields = [], {}
    for block in body:
        kept = []
        for marked, text in zip(block.marked.split("\n"), block.text.split("\n"), strict=True):
            if block.kind is BlockKind.PARAGRAPH and (field := _FIELD.fullmatch(text)):
                fields[field[1].lower()] = field[2].strip("`")
            else:
                kept.append(marked)
        if kept:
            blocks.append(block._replace(marked="\n".join(kept)))
    return blocks, fields


class _Sections:
    """Finds the requirements' headings, and notes what the delta does to each name."""

    def __init__(self) -> None:
        self.names: dict[str, list[str]] = {key: [] for key in ("REMOVED", "FROM", "TO", "ID")}
        self._section = ""

    def parts(self, blocks: Sequence[Block]) -> Iterator[Part]:
        starts = [at for at, block in enumerate(blocks) if block.kind is BlockKind.HEADING]
        for start, end in zip((0, *starts), (*starts, len(blocks)), strict=True):
            if start < end:
                yield from self._heading(blocks[start], blocks[start + 1 : end])

    def _heading(self, heading: Block, body: Sequence[Block]) -> Iterator[Part]:
        if heading.level in (1, 2):
            self._section = ""
            if section := _SECTION.match(heading.text):
                self._section = section[1].upper()
        match = heading.level > 0 and _HEADING.match(heading.text)
        if not match:
            yield heading, None
            yield from map(self._loose, body)
            return
        name = fold(match[1])
        kept, fields = _without_fields(body)
        is_removed = self._section == "REMOVED"
        if is_removed:
            self.names["REMOVED"].append(name)
        if "id" in fields:
            self.names["ID"].append(name)
        identifier = scope_name(fields.get("id") or slug(name))
        yield heading, Head(identifier, fields.get("revision"), name, retired=is_removed)
        yield from ((block, None) for block in kept)

    def _loose(self, block: Block) -> Part:
        if self._section == "RENAMED":
            for side, name in _RENAME.findall(block.text):
                self.names[side.upper()].append(fold(name))
        elif self._section == "REMOVED":
            self.names["REMOVED"] += map(fold, re.findall(r"#+\s*Requirement:\s*([^`\n]+)", block.text))
        elif re.search(r"(?m)^\s*#{2,4}\s*Requirement:", block.text) and block.kind is not BlockKind.CODE:
            return block, Doubt(
                "a requirement's heading here is not read as one; put it on a line of its own", True
            )
        return block, None
