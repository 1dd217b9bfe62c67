"""What decorators and `pytestmark` say about a test: its tags, and whether it runs."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from shallnot.api import HOLE, Mark, Tag
from shallnot.api.runners import has_dynamic_tag, least_alive, tags_in

_MOST_INDIRECTIONS = 10

#: What each name was last assigned, at the top of the module or the class.
Names = Mapping[str, ast.expr]


class Marks:
    """Gathers the marks that apply to a test or a group of them."""

    def __init__(self, names: Names, inherited: Marks | None = None) -> None:
        self.names = names
        self.tags: list[Tag] = list(inherited.tags) if inherited else []
        self.dynamic: bool = inherited.dynamic if inherited else False
        self.mark: Mark = inherited.mark if inherited else Mark.LIVE
        #: The marks of each tagged `pytest.param`, which are that parameter's alone.
        self.parameters: list[Marks] = list(inherited.parameters) if inherited else []

    def add(self, node: ast.expr, depth: int = 0) -> None:
        """Takes in a decorator, a mark or a list of marks."""
        if depth > _MOST_INDIRECTIONS:
            return
        if isinstance(node, ast.List | ast.Tuple):
            for element in node.elts:
                self.add(element, depth + 1)
            return
        call = node if isinstance(node, ast.Call) else None
        target = self.resolve(call.func if call else node)
        if call is None and isinstance(target, ast.Call | ast.List | ast.Tuple):
            self.add(target, depth + 1)
        elif (name := last_name(target)) == "verifies":
            self.add_references(call.args if call else [], node.lineno)
        elif name == "parametrize" and call:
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

    def _mark_of(self, name: str, call: ast.Call | None) -> Mark:
        if name in ("skip", "expectedFailure"):
            return Mark.SKIPPED if name == "skip" else Mark.EXPECTED_TO_FAIL
        if name not in ("skipif", "skipIf", "skipUnless", "xfail"):
            return Mark.LIVE
        given = (
            [*call.args, *(each.value for each in call.keywords if each.arg == "condition")] if call else []
        )
        condition = self.resolve(given[0]) if given else ast.Constant(True)
        # pytest evaluates a condition that is text.
        if not isinstance(condition, ast.Constant) or isinstance(condition.value, str):
            return Mark.CONDITIONAL
        if bool(condition.value) == (name == "skipUnless"):
            return Mark.LIVE
        return Mark.EXPECTED_TO_FAIL if name == "xfail" else Mark.SKIPPED

    def _add_parameters(self, call: ast.Call) -> None:
        keywords = {each.arg: self.resolve(each.value) for each in call.keywords}
        values = self.resolve(call.args[1]) if len(call.args) > 1 else keywords.get("argvalues")
        for node in ast.walk(values) if values else ():
            if isinstance(node, ast.Call) and last_name(node.func) == "param":
                self._add_parameter({each.arg: each.value for each in node.keywords})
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
    if isinstance(node, ast.Attribute):
        return last_name(node.value) if node.attr == "with_args" else node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _elements(node: ast.expr | None) -> Iterable[ast.expr]:
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        return [node.elt]
    return node.elts if isinstance(node, ast.List | ast.Tuple) else ()


def _literal_parts(node: ast.expr) -> Iterator[str]:
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        yield str(part.value) if isinstance(part, ast.Constant) else HOLE
