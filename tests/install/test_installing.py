"""Each documented way to install, outside the checkout."""

import hashlib
import re
import shutil
import sys
import tomllib

import packaging.tags
import packaging.utils
import pytest

from tests.support.project import REPOSITORY, SCRIPTS
from tests.support.runners import PYTHON
from tests.support.tools import installed

pytestmark = pytest.mark.slow

PIP = "python -m venv ../env && ../env/bin/pip install -q"
UV = "UV_TOOL_DIR=../tools UV_TOOL_BIN_DIR=../env/bin uv tool install -q --compile-bytecode --python $PYTHON"
BUILD = "$CHECKOUT/.ci/build ../dist &&"
EVERYTHING = 22
WAYS = {
    "everything from git": (f'{UV} "shallnot[all] @ git+file://$CHECKOUT"', EVERYTHING),
    "chosen adapters": (f'{UV} "shallnot[pytest,claude] @ git+file://$CHECKOUT"', 2),
    "the wheels": (f"{BUILD} {PIP} ../dist/*.whl", EVERYTHING),
    "a clone": (f"{PIP} $CHECKOUT $CHECKOUT/adapters/*/ $CHECKOUT/harnesses/*/", EVERYTHING),
    "the root wheel": (f"{BUILD} {PIP} ../dist/shallnot-*.whl", 0),
    "the kernel from git": (f"{PIP} git+file://$CHECKOUT", 0),
}


@pytest.fixture
def install(project, offline, checkout):
    def install(line):
        env = offline | {"CHECKOUT": str(checkout), "PYTHON": sys.executable}
        run = project.call("bash", "-ec", line, env=env)
        assert run.code == 0, run.err
        project.environment["PATH"] = f"{SCRIPTS}:{project.root}/../env/bin:{project.environment['PATH']}"
        return lambda *arguments, **options: project.call(
            project.root / "../env/bin/shallnot", *arguments, **options
        )

    return install


@pytest.mark.verifies("PLUGIN-2~1")
@pytest.mark.parametrize(("line", "plugins"), WAYS.values(), ids=WAYS)
def test_it_equips_and_gates_a_project(project, install, line, plugins):
    shallnot = install(line)
    assert shallnot("doctor").out.count("(shallnot-") == plugins
    shutil.copytree(REPOSITORY / "docs/examples/quickstart", project.root / "../quickstart")
    for command in ("gate", "check"):
        run = shallnot(command, cwd="../quickstart")
        assert run.code == 1, run.err
        assert "PWD-1~1  covered" in run.out, run.err
    project.write(
        {"specs/a.md": "REQ-1: It SHALL add.", PYTHON.file: PYTHON.source(PYTHON.write("a", "REQ-1~1"))}
    )
    assert ("These plugins are not installed" in shallnot("init").out) == (plugins == 0)
    own_command = "--test-command", "python -m pytest --junitxml=r.xml", "--results", "r.xml"
    run = shallnot("gate", *(() if plugins else own_command))
    assert run.code == 0, run


def locked_packages(project, *options):
    run = project.call("uv", "export", "--frozen", "--project", REPOSITORY, "--no-hashes", *options)
    return set(re.findall(r"(?m)^([\w.-]+)==", run.out))


def test_the_readmes_run_command_installs_no_development_tool(project):
    readme = (REPOSITORY / "README.md").read_text("utf-8")
    [options] = re.findall(r"(?m)/uv run (.*) --with pytest --directory \S+ shallnot gate$", readme)
    packages = locked_packages(project, *options.split())
    assert "attrs" in packages
    assert packages.isdisjoint({"ruff", "mypy", "playwright", "hypothesis", "import-linter"})


def test_no_locked_library_needs_a_compiler():
    usable = set(packaging.tags.sys_tags())
    for package in tomllib.loads((REPOSITORY / "uv.lock").read_text("utf-8"))["package"]:
        names = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", ())]
        tags = {*packaging.utils.parse_wheel_filename(name)[3] for name in names}
        assert "registry" not in package["source"] or tags & usable, package["name"]


def test_the_build_has_a_checksum_for_every_wheel(project, install):
    install("$CHECKOUT/.ci/build dist")
    wheels = sorted((project.root / "dist").glob("*.whl"))
    sums = [f"{hashlib.sha256(each.read_bytes()).hexdigest()}  {each.name}" for each in wheels]
    assert sorted(project.read("dist/checksums.txt").splitlines()) == sorted(sums)
    assert len(wheels) == EVERYTHING + 2


@pytest.mark.verifies("PLUGIN-2~1")
@pytest.mark.parametrize(
    ("adapter", "libraries"),
    [
        ("go", "shallnot_go tree_sitter_go msgspec"),
        ("rust", "shallnot_rust tree_sitter_rust"),
        ("node", "shallnot_node shallnot_javascript tree_sitter_javascript tree_sitter_typescript"),
    ],
)
def test_one_adapter_brings_no_other_adapters_library(project, install, adapter, libraries):
    install(f'{UV} "shallnot[{adapter}] @ git+file://$CHECKOUT"')
    found = {
        each.name.partition("-")[0] for each in project.root.parent.glob("tools/shallnot/lib/*/*/*.dist-info")
    }
    assert {name for name in found if name.startswith(("tree_sitter_", "shallnot_", "msgspec"))} == set(
        libraries.split()
    )


@pytest.mark.verifies("PLUGIN-3~1")
def test_the_tutorials_adapter_installs_conforms_and_gates(project, install, checkout):
    example = checkout / "docs/examples/shallnot-tape"
    shallnot = install(f'{UV} "shallnot @ git+file://$CHECKOUT" --with {example}')
    project.environment["PATH"] = f"{installed('javascript')}/conda/bin:{project.environment['PATH']}"
    (project.root / "node_modules").symlink_to(installed("scripts") / "node_modules")
    run = project.call(project.root / "../tools/shallnot/bin/python", example / "conformance.py")
    assert run.code == 0, run.err
    test = 'const test = require("tape");\ntest("a [verifies REQ-1~1]", async (t) => t.ok(t.name));\n'
    manifest = '{"devDependencies": {"tape": "*"}}'
    project.write({"package.json": manifest, "test/a.js": test, "specs/a.md": "REQ-1: a"})

    assert shallnot("init").code == 0
    assert shallnot("gate").code == 0
    assert sum(len(each.read_text().splitlines()) for each in example.iterdir() if each.is_file()) < 110
