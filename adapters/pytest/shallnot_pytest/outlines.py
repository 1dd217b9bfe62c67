"""Splits a Python file of the tests into sections."""

import ast
import re
from collections.abc import Iterable, Iterator

from shallnot.api import Outline, Section, SourceFile, evolve
from shallnot_pytest.assertions import Function
from shallnot_pytest.sources import parse

# What pytest and unittest look for by name.
_SPECIAL = re.compile(r"pytest_\w+|pytestmark|collect_ignore\w*|(?i:set_?up|tear_?down)\w*|__\w+__")
_ACTS_UNASKED = re.compile(r"\b(?:autouse|name|specname)=")


def outline(file: SourceFile) -> Outline:
    statements = parse(file).body
    # pytest imports all its files into one process.
    patches_a_module = any(
        isinstance(target, ast.Attribute | ast.Subscript)
        for statement in statements
        if isinstance(statement, ast.Assign)
        for target in statement.targets
    )
    implicit = patches_a_module or file.path.rpartition("/")[2] in ("conftest.py", "__init__.py")
    return Outline(sections=tuple(_sections(statements)), implicit=implicit)


def _sections(statements: Iterable[ast.stmt]) -> Iterator[Section]:
    for statement in statements:
        match statement:
            case ast.Expr(ast.Constant()) | ast.Pass():
                continue
            case ast.Import() | ast.ImportFrom():
                yield from _imports(statement)
            case ast.ClassDef() if any(map(_is_test_or_class, statement.body)):
                header = ast.ClassDef(
                    statement.name, statement.bases, statement.keywords, [], statement.decorator_list
                )
                group = _section(statement, [statement.name])
                yield evolve(group, text=ast.unparse(header), sections=tuple(_sections(statement.body)))
            case _:
                yield _section(statement, _names_declared_by(statement))


def _imports(statement: ast.Import | ast.ImportFrom) -> Iterator[Section]:
    """One for each name, so that a longer list changes nothing for the others."""
    source = ""
    if isinstance(statement, ast.ImportFrom):
        source = f"from {'.' * statement.level}{statement.module or ''} "
    for alias in statement.names:
        names = [(alias.asname or alias.name).partition(".")[0]]
        if alias.name == "*" or source == "from __future__ ":
            names = []
        text = f"{source}import {ast.unparse(alias)}"
        yield evolve(_section(statement, names), text=text, shared=bool(source))


def _names_declared_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            fixtures = [
                text
                for text in map(ast.unparse, statement.decorator_list)
                if re.search("fixture|hookimpl", text)
            ]
            names = [] if any(map(_ACTS_UNASKED.search, fixtures)) else [statement.name]
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.TypeAlias(ast.Name(name)):
            names = [name]
        case ast.If(ast.Compare(ast.Name("__name__" as name))) | ast.If(ast.Name("TYPE_CHECKING" as name)):
            return [name]
        case _:
            names = []
    return [name for name in names if not _SPECIAL.fullmatch(name)]


def _is_test_or_class(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ClassDef):
        return statement.name.startswith("Test")
    return isinstance(statement, Function) and statement.name.startswith("test")


def _section(statement: ast.stmt, names: Iterable[str]) -> Section:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return Section(
        text=ast.unparse(statement), lines=(first, statement.end_lineno or first), names=tuple(names)
    )
