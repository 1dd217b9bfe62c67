"""How Rust tests assert: by a macro that panics, by unwrapping, or by returning an error."""

import re
from collections.abc import Iterator

from shallnot.api import Body, Flaw, Helper, SourceFile, evolve
from shallnot.api.runners import (
    Chain,
    Dialect,
    Role,
    SyntaxNode,
    descendants,
    is_statement,
    sounds_asserting,
    sounds_checking,
    source_of,
    supports_tests,
    survey_function,
    weigh,
)
from shallnot_rust.parsing import MACROS, Item, functions_in_macro, items_in, link, parse, statements_of

_COMPARISONS = {"assert!": "assert", "assert_eq!": "assertEqual", "assert_ne!": "assertNotEqual"}
_FAILS = frozenset(
    {"panic!", "unreachable!", "unwrap", "unwrap_err", "expect", "expect_err", "bail!", "ensure!"}
)
# They cannot fail, though their arguments may.
_PLAIN_MACROS = re.compile(
    r"(?:e?print(?:ln)?|write(?:ln)?|format|vec|dbg|matches|json|concat|env|include_\w+|cfg|pin|todo|unimplemented"
    r"|trace|debug|info|warn|error|(?:try_)?join|select|thread_local|task_local|lazy_static)!"
)
_STRING = re.compile(rb'"(?:\\.|[^"\\])*+"')
_FAILS_IN_TOKENS = re.compile(rb"assert|\.unwrap(?:_err)?\(|\.expect(?:_err)?\(|panic!|unreachable!|\)\?")


def _role(node: SyntaxNode, chain: Chain) -> Role | None:
    last = chain.names[-1]
    if not chain.ends_in_call:
        return None
    if last in _COMPARISONS:
        operands = _operands(node)[: 1 if last == "assert!" else 2]
        return weigh([_COMPARISONS[last]], operands)
    if last in _FAILS:
        return Role.ASSERTION
    if last.endswith("!"):
        return _role_of_macro(node, last)
    if sounds_asserting(last) or (sounds_checking(last) and is_statement(node)):
        return Role.CHECK
    return None


def _role_of_macro(node: SyntaxNode, name: str) -> Role | None:
    if _FAILS_IN_TOKENS.search(_STRING.sub(b"", node.named_children[-1].text)):
        return Role.ASSERTION
    if _PLAIN_MACROS.fullmatch(name):
        return None
    # Another crate's macro that gives a value mostly builds one.
    if sounds_asserting(name) or node.parent.type in ("expression_statement", "block", "match_arm"):
        return Role.CHECK
    return None


def _operands(macro: SyntaxNode) -> list[str]:
    operands = [""]
    for token in macro.named_children[-1].children[1:-1]:
        if token.type == ",":
            operands.append("")
        else:
            operands[-1] += source_of(token)
    return list(filter(None, operands))


def _node_role(node: SyntaxNode) -> Role | None:
    if node.type == "try_expression":
        return Role.ASSERTION
    if node.type == "expression_statement" and node.named_children[0].type == "return_expression":
        return Role.ASSERTION if b"Err(" in node.text else Role.EXIT
    return _COMMON.role(node)


def _callee(node: SyntaxNode) -> str | None:
    if node.type == "identifier" and node.parent.type == "token_tree":
        return source_of(node)
    return _COMMON.callee(node)


_COMMON = Dialect(link=link, role=_role).syntax()
_SYNTAX = evolve(_COMMON, role=_node_role, callee=_callee)


def body_of_test(test: Item) -> Body | None:
    panics = [attribute for attribute in test.attributes if attribute.startswith("should_panic")]
    if panics == ["should_panic"]:
        return Body(flaw=Flaw.ANY_ERROR)
    # `test_case` compares what the function returns.
    if panics or any("=>" in attribute for attribute in test.attributes):
        return None
    statements = statements_of(test.node)
    if (
        test.node.child_by_field_name("return_type")
        and statements
        and statements[-1].text not in (b"Ok(())", b"true")
    ):
        return None
    return survey_function(test.node, statements, _SYNTAX)


def body_of_tokens(block: SyntaxNode) -> Body | None:
    """For code inside a macro, where only the words can be seen."""
    code = _STRING.sub(b"", block.text)
    if _FAILS_IN_TOKENS.search(code):
        return None
    calls = sorted({name.decode() for name in re.findall(rb"(\w+!?)\s*[(\[{]", code)})
    checks = [name for name in calls if name.endswith("!") and not _PLAIN_MACROS.fullmatch(name)]
    return Body(flaw=Flaw.NO_ASSERTION, calls=tuple(calls), checks=tuple(checks))


def helpers(file: SourceFile) -> Iterator[Helper]:
    """Tests stand beside the code under test, and that may panic without being a helper."""
    if not (supports_tests(file.path) or "test" in file.text):
        return
    # The modules below a file can use its private functions too.
    has_modules = re.search(r"(?m)^\s*(?:pub\S* )?mod \w+;", file.text) is not None
    for helper in _helpers_in(parse(file), supports_tests(file.path)):
        if helper.name != "drop":
            yield evolve(helper, shared=helper.shared or has_modules)


def _helpers_in(container: SyntaxNode, serves_tests: bool) -> Iterator[Helper]:
    for item in items_in(container):
        if item.module_body:
            yield from _helpers_in(item.module_body, serves_tests or item.serves_tests)
        elif serves_tests or item.serves_tests:
            yield from _helpers_of(item)


def _helpers_of(item: Item) -> Iterator[Helper]:
    for node in descendants(item.node, closed=("token_tree",)):
        if node.type == "macro_definition":
            yield Helper(name=source_of(node.child_by_field_name("name")) + "!", body=body_of_tokens(node))
        elif node.type == "function_item" and not (item.is_test and node == item.node):
            name = source_of(node.child_by_field_name("name"))
            yield Helper(name=name, body=_body_of_helper(node), shared=node.text.startswith(b"pub"))
    if item.node.type in MACROS:
        for name, is_test, block in functions_in_macro(item.node):
            if not is_test:
                yield Helper(name=name, body=body_of_tokens(block), shared=False)


def _body_of_helper(function: SyntaxNode) -> Body | None:
    statements = statements_of(function)
    only_types = all(b"let _" in statement.text for statement in statements)
    if only_types and function.child_by_field_name("type_parameters"):
        # Such as `fn assert_send<T: Send>() {}`, which the compiler checks.
        return None
    return survey_function(function, statements, _SYNTAX)
