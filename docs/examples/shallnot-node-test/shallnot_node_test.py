"""shallnot's adapter for `node --test`."""

import re
from collections.abc import Iterator

from shallnot.api import (
    Command,
    Extractor,
    Mark,
    Project,
    Runner,
    RunnerSetup,
    SourceFile,
    SourceTest,
    hookimpl,
    tags_in,
)

# A test at the start of a line, so not one in a comment: its modifier, its title, and the sign after that.
TEST = re.compile(r"""\s*(?:await )?(?:test|it)(?:\.(\w+))?\((["'])(.*?)\2\s*([,)])""")
RESULTS = ".shallnot/results/node.xml"


def extract(file: SourceFile) -> Iterator[SourceTest]:
    for number, line in enumerate(file.text.split("\n"), 1):
        if (test := TEST.match(line)) and (tags := tags_in(test[3], number)):
            modifier, _, title, sign = test.groups()
            mark = Mark.LIVE
            if sign == ")":
                # Node writes a test with no function as a pass. Only its source gives it away.
                mark = Mark.TODO
            elif modifier in ("skip", "todo"):
                mark = Mark.SKIPPED
            yield SourceTest(name=title, file=file.path, line=number, tags=tags, title=title, mark=mark)


def detect(project: Project) -> RunnerSetup | None:
    if "node --test" not in (project.read_text("package.json") or ""):
        return None
    run = f"node --test --test-reporter=junit --test-reporter-destination={RESULTS}"
    return RunnerSetup(commands=(Command(run=run, results=(RESULTS,)),), tests=("test",))


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    extractor = Extractor(
        name="node-test",
        suffixes=(".js", ".mjs", ".cjs"),
        signature="node:test",
        extract=extract,
        # A result has its test's title, and nothing that tells its file.
        identify=lambda case: [(case.name, ())],
    )
    yield Runner(
        name="node-test", extractor=extractor, tag_form='test("... [verifies {ref}]", ...)', detect=detect
    )
