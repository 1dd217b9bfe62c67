"""What a test's source shows of its contact with the product, beside the functions that it runs."""

import os
import re
from pathlib import Path

from shallnot.api.runners import Subject

# The forms in which an outline gives one imported name.
_IMPORT = re.compile(
    r"""(?m)^import .*?([\w$]+) from (\S+)$|^\{?(?:[\w$]+: )?([\w$]+)\}? = require\(["']([^"']+)"""
)
_ANY_MODULE = re.compile(
    r"""(?m)^import .* from (\S+)$|\b(?:require|import|importActual|requireActual)\b\W*["'`]([^"'`]+)"""
)
_MOCKED_MODULE = re.compile(r"""\b(?:jest|vi)\.(?:mock|doMock)\((?:import\()?["']([^"']+)""")
_REPLACED = re.compile(
    r"""\bspyOn\(([\w$]+), ["']([\w$]+)["']\)\s*\.mock(?:Ret|Res|Rej|Impl)"""
    r"""|\b([\w$]+)\.([\w$]+) = (?:jest|vi)\.fn\("""
)
_LOOKS_AROUND = re.compile(
    r"\b(?:fs|child_process|worker_threads|execa|glob|globby|fetch|__dirname|import\.meta|require\.resolve)\b"
)
_OF_NODE = re.compile(r"node:|(?:assert|path|util|os|url|crypto|events|stream|buffer)(?:/|$)")


def has_other_contact(subject: Subject, root: str) -> bool:
    """Any module of the project counts, since a helper may hand on the product's data."""
    if _LOOKS_AROUND.search(subject.basis):
        return True
    return any(_is_own("".join(groups), subject, root) for groups in _ANY_MODULE.findall(subject.basis))


def mocked_call(subject: Subject, root: str, *, reached_any: bool) -> str:
    """A function of the project that is mocked, and that the test calls for the value that it checks."""
    imported = {
        name or required: module or other for name, module, required, other in _IMPORT.findall(subject.basis)
    }
    own = {name: module for name, module in imported.items() if _is_own(module, subject, root)}
    mocked_modules = set(map(_without_suffix, _MOCKED_MODULE.findall(subject.basis)))
    callees = [
        rf"{re.escape(name)}(?:\.[\w$]+)?"
        for name, module in own.items()
        if _without_suffix(module) in mocked_modules
    ]
    for holder, name, other_holder, other_name in _REPLACED.findall(subject.basis):
        if (holder or other_holder) in own:
            callees.append(re.escape(f"{holder or other_holder}.{name or other_name}"))
    # Where real code runs too, a test may call a mock just to prepare it, or to see what was done to it.
    lead = r"\bexpect\(\s*(?:await )?" if reached_any else r"(?<![\w$.])"
    for callee in callees:
        if call := re.search(rf"{lead}({callee})\((?![^()]*\)\s*\.)", subject.text):
            return call[1]
    return ""


def _without_suffix(module: str) -> str:
    return re.sub(r"\.[cm]?[jt]sx?$", "", module)


def _is_own(module: str, subject: Subject, root: str) -> bool:
    """What is not installed is the project's, under a path or an alias."""
    if module.startswith("."):
        return True
    if _OF_NODE.match(module):
        return False
    package = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
    for folder in Path(root, subject.test.file).parents:
        installed = folder / "node_modules" / package
        if installed.exists():
            # A package of the workspace is linked from there.
            return "node_modules" not in Path(os.path.realpath(installed)).parts
    return True
