"""Clones a public suite into the user's cache, and installs what it needs."""

import json
import subprocess
import sys
from pathlib import Path

import platformdirs

from tests.benchmark.prove.suites import PublicSuite


def installed(suite: PublicSuite) -> Path:
    folder = platformdirs.user_cache_path("shallnot-benchmark", appauthor=False) / suite.repository.replace(
        "/", "_"
    )
    if not folder.exists():
        subprocess.run(["git", "clone", "-q", f"https://github.com/{suite.repository}", folder], check=True)
    subprocess.run(["git", "checkout", "-qf", suite.ref], cwd=folder, check=True)
    if not (folder / "shallnot.yaml").exists():
        subprocess.run(suite.install, shell=True, cwd=folder, check=True, stdout=sys.stderr)
    command = {"run": suite.run, "results": [suite.results]}
    write(
        folder,
        {"shallnot.yaml": json.dumps({"version": 1, "tests": [suite.tests], "test_commands": [command]})},
    )
    return folder


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
