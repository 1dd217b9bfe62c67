"""What Vitest's config makes of a test: the options of its tags, and whether its types are checked."""

import re
from pathlib import PurePosixPath

from shallnot.api import Mark, Project, SourceTest, evolve
from shallnot.api.runners import least_alive
from shallnot_javascript import CHECKS_TYPES

_CONFIGS = "{vitest,vite}.config.{js,ts,mjs,mts,cjs,cts}"
# By default, only files such as `a.test-d.ts` are checked.
_CHECKS_OTHER_FILES = re.compile(r"\btypecheck:\s*\{[^{}]*\binclude:")
_CHECKS_TYPES = re.compile(r"\btypecheck:\s*\{[^{}]*\benabled:\s*true|vitest\b.* --typecheck")


def apply_labels(test: SourceTest, project: Project) -> SourceTest:
    folders = PurePosixPath(test.file).parents
    paths = [*project.glob(f"{folder}/{{{_CONFIGS},package.json}}") for folder in folders]
    settings = "\n".join(project.read_text(path) or "" for path in paths)
    if (
        CHECKS_TYPES in test.labels
        and _CHECKS_TYPES.search(settings)
        and _CHECKS_OTHER_FILES.search(settings)
    ):
        test = evolve(test, body=None)
    # The results show a skip for what it is, but write an expected failure as a pass.
    for definition in re.findall(r"\{[^{}]*\bfails:\s*true[^{}]*\}", settings):
        name = re.search(r"""\bname:\s*["'`]([^"'`]+)""", definition)
        if name and name[1] in test.labels:
            return evolve(test, mark=least_alive(test.mark, Mark.EXPECTED_TO_FAIL))
    return test
