"""Table-driven tests, whose tags stand in the table's rows and reach the title at run time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import evolve

from shallnot.api.runners.strings import tagged_strings, text_value
from shallnot.api.runners.syntax_trees import SyntaxNode, line_of
from shallnot.model.sources import HOLE, SourceTest
from shallnot.model.tags import tags_in


def table_tests(
    root: SyntaxNode,
    templates: Sequence[tuple[SyntaxNode, SourceTest]],
    found: Iterable[SourceTest],
    constants: Mapping[str, SyntaxNode],
    spelled: Callable[[str], str],
) -> list[SourceTest]:
    """Makes a test of each tagged string that is no title. The next test whose title has a hole runs it.

    `templates` are those tests with their nodes, `found` the tests that are known already, and `spelled`
    rewrites a title as the runner does.
    """
    taken = {*test.tags for test in found}
    named = {value.start_byte for value in constants.values()}
    ordered = sorted(templates, key=lambda template: template[0].end_byte)
    ends = [node.end_byte for node, _ in ordered]
    rows = []
    for string in tagged_strings(root):
        text, line = text_value(string, constants), line_of(string)
        tags = tuple(tag for tag in tags_in(text, line) if tag not in taken)
        if tags and string.start_byte not in named and not _is_data(string):
            _, template = ordered[min(bisect_left(ends, string.end_byte), len(ends) - 1)]
            rows.append(evolve(_filled(template, spelled(text)), line=line, tags=tags))
    return rows


def _filled(template: SourceTest, text: str) -> SourceTest:
    return evolve(
        template,
        name=text.join(template.name.rsplit("…", 1)),
        title=_with_text(template.title, text),
        path=(*template.path[:-1], *(_with_text(title, text) for title in template.path[-1:])),
    )


def _with_text(title: str, text: str) -> str:
    if title.count(HOLE) > 1:
        # There is no telling which hole it fills.
        return HOLE + text + HOLE
    return title.replace(HOLE, text)


def _is_data(string: SyntaxNode) -> bool:
    """An argument of a call is a title or a test's input, and no row of a table."""
    node = string.parent
    while node.type in ("binary_expression", "parenthesized_expression"):
        node = node.parent
    return "argument" in node.type
