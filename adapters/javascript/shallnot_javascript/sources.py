"""Finds the tagged tests in a JavaScript or TypeScript file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shallnot.api import HOLE, Mark, SourceFile, SourceTest, Tag, evolve
from shallnot.api.runners import (
    Chain,
    SyntaxNode,
    Waivers,
    code_in,
    descendants,
    has_dynamic_tag,
    least_alive,
    line_of,
    source_of,
    table_tests,
    tags_in,
    text_value,
)
from shallnot_javascript import joined
from shallnot_javascript.assertions import DIALECT, body_of
from shallnot_javascript.parsing import FUNCTIONS, parse, statements_of

_GROUPS = frozenset({"describe", "fdescribe", "xdescribe", "suite", "context"})
_TESTS = frozenset({"it", "test", "fit", "xit", "xtest", "specify"})
_CHOOSING = frozenset({"only", "fit", "fdescribe"})
_NOT_TESTS = re.compile(r"extend|use|step|configure|scoped|(?:before|after)(?:Each|All)")
_MARKS = {
    **dict.fromkeys(("skip", "xit", "xtest", "xdescribe", "fixme"), Mark.SKIPPED),
    **dict.fromkeys(("skipIf", "runIf"), Mark.CONDITIONAL),
    **dict.fromkeys(("failing", "fails", "fail", "expectFailure"), Mark.EXPECTED_TO_FAIL),
    "todo": Mark.TODO,
}
_PLACEHOLDER = re.compile(r"%[psdifjoOc#$]|\$[\w#][\w.]*")
_SPACED_HOLE = re.compile(f" ?{HOLE} ?")
_ADVICE = "check that the runner's patterns take its file, and that no filter leaves it out"


class _Scope(NamedTuple):
    """What the groups around a test pass on to it."""

    titles: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    mark: Mark = Mark.LIVE
    #: Under `.only`, which skips every test of the file that is not.
    chosen: bool = False


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that is too broken to show a test, which leaves it to the language-neutral scan."""
    root = parse(file)
    tests = _File(file, root).tests()
    return None if root.has_error and not tests else tests


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file, self._root = file, root
        self._place = tuple(file.path.split("/"))
        self._waivers = Waivers.in_tree(file, root)
        self._constants: dict[str, SyntaxNode] = {}
        self._test_names = set(_TESTS)
        self._any_chosen = False
        self._annotates, self._is_node_test = "annotate" in file.text, "node:test" in file.text
        #: The tests whose title is filled in at run time, each with its node.
        self._templates: list[tuple[SyntaxNode, SourceTest]] = []

    def tests(self) -> list[SourceTest]:
        found: list[SourceTest] = []
        unchosen: list[int] = []
        pending = [(self._root, _Scope())]
        while pending:
            node, scope = pending.pop()
            node = node.named_child(0) if node.type == "expression_statement" else node
            chain = DIALECT.chain(node) if node.type == "call_expression" else None
            if chain and (arguments := self._declaring(node, chain)):
                scope = self._enter(scope, chain, arguments)
                function = next((each for each in reversed(arguments) if each.type in FUNCTIONS), None)
                if function and not _GROUPS.isdisjoint(chain.names):
                    pending += [(each, scope) for each in reversed(statements_of(function))]
                else:
                    found += (tests := self._test(node, chain, arguments, function, scope))
                    unchosen += () if scope.chosen else range(len(found) - len(tests), len(found))
            else:
                scope = self._pass_through(node, scope)
                pending += [(each, scope) for each in reversed(node.named_children)]
        for at in unchosen if self._any_chosen else ():
            found[at] = evolve(found[at], mark=least_alive(found[at].mark, Mark.SKIPPED))
        if self._templates:
            found += table_tests(self._root, self._templates, found, self._constants, joined)
        return found

    def _declaring(self, node: SyntaxNode, chain: Chain) -> list[SyntaxNode]:
        """The arguments of a call that declares a test or a group."""
        names, given = chain.names, node.child_by_field_name("arguments")
        if given.type != "arguments" or not (arguments := code_in(given)) or _NOT_TESTS.fullmatch(names[-1]):
            return []
        if names[0] in self._test_names or names[0] in _GROUPS:
            only_prepares = node.parent.type == "call_expression" or arguments[0].type in FUNCTIONS
            return [] if only_prepares else arguments
        # A project's own wrapper, such as `itOnLinux("...", () => ...)`.
        wraps = len(arguments) > 1 and arguments[-1].type in FUNCTIONS and b"[verifies" in arguments[0].text
        return arguments if wraps and arguments[0].type not in ("array", "object") else []

    def _pass_through(self, node: SyntaxNode, scope: _Scope) -> _Scope:
        if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
            name = source_of(node.named_children[0])
            if node.parent.text.startswith(b"const"):
                self._constants[name] = value
            if re.match(rb"(?:it|test|base)\b", value.text):
                self._test_names.add(name)
        elif node.type == "import_specifier" and source_of(node.named_children[0]) in _TESTS:
            self._test_names.add(source_of(node.named_children[-1]))
        elif node.type in FUNCTIONS and node.parent.type != "arguments":
            # The tests that it declares belong to whichever group calls it.
            return scope._replace(titles=(*scope.titles, HOLE))
        return scope

    def _enter(self, scope: _Scope, chain: Chain, arguments: list[SyntaxNode]) -> _Scope:
        title = text_value(arguments[0], self._constants)
        if "each" in chain.names or "for" in chain.names:
            title = "%".join(_PLACEHOLDER.sub(HOLE, part) for part in title.split("%%"))
        marks = [_MARKS[name] for name in chain.names if name in _MARKS]
        marks += [mark for each in arguments[1:] if each.type == "object" for mark in _option_marks(each)]
        tags = tags_in(title, line_of(arguments[0]))
        chosen = scope.chosen or not _CHOOSING.isdisjoint(chain.names)
        self._any_chosen |= chosen
        return _Scope((*scope.titles, title), (*scope.tags, *tags), least_alive(scope.mark, *marks), chosen)

    def _test(
        self, node: SyntaxNode, chain: Chain, arguments: list[SyntaxNode], function: SyntaxNode, scope: _Scope
    ) -> list[SourceTest]:
        if not (scope.tags or self._annotates or any(HOLE in each for each in scope.titles)):
            return []
        is_group = not _GROUPS.isdisjoint(chain.names)
        # node:test's results hold the test's own title alone.
        titles = scope.titles[-1:] if self._is_node_test else scope.titles
        title = _SPACED_HOLE.sub(HOLE, joined(" ".join((*titles, *[HOLE] * is_group))))
        tags, dynamic = (*scope.tags, *_annotations(function, self._constants)), has_dynamic_tag(title)
        if not (tags or dynamic or HOLE in title):
            return []
        bodiless = all(each.type == "object" for each in arguments[1:])
        test = SourceTest(
            name=" › ".join(scope.titles).replace(HOLE, "…"),
            file=self._file.path,
            line=line_of(arguments[0]),
            tags=tags,
            title=title,
            place=self._place,
            dynamic=dynamic,
            mark=least_alive(scope.mark, Mark.TODO if bodiless else _mark_in_body(function)),
            body=body_of(function) if function else None,
            waiver=self._waivers.around(node),
            advice=_ADVICE,
        )
        if HOLE in title:
            self._templates.append((node, evolve(test, tags=(), dynamic=False)))
        return [test] if tags or dynamic else []


def _option_marks(options: SyntaxNode) -> Iterator[Mark]:
    """Such as `{ skip: true }`."""
    for option in code_in(options):
        parts = option.named_children or [option]
        if (mark := _MARKS.get(source_of(parts[0]))) and parts[-1].type != "false":
            yield mark if parts[-1].type in ("true", "string") else Mark.CONDITIONAL


def _annotations(function: SyntaxNode | None, constants: dict[str, SyntaxNode]) -> Iterator[Tag]:
    """Vitest's `annotate("REQ-1~1", "verifies")`."""
    for node in descendants(function) if function and b"annotate" in function.text else ():
        chain = DIALECT.chain(node)
        if chain and chain.names[-1] == "annotate" and len(chain.arguments) > 1:
            text, kind = (text_value(each, constants) for each in chain.arguments[:2])
            if kind == "verifies" and HOLE not in text:
                yield Tag(text=text, line=line_of(node))


def _mark_in_body(function: SyntaxNode | None) -> Mark:
    def skips(chain: Chain) -> Mark | None:
        if chain.names[-1] != "skip" or chain.names[0] not in ("skip", "this", "t", "ctx", "context", "test"):
            return None
        return Mark.SKIPPED if all(each.type == "string" for each in chain.arguments) else Mark.CONDITIONAL

    may_skip = function and b"skip" in function.text
    return DIALECT.mark_of_skips(statements_of(function), skips) if may_skip else Mark.LIVE
