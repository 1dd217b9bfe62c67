"""The `Syntax` of a tree-sitter grammar.

Grammars start the names of their statements alike, with `if_`, `try_`, `return_` and so on. What differs
between them is the adapter's to say, in a `Dialect`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from shallnot.api.runners.assertions import may_be_helper, raises_failure
from shallnot.api.runners.surveying import Role, Syntax
from shallnot.api.runners.syntax_trees import SyntaxNode, code_in, descendants, source_of
from shallnot.model.sources import Flaw, Mark

_ALWAYS_RETURNS = re.compile(rb"if[\s(]*true[\s){]*return\b")
_THROWN = re.compile(r"(?s)throw\s*(?:new\s)?\s*([\w.]*).*")
_SETS_A_LITERAL = re.compile(
    rb"""(?:\b(?:const|let|va[lr]|boolean|int|String) |(?<![\w,] )\b(?=\w+ :=))(\w+) :?= """
    rb"""(true|false|\d+|"[^"\\$\n]*"|'[^'\\\n]*') *(?:;|\n(?!\s*[.+*/?&|-]))"""
)
_CHECKS_A_VALUE = re.compile(rb"\bexpect\(|\bassert[A-Z.]")
_FAILS_OUTRIGHT = re.compile(rb"(?i)throw|fail|false|unreachable|null|undefined|ifError|\.not\b|\bdone\(")
_FUNCTION_VALUES = ("arrow_function", "function_expression", "lambda_expression")
_LONGEST_CHAIN = 30
#: For a constant condition, how far behind it the branch stands that never runs.
_DEAD_BRANCH = {b"false": 1, b"true": 2}

type _Blocks = Iterator[tuple[Sequence[SyntaxNode], Flaw | None]]


class Link(NamedTuple):
    """One step of `a.b(c).d`."""

    #: What comes before it, if anything does.
    receiver: SyntaxNode | None
    #: Empty for a call of something that has no name.
    name: str
    #: None if it is no call.
    arguments: Sequence[SyntaxNode] | None


class Chain(NamedTuple):
    """All the steps of such an expression."""

    #: From the left.
    names: list[str]
    #: Those of all its calls, from the left.
    arguments: list[SyntaxNode]
    #: Whether its last step is a call.
    ends_in_call: bool


def operands_of(chain: Chain) -> list[str]:
    """The source of each argument. A variable that only holds a literal for it is given as that literal."""
    return [_literal_behind(argument) or source_of(argument) for argument in chain.arguments]


def _literal_behind(argument: SyntaxNode) -> str | None:
    name = argument.text
    if not name.isalnum() or name[:1].isdigit():
        return None
    block = argument.parent
    while block and not block.type.endswith("block"):
        block = block.parent
    if block is None:
        return None
    literals = [match[2] for match in _SETS_A_LITERAL.finditer(block.text) if match[1] == name]
    if literals and len(re.findall(rb"\b%b\b" % name, block.text)) == 2:
        return str(literals[0], "utf-8", "replace")
    return None


@frozen(kw_only=True)
class Dialect:
    """Where one grammar differs from the others."""

    #: None for a node that is neither a call nor a member's name.
    link: Callable[[SyntaxNode], Link | None]
    #: Whether a chain of calls asserts.
    role: Callable[[SyntaxNode, Chain], Role | None]
    #: Whether a catch clause takes the failure of an assertion.
    swallows: Callable[[SyntaxNode], bool] = lambda _: True
    #: Why the assertions in a statement's expression do nothing, for reasons of this language's own.
    voids: Callable[[SyntaxNode], Flaw | None] = lambda _: None
    #: The types of the nodes that hold a list of statements.
    block_types: tuple[str, ...] = ("block", "statement_block")
    #: The types of the inner functions that are tests of their own, so that a skip in one skips only that.
    subtest_types: tuple[str, ...] = ()

    def chain(self, node: SyntaxNode) -> Chain | None:
        """The steps of an expression, or None if it has none."""
        last = link = self.link(node)
        if last is None:
            return None
        names: list[str] = []
        arguments: list[SyntaxNode] = []
        while link and len(names) < _LONGEST_CHAIN:
            if link.name:
                names.append(link.name)
            arguments[:0] = link.arguments or ()
            receiver = link.receiver
            if receiver is None:
                break
            link = self.link(receiver)
            if link is None and not receiver.named_child_count:
                names.append(source_of(receiver))
        if not names:
            return None
        return Chain(names[::-1], arguments, last.arguments is not None)

    def syntax(self) -> Syntax[SyntaxNode]:
        """What `survey` needs."""
        return Syntax(role=self._role, callee=self._callee, blocks=self._blocks)

    def mark_of_skips(self, statements: Iterable[SyntaxNode], skips: Callable[[Chain], Mark | None]) -> Mark:
        """What the calls that skip a test say: outright at the top of its body, on a condition below that."""
        mark = Mark.LIVE
        for statement in statements:
            if statement.type == "expression_statement":
                statement = statement.named_children[0]
            for node in descendants(statement, closed=self.subtest_types):
                chain = self.chain(node)
                if chain and chain.ends_in_call and (skip := skips(chain)):
                    if node == statement and skip is Mark.SKIPPED:
                        return skip
                    mark = Mark.CONDITIONAL
        return mark

    def _role(self, node: SyntaxNode) -> Role | None:
        kind = node.type
        if kind.startswith("return_") or (kind.startswith("if_") and _ALWAYS_RETURNS.match(node.text)):
            if node.parent.type in self.block_types:
                return Role.EXIT
        elif self._always_returns(node):
            return Role.EXIT
        elif kind.startswith("throw_"):
            if _fails_on_purpose(node):
                return Role.ASSERTION
        elif chain := self.chain(node):
            return self.role(node, chain)
        return None

    def _always_returns(self, node: SyntaxNode) -> bool:
        """For a block that stands among statements, or a `try` that catches nothing."""
        if node.type.startswith("try_") and not any(
            child.type.startswith("catch_") for child in node.children
        ):
            blocks = [child for child in node.children if child.type in self.block_types]
        elif node.type in ("block", "statement_block") and node.parent.type in self.block_types:
            blocks = [node]
        else:
            return False
        statements = [*code_in(block) for block in blocks[:1]]
        while statements and statements[-1].type in self.block_types:
            statements = code_in(statements[-1])
        return bool(statements) and statements[-1].type.startswith("return_")

    def _callee(self, node: SyntaxNode) -> str | None:
        if node.type == "identifier":
            if _is_argument(node) or _is_reference(node.parent):
                # A function that is passed on may be called.
                return source_of(node)
            return None
        link = self.link(node)
        if link is None:
            return None
        if link.receiver is None or link.receiver.text in (b"this", b"super"):
            return link.name
        is_used = link.arguments is not None or _is_reference(node) or _is_argument(node)
        if is_used and may_be_helper(link.name):
            return link.name
        return None

    def _blocks(self, node: SyntaxNode) -> _Blocks:
        children = code_in(node)
        if node.type.startswith("try_"):
            yield from self._blocks_of_try(children)
        elif node.type.startswith(("if_", "while_")) and (condition := node.child_by_field_name("condition")):
            yield from _branches(children, condition)
        elif children:
            yield children, self.voids(children[-1]) or _flaw_of_unused(node)

    def _blocks_of_try(self, children: Sequence[SyntaxNode]) -> _Blocks:
        is_caught = any(child.type.startswith("catch_") and self.swallows(child) for child in children)
        for child in children:
            if is_caught and child.type in self.block_types:
                yield [child], Flaw.SWALLOWED
            elif child.type.startswith("catch_") and _passes_without_error(child):
                yield [child], Flaw.ONLY_IN_HANDLER
            else:
                yield [child], None


def _passes_without_error(clause: SyntaxNode) -> bool:
    """Whether a `try` demands no error, and its clause only looks at one and does not fail for it."""
    before = clause.parent.text[: clause.start_byte - clause.parent.start_byte]
    looks_at_it = _CHECKS_A_VALUE.search(clause.text) and not _FAILS_OUTRIGHT.search(clause.text)
    return bool(looks_at_it) and not re.search(rb"(?i)throw|fail|assert|expect", before)


def _flaw_of_unused(node: SyntaxNode) -> Flaw | None:
    """For a function inside another, whose name stands nowhere else in that."""
    if node.type == "variable_declarator" and node.named_children[-1].type in _FUNCTION_VALUES:
        block = node.parent.parent
    elif node.type == "function_declaration":
        block = node.parent
    else:
        return None
    name = re.escape(node.named_children[0].text)
    if block.type.endswith("block") and len(re.findall(rb"(?<![\w$])%b(?![\w$])" % name, block.text)) == 1:
        return Flaw.UNREACHABLE
    return None


def _branches(children: list[SyntaxNode], condition: SyntaxNode) -> _Blocks:
    dead = _DEAD_BRANCH.get(condition.text.strip(b"( )"))
    for distance, child in enumerate(children, -children.index(condition)):
        if distance == dead:
            yield [child], Flaw.UNREACHABLE
        else:
            yield [child], None


def _is_argument(node: SyntaxNode) -> bool:
    return "argument" in node.parent.type


def _is_reference(node: SyntaxNode) -> bool:
    """Such as `this::check`."""
    return bool(node.type.endswith("_reference"))


def _fails_on_purpose(throw: SyntaxNode) -> bool:
    error = _THROWN.sub(r"\1", source_of(throw)).rpartition(".")[2]
    owner = throw.parent.parent
    # A method that does nothing but throw is a stub.
    is_stub = owner and owner.type.startswith("method_") and len(code_in(throw.parent)) == 1
    return raises_failure(error) and not is_stub
