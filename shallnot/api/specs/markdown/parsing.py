"""From the events of a CommonMark parser to a flat list of blocks."""

import re
import textwrap
from bisect import bisect_left
from typing import Any

from pyromark import Options, events_with_range

from shallnot.api.specs.markdown.blocks import STRUCK, Block, BlockKind, unmarked
from shallnot.api.specs.markdown.inline import Inline
from shallnot.api.specs.markdown.source import prepare, without_html
from shallnot.model.base import MAX_NESTING, too_deep
from shallnot.model.specs import SpecFile
from shallnot.model.text import fold

_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
_LINE_END = re.compile(b"\n")
_ITEM_NUMBER = re.compile(rb"[\s>]*+([0-9]{1,9})[.)]")
_FENCE = re.compile(rb"[\s>]*+(`{3,}+|~{3,}+)")
_HTML_CODE = re.compile(r"\s*<(?:pre|script|style|textarea)[\s>]", re.IGNORECASE)
_SPANS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})


def parse(file: SpecFile) -> list[Block]:
    mdx = file.path.lower().endswith(".mdx")
    return _Parser(file.path, prepare(file.text, mdx=mdx), mdx=mdx).run()


def _variant(item: Any) -> tuple[str, Any]:
    """The parser gives a kind of event as a bare name, or as a name with its detail."""
    if isinstance(item, str):
        return item, None
    [(name, detail)] = item.items()
    return name, detail


class _Parser:
    """One pass over a text. `nesting` is not 0 for the text inside HTML or MDX's indentation."""

    def __init__(self, path: str, text: str, *, mdx: bool, first_line: int = 1, nesting: int = 0) -> None:
        self._path, self._text, self._mdx = path, text, mdx
        self._first_line, self._nesting, self._nested = first_line, nesting, nesting > 0
        self._bytes = text.encode()  # the parser's offsets count bytes
        self._line_ends = [match.start() for match in _LINE_END.finditer(self._bytes)]
        self._blocks: list[Block] = []
        self._inline = Inline(self._line_at)
        #: For each open list: whether it is numbered, and how much deeper its items lie.
        self._lists: list[tuple[bool, int]] = []
        self._depth = self._opens = 0
        self._number: int | None = None
        self._after_numbered_list = False
        self._raw: list[str] | None = None
        self._raw_end, self._fenced = 0, False
        self._columns: list[str] = []
        self._cells: list[str] = []

    def run(self) -> list[Block]:
        events: Any = events_with_range(self._text, options=_OPTIONS)
        for event, span in events:
            name, value = _variant(event)
            if name == "Start":
                self._start(*_variant(value), span["start"])
            elif name == "End":
                self._end(*_variant(value), span["start"], span["end"])
            elif self._raw is not None:
                self._raw.append(value)
                self._raw_end = span["end"]
            elif name == "Rule":
                self._end_paragraph()
                self._add(BlockKind.RULE, "", [self._line_at(span["start"])])
            else:
                self._inline.add_event(name, value, span["start"])
        return self._blocks

    def _start(self, tag: str, detail: Any, start: int) -> None:
        if tag != "List":
            self._nesting += 1
        if self._nesting > MAX_NESTING + 1:  # the innermost paragraph is no level
            raise too_deep(self._path, self._line_at(start))
        if tag in _SPANS:
            self._start_span(tag, detail, start)
            return
        self._end_paragraph()
        if tag == "List":
            # Bullets under `1.` need three spaces to be inside it, but are meant so with fewer too.
            numbered = detail is not None
            step = 2 if self._after_numbered_list and not numbered else 1
            self._lists.append((numbered, step))
        elif tag == "Item":
            numbered, step = self._lists[-1]
            self._depth += step
            self._opens = self._opens or self._depth
            self._number = None
            if numbered and (written := _ITEM_NUMBER.match(self._bytes, start)):
                self._number = int(written[1])
        elif tag in ("CodeBlock", "HtmlBlock"):
            self._raw, self._raw_end, self._fenced = [], start, detail != "Indented"
        self._after_numbered_list = False

    def _start_span(self, tag: str, detail: Any, start: int) -> None:
        if tag == "Strikethrough":
            # One tilde is a revision or means "about", whatever the renderer makes of it.
            mark = STRUCK if self._bytes.startswith(b"~~", start) else "~"
            self._inline.open(mark, mark, start)
        elif tag in ("Link", "Image"):
            self._inline.open_link(detail["dest_url"], start)
        else:
            self._inline.open_emphasis("**" if tag == "Strong" else "*", start)

    def _end(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag != "List":
            self._nesting -= 1
        if tag in _SPANS:
            self._inline.close(end - 1)
        elif tag == "Heading":
            self._end_heading(int(detail[1]), start)
        elif tag.startswith("Table"):
            self._end_table_part(tag, start, end)
        elif self._raw is not None:
            text, self._raw = "".join(self._raw), None
            if tag == "HtmlBlock":
                self._end_html(text, start)
            else:
                self._end_code(text, start, end)
        else:
            self._end_paragraph()
            if tag == "Item":
                self._depth -= self._lists[-1][1]
                self._opens, self._number = 0, None
            self._after_numbered_list = tag == "List" and self._lists.pop()[0]

    def _end_paragraph(self) -> None:
        if self._inline:
            self._add(BlockKind.PARAGRAPH, *self._inline.take())

    def _end_heading(self, level: int, start: int) -> None:
        text, lines = self._inline.take()
        if len(set(lines)) > 1:
            # Lines with `---` right below them are a heading to CommonMark, and a paragraph to their writer.
            self._add(BlockKind.PARAGRAPH, text, lines)
            self._add(BlockKind.RULE, "", lines[-1:])
        else:
            self._add(BlockKind.HEADING, text.replace("\n", " "), [self._line_at(start)], level=level)

    def _end_table_part(self, tag: str, start: int, end: int) -> None:
        if tag == "TableCell":
            self._cells.append(self._inline.take()[0])
            self._raw_end = end
            return
        cells, self._cells = self._cells, []
        lines = [self._line_at(start)]
        if tag == "TableHead":
            self._columns = [fold(unmarked(cell)) for cell in cells]
        elif tag == "TableRow" and b"|" not in self._bytes[start:end]:
            # A line right below a table is a row to the parser.
            self._add(BlockKind.PARAGRAPH, cells[0].replace("\n", " "), lines)
        elif tag == "TableRow":
            # The parser drops the cells past the last column, which a bare `|` in a statement makes.
            surplus = self._bytes[self._raw_end : end].decode(errors="replace").strip("| \t\n")
            named = list(zip(self._columns, cells, strict=False))
            if surplus:
                named.append(("", surplus))
            text = " ".join(f"{column}: {cell}" for column, cell in named).replace("\n", " ")
            self._add(BlockKind.ROW, text, lines, cells=named)

    def _end_code(self, text: str, start: int, end: int) -> None:
        line = self._line_at(start)
        fence = self._fenced and _FENCE.match(self._bytes, start)
        if not fence:
            if self._mdx:  # which has no indented code
                self._add_markdown(text, line)
            else:
                self._add_raw(BlockKind.INDENTED, text, line)
            return
        closed = fence[1] in self._bytes[max(self._raw_end, fence.end()) : end]
        # A fence with a language inside another one shows that the first was left open.
        reopened = re.search(rf"^ *{fence[1].decode()}\w", text, re.MULTILINE)
        shows_markdown = self._bytes.startswith((b"md", b"markdown"), fence.end())
        kind = BlockKind.CODE
        if not closed or (reopened and not shows_markdown):
            kind = BlockKind.UNCLOSED
        self._add_raw(kind, "\n" + text, line)

    def _end_html(self, html: str, start: int) -> None:
        line = self._line_at(start)
        if _HTML_CODE.match(html):
            self._add_raw(BlockKind.CODE, html, line)
            return
        text, unclosed = without_html(html)
        if self._nested and "<" in text:
            self._add_raw(BlockKind.INDENTED, text, line)
        elif text.strip():
            self._add_markdown(text, line)
        if unclosed:
            self._add_raw(BlockKind.UNCLOSED, unclosed, line + html.count("\n") - unclosed.count("\n"))

    def _add_markdown(self, text: str, line: int) -> None:
        inner = _Parser(
            self._path, textwrap.dedent(text), mdx=True, first_line=line, nesting=self._nesting + 1
        )
        for block in inner.run():
            opens = self._opens or (block.opens and block.opens + self._depth)
            number = self._number if block.number is None else block.number
            self._blocks.append(block._replace(depth=block.depth + self._depth, opens=opens, number=number))
            self._opens, self._number = 0, None

    def _add_raw(self, kind: BlockKind, text: str, line: int) -> None:
        self._add(kind, text, range(line, line + text.count("\n") + 1))

    def _add(self, kind: BlockKind, text: str, lines: Any, level: int = 0, cells: Any = ()) -> None:
        self._blocks.append(
            Block(kind, text, lines, self._depth, self._opens, self._number, level, False, cells)
        )
        self._opens, self._number = 0, None

    def _line_at(self, offset: int) -> int:
        return self._first_line + bisect_left(self._line_ends, offset)
