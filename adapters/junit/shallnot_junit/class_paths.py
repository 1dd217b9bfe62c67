"""Finds the class path with which a build runs its tests."""

import html
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from shallnot.api.runners import ProbeHost, Subject, split_command

_PROPERTY = re.compile(r'<property name="(basedir|java\.home|surefire\.test\.class\.path)" value="([^"]*)"')
_HEAD_CHARACTERS = 2**20
_GRADLE_SCRIPT = """
allprojects { project ->
    project.plugins.withId("java") {
        project.tasks.register("shallnotClassPath") {
            def classPath = project.tasks.getByName("test").classpath
            dependsOn classPath
            doLast { println "shallnot\\t${project.projectDir}\\t${classPath.asPath}" }
        }
    }
}
"""


class Module(NamedTuple):
    """A part of a build that has tests of its own."""

    folder: str
    java: str
    class_path: tuple[str, ...]


def modules_of(host: ProbeHost, subjects: Sequence[Subject]) -> set[Module]:
    line = split_command(host.command)
    if line and "gradle" in line.words[0]:
        return _from_gradle(
            host, [word for word in line.words if word in (line.words[0], "--offline", "--no-daemon")]
        )
    return _from_surefire(host.results_files(subjects))


def _from_gradle(host: ProbeHost, words: Sequence[str]) -> set[Module]:
    script = Path(host.scratch, "class-path.gradle")
    script.write_text(_GRADLE_SCRIPT, encoding="utf-8")
    printed = host.build(
        [*words, "-q", "--no-configuration-cache", "-I", str(script), "shallnotClassPath"], host.folder
    )
    java = os.path.join(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
    found = re.findall(r"(?m)^shallnot\t(.*)\t(.*)$", printed)
    return {Module(folder, java, tuple(path.split(os.pathsep))) for folder, path in found}


def _from_surefire(reports: Sequence[str]) -> set[Module]:
    """Each report records how its tests were run."""
    modules = set()
    for report in {os.path.dirname(path): path for path in reports}.values():
        with open(report, encoding="utf-8", errors="replace") as file:
            known = {
                name: html.unescape(value) for name, value in _PROPERTY.findall(file.read(_HEAD_CHARACTERS))
            }
        if len(known) == 3:
            entries = list(filter(None, known["surefire.test.class.path"].split(os.pathsep)))
            # Surefire adds the launcher for itself, in the version of the project's engine.
            engines = [entry for entry in entries if "junit-platform-engine" in entry]
            entries += [
                entry.replace("junit-platform-engine", "junit-platform-launcher") for entry in engines
            ]
            modules.add(Module(known["basedir"], f"{known['java.home']}/bin/java", tuple(entries)))
    return modules
