"""shallnot's adapter for tape."""

import posixpath
import re
from collections.abc import Iterator
from typing import BinaryIO

from shallnot import api
from shallnot.api.runners import own_files, results_file, tags_in

# A test at the start of a line, so not one in a comment: its modifier, its quote and its title.
TEST = re.compile(r"""\s*test(\.skip)?\((["'])(.*?)\2""")


def extract(file: api.SourceFile) -> Iterator[api.SourceTest]:
    for number, line in enumerate(file.text.split("\n"), 1):
        if (test := TEST.match(line)) and (tags := tags_in(test[3], number)):
            mark = api.Mark.SKIPPED if test[1] else api.Mark.LIVE
            yield api.SourceTest(
                name=test[3], file=file.path, line=number, tags=tags, title=test[3], mark=mark
            )


def read(file: BinaryIO, path: str) -> api.Results:
    """tape prints each test's title as a comment, and then a line for each of its assertions."""
    text, is_whole, _ = file.read().decode(errors="replace").rpartition("\n1..")
    if not is_whole:
        raise api.NoVerdictError("was cut short; run the tests again", path)
    cases = []
    for title, lines in re.findall(r"(?m)^# (.*)((?:\n(?!# ).*)*)", text):
        outcome = api.Outcome.SKIPPED
        if "\nnot ok " in lines:
            outcome = api.Outcome.FAILED
        elif re.search(r"\nok (?!.*# SKIP)", lines):
            outcome = api.Outcome.PASSED
        cases.append(api.Case(name=title.removeprefix("SKIP "), outcome=outcome))
    return api.Results(path=path, cases=tuple(cases))


def detect(project: api.Project) -> api.RunnerSetup | None:
    commands, tests = [], []
    for manifest in own_files(project, "**/package.json"):
        if '"tape"' in (project.read_text(manifest) or ""):
            folder = posixpath.dirname(manifest) or "."
            from_root, from_folder = results_file(folder, "tape.tap")
            run = f"npx --no-install tape 'test/**/*.js' > {from_folder}"
            commands.append(api.Command(run=run, dir=folder, results=(from_root,)))
            tests.append(posixpath.normpath(f"{folder}/test"))
    return api.RunnerSetup(commands=tuple(commands), tests=tuple(tests)) if commands else None


@api.hookimpl
def shallnot_runners() -> Iterator[api.Runner]:
    extractor = api.Extractor(
        name="tape",
        suffixes=(".js",),
        signature='require("tape")',
        extract=extract,
        # A result has its test's title, and nothing that tells its file.
        identify=lambda case: [(case.name, ())],
    )
    yield api.Runner(
        name="tape", extractor=extractor, tag_form='test("[verifies {ref}]", ...)', detect=detect
    )


@api.hookimpl
def shallnot_results_readers() -> Iterator[api.ResultsReader]:
    yield api.ResultsReader(
        name="tap", suffixes=(".tap",), recognises=lambda _, head: b"TAP v" in head, read=read
    )
