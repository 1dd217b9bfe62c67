"""The Markdown reading that every format shares. Its parser and patterns load at the first call.

text -> blocks (parsing) -> the blocks that start a requirement (declaring) -> whole requirements (items)
"""

from collections.abc import Callable, Sequence

from shallnot.api.specs.markdown.blocks import Block, Part
from shallnot.model.specs import Spec, SpecFile
lazy from shallnot.api.specs.markdown import declaring, items, parsing


def read_markdown(file: SpecFile, declare: Callable[[Sequence[Block]], Sequence[Part]] | None = None) -> Spec:
    """The requirements in a Markdown file, each with all that its item or section holds.

    `declare` pairs each block with what it starts, if anything. By default that is `declared_by_id`.
    """
    blocks = parsing.parse(file)
    if declare:
        return items.gather(declare(blocks), file.path)
    return items.gather(declared_by_id(blocks, file.id_pattern), file.path)


def declared_by_id(blocks: Sequence[Block], id_pattern: str) -> list[Part]:
    """The blocks, cut where a line starts with an ID, each with the requirement or fault it starts."""
    return declaring.declare(blocks, id_pattern)
