"""JUnit XML, which nearly every runner can write."""

from collections.abc import Iterator

from shallnot.api import ResultsReader, hookimpl
lazy from shallnot.builtin.junit_xml import explaining, parser


@hookimpl
def shallnot_results_readers() -> Iterator[ResultsReader]:
    yield ResultsReader(
        name="junit-xml",
        suffixes=(".xml",),
        recognises=_may_be_xml,
        read=lambda file, path: parser.parse(file, path),
        start_reading=lambda file, path: parser.start_parsing(file, path),
        explain=lambda file, path: explaining.explain(file, path),
    )


def _may_be_xml(path: str, head: bytes) -> bool:
    # Past byte order marks, the NULs of UTF-16 and white space.
    return path.lower().endswith(".xml") or head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
