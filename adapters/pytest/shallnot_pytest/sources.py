"""Finds the tagged tests in a Python file, with `ast`."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterable, Iterator

from shallnot.api import Helper, Mark, SourceFile, SourceTest
from shallnot.api.runners import Waivers, supports_tests
from shallnot_pytest.assertions import Function, body_of, helpers_in
from shallnot_pytest.marks import Marks, last_name

_ADVICE = (
    "if pytest did run it, its environment lacks the plugin that `shallnot init` writes into conftest.py"
)


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that this Python cannot parse, which leaves it to the language-neutral scan."""
    module = parse(file)
    return list(_Module(file, module).tests()) if module else None


def helpers(file: SourceFile) -> Iterable[Helper]:
    """A test root may hold the code under test too, and that may raise without being a helper."""
    module = parse(file) if supports_tests(file.path) or "pytest" in file.text else None
    return helpers_in(module.body) if module else ()


def parse(file: SourceFile) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.text)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


class _Module:
    """One parsed file."""

    def __init__(self, file: SourceFile, module: ast.Module) -> None:
        self._path = file.path
        self._place = tuple(filter(None, file.path.removesuffix(".py").replace(".", "/").split("/")))
        self._statements = list(_flattened(module.body))
        self._classes = {each.name: each for each in self._statements if isinstance(each, ast.ClassDef)}
        self._names = _assignments(self._statements) | _aliases(self._statements)
        tokens = (
            tokenize.generate_tokens(io.StringIO(file.text).readline) if "no-assertion" in file.text else ()
        )
        self._waivers = Waivers(
            (each.start[0], each.string) for each in tokens if each.type == tokenize.COMMENT
        )
        # Looking through every body is slow, and most files give no reason to.
        self._skips_in_bodies = any(sign in file.text for sign in ("skip", "Skip", "xfail"))
        self._mark = _mark_in_body(module) if self._skips_in_bodies else Mark.LIVE
        self._tags_in_bodies = any(
            sign in file.text for sign in ("record_property", "add_marker", "user_properties")
        )

    def tests(self) -> Iterator[SourceTest]:
        marks = Marks(self._names)
        marks.lower(self._mark)
        if "pytestmark" in self._names:
            marks.add(self._names["pytestmark"])
        return self._group(_definitions(self._statements), marks, ())

    def _group(
        self, definitions: dict[str, Function | ast.ClassDef], marks: Marks, classes: tuple[str, ...]
    ) -> Iterator[SourceTest]:
        for name, node in definitions.items():
            if not isinstance(node, ast.ClassDef):
                yield from self._function(node, marks, classes)
            elif name not in classes and not self._is_only_a_base(node):
                own = Marks(self._names, marks)
                members: dict[str, Function | ast.ClassDef] = {}
                for ancestor in reversed(self._ancestry(node)):
                    statements = list(_flattened(ancestor.body))
                    assigned = _assignments(statements)
                    own.names = {**own.names, **assigned}
                    for mark in (*ancestor.decorator_list, *filter(None, [assigned.get("pytestmark")])):
                        own.add(mark)
                    members |= _definitions(statements)
                yield from self._group(members, own, (*classes, name))

    def _function(self, node: Function, outer: Marks, classes: tuple[str, ...]) -> Iterator[SourceTest]:
        if not (
            node.decorator_list or outer.tags or outer.dynamic or outer.parameters or self._tags_in_bodies
        ):
            return
        marks = Marks(outer.names, outer)
        for decorator in node.decorator_list:
            if last_name(decorator.func if isinstance(decorator, ast.Call) else decorator) == "fixture":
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
            variant = Marks(marks.names, parameter)
            variant.lower(marks.mark)
            yield self._test(node, variant, classes)
        if marks.tags or marks.dynamic:
            yield self._test(node, marks, classes)

    def _test(self, node: Function, marks: Marks, classes: tuple[str, ...]) -> SourceTest:
        return SourceTest(
            name="::".join((*classes, node.name)),
            file=self._path,
            line=marks.tags[-1].line if marks.tags and _decorates(node, marks.tags[-1].line) else node.lineno,
            tags=tuple(marks.tags),
            title=node.name,
            place=(*self._place, *classes),
            dynamic=marks.dynamic,
            mark=marks.mark,
            body=body_of(node),
            waiver=self._waivers.within(
                (*node.decorator_list, node)[0].lineno, node.end_lineno or node.lineno
            ),
            advice=_ADVICE,
        )

    def _ancestry(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """The class, then its bases in this file."""
        ancestry = [node]
        for each in ancestry:
            bases = (self._classes.get(base.id) for base in each.bases if isinstance(base, ast.Name))
            ancestry += [base for base in bases if base and base not in ancestry]
        return ancestry

    def _is_only_a_base(self, node: ast.ClassDef) -> bool:
        """A mixin, whose tests run only under the names of the classes in this file that inherit them."""
        if node.name.startswith("Test") or any("TestCase" in last_name(base) for base in node.bases):
            return False
        return any(last_name(base) == node.name for each in self._classes.values() for base in each.bases)


def _flattened(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a scope, those under `if`, `try` and `with` included."""
    for statement in statements:
        if isinstance(statement, ast.If | ast.Try | ast.With):
            for block in ("body", "orelse", "finalbody"):
                yield from _flattened(getattr(statement, block, ()))
        else:
            yield statement


def _definitions(statements: Iterable[ast.stmt]) -> dict[str, Function | ast.ClassDef]:
    """Of two definitions of a name, only the last is ever run."""
    return {each.name: each for each in statements if isinstance(each, Function | ast.ClassDef)}


def _assignments(statements: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    names = {}
    for each in statements:
        if isinstance(each, ast.Assign | ast.AnnAssign) and each.value:
            for target in each.targets if isinstance(each, ast.Assign) else [each.target]:
                if isinstance(target, ast.Name):
                    names[target.id] = each.value
    return names


def _aliases(statements: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    imports = (name for each in statements if isinstance(each, ast.ImportFrom) for name in each.names)
    return {name.asname: ast.Name(name.name) for name in imports if name.asname}


def _decorates(node: Function, line: int) -> bool:
    return bool(node.decorator_list) and node.decorator_list[0].lineno <= line <= node.lineno


def _add_recorded_tags(function: Function, marks: Marks) -> None:
    for node in ast.walk(function):
        if not (isinstance(node, ast.Call) and node.args):
            continue
        name = last_name(node.func)
        arguments = (
            node.args[0].elts if name == "append" and isinstance(node.args[0], ast.Tuple) else node.args
        )
        key = marks.resolve(arguments[0]) if arguments else None
        if name in ("add_marker", "applymarker"):
            added = Marks(marks.names)
            added.add(node.args[0])
            marks.tags += added.tags
            marks.dynamic |= added.dynamic
        elif (
            name in ("record_property", "append")
            and isinstance(key, ast.Constant)
            and key.value == "verifies"
        ):
            marks.add_references(arguments[1:], node.lineno)


def _mark_in_body(scope: Function | ast.Module) -> Mark:
    """A skip that is called: outright, or under an `if` or `except` at the top of the body."""
    mark = Mark.LIVE
    for statement in scope.body:
        if _skips(statement):
            return Mark.SKIPPED
        call = statement.value if isinstance(statement, ast.Expr | ast.Assign) else None
        if isinstance(call, ast.Call) and last_name(call.func) == "importorskip":
            mark = Mark.CONDITIONAL
        if isinstance(statement, ast.If | ast.Try) and any(map(_skips, ast.walk(statement))):
            mark = Mark.CONDITIONAL
    return mark


def _skips(node: ast.AST) -> bool:
    call = node.value if isinstance(node, ast.Expr) else node.exc if isinstance(node, ast.Raise) else None
    if not isinstance(call, ast.Call):
        return False
    name = last_name(call.func)
    of_pytest = not isinstance(call.func, ast.Attribute) or last_name(call.func.value) == "pytest"
    return name in ("skipTest", "SkipTest") or (name in ("skip", "xfail") and of_pytest)
