"""The comments that excuse a test from asserting."""

import re
from collections.abc import Iterable
from typing import Self

from shallnot.api.runners.syntax_trees import SyntaxNode, descendants, last_line_of, line_of, source_of
from shallnot.model.sources import SourceFile

_WAIVER = re.compile(r"shallnot:[ \t]*no-assertion[ \t:]+(\w.*?)[ \t]*(?:\*/.*)?$", re.MULTILINE)


class Waivers:
    """The `shallnot: no-assertion REASON` comments of a file, given each comment's last line and its text."""

    def __init__(self, comments: Iterable[tuple[int, str]]) -> None:
        self._reasons: dict[int, str] = {}
        for line, comment in comments:
            if waiver := _WAIVER.search(comment):
                self._reasons[line] = waiver[1]

    @classmethod
    def in_tree(cls, file: SourceFile, root: SyntaxNode) -> Self:
        """Finds them in a tree-sitter tree."""
        if "no-assertion" not in file.text:
            return cls(())
        comments = [node for node in descendants(root) if node.type.endswith("comment")]
        return cls((last_line_of(comment), source_of(comment)) for comment in comments)

    def within(self, first: int, last: int) -> str:
        """The reason given on a test's own lines, or on the line above them."""
        if self._reasons:
            for line in range(first - 1, last + 1):
                if line in self._reasons:
                    return self._reasons[line]
        return ""

    def around(self, node: SyntaxNode) -> str:
        """The same, for the lines of a node."""
        if not self._reasons:
            return ""
        return self.within(line_of(node), last_line_of(node))
