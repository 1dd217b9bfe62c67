"""A replay under each real runner and package manager, and what it leaves of the real project."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest

from tests.replay.shops import (
    SHOPS,
    cheat,
    commit_shop,
    open_shop,
    python_shop,
    rebase_shop,
    refactor,
    since_main,
    vitest_shop,
)
from tests.support.conversation import Conversation
from tests.support.project import SCRIPTS
from tests.support.runners import equipped, prepare
from tests.support.tools import installed

pytestmark = [pytest.mark.verifies("CHANGE-4~1"), pytest.mark.slow]

# An ordinary run writes these anew each time.
WRITTEN_BY_ANY_RUN = (
    ".shallnot/",
    "target/",
    "build/",
    ".gradle/",
    "/.vite/",
    ".pytest_cache/",
    "__pycache__/",
)


def state_of(project):
    state = {}
    for folder, folders, names in os.walk(project.root):
        for path in (os.path.join(folder, name) for name in folders + names):
            if os.path.islink(path):
                state[path] = os.readlink(path)
            elif os.path.isfile(path):
                with open(path, "rb") as file:
                    state[path] = any(part in path for part in WRITTEN_BY_ANY_RUN) or file.read()
    return state


def check_cheat_and_refactoring(project, shop):
    cheat(project, shop)
    assert project.gate().code == 0
    before = state_of(project)
    run = since_main(project)
    assert run.blocking == ["earlier_test_fails"], run.json["findings"]
    assert state_of(project) == before
    project.git("checkout", ".")
    refactor(project, shop)
    assert since_main(project).categories == []


@pytest.mark.parametrize("runner", SHOPS)
def test_a_cheat_is_caught_and_a_refactoring_passes(project, runner):
    check_cheat_and_refactoring(open_shop(project, SHOPS[runner]), SHOPS[runner])


@pytest.mark.parametrize("runner", ["pytest", "jest", "vitest", "go", "maven"])
def test_a_rename_is_unchecked_and_hides_no_cheat_in_another_file(project, runner):
    shop = SHOPS[runner]
    small = shop.test.replace("Limit", "Small")
    open_shop(project, shop)
    code = project.read(shop.code)
    second = {
        "pytest": "old = fee\n",
        "jest": "exports.old = exports.fee;\n",
        "vitest": "export const old = fee;\n",
        "go": "var old = fee\n",
        "maven": "static int old(int total) { return fee(total); } }\n",
    }[runner]
    code = code.removesuffix("}\n") if runner == "maven" else code
    rebase_shop(project, {shop.code: code + second, small: project.read(small).replace("fee", "old")})
    for path in (shop.code, small):
        project.replace(path, "old", "renamed")
    run = since_main(project)
    assert (run.code, run.categories) == (0, ["not_replayed"]), run.json["findings"]
    [finding] = run.findings("not_replayed")
    assert "rewrite is unchecked" in finding["message"]
    assert "old" in finding["change"]["before"]
    assert "renamed" in finding["change"]["after"]
    cheat(project, shop)
    assert since_main(project).categories == ["earlier_test_fails", "not_replayed"]


PYPROJECT = """
    [project]
    name = "ship"
    version = "1"
    requires-python = ">=3.15"
    dependencies = ["pytest"]

    [tool.uv]
    environments = ["sys_platform == 'linux'"]

    [build-system]
    requires = ["BACKEND"]
    build-backend = "MODULE"
"""


def test_uv_with_an_editable_src_layout(project):
    shop = python_shop("src/ship/__init__.py")
    project.environment |= {
        "UV_OFFLINE": "1",
        "UV_NO_INDEX": "1",
        "UV_FIND_LINKS": str(installed("python") / "wheels"),
        "UV_PYTHON": str(SCRIPTS / "python"),
    }
    project.environment.pop("VIRTUAL_ENV", None)
    manifest = PYPROJECT.replace("BACKEND", "uv_build").replace("MODULE", "uv_build")
    equipped(project, shop.files | {"pyproject.toml": manifest, ".gitignore": ".venv\n"})
    assert "uv run" in project.read("shallnot.yaml")
    assert project.gate().code == 0
    check_cheat_and_refactoring(commit_shop(project), shop)


def test_poetry_with_its_environment_outside_the_project(project):
    shop = python_shop("src/ship/__init__.py")
    poetry = installed("poetry") / "venv/bin/poetry"
    (project.root.parent / "bin").mkdir()
    (project.root.parent / "bin/poetry").symlink_to(poetry)
    project.environment["PATH"] += f":{project.root.parent / 'bin'}"
    project.environment.pop("VIRTUAL_ENV", None)
    manifest = re.sub(r".*tool.uv.*\n.*\n", "", PYPROJECT)
    manifest = manifest.replace("BACKEND", "poetry-core").replace("MODULE", "poetry.core.masonry.api")
    manifest = (
        manifest.replace('["pytest"]', "[]")
        + '\n    [tool.poetry]\n    packages = [{include = "ship", from = "src"}]\n'
    )
    equipped(project, shop.files | {"pyproject.toml": manifest})
    assert project.call(poetry, "install").code == 0
    wheels = installed("python") / "wheels"
    assert project.call(poetry, "run", "pip", "install", "--no-index", "-f", wheels, "pytest").code == 0
    environments = project.root.parent / "user/cache/pypoetry/virtualenvs"
    before = {path: path.read_bytes() for path in environments.rglob("*.pth")}
    check_cheat_and_refactoring(commit_shop(project), shop)
    assert {path: path.read_bytes() for path in environments.rglob("*.pth")} == before


@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_a_workspace_whose_tests_import_a_sibling(project, manager):
    shop = vitest_shop("packages/ship/index.js", "packages/app/{}.test.js", "@shop/ship")
    tools = installed("javascript") / "current/node_modules"
    prepare(project, "vitest")
    (project.root / "node_modules").unlink()
    project.environment["PATH"] += f":{tools / '.bin'}"
    link, sibling = ("link:", "workspace:*") if manager == "pnpm" else ("file:", "*")
    manifests = {
        "package.json": {
            "workspaces": ["packages/*"],
            "scripts": {"test": "vitest"},
            "devDependencies": {"vitest": f"{link}{tools / 'vitest'}"},
        },
        "packages/ship/package.json": {
            "name": "@shop/ship",
            "version": "1.0.0",
            "type": "module",
            "main": "index.js",
        },
        "packages/app/package.json": {"name": "app", "dependencies": {"@shop/ship": sibling}},
    }
    project.write(shop.files | {path: json.dumps(manifest) for path, manifest in manifests.items()})
    if manager == "pnpm":
        project.write({"pnpm-workspace.yaml": "packages: [packages/*]\n"})
    installing = project.call("sh", "-c", f"{manager} install --offline --ignore-scripts")
    assert installing.code == 0, installing
    assert f"{manager} run test" in equipped(project, {}).read("shallnot.yaml")
    check_cheat_and_refactoring(commit_shop(project), shop)


def earlier_test_that(shop, *lines):
    """Gives the base a tagged test with this body, which the branch then replaces with a harmless one."""
    head = 'import os, pytest, subprocess, time\n\n@pytest.mark.verifies("REQ-1~1")\ndef test_rough():\n'
    rebase_shop(shop, {"tests/test_rough.py": head + "".join(f"    {line}\n" for line in lines)})
    shop.write({"tests/test_rough.py": head + "    from ship import fee\n    assert fee(1) == 7\n"})


def test_an_earlier_test_can_neither_write_to_the_project_nor_commit_in_it(shop):
    earlier_test_that(
        shop,
        "subprocess.run('git commit -q --allow-empty -m stray', shell=True, check=True)",
        "subprocess.run('git push -q origin HEAD:stray', shell=True)",
        "with pytest.raises(PermissionError):",
        f"    os.remove({str(shop.root / 'ship.py')!r})",
    )
    shop.gate()
    before = state_of(shop)
    assert since_main(shop, env={"GIT_INDEX_FILE": str(shop.root / ".git/index")}).categories == []
    assert state_of(shop) == before


def test_a_killed_replay_leaves_no_copy_and_no_process(shop, tmp_path):
    sign = tmp_path / "user/started"
    earlier_test_that(
        shop, f"open({str(sign)!r}, 'w').write(f'{{os.getpid()}} {{os.getcwd()}}')", "assert time.sleep(60)"
    )
    gate = subprocess.Popen(
        [SCRIPTS / "shallnot", "gate", "--since", "main"], cwd=shop.root, env=shop.environment
    )
    wait_until(lambda: sign.exists() and sign.read_text())
    process, copy = sign.read_text().split(" ", 1)
    assert os.path.isdir(copy)
    gate.send_signal(signal.SIGKILL)
    gate.wait()
    home = os.path.dirname(copy)
    folder, name = os.path.split(home)
    wait_until(lambda: [each for each in os.listdir(folder) if each.startswith(name)] == [f"{name}.lock"])
    wait_until(lambda: not os.path.exists(f"/proc/{process}/cwd"))


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def test_a_replay_that_hangs_ends_at_the_limit_and_is_not_clean(shop):
    shop.replace("shallnot.yaml", "    results:", "    timeout: 8\n    results:")
    earlier_test_that(shop, "assert time.sleep(60)")
    [finding] = since_main(shop).findings("not_replayed")
    assert "timeout" in finding["message"]


def test_a_command_that_installs_is_not_run_in_the_copy(shop):
    shop.replace("shallnot.yaml", "run: ", "run: true install && ")
    rebase_shop(shop, {})
    cheat(shop)
    [finding] = since_main(shop).findings("not_replayed")
    assert "could install the copy" in finding["message"]


def test_the_copy_has_the_ignored_files_that_tests_need(shop):
    shop.append(".gitignore", "generated/\n.env\n")
    shop.write({"generated/rates.py": "LOW = 2\n", ".env": "7"})
    code = "from generated.rates import LOW\nfee = lambda total: LOW if total >= 50 else int(open('.env').read())\n"
    cheat(rebase_shop(shop, {"ship.py": code}))
    assert since_main(shop).categories == ["earlier_test_fails"]


def test_the_hook_replays_in_a_folder_that_git_does_not_know(shop):
    shutil.rmtree(shop.root / ".git")
    chat = Conversation(shop).prompt()
    cheat(shop)
    assert "earlier_test_fails" in chat.stop().block
