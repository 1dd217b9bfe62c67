"""Finds the tests in a Java or Kotlin file."""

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
    fold,
    has_dynamic_tag,
    least_alive,
    line_of,
    source_of,
    tagged_strings,
    tags_in,
    text_value,
    unread_tests,
)
from shallnot_junit.assertions import DIALECT, body_of
from shallnot_junit.parsing import (
    CLASSES,
    FUNCTIONS,
    Annotations,
    annotations_of,
    modifiers_of,
    name_of,
    parse,
    statements_of,
)

_REPEATING = ("ParameterizedTest", "RepeatedTest")
_SUREFIRE = "under Maven, Surefire needs the display-name setting that `shallnot init` adds or prints"
_ON_CLASS = f"Gradle writes no display name of a class, so tag each method; {_SUREFIRE}"
_ON_REPEATING = (
    f'under Gradle, give it a name pattern such as name = "{{displayName}} [{{index}}]"; {_SUREFIRE}'
)
_FAILSAFE_CLASS = re.compile(r"IT[A-Z]\w*|\w*[a-z\d]IT(?:Case)?")
_ON_INTEGRATION_TEST = (
    "under Maven, only Failsafe runs such a class: the command needs `verify`, its `results` need "
    "target/failsafe-reports, and Failsafe needs the display-name setting"
)
_ON_FACTORY = "Gradle names only the tests that a factory makes, so put the tag in each dynamic test's name"


class _Scope(NamedTuple):
    """What the classes around a test pass on to it."""

    classes: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    mark: Mark = Mark.LIVE
    #: Its tests run under the names of other classes.
    inherited: bool = False


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that another framework's tests fill."""
    root = parse(file)
    tests = list(_File(file, root).tests())
    if not tests and ("kotest" in file.text or "testng" in file.text):
        return None
    return [*tests, *unread_tests(file, root, tests)]


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file = file
        self._root = root
        self._package = _package_of(root)
        self._waivers = Waivers.in_tree(file, root)
        self._constants: dict[str, SyntaxNode] = {}
        if "final" in file.text or "const" in file.text:
            self._constants = dict(_constants_in(root))

    def tests(self) -> Iterator[SourceTest]:
        pending = [(self._root, _Scope())]
        while pending:
            node, scope = pending.pop()
            if node.type in FUNCTIONS:
                yield from self._function(node, scope)
                continue
            if node.type in CLASSES:
                scope = self._enter(node, scope)
            pending += [(child, scope) for child in reversed(node.named_children)]

    def _enter(self, node: SyntaxNode, scope: _Scope) -> _Scope:
        annotations, modifiers = annotations_of(node), modifiers_of(node)
        title, line = self._text(annotations.get("DisplayName", {}).get("value"))
        is_base = "interface" in node.type or (
            modifiers and re.search(rb"\b(?:abstract|open)\b", modifiers.text)
        )
        return _Scope(
            (*scope.classes, name_of(node)),
            (*scope.tags, *tags_in(title, line)),
            least_alive(scope.mark, *_marks(annotations)),
            scope.inherited or bool(is_base),
        )

    def _function(self, node: SyntaxNode, scope: _Scope) -> Iterator[SourceTest]:
        may_have_tag = scope.tags or self._constants or b"erifies" in node.text or b"ERIFIES" in node.text
        if not (may_have_tag or self._file.with_untagged):
            return
        annotations = annotations_of(node)
        if not (_is_test(annotations) or "DisplayName" in annotations):
            return
        test = self._test(node, scope, annotations)
        if test.tags or test.dynamic or self._file.with_untagged:
            yield test
        if "TestFactory" in annotations:
            yield from self._cases_of(test, node)
        elif _repeats(annotations):
            yield from self._cases_of(test, modifiers_of(node))

    def _test(self, node: SyntaxNode, scope: _Scope, annotations: Annotations) -> SourceTest:
        method = name_of(node)
        display, display_line = self._text(annotations.get("DisplayName", {}).get("value"))
        pattern, pattern_line = self._name_pattern(annotations)
        own_tags = (*tags_in(display, display_line), *tags_in(pattern, pattern_line))

        title = fold(display or method)
        if tags_in(pattern, pattern_line) or has_dynamic_tag(pattern):
            title = fold(pattern)
        if _repeats(annotations) or "TestFactory" in annotations:
            title = f"{HOLE}{title}{HOLE}"

        path: tuple[str, ...] = (".".join((*self._package, "$".join(scope.classes))), method)
        place = (*self._package, *scope.classes)
        if scope.inherited or not scope.classes:
            path, place = (HOLE, *path), ()

        # A project's own annotation may stand for @Test.
        runs = _is_test(annotations) or len(annotations) > 1
        own_mark = _mark_in_body(node) if runs else Mark.SKIPPED
        expects_exception = (
            not annotations.get("Test", {}).keys().isdisjoint(("expected", "expectedExceptions"))
        )
        return SourceTest(
            name=".".join((*scope.classes, method)),
            file=self._file.path,
            line=own_tags[0].line if own_tags else line_of(node),
            tags=(*scope.tags, *own_tags),
            path=path,
            title=title,
            place=place,
            dynamic=has_dynamic_tag(display) or has_dynamic_tag(pattern),
            mark=least_alive(scope.mark, *_marks(annotations), own_mark),
            body=None if expects_exception else body_of(node),
            waiver=self._waivers.around(node),
            proof_waiver=self._waivers.around(node, "proof"),
            advice=_advice(annotations, scope, runs=runs, tagged=bool(own_tags)),
        )

    def _name_pattern(self, annotations: Annotations) -> tuple[str, int]:
        for name in _REPEATING:
            if name in annotations:
                pattern, line = self._text(annotations[name].get("name"))
                return re.sub(r"\{\w+\}", HOLE, pattern), line
        return "", 0

    def _cases_of(self, test: SourceTest, holder: SyntaxNode) -> Iterator[SourceTest]:
        """The tags in the names of a factory's tests, or in the rows of a `@CsvSource`."""
        for string in tagged_strings(holder):
            text, line = self._text(string)
            if tags := tuple(tag for tag in tags_in(text, line) if tag not in test.tags):
                yield evolve(test, line=line, tags=tags, title=HOLE, dynamic=False, advice=_SUREFIRE)

    def _text(self, node: SyntaxNode | None) -> tuple[str, int]:
        if node is None:
            return "", 0
        text = text_value(node, self._constants)
        if self._file.path.endswith(".kt") and b"\\$" not in node.text:
            # The grammar leaves `$name` as text.
            text = re.sub(r"\$([^\W\d]\w*)", lambda name: self._constant(name[1]), text)
        return text, line_of(node)

    def _constant(self, name: str) -> str:
        if name not in self._constants:
            return HOLE
        return text_value(self._constants[name], self._constants)


def _package_of(root: SyntaxNode) -> tuple[str, ...]:
    for node in root.named_children:
        if node.type.startswith("package_") and (parts := code_in(node)):
            return tuple(source_of(parts[-1]).split("."))
    return ()


def _constants_in(root: SyntaxNode) -> Iterator[tuple[str, SyntaxNode]]:
    for node in descendants(root, closed=FUNCTIONS):
        if node.type in ("variable_declarator", "property_declaration") and len(parts := code_in(node)) > 1:
            yield re.split(r"\W", source_of(parts[-2]))[0], parts[-1]


def _is_test(annotations: Annotations) -> bool:
    return any("Test" in name and not name.startswith(("Before", "After")) for name in annotations)


def _repeats(annotations: Annotations) -> bool:
    return not annotations.keys().isdisjoint(_REPEATING)


def _marks(annotations: Annotations) -> Iterator[Mark]:
    for name in annotations:
        if name in ("Disabled", "Ignore"):
            yield Mark.SKIPPED
        elif name == "ExpectedToFail":
            yield Mark.EXPECTED_TO_FAIL
        elif name.startswith(("Disabled", "Enabled")):
            yield Mark.CONDITIONAL


def _mark_in_body(function: SyntaxNode) -> Mark:
    if b"ssum" not in function.text:
        return Mark.LIVE
    return DIALECT.mark_of_skips(statements_of(function) or (), _skips)


def _skips(chain: Chain) -> Mark | None:
    call = chain.names[-1], *map(source_of, chain.arguments[:1])
    aborts = chain.names[-2:] == ["Assumptions", "abort"]
    if aborts or call in (("assumeTrue", "false"), ("assumeFalse", "true")):
        return Mark.SKIPPED
    if any(name.startswith("assume") for name in chain.names):
        return Mark.CONDITIONAL
    return None


def _advice(annotations: Annotations, scope: _Scope, *, runs: bool, tagged: bool) -> str:
    if not runs:
        return "it has no @Test annotation"
    if scope.classes and _FAILSAFE_CLASS.fullmatch(scope.classes[0]):
        return _ON_INTEGRATION_TEST
    if not tagged:
        return _ON_CLASS
    if "TestFactory" in annotations:
        return _ON_FACTORY
    if _repeats(annotations):
        return _ON_REPEATING
    return _SUREFIRE
