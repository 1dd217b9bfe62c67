"""The format of shallnot-debt.yaml."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
lazy import json

from attrs import asdict, field, frozen

from shallnot.files.text import decode
from shallnot.model.findings import DebtEntry
from shallnot.model.settings import DEBT_NAME, Settings
from shallnot.model.values import CHECK
from shallnot.reading.context import ReadContext
lazy from shallnot.files.structuring import structure_file

_VERSION = 2
_HEADER = f"""\
# Known gaps, which do not block. Commit this file. `shallnot adopt` drops what is paid.
# Leave the empty lines as they are: they let git merge branches that pay neighbouring entries.
version: {_VERSION}
debt:
"""


def _check_version(version: int) -> None:
    if not 1 <= version <= _VERSION:
        raise ValueError(f"{version} is not a format that this release reads; upgrade shallnot")


@frozen(kw_only=True)
class DebtFile:
    """shallnot-debt.yaml as written."""

    version: int = field(metadata={CHECK: _check_version})
    debt: tuple[DebtEntry, ...] = ()


def debt_path(settings: Settings) -> str:
    """Beside the config. A run with no config has no debt."""
    if not settings.config:
        return ""
    return posixpath.join(posixpath.dirname(settings.config), DEBT_NAME)


def read_debt(context: ReadContext, settings: Settings) -> DebtFile:
    path = debt_path(settings)
    if not path or not context.tree.is_file(path):
        return DebtFile(version=_VERSION)
    [(version, debt)] = context.read_each("debt", [path], _parse_debt)
    return DebtFile(version=version, debt=debt)


def format_debt(entries: Iterable[DebtEntry]) -> str:
    ordered = sorted(
        set(entries), key=lambda entry: (not entry.requirement, entry.requirement, entry.category, entry.test)
    )
    return _HEADER + "\n".join(map(_line, ordered))


def updated_debt(text: str, written: Mapping[DebtEntry, DebtEntry], entries: Collection[DebtEntry]) -> str:
    """The file with just these entries. `written` gives what each entry in `text` stands for now.

    Git merges two edits only if a line that neither touched lies between them, so the empty lines stay.
    """
    by_line = {_line(entry): present for entry, present in written.items()}
    lines = text.splitlines(keepends=True)
    is_in_our_layout = f"version: {_VERSION}\n" in lines and by_line.keys() <= set(lines)
    if not (entries and is_in_our_layout and set(entries) <= set(written.values())):
        return format_debt(entries)
    kept = []
    for line in lines:
        if line not in by_line:
            kept.append(line)
        elif by_line[line] in entries:
            kept.append(_line(by_line[line]))
    return "".join(kept)


def _parse_debt(path: str, content: bytes) -> tuple[int, tuple[DebtEntry, ...]]:
    file = structure_file(decode(content, path), path, DebtFile)
    return file.version, file.debt


def _line(entry: DebtEntry) -> str:
    pairs = [f"category: {entry.category}"]
    for key, value in asdict(entry).items():
        if value and key != "category":
            # A JSON value is a YAML value too.
            pairs.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    return f"  - {{{', '.join(pairs)}}}\n"
