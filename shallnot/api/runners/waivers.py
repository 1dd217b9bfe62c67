"""The comments that excuse a test from asserting, or from being proved."""

import re
from collections.abc import Iterable
from typing import Self

from shallnot.api.runners.syntax_trees import SyntaxNode, descendants, last_line_of, line_of, source_of
from shallnot.model.sources import SourceFile

_WAIVER = re.compile(r"shallnot:[ \t]*no-(assertion|proof)[ \t:]+(\w.*?)[ \t]*(?:\*/.*)?$", re.MULTILINE)


class Waivers:
    """A file's `shallnot: no-assertion` and `no-proof` comments, from each comment's last line and text."""

    def __init__(self, comments: Iterable[tuple[int, str]]) -> None:
        self._reasons: dict[tuple[str, int], str] = {}
        for line, comment in comments:
            if waiver := _WAIVER.search(comment):
                self._reasons[waiver[1], line] = waiver[2]

    @classmethod
    def in_tree(cls, file: SourceFile, root: SyntaxNode) -> Self:
        """Finds them in a tree-sitter tree."""
        if "shallnot:" not in file.text:
            return cls(())
        comments = [node for node in descendants(root) if node.type.endswith("comment")]
        return cls((last_line_of(comment), source_of(comment)) for comment in comments)

    def within(self, first: int, last: int, kind: str = "assertion") -> str:
        """The reason given on a test's own lines, or on the line above them. `kind` may also be `proof`."""
        if self._reasons:
            for line in range(first - 1, last + 1):
                if (kind, line) in self._reasons:
                    return self._reasons[kind, line]
        return ""

    def around(self, node: SyntaxNode, kind: str = "assertion") -> str:
        """The same, for the lines of a node."""
        if not self._reasons:
            return ""
        return self.within(line_of(node), last_line_of(node), kind)
