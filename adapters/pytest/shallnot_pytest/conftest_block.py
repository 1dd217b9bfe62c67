"""Writes the plugin `pytest_shallnot` into a conftest.py, for environments that have no shallnot."""

import ast
import re
from importlib.util import find_spec
from pathlib import Path

from shallnot.api import Edit, NoVerdictError

BEGIN, _END = "# shallnot:begin", "# shallnot:end"
_HEADING = f"{BEGIN} (carries `verifies` markers into JUnit XML; `shallnot init` rewrites it)"


def carrier_edit(path: str) -> Edit:
    return Edit(path=path, purpose="the `verifies` marker", apply=lambda text: _with_plugin(text or "", path))


def _with_plugin(text: str, path: str) -> str:
    signs = list(re.finditer(rf"^(?:({BEGIN})|{_END})\b.*", text, re.MULTILINE))
    if not signs:
        before = text
        if before and not before.endswith("\n"):
            before += "\n"
        if before.strip():
            before += "\n\n"
        return f"{before}{_block(before)}\n"
    if [bool(sign[1]) for sign in signs] != [True, False]:
        cause = f"must hold one `{BEGIN}` line and then one `{_END}` line; mend or delete that block"
        raise NoVerdictError(cause, path, text.count("\n", 0, signs[-1].start()) + 1)
    before, after = text[: signs[0].start()], text[signs[1].end() :]
    # The project's formatter may have laid the block out its own way.
    if _meaning(text[signs[0].start() : signs[1].end()]) == _meaning(_block(before)):
        return text
    return f"{before}{_block(before)}{after}"


def _block(before: str) -> str:
    # Read, not imported: shallnot's own environment need not have pytest.
    spec = find_spec("pytest_shallnot")
    source = Path(str(spec and spec.origin)).read_text(encoding="utf-8")
    code = source[source.index("\nimport ") :]
    if before.strip():
        code = re.sub(r"(?m)^import .*", r"\g<0>  # noqa: E402", code)
    return f"{_HEADING}{code}\n\n{_END}"


def _meaning(block: str) -> list[str] | None:
    """The block's definitions. Its imports are left out, as a linter may merge them with the file's own."""
    try:
        return [ast.dump(node) for node in ast.parse(block).body if not isinstance(node, ast.Import)]
    except SyntaxError, ValueError:
        return None
