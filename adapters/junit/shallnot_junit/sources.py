"""Finds the tagged tests in a Java or Kotlin file."""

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
_ON_FACTORY = "Gradle names only the tests that a factory makes, so put the tag in each dynamic test's name"


class _Scope(NamedTuple):
    """What the classes around a test pass on to it."""

    classes: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    mark: Mark = Mark.LIVE
    #: Its tests run under the names of other classes.
    inherited: bool = False


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that is too broken to show a test, or that another framework's tests fill."""
    root = parse(file)
    tests = list(_File(file, root).tests())
    return None if not tests and (root.has_error or "kotest" in file.text or "testng" in file.text) else tests


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file, self._root = file, root
        package = next((each for each in root.named_children if each.type.startswith("package_")), None)
        self._package = tuple(source_of(code_in(package)[-1]).split(".")) if code_in(package) else ()
        self._waivers = Waivers.in_tree(file, root)
        declarations = descendants(root, closed=FUNCTIONS) if re.search("final|const", file.text) else ()
        self._constants = {
            re.split(r"\W", source_of(parts[-2]))[0]: parts[-1]
            for node in declarations
            if node.type in ("variable_declarator", "property_declaration")
            and len(parts := code_in(node)) > 1
        }

    def tests(self) -> Iterator[SourceTest]:
        pending = [(self._root, _Scope())]
        while pending:
            node, scope = pending.pop()
            if node.type in FUNCTIONS:
                yield from self._function(node, scope)
                continue
            if node.type in CLASSES:
                scope = self._enter(node, scope)
            pending += [(each, scope) for each in reversed(node.named_children)]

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
        if not (scope.tags or self._constants or b"erifies" in node.text or b"ERIFIES" in node.text):
            return
        annotations = annotations_of(node)
        display, line = self._text(annotations.get("DisplayName", {}).get("value"))
        is_test = any("Test" in name and not name.startswith(("Before", "After")) for name in annotations)
        if not (is_test or display):
            return
        repeating = next((annotations[name] for name in _REPEATING if name in annotations), None)
        pattern, pattern_line = self._text(repeating.get("name") if repeating else None)
        pattern = re.sub(r"\{\w+\}", HOLE, pattern)
        own_tags = (*tags_in(display, line), *tags_in(pattern, pattern_line))
        title, is_factory = fold(display or name_of(node)), "TestFactory" in annotations
        if repeating is not None or is_factory:
            title = (
                f"{HOLE}{fold(pattern) if tags_in(pattern, 0) or has_dynamic_tag(pattern) else title}{HOLE}"
            )
        expects = not annotations.get("Test", {}).keys().isdisjoint(("expected", "expectedExceptions"))
        runs = is_test or len(annotations) > 1
        test = SourceTest(
            name=".".join((*scope.classes, name_of(node))),
            file=self._file.path,
            line=own_tags[0].line if own_tags else line_of(node),
            tags=(*scope.tags, *own_tags),
            title=title,
            place=() if scope.inherited or not scope.classes else (*self._package, *scope.classes),
            dynamic=has_dynamic_tag(display) or has_dynamic_tag(pattern),
            mark=least_alive(scope.mark, *_marks(annotations), _mark_in_body(node) if runs else Mark.SKIPPED),
            body=None if expects else body_of(node),
            waiver=self._waivers.around(node),
            advice=_advice(annotations, runs=runs, tagged=bool(own_tags)),
        )
        if test.tags or test.dynamic:
            yield test
        if repeating is not None or is_factory:
            yield from self._cases_of(test, node if is_factory else modifiers_of(node))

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
        return text_value(self._constants[name], self._constants) if name in self._constants else HOLE


def _marks(annotations: Annotations) -> Iterator[Mark]:
    for name in annotations:
        if name in ("Disabled", "Ignore"):
            yield Mark.SKIPPED
        elif name == "ExpectedToFail":
            yield Mark.EXPECTED_TO_FAIL
        elif name.startswith(("Disabled", "Enabled")):
            yield Mark.CONDITIONAL


def _mark_in_body(function: SyntaxNode) -> Mark:
    def skips(chain: Chain) -> Mark | None:
        call = chain.names[-1], *map(source_of, chain.arguments[:1])
        if call in (("assumeTrue", "false"), ("assumeFalse", "true")) or chain.names[-2:] == [
            "Assumptions",
            "abort",
        ]:
            return Mark.SKIPPED
        return Mark.CONDITIONAL if any(name.startswith("assume") for name in chain.names) else None

    may_skip = b"ssum" in function.text
    return DIALECT.mark_of_skips(statements_of(function) or (), skips) if may_skip else Mark.LIVE


def _advice(annotations: Annotations, *, runs: bool, tagged: bool) -> str:
    if not runs:
        return "it has no @Test annotation"
    if not tagged:
        return _ON_CLASS
    if "TestFactory" in annotations:
        return _ON_FACTORY
    return _SUREFIRE if annotations.keys().isdisjoint(_REPEATING) else _ON_REPEATING
