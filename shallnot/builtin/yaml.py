"""YAML specs: a `requirements` list of mappings."""

import re
import unicodedata
from collections.abc import Iterator

from attrs import frozen

from shallnot.api import Location, Requirement, Spec, SpecFault, SpecFile, SpecReader, Status, hookimpl
lazy from shallnot.api.specs import ShapeError, YamlDocument, fold, load_yaml, structure

_KEY = "requirements"
_HAS_KEY = re.compile(rf"""(?m)(?:^|[{{,?])[^\S\n]*["']?{_KEY}["']?\s*:""")


@frozen(kw_only=True)
class Item:
    """One requirement as written."""

    id: str
    revision: int = 1
    title: str = ""
    statement: str
    status: Status = Status.ACTIVE
    justification: str = ""


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(name="yaml", suffixes=(".yaml", ".yml"), read=_read)


def _read(file: SpecFile) -> Spec:
    if not (file.named or (_KEY in file.text and _HAS_KEY.search(file.text))):
        # A template or another tool's file may lie among the specs, and need not be valid YAML.
        return Spec()
    documents = load_yaml(unicodedata.normalize("NFC", file.text), file.path)
    found = [*_read_document(document, file) for document in documents]
    return Spec(
        requirements=tuple(entry for entry in found if isinstance(entry, Requirement)),
        faults=tuple(entry for entry in found if isinstance(entry, SpecFault)),
    )


def _read_document(document: YamlDocument, file: SpecFile) -> Iterator[Requirement | SpecFault]:
    def fault(message: str, line: int) -> SpecFault:
        return SpecFault(message=message, location=Location(file=file.path, line=line))

    data = document.data
    if not isinstance(data, dict) or _KEY not in data:
        if file.named and data is not None:
            yield fault(f"this document has no `{_KEY}` list", document.line(()))
        return
    for path, line in document.repeated:
        if path == (_KEY,):
            yield fault(f"the key {_KEY} is repeated; join the two lists", line)
    items = data[_KEY]
    if items is None:
        return
    if not isinstance(items, list):
        yield fault(f"`{_KEY}` must be a list, with `- id: ...` for each", document.line((_KEY,)))
        return
    yield from _read_items(items, document, file)


def _read_items(
    items: list[object], document: YamlDocument, file: SpecFile
) -> Iterator[Requirement | SpecFault]:
    repeated = {path[1]: path[-1] for path, _ in document.repeated if path[0] == _KEY and len(path) > 1}
    for index, item in enumerate(items):
        location = Location(file=file.path, line=document.line((_KEY, index)))
        try:
            if index in repeated:
                raise ShapeError([((), f"the key {repeated[index]} is repeated")])
            yield _requirement(structure(item, Item), location, file.id_pattern)
        except ShapeError as error:
            causes = "; ".join(message for _, message in error.faults)
            yield SpecFault(message=f"this requirement cannot be read: {causes}", location=location)


def _requirement(item: Item, location: Location, id_pattern: str) -> Requirement:
    identifier = item.id.strip()
    if "~" in identifier:
        raise ShapeError([((), f"{identifier!r} is no ID; the revision goes in `revision`")])
    if not re.fullmatch(id_pattern, identifier):
        raise ShapeError([((), f"{identifier!r} is no ID; it must match `id_pattern`")])
    if not item.statement.strip():
        raise ShapeError([((), "the statement is empty")])
    return Requirement(
        id=identifier,
        revision=item.revision,
        title=fold(item.title),
        statement=fold(item.statement),
        status=item.status,
        justification=fold(item.justification),
        location=location,
    )
