"""Makes a requirement out of its head and the blocks that belong to it."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api.specs.markdown.blocks import (
    EMPHASIS,
    END_EMPHASIS,
    END_MARKER,
    MARKER,
    Block,
    BlockKind,
    Doubt,
    Head,
)
from shallnot.api.specs.markdown.phrases import NON_TESTABLE, PLANNED, is_status_line, is_tombstone, runs_on
from shallnot.model.base import Location
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import parse_reference
from shallnot.model.text import fold, shorten

#: A paragraph's start such as `**Rationale:**`.
LABELLED = re.compile(f"{EMPHASIS}[^{END_EMPHASIS}]{{1,40}}(?:{END_EMPHASIS}:|:{END_EMPHASIS})")
_MARKER = re.compile(f"{MARKER}(revision|planned):([^{END_MARKER}]*+){END_MARKER}")
# Checkboxes that the parser does not know, and bullets that were indented too far to be bullets.
_ITEM_SIGNS = re.compile(r"^(?:\[[ xX~/-]\] |[-*+•] (?=\S))++")
_EXEMPTION = re.compile(r"(?i)testable|planned")


def requirement_of(head: Head, own: Block, body: Sequence[Block], path: str) -> Requirement | Doubt | None:
    """None for one that is retired."""
    head = _filled(head, own, body)
    if head.retired or is_tombstone(head.statement):
        return None
    if not head.statement:
        return Doubt(f"{head.id} has no statement; write what it demands after the colon", malformed=True)
    markers = [*_MARKER.findall(block.marked) for block in (own, *body)]
    revision = _revision(head, [value for name, value in markers if name == "revision"])
    if isinstance(revision, Doubt):
        return revision
    planned = next((value for name, value in markers if name == "planned"), head.planned)
    status, justification = Status.ACTIVE, ""
    if head.justification is not None:
        status, justification = Status.NON_TESTABLE, head.justification
    elif planned is not None:
        status, justification = Status.PLANNED, planned
    return Requirement(
        id=head.id,
        revision=revision,
        title=head.title,
        statement=head.statement,
        details=head.details,
        detail_lines=head.detail_lines,
        status=status,
        justification=justification,
        location=Location(file=path, line=own.line),
        remarks=_status_lines(own, body),
    )


def _revision(head: Head, in_markers: list[str]) -> int | Doubt:
    written = in_markers
    if head.revision is not None:
        written = [head.revision, *in_markers]
    revisions = set()
    for text in written:
        if not (reference := parse_reference(f"ID~{text}")):
            cause = f"{head.id} has the revision {shorten(text, 40)!r}; write a whole number from 1 up"
            return Doubt(cause, malformed=True)
        revisions.add(reference[1])
    if len(revisions) > 1:
        cause = f"{head.id} has the revisions {min(revisions)} and {max(revisions)}; keep one"
        return Doubt(cause, malformed=True)
    if revisions:
        return revisions.pop()
    return 1


def _filled(head: Head, own: Block, body: Sequence[Block]) -> Head:
    """The head with the statement, details and exemption that its blocks give."""
    if own.kind is BlockKind.PARAGRAPH and len(pieces := list(_split_exemptions(own))) > 1:
        # The head's statement runs to the end of its paragraph, and so holds these lines too.
        cut = len(fold(" ".join(piece.text for piece in pieces[1:])))
        head = head._replace(statement=head.statement[:-cut].rstrip())
        body = [*pieces[1:], *body]

    statement, details = head.statement, [head.details]
    for block in _without_last_label([*_split_exemptions(block) for block in body]):
        text, is_prose = fold(block.text), block.kind is BlockKind.PARAGRAPH
        if is_prose and (exempt := NON_TESTABLE.match(text)):
            head = head._replace(justification=head.justification or text[exempt.end() :].strip())
        elif is_prose and (planned := PLANNED.match(text)) and not _is_announced(block, (own, *body)):
            head = head._replace(planned=text[planned.end() :].strip())
        elif (
            is_prose and not statement and len(details) == 1 and (block.depth == own.depth or not head.title)
        ):
            statement = text
        elif is_prose and text:
            details.append(_ITEM_SIGNS.sub("", text))
        elif text:
            details.append(text)

    return _with_texts(head, own, statement, details)


def _with_texts(head: Head, own: Block, statement: str, details: Sequence[str]) -> Head:
    rest = " ".join(details).strip()
    if rest and (statement or head.title):
        head = head._replace(detail_lines=tuple(filter(None, details)))
    if statement:
        return head._replace(statement=statement, details=rest)
    if not head.title:
        return head._replace(statement=rest)
    title = head.title if own.kind is BlockKind.HEADING else ""
    return head._replace(title=title, statement=head.title, details=rest)


def _is_announced(block: Block, blocks: Sequence[Block]) -> bool:
    """Whether it is an item of a list that a colon leads into, and so a part of what is demanded."""
    above = [other for other in blocks if other.line < block.line and other.depth < block.depth]
    return bool(above) and above[-1].kind is BlockKind.PARAGRAPH and above[-1].text.rstrip().endswith(":")


def _status_lines(own: Block, body: Sequence[Block]) -> tuple[str, ...]:
    found: list[str] = []
    for block in (own, *body):
        if block is not own and block.kind is BlockKind.HEADING:
            break
        if (
            block.kind is BlockKind.PARAGRAPH
            and "Status" in block.marked
            and not _is_announced(block, (own, *body))
        ):
            found += filter(is_status_line, map(fold, block.text.split("\n")))
    return tuple(found)


def _split_exemptions(block: Block) -> Iterator[Block]:
    """The block, cut before each later line that starts with `Non-testable:` or `Planned:`."""
    if block.kind is not BlockKind.PARAGRAPH or not _EXEMPTION.search(block.marked):
        return block.cut(())
    lines = block.text.split("\n")
    starts = []
    for index, line in enumerate(lines[1:], 1):
        follows_on = runs_on(lines[index - 1])
        if (NON_TESTABLE.match(line) and not (line[0].islower() and follows_on)) or (
            PLANNED.match(line) and not follows_on
        ):
            starts.append(index)
    return block.cut(starts)


def _without_last_label(body: list[Block]) -> list[Block]:
    """A label with nothing after it, such as `**Security:**`, heads the next requirements instead."""
    if not body or body[-1].depth:
        return body
    last = body[-1].marked
    if LABELLED.fullmatch(last) and not (NON_TESTABLE.match(last) or PLANNED.match(last)):
        return body[:-1]
    return body
