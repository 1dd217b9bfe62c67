"""The reading of JavaScript and TypeScript tests, which shallnot's Jest and Vitest adapters share."""

from collections.abc import Iterator
from functools import lru_cache

from shallnot.api import Case, Extractor, Identity
from shallnot.api.runners import fold
lazy from shallnot_javascript import assertions, sources

SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
TAG_FORM = 'test("... [verifies {ref}]", () => { ... })'


def joined(titles: str) -> str:
    """One spelling for a test's titles, which Jest joins with a space and Vitest with ` > `."""
    return fold(titles.replace(" > ", " "))


def identify(case: Case) -> Iterator[Identity]:
    place = _place(case.file or case.classname)
    yield joined(case.name), place
    # Some reporters keep the groups' titles apart from the test's.
    yield joined(f"{case.classname} {case.name}"), place


@lru_cache(maxsize=64)
def _place(file: str) -> tuple[str, ...]:
    if not file.endswith(SUFFIXES):
        return ()
    # The start of the path depends on where the runner ran.
    return "", *file.replace("\\", "/").split("/")


EXTRACTOR = Extractor(
    name="javascript",
    suffixes=SUFFIXES,
    extract=lambda file: sources.extract(file),
    helpers=lambda file: assertions.helpers(file),
    identify=identify,
)
