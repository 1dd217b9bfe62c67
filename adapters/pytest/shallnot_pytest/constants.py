"""Sees through a variable that only ever holds a literal, as in `ok = True` and then `assert ok`."""

import ast
import copy
from collections import Counter
from collections.abc import Mapping, Sequence


def with_constants_filled_in(function: ast.AST, statements: Sequence[ast.stmt]) -> Sequence[ast.stmt]:
    constants = {}
    for statement in statements:
        if type(statement) is ast.Assign and type(statement.value) is ast.Constant:
            match statement.targets:
                case [ast.Name(name)]:
                    constants[name] = statement.value
    if not constants:
        return statements
    bindings = Counter(map(_name_bound_by, ast.walk(function)))
    filler = _Filler({name: value for name, value in constants.items() if bindings[name] == 1})
    return [filler.visit(copy.deepcopy(node)) if _may_assert(node) else node for node in statements]


def _may_assert(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assert | ast.Expr)


def _name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return node.id
    if isinstance(node, ast.arg):
        return node.arg
    # A function, a class, an import, a handler or a pattern.
    return getattr(node, "asname", None) or getattr(node, "name", None)


class _Filler(ast.NodeTransformer):
    def __init__(self, constants: Mapping[str, ast.Constant]) -> None:
        self._constants = constants

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if isinstance(node.ctx, ast.Load):
            return self._constants.get(node.id, node)
        return node
