"""How Go tests assert: through their `t`, or by handing it on."""

import posixpath
import re
from collections.abc import Iterator

from shallnot.api import Body, Helper, SourceFile, evolve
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
    survey,
    weigh,
)
from shallnot_go.parsing import link, parse, statements_of

_OTHER_PARAMETER = re.compile(r"[(,]\s*(\w+) \*?(?![\w.]*(?:TB?|[Tt]esting\w*|testing\.\w+|Reporter)\b)\w")
_FAILS = re.compile(r"(?:Error|Fatal|Panic)(?:f|ln)?|Fail(?:Now)?f?|panic")
# As methods of a testify suite, of `assert.New(t)`, or of their like.
_MATCHERS = re.compile(
    r"(?:Not?|Is)?(?:Equal\w*|Err\w*|True|False|Nil|Empty|Len|Contains|Zero|Same|Panics\w*|ElementsMatch|Subset"
    r"|Greater\w*|Less\w*|InDelta|InEpsilon|JSONEq|Regexp|Type|Eventually\w*|Exactly|Implements|Within\w*)f?|So"
)
# They are handed `t`, or a variable of that name, and check nothing.
_ONLY_PREPARES = frozenset({"New", "NewWithT", "NewGomegaWithT", "append", "len", "int", "string"})


class Assertions:
    """Reads the functions of one file. A panic fails a test, but in a helper it is a stand-in's answer."""

    def __init__(self, file: SourceFile, *, panic_fails: bool = True) -> None:
        self._handles = self._handles_of_file = {
            "t",
            *re.findall(r"[(,]\s*(\w+) \*?testing\.(?:TB|[TBF])\b", file.text),
        }
        self._panic_fails, self._package = panic_fails, posixpath.dirname(file.path)
        self.dialect = Dialect(
            link=link,
            role=self._role,
            block_types=("block", "statement_list"),
            subtest_types=("func_literal",),
        )
        self._common = self.dialect.syntax()
        self._syntax = evolve(self._common, role=self._node_role, callee=self._callee)

    def body_of(self, function: SyntaxNode) -> Body | None:
        # `t` is also what a time or a transport is called.
        signature = source_of(function).partition("{")[0]
        self._handles = self._handles_of_file - set(_OTHER_PARAMETER.findall(signature))
        body = None if function.has_error else survey(statements_of(function), self._syntax)
        if not (body and body.checks):
            return body
        # A function that was passed in counts for the caller that names it.
        passed_in = re.findall(r"(\w+) func\(", source_of(function.child_by_field_name("parameters")))
        return evolve(
            body, checks=tuple(name for name in body.checks if name not in map(self.scoped, passed_in))
        )

    def scoped(self, name: str) -> str:
        """A name in lower case means nothing outside its package."""
        return name if name.lstrip(".")[:1].isupper() else f"{self._package}/{name}"

    def _callee(self, node: SyntaxNode) -> str | None:
        """A name after a receiver keeps its dot, so that no variable is taken for a method."""
        name = self._common.callee(node)
        step = link(node) if name else None
        if step is None or step.receiver is None:
            return name and self.scoped(name)
        return None if source_of(step.receiver) in self._handles else self.scoped(f".{name}")

    def _node_role(self, node: SyntaxNode) -> Role | None:
        # Another package's struct may use it anywhere. The methods of our own can be looked up.
        foreign = node.type == "composite_literal" and node.named_children[0].type == "qualified_type"
        if foreign and not self._handles.isdisjoint(re.findall(r"[{:,]\s*(\w+)\s*(?=[,}])", source_of(node))):
            return Role.ASSERTION
        return self._common.role(node)

    def _role(self, node: SyntaxNode, chain: Chain) -> Role | None:
        names, last = chain.names, chain.names[-1]
        if not chain.ends_in_call:
            return Role.ASSERTION if names[0] in self._handles and _FAILS.fullmatch(last) else None
        if _FAILS.fullmatch(last) and is_statement(node) and (last != "panic" or self._panic_fails):
            return Role.ASSERTION
        operands = list(map(source_of, chain.arguments))
        if len(operands) == 2 and (last == "Run" or names == ["synctest", "Test"]):
            # A subtest's own statements tell, if they are here or have a name.
            return None if chain.arguments[1].type in ("func_literal", "identifier") else Role.ASSERTION
        return None if last in _ONLY_PREPARES else self._role_of_call(node, names, operands)

    def _role_of_call(self, node: SyntaxNode, names: list[str], operands: list[str]) -> Role | None:
        last, others = (
            names[-1],
            [each for each in operands if each not in self._handles and not each.endswith(".T()")],
        )
        asserts = len(others) < len(operands) or any(map(sounds_asserting, names))
        asserts = asserts or (bool(_MATCHERS.fullmatch(last)) and is_statement(node))
        # What a function of this package does can be looked up.
        if asserts and len(names) > 1:
            return weigh(names, others)
        return Role.CHECK if asserts or (sounds_checking(last) and is_statement(node)) else None


def helpers(file: SourceFile) -> Iterator[Helper]:
    """Tests lie beside the code under test, and that may panic without being a helper."""
    if not (supports_tests(file.path) or '"testing"' in file.text):
        return
    assertions = Assertions(file, panic_fails=False)
    for node in descendants(parse(file)):
        if node.type in ("function_declaration", "method_declaration"):
            own_name, body = source_of(node.child_by_field_name("name")), assertions.body_of(node)
            # Another package calls a function after a dot, but can call none in a _test.go file.
            is_method, in_test = node.type == "method_declaration", file.path.endswith("_test.go")
            for dot in (".",) if is_method else ("",) if in_test else ("", "."):
                yield Helper(name=assertions.scoped(dot + own_name), body=body)
        elif (
            node.type == "func_literal"
            and node.parent.type != "argument_list"
            and (name := node.parent.prev_named_sibling)
        ):
            # `check := func(...)`, or the field of a table's row.
            dot = "." * (node.parent.type == "literal_element")
            yield Helper(
                name=assertions.scoped(dot + source_of(name)), body=assertions.body_of(node), shared=False
            )
