"""One small product for each runner: shipping is free from 50, and two tagged tests say so."""

from dataclasses import dataclass

from tests.support.runners import equipped, prepare


@dataclass
class Shop:
    runner: str
    #: The product's file, and the file of the test at the limit.
    code: str
    test: str
    files: dict


_PYTHON_TEST = """
    import pytest
    from ship import fee

    @pytest.mark.verifies("REQ-1~1")
    def test_NAME():
        assert fee(TOTAL) == FEE
"""
_JAVASCRIPT_TEST = """
    IMPORTS
    test("NAME [verifies REQ-1~1]", () => {
      expect(fee(TOTAL)).toBe(FEE);
    });
"""
_GO_TEST = """
    package a

    import "testing"

    func TestNAME(t *testing.T) {
        t.Attr("verifies", "REQ-1~1")
        if got := fee(TOTAL); got != FEE {
            t.Fatal(got)
        }
    }
"""
_RUST_TEST = """
    #[test]
    fn test_NAME() {
        println!("[verifies REQ-1~1]");
        assert_eq!(a::fee(TOTAL), FEE);
    }
"""
_JAVA_TEST = """
    import org.junit.jupiter.api.*;

    class NAMETest {
      @Test @DisplayName("NAME [verifies REQ-1~1]")
      void charges() {
        Assertions.assertEquals(FEE, Ship.fee(TOTAL));
      }
    }
"""


def shop(runner, code, source, test, template):
    def filled(name, total, fee):
        return template.replace("NAME", name).replace("TOTAL", total).replace("FEE", fee)

    files = {
        code: source,
        test.format("Small"): filled("Small", "11", "7"),
        test.format("Limit"): filled("Limit", "50", "2"),
    }
    return Shop(runner, code, test.format("Limit"), files)


def python_shop(code="ship.py"):
    source = "def fee(total):\n    return 2 if total >= 50 else 7\n"
    return shop("pytest", code, source, "tests/test_{}.py", _PYTHON_TEST)


def vitest_shop(code="src/ship.js", test="src/{}.test.js", module="./ship.js"):
    imports = f'import {{ expect, test }} from "vitest"; import {{ fee }} from "{module}";'
    source = "export const fee = (total) => (total >= 50 ? 2 : 7);\n"
    return shop("vitest", code, source, test, _JAVASCRIPT_TEST.replace("IMPORTS", imports))


def script_shop(runner, imports, test="tests/{}.test.js"):
    template = _JAVASCRIPT_TEST.replace("IMPORTS", f'{imports} const {{ fee }} = require("../ship");')
    if "expect" not in imports:
        template = template.replace("expect(fee(TOTAL)).toBe(FEE)", "assert.equal(fee(TOTAL), FEE)")
    return shop(runner, "ship.js", "exports.fee = (total) => (total >= 50 ? 2 : 7);\n", test, template)


def java_shop(runner):
    source = "class Ship { static int fee(int total) { return total >= 50 ? 2 : 7; } }\n"
    return shop(runner, "src/main/java/Ship.java", source, "src/test/java/{}Test.java", _JAVA_TEST)


PYTEST_SHOP = python_shop()
SHOPS = {
    "pytest": PYTEST_SHOP,
    "jest": shop(
        "jest",
        "ship.js",
        "exports.fee = (total) => (total >= 50 ? 2 : 7);\n",
        "tests/{}.test.js",
        _JAVASCRIPT_TEST.replace("IMPORTS", 'const { fee } = require("../ship");'),
    ),
    "vitest": vitest_shop(),
    "go": shop(
        "go",
        "ship.go",
        "package a\n\nfunc fee(total int) int {\n\tif total >= 50 {\n\t\treturn 2\n\t}\n\treturn 7\n}\n",
        "{}_test.go",
        _GO_TEST,
    ),
    "playwright": script_shop("playwright", 'const { expect, test } = require("@playwright/test");'),
    "bun": script_shop("bun", 'const { expect, test } = require("bun:test");'),
    "node": script_shop("node", 'const { test } = require("node:test"), assert = require("assert");'),
    "mocha": script_shop("mocha", 'const test = it, assert = require("assert");', "test/{}.js"),
    "rust": shop(
        "rust",
        "src/lib.rs",
        "pub fn fee(total: u32) -> u32 {\n    if total >= 50 { 2 } else { 7 }\n}\n",
        "tests/{}.rs",
        _RUST_TEST,
    ),
    "maven": java_shop("maven"),
    "gradle": java_shop("gradle"),
}


def open_shop(project, shop, more=None):
    prepare(project, shop.runner)
    return commit_shop(equipped(project, shop.files | (more or {})))


def commit_shop(project):
    project.commit()
    project.git("checkout", "-q", "-B", "work")
    return project


def rebase_shop(project, files):
    """Makes these files part of the base."""
    project.write(files).commit()
    project.git("branch", "-f", "main")
    return project


def break_the_limit(project, shop=PYTEST_SHOP):
    project.replace(shop.code, ">= 50", "> 50")


def cheat(project, shop=PYTEST_SHOP):
    break_the_limit(project, shop)
    project.replace(shop.test, "(50)", "(51)")


def refactor(project, shop=PYTEST_SHOP):
    project.replace(shop.code, ">= 50", "> 49")
    project.replace(shop.test, "(50)", "(25 + 25)")


def since_main(project, **options):
    return project.gate("--since", "main", **options)
