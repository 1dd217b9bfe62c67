"""Reads a main spec, or the delta of a change."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from shallnot.api import Feature, Requirement, Spec, SpecFile, Status, evolve
from shallnot.api.specs import (
    Block,
    BlockKind,
    Doubt,
    Head,
    Part,
    fold,
    folder_above,
    read_markdown,
    scope_name,
)
from shallnot_openspec.layout import locate

_HEADING = re.compile(r"(?i)requirement\s*[:：]\s*(.+)")
_SECTION = re.compile(r"(?i)(ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements")
_FIELD = re.compile(r"(?i)\s*(revision|id)\s*:\s*(\S+)\s*")
_RENAME = re.compile(r"(?im)^\s*(FROM|TO):\s*`?#*\s*Requirement:\s*(.+?)`?\s*$")

_SCENARIO_START = re.compile(r"(?=\bScenario ?[:：])")


@frozen(kw_only=True)
class OpenSpec(Spec):
    """One file. OpenSpec knows a requirement by its name, which is its title here."""

    capability: str
    removed: tuple[str, ...]
    #: The earlier name of each new one.
    renamed: dict[str, str]
    #: The IDs that an `**ID**:` line gives.
    pinned: frozenset[str]


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower())) or "requirement"


def read(file: SpecFile) -> OpenSpec:
    path = locate(file.place)
    assert path  # it was claimed
    features: tuple[Feature, ...] = ()
    folder = ""
    if path["change"]:
        folder = folder_above(file, len(f"specs/{path['capability']}/spec.md".split("/")))
        features = (Feature(name=path["change"], folder=folder, is_change=True),)
    capability = scope_name(path["capability"])
    sections = _Sections(capability)
    spec = read_markdown(file, lambda blocks: list(sections.parts(blocks)))
    return OpenSpec(
        requirements=tuple(_completed(requirement, folder) for requirement in spec.requirements),
        faults=spec.faults,
        features=features,
        superseded=spec.superseded,
        # A delta's other text is gone once it is archived.
        backgrounds=() if features else spec.backgrounds,
        capability=capability,
        removed=tuple(sections.names["REMOVED"]),
        renamed=dict(zip(sections.names["TO"], sections.names["FROM"], strict=False)),
        pinned=frozenset(item.id for item in spec.requirements if item.title in sections.names["ID"]),
    )


def cited_by_task(text: str, requirements: Sequence[Requirement]) -> Iterator[Requirement]:
    """A task cites an ID, or a name. A name of one word must be set off, as it may stand there by chance."""
    folded = fold(text).casefold()
    for requirement in requirements:
        name = requirement.title.casefold()
        if name not in folded and requirement.id.casefold() not in folded:
            continue
        lead = "" if " " in name else r"""(?:["'“‘`(\[]|requirements?: ?)"""
        pattern = (
            rf"(?:(?<![\w/-]){re.escape(requirement.id.casefold())}|{lead}(?<!\w){re.escape(name)})(?![\w-])"
        )
        # In the middle of a sentence, a capital letter sets it off too.
        as_proper_name = rf"(?<=[a-z] ){re.escape(requirement.title)}(?![\w-])(?! [A-Z])"
        if re.search(pattern, folded) or (requirement.title.istitle() and re.search(as_proper_name, text)):
            yield requirement


def _completed(requirement: Requirement, feature: str) -> Requirement:
    scenarios = tuple(map(str.strip, _SCENARIO_START.split(requirement.details)[1:]))
    requirement = evolve(requirement, feature=feature, title_is_name=True, scenarios=scenarios)
    if requirement.status is Status.PLANNED and not requirement.feature:
        # Archiving carries the marker along, and says that the change is built.
        return evolve(requirement, status=Status.ACTIVE, justification="")
    return requirement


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

    def __init__(self, capability: str) -> None:
        self._capability = capability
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
        if "/" not in identifier:
            identifier = f"{self._capability}/{identifier}"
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
