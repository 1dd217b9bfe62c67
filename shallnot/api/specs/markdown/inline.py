"""Collects the text of one paragraph, heading or cell."""

import re
from collections.abc import Callable

from shallnot.api.specs.markdown.blocks import (
    CROSS_LINK,
    EMPHASIS,
    END_EMPHASIS,
    END_MARKER,
    MARKER,
    STRUCK,
)
from shallnot.api.specs.markdown.source import marker_in

_TAG = re.compile(r"<(/?)(b|strong|i|em|code|del|s|strike|br|a|span|u|mark|kbd|small|font)[\s/>]")
_BREAKS = re.compile("[\x01-\x06\n]")


class Inline:
    """Text with its marks, and the line in the file of each of its lines."""

    def __init__(self, line_at: Callable[[int], int]) -> None:
        self._line_at = line_at
        self._parts: list[str] = []
        self._lines: list[int] = []
        self._at_line_start = True
        self._closers: list[str] = []
        self._struck = 0

    def __bool__(self) -> bool:
        return bool(self._parts)

    def take(self) -> tuple[str, list[int]]:
        """The text so far, which is then forgotten."""
        taken = "".join(self._parts), self._lines
        self._parts, self._lines, self._at_line_start, self._struck = [], [], True, 0
        return taken

    def add(self, text: str, offset: int) -> None:
        if self._struck:
            return
        if self._at_line_start:
            if self._lines:
                self._parts.append("\n")
            self._lines.append(self._line_at(offset))
            self._at_line_start = False
        self._parts.append(text)

    def add_event(self, name: str, text: str, offset: int) -> None:
        if name == "Text" and len(text) > 1:
            self.add(text, offset)
        elif name == "Text":  # it may be an entity
            self.add_literal(text, offset)
        elif name == "Code":
            self.add(f"`{text}`", offset)
        elif name == "InlineHtml":
            self.add_html(text, offset)
        elif name != "TaskListMarker":
            self.break_line()

    def add_literal(self, text: str, offset: int) -> None:
        """For an entity or a tag, which may hold what would be taken for a mark or a new line."""
        self.add(_BREAKS.sub(" ", text), offset)

    def break_line(self) -> None:
        self._at_line_start = True

    def open(self, opener: str, closer: str, offset: int) -> None:
        self.add(opener, offset)
        self._closers.append(closer)
        if opener == STRUCK:
            self._struck += 1

    def close(self, offset: int) -> None:
        closer = self._closers.pop()
        if closer == STRUCK:
            self._struck = max(self._struck - 1, 0)
        elif closer:
            self.add(closer, offset)

    def open_emphasis(self, stars: str, offset: int) -> None:
        before = "" if self._at_line_start else self._parts[-1][-1:]
        # In `2*3*4` and `src/**/a/**/b`, the stars are what the writer meant.
        inside_word = before.isascii() and (before.isalnum() or before == "/")
        if inside_word:
            self.open(stars, stars, offset)
        else:
            self.open(EMPHASIS, END_EMPHASIS, offset)

    def open_link(self, target: str, offset: int) -> None:
        mark = "" if "://" in target else CROSS_LINK
        self.open(mark, "", offset)

    def add_html(self, html: str, offset: int) -> None:
        """Tags that only style text are dropped. Others, such as `<name>` or `<T>`, are text."""
        if html.startswith("<!--"):
            if marker := marker_in(html):
                self.add(MARKER + marker + END_MARKER, offset)
        elif not (tag := _TAG.match(html)):
            self.add_literal(html, offset)
        elif tag[2] == "br":
            self.break_line()
        elif tag[2] in ("b", "strong", "i", "em", "code"):
            self.add(END_EMPHASIS if tag[1] else EMPHASIS, offset)
        elif tag[2] in ("del", "s", "strike"):
            self.add(STRUCK, offset)
            if tag[1]:
                self._struck = max(self._struck - 1, 0)
            else:
                self._struck += 1
