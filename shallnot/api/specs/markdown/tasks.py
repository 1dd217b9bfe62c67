"""Task lists: the items with a checkbox."""

import re
from collections.abc import Iterator

from attrs import define, field

from shallnot.api.specs.markdown import parsing
from shallnot.api.specs.markdown.blocks import Block, BlockKind
from shallnot.model.features import Task
from shallnot.model.specs import SpecFile
from shallnot.model.text import fold

# `[-]` and `[~]` are tasks under way, and a star after the box makes one optional.
_CHECKBOX = re.compile(
    r"[\s>]*+(?:(?:[-*+]|\d{1,9}[.)])\s++)++\\?\[\s?(?P<sign>[xX✓✔✅~/-]?)\s?\\?\](?![(\[:])(?P<star>\\?\*(?!\S))?"
)
_TICKS = tuple("xX✓✔✅")
_OPTIONAL = re.compile(r"(?i)[(\[]optional(?:[)\],:]| [-–—] )|^\W*+(?:T?[\d.]++ )?optional:")


@define
class _OpenTask:
    """A task whose item has not ended yet."""

    depth: int
    done: bool
    optional: bool
    texts: list[str] = field(factory=list)


def read_tasks(file: SpecFile) -> list[Task]:
    tasks = []
    for task in list(_tasks_in(file)):
        title = fold(task.texts[0].partition("\n")[0])
        tasks.append(Task(title=title, text="\n".join(task.texts), done=task.done, optional=task.optional))
    return tasks


def _tasks_in(file: SpecFile) -> Iterator[_OpenTask]:
    lines = file.text.split("\n")
    enclosing: list[_OpenTask] = []
    in_optional_section = False
    for block in parsing.parse(file):
        while enclosing and _ends(enclosing[-1], block):
            enclosing.pop()
        if block.kind is BlockKind.HEADING:
            in_optional_section = _OPTIONAL.search(block.text) is not None
        elif block.opens and (box := _CHECKBOX.match(lines[block.line - 1])):
            is_marked = bool(box["star"] or _OPTIONAL.search(block.text.partition("\n")[0]))
            optional = is_marked or in_optional_section or any(task.optional for task in enclosing)
            enclosing.append(_OpenTask(block.depth, box["sign"] in _TICKS, optional))
            yield enclosing[-1]
        if enclosing:
            enclosing[-1].texts.append(block.text)


def _ends(task: _OpenTask, block: Block) -> bool:
    return block.depth < task.depth or 0 < block.opens <= task.depth
