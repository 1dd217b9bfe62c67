"""Finds the tests in a Python file, with `ast`."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterable, Iterator

from shallnot.api import HOLE, Body, Flaw, Helper, Mark, SourceFile, SourceTest
from shallnot.api.runners import Waivers, supports_tests
from shallnot_pytest.assertions import Function, body_of, helpers_in
from shallnot_pytest.marks import Marks, called_name, last_name

_ADVICE = (
    "if pytest did run it, its environment lacks the plugin that `shallnot init` writes into conftest.py"
)


type _Definitions = dict[str, Function | ast.ClassDef]


def extract(file: SourceFile) -> list[SourceTest]:
    return list(_Module(file, parse(file)).tests())


def helpers(file: SourceFile) -> Iterable[Helper]:
    """A test root may hold the code under test too, and that may raise without being a helper."""
    if not (supports_tests(file.path) or "pytest" in file.text):
        return ()
    try:
        return helpers_in(parse(file).body)
    except SyntaxError:
        return ()


def parse(file: SourceFile) -> ast.Module:
    # A file may declare another encoding, and each of its letters that was lost must still fit in a name.
    text = file.text.replace("\ufffd", "_")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error)) from None


class _Module:
    """One parsed file."""

    def __init__(self, file: SourceFile, module: ast.Module) -> None:
        self._file = file
        self._module = module
        self._place = tuple(filter(None, file.path.removesuffix(".py").replace(".", "/").split("/")))
        self._statements = list(_flattened(module.body))
        self._classes = {node.name: node for node in self._statements if isinstance(node, ast.ClassDef)}
        self._names = _assignments(self._statements) | _aliases(self._statements)
        self._waivers = Waivers(_comments_in(file))
        # Looking through every body is slow, and most files give no reason to.
        self._skips_in_bodies = any(sign in file.text for sign in ("skip", "Skip", "xfail"))
        self._tags_in_bodies = any(
            sign in file.text for sign in ("record_property", "add_marker", "user_properties")
        )

    def tests(self) -> Iterator[SourceTest]:
        marks = Marks(self._names)
        if self._skips_in_bodies:
            marks.lower(_mark_in_body(self._module))
        if "pytestmark" in self._names:
            marks.add(self._names["pytestmark"])
        return self._group(_definitions(self._statements), marks, ())

    def _group(
        self, definitions: _Definitions, marks: Marks, classes: tuple[str, ...]
    ) -> Iterator[SourceTest]:
        for name, node in definitions.items():
            if not isinstance(node, ast.ClassDef):
                yield from self._function(node, marks, classes)
            elif name not in classes and not self._is_only_a_base(node):
                yield from self._class(node, marks.inherited(), (*classes, name))

    def _class(self, node: ast.ClassDef, marks: Marks, classes: tuple[str, ...]) -> Iterator[SourceTest]:
        members: _Definitions = {}
        for ancestor in reversed(self._ancestry(node)):
            statements = list(_flattened(ancestor.body))
            assigned = _assignments(statements)
            marks.names = {**marks.names, **assigned}
            for decorator in ancestor.decorator_list:
                marks.add(decorator)
            if "pytestmark" in assigned:
                marks.add(assigned["pytestmark"])
            members |= _definitions(statements)
        return self._group(members, marks, classes)

    def _function(self, node: Function, outer: Marks, classes: tuple[str, ...]) -> Iterator[SourceTest]:
        may_have_tag = (
            node.decorator_list or outer.tags or outer.dynamic or outer.parameters or self._tags_in_bodies
        )
        if not (may_have_tag or self._file.with_untagged):
            return
        marks = outer.inherited()
        for decorator in node.decorator_list:
            if called_name(decorator) == "fixture":
                return
            marks.add(decorator)
        if self._tags_in_bodies and node.name.startswith("test"):
            _add_recorded_tags(node, marks)
        # A project may name its tests otherwise, so a tag of its own makes any function one.
        if not (node.name.startswith("test") or len(marks.tags) > len(outer.tags)):
            return
        if self._skips_in_bodies:
            marks.lower(_mark_in_body(node))
        for parameter in marks.parameters:
            variant = parameter.inherited()
            variant.lower(marks.mark)
            yield self._test(node, variant, classes)
        if marks.tags or marks.dynamic or (self._file.with_untagged and not marks.parameters):
            yield self._test(node, marks, classes)

    def _test(self, node: Function, marks: Marks, classes: tuple[str, ...]) -> SourceTest:
        first_line = (*node.decorator_list, node)[0].lineno
        line = node.lineno
        if marks.tags and first_line <= marks.tags[-1].line <= node.lineno:
            line = marks.tags[-1].line
        path = (*classes, node.name)
        if classes and not _is_collected(self._classes[classes[0]]):
            # It runs under the name of whichever class inherits it.
            path = (HOLE, *path)
        return SourceTest(
            name="::".join((*classes, node.name)),
            file=self._file.path,
            line=line,
            tags=tuple(marks.tags),
            path=path,
            title=node.name,
            place=(*self._place, *classes),
            dynamic=marks.dynamic,
            mark=marks.mark,
            body=Body(flaw=Flaw.NOT_AWAITED) if self._is_never_awaited(node, classes) else body_of(node),
            waiver=self._waivers.within(first_line, node.end_lineno or node.lineno),
            proof_waiver=self._waivers.within(first_line, node.end_lineno or node.lineno, "proof"),
            advice=_ADVICE,
        )

    def _is_never_awaited(self, node: Function, classes: tuple[str, ...]) -> bool:
        """unittest's plain TestCase calls a coroutine and drops it.

        Other classes and decorators may run it.
        """
        if not (isinstance(node, ast.AsyncFunctionDef) and classes and classes[-1] in self._classes):
            return False
        owner = self._classes[classes[-1]]
        decorators = map(ast.unparse, (*owner.decorator_list, *node.decorator_list))
        plain = ["unittest.TestCase"]
        if re.search(r"from unittest import .*\bTestCase\b", self._file.text):
            plain.append("TestCase")
        is_plain = len(owner.bases) == 1 and ast.unparse(owner.bases[0]) in plain
        return is_plain and all(".mark." in decorator for decorator in decorators)

    def _ancestry(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """The class, then its bases in this file."""
        ancestry = [node]
        for ancestor in ancestry:
            bases = (self._classes.get(base.id) for base in ancestor.bases if isinstance(base, ast.Name))
            ancestry += [base for base in bases if base and base not in ancestry]
        return ancestry

    def _is_only_a_base(self, node: ast.ClassDef) -> bool:
        """A mixin, whose tests run only under the names of the classes in this file that inherit them."""
        if _is_collected(node):
            return False
        return any(last_name(base) == node.name for other in self._classes.values() for base in other.bases)


def _is_collected(node: ast.ClassDef) -> bool:
    return node.name.startswith("Test") or any("TestCase" in last_name(base) for base in node.bases)


def _comments_in(file: SourceFile) -> Iterator[tuple[int, str]]:
    if "no-assertion" not in file.text and "no-proof" not in file.text:
        return
    for token in tokenize.generate_tokens(io.StringIO(file.text).readline):
        if token.type == tokenize.COMMENT:
            yield token.start[0], token.string


def _flattened(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a scope, those under `if`, `try` and `with` included."""
    for statement in statements:
        if isinstance(statement, ast.If | ast.Try | ast.With):
            for block in ("body", "orelse", "finalbody"):
                yield from _flattened(getattr(statement, block, ()))
        else:
            yield statement


def _definitions(statements: Iterable[ast.stmt]) -> _Definitions:
    """Of two definitions of a name, only the last is ever run."""
    return {node.name: node for node in statements if isinstance(node, Function | ast.ClassDef)}


def _assignments(statements: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    names: dict[str, ast.expr] = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets, value):
                names |= {target.id: value for target in targets if isinstance(target, ast.Name)}
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                names[name] = value
    return names


def _aliases(statements: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    imports = [*statement.names for statement in statements if isinstance(statement, ast.ImportFrom)]
    return {alias.asname: ast.Name(alias.name) for alias in imports if alias.asname}


def _add_recorded_tags(function: Function, marks: Marks) -> None:
    for node in ast.walk(function):
        if not (isinstance(node, ast.Call) and node.args):
            continue
        name, arguments = last_name(node.func), node.args
        if name == "append" and isinstance(arguments[0], ast.Tuple):
            arguments = arguments[0].elts
        if name in ("add_marker", "applymarker"):
            added = Marks(marks.names)
            added.add(arguments[0])
            marks.tags += added.tags
            marks.dynamic |= added.dynamic
        elif name in ("record_property", "append") and arguments:
            key = marks.resolve(arguments[0])
            if isinstance(key, ast.Constant) and key.value == "verifies":
                marks.add_references(arguments[1:], node.lineno)


def _mark_in_body(scope: Function | ast.Module) -> Mark:
    """A skip that is called: outright, or under an `if` or `except` at the top of the body."""
    mark = Mark.LIVE
    for statement in scope.body:
        if _skips(statement):
            return Mark.SKIPPED
        match statement:
            case ast.Expr(ast.Call(function)) | ast.Assign(_, ast.Call(function)):
                if last_name(function) == "importorskip":
                    mark = Mark.CONDITIONAL
            case ast.If() | ast.Try() if any(map(_skips, ast.walk(statement))):
                mark = Mark.CONDITIONAL
    return mark


def _skips(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(function)) | ast.Raise(ast.Call(function)):
            name = last_name(function)
            is_of_pytest = not isinstance(function, ast.Attribute) or last_name(function.value) == "pytest"
            return name in ("skipTest", "SkipTest") or (name in ("skip", "xfail") and is_of_pytest)
    return False
