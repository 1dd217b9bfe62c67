"""The search for a working assertion in a function, for any language's syntax tree."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto

from attrs import frozen

from shallnot.model.sources import Body, Flaw


class Role(Enum):
    """What a syntax node means for whether a test can fail."""

    #: It fails the test when the code is wrong, or it may: where we cannot tell, we say nothing.
    ASSERTION = auto()
    #: A call that is taken for an assertion, unless its callee is a helper that is seen not to assert.
    CHECK = auto()
    #: An assertion that holds whatever the code does.
    CONSTANT = auto()
    #: The statements after it in its block never run.
    EXIT = auto()


_ASSERTION, _CONSTANT, _EXIT = Role.ASSERTION, Role.CONSTANT, Role.EXIT


@frozen(kw_only=True)
class Syntax[Node]:
    """How `survey` reads one language."""

    #: What a node means for whether the test can fail, if anything.
    role: Callable[[Node], Role | None]
    #: The bare name of the function that a node calls or passes on, if any.
    callee: Callable[[Node], str | None]
    #: A node's children, in blocks that run in order. A block's flaw voids the assertions in it.
    blocks: Callable[[Node], Iterable[tuple[Sequence[Node], Flaw | None]]]


def survey[Node](statements: Sequence[Node], syntax: Syntax[Node]) -> Body | None:
    """What keeps a function's statements from failing, or None as soon as one of them can."""
    if not statements:
        return Body(flaw=Flaw.EMPTY)
    found = Flaw.NO_ASSERTION
    calls: set[str] = set()
    checks: set[str] = set()
    # From the end, since most tests assert there and are settled without a look inside the rest.
    pending = _with_roles(statements, None, syntax)
    while pending:
        node, role, flaw = pending.pop()
        if role is _ASSERTION and flaw is None:
            return None
        if role is _ASSERTION or role is _CONSTANT:
            found = flaw or Flaw.CONSTANT
            continue
        if flaw is None and (name := syntax.callee(node)):
            calls.add(name)
            if role is Role.CHECK:
                checks.add(name)
        for inner, inner_flaw in syntax.blocks(node):
            pending += _with_roles(inner, flaw or inner_flaw, syntax)
    return Body(flaw=found, calls=tuple(sorted(calls)), checks=tuple(sorted(checks)))


def _with_roles[Node](
    block: Sequence[Node], flaw: Flaw | None, syntax: Syntax[Node]
) -> list[tuple[Node, Role | None, Flaw | None]]:
    """Each node of a block, with its role and the flaw that would void an assertion in it."""
    nodes = []
    for node in block:
        role = syntax.role(node)
        nodes.append((node, role, flaw))
        if role is _EXIT:
            flaw = Flaw.UNREACHABLE
    return nodes
