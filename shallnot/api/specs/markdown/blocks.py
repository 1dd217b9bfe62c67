"""A Markdown file as a flat list of blocks. These are named tuples, as a large spec has a million."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

# What is left of the inline markup in `Block.marked`. The source is cleared of these characters first.
EMPHASIS, END_EMPHASIS, STRUCK, CROSS_LINK, MARKER, END_MARKER = "\x01\x02\x03\x04\x05\x06"


def unmarked(marked: str) -> str:
    """The text without its marks."""
    if MARKER in marked:
        first, *others = marked.split(MARKER)
        marked = first + "".join(part.partition(END_MARKER)[2] for part in others)
    return marked.replace(EMPHASIS, "").replace(END_EMPHASIS, "").replace(STRUCK, "").replace(CROSS_LINK, "")


class BlockKind(Enum):
    """What a block is."""

    PARAGRAPH = auto()
    HEADING = auto()
    ROW = auto()
    RULE = auto()
    CODE = auto()
    #: Code that may be prose that was indented too far.
    INDENTED = auto()
    #: What a code fence or a comment swallowed because it was never closed.
    UNCLOSED = auto()


class Block(NamedTuple):
    """A paragraph, heading, table row, rule or piece of code."""

    #: What it is.
    kind: BlockKind
    #: Its text, with the marks that `text` leaves out.
    marked: str
    #: The line in the file of each line of the text.
    lines: Sequence[int]
    #: How many list items it lies in.
    depth: int = 0
    #: The depth of the outermost list item that starts with it, or 0.
    opens: int = 0
    #: The number written before it, if it starts an item of a numbered list.
    number: int | None = None
    #: Of a heading, from 1 to 6.
    level: int = 0
    #: It was cut from the paragraph before it.
    continues: bool = False
    #: Of a row: each cell's column name and marked text.
    cells: Sequence[tuple[str, str]] = ()

    @property
    def text(self) -> str:
        """Its lines without emphasis, comments and struck-through text. Code keeps its backticks."""
        return unmarked(self.marked)

    @property
    def line(self) -> int:
        return self.lines[0]

    def cut(self, starts: Sequence[int]) -> Iterator[Block]:
        """The pieces from the first line on, and from each of these rising indexes of later lines."""
        if not starts:
            yield self
            return
        texts, piece = self.marked.split("\n"), self
        for start, end in zip((0, *starts), (*starts, len(texts)), strict=True):
            yield piece._replace(marked="\n".join(texts[start:end]), lines=self.lines[start:end])
            piece = self._replace(opens=0, number=None, continues=True)


class Head(NamedTuple):
    """The start of a requirement. What it lacks is taken from the blocks that belong to it."""

    #: The requirement's ID.
    id: str
    #: As written, if it was.
    revision: str | None = None
    #: A short name, if it has one.
    title: str = ""
    #: Empty: the first paragraph that belongs to it.
    statement: str = ""
    #: What else it demands. The text of its other blocks is added to this.
    details: str = ""
    #: Not None: it is non-testable.
    justification: str | None = None
    #: It declares nothing, and what belongs to it goes with it.
    retired: bool = False
    #: Not None: it is marked as planned, for this reason.
    planned: str | None = None
    #: The parts of `details`, which shallnot fills in.
    detail_lines: tuple[str, ...] = ()


class Doubt(NamedTuple):
    """Why a block that looks like a requirement is not read as one."""

    #: What is wrong, and how to write it.
    message: str
    #: An error rather than a warning.
    malformed: bool = False


#: A block, and what starts with it.
Part = tuple[Block, Head | Doubt | None]
