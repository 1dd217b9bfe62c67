"""What the benchmark needs to know about a language."""

import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from attrs import frozen

#: What every test is made to cite.
REFERENCE = "REQ-1~1"


@frozen(kw_only=True)
class PublicSuite:
    """The tests in one release of a registry package."""

    name: str
    version: str
    #: The analysis was never tuned on it.
    held_out: bool = False


@frozen(kw_only=True)
class Language:
    suites: tuple[PublicSuite, ...]
    #: Fills an empty folder with the suite's files, through its registry's own client.
    fetch: Callable[[PublicSuite, Path], None]
    #: Whether a file, by its path in that folder, belongs to the tests or their helpers.
    takes: Callable[[str], bool]
    #: Given a file's path and text, the text with every test citing `REFERENCE`.
    tag: Callable[[str, str], str]
    #: Given a file's path and tagged text, the text without its assertions, those of helpers included.
    #: It keeps the code under test, and shares no rule with the adapter.
    strip: Callable[[str, str], str]


def fetched(language: Language, suite: PublicSuite) -> Path:
    """The suite's folder in the user's cache. A download that broke off is begun again."""
    name = f"{suite.name}-{suite.version}".replace("/", "_").replace(":", "_")
    folder = platformdirs.user_cache_path("shallnot-benchmark", appauthor=False) / name
    if not folder.exists():
        draft = folder.with_name(f"{name}.partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        language.fetch(suite, draft)
        draft.rename(folder)
    return folder
