"""Reads one feature's criteria. Headings get translated, so it goes by structure and numbers."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api import Category, Feature, Location, Spec, SpecFault, SpecFile, evolve
from shallnot.api.specs import (
    Block,
    BlockKind,
    Doubt,
    Head,
    Part,
    declared_by_id,
    fold,
    folder_above,
    read_markdown,
    scoped,
)
from shallnot_kiro import FOLDER

# `Requirement 2: Title`, `要件2`, `2. Title` or `REQ-2`, but not `Summary of the 12 requirements`.
_GROUP = re.compile(
    r"\W*(?P<word>(?:[^\W\d]+[ -]){0,2}[^\W\d]*)[\s#-]*(?P<number>\d+(?:\.\d+)*[a-z]?)"
    r"(?:\s*$|\s*[^\w\s]| (?=[A-Z]))"
)
# Under such a heading, or one with a number alone, a list may hold anything.
_ANY_SECTION = re.compile(
    r"(?i)\s*$|(?:phase|step|stage|appendix|example|milestone|sprint|week|version|option"
    r"|part|section|chapter|epic|feature|group|module)\b"
)
_NUMBERED_LINE = re.compile(r"\s*(?:\*\*)?(?:AC[- ]?|R)?(\d+(?:\.\d+)+[a-z]?)[.):]?(?:\*\*[.:]?)?\s+(?=\S)")
_DEMAND = re.compile(r"(?i)\b(?:shall|must) ")


def read(file: SpecFile) -> Spec:
    spec = read_markdown(file, lambda blocks: _Criteria(blocks, file).parts())
    feature = Feature(name=str(file.place.parent).rpartition(f"/{FOLDER}/")[2], folder=folder_above(file))
    spec = scoped(spec, feature)
    if spec.requirements or spec.faults:
        return spec
    message = "this feature has no numbered criteria under a heading such as `### Requirement 1`; add them"
    fault = SpecFault(
        message=message, location=Location(file=file.path), category=Category.UNREAD_REQUIREMENT
    )
    return evolve(spec, faults=(fault,))


class _Criteria:
    """Goes through a file's blocks, and knows which group it is in."""

    def __init__(self, blocks: Sequence[Block], file: SpecFile) -> None:
        self._blocks, self._id_pattern = blocks, file.id_pattern
        self._is_bugfix = file.place.name == "bugfix.md"
        self._group, self._level = "", 0
        self._item = 0
        #: Whether a numbered item here is a criterion only if it is worded as one.
        self._by_wording = self._group_demands = False

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        #: The headings of the groups that have no criterion so far.
        empty: list[int] = []
        start = -1
        for block, declared in declared_by_id(self._blocks, self._id_pattern):
            if block.kind is BlockKind.HEADING:
                if self._enter(block):
                    start = len(parts)
                    if not self._by_wording:
                        empty.append(start)
                if self._group:
                    declared = None
                parts.append((block, declared))
            elif block.kind is not BlockKind.PARAGRAPH or isinstance(declared, Head):
                parts.append((block, declared))
            else:
                parts += self._paragraph(block)
            if self._group and isinstance(parts[-1][1], Head) and empty[-1:] == [start]:
                empty.pop()
        if not self._is_bugfix:
            doubt = Doubt("no numbered criterion stands under this heading; number them, if it has any")
            for index in empty:
                parts[index] = parts[index][0], doubt
        return parts

    def _enter(self, heading: Block) -> bool:
        """Whether it starts a group."""
        match = heading.level > 1 and _GROUP.match(heading.text)
        inner = bool(self._group) and heading.level > self._level
        # Inside a group, a numbered heading is a group of its own only if the outer one merely sorts them.
        if match and (not inner or (self._by_wording and not self._item)):
            number = re.sub(r"\d{1,9}", lambda digits: str(int(digits[0])), match["number"])
            if re.match(r"(?i)nfr|non-?functional|非機能", match["word"]):
                number = f"NFR-{number}"
            self._group, self._level, self._item = number, heading.level, 0
            self._by_wording, self._group_demands = bool(_ANY_SECTION.match(match["word"])), False
            return True
        if inner:
            # What follows the criteria may be notes.
            self._by_wording |= self._group_demands
        else:
            self._group = ""
        return False

    def _paragraph(self, block: Block) -> Iterator[Part]:
        lines = block.text.split("\n")
        in_full = block.depth <= 1 and (bool(self._group) or self._is_bugfix)
        starts = [
            index for index, line in enumerate(lines) if index and in_full and _NUMBERED_LINE.match(line)
        ]
        for piece in block.cut(starts):
            written = in_full and _NUMBERED_LINE.match(piece.text)
            if written and (self._is_bugfix or written[1].startswith(f"{self._group}.")):
                self._item += 1
                # A bug-fix spec's first section describes the defect, which no test should hold in place.
                defect = self._is_bugfix and written[1].startswith("1.")
                yield piece, self._head(written[1], piece.text[written.end() :], retired=defect)
            elif self._is_criterion(piece):
                # As it renders: `1.` on every line counts up, and a second list goes on from the first.
                self._item = max(self._item + 1, piece.number or 0)
                yield piece, self._head(f"{self._group}.{self._item}", piece.text)
            elif piece.opens == 1 and _DEMAND.search(piece.text) and not self._is_bugfix:
                yield (
                    piece,
                    Doubt("this is no numbered criterion of a numbered requirement; number it, if it is one"),
                )
            else:
                yield piece, None

    def _is_criterion(self, block: Block) -> bool:
        if not self._group or block.number is None or block.opens != 1:
            return False
        demands = bool(_DEMAND.search(block.text))
        self._group_demands |= demands
        return demands or not self._by_wording

    def _head(self, number: str, text: str, *, retired: bool = False) -> Head:
        return Head(number, statement=fold(text), retired=retired or not text.strip(" ."))
