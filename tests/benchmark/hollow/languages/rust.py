"""Crates whose archives hold their tests."""

import os
import re
import subprocess
import tarfile
from pathlib import Path

from tests.benchmark.hollow.language import REFERENCE, Language, PublicSuite

# The macros and methods with which these suites assert, and the operator that hands an error back.
_MACROS = re.compile(r"\b(?:\w+::)*(?:\w*assert\w*|panic|unreachable)!")
_METHODS = re.compile(r"\.(?:unwrap(?:_err)?|expect(?:_\w+)?)\(")
_QUESTION_MARK = re.compile(r"(?<=[)\w])(?<!,\))\?(?=[;.,)\s])")


def fetch(suite: PublicSuite, folder: Path) -> None:
    subprocess.run(
        ["cargo", "info", f"{suite.name}@{suite.version}"], cwd=folder, check=True, capture_output=True
    )
    home = Path(os.environ.get("CARGO_HOME", "~/.cargo")).expanduser()
    with tarfile.open(next(home.glob(f"registry/cache/*/{suite.name}-{suite.version}.crate"))) as archive:
        archive.extractall(folder, filter="data")


def tag(path: str, text: str) -> str:
    start = r"#\[(?:\w+::)?test\b[^{};]*?\bfn \w+\([^{;]*\{"
    return re.sub(start, rf'\g<0> println!("[verifies {REFERENCE}]");', text)


def strip(path: str, text: str) -> str:
    """Each assertion becomes a list of its operands, and no panic is expected any more."""
    text = _METHODS.sub(".gone(", _MACROS.sub("vec!", text))
    return re.sub(r"#\[should_panic\b.*\]", "", _QUESTION_MARK.sub("", text))


LANGUAGE = Language(
    suites=(
        PublicSuite(name="tokio", version="1.45.1"),
        PublicSuite(name="chrono", version="0.4.41"),
        PublicSuite(name="serde_json", version="1.0.140"),
        PublicSuite(name="bytes", version="1.10.1"),
        PublicSuite(name="jiff", version="0.2.15", held_out=True),
        PublicSuite(name="axum", version="0.8.4", held_out=True),
    ),
    fetch=fetch,
    takes=lambda path: path.endswith(".rs"),
    tag=tag,
    strip=strip,
)
