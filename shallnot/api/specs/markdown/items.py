"""Gives each requirement the blocks that belong to it."""

import re
from collections.abc import Sequence

from shallnot.api.specs.markdown.blocks import MARKER, Block, BlockKind, Doubt, Head, Part
from shallnot.api.specs.markdown.contents import LABELLED, requirement_of
from shallnot.api.specs.markdown.phrases import NON_TESTABLE, PLANNED, is_status_line, successor_in
from shallnot.model.base import Location
from shallnot.model.findings import Category
from shallnot.model.specs import Background, Spec, SpecFault, Superseded
from shallnot.model.text import fold

# The lines with which a document keeps its own books.
_METADATA = re.compile(
    r"(?i)\W*+(?:status|version|(?:feature )?branch|authors?|owners?|date|created"
    r"|(?:last )?(?:updated|modified)) ?[:：]"
)


class _Item:
    """A requirement's head, and the blocks so far that belong to it."""

    def __init__(self, block: Block, head: Head) -> None:
        self.block, self.head = block, head
        self.body: list[Block] = []

    def owns(self, block: Block, declares: bool, previous: Block) -> bool:
        own = self.block
        if own.kind is BlockKind.ROW:
            return False
        if block.kind is BlockKind.HEADING and block.depth <= own.depth:
            return own.kind is BlockKind.HEADING and block.level > own.level and block.depth == own.depth
        if own.depth and (block.depth < own.depth or 0 < block.opens <= own.depth):
            # What a statement announces with a colon is its own, however it is indented.
            announced = self.head.statement.endswith(":") and not declares and not block.opens
            return announced and block.kind in (BlockKind.CODE, BlockKind.ROW)
        if own.kind is BlockKind.HEADING:
            # What follows a rule is the file's footer.
            return (
                own.level == 1 or not self.body or previous.kind is not BlockKind.RULE or previous.depth > 0
            )
        if block.depth > own.depth:
            return True
        return not declares and (own.depth > 0 or self._goes_on_with(block))

    def _goes_on_with(self, block: Block) -> bool:
        """Whether a block outside any list still belongs to a paragraph above it."""
        if block.kind is not BlockKind.PARAGRAPH:
            return block.kind is not BlockKind.RULE
        awaited = not self.body and (not self.head.statement or self.head.statement.endswith(":"))
        text = block.marked
        return (
            block.continues
            or awaited
            or text.lstrip().startswith(MARKER)
            or bool(NON_TESTABLE.match(text) or PLANNED.match(text) or LABELLED.match(text))
        )


def gather(parts: Sequence[Part], path: str) -> tuple[Spec, list[Block]]:
    """Gives what the parts declare, and the blocks that belong to no retired item."""
    items, doubts, loose_blocks = _items_of(parts)
    requirements = []
    superseded = []
    retired: set[int] = set()
    for item in items:
        if isinstance(read := requirement_of(item.head, item.block, item.body, path), Doubt):
            doubts.append((item.block, read))
        elif read:
            requirements.append(read)
        else:
            blocks = item.block, *item.body
            retired.update(block.line for block in blocks)
            if successor := successor_in(" ".join(block.text for block in blocks)):
                superseded.append(Superseded(id=item.head.id, successor=successor))
    faults = sorted(
        (_fault(doubt, path, block) for block, doubt in doubts), key=lambda fault: fault.location.line or 0
    )
    live_blocks = [block for block, _ in parts if not (retired and block.line in retired)]
    if not items:
        # Any document may lie among the specs, but its tables may hold their limits.
        loose_blocks = [block for block in loose_blocks if block.kind is BlockKind.ROW]
    spec = Spec(
        requirements=tuple(requirements),
        faults=tuple(faults),
        superseded=tuple(superseded),
        backgrounds=_backgrounds(loose_blocks, path),
    )
    return spec, live_blocks


def _backgrounds(blocks: Sequence[Block], path: str) -> tuple[Background, ...]:
    passages = []
    for block in blocks:
        lines = block.text.split("\n")
        if block.kind is BlockKind.PARAGRAPH:
            lines = [line for line in lines if not (_METADATA.match(line) or is_status_line(line))]
        if block.kind is not BlockKind.HEADING and (text := fold(" ".join(lines))):
            passages.append((block.line, text))
    if not passages:
        return ()
    return (Background(file=path, passages=tuple(passages)),)


def _items_of(parts: Sequence[Part]) -> tuple[list[_Item], list[tuple[Block, Doubt]], list[Block]]:
    """Gives the items, the doubts, and the blocks that belong to no item."""
    loose_blocks = []
    items: list[_Item] = []
    doubts: list[tuple[Block, Doubt]] = []
    open_items: list[_Item] = []
    previous = Block(BlockKind.PARAGRAPH, "", [1])
    for block, start in parts:
        while open_items and not open_items[-1].owns(block, isinstance(start, Head), previous):
            open_items.pop()
        previous = block
        if isinstance(start, Head):
            items.append(_Item(block, start))
            open_items.append(items[-1])
            continue
        if start:
            doubts.append((block, start))
        if open_items and block.kind is not BlockKind.RULE:
            open_items[-1].body.append(block)
            continue
        loose_blocks.append(block)
        if MARKER in block.marked and not start:
            doubt = Doubt("this marker belongs to no requirement; put it at the end of one's line")
            doubts.append((block, doubt))
    return items, doubts, loose_blocks


def _fault(doubt: Doubt, path: str, block: Block) -> SpecFault:
    category = Category.MALFORMED_REQUIREMENT if doubt.malformed else Category.UNREAD_REQUIREMENT
    return SpecFault(message=doubt.message, location=Location(file=path, line=block.line), category=category)
