"""shallnot's adapter for `go test`."""

import re
from collections.abc import Iterator
from functools import lru_cache

lazy from shallnot.api import Case, Extractor, Identity, Prober, ResultsReader, Runner, hookimpl
lazy from shallnot_go import assertions, commands, corrections, detection, outlines, probing, results, sources

_EVENT = re.compile(rb'(?m)^\W{0,3}\{"(?:Time|Action|ImportPath)":')


def identify(case: Case) -> Iterator[Identity]:
    """A subtest carries its parents' tags in its name, and a repeated name ends in a number."""
    name = case.name
    if "#" in name:
        name = re.sub(r"#\d\d+(?=/|$)", "", name)
    # A module's folder need not be named like the end of its import path.
    for place in (_place(case.classname), ()):
        title = name
        while title:
            yield title, place
            title = title.rpartition("/")[0]


@lru_cache(maxsize=64)
def _place(package: str) -> tuple[str, ...]:
    return tuple(package.split("/"))


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield Runner(
        name="go",
        extractor=Extractor(
            name="go",
            suffixes=(".go",),
            extract=lambda file: sources.extract(file),
            helpers=lambda file: assertions.helpers(file),
            identify=identify,
            test_files=("*_test.go", "**/{testutil,testutils,testhelper,testhelpers}/**"),
            outline=lambda file: outlines.outline(file),
        ),
        tag_form='t.Run("... [verifies {ref}]", func(t *testing.T) { ... })',
        detect=lambda project: detection.detect(project),
        correct=lambda found: corrections.correct(found),
        recognises=lambda command, _: commands.recognises(command),
        select=lambda command, tests: commands.select(command, tests),
        dry_run=lambda command: commands.dry_run(command),
        stops_early=lambda command, _: "-failfast" in command.run,
        progress=lambda file: results.progress(file),
        prober=Prober(start=lambda host: probing.GoProbe(host), blocks=True),
    )


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="go-json",
        suffixes=(".json", ".jsonl"),
        recognises=lambda _, head: bool(_EVENT.search(head)),
        read=lambda file, path: results.read(file, path),
    )
