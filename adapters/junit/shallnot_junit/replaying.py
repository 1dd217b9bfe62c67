"""Keeps a build in a copy of the project apart from the real one's."""

import os

from shallnot.api import Copy


def environment(copy: Copy) -> dict[str, str]:
    return {
        # A daemon that starts under the guard stays under it, and could never build the real project.
        "GRADLE_OPTS": _with(
            "GRADLE_OPTS",
            "-Dorg.gradle.daemon=false -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process",
        ),
        # Java does not go by TMPDIR.
        "JAVA_TOOL_OPTIONS": _with("JAVA_TOOL_OPTIONS", f'"-Djava.io.tmpdir={copy.scratch}"'),
    }


def _with(variable: str, options: str) -> str:
    return f"{os.environ.get(variable, '')} {options}".strip()
