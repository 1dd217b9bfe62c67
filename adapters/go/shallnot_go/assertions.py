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
    operands_of,
    sounds_asserting,
    sounds_checking,
    source_of,
    supports_tests,
    survey_function,
    weigh,
)
from shallnot_go.parsing import link, parse, statements_of

_HANDLE = re.compile(r"[(,]\s*(\w+) \*?testing\.(?:TB|[TBF])\b")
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
        self._handles_of_file = {"t", *_HANDLE.findall(file.text)}
        self._handles = self._handles_of_file
        self._panic_fails = panic_fails
        self._package = posixpath.dirname(file.path)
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
        body = survey_function(function, statements_of(function), self._syntax)
        if not (body and body.checks):
            return body
        # A function that was passed in counts for the caller that names it.
        passed_in = re.findall(r"(\w+) func\(", source_of(function.child_by_field_name("parameters")))
        known = set(map(self.scoped, passed_in))
        return evolve(body, checks=tuple(name for name in body.checks if name not in known))

    def scoped(self, name: str) -> str:
        """A name in lower case means nothing outside its package."""
        if name.lstrip(".")[:1].isupper():
            return name
        return f"{self._package}/{name}"

    def _callee(self, node: SyntaxNode) -> str | None:
        """A name after a receiver keeps its dot, so that no variable is taken for a method."""
        name = self._common.callee(node)
        if not name:
            return None
        step = link(node)
        if step is None or step.receiver is None:
            return self.scoped(name)
        if source_of(step.receiver) in self._handles:
            return None
        return self.scoped(f".{name}")

    def _node_role(self, node: SyntaxNode) -> Role | None:
        # Another package's struct may use it anywhere. The methods of our own can be looked up.
        foreign = node.type == "composite_literal" and node.named_children[0].type == "qualified_type"
        if foreign and not self._handles.isdisjoint(re.findall(r"[{:,]\s*(\w+)\s*(?=[,}])", source_of(node))):
            return Role.ASSERTION
        return self._common.role(node)

    def _role(self, node: SyntaxNode, chain: Chain) -> Role | None:
        names, last = chain.names, chain.names[-1]
        if not chain.ends_in_call:
            if names[0] in self._handles and _FAILS.fullmatch(last):
                return Role.ASSERTION
            return None
        if _FAILS.fullmatch(last) and is_statement(node) and (last != "panic" or self._panic_fails):
            return Role.ASSERTION
        operands = operands_of(chain)
        if len(operands) == 2 and (last == "Run" or names == ["synctest", "Test"]):
            # A subtest's own statements tell, if they are here or have a name.
            if chain.arguments[1].type in ("func_literal", "identifier"):
                return None
            return Role.ASSERTION
        if last in _ONLY_PREPARES:
            return None
        return self._role_of_call(node, names, operands)

    def _role_of_call(self, node: SyntaxNode, names: list[str], operands: list[str]) -> Role | None:
        last = names[-1]
        values = [text for text in operands if text not in self._handles and not text.endswith(".T()")]
        takes_handle = len(values) < len(operands)
        is_matcher = _MATCHERS.fullmatch(last) and is_statement(node)
        asserts = takes_handle or is_matcher or any(map(sounds_asserting, names))
        # What a function of this package does can be looked up.
        if asserts and len(names) > 1:
            return weigh(names, values)
        if asserts or (sounds_checking(last) and is_statement(node)):
            return Role.CHECK
        return None


def helpers(file: SourceFile) -> Iterator[Helper]:
    """Tests lie beside the code under test, and that may panic without being a helper."""
    if not (supports_tests(file.path) or '"testing"' in file.text):
        return
    assertions = Assertions(file, panic_fails=False)
    for node in descendants(parse(file)):
        if names := _names_of(node, file):
            body = assertions.body_of(node)
            for name in names:
                yield Helper(name=assertions.scoped(name), body=body, shared=node.type != "func_literal")


def _names_of(node: SyntaxNode, file: SourceFile) -> list[str]:
    """The names by which a function is called, with a dot where they follow one."""
    if node.type in ("function_declaration", "method_declaration"):
        name = source_of(node.child_by_field_name("name"))
        if node.type == "method_declaration":
            return [f".{name}"]
        # Another package calls a function after a dot, but can call none in a _test.go file.
        if file.path.endswith("_test.go"):
            return [name]
        return [name, f".{name}"]
    if node.type != "func_literal" or node.parent.type == "argument_list":
        return []
    # `check := func(...)`, or the field of a table's row.
    variable = node.parent.prev_named_sibling
    if variable is None:
        return []
    if node.parent.type == "literal_element":
        return [f".{source_of(variable)}"]
    return [source_of(variable)]
