"""Which earlier tests an edit of the tests' files can touch, in each language."""

import pytest

from shallnot.files.earlier_tree import EarlierTree, commit_entries
from shallnot.files.git import Git
from shallnot.gate.edits import paths_changed_since
from shallnot.gate.touching import TouchedTests
from shallnot.gate.workspace import open_workspace
from shallnot.model.baseline import baseline_of
from shallnot.plugins.registry import Registry

pytestmark = pytest.mark.verifies("CHANGE-4~1")

PYTHON, SCRIPT, GO, JAVA = "tests/test_a.py", "src/a.test.ts", "pkg/a_test.go", "src/test/java/ATest.java"
FILES = {
    "shallnot.yaml": "version: 1\nspecs: [specs]\ntests: [.]\n",
    "specs/a.md": "- REQ-1: THE SYSTEM SHALL add.\n",
    PYTHON: """
        from code import add
        from support.checks import same
        LIMIT = 5
        def near(): return LIMIT - 1
        def test_near(): assert add(near())
        def test_helped(): same(1, 2)
        class Base:
            def setup_method(self): self.value = 1
        class TestGroup(Base):
            def test_inside(self, user): assert self.value
        # END
    """,
    "tests/conftest.py": "@fixture\ndef name(): return 'a'\n@fixture\ndef user(name): return name\n# END",
    "tests/support/checks.py": "from .deep import equal\ndef same(a, b): assert equal(a, b)\n# END",
    "tests/support/deep.py": "def equal(a, b): return a == b\n",
    "tests/data/golden.json": "1",
    "tests/README.md": "Words",
    "src/a.ts": "export const add = 1;",
    SCRIPT: """
        import { add } from "./a";
        const rows = [1, 2];
        test.each(rows)("row %d", (row) => { expect(add(row)).toBe(1) });
        describe("cart", () => {
          let cart;
          beforeEach(() => { cart = [] });
          it("is empty", () => { expect(cart).toEqual([]) });
          // INSIDE
        });
        // END
    """,
    "src/__snapshots__/a.test.ts.snap": "one",
    "src/b.test.ts": 'test("other", () => { expect(1).toBe(two) });',
    "pkg/spec.go": "package pkg\nvar size = 1\n",
    GO: """
        package pkg
        import "testing"
        func TestA(t *testing.T) {
            prepare()
            t.Run("one", func(t *testing.T) { check(t, 1) })
            t.Run("two", func(t *testing.T) { t.Fail() })
            // INSIDE
        }
        // END
    """,
    "pkg/help_test.go": 'package pkg\nimport "testing"\nfunc check(t *testing.T, n int) { t.Fatal(n) }\n',
    JAVA: """
        import a.Add;
        class ATest extends Parent {
          int limit = 5;
          @Test void first() { assertEquals(limit, 1); }
          @Test void second() { assertEquals(2, 1); }
          // INSIDE
        }
    """,
    "src/test/java/Parent.java": "class Parent { @BeforeEach void prepare() { one(); } }",
}
EVERY_PYTHON_TEST = "test_near test_helped test_inside"
EDITS = [
    (PYTHON, "# END", "def fresh(): return 1\ndef test_new(): assert fresh()", ""),
    (PYTHON, "import add", "import (add,\n  more)  # two", ""),
    (PYTHON, "def test_near", '@pytest.mark.verifies("REQ-1~1")\ndef test_near', ""),
    (PYTHON, "# END", "    def test_second(self): assert 1", ""),
    (PYTHON, "LIMIT = 5", "LIMIT = 6", "test_near"),
    (PYTHON, "from code", "from fakes", "test_near"),
    (PYTHON, "# END", "def add(value): return 1", "test_near"),
    (PYTHON, "# END", "def test_near(): assert 1", "test_near"),
    (PYTHON, "self.value = 1", "self.value = 2", "test_inside"),
    (PYTHON, "# END", "@fixture(autouse=True)\ndef fake(): patch()", EVERY_PYTHON_TEST),
    ("tests/conftest.py", "# END", "@fixture\ndef other(): return 1", ""),
    ("tests/conftest.py", "'a'", "'b'", "test_inside"),
    ("tests/conftest.py", "# END", "def pytest_runtest_call(): pass", EVERY_PYTHON_TEST),
    ("tests/support/checks.py", "# END", "def another(): pass", ""),
    ("tests/support/deep.py", "==", ">=", "test_helped"),
    ("tests/data/golden.json", "1", "2", EVERY_PYTHON_TEST),
    ("tests/README.md", "Words", "More", ""),
    ("src/a.ts", "1", "2", ""),
    (SCRIPT, "{ add }", "{ add, more }", ""),
    (SCRIPT, "// INSIDE", 'it("is new", () => {});', ""),
    (SCRIPT, "// END", 'describe("more", () => { let cart; beforeEach(f); it("x", () => {}) });', ""),
    (SCRIPT, "is empty", "is empty [verifies REQ-1~1]", ""),
    (SCRIPT, "[1, 2]", "[1]", "row_\0"),
    (SCRIPT, "cart = []", "cart = fake", "is_empty"),
    (SCRIPT, "// END", 'vi.mock("./a");', "row_\0 is_empty"),
    ("src/__snapshots__/a.test.ts.snap", "one", "two", "row_\0 is_empty"),
    ("pkg/spec.go", "1", "2", ""),
    (GO, "// INSIDE", 't.Run("three", func(t *testing.T) {})', ""),
    (GO, 'import "testing"', 'import ("os"; "testing")\nfunc TestB(t *testing.T) { os.Exit(1) }', ""),
    (GO, "t.Fail()", "t.Log()", "two"),
    (GO, "prepare()", "fake()", "TestA one two"),
    (GO, "// END", "func init() { size = 2 }", "TestA one two"),
    ("pkg/help_test.go", "Fatal", "Log", "one"),
    (JAVA, "// INSIDE", "int more() { return 1; }\n@Test void third() { more(); }", ""),
    (JAVA, "@Test void first", '@Test @DisplayName("One [verifies REQ-1~1]") void first', ""),
    (JAVA, "= 5", "= 6", "first"),
    (JAVA, "// INSIDE", "@BeforeEach void fake() {}", "first second"),
    ("src/test/java/Parent.java", "one()", "two()", "first second"),
]


# A tag in the name of a case would cite a requirement of this repository.
@pytest.mark.parametrize(
    ("path", "old", "new", "touched"), EDITS, ids=lambda value: str(value).replace("[", "(")
)
def test_an_edit_touches_the_tests_that_rest_on_it(project, path, old, new, touched):
    base = project.write(FILES).commit()
    project.replace(path, old, new)
    git = Git(str(project.root))
    with open_workspace(str(project.root), Registry(), cached=False) as unconfigured:
        workspace = unconfigured.with_config("shallnot.yaml")
        earlier = EarlierTree(workspace.tree, paths_changed_since(git, base), commit_entries(git, base))
        tests = TouchedTests(workspace, earlier, baseline_of(workspace.inventory)).edits
        earlier.close()
    assert {test.path[-1].replace(" ", "_") for test in tests} == set(touched.split())
