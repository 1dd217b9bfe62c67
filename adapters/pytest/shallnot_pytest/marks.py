"""What decorators and `pytestmark` say about a test: its tags, and whether it runs."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from shallnot.api import HOLE, Mark, Tag
from shallnot.api.runners import has_dynamic_tag, least_alive, tags_in

_MOST_INDIRECTIONS = 10
_OUTRIGHT = {"skip": Mark.SKIPPED, "expectedFailure": Mark.EXPECTED_TO_FAIL}
_ON_A_CONDITION = {
    **dict.fromkeys(("skipif", "skipIf", "skipUnless"), Mark.SKIPPED),
    "xfail": Mark.EXPECTED_TO_FAIL,
}

#: What each name was last assigned, at the top of the module or the class.
Names = Mapping[str, ast.expr]


class Marks:
    """Gathers the marks that apply to a test or a group of them."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.tags: list[Tag] = []
        self.dynamic = False
        self.mark = Mark.LIVE
        #: The marks of each tagged `pytest.param`, which are that parameter's alone.
        self.parameters: list[Marks] = []

    def inherited(self) -> Marks:
        """Makes a copy for something that stands inside, and may add marks of its own."""
        inner = Marks(self.names)
        inner.tags += self.tags
        inner.dynamic = self.dynamic
        inner.mark = self.mark
        inner.parameters += self.parameters
        return inner

    def add(self, node: ast.expr, depth: int = 0) -> None:
        """Takes in a decorator, a mark or a list of marks."""
        if depth > _MOST_INDIRECTIONS:
            return
        if isinstance(node, ast.List | ast.Tuple):
            for element in node.elts:
                self.add(element, depth + 1)
        elif isinstance(node, ast.Call):
            self._add_call(node, node.lineno)
        elif isinstance(target := self.resolve(node), ast.Call | ast.List | ast.Tuple):
            self.add(target, depth + 1)
        else:
            self._add_call(ast.Call(target, [], []), node.lineno)

    def _add_call(self, call: ast.Call, line: int) -> None:
        name = last_name(self.resolve(call.func))
        if name == "verifies":
            self.add_references(call.args, line)
        elif name == "parametrize":
            self._add_parameters(call)
        else:
            self.lower(self._mark_of(name, call))

    def add_references(self, arguments: list[ast.expr], line: int) -> None:
        for argument in arguments or [ast.Constant("")]:
            value = self.resolve(argument)
            if isinstance(value, ast.Constant):
                self.tags.append(Tag(text=str(value.value), line=getattr(argument, "lineno", line)))
            else:
                self.dynamic = True

    def lower(self, mark: Mark) -> None:
        self.mark = least_alive(self.mark, mark)

    def resolve(self, node: ast.expr) -> ast.expr:
        """What a name stands for, as far as plain assignments in this file tell."""
        for _ in range(_MOST_INDIRECTIONS):
            if not (isinstance(node, ast.Name) and node.id in self.names):
                break
            node = self.names[node.id]
        return node

    def _mark_of(self, name: str, call: ast.Call) -> Mark:
        if name in _OUTRIGHT:
            return _OUTRIGHT[name]
        if name not in _ON_A_CONDITION:
            return Mark.LIVE
        given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "condition")]
        if not given:
            return _ON_A_CONDITION[name]
        condition = self.resolve(given[0])
        # pytest evaluates a condition that is text.
        if not isinstance(condition, ast.Constant) or isinstance(condition.value, str):
            return Mark.CONDITIONAL
        if bool(condition.value) == (name == "skipUnless"):
            return Mark.LIVE
        return _ON_A_CONDITION[name]

    def _add_parameters(self, call: ast.Call) -> None:
        keywords = {keyword.arg: self.resolve(keyword.value) for keyword in call.keywords}
        values = keywords.get("argvalues")
        if len(call.args) > 1:
            values = self.resolve(call.args[1])
        if values:
            for node in ast.walk(values):
                if isinstance(node, ast.Call) and last_name(node.func) == "param":
                    self._add_parameter({keyword.arg: keyword.value for keyword in node.keywords})
        for node in _elements(keywords.get("ids")):
            self._add_parameter({"id": node})

    def _add_parameter(self, keywords: Mapping[str | None, ast.expr]) -> None:
        marks = Marks(self.names)
        if "marks" in keywords:
            marks.add(keywords["marks"])
        if "id" in keywords:
            title = "".join(_literal_parts(self.resolve(keywords["id"])))
            marks.tags += tags_in(title, keywords["id"].lineno)
            marks.dynamic |= has_dynamic_tag(title)
        if marks.tags or marks.dynamic:
            self.parameters.append(marks)


def last_name(node: ast.expr) -> str:
    """`c` for `a.b.c`, and for `a.b.c.with_args`."""
    if isinstance(node, ast.Name):
        return node.id
    if not isinstance(node, ast.Attribute):
        return ""
    if node.attr == "with_args":
        return last_name(node.value)
    return node.attr


def called_name(node: ast.expr) -> str:
    """The last name of a decorator or an exception, whether or not it has arguments."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return last_name(node)


def _elements(node: ast.expr | None) -> Iterable[ast.expr]:
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        return [node.elt]
    if isinstance(node, ast.List | ast.Tuple):
        return node.elts
    return ()


def _literal_parts(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.JoinedStr):
        for part in node.values:
            yield from _literal_parts(part)
    elif isinstance(node, ast.Constant):
        yield str(node.value)
    else:
        yield HOLE
