"""Has Surefire and Failsafe write display names, and so tags, into their reports.

The setting never comes with a version, since another Surefire may run other tests.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from shallnot.api import Edit, Project, Setup
from shallnot.api.runners import own_files
from shallnot_junit.pom import Element, Pom, wrapped

_SUREFIRE, _FAILSAFE = "maven-surefire-plugin", "maven-failsafe-plugin"
_REPORTER = "org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter"
_SETTING = f"""\
<statelessTestsetReporter implementation="{_REPORTER}">
\t<usePhrasedTestCaseClassName>true</usePhrasedTestCaseClassName>
\t<usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
</statelessTestsetReporter>"""
_BRINGS_JUPITER = re.compile(
    r"jupiter|junit-bom|spring-boot-starter-[\w-]*test|kotlin-test-junit5|quarkus-junit"
)
_OTHER_FRAMEWORK = re.compile(r"\borg\.(?:junit\.Test|junit\.\*|testng\.)|\bjunit\.framework\.TestCase")
# Beside Jupiter, this release runs no JUnit 4 or TestNG test, and Maven's own Surefire does.
_FORMER_PIN = "3.5.4"


class MavenBuild:
    """The pom.xml in a folder, and those of its modules."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self._folder = folder
        self._path = posixpath.normpath(f"{folder}/pom.xml")
        self._texts = {
            path: project.read_text(path) or "" for path in own_files(project, f"{folder}/**/pom.xml")
        }
        self._failsafe_poms = [Pom(text, path) for path, text in self._texts.items() if _FAILSAFE in text]
        self.has_modules = len(self._texts) > 1
        self.runs_failsafe = any(pom.plugin(_FAILSAFE, "build", "plugins") for pom in self._failsafe_poms)

    def setup(self) -> Setup:
        """The edits where they are safe, and otherwise the steps for the user."""
        if not self._mentions(_BRINGS_JUPITER):
            return Setup(
                steps=(f"Tags stand in Jupiter's @DisplayName, so add junit-jupiter to {self._path}.",)
            )
        plugins = {_SUREFIRE: "Surefire"}
        if self.runs_failsafe:
            plugins[_FAILSAFE] = "Failsafe"
        edits = []
        steps = list(self._notes())
        for plugin, title in plugins.items():
            if _with_setting(self._root_pom(), plugin) is None:
                setting = re.sub(r"\s*\n\s*", "", _SETTING)
                steps.append(
                    f"In {self._path}, use {plugin} 3 or later, with this <configuration>: {setting}"
                )
            else:
                purpose = f"display names in {title}'s reports"
                edits.append(Edit(path=self._path, purpose=purpose, apply=partial(self._apply, plugin)))
        return Setup(edits=tuple(edits), steps=tuple(steps))

    def faults(self) -> Iterator[str]:
        if self._has_former_pin() and (source := self._test_left_out()):
            yield (
                f"{self._path} pins Surefire {_FORMER_PIN}, as `shallnot init` used to, and that does not "
                f"run the tests in {source}. Delete the plugin's <version> line."
            )

    def _notes(self) -> Iterator[str]:
        if self._has_former_pin() and not self._test_left_out():
            yield (
                f"{self._path} pins Surefire {_FORMER_PIN}, which would not run JUnit 4 or TestNG tests. "
                "If `shallnot init` added the plugin's <version> line, delete it."
            )
        if not self.runs_failsafe and any(
            _FAILSAFE in pom.text_of("profiles") for pom in self._failsafe_poms
        ):
            yield (
                "The test command leaves out Failsafe's tests, as only a profile runs them. To gate them, "
                "run `verify` with that profile, and add target/failsafe-reports to the command's `results`."
            )

    def _has_former_pin(self) -> bool:
        pom = self._root_pom()
        plugin = pom.plugin(_SUREFIRE, "build", "plugins")
        if plugin is None or plugin.value("version") != _FORMER_PIN:
            return False
        return _REPORTER in pom.source_of(plugin)

    def _test_left_out(self) -> str | None:
        if self._mentions(re.compile("junit-vintage|testng-engine")):
            return None
        for path in own_files(self._project, f"{self._folder}/**/src/test/**/*.{{java,kt}}"):
            if _OTHER_FRAMEWORK.search(self._project.read_text(path) or ""):
                return path
        return None

    def _mentions(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._texts.values()))

    def _root_pom(self) -> Pom:
        return Pom(self._texts[self._path], self._path)

    def _apply(self, plugin: str, text: str | None) -> str:
        pom = Pom(text or "", self._path)
        return _with_setting(pom, plugin) or pom.text


def _with_setting(pom: Pom, name: str) -> str | None:
    """None where the plugin's version is too old or not known, or its reports are set up otherwise."""
    places = pom.plugin(name, "build", "plugins"), pom.plugin(name, "build", "pluginManagement", "plugins")
    declared = list(filter(None, places))
    written = "".join(map(pom.source_of, declared))
    if re.search(r"<usePhrasedTestCaseMethodName>\s*true", written):
        return pom.text
    if "statelessTestsetReporter" in written or not _is_new_enough(pom, declared):
        return None
    if declared:
        return pom.with_addition(declared[0], ["configuration"], _SETTING)
    plugin = wrapped("plugin", f"<artifactId>{name}</artifactId>\n{wrapped('configuration', _SETTING)}")
    # Here Maven asks for no version, and keeps the one that it would choose.
    return pom.with_addition(pom.root, ["build", "pluginManagement", "plugins"], plugin)


def _is_new_enough(pom: Pom, declared: list[Element]) -> bool:
    for plugin in declared:
        if version := plugin.value("version"):
            return re.match(r"[3-9]\.", pom.resolved(version)) is not None
    parent = pom.root.find("parent")
    if parent is None:
        return True
    is_spring_boot = parent.value("artifactId") == "spring-boot-starter-parent"
    return is_spring_boot and re.match(r"3\.[1-9]|[4-9]\.", parent.value("version")) is not None
