"""Reads a suite as `shallnot check` would, once as it is and once without its assertions."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

from attrs import frozen

from shallnot.api import HOLE, Mark, printable
from shallnot.api.runners import fold
from shallnot.model.hollow import Hollowness
from shallnot.reading.sources import read_sources
from shallnot.testing.common import scratch_project
from tests.benchmark.hollow.language import REFERENCE, Language

_TAG = re.compile(rf"\[verifies[ _]{REFERENCE}\]")


@frozen(kw_only=True)
class Measurement:
    """Each test goes by `file › name`, and is shown with its line and why it was called hollow."""

    tests: int
    alarms: Mapping[str, str]
    #: The alarms that are not labelled as true.
    wrong: Mapping[str, str]
    #: Of the tests that raised no alarm, those that raise none without their assertions either.
    missed: Mapping[str, str]

    @property
    def stripped(self) -> int:
        return self.tests - len(self.alarms)


def measure(language: Language, folder: Path, true_alarms: Collection[str]) -> Measurement:
    paths = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    tagged = {
        path: language.tag(path, (folder / path).read_text(encoding="utf-8", errors="replace"))
        for path in filter(language.takes, paths)
    }
    before = _verdicts(tagged)
    after = _verdicts({path: language.strip(path, text) for path, text in tagged.items()})
    alarms = {test: f"line {line}: {why}" for test, (line, why) in before.items() if why}
    return Measurement(
        tests=len(before),
        alarms=alarms,
        wrong={test: why for test, why in alarms.items() if test not in true_alarms},
        missed={
            test: f"line {line}" if test in after else "lost in stripping"
            for test, (line, why) in before.items()
            if not why and not after.get(test, (0, None))[1]
        },
    )


def _verdicts(files: Mapping[str, str]) -> dict[str, tuple[int, str | None]]:
    """The line of each test that runs, and why it is hollow if it is."""
    with scratch_project(files) as workspace:
        everything = read_sources(workspace.context, list(files))
    verdicts, seen = {}, Counter()
    for sources in everything:
        hollowness = Hollowness(sources.helpers)
        for test in sources.tests if sources.extractor.exact else ():
            name = printable(fold(f"{test.file} › {_TAG.sub('', test.name).replace(HOLE, '…')}"))
            seen[name] += 1
            if test.mark in (Mark.LIVE, Mark.CONDITIONAL):
                numbered = f"{name} #{seen[name]}" if seen[name] > 1 else name
                verdicts[numbered] = test.line, hollowness.why(test)
    return verdicts
