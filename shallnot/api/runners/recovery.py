"""What to do where a tree-sitter grammar is behind its language: repair what is known, report the rest."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from shallnot.api.runners.strings import is_string
from shallnot.api.runners.surveying import Syntax, survey
from shallnot.api.runners.syntax_trees import SyntaxNode, line_of
from shallnot.model.sources import HOLE, Body, Flaw, SourceFile, SourceTest, Tag
from shallnot.model.text import shorten

#: A regular expression for syntax that a grammar lacks, and what to put in its place on the same lines.
type Repair = tuple[bytes, bytes]

_TAG = re.compile(rb'\[verifies[ _]([^\[\]\n$%{]+)\]|"verifies", *"([^"\n]+)"')


def parse_with_repairs(
    parse: Callable[[bytes], SyntaxNode], text: str, repairs: Sequence[Repair]
) -> SyntaxNode:
    """Parses a text. As long as that fails, it tries the next repair. Sound strings stay as they are."""
    source = text.encode()
    root = parse(source)
    for pattern, replacement in repairs:
        if not root.has_error:
            break
        repaired = re.sub(pattern, partial(_repair, root, replacement), source)
        if repaired != source:
            source, root = repaired, parse(repaired)
    return root


def survey_function(
    function: SyntaxNode, statements: Sequence[SyntaxNode], syntax: Syntax[SyntaxNode]
) -> Body | None:
    """Like `survey`. If no assertion shows in a function with a syntax error, it is unreadable."""
    body = survey(statements, syntax)
    if body and function.has_error:
        return Body(flaw=Flaw.UNREADABLE)
    return body


def unread_tests(file: SourceFile, root: SyntaxNode, found: Sequence[SourceTest]) -> Iterator[SourceTest]:
    """Makes a test of each tag that a syntax error kept out of those that were found."""
    if not root.has_error:
        return
    found_tags = {*test.tags for test in found}
    found_texts = {tag.text for tag in found_tags}
    for match in _TAG.finditer(root.text):
        offset = root.start_byte + match.start()
        node = root.descendant_for_byte_range(offset, offset + 1)
        line = line_of(root) + root.text.count(b"\n", 0, match.start())
        tag = Tag(text=(match[1] or match[2]).decode(errors="replace"), line=line)
        is_lost = tag.text not in found_texts or (tag not in found_tags and _is_in_error(node))
        if is_lost and not node.type.endswith("comment"):
            name = shorten(file.text.split("\n")[line - 1], 200)
            body = Body(flaw=Flaw.UNREADABLE)
            yield SourceTest(
                name=name, file=file.path, line=line, tags=(tag,), path=(HOLE, name), title=HOLE, body=body
            )


def _repair(root: SyntaxNode, replacement: bytes, match: re.Match[bytes]) -> bytes:
    # A title must stay as the runner reports it.
    node = root.descendant_for_byte_range(match.start(), match.start() + 1)
    if node and node.parent and is_string(node.parent) and not node.parent.has_error:
        return match[0]
    return match.expand(replacement)


def _is_in_error(node: SyntaxNode) -> bool:
    while node and not node.is_error:
        node = node.parent
    return node is not None
