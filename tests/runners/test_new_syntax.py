"""Valid code that today's grammars fail on must not hide a hollow test, nor make a sound one hollow."""

import pytest

from tests.support.judging import GREEN, categories, report_of
from tests.support.runners import GO, JAVA, JEST, KOTLIN, PYTHON, VITEST, Language

pytestmark = pytest.mark.verifies("HOLLOW-2~1")

TSX = Language(**vars(VITEST) | {"file": "tests/a.test.tsx"})
#: A statement for the test's body, and a declaration for the end of its file.
SYNTAX = {
    "new of a value": (GO, "use(new(2));", ""),
    "a generic method": (GO, "", "func (s Set) Map[T any](f func(int) T) []T { return nil }\n"),
    "a qualified record pattern": (JAVA, "if (o instanceof Shapes.Point(var x, var y)) use(x);", ""),
    "several patterns in a label": (JAVA, "switch (o) { case A _, B _ -> use(1); default -> use(2); }", ""),
    "statements before super": (JAVA, "", "class B extends A { B(int n) { use(n); super(n); } }\n"),
    "a guard in when": (KOTLIN, "when (o) { is Int if o > 1 -> use(o); else -> use(0) };", ""),
    "a multi-dollar string": (KOTLIN, 'use($$"a $b");', ""),
    "a context parameter": (KOTLIN, "", "context(log: Log)\nfun greet() { use(log) }\n"),
    "import as a type": (VITEST, 'const real = importOriginal<typeof import("./x")>();', ""),
    "a bare ampersand": (TSX, "const page = <p>Terms & conditions</p>;", ""),
    "a bare ampersand in JSX": (JEST, "const page = <p>Terms & conditions</p>;", ""),
    "a name in another encoding": (PYTHON, "caf\ufffd = 1;", ""),
}


def about_the_test(language, body, ending=""):
    source = language.source(language.write("a", "REQ-1~1", body)) + ending
    files = GREEN | {"tests/test_a.py": None, f"tests/{language.file}": source}
    return [name for name in categories(report_of(files)) if name in ("hollow_test", "unread_test")]


@pytest.mark.parametrize(("language", "statement", "declaration"), SYNTAX.values(), ids=SYNTAX)
def test_a_test_in_new_syntax_is_judged(language, statement, declaration):
    assert about_the_test(language, statement, declaration) == ["hollow_test"]
    assert about_the_test(language, f"{statement} {language.passes}", declaration) == []


@pytest.mark.parametrize("language", [GO, JAVA, KOTLIN, VITEST, PYTHON], ids=lambda language: language.file)
@pytest.mark.parametrize("junk", ["use(a ¤¤ b);", "use(((a;"])
def test_a_test_that_cannot_be_read_is_reported(language, junk):
    assert about_the_test(language, junk) == ["unread_test"]
