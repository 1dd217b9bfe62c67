"""How Python tests assert."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from shallnot.api import Body, Flaw, Helper, evolve
from shallnot.api.runners import (
    Role,
    Syntax,
    may_be_helper,
    raises_failure,
    sounds_asserting,
    sounds_checking,
    survey,
    weigh,
)
from shallnot_pytest.constants import with_constants_filled_in
from shallnot_pytest.marks import called_name, last_name

Function = ast.FunctionDef | ast.AsyncFunctionDef

_OTHER_ASSERTIONS = re.compile(
    r"fail|fail(?:If|Unless)\w*|warns|deprecated_call|raise_for_status|rethrow|RaisesGroup"
)
_CATCHES_FAILURE = frozenset({"AssertionError", "BaseException", "Exception"})
_TAKES_ERRORS = re.compile(r"(?i)suppress|rais|catch|ignor|expect|error|exception|subtest|^test$")
_BUILDER = re.compile(r"_*(?:create|make|build|new|setup)_")
_PLAIN = (ast.Constant, ast.Name, ast.BinOp, ast.UnaryOp, ast.List, ast.Tuple, ast.Compare)
_LEAVES = (ast.expr_context, ast.operator, ast.cmpop, ast.Constant)


def body_of(function: Function) -> Body | None:
    """None if the function can fail. Its decorators and the end of its fixtures may assert for it."""
    statements = [statement for statement in function.body if not _is_filler(statement)]
    body = _surveyed(function, with_constants_filled_in(function, statements))
    if body is None:
        return None
    wrappers = list(map(called_name, function.decorator_list))
    if any(sounds_asserting(name) or re.search("check|compar|verify", name) for name in wrappers):
        return None
    if not statements:
        return body
    fixtures = [teardown_name(parameter.arg) for parameter in function.args.args if parameter.arg != "self"]
    return evolve(body, calls=(*body.calls, *wrappers, *fixtures))


def _surveyed(function: Function, statements: Sequence[ast.stmt]) -> Body | None:
    """A variable that is never called is no helper, even if one has its name."""
    syntax = _BUILDER_SYNTAX if _BUILDER.match(function.name) else _SYNTAX
    body = survey([each for each in statements if not _is_never_run(each, function)], syntax)
    if body and body.flaw in (Flaw.EMPTY, Flaw.NO_ASSERTION) and survey(statements, syntax) is None:
        body = evolve(body, flaw=Flaw.UNREACHABLE)
    if body is None:
        return None
    variables, called = set(), set()
    for node in ast.walk(function):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                variables.add(name)
            case ast.Call(callee):
                called.add(last_name(callee))
    return evolve(body, calls=tuple(name for name in body.calls if name in called or name not in variables))


def _is_never_run(statement: ast.stmt, outer: Function) -> bool:
    """An inner function that nothing uses, or a coroutine that is made and dropped."""
    if not isinstance(statement, Function) or statement.decorator_list:
        return False
    uses = sum(
        isinstance(node, ast.Name) and node.id in (statement.name, "locals") for node in ast.walk(outer)
    )
    if isinstance(statement, ast.AsyncFunctionDef):
        calls = [
            each.value
            for each in outer.body
            if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call)
        ]
        uses -= sum(last_name(call.func) == statement.name for call in calls)
    return uses == 0


def teardown_name(fixture: str) -> str:
    return f"after {fixture}"


def helpers_in(statements: Iterable[ast.stmt]) -> Iterator[Helper]:
    """Functions and methods, each class as its special methods, aliases, and each fixture's teardown."""
    for node in statements:
        if isinstance(node, Function):
            yield Helper(name=node.name, body=_surveyed(node, node.body))
            yield from _attributes_set_in(node)
            yield from _teardown_of(node)
        elif isinstance(node, ast.ClassDef):
            special = [
                member
                for member in node.body
                if isinstance(member, Function) and member.name.startswith("__")
            ]
            yield Helper(name=node.name, body=survey(special, _SYNTAX))
            yield from helpers_in(node.body)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Attribute | ast.Name | ast.Lambda):
            yield _alias(last_name(node.targets[0]), node.value)
        elif isinstance(node, ast.ImportFrom):
            yield from (_alias(alias.asname, ast.Name(alias.name)) for alias in node.names if alias.asname)
        elif isinstance(node, ast.If | ast.Try):
            yield from helpers_in((*node.body, *node.orelse))


def _teardown_of(fixture: Function) -> Iterator[Helper]:
    if not fixture.decorator_list:
        return
    for index, statement in enumerate(fixture.body):
        if _holds(statement, ast.Yield):
            yield Helper(name=teardown_name(fixture.name), body=survey(fixture.body[index:], _SYNTAX))
            return


def _attributes_set_in(method: Function) -> Iterator[Helper]:
    """Such as `cls.check = staticmethod(check_scores)` in a set-up."""
    for node in method.body:
        match node:
            case ast.Assign(
                [ast.Attribute(ast.Name("self" | "cls"), name)], ast.Call(wrapper, [function, *_])
            ):
                if last_name(wrapper) in ("partial", "staticmethod"):
                    yield _alias(name, function)
            case ast.Assign(
                [ast.Attribute(ast.Name("self" | "cls"), name)], ast.Name() | ast.Lambda() as function
            ):
                yield _alias(name, function)


def _alias(name: str, function: ast.expr) -> Helper:
    return Helper(name=name, body=survey([ast.Call(function, [], [])], _SYNTAX))


def _holds(node: ast.AST, kind: type[ast.AST]) -> bool:
    return any(isinstance(inner, kind) for inner in ast.walk(node))


def _is_filler(statement: ast.stmt) -> bool:
    """`pass`, `...` or a docstring."""
    return type(statement) is ast.Pass or (
        type(statement) is ast.Expr and type(statement.value) is ast.Constant
    )


def _role(node: ast.AST) -> Role | None:
    if type(node) is ast.Assign:  # the commonest statement
        return None
    match node:
        case ast.Assert(test) if _always_true(test):
            return Role.CONSTANT
        case ast.Assert():
            return Role.ASSERTION
        case ast.Call(function, arguments) if _asserts(name := last_name(function)):
            role = _weigh_call(name, arguments)
            if (
                role is Role.ASSERTION
                and type(function) is ast.Name
                and name.startswith(("assert_", "expect_"))
            ):
                # Its definition tells whether it asserts.
                return Role.CHECK
            return role
        case ast.Expr(ast.Call(function) | ast.Await(ast.Call(function))) if sounds_checking(
            last_name(function)
        ):
            return Role.CHECK
        case ast.Attribute(attr=name) | ast.Name(name) if re.match("assert[_A-Z]|should$", name):
            # Passed on, as in `map(assert_valid, items)` or `eq = self.assertEqual`.
            return Role.ASSERTION
        case ast.Raise(error) if error and raises_failure(called_name(error)):
            return Role.ASSERTION
        case ast.stmt() if _always_leaves(node):
            return Role.EXIT
    return None


def _always_leaves(statement: ast.stmt) -> bool:
    """Whether nothing runs after this statement."""
    match statement:
        case ast.Raise(ast.expr()) | ast.Return():
            return True
        case ast.If(ast.Constant(True), [*_, ast.Return()]) | ast.Try([*_, ast.Return()], []):
            return True
        case ast.With(items, [*_, last]) | ast.AsyncWith(items, [*_, last]) if not isinstance(
            last, ast.Raise
        ):
            # A context that takes an error goes on behind the block.
            may_go_on = any(_TAKES_ERRORS.search(called_name(item.context_expr)) for item in items)
            return not may_go_on and _always_leaves(last)
    return False


def _weigh_call(name: str, arguments: Sequence[ast.expr]) -> Role:
    if all(isinstance(argument, _PLAIN) for argument in arguments):
        return weigh([name], list(map(ast.unparse, arguments)))
    return Role.ASSERTION


def _asserts(name: str) -> bool:
    return sounds_asserting(name) or _OTHER_ASSERTIONS.fullmatch(name) is not None


def _always_true(test: ast.expr) -> bool:
    match test:
        case ast.Call() | ast.Name() | ast.Attribute():
            return False
        case ast.Compare(ast.Name(left), [ast.Eq() | ast.Is()], [ast.Name(right)]):
            return left == right
        case ast.Compare(
            ast.Attribute(ast.Name(left), field), [ast.Eq()], [ast.Attribute(ast.Name(right), other)]
        ):
            return (left, field) == (right, other)
        case ast.Compare(ast.Call() | ast.Name() | ast.Attribute() | ast.Subscript()):
            return False
        case ast.Compare(ast.Constant(left), [ast.Eq() | ast.Is()], [ast.Constant(right)]):
            return left == right
        case ast.BoolOp(operator, values):
            combine = any if isinstance(operator, ast.Or) else all
            return combine(map(_always_true, values))
        case ast.Tuple([_, *_]) | ast.List([_, *_]):
            return True
        case ast.UnaryOp(ast.Not(), ast.Constant(value)):
            return not value
        case ast.Constant(value):
            return bool(value)
    return not _holds(test, ast.Name)


def _callee(node: ast.AST) -> str | None:
    """A bare name or a method of the test's own may be passed on, and called elsewhere."""
    match node:
        case ast.Call(function) | ast.Expr(ast.Call(function) | ast.Await(ast.Call(function))):
            name = last_name(function)
            if not isinstance(function, ast.Attribute) or may_be_helper(name):
                return name
        case ast.Name(name, ast.Load()) | ast.Attribute(ast.Name("self"), name, ast.Load()):
            return name
    return None


def _blocks(node: ast.AST) -> Iterator[tuple[Sequence[ast.AST], Flaw | None]]:
    if type(node) is ast.Expr and last_name(node.value).startswith("assert"):
        return  # `mock.assert_called` without its brackets does nothing
    if type(node) is ast.Call and type(node.func) is ast.Name:
        # A name that is called is not passed on.
        yield [*node.args, *node.keywords], None
        return
    voided = _voided(node)
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            yield [child for child in value if isinstance(child, ast.AST)], voided.get(name)
        elif isinstance(value, ast.AST) and not isinstance(value, _LEAVES):
            yield [value], None


def _voided(node: ast.AST) -> dict[str, Flaw]:
    """The blocks of a statement in which an assertion does nothing."""
    match node:
        case ast.If(ast.Constant(value)) | ast.While(ast.Constant(value)):
            dead_branch = "orelse" if value else "body"
            return {dead_branch: Flaw.UNREACHABLE}
        case ast.For(iter=ast.List([]) | ast.Tuple([])):
            return {"body": Flaw.UNREACHABLE}
        case ast.Try(handlers=handlers) if any(map(_swallows, handlers)):
            return {"body": Flaw.SWALLOWED}
        case ast.Try(body, handlers, []) if _passes_without_error(body, handlers):
            return {"handlers": Flaw.ONLY_IN_HANDLER}
        case ast.With([ast.withitem(ast.Call(function, [ast.Name("AssertionError")]))], [ast.Assert(test)]):
            # What the statement calls may raise that error itself, but then it would need no `assert`.
            if last_name(function) in ("raises", "assertRaises") and isinstance(test, ast.Compare):
                return {"items": Flaw.SWALLOWED, "body": Flaw.SWALLOWED}
        case ast.With([ast.withitem(ast.Call(function, errors))]) if last_name(function) == "suppress":
            if any(map(_catches_failure, errors)):
                return {"body": Flaw.SWALLOWED}
    return {}


def _passes_without_error(body: Sequence[ast.stmt], handlers: Sequence[ast.ExceptHandler]) -> bool:
    """Whether a `try` demands no error, and its handlers only look at one and do not fail for it."""
    if not handlers or not all(handler.name for handler in handlers):
        return False
    return not re.search(r"(?i)\braise\b|fail|false|\bnot\b", "\n".join(map(ast.unparse, (*body, *handlers))))


def _swallows(handler: ast.ExceptHandler) -> bool:
    return _catches_failure(handler.type) and not _holds(handler, ast.Raise)


def _catches_failure(errors: ast.expr | None) -> bool:
    if isinstance(errors, ast.Tuple):
        return any(map(_catches_failure, errors.elts))
    return errors is None or last_name(errors) in _CATCHES_FAILURE


_SYNTAX: Syntax[ast.AST] = Syntax(role=_role, callee=_callee, blocks=_blocks)
# A function that builds a test's data raises to guard its own arguments.
_BUILDER_SYNTAX = evolve(_SYNTAX, role=lambda node: None if type(node) is ast.Raise else _role(node))
