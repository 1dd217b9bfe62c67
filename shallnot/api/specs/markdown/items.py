"""Gives each requirement the blocks that belong to it."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api.specs.markdown.blocks import (
    EMPHASIS,
    END_EMPHASIS,
    REVISION,
    Block,
    BlockKind,
    Doubt,
    Head,
    Part,
)
from shallnot.api.specs.markdown.phrases import NON_TESTABLE, is_tombstone, runs_on
from shallnot.model.base import Location
from shallnot.model.findings import Category
from shallnot.model.specs import Requirement, Spec, SpecFault, Status
from shallnot.model.tags import parse_reference
from shallnot.model.text import fold, shorten

_MARKER = re.compile("\x05([^\x06]*+)\x06")
_LABELLED = re.compile(f"{EMPHASIS}[^{END_EMPHASIS}]{{1,40}}(?:{END_EMPHASIS}:|:{END_EMPHASIS})")
# Checkboxes that the parser does not know, and bullets that were indented too far to be bullets.
_ITEM_SIGNS = re.compile(r"^(?:\[[ xX~/-]\] |[-*+•] (?=\S))++")
_EXEMPTION = re.compile(r"(?i)testable")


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
            or bool(NON_TESTABLE.match(text) or _LABELLED.match(text) or _MARKER.match(text.lstrip()))
        )


def gather(parts: Sequence[Part], path: str) -> tuple[Spec, list[Block]]:
    """Gives what the parts declare, and the blocks that belong to no retired item."""
    items, doubts = _items_of(parts)
    requirements = []
    retired: set[int] = set()
    for item in items:
        if isinstance(read := _requirement(item, path), Doubt):
            doubts.append((item.block, read))
        elif read:
            requirements.append(read)
        else:
            retired.update(block.line for block in (item.block, *item.body))
    faults = sorted(
        (_fault(doubt, path, block) for block, doubt in doubts), key=lambda fault: fault.location.line or 0
    )
    live_blocks = [block for block, _ in parts if not (retired and block.line in retired)]
    return Spec(requirements=tuple(requirements), faults=tuple(faults)), live_blocks


def _items_of(parts: Sequence[Part]) -> tuple[list[_Item], list[tuple[Block, Doubt]]]:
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
        elif REVISION in block.marked and not start:
            doubts.append(
                (block, Doubt("this revision belongs to no requirement; put it at the end of one's line"))
            )
    return items, doubts


def _fault(doubt: Doubt, path: str, block: Block) -> SpecFault:
    category = Category.MALFORMED_REQUIREMENT if doubt.malformed else Category.UNREAD_REQUIREMENT
    return SpecFault(message=doubt.message, location=Location(file=path, line=block.line), category=category)


def _requirement(item: _Item, path: str) -> Requirement | Doubt | None:
    head = _filled(item)
    if head.retired or is_tombstone(head.statement):
        return None
    if not head.statement:
        return Doubt(f"{head.id} has no statement; write what it demands after the colon", malformed=True)
    revision = _revision(item)
    if isinstance(revision, Doubt):
        return revision
    return Requirement(
        id=head.id,
        revision=revision,
        title=head.title,
        statement=head.statement,
        details=head.details,
        status=Status.ACTIVE if head.justification is None else Status.NON_TESTABLE,
        justification=head.justification or "",
        location=Location(file=path, line=item.block.line),
    )


def _revision(item: _Item) -> int | Doubt:
    name = item.head.id
    written = [*_MARKER.findall(block.marked) for block in (item.block, *item.body)]
    if item.head.revision is not None:
        written.insert(0, item.head.revision)
    revisions = set()
    for text in written:
        if not (reference := parse_reference(f"ID~{text}")):
            cause = f"{name} has the revision {shorten(text, 40)!r}; write a whole number from 1 up"
            return Doubt(cause, malformed=True)
        revisions.add(reference[1])
    if len(revisions) > 1:
        return Doubt(
            f"{name} has the revisions {min(revisions)} and {max(revisions)}; keep one", malformed=True
        )
    if revisions:
        return revisions.pop()
    return 1


def _filled(item: _Item) -> Head:
    """The head with the statement, details and exemption that its blocks give."""
    head, own = item.head, item.block
    if own.kind is BlockKind.PARAGRAPH and len(pieces := list(_split_exemptions(own))) > 1:
        # The head's statement runs to the end of its paragraph, and so holds these lines too.
        cut = len(fold(" ".join(piece.text for piece in pieces[1:])))
        head = head._replace(statement=head.statement[:-cut].rstrip())
        body = [*pieces[1:], *item.body]
    else:
        body = item.body
    statement, justification, details = head.statement, head.justification, [head.details]
    for block in _without_last_label([*_split_exemptions(block) for block in body]):
        text, is_prose = fold(block.text), block.kind is BlockKind.PARAGRAPH
        if is_prose and (exempt := NON_TESTABLE.match(text)):
            justification = justification or text[exempt.end() :].strip()
        elif (
            is_prose and not statement and len(details) == 1 and (block.depth == own.depth or not head.title)
        ):
            statement = text
        elif is_prose and text:
            details.append(_ITEM_SIGNS.sub("", text))
        elif text:
            details.append(text)
    rest = " ".join(details).strip()
    if statement:
        return head._replace(statement=statement, details=rest, justification=justification)
    if not head.title:
        return head._replace(statement=rest, justification=justification)
    title = head.title if own.kind is BlockKind.HEADING else ""
    return head._replace(title=title, statement=head.title, details=rest, justification=justification)


def _split_exemptions(block: Block) -> Iterator[Block]:
    """The block, cut before each later line that starts with `Non-testable:`."""
    if block.kind is not BlockKind.PARAGRAPH or not _EXEMPTION.search(block.marked):
        return block.cut(())
    lines = block.text.split("\n")
    starts = [at for at in range(1, len(lines)) if NON_TESTABLE.match(lines[at])]
    return block.cut([at for at in starts if not (lines[at][0].islower() and runs_on(lines[at - 1]))])


def _without_last_label(body: list[Block]) -> list[Block]:
    """A label with nothing after it, such as `**Security:**`, heads the next requirements instead."""
    if (
        body
        and not body[-1].depth
        and _LABELLED.fullmatch(body[-1].marked)
        and not _EXEMPTION.search(body[-1].marked)
    ):
        return body[:-1]
    return body
