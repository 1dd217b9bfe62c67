"""The Markdown reading that every format shares. Its parser and patterns load at the first call.

text -> blocks (parsing) -> the blocks that start a requirement (declaring) -> whole requirements (items)
"""

from collections.abc import Callable, Sequence

from attrs import evolve

from shallnot.api.specs.markdown.blocks import Block, Head, Part
from shallnot.model.features import Task
from shallnot.model.findings import Category
from shallnot.model.specs import Spec, SpecFile
lazy from shallnot.api.specs.markdown import declaring, items, openings, parsing, strays, tasks


def read_markdown(file: SpecFile, declare: Callable[[Sequence[Block]], Sequence[Part]] | None = None) -> Spec:
    """The requirements in a Markdown file, each with all that its item or section holds.

    `declare` pairs each block with what it starts, if anything. By default that is `declared_by_id`.
    """
    blocks = parsing.parse(file)
    faults = list(strays.conflict_markers(file, blocks))
    if declare:
        spec, _ = items.gather(declare(blocks), file.path)
        return evolve(spec, faults=(*faults, *spec.faults))

    parts = declared_by_id(blocks, file.id_pattern)
    spec, live_blocks = items.gather(parts, file.path)
    grammar = openings.Grammar(file.id_pattern)
    known = {start.id for _, start in parts if isinstance(start, Head)}
    if not known:
        faults += strays.id_in_front_matter(file, blocks, grammar)
    # A line has one fault: an error of the grammar's, or else a stray ID, or else a warning.
    errors = {fault.location for fault in spec.faults if fault.category is Category.MALFORMED_REQUIREMENT}
    found = [
        fault
        for fault in strays.stray_ids(live_blocks, known, grammar, file.path)
        if fault.location not in errors
    ]
    taken = {fault.location for fault in found}
    faults += [*found, *(fault for fault in spec.faults if fault.location not in taken)]
    return evolve(spec, faults=tuple(sorted(faults, key=lambda fault: fault.location.line or 0)))


def read_tasks(file: SpecFile) -> list[Task]:
    """The items with a checkbox in a Markdown file. It suits `SpecReader.read_tasks`."""
    return tasks.read_tasks(file)


def declared_by_id(blocks: Sequence[Block], id_pattern: str) -> list[Part]:
    """The blocks, cut where a line starts with an ID, each with the requirement or fault it starts."""
    return declaring.declare(blocks, id_pattern)
