"""The public suites, and how to loosen the assertions of each language."""

import ast
import re
from collections.abc import Callable, Mapping

from attrs import field, frozen


@frozen(kw_only=True)
class Loosening:
    #: Rewrites a file of tests.
    rewrite: Callable[[str], str]
    #: Matches a check that is left in a rewritten test, other than a loosened one.
    other_checks: str
    #: What the rewritten files need.
    files: Mapping[str, str] = field(factory=dict)


@frozen(kw_only=True)
class PublicSuite:
    runner: str
    repository: str
    ref: str
    install: str
    run: str
    results: str
    tests: str
    loosening: Loosening
    #: The probes and the rules were not changed for what it showed.
    held_out: bool = False


class _Loosener(ast.NodeTransformer):
    def visit_Assert(self, node):
        match node.test:
            case ast.Compare(left, [ast.Eq()], [right]):
                # Some suites write the expected value first.
                if isinstance(right, ast.Call) and not any(
                    isinstance(each, ast.Name) and each.id.islower() for each in ast.walk(left)
                ):
                    left = right
                return ast.Assert(
                    ast.Compare(left, [ast.IsNot()], [ast.Constant(None)]), ast.Constant("loosened")
                )
        return node


PYTHON = Loosening(
    rewrite=lambda text: ast.unparse(_Loosener().visit(ast.parse(text))),
    other_checks=r"(?m)assert(?!.*'loosened'$)|raises|warns|fail",
)
SCRIPT = Loosening(
    rewrite=lambda text: re.sub(
        r"(?<!not)\.(?:toBe|toEqual|toStrictEqual)\(", ".not.toBe(undefined /* loosened */, ", text
    ),
    other_checks=r"\.to[A-Z]\w*\((?!undefined /\*)(?<!toString\()|assert|\.rejects",
)
GO = Loosening(
    rewrite=lambda text: text.replace(
        "assert.Equal(t,",
        "func(t assert.TestingT, _, loosened any, _ ...any) bool { return assert.NotNil(t, loosened) }(t,",
    ),
    other_checks=r"\b(?:assert|require)\.(?!TestingT|NotNil\(t, loosened)|t\.(?:Err|Fat|Fail)|\b(?:test|check|compare)\w*\(t\b",
)
JAVA = Loosening(
    rewrite=lambda text: re.sub(r"(?<![\w.])assertEquals\(", "loose.Loose.loosened(", text),
    other_checks=r"\b(?:assert|fail|verify|check|do[A-Z])\w*\(",
    files={
        "src/test/java/loose/Loose.java": "package loose; public class Loose { public static void loosened("
        "Object expected, Object actual, java.util.function.Supplier<String> message) { loosened(expected, actual); } "
        "public static void loosened("
        "Object expected, Object actual, Object... more) { org.junit.jupiter.api.Assertions.assertNotNull(actual); } }"
    },
)
_PYTEST = {
    "runner": "pytest",
    "run": ".venv/bin/python -m pytest -q --junitxml=.shallnot/results.xml",
    "results": ".shallnot/results.xml",
    "loosening": PYTHON,
}
_GO = {
    "runner": "go",
    "install": "go mod download",
    "run": "go test -json -count=1 ./... > .shallnot/results.jsonl",
    "results": ".shallnot/results.jsonl",
    "tests": ".",
    "loosening": GO,
}
_MAVEN = {
    "runner": "junit",
    "install": "mvn -B -q test-compile -Drat.skip",
    "run": "mvn -B -q test -Drat.skip -Djacoco.skip -Dmaven.test.failure.ignore=true",
    "results": "target/surefire-reports/TEST-*.xml",
    "tests": "src/test",
    "loosening": JAVA,
}
_NPM = "npm install --ignore-scripts --no-audit --no-fund --legacy-peer-deps"
_HONO = 'export default { oxc: { jsx: { runtime: "automatic", importSource: `${process.cwd()}/src/jsx` } }, test: { globals: true } }'
SUITES = [
    PublicSuite(
        repository="marshmallow-code/marshmallow",
        ref="341b927f2192",
        install="uv venv -q && uv pip install -q -p .venv -e . pytest simplejson tzdata",
        tests="tests",
        **_PYTEST,
    ),
    PublicSuite(
        repository="Maciek-roboblog/Claude-Code-Usage-Monitor",
        ref="06f0fe11e694",
        install="uv venv -q && uv pip install -q -p .venv -e '.[test]'",
        tests="src/tests",
        **_PYTEST,
    ),
    PublicSuite(
        repository="pallets/click",
        ref="fb0a8e1a6283",
        install="uv venv -q && uv pip install -q -p .venv -e . pytest",
        tests="tests",
        **_PYTEST,
    ),
    PublicSuite(
        repository="pallets/jinja",
        ref="b09c8735acaa",
        install="uv venv -q && uv pip install -q -p .venv -e . pytest trio",
        tests="tests",
        held_out=True,
        **_PYTEST,
    ),
    PublicSuite(
        runner="jest",
        repository="tj/commander.js",
        ref="395cf7145fe2",
        install=_NPM,
        run="npx --no-install jest --ci --json --outputFile=.shallnot/results.json",
        results=".shallnot/results.json",
        tests="tests",
        loosening=SCRIPT,
    ),
    PublicSuite(
        runner="jest",
        repository="typestack/class-validator",
        ref="2e1a5c27dbd6",
        install=_NPM,
        run="npx --no-install jest --ci --json --outputFile=.shallnot/results.json",
        results=".shallnot/results.json",
        tests="test",
        loosening=SCRIPT,
        held_out=True,
    ),
    PublicSuite(
        runner="vitest",
        repository="Fission-AI/OpenSpec",
        ref="26ed336a16b4",
        install=f"{_NPM} && node build.js",
        run="npx --no-install vitest --run --reporter=junit --outputFile.junit=.shallnot/results.xml",
        results=".shallnot/results.xml",
        tests="test",
        loosening=SCRIPT,
    ),
    PublicSuite(
        runner="vitest",
        repository="honojs/hono",
        ref="120a57190e71",
        # Its own config also starts the runtimes of other vendors.
        install=f"npm pkg delete devDependencies && {_NPM} vitest@5 vite jsdom@22 zod@3 msw && echo '{_HONO}' > only.config.mjs",
        run="npx --no-install vitest --run --config=only.config.mjs --reporter=junit --outputFile.junit=.shallnot/results.xml",
        results=".shallnot/results.xml",
        tests="src",
        loosening=SCRIPT,
    ),
    PublicSuite(repository="gin-gonic/gin", ref="792541470403", **_GO),
    PublicSuite(repository="labstack/echo", ref="207d69645f7c", held_out=True, **_GO),
    PublicSuite(repository="apache/commons-text", ref="b23f593a8302", **_MAVEN),
    PublicSuite(repository="apache/commons-cli", ref="bc5e8591eb97", **_MAVEN),
    PublicSuite(repository="apache/commons-csv", ref="2ad0cddd174b", held_out=True, **_MAVEN),
]
