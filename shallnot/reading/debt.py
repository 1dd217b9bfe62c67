"""The format of shallnot-debt.yaml."""

import json
import posixpath
from collections.abc import Iterable

from attrs import asdict, field, frozen

from shallnot.files.text import decode
from shallnot.model.findings import DebtEntry
from shallnot.model.settings import DEBT_NAME, Settings
from shallnot.model.values import CHECK, check_version
from shallnot.reading.context import ReadContext
lazy from shallnot.files.structuring import structure_file

_HEADER = """\
# Known gaps, which do not block. Commit this file. `shallnot adopt` drops what is paid.
version: 1
debt:
"""


@frozen(kw_only=True)
class DebtFile:
    """shallnot-debt.yaml as written."""

    version: int = field(metadata={CHECK: check_version})
    debt: tuple[DebtEntry, ...] = ()


def debt_path(settings: Settings) -> str:
    """Beside the config. A run with no config has no debt."""
    if not settings.config:
        return ""
    return posixpath.join(posixpath.dirname(settings.config), DEBT_NAME)


def read_debt(context: ReadContext, settings: Settings) -> tuple[DebtEntry, ...]:
    path = debt_path(settings)
    if not path or not context.tree.is_file(path):
        return ()
    [debt] = context.read_each("debt", [path], _parse_debt)
    return debt


def format_debt(entries: Iterable[DebtEntry]) -> str:
    """Writes one sorted line for each entry, so that branches which pay different debts merge."""
    ordered = sorted(
        set(entries), key=lambda entry: (not entry.requirement, entry.requirement, entry.category, entry.test)
    )
    return _HEADER + "".join(map(_line, ordered))


def _parse_debt(path: str, content: bytes) -> tuple[DebtEntry, ...]:
    return structure_file(decode(content, path), path, DebtFile).debt


def _line(entry: DebtEntry) -> str:
    pairs = [f"category: {entry.category}"]
    for key, text in asdict(entry).items():
        if text and key != "category":
            # A JSON string is a YAML string too.
            pairs.append(f"{key}: {json.dumps(text, ensure_ascii=False)}")
    return f"  - {{{', '.join(pairs)}}}\n"
