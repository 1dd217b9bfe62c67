"""`shallnot retag`."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shallnot.commands.adopt import write_debt
from shallnot.commands.console import write_lines
from shallnot.commands.options import Parser, add_settings_flags, configure
from shallnot.commands.references import requirements_named
from shallnot.commands.since import configure_since
from shallnot.files.tree import DiskTree, os_errors
from shallnot.files.writing import write_atomically
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.judge.pairing import pair
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.inventory import Inventory
from shallnot.model.sources import SourceTest, Tag
from shallnot.model.tags import bare_id, ids_cited_by, references_in
from shallnot.model.text import plural
from shallnot.plugins.registry import Registry

#: By each earlier ID, the present one.
type _Moves = Mapping[str, str]


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("retag", "Rewrite the tags and the debt of requirements that have moved to another ID.")
    parser.add_argument("ids", nargs="*", metavar="OLD NEW", help="the earlier ID, and the present one")
    parser.add_argument("--moved", action="store_true", help="do so for all that have moved since --since")
    parser.add_argument("--since", default="HEAD", metavar="REF", help="for --moved (default: HEAD)")
    add_settings_flags(parser)
    flags = parser.read(arguments)
    if len(flags.ids) != (0 if flags.moved else 2):
        raise NoVerdictError("name the earlier ID and the present one, or pass --moved")
    with open_workspace(directory, Registry(), cached=not flags.no_cache) as unconfigured:
        workspace, moves, tests = _find(unconfigured, flags)
    tags_by_file = defaultdict(set)
    for test in tests:
        for tag in test.tags:
            if any(identifier in moves for identifier, _ in references_in(tag.text)):
                tags_by_file[test.file].add(tag)
    left = [*_rewrite(workspace.tree, path, tags, moves) for path, tags in sorted(tags_by_file.items())]
    entries = _move_debt(workspace.tree, workspace.inventory)
    done = sum(map(len, tags_by_file.values())) - len(left)
    lines = [f"{old} is now {new}" for old, new in moves.items()]
    write_lines([*lines, f"Rewrote {plural(done, 'tag')} and {plural(entries, 'item')} of debt.", *left])
    return int(bool(left))


def _find(workspace: Workspace, flags: argparse.Namespace) -> tuple[Workspace, _Moves, list[SourceTest]]:
    if flags.moved:
        since = configure_since(workspace, flags)
        baseline, inventory = since.comparison.baseline, since.workspace.inventory
        pairs = pair(baseline.requirements, inventory.requirements)
        moves = {old.id: new.id for old, new in pairs if old and new and old.id != new.id}
        return since.workspace, moves, _left_behind(baseline, inventory)
    workspace = configure(workspace, flags)
    old, new = flags.ids
    found = requirements_named([new], workspace.inventory)
    if len(found) > 1:
        raise NoVerdictError(f"{new} names {len(found)} requirements; name one")
    return workspace, {old.partition("~")[0]: found[0].id}, list(workspace.inventory.tests)


def _left_behind(baseline: Baseline, inventory: Inventory) -> list[SourceTest]:
    """A test that is new, or whose tags were edited, already goes by the present IDs."""
    earlier = {(bare_id(test), *ids_cited_by(test)) for test in baseline.tests}
    return [test for test in inventory.tests if (bare_id(test), *ids_cited_by(test)) in earlier]


def _rewrite(tree: DiskTree, path: str, tags: Iterable[Tag], moves: _Moves) -> Iterator[str]:
    """Changes no other byte. Gives a line for each tag that it could not find as it is written."""
    with os_errors(path), open(tree.on_disk(path), "rb") as file:
        content = file.read()
    starts = [0, *(ending.end() for ending in re.finditer(rb"\r\n?|\n", content)), len(content)]
    ids = b"|".join(re.escape(old.encode()) for old in moves)
    reference = re.compile(rb"(?<![^\s,_])(%b)(?=~)" % ids)
    replacements: set[tuple[int, int]] = set()
    for tag in sorted(tags, key=lambda tag: tag.line):
        spans = _spans_of(tag, content, starts)
        replacements.update(spans)
        if not spans:
            yield f"{path}:{tag.line}: change the tag {tag.text} by hand, as it is not written in one piece"
    for start, end in sorted(replacements, reverse=True):
        moved = reference.sub(lambda found: moves[found[1].decode()].encode(), content[start:end])
        content = content[:start] + moved + content[end:]
    if replacements:
        with os_errors(path, "written"):
            write_atomically(tree.on_disk(path), content)


def _spans_of(tag: Tag, content: bytes, starts: Sequence[int]) -> list[tuple[int, int]]:
    """Where the tag's text stands: in brackets or quotes on its line, or else in a constant named there."""
    text = re.escape(tag.text.encode())
    first, last = (starts[min(index, len(starts) - 1)] for index in (tag.line - 1, tag.line))
    in_brackets = re.compile(rb"\[verifies[\s_]+(%b)\]" % text)
    as_argument = re.compile(rb"""(?:^|[(,])\s*["'`](%b)["'`]""" % text)
    line = content[first:last]
    if found := list(in_brackets.finditer(line)) or list(as_argument.finditer(line))[:1]:
        return [(first + each.start(1), first + each.end(1)) for each in found]
    for name in set(re.findall(rb"[A-Za-z_]\w*", line)):
        constant = rb"""\b%b\b[^=\n]*=\s*["'`](?:[^"'`\n]*\[verifies )?(%b)["'`\]]""" % (name, text)
        if definition := re.search(constant, content):
            return [definition.span(1)]
    return []


def _move_debt(tree: DiskTree, inventory: Inventory) -> int:
    """An entry follows its text by itself, and is void if that changed. This writes its present ID down."""
    debt = set(inventory.debt)
    moved = debt.difference(inventory.debt_as_written)
    if moved:
        write_debt(tree, inventory, debt)
    return len(moved)
