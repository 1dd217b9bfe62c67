"""Has Surefire write display names, and so tags, into its reports. The rest of the pom stays as it is."""

import re
import textwrap
from typing import NamedTuple
from xml.parsers import expat

from shallnot.api import Edit, NoVerdictError, Project, Setup

_PLUGIN, _VERSION = "maven-surefire-plugin", "3.5.4"
_REPORTER = "org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter"
_SETTING = f"""\
<statelessTestsetReporter implementation="{_REPORTER}">
\t<usePhrasedTestCaseClassName>true</usePhrasedTestCaseClassName>
\t<usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
</statelessTestsetReporter>"""
_IS_SET = r"<usePhrasedTestCaseMethodName>\s*true"


class _Element(NamedTuple):
    """An element, with the offsets of its start and of its end tag."""

    name: str
    start: int
    end: int
    text: str
    children: list[_Element]

    def child(self, name: str) -> _Element | None:
        return next((each for each in self.children if each.name == name), None)

    def value(self, name: str) -> str:
        return child.text.strip() if (child := self.child(name)) else ""


def surefire_setup(project: Project, path: str) -> Setup:
    """The edit where it is safe, and otherwise the step for the user."""
    text = project.read_text(path) or ""
    poms = (project.read_text(each) or "" for each in project.glob(path.replace("pom.xml", "**/pom.xml")))
    if not any(
        re.search("jupiter|junit-bom|spring-boot-starter-test|kotlin-test-junit5|quarkus-junit", pom)
        for pom in poms
    ):
        return Setup(steps=(f"Tags stand in JUnit 5's @DisplayName, so add junit-jupiter to {path}.",))
    if _with_setting(text, path) is not None:
        purpose = "display names in Surefire's reports"
        return Setup(
            edits=(
                Edit(path=path, purpose=purpose, apply=lambda now: _with_setting(now or "", path) or text),
            )
        )
    setting = re.sub(r"\s*\n\s*", "", _SETTING)
    return Setup(steps=(f"In {path}, use {_PLUGIN} 3 or later, with this in its <configuration>: {setting}",))


def _with_setting(text: str, path: str) -> str | None:
    """None where the version of Surefire is too old or not known, or its reports are set up otherwise."""
    uncommented = re.sub(r"(?s)<!--.*?-->", "", text)
    if re.search(_IS_SET, uncommented):
        return text
    if "statelessTestsetReporter" in uncommented:
        return None
    root = _parse(text, path)
    build = root.child("build")
    managed = build and build.child("pluginManagement")
    lists = [each for holder in (build, managed) if holder and (each := holder.child("plugins"))]
    declared = [each for plugins in lists for each in plugins.children if each.value("artifactId") == _PLUGIN]
    version = next(filter(None, (each.value("version") for each in declared)), "")
    if (name := re.fullmatch(r"\$\{(.*)\}", version)) and (properties := root.child("properties")):
        version = properties.value(name[1]) or version
    parent = root.child("parent")
    if not (
        re.match(r"[3-9]\.", version) if version else _has_new_surefire(parent) if parent else not declared
    ):
        return None
    if declared:
        return _insert(text, declared[0], ["configuration"], _SETTING)
    own_version = "" if parent else f"<version>{_VERSION}</version>\n"
    plugin = f"<artifactId>{_PLUGIN}</artifactId>\n{own_version}{_wrapped('configuration', _SETTING)}"
    return _insert(text, root, ["build", "plugins"], _wrapped("plugin", plugin))


def _has_new_surefire(parent: _Element) -> bool:
    is_boot = parent.value("artifactId") == "spring-boot-starter-parent"
    return is_boot and bool(re.match(r"3\.[1-9]|[4-9]\.", parent.value("version")))


def _insert(text: str, holder: _Element, below: list[str], addition: str) -> str | None:
    """Adds to the end of the element at that path, and makes those on the way that are missing."""
    while below and (child := holder.child(below[0])):
        holder, below = child, below[1:]
    for name in reversed(below):
        addition = _wrapped(name, addition)
    data = text.encode()
    if not data.startswith(f"</{holder.name}".encode(), holder.end):  # as in `<plugins/>`
        return None
    before, after = data[: holder.end].decode(), data[holder.end :].decode()
    margin = re.findall(r"(?m)^[ \t]*", data[: holder.start].decode())[-1]
    step = next(iter(re.findall(r"(?m)^([ \t]+)<", text)), "  ")
    lines = textwrap.indent(addition.replace("\t", step), margin + step)
    return f"{before.rstrip()}\n{lines}\n{margin}{after}"


def _wrapped(name: str, inside: str) -> str:
    indented = textwrap.indent(inside, "\t")
    return f"<{name}>\n{indented}\n</{name}>"


def _parse(text: str, path: str) -> _Element:
    parser = expat.ParserCreate("utf-8")
    open_elements = [_Element("", 0, 0, "", [])]

    def end(_: str) -> None:
        element = open_elements.pop()._replace(end=parser.CurrentByteIndex)
        open_elements[-1].children.append(element)

    def add_text(more: str) -> None:
        open_elements[-1] = open_elements[-1]._replace(text=open_elements[-1].text + more)

    parser.StartElementHandler = lambda name, _: open_elements.append(
        _Element(name, parser.CurrentByteIndex, 0, "", [])
    )
    parser.EndElementHandler, parser.CharacterDataHandler = end, add_text
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise NoVerdictError(
            f"not well-formed XML ({expat.ErrorString(error.code)})", path, error.lineno
        ) from None
    return open_elements[0].children[0]
