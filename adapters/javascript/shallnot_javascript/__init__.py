"""The reading of JavaScript and TypeScript tests, which the adapters of their runners share."""

from collections.abc import Iterator
from functools import lru_cache

lazy from shallnot.api import Case, Extractor, Identity, Replaying
lazy from shallnot.api.runners import fold
lazy from shallnot_javascript import assertions, commands, outlines, sources

SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
#: The label of a test that only a type checker can fail.
CHECKS_TYPES = "checks only types"
TAG_FORM = 'test("... [verifies {ref}]", () => { ... })'


def joined(titles: str) -> str:
    """One spelling for a test's titles, which runners join with a space, ` > ` or ` › `."""
    return fold(titles.replace(" > ", " ").replace(" › ", " "))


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
    test_files=(
        "*.{test,spec,test-d,e2e-spec}.*",
        "*.snap",
        "{jest,vitest}[.-]setup.*",
        "{setupTests,setup-tests,test-setup,test-utils,test-helpers,testUtils,testHelpers}.*",
    ),
    outline=lambda file: outlines.outline(file),
)
REPLAYING = Replaying(
    dependencies=("node_modules", ".yarn"),
    outputs=("coverage", ".turbo", ".nx"),
    # pnpm would install through the copy's links, and a daemon would stay under the guard.
    environment=lambda _: {"pnpm_config_verify_deps_before_run": "false", "NX_DAEMON": "false"},
    missing_name=(
        r" is not a (?:function|constructor)|Cannot find (?:module|package)"
        r"|Property .* does not exist|The property .* is not defined|does not provide an export"
    ),
    selection=lambda command, project: commands.selection(command, project),
)
