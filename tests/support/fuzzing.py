"""Every reader with a sound input, and damaged copies of it. `python -m tests.support.fuzzing 60` fuzzes."""

import contextlib
import io
import random
import sys
import time
from functools import cache, partial
from pathlib import PurePosixPath

from shallnot.api import NoVerdictError, SourceFile, SpecFile
from shallnot.commands.console import describe_error
from shallnot.files.text import decode, decode_loosely
from shallnot.model.settings import DEFAULT_ID_PATTERN
from shallnot.plugins.registry import Registry
from shallnot.reading.config import parse_settings
from tests.support.runners import LANGUAGES

SPLINTERS = [
    *(bytes([each]) for each in b"\0\x1b\xff\n\r\t #*-_`~:|&<>[](){}\"'\\$%@!?,;.=/019"),
    *(
        each.encode()
        for each in (
            "\ufeff",
            "é",
            "²",
            "<!--",
            "-->",
            "```",
            "\n\n",
            "\n  ",
            "null",
            "9" * 5000,
            "[verifies ",
        )
    ),
]


@cache
def plugin(kind, name):
    return next(each for each in getattr(Registry().load(), kind) if each.name == name)


def read_spec(name, path, data):
    reader = plugin("spec_readers", name)
    text = decode(data, path)
    spec = reader.read(
        SpecFile(path=path, place=PurePosixPath(path), text=text, id_pattern=DEFAULT_ID_PATTERN, named=True)
    )
    return (reader.combine([spec]) if reader.combine else spec).requirements


def read_results(name, data):
    results = plugin("results_readers", name).read(io.BytesIO(data), "file")
    assert all(
        isinstance(text, str)
        for case in (results.cases if results else ())
        for text in (case.name, case.classname)
    )
    return results and results.cases


def read_source(runner, path, data):
    extractor, file = (
        plugin("runners", runner).extractor,
        SourceFile(path=path, text=decode_loosely(data)),
    )
    list(extractor.helpers(file) if extractor.helpers else ())
    try:
        return list(extractor.extract(file) or ())
    except SyntaxError:  # the kernel reports such a file's tests as unread
        return []


def source_reader(runner, language):
    tests = language.write("a", "R-1~1"), language.write("b", "R-2~1", skipped=True)
    return partial(read_source, runner, language.file), language.source(*tests).encode()


MARKDOWN = b"""---\na: b\n---\n- **FR-1~1**: It SHALL `a`. <!-- revision: 1 -->\n  - Non-testable: b
### FR-2 (c): d\n\ne\n\n| ID | Rev | Requirement |\n|---|---|---|\n| FR-3 | 2 | ~~f~~ g |\n\n<b>FR-4</b>: h\n"""
KIRO = b"### Requirement 1: a\n#### Criteria\n1. It SHALL b.\n\n1.2. It SHALL c. <!-- revision: 2 -->\n"
OPENSPEC = b"""## ADDED Requirements\n### Requirement: A b\n**Revision**: 2\n**ID**: c\nIt SHALL d.\n#### Scenario: e\n- f
## RENAMED Requirements\n- FROM: `### Requirement: G`\n- TO: `### Requirement: H`\n"""
JUNIT = b"""<?xml version="1.0" encoding="UTF-8"?><testsuites><testsuite tests="1"><testcase name="a" status="run">
<properties><property name="verifies" value="R-1~1"/></properties><failure>b&#27;</failure></testcase></testsuite></testsuites>"""
JEST = b"""{"numFailedTests":0,"success":true,"testResults":[{"name":"/a.js","status":"failed","message":"","assertionResults":[
{"ancestorTitles":["a"],"title":"b","status":"passed","invocations":1,"failureMessages":[]}]}]}"""
GO = b"""{"Action":"run","Package":"a","Test":"T"}\n{"Action":"output","Package":"a","Test":"T","Output":"b"}
{"Action":"attr","Package":"a","Test":"T","Key":"c","Value":"d"}\n{"Action":"fail","Package":"a","Test":"T"}\n"""
CONFIG = b"version: 1\nspecs: &a [a]\ntests: *a\nid_pattern: 'A-\\d'\nseverities: {orphan_tag: off}\ntest_commands:\n  - run: a\n    timeout: 1.5\n"
READERS = {
    "config": (partial(parse_settings, "shallnot.yaml"), CONFIG),
    "markdown": (partial(read_spec, "markdown", "/a.md"), MARKDOWN),
    "yaml": (
        partial(read_spec, "yaml", "/a.yaml"),
        b"requirements:\n  - &a {id: R-1, revision: 2, statement: b}\n  - <<: *a\n---\n",
    ),
    "speckit": (partial(read_spec, "speckit", "/specs/001-a/spec.md"), MARKDOWN),
    "kiro": (partial(read_spec, "kiro", "/.kiro/specs/a/requirements.md"), KIRO),
    "openspec": (partial(read_spec, "openspec", "/openspec/changes/a/specs/b/spec.md"), OPENSPEC),
    "junit-xml": (partial(read_results, "junit-xml"), JUNIT),
    "jest-json": (partial(read_results, "jest-json"), JEST),
    "go-json": (partial(read_results, "go-json"), GO),
    "python": source_reader("pytest", LANGUAGES["pytest"]),
    "javascript": source_reader("jest", LANGUAGES["jest"]),
    "typescript": source_reader("vitest", LANGUAGES["vitest"]),
    "go": source_reader("go", LANGUAGES["go"]),
    "java": source_reader("junit", LANGUAGES["maven"]),
    "kotlin": source_reader("junit", LANGUAGES["gradle-kotlin"]),
    "scan": source_reader("scan", LANGUAGES["jest"]),
}


def mutations(sample, count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        data = sample
        for _ in range(chance.randint(1, 6)):
            at, start = chance.randrange(len(data) + 1), chance.randrange(len(sample))
            piece = chance.choice(
                [b"", chance.choice(SPLINTERS), sample[start : start + chance.randint(1, 30)]]
            )
            data = data[:at] + piece + data[at + chance.choice([0, 0, 1, 5, 20]) :]
        yield data


def main(seconds):
    """Prints one input for each place where a reader crashes."""
    end, seen, seed = time.monotonic() + seconds, set(), 0
    while time.monotonic() < end:
        seed += 1
        for name, (read, sample) in READERS.items():
            for data in mutations(sample, 100, seed):
                try:
                    with contextlib.suppress(NoVerdictError):
                        read(data)
                except Exception as error:
                    if (fault := describe_error(error)[:100]) not in seen:
                        seen.add(fault)
                        print(name, fault, data[:2000], sep="\t")
    print(f"{seed * 100 * len(READERS)} inputs, {len(seen)} kinds of crash")
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
