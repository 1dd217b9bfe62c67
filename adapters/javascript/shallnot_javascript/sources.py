"""Finds the tests in a JavaScript or TypeScript file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shallnot.api import HOLE, Flaw, Mark, SourceFile, SourceTest, Tag, evolve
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
    unread_tests,
)
from shallnot_javascript import CHECKS_TYPES, joined
from shallnot_javascript.assertions import DIALECT, body_of
from shallnot_javascript.parsing import FUNCTIONS, parse, statements_of

GROUPS = frozenset({"describe", "fdescribe", "xdescribe", "suite", "context"})
_TESTS = frozenset({"it", "test", "fit", "xit", "xtest", "specify"})
_CHOOSING = frozenset({"only", "fit", "fdescribe"})
_NOT_TESTS = re.compile(
    r"extend|use|step|configure|scoped|setTimeout|timeout|retries|slow|abort|(?:before|after)(?:Each|All)"
)
# A test's context, by which node:test and tape declare subtests.
_CONTEXTS = ("t", "ctx", "context")
_SUBTEST = re.compile(rb"\b(?:t|ctx|context)\.test\(")
_HOOK = re.compile(rb"(?:before|after)(?:Each|All)?\(")
_MARKS = {
    **dict.fromkeys(("skip", "xit", "xtest", "xdescribe", "fixme"), Mark.SKIPPED),
    **dict.fromkeys(("skipIf", "runIf"), Mark.CONDITIONAL),
    **dict.fromkeys(("failing", "fails", "fail", "expectFailure"), Mark.EXPECTED_TO_FAIL),
    "todo": Mark.TODO,
}
_PLACEHOLDER = re.compile(r"%[psdifjoOc#$]|\$[\w#][\w.]*")
_SPACED_HOLE = re.compile(f" ?{HOLE} ?")
_ADVICE = "check that the runner's patterns take its file, and that no filter leaves it out"


_LONGEST_VITEST_VALUE = 38
_ADVICE_ON_LONG_ROW = (
    "Vitest cuts a value in a title at 40 characters, so put the tag first or raise "
    f"`taskTitleValueFormatTruncate`; otherwise {_ADVICE}"
)


class _Scope(NamedTuple):
    """What the groups around a test pass on to it."""

    titles: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    mark: Mark = Mark.LIVE
    #: Under `.only`, which skips every test of the file that is not.
    chosen: bool = False
    labels: tuple[str, ...] = ()


def extract(file: SourceFile) -> list[SourceTest]:
    root = parse(file)
    tests = _File(file, root).tests()
    return [*tests, *unread_tests(file, root, tests)]


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file = file
        self._root = root
        self._place = tuple(file.path.split("/"))
        self._waivers = Waivers.in_tree(file, root)
        self._constants: dict[str, SyntaxNode] = {}
        self._test_names = set(_TESTS)
        self._any_chosen = False
        self._is_for_node = "node:test" in file.text
        self._needs_every_test = file.with_untagged or "annotat" in file.text
        #: The tests whose title is filled in at run time, each with its node.
        self._templates: list[tuple[SyntaxNode, SourceTest]] = []

    def tests(self) -> list[SourceTest]:
        found = []
        # Whether a test is skipped for another's `.only` is known only once all are seen.
        for test, scope in list(self._declared_tests()):
            if self._any_chosen and not scope.chosen:
                test = evolve(test, mark=least_alive(test.mark, Mark.SKIPPED))
            found.append(test)
        if self._templates:
            found += map(
                _with_row_advice, table_tests(self._root, self._templates, found, self._constants, joined)
            )
        return found

    def _declared_tests(self) -> Iterator[tuple[SourceTest, _Scope]]:
        pending = [(self._root, _Scope())]
        while pending:
            node, scope = pending.pop()
            if node.type == "expression_statement":
                node = node.named_child(0)
            chain = node.type == "call_expression" and DIALECT.chain(node)
            if not (chain and self._declares(node, chain)):
                scope = self._pass_through(node, scope)
                pending += [(child, scope) for child in reversed(node.named_children)]
                continue
            arguments = code_in(node.child_by_field_name("arguments"))
            scope = self._enter(scope, chain, arguments)
            function = next(
                (argument for argument in reversed(arguments) if argument.type in FUNCTIONS), None
            )
            is_group = not GROUPS.isdisjoint(chain.names)
            if function and is_group and not _is_empty_group(function):
                pending += [(statement, scope) for statement in reversed(statements_of(function))]
                continue
            if function and is_group:
                # Some runners write a group with no test in it as a test that passed.
                scope, is_group = scope._replace(mark=Mark.TODO), False
            elif function and _has_subtests(function):
                # Its results are those of its subtests. It answers for its own tags, and they for theirs.
                is_group = True
                inner = scope._replace(tags=())
                pending += [(statement, inner) for statement in reversed(statements_of(function))]
            if test := self._test(node, arguments, function, scope, is_group=is_group):
                yield test, scope

    def _declares(self, node: SyntaxNode, chain: Chain) -> bool:
        """Whether a call declares a test or a group."""
        given = node.child_by_field_name("arguments")
        if (
            given.type != "arguments"
            or not (arguments := code_in(given))
            or _NOT_TESTS.fullmatch(chain.names[-1])
        ):
            return False
        title = arguments[0]
        has_function = any(argument.type in FUNCTIONS for argument in arguments[1:])
        if _SUBTEST.match(node.text):
            return has_function
        if chain.names[-1] in ("skip", "fixme", "fail") and not has_function and "string" not in title.type:
            # Playwright's `test.skip(condition, "reason")`, which acts on the tests around it.
            return title.type == "identifier" and len(arguments) == 1
        if chain.names[0] in self._test_names or chain.names[0] in GROUPS:
            only_prepares = node.parent.type == "call_expression" or title.type in FUNCTIONS
            return not only_prepares
        # A project's own wrapper, such as `itOnLinux("...", () => ...)`.
        takes_function = len(arguments) > 1 and arguments[-1].type in FUNCTIONS
        return takes_function and b"[verifies" in title.text and title.type not in ("array", "object")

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
        marks += [*_option_marks(options) for options in arguments[1:] if options.type == "object"]
        tags = tags_in(title, line_of(arguments[0]))
        for options in arguments[1:]:
            if options.type == "object":
                tags += _declared_annotations(options)
        chosen = scope.chosen or not _CHOOSING.isdisjoint(chain.names)
        self._any_chosen |= chosen
        labels = (
            *scope.labels,
            *(*_labels(options) for options in arguments[1:] if options.type == "object"),
        )
        return _Scope(
            (*scope.titles, title), (*scope.tags, *tags), least_alive(scope.mark, *marks), chosen, labels
        )

    def _test(
        self,
        node: SyntaxNode,
        arguments: list[SyntaxNode],
        function: SyntaxNode | None,
        scope: _Scope,
        *,
        is_group: bool,
    ) -> SourceTest | None:
        """With `is_group`, it stands for every result below its title."""
        if not (scope.tags or self._needs_every_test or HOLE in "".join(scope.titles)):
            return None
        path = scope.titles
        if is_group:
            path = (*path, HOLE)
        title = _title_of(path)
        tags = (*scope.tags, *_annotations(function, self._constants))
        dynamic = has_dynamic_tag(title)
        is_wanted = tags or dynamic or self._file.with_untagged
        if not (is_wanted or HOLE in title):
            return None
        # The type checker is what runs a file with such a name.
        body = None if "-d." in self._file.path else function and body_of(function)
        labels = scope.labels
        if body and body.flaw is Flaw.ONLY_TYPES:
            labels += (CHECKS_TYPES,)
        test = SourceTest(
            name=" › ".join(scope.titles).replace(HOLE, "…"),
            file=self._file.path,
            line=line_of(arguments[0]),
            tags=tags,
            path=path,
            title=title,
            group_titles=self._group_titles(scope),
            place=self._place,
            dynamic=dynamic,
            mark=least_alive(scope.mark, _own_mark(arguments, function)),
            labels=labels,
            body=body,
            waiver=self._waivers.around(node),
            proof_waiver=self._waivers.around(node, "proof"),
            advice=_ADVICE,
        )
        if HOLE in title:
            self._templates.append((node, evolve(test, tags=(), dynamic=False)))
        if is_wanted:
            return test
        return None

    def _group_titles(self, scope: _Scope) -> tuple[str, ...]:
        if not self._is_for_node:
            return ()
        return tuple(_title_of(scope.titles[:depth]) for depth in range(1, len(scope.titles)))


def _title_of(path: tuple[str, ...]) -> str:
    return _SPACED_HOLE.sub(HOLE, joined(" ".join(path)))


def _is_empty_group(function: SyntaxNode) -> bool:
    """Any call but that of a hook may declare a test."""
    for statement in statements_of(function):
        if not _HOOK.match(statement.text) and any(
            node.type == "call_expression" for node in descendants(statement)
        ):
            return False
    return True


def _has_subtests(function: SyntaxNode) -> bool:
    if not _SUBTEST.search(function.text):
        return False
    return any(node.type == "call_expression" and _SUBTEST.match(node.text) for node in descendants(function))


def _with_row_advice(row: SourceTest) -> SourceTest:
    if len(row.path[-1]) > _LONGEST_VITEST_VALUE:
        return evolve(row, advice=_ADVICE_ON_LONG_ROW)
    return row


def _option_marks(options: SyntaxNode) -> Iterator[Mark]:
    """Such as `{ skip: true }`."""
    for option in code_in(options):
        parts = option.named_children or [option]
        mark, value = _MARKS.get(source_of(parts[0])), parts[-1].type
        if mark and value in ("true", "string"):
            yield mark
        elif mark and value != "false":
            yield Mark.CONDITIONAL


def _labels(options: SyntaxNode) -> list[str]:
    """Such as `{ tags: ["slow"] }`."""
    listed = re.search(r"""\btags:\s*(\[[^\]]*|["'][^,}]*)""", source_of(options))
    return re.findall(r"""["']([^"']+)["']""", listed[1] if listed else "")


def _declared_annotations(options: SyntaxNode) -> tuple[Tag, ...]:
    """Playwright's `{ annotation: { type: "verifies", description: "REQ-1~1" } }`."""
    tags = []
    for node in descendants(options):
        if node.type == "object":
            pairs = [pair.named_children for pair in code_in(node) if pair.type == "pair"]
            fields = {source_of(parts[0]): text_value(parts[-1], {}) for parts in pairs}
            if fields.get("type") == "verifies" and HOLE not in fields.get("description", HOLE):
                tags.append(Tag(text=fields["description"], line=line_of(node)))
    return tuple(tags)


def _annotations(function: SyntaxNode | None, constants: dict[str, SyntaxNode]) -> Iterator[Tag]:
    """Vitest's `annotate("REQ-1~1", "verifies")`."""
    if function is None or b"annotate" not in function.text:
        return
    for node in descendants(function):
        chain = DIALECT.chain(node)
        if chain and chain.names[-1] == "annotate" and len(chain.arguments) > 1:
            text, kind = (text_value(argument, constants) for argument in chain.arguments[:2])
            if kind == "verifies" and HOLE not in text:
                yield Tag(text=text, line=line_of(node))


def _own_mark(arguments: list[SyntaxNode], function: SyntaxNode | None) -> Mark:
    has_no_body = all(argument.type == "object" for argument in arguments[1:])
    if has_no_body:
        return Mark.TODO
    if function and any(
        source_of(statement).rstrip(";") == "test.fail()" for statement in statements_of(function)
    ):
        return Mark.EXPECTED_TO_FAIL
    if function and re.search(rb"skip|test\.fixme", function.text):
        return DIALECT.mark_of_skips(statements_of(function), _skips)
    return Mark.LIVE


def _skips(chain: Chain) -> Mark | None:
    if chain.names[-1] not in ("skip", "fixme") or chain.names[0] not in ("skip", "this", "test", *_CONTEXTS):
        return None
    if all(argument.type == "string" for argument in chain.arguments):
        return Mark.SKIPPED
    return Mark.CONDITIONAL
