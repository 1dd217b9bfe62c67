"""How JUnit tests assert."""

import re
from collections.abc import Iterator

from shallnot.api import Body, Flaw, Helper, SourceFile
from shallnot.api.runners import (
    Chain,
    Dialect,
    Role,
    SyntaxNode,
    descendants,
    is_statement,
    operands_of,
    sounds_asserting,
    sounds_checking,
    supports_tests,
    survey_function,
    weigh,
)
from shallnot_junit.parsing import FUNCTIONS, link, modifiers_of, name_of, parse, statements_of

# Mockito, MockK, AssertJ's BDD style, REST Assured and Awaitility.
_OTHER_ASSERTIONS = re.compile(r"fail|verify\w*|coVerify\w*|then|statusCode|until|untilAsserted")
_OF_JUNIT = re.compile(
    r"assert(?:Not)?(?:|All|(?:Array|Iterable|Content)?Equals|Null|Same|True|False|That\w*|Throws\w*|DoesNotThrow"
    r"|Timeout\w*|InstanceOf|LinesMatch|Fails\w*)"
)
_SOFT_ASSERTION = re.compile(rb"(\w+)\s*\.assert")
# `Exception` takes no `AssertionError`.
_CATCHES_FAILURE = re.compile(rb"[^)]*\b(?:Throwable|Error|Assertion(?:Failed)?Error)\b")


def _role(node: SyntaxNode, chain: Chain) -> Role | None:
    names = chain.names
    if not chain.ends_in_call:
        if node.type == "method_reference" and sounds_asserting(names[-1]):
            return Role.ASSERTION
        return None
    if names[-1] == "assertThat" and len(chain.arguments) == 1 and node.parent.type == "expression_statement":
        return None
    if len(names) == 1 and names[0].startswith("assert") and not _OF_JUNIT.fullmatch(names[0]):
        # Its definition tells whether it asserts.
        return Role.CHECK
    stubs = "when" in names and names[-1].startswith("then")
    if any(map(sounds_asserting, names)) or (not stubs and any(map(_OTHER_ASSERTIONS.fullmatch, names))):
        return weigh(names, operands_of(chain))
    if sounds_checking(names[-1]) and is_statement(node):
        return Role.CHECK
    return None


def _voids(node: SyntaxNode) -> Flaw | None:
    soft = (
        _SOFT_ASSERTION.match(node.text) if node.type.endswith(("_invocation", "call_expression")) else None
    )
    if soft is None:
        return None
    function = node
    while function.parent and function.type not in FUNCTIONS:
        function = function.parent
    name = soft[1]
    is_local = re.search(rb"\b%b = (?:new )?(?:\w+\.)*Soft\w*Assert\w*\(" % name, function.text)
    # Any other use may check it, or hand it to something that does.
    if is_local and not re.search(rb"\b%b\b(?! = |\s*\.assert(?!All))" % name, function.text):
        return Flaw.NOT_CHECKED
    return None


DIALECT = Dialect(
    link=link,
    voids=_voids,
    role=_role,
    block_types=("block", "lambda_literal"),
    swallows=lambda clause: bool(_CATCHES_FAILURE.match(clause.text)),
)
_SYNTAX = DIALECT.syntax()


def body_of(function: SyntaxNode) -> Body | None:
    statements = statements_of(function)
    if statements is None:
        return None
    return survey_function(function, statements, _SYNTAX)


def helpers(file: SourceFile) -> Iterator[Helper]:
    """An abstract method does what those that implement it do."""
    if not supports_tests(file.path):
        return
    for node in descendants(parse(file), closed=FUNCTIONS):
        if node.type in FUNCTIONS and statements_of(node) is not None:
            modifiers = modifiers_of(node)
            yield Helper(
                name=name_of(node),
                body=body_of(node),
                shared=not (modifiers and b"private" in modifiers.text),
            )
