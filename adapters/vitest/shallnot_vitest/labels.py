"""Vitest's own tags, which its config can give the options of a test."""

import re
from pathlib import PurePosixPath

from shallnot.api import Mark, Project, SourceTest

_CONFIGS = "{vitest,vite}.config.{js,ts,mjs,mts,cjs,cts}"


def mark_of_labels(test: SourceTest, project: Project) -> Mark:
    """The results show a skip for what it is, but write an expected failure as a pass."""
    configs = [*project.glob(f"{folder}/{_CONFIGS}") for folder in PurePosixPath(test.file).parents]
    for config in configs:
        for definition in re.findall(r"\{[^{}]*\bfails:\s*true[^{}]*\}", project.read_text(config) or ""):
            name = re.search(r"""\bname:\s*["'`]([^"'`]+)""", definition)
            if name and name[1] in test.labels:
                return Mark.EXPECTED_TO_FAIL
    return Mark.LIVE
