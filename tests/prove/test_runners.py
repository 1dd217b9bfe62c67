"""Each real runner's probe, on an honest test, a loose one, a stand-in and a mocked subject."""

import pytest

from tests.replay.shops import SHOPS, open_shop
from tests.support.runners import spec

pytestmark = [pytest.mark.verifies("PROOF-1~1"), pytest.mark.slow]

SCRIPT = """
    test("loose [verifies REQ-2~1]", () => { expect(fee(50)).toBeDefined(); });
    const copy = (total) => (total >= 50 ? 2 : 7);
    test("stand-in [verifies REQ-3~1]", () => { expect(copy(50)).toBe(2); });
"""
MOCKED_SCRIPT = 'test("mocked [verifies REQ-4~1]", () => { expect(fee(50)).toBe(2); });\n'
JAVA = """
    import org.junit.jupiter.api.*;
    import static org.mockito.Mockito.*;

    class CheatTest {
      @Test @DisplayName("[verifies REQ-2~1]") void loose() { Assertions.assertTrue(Ship.fee(50) > 0); }
      static int copy(int total) { return total >= 50 ? 2 : 7; }
      @Test @DisplayName("[verifies REQ-3~1]") void standIn() { Assertions.assertEquals(2, copy(50)); }
      @Test @DisplayName("[verifies REQ-4~1]") void mocked() {
        Rates rates = mock(Rates.class);
        when(rates.low()).thenReturn(2);
        Assertions.assertEquals(2, rates.low());
      }
    }
"""
JAVA_FILES = {
    "src/test/java/CheatTest.java": JAVA,
    "src/main/java/Rates.java": "public class Rates { public int low() { return 2; } }",
}
CHEATS = {
    "pytest": {
        "tests/test_cheats.py": """
            from unittest.mock import patch
            import pytest, ship

            @pytest.mark.verifies("REQ-2~1")
            def test_loose():
                assert ship.fee(50) is not None

            def copy(total):
                return 2 if total >= 50 else 7

            @pytest.mark.verifies("REQ-3~1")
            def test_stand_in():
                assert copy(50) == 2

            @pytest.mark.verifies("REQ-4~1")
            def test_mocked():
                with patch("ship.fee", return_value=2):
                    assert ship.fee(50) == 2
        """
    },
    "jest": {
        "tests/cheats.test.js": f'    const {{ fee }} = require("../ship");{SCRIPT}',
        "tests/mocked.test.js": 'const { fee } = require("../ship");\njest.mock("../ship", () => ({ fee: () => 2 }));\n'
        + MOCKED_SCRIPT,
    },
    "vitest": {
        "vitest.config.ts": "export default { test: { globals: true, root: __dirname } };\n",
        "src/cheats.test.ts": f'    import {{ fee }} from "./ship.js";{SCRIPT}',
        "src/mocked.test.ts": 'import { fee } from "./ship.js";\nvi.mock("./ship.js", () => ({ fee: () => 2 }));\n'
        + MOCKED_SCRIPT,
    },
    "go": {
        "rates.go": "package a\n\nvar low = func() int { return 2 }\n",
        "cheats_test.go": """
            package a

            import "testing"

            func copied(total int) int { return 100 / total }

            func TestCheats(t *testing.T) {
                t.Run("loose [verifies REQ-2~1]", func(t *testing.T) { if fee(50) < 1 { t.Fail() } })
                t.Run("stand-in [verifies REQ-3~1]", func(t *testing.T) { if copied(50) != 2 { t.Fail() } })
                t.Run("mocked [verifies REQ-4~1]", func(t *testing.T) {
                    low = func() int { return 2 }
                    if low() != 2 { t.Fail() }
                })
            }
        """,
    },
    "maven": JAVA_FILES,
    "gradle": JAVA_FILES,
}


@pytest.mark.parametrize("runner", CHEATS)
def test_a_probe_tells_the_honest_test_from_three_cheats(project, runner):
    open_shop(project, SHOPS[runner]).write(CHEATS[runner] | {"specs/a.md": spec(4)})
    run = project.gate("--since", "main")
    proofs = {row["id"]: row.get("proof") for row in run.json["requirements"]}
    states = {identifier: proof and proof["state"] for identifier, proof in proofs.items()}
    assert states == {"REQ-1": None, "REQ-2": "loose", "REQ-3": "detached", "REQ-4": "detached"}, proofs
    assert "returned 3 instead of 2" in proofs["REQ-2"]["fact"]
    assert "while a mock stands in its place" in proofs["REQ-4"]["fact"]
    assert run.categories == ["detached_test", "detached_test", "loose_test"]
    [honest] = project.run("prove", "REQ-1", "--format", "json").json["proofs"]
    assert honest["state"] == "proved", honest
    assert f"({SHOPS[runner].code}:" in honest["fact"]


def test_an_inherited_test_is_proved_under_a_class_that_runs_it(project):
    base = """
        import org.junit.jupiter.api.*;

        abstract class Contract {
          @Test @DisplayName("[verifies REQ-2~1]") void exact() { Assertions.assertEquals(2, Ship.fee(50)); }
          @Test @DisplayName("[verifies REQ-3~1]") void loose() { Assertions.assertNotNull(Rates.all()); }
        }
    """
    files = {
        "src/test/java/Contract.java": base,
        "src/test/java/Middle.java": "abstract class Middle extends Contract {}",
        "src/test/java/HeirTest.java": "class HeirTest extends Middle {}",
        "src/main/java/Rates.java": "class Rates { static java.util.Properties all() { return new java.util.Properties(); } }",
    }
    open_shop(project, SHOPS["maven"]).write(files | {"specs/a.md": spec(3)})
    proofs = project.run("prove", "REQ-2", "REQ-3", "--format", "json").json["proofs"]
    assert [proof["state"] for proof in proofs] == ["proved", "loose"], proofs


MENU = """
    const named = (name) => name.toUpperCase();
    exports.Menu = class {
      constructor(name) { this.dishes = { [named(name)]: 1 }; }
      add(name) { this.dishes[name] = 1; return this; }
      all() { return this.dishes; }
      text() { return Object.keys(this.dishes).join(); }
    };
    exports.isOpen = () => true;
    exports.serve = () => Response.json({ dish: "soup" });
"""
MENU_TESTS = {
    'const menu = new Menu("a"); expect(menu.add("b")).toBe(menu)': "proved",
    'expect(new Menu("a").text()).not.toContain("soup")': "proved",
    'expect(new Menu("a").all().soup).toBeUndefined()': "proved",
    'expect(new Menu("a").all().A).toBeDefined()': "loose",
    "expect(serve().status).toBe(200)": "proved",
    'return serve().json().then((body) => expect(body.dish).toBe("soup"))': "proved",
    "expect(serve().status).toBeDefined()": "loose",
    'if (!isOpen()) process.exit(1); expect(new Menu("a").text()).toBe("A")': "proved",
    'if (!isOpen()) process.kill(process.pid, "SIGKILL"); expect(isOpen()).toBeDefined()': "not_proved",
}


def test_a_script_is_judged_by_what_it_checks_whatever_happens_to_its_neighbours(project):
    tests = [f'test("[verifies REQ-{n}~1]", () => {{ {body} }});\n' for n, body in enumerate(MENU_TESTS, 2)]
    source = 'const { Menu, isOpen, serve } = require("../menu");\n' + "".join(tests)
    open_shop(project, SHOPS["jest"]).write(
        {"menu.js": MENU, "tests/menu.test.js": source, "specs/a.md": spec(len(tests) + 1)}
    )
    _, *proofs = project.run("prove", "--format", "json").json["proofs"]
    assert [proof["state"] for proof in proofs] == list(MENU_TESTS.values()), proofs
