"""What real Maven and Gradle write, and the edit to a pom."""

import pytest

from shallnot.files.paths import ProjectView
from shallnot.files.tree import DiskTree
from shallnot_junit.detection import detect
from tests.support.runners import JAVA, equipped, prepare

SHAPES = """
    package p;
    import java.util.stream.Stream;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.*;
    import static org.junit.jupiter.api.Assertions.*;

    class ATest {
      static final String TAG = "[verifies REQ-1~1]";
      int one = 1;
      @Test @DisplayName("it's \\"\\u00e9\\" " + TAG) void constant() { assertEquals(1, one); }
      @Nested class Inner {
        @Test @DisplayName("nested [verifies REQ-2~1]") void nested() { assertEquals(1, one); }
      }
      @ParameterizedTest(name = "{displayName} [{index}]") @ValueSource(ints = {1, 2})
      @DisplayName("kept [verifies REQ-3~1]") void kept(int n) { assertTrue(n > 0); }
      @TestFactory Stream<DynamicTest> factory() {
        return Stream.of(DynamicTest.dynamicTest("made [verifies REQ-4~1]", () -> assertEquals(1, one)));
      }
      @ParameterizedTest @ValueSource(ints = {1, 2})
      @DisplayName("lost [verifies REQ-5~1]") void lost(int n) { assertTrue(n > 0); }
      @Nested @DisplayName("a class [verifies REQ-6~1]") class Tagged {
        @Test void plain() { assertEquals(1, one); }
      }
      // @DisplayName("a comment [verifies REQ-99~1]")
      @TestFactory @DisplayName("empty [verifies REQ-7~1]") Stream<DynamicTest> empty() { return Stream.of(); }
    }
"""
TWINS = JAVA.source(
    JAVA.write("one", "REQ-1~1"), JAVA.write("one", "REQ-1~1", JAVA.fails).replace("void one", "void two")
)


@pytest.mark.verifies("RUN-3~1")
@pytest.mark.parametrize(("runner", "last"), [("maven", "covered"), ("gradle", "not_run")])
def test_names_of_every_shape_bind_or_say_why_not(project, runner, last):
    prepare(project, runner)
    run = equipped(project, {JAVA.file: SHAPES}, 7).gate()
    *states, empty = run.coverage.values()
    assert states == ["covered"] * 4 + [last] * 2, run.err
    assert empty != "covered"
    assert len(run.findings("hollow_test")) == 1
    assert all("source" in test for each in run.json["requirements"] for test in each["tests"])
    if runner == "gradle":
        lost, on_class = (each["message"] for each in run.findings("tag_not_in_results")[:2])
        assert "{displayName}" in lost
        assert "tag each method" in on_class


@pytest.mark.verifies("RUN-3~1")
def test_gradle_twins_and_stale_reports_are_no_pass(project):
    prepare(project, "gradle")
    project.append("build.gradle", "test { reports.junitXml.mergeReruns = true }\n")
    assert equipped(project, {JAVA.file: TWINS}).gate().code == 1
    project.append(JAVA.file, "does not compile")
    assert "wrote no results" in project.gate().refusal


def test_without_the_setting_surefire_loses_the_tag_and_the_mend_is_named(project):
    prepare(project, "maven")
    pom = project.read("pom.xml")
    equipped(project, {JAVA.file: JAVA.source(JAVA.write("one", "REQ-1~1"))}).write({"pom.xml": pom})
    assert (
        "Surefire needs the display-name setting"
        in project.gate().findings("tag_not_in_results")[0]["message"]
    )


def pom(inside):
    return f"<project>\n\t<!-- é -->\n\t<dependencies>junit-jupiter</dependencies>\n{inside}\n</project>\n"


def surefire(inside, holder="<build><plugins>{}</plugins></build>"):
    return holder.format(f"<plugin><artifactId>maven-surefire-plugin</artifactId>{inside}</plugin>")


def parent(name, version):
    return f"<parent><artifactId>{name}</artifactId><version>{version}</version></parent>"


def detected(project, files):
    return detect(ProjectView(DiskTree(project.write(files).root)))


@pytest.mark.verifies("INIT-2~1")
@pytest.mark.parametrize(
    "inside",
    [
        "",
        "<build><plugins>\n</plugins></build>",
        surefire(""),
        surefire("<version>3.2.5</version><configuration><skip>false</skip></configuration>"),
        surefire("<version>${v}</version>") + "<properties><v>3.1.2</v></properties>",
        parent("spring-boot-starter-parent", "3.4.1"),
    ],
)
def test_the_setting_is_added_once_and_nothing_is_lost(project, inside):
    [edit] = detected(project, {"pom.xml": pom(inside)}).edits
    after = edit.apply(pom(inside))
    rest = iter(after)
    assert all(character in rest for character in pom(inside) if not character.isspace())
    assert after.count("<usePhrasedTestCaseMethodName>true") == 1
    assert after.count("surefire-plugin") == 1
    assert edit.apply(after) == after


@pytest.mark.parametrize(
    "inside", [surefire("<version>2.22.2</version>"), parent("company", "9"), "<build/>"]
)
def test_where_the_edit_is_not_safe_it_is_printed(project, inside):
    setup = detected(project, {"pom.xml": pom(inside)})
    assert setup.edits == ()
    assert "usePhrasedTestCaseMethodName" in setup.steps[0]


def test_a_starter_of_spring_boot_4_brings_jupiter(project):
    text = pom(parent("spring-boot-starter-parent", "4.0.0")).replace(
        "junit-jupiter", "spring-boot-starter-webmvc-test"
    )
    setup = detected(project, {"pom.xml": text})
    assert len(setup.edits) == 1
    assert setup.steps == ()


def test_a_build_of_several_modules_runs_once_with_its_wrapper(project):
    files = {"api/pom.xml": pom(""), "api/mvnw": "", "api/a/pom.xml": "", "api/a/src/test/java/A.java": ""}
    setup = detected(project, files)
    [command] = setup.commands
    assert command.run.split()[0] == "./mvnw"
    assert command.dir == "api"
    assert setup.tests == ("api/a/src/test",)
    assert command.results == ("api/**/target/surefire-reports/TEST-*.xml",)
