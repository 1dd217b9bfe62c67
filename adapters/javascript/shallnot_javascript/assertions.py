"""How JavaScript tests assert."""

import re
from collections.abc import Iterator

from shallnot.api import Body, Flaw, Helper, SourceFile
from shallnot.api.runners import (
    Chain,
    Dialect,
    Role,
    SyntaxNode,
    code_in,
    is_statement,
    operands_of,
    sounds_asserting,
    sounds_checking,
    source_of,
    supports_tests,
    survey,
    survey_function,
    weigh,
)
from shallnot_javascript.parsing import FUNCTIONS, link, parse, statements_of

# Testing Library's queries that throw, and the names that node:assert, tape and AVA export.
_THROWING = re.compile(r"(?:get|find)(?:All)?By[A-Z]\w*|waitForElementToBeRemoved|fail")
_OF_ASSERT = re.compile(
    r"(?:not)?(?:deep)?(?:strict)?equals?|(?:not)?ok|(?:doesnot)?(?:match|throws?|rejects)|doesnotreject|iferror",
    re.IGNORECASE,
)
# A project's own, such as `expectFee`. Its definition tells whether it asserts.
_OWN_ASSERTION = re.compile(r"(?:assert|expect)[A-Z]\w*")
_IGNORES = re.compile(rb"\(?\w*\)? => (?:\{\s*\}|undefined|null)|noop|console\.\w+")
_DRIVES_A_PAGE = re.compile(
    rb"await (?:this\.)?\w*[pP]age\.(?!find)|\(\{[^)]*\bpage\b[^)]*\)\s*=>|: (?:Page|Locator)\b|\.locator\("
)
# Playwright's waits that a wrong page does not fail.
_ONLY_WAITS = ("waitForTimeout", "waitForLoadState")
_OF_CONTEXT = frozenset({"is", "not", "true", "false", "truthy", "falsy", "same", "like", "regex", "plan"})


def _role(node: SyntaxNode, chain: Chain) -> Role | None:
    if _asserts(node, chain):
        *receivers, name = chain.names
        if (
            _OWN_ASSERTION.fullmatch(name)
            and len(receivers) < 2
            and not any(map(sounds_asserting, receivers))
        ):
            return Role.CHECK
        return weigh(chain.names, operands_of(chain))
    last = chain.names[-1]
    if last in _ONLY_WAITS or (last == "check" and len(chain.names) > 1 and _drives_a_page(node)):
        return None
    if last == "waitFor" and len(chain.names) > 1 and _drives_a_page(node):
        return Role.ASSERTION
    if chain.ends_in_call and sounds_checking(last) and is_statement(node):
        return Role.CHECK
    return None


def _asserts(node: SyntaxNode, chain: Chain) -> bool:
    names = chain.names
    last = names[-1]
    # `expect(x)` and `expect(x).toBe` check nothing, unlike supertest's `.expect(200)` and chai's `.ok`.
    if names == ["expect"]:
        return False
    if not chain.ends_in_call:
        is_chai = ("should" in names or "expect" in names) and not re.match("to[A-Z]|not$", last)
        return is_chai and is_statement(node)
    if any(map(sounds_asserting, names)):
        return names[0] != "expect" or last not in ("any", "anything", "extend")
    if last.startswith("getBy") and len(names) > 1 and names[0] != "screen" and _drives_a_page(node):
        # A locator only describes an element, and does not look for it.
        return False
    if names == ["test", "fail"]:
        return False
    return bool(
        _THROWING.fullmatch(last)
        or names == ["reject"]
        or (last == "done" and chain.arguments)
        or (names[0] == "t" and last in _OF_CONTEXT)
        or (_OF_ASSERT.fullmatch(last) and is_statement(node))
    )


def _drives_a_page(node: SyntaxNode) -> bool:
    """Whether it stands in a function that works with a browser's page."""
    while node := node.parent:
        if node.type in FUNCTIONS and _DRIVES_A_PAGE.search(node.text):
            return True
    return False


def _voids(node: SyntaxNode) -> Flaw | None:
    if node.type != "call_expression":
        return None
    step = link(node)
    if node.text.startswith((b"expectTypeOf", b"assertType")) and b"expect(" not in node.text:
        return Flaw.ONLY_TYPES
    if step is None or not step.arguments:
        return None
    handler = step.arguments[0].text
    if step.name == "catch" and _IGNORES.fullmatch(handler):
        return Flaw.SWALLOWED
    if step.name == "forEach" and re.match(rb"(?s)async\b.*\bawait\b", handler):
        return Flaw.NOT_AWAITED
    if step.name == "then" and _ends_a_test(node.parent):
        return Flaw.NOT_AWAITED
    return None


def _ends_a_test(statement: SyntaxNode) -> bool:
    """Whether it is the last statement of a test that takes no `done`, so that nothing waits for it."""
    if statement.type != "expression_statement" or statement != code_in(statement.parent)[-1]:
        return False
    function = statement.parent.parent
    if (
        function is None
        or function.parent.type != "arguments"
        or not re.match(rb"(?:async )?\(\) =>", function.text)
    ):
        return False
    # Cypress queues its commands, and waits for them itself.
    return bool(re.match(rb"(?:it|test)\(", function.parent.parent.text)) and b"cy." not in function.text


DIALECT = Dialect(link=link, role=_role, voids=_voids)
_SYNTAX = DIALECT.syntax()


def body_of(function: SyntaxNode) -> Body | None:
    """None if the function can fail."""
    statements = statements_of(function)
    body = survey_function(function, statements, _SYNTAX)
    # `done` that is handed on gets any error. Called by the test itself, it fails if it is never reached.
    takes_done = body and body.flaw is Flaw.NO_ASSERTION and "done" in body.calls
    takes_done = takes_done and not re.search(rb"\bconst done\b", function.text)
    if takes_done and not any(source_of(statement).rstrip(";") == "done()" for statement in statements):
        return None
    return body


def helpers(file: SourceFile) -> Iterator[Helper]:
    """Tests often lie beside the code under test, and that may throw without being a helper."""
    if not (supports_tests(file.path) or re.search(r"\bexpect\(|@testing-library", file.text)):
        return
    shared = bool(re.search(r"\bexports?\b|\bglobal(?:This)?\.", file.text))
    pending = [parse(file)]
    while pending:
        node = pending.pop()
        if definition := _definition(node):
            yield Helper(name=definition[0], body=definition[1], shared=shared)
        # What a function or a test holds counts as part of it. Objects and classes hold helpers of their own.
        is_test = node.type == "call_expression" and re.match(rb"(?:it|test)[.(]", node.text)
        if not (is_test or (node.type in FUNCTIONS and node.parent.type != "arguments" and shared)):
            pending += node.named_children


def _definition(node: SyntaxNode) -> tuple[str, Body | None] | None:
    if node.type in FUNCTIONS and (name := node.child_by_field_name("name")):
        return source_of(name), survey_function(node, statements_of(node), _SYNTAX)
    if node.type in ("variable_declarator", "pair", "assignment_expression"):
        name, value = node.named_children[0], node.named_children[-1]
        if value.type in FUNCTIONS or value.type in ("call_expression", "member_expression"):
            return source_of(name).rpartition(".")[2], _value_body(value)
    if node.type == "import_specifier" and node.named_child_count == 2:
        original, alias = map(source_of, node.named_children)
        if sounds_asserting(original):
            return alias, None
        return alias, Body(flaw=Flaw.NO_ASSERTION, calls=(original,))
    return None


def _value_body(value: SyntaxNode) -> Body | None:
    """A function, an alias such as `const eq = assert.equal`, or what a factory made."""
    if value.type == "member_expression" and sounds_asserting(source_of(value)):
        return None
    return survey([value], _SYNTAX)
