"""YAML data into records with cattrs, listing every fault at once."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import attrs
lazy from cattrs import Converter
lazy from cattrs.cols import is_mapping, is_sequence, list_structure_factory, mapping_structure_factory
lazy from cattrs.errors import ClassValidationError, ForbiddenExtraKeysError, IterableValidationError
lazy from cattrs.gen import make_dict_structure_fn, override

from shallnot.files.yaml import YamlPath, load_yaml
from shallnot.model import values
from shallnot.model.base import NoVerdictError
from shallnot.model.go_tool import instead_of
from shallnot.model.text import did_you_mean

type _Hook = Callable[[object, Any], Any]


class ShapeError(Exception):
    """Data that does not fit its record. `faults` has the path and the message of each fault."""

    def __init__(self, faults: list[tuple[YamlPath, str]]) -> None:
        self.faults = faults


def structure[Record](data: object, kind: type[Record]) -> Record:
    """Makes an attrs record from the data of a `YamlDocument`, or raises `ShapeError`.

    A key with no value counts as absent. A record with a `shorthand` class attribute may be written as just
    the value of that field.
    """
    try:
        return _converter().structure(data, kind)
    except Exception as error:
        raise ShapeError(list(_faults(error, ()))) from None


def structure_file[Record](text: str, file: str, kind: type[Record]) -> Record:
    """Makes the record that a whole YAML file holds, or raises `NoVerdictError` with every fault."""
    documents = [document for document in load_yaml(text, file) if document.data is not None]
    if not documents:
        raise NoVerdictError("is empty; it needs `version: 1`", file, 1)
    if len(documents) > 1:
        raise NoVerdictError("holds more than one YAML document", file, documents[1].line(()))
    document = documents[0]
    faults = [(line, f"the key {path[-1]} is repeated") for path, line in document.repeated]
    try:
        record = structure(document.data, kind)
    except ShapeError as error:
        faults += [(document.line(path), message) for path, message in error.faults]
    if faults:
        raise NoVerdictError("\n".join(f"{file}:{line}: {message}" for line, message in sorted(faults)))
    return record


@functools.cache
def _converter() -> Converter:
    converter = Converter(forbid_extra_keys=True)
    converter.register_structure_hook(str, _text_or_member)
    converter.register_structure_hook(int, lambda value, _: values.as_whole_number(value))
    converter.register_structure_hook(float, lambda value, _: values.as_seconds(value))
    converter.register_structure_hook(bool, lambda value, _: values.as_boolean(value))
    converter.register_structure_hook_factory(is_sequence, _sequence_hook)
    converter.register_structure_hook_factory(is_mapping, _mapping_hook)
    converter.register_structure_hook_factory(attrs.has, _record_hook)
    return converter


def _text_or_member(value: object, kind: Any) -> Any:
    """The hook for `str` gets the enums too, as they are all its subclasses."""
    if kind is str:
        return values.as_text(value)
    return values.as_member(value, kind)


def _sequence_hook(kind: Any, converter: Converter) -> _Hook:
    structure_items = list_structure_factory(kind, converter)

    def hook(value: object, _: Any) -> Any:
        if not isinstance(value, list):
            value = [value]
        return tuple(structure_items(value, kind))

    return hook


def _mapping_hook(kind: Any, converter: Converter) -> _Hook:
    structure_entries = mapping_structure_factory(kind, converter)
    return lambda value, _: structure_entries(_as_mapping(value), kind)


def _record_hook(kind: Any, converter: Converter) -> _Hook:
    known = attrs.fields_dict(kind)
    overrides: dict[str, Any] = {}
    for name, field in known.items():
        if check := field.metadata.get(values.CHECK):
            overrides[name] = override(struct_hook=_checking_hook(check, converter))
    structure_fields = make_dict_structure_fn(kind, converter, **overrides)

    def hook(value: object, _: Any) -> Any:
        if isinstance(value, str) and hasattr(kind, "shorthand"):
            value = {kind.shorthand: value}
        given = {
            key: item for key, item in _as_mapping(value).items() if item is not None or key not in known
        }
        return structure_fields(given, kind)

    return hook


def _checking_hook(check: values.Check, converter: Converter) -> _Hook:
    def hook(value: object, kind: Any) -> Any:
        structured = converter.structure(value, kind)
        check(structured)
        return structured

    return hook


def _faults(error: BaseException, path: YamlPath) -> Iterator[tuple[YamlPath, str]]:
    if isinstance(error, ClassValidationError | IterableValidationError):
        noted, others = error.group_exceptions()
        for inner, note in noted:
            step = note.name if hasattr(note, "name") else note.index
            yield from _faults(inner, (*path, step))
        for inner in others:
            yield from _faults(inner, path)
    elif isinstance(error, ForbiddenExtraKeysError):
        known = attrs.fields_dict(error.cl)
        for key in sorted(error.extra_fields):
            hint = instead_of(key) or did_you_mean(key, list(known)) or f"; the keys are {', '.join(known)}"
            yield (*path, key), f"unknown key {key}{hint}"
    elif isinstance(error, KeyError):
        yield path, f"the key {path[-1]} is missing"
    elif where := ".".join(part for part in path if isinstance(part, str)):
        yield path, f"{where}: {error}"
    else:
        yield path, str(error)


def _as_mapping(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError("expected `key: value` lines")
    return value
