"""Finds the spec files, gives each to its reader, and joins what they declare."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from attrs import evolve

from shallnot.files.paths import ProjectView, files_of
from shallnot.files.text import decode
from shallnot.model.base import Location, NoVerdictError
from shallnot.model.findings import Category
from shallnot.model.settings import DEFAULT_ID_PATTERN
from shallnot.model.specs import Claim, Spec, SpecFault, SpecFile, SpecReader
from shallnot.reading.context import ReadContext


def find_specs(context: ReadContext, pattern: str) -> dict[str, SpecReader]:
    """The spec files that one pattern names, each with its format."""
    found = {}
    for path in files_of(context.tree, pattern):
        if reader := format_of(context, path):
            found[path] = reader
        elif path == pattern:
            suffixes = ", ".join(*reader.suffixes for reader in context.plugins.spec_readers)
            cause = (
                f"is no spec: specs end in {suffixes}, and in another tool's layout only its spec files count"
            )
            raise NoVerdictError(cause, path)
    return found


def format_of(context: ReadContext, path: str) -> SpecReader | None:
    """The reader of the layout that claims the path, or else the one for its suffix."""
    readers = context.plugins.spec_readers
    absolute = PurePosixPath(context.tree.absolute(path))
    project = ProjectView(context.tree)
    is_in_layout = False
    takers = []
    for reader in readers:
        if reader.claim and (claim := reader.claim(absolute, project)):
            is_in_layout = True
            if claim is Claim.SPEC:
                takers.append(reader)
    if not is_in_layout:
        takers = [reader for reader in readers if path.lower().endswith(reader.suffixes)]
    if len(takers) > 1:
        names = " and ".join(reader.name for reader in takers)
        raise NoVerdictError(f"both {names} would read it; keep one of them in `plugins`", path)
    return next(iter(takers), None)


def is_plan(context: ReadContext, path: str) -> bool:
    """Whether a layout says that the file serves only to plan."""
    absolute = PurePosixPath(context.tree.absolute(path))
    project = ProjectView(context.tree)
    return any(
        reader.claim and reader.claim(absolute, project) is Claim.PLAN
        for reader in context.plugins.spec_readers
    )


def read_specs(
    context: ReadContext, files: dict[str, SpecReader], named: Collection[str], id_pattern: str
) -> dict[SpecReader, list[Spec]]:
    """What the files declare: one `Spec` for each, or one for all those of a format that combines them."""
    by_format: dict[SpecReader, list[str]] = defaultdict(list)
    for path, reader in files.items():
        by_format[reader].append(path)
    specs = {}
    for reader, paths in by_format.items():
        specs[reader] = _read_format(context, reader, paths, set(paths).intersection(named), id_pattern)
        if reader.combine:
            specs[reader] = [reader.combine(specs[reader])]
    return specs


def spec_file(
    context: ReadContext,
    path: str,
    content: bytes,
    id_pattern: str = DEFAULT_ID_PATTERN,
    *,
    named: bool = False,
) -> SpecFile:
    place = PurePosixPath(context.tree.absolute(path))
    return SpecFile(path=path, place=place, text=decode(content, path), id_pattern=id_pattern, named=named)


def _read_format(
    context: ReadContext, reader: SpecReader, paths: list[str], named: Collection[str], id_pattern: str
) -> list[Spec]:
    def read(path: str, content: bytes) -> Spec:
        spec = reader.read(spec_file(context, path, content, id_pattern, named=path in named))
        if path in named and spec == Spec(backgrounds=spec.backgrounds, superseded=spec.superseded):
            return evolve(spec, faults=(_declares_nothing(path),))
        return spec

    return context.read_each(f"specs-{reader.name}", paths, read, f"{id_pattern} {sorted(named)}")


def _declares_nothing(path: str) -> SpecFault:
    message = "this file is named as a spec but declares nothing; start a line with an ID and a colon"
    return SpecFault(message=message, location=Location(file=path), category=Category.UNREAD_REQUIREMENT)
