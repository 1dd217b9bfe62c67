"""Tells declarations from mentions, and from lines that only look like declarations."""

import re
from collections.abc import Container, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from shallnot.api.specs.markdown.blocks import Block, BlockKind, Doubt, Head, Part
from shallnot.api.specs.markdown.openings import Form, Grammar, Opening, head_of
from shallnot.api.specs.markdown.phrases import demands, runs_on
from shallnot.api.specs.markdown.tables import Row, read_row

_PROSE = (BlockKind.PARAGRAPH, BlockKind.HEADING)
_HIDING = (BlockKind.INDENTED, BlockKind.UNCLOSED)
_SEPARATED = (Form.COLON, Form.DASH)
_ID_LIKE = re.compile(
    r"[A-Z][A-Z0-9]*+(?:[-_.][A-Za-z0-9]++)*?[-_.][A-Za-z]?\d[\w.]*+|(?i:req|n?fr)[-_.]?[\w.-]*\d\w*+"
)
_NUMBERED = re.compile(r"[^\W\d][\w.-]*[-_]\d[\w.]*+|[A-Z]++\d[\w.]*+|[A-Z]++(?:-[A-Za-z0-9]++)++")
#: How far past an ID its wording is looked at.
_SIGHT = 400


class _Claim(Enum):
    """How strongly a line says that it declares."""

    FIRM = auto()
    #: It is a mention if the file firmly declares that ID elsewhere.
    WEAK = auto()


class _Line(NamedTuple):
    """A line that starts with an ID, or with something like one."""

    at: int
    opening: Opening
    claim: _Claim
    doubt: Doubt | None


def declare(blocks: Sequence[Block], id_pattern: str) -> list[Part]:
    grammar = Grammar(id_pattern)
    lines = {at: list(_lines(block, grammar)) for at, block in enumerate(blocks) if block.kind in _PROSE}
    rows = {at: read_row(block, grammar) for at, block in enumerate(blocks) if block.kind is BlockKind.ROW}
    firm = {line.opening.name for found in lines.values() for line in found if line.claim is _Claim.FIRM}
    firm |= {row.id for row in rows.values() if row and row.firm}
    known = firm | {line.opening.name for found in lines.values() for line in found if not line.doubt}
    parts: list[Part] = []
    for at, block in enumerate(blocks):
        if block.kind in _PROSE:
            kept = [line for line in lines[at] if _stands(line, firm, known)]
            parts += _cut(block, kept)
        elif block.kind is BlockKind.ROW:
            parts.append((block, _row_start(rows[at], firm)))
        elif block.kind in _HIDING:
            parts.append((block, _hidden(block, grammar)))
        else:
            parts.append((block, None))
    return parts


def _stands(line: _Line, firm: Container[str], known: Container[str]) -> bool:
    declared = known if line.doubt else firm
    return line.claim is _Claim.FIRM or line.opening.name not in declared


def _row_start(row: Row | None, firm: Container[str]) -> Head | Doubt | None:
    if row and (row.firm or row.id not in firm):
        return row.start
    return None


def _cut(block: Block, lines: list[_Line]) -> Iterator[Part]:
    starts: list[_Line | None] = list(lines)
    if not lines or lines[0].at:
        starts.insert(0, None)
    for piece, line in zip(block.cut([line.at for line in lines if line.at]), starts, strict=True):
        if line is None or line.doubt:
            yield piece, line and line.doubt
        else:
            yield piece, head_of(line.opening, piece.marked, heading=block.kind is BlockKind.HEADING)


def _lines(block: Block, grammar: Grammar) -> Iterator[_Line]:
    text, offset, previous, forms = block.marked, 0, "", set()
    for at, line in enumerate(text.split("\n")):
        if opening := grammar.opening(text, offset):
            rest = text[offset + opening.length : offset + opening.length + _SIGHT]
            wrapped = at > 0 and _only_wraps(opening, previous, rest, opening.form in forms)
            if not wrapped and (verdict := _judge(opening, rest, block, grammar, line)):
                claim, doubt = verdict
                if at and runs_on(previous):
                    claim = _Claim.WEAK
                forms.add(opening.form)
                yield _Line(at, opening, claim, doubt)
        offset, previous = offset + len(line) + 1, line


def _only_wraps(opening: Opening, previous: str, rest: str, like_one_above: bool) -> bool:
    """Whether an ID stands first on a later line of a paragraph only because of where the lines break."""
    if opening.form is Form.COLON or (like_one_above and opening.form is not Form.SENTENCE):
        return False
    if runs_on(previous) or opening.form is Form.NOTHING:
        return True
    if opening.form is Form.SENTENCE:
        return not re.match(r"(?:the system|when|if|while|where) .*(?:shall|must)", rest, re.IGNORECASE)
    if opening.form is Form.DASH:
        return rest.lstrip()[:1].islower() and not demands(rest)
    return not demands(rest)


def _judge(
    opening: Opening, rest: str, block: Block, grammar: Grammar, line: str
) -> tuple[_Claim, Doubt | None] | None:
    """None for prose. Otherwise a claim, with what keeps the line from being read, if anything does."""
    name, revision, form = opening.name, opening.revision, opening.form
    if form is Form.REFERENCE or ((revision is None or name == "HEAD") and grammar.is_standard(name)):
        return None
    if not grammar.is_id(name):
        return _not_an_id(opening, rest)
    if form in _SEPARATED:
        # `FR-001~005` is how some languages write a range.
        if revision and revision.startswith("00"):
            return _Claim.WEAK, None
        return _Claim.FIRM, None
    in_heading = block.kind is BlockKind.HEADING
    if in_heading and form is not Form.SENTENCE:
        return _Claim.WEAK, None
    if line.startswith("|"):
        cause = f"the row of {name} is in no table; remove any blank line above it, or add a header row"
        return _Claim.WEAK, Doubt(cause, malformed=revision is not None)
    if revision is not None:
        cause = (
            f"{name}~{revision} starts a line but declares nothing; put a colon and the statement after it"
        )
        claim = _Claim.WEAK if form in (Form.SENTENCE, Form.NOTHING) else _Claim.FIRM
        return claim, Doubt(cause, malformed=True)
    if form is Form.SET_OFF or (form is Form.LOOSE and re.search("shall|must", rest, re.IGNORECASE)):
        return _Claim.WEAK, None
    if form is Form.LOOSE or demands(rest) or (form is Form.NOTHING and not block.depth):
        return _Claim.WEAK, Doubt(
            f"{name} is not read as a requirement; if it is one, write `{name}: statement`"
        )
    return None


def _not_an_id(opening: Opening, rest: str) -> tuple[_Claim, Doubt] | None:
    name, separated = opening.name, opening.form in _SEPARATED
    cause = f"{name} does not match `id_pattern`; write an ID such as REQ-1, or widen the pattern"
    if opening.revision is not None and opening.revision[:1].isdigit():
        if separated or _NUMBERED.fullmatch(name):
            return (_Claim.WEAK, Doubt(cause, malformed=True))
        return None
    if not (separated or opening.form is Form.SET_OFF) or opening.retired:
        return None
    if _ID_LIKE.fullmatch(name) or (separated and demands(rest) and _NUMBERED.fullmatch(name)):
        return _Claim.WEAK, Doubt(cause)
    return None


def _hidden(block: Block, grammar: Grammar) -> Doubt | None:
    """The fault of code that may hold a requirement by accident."""
    for number, line in zip(block.lines, block.marked.split("\n"), strict=True):
        opening = grammar.opening(line.lstrip())
        if not opening or opening.form is Form.REFERENCE or grammar.is_standard(opening.name):
            continue
        if grammar.is_id(opening.name) and (opening.form in _SEPARATED or opening.revision):
            if block.kind is BlockKind.UNCLOSED:
                cause = (
                    f"this code fence or comment is never closed, so it hides {opening.name} on line {number}"
                )
                return Doubt(f"{cause}; close it", malformed=True)
            cause = f"{opening.name} on line {number} is indented so far that it is code"
            return Doubt(f"{cause}; indent it less, or put a fence around it if it is an example")
    return None
