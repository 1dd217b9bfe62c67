"""The steps of action.yml, run as GitHub's runner would run them."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from ruamel.yaml import YAML

from tests.support.conversation import counted_project
from tests.support.project import REPOSITORY, Project
from tests.support.tools import installed

pytestmark = pytest.mark.slow

ACTION = YAML(typ="safe").load(REPOSITORY / "action.yml")
STEPS = {step["name"]: step for step in ACTION["runs"]["steps"]}
LABEL = {"name": "shallnot-accept-changes"}
SPEC = "service/specs/a.md"
WORKFLOW = """
    on: pull_request
    jobs:
      gate:
        runs-on: ubuntu-latest
        steps:
          - uses: ./
            id: shallnot
            with: {command: gate, args: --verbose, since: none, version: v1}
          - run: echo "${{ steps.shallnot.outputs.exit-code }}"
"""


def run_step(project, name, environment, inputs):
    values = {name: declared["default"] for name, declared in ACTION["inputs"].items()} | inputs

    def filled(text):
        return re.sub(r"\$\{\{ inputs\.([\w-]+) \}\}", lambda match: values[match[1]], text)

    step = STEPS[name]
    env = {name: filled(text) for name, text in step.get("env", {}).items()} | environment
    return project.call(
        "bash", "-eo", "pipefail", "-c", step["run"], cwd=filled(step.get("working-directory", ".")), env=env
    )


@pytest.fixture(scope="module")
def runner(tmp_path_factory, checkout, offline):
    """GitHub's variables, after the step that installs, in a job that has chosen an old Python."""
    temporary = Project(tmp_path_factory.mktemp("runner") / "temp")
    environment = {"RUNNER_TEMP": str(temporary.root), "GITHUB_ACTION_PATH": str(checkout)}
    old_python = {"UV_PYTHON": str(installed("python") / "conda/bin/python")}
    run = run_step(temporary, "Install shallnot", environment | offline | old_python, {})
    assert run.code == 0, run.err
    return environment


class Hub:
    """A repository with a pull request, and the runs of its workflow on a shallow clone."""

    def __init__(self, project, runner):
        self.project, self.runner = project, runner
        self.origin = Project(project.root.parent / "origin")
        counted_project(Project(self.origin.root / "service"))
        self.base = self.origin.write({".gitignore": "runs\n"}).commit()
        self.origin.git("checkout", "-q", "-b", "work")
        self.head = self.origin.commit()
        self.project.git("init", "-q")
        self.project.git("remote", "add", "origin", f"file://{self.origin.root}")
        Project(runner["RUNNER_TEMP"]).call("rm", "-f", "shallnot-accepted.json")

    def push(self, path, old, new, branch="work"):
        self.origin.git("checkout", "-q", branch)
        self.origin.replace(path, old, new)
        commit = self.origin.commit()
        if branch == "work":
            self.head = commit
        return self

    def merge(self):
        self.origin.git("checkout", "-q", "-B", "merged", "main")
        self.origin.git("merge", "-q", "--no-ff", "work")
        return self.origin.git("rev-parse", "HEAD")

    def pull_request(self, action="synchronize", labels=(), checkout=None, env=None, **inputs):
        pull_request = {"base": {"sha": self.base}, "head": {"sha": self.head}, "labels": labels}
        event = {"action": action, "label": (labels or [None])[-1], "pull_request": pull_request}
        return self.run(event, checkout or self.merge(), env or {}, inputs)

    def run(self, event, commit, env, inputs):
        project = self.project
        project.git("fetch", "-q", "--depth=1", "origin", commit)
        project.git("checkout", "-q", "--force", commit)
        project.write({"../event.json": json.dumps(event), "../output": "", "../summary": ""})
        files = {"EVENT_PATH": "event.json", "OUTPUT": "output", "STEP_SUMMARY": "summary"}
        environment = (
            self.runner
            | env
            | {f"GITHUB_{name}": str(project.root.parent / file) for name, file in files.items()}
        )
        run = run_step(
            project, "Judge", environment, {"working-directory": "service", "command": "gate"} | inputs
        )
        self.outputs = dict(line.split("=", 1) for line in project.read("../output").splitlines())
        return run


@pytest.fixture
def hub(project, runner):
    return Hub(project, runner)


def test_the_action_has_its_own_python(project, runner):
    run = project.call(f"{runner['RUNNER_TEMP']}/shallnot/bin/python", "--version")
    assert run.out.startswith(f"Python {(REPOSITORY / '.python-version').read_text().strip()}.")


@pytest.mark.verifies("REPORT-5~1")
def test_a_pull_request_is_compared_with_its_base(hub, project):
    run = hub.push(SPEC, "SHALL", "MAY").pull_request()
    assert run.code == 1, run.err
    assert hub.outputs == {
        "exit-code": "1",
        "json-report": str(project.root / "service/shallnot-report.json"),
    }
    assert f"::error file={SPEC},line=1,title=shallnot%3A statement_changed" in run.out
    assert "statement_changed" in project.read("../summary")
    assert json.loads(project.read("service/shallnot-report.json"))["verdict"] == "fail"
    assert hub.pull_request(checkout=hub.head).code == 1
    assert hub.pull_request(since="main").code == 1
    assert hub.pull_request(since="none").code == 0


@pytest.mark.verifies("REPORT-5~1")
def test_a_pull_request_is_not_blamed_for_what_its_base_took_in_since(hub):
    assert hub.push(SPEC, "SHALL", "MAY", branch="main").pull_request().code == 0


@pytest.mark.parametrize("since", ["", "main"])
def test_a_checkout_without_the_pull_request_has_no_verdict(hub, since):
    hub.push(SPEC, "SHALL", "MAY")
    run = hub.pull_request(checkout=hub.base, env={"GITHUB_EVENT_NAME": "pull_request_target"}, since=since)
    assert run.code == 2
    assert "does not hold the pull request" in run.err


@pytest.mark.verifies("REPORT-6~1")
def test_the_label_accepts_what_stood_when_it_was_set(hub):
    hub.push(SPEC, "SHALL", "MAY")
    assert hub.pull_request(labels=[LABEL]).code == 1
    assert hub.pull_request("labeled", [LABEL]).code == 0
    assert hub.outputs["accepted"] == "true"
    assert hub.push("service/code.py", "", "more = 1\n").pull_request(labels=[LABEL]).code == 0
    assert "accepted" not in hub.outputs
    assert hub.pull_request("unlabeled").code == 1
    assert hub.push(SPEC, "MAY", "NEED NOT").pull_request(labels=[LABEL]).code == 1
    assert hub.pull_request("labeled", [LABEL, {"name": "bug"}]).code == 1


@pytest.mark.parametrize(("labels", "code"), [([], 1), ([LABEL], 0)])
def test_a_merge_group_is_compared_with_its_base_and_takes_its_pull_requests_label(hub, labels, code):
    requests = []

    class Api(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["Authorization"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"labels": labels}).encode())

    hub.push(SPEC, "SHALL", "MAY").push("service/suite.sh", "echo", "echo token=$SHALLNOT_TOKEN.; echo")
    commit = hub.merge()
    group = {
        "base_sha": hub.base,
        "head_sha": commit,
        "head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{hub.base}",
    }
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        env = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}", "GITHUB_REPOSITORY": "a/b"}
        run = hub.run({"merge_group": group}, commit, env | {"SHALLNOT_TOKEN": "secret", "no_proxy": "*"}, {})
    assert run.code == code
    assert requests == [("/repos/a/b/pulls/7", "Bearer secret")]
    assert "token=." in run.err


def test_no_shell_sees_an_input(hub, project):
    run = hub.pull_request(args="--specs '$(touch ../../taken)' `touch ../../taken`")
    assert run.code == 2
    assert hub.outputs == {"exit-code": "2", "json-report": ""}
    assert not (project.root.parent / "taken").exists()
    assert not any("${{" in step.get("run", "") for step in STEPS.values())


def test_what_is_remembered_is_what_is_recalled():
    recall, remember = (STEPS[f"{verb} the accepted changes"]["with"] for verb in ("Recall", "Remember"))
    assert recall["path"] == remember["path"] == "${{ runner.temp }}/shallnot-accepted.json"
    assert remember["key"].startswith(recall["restore-keys"])


def test_actionlint_accepts_the_action_and_our_workflows(project):
    tools = installed("actionlint") / "conda/bin"
    files = {
        name: (REPOSITORY / name).read_bytes() for name in ("action.yml", ".github/workflows/release.yml")
    }
    project.write(files | {".github/workflows/use.yml": WORKFLOW}).commit()
    run = project.call(tools / "actionlint", "-shellcheck", tools / "shellcheck")
    assert run.code == 0, run.out
    project.replace(".github/workflows/use.yml", "since:", "sense:")
    assert project.call(tools / "actionlint").code == 1
