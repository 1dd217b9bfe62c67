"""Bad input is exit 2 with its place and cause, and changes no file."""

import resource
import subprocess

import pytest

from tests.support.project import SCRIPTS

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.verifies("GATE-4~1")
@pytest.mark.parametrize(
    ("files", "flags", "told"),
    [
        (
            {"shallnot.yaml": "version: 1\nspec: [a]\nfail_on: off"},
            (),
            "shallnot.yaml:2: unknown key spec; did you mean specs?\nshallnot: error: shallnot.yaml:3: fail_on",
        ),
        ({"shallnot.yaml": "version: 2"}, (), "shallnot.yaml:1: version: 2 is not a format"),
        ({"shallnot.yaml": "version: 1\nspecs: [a"}, (), "shallnot.yaml:2: not valid YAML"),
        ({"shallnot.yaml": "version: 1\nspecs:\n\t- a"}, (), "indent with spaces, not tabs"),
        ({"shallnot.yaml": ""}, (), "shallnot.yaml:1: is empty"),
        ({"shallnot.yaml": "version: 1\nplugins: [pytset]"}, (), "did you mean pytest?"),
        ({"shallnot-debt.yaml": "version: 1\ndebt: [{category: x}]"}, (), "shallnot-debt.yaml:2: "),
        ({"specs/a.md": "# Nothing"}, (), "declare no requirement"),
        ({"specs/a.md": b"\n- REQ-1: caf\xe9"}, (), "specs/a.md:2: this is not UTF-8"),
        ({"specs/b.yaml": "requirements:\n  - id: [\n"}, (), "specs/b.yaml:3: not valid YAML"),
        ({"junit.xml": ""}, (), "junit.xml:1: is empty"),
        ({"junit.xml": "<testsuite>\n<testcase"}, (), "junit.xml:2: not well-formed"),
        ({"junit.xml": "<!DOCTYPE testsuite []><testsuite/>"}, (), "junit.xml:1: has a DTD"),
        ({"junit.xml": '{"numFailedTests": 0}'}, (), "junit.xml"),
        ({"r.json": '{"numFailedTests": 0}'}, ("--results", "r.json"), "is not what `jest --json` writes"),
        ({}, ("--specs", "nowhere/*.md"), "nowhere/*.md: no spec file"),
        ({}, ("--tests", "nowhere"), "nowhere: there is no such test root"),
        ({}, ("--focus-id", "X-*"), "selects no requirement"),
        ({}, ("--frmat", "json"), "did you mean --format?"),
        ({}, ("--format", "xml"), "unknown format"),
        ({}, ("--baseline", "old.json"), "the Go shallnot's: compare with a commit, by `--since REF`"),
        ({"shallnot.yaml": "version: 1\nproofs: {a: b}"}, (), "proofs; that is the Go shallnot's: remove it"),
        (
            {"shallnot.yaml": "version: 1\nseverities: {detached_example: off}"},
            (),
            "the Go shallnot's: examples",
        ),
        ({}, ("--id-pattern", "[[:upper:]]+-[0-9]+"), "no class [:upper:]; write a range"),
        ({}, ("--severity", "orphan=off"), "did you mean orphan_tag?"),
        ({}, ("--id-pattern", "("), "not a regular expression"),
        ({}, ("--json-out", "junit.xml"), "is an input of this run"),
        ({}, ("--markdown-out", "specs/a.md"), "is an input of this run"),
        ({}, ("--since", "nowhere"), "cannot compare with nowhere"),
    ],
)
def test_bad_input_is_refused(green, files, flags, told):
    before = green.write(files).files()
    assert told in green.check(*flags).refusal
    assert green.files() == before


@pytest.mark.verifies("GATE-4~1")
def test_a_file_that_cannot_be_read_is_named(green):
    (green.root / "specs/gone.md").symlink_to("nowhere")
    assert "specs/gone.md: cannot be read" in green.check().refusal


def test_a_run_without_a_verdict_leaves_no_old_report(green):
    assert green.check("--json-out", "report.json").code == 0
    assert green.write({"shallnot.yaml": "?"}).check("--json-out", "report.json").code == 2
    assert not (green.root / "report.json").exists()


@pytest.mark.verifies("GATE-4~1")
def test_a_closed_pipe_changes_no_verdict(green):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [SCRIPTS / "shallnot", "check"], cwd=green.root, env=green.environment, stdout=pipe, stderr=pipe
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 0
    assert "cannot be written" in green.call("sh", "-c", "shallnot check > /dev/full").refusal


def capped(project):
    """`check` with 1 GiB of address space and 20 seconds of CPU."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [SCRIPTS / "shallnot", "check"]
    return subprocess.run(
        command, cwd=project.root, env=project.environment, preexec_fn=cap, capture_output=True, text=True
    )


@pytest.mark.verifies("GATE-5~1")
@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("specs/b.md", lambda: "x" * (2**24 + 1), "16 MiB"),
        ("shallnot.yaml", lambda: "#" * (2**24 + 1), "16 MiB"),
        ("tests/test_b.py", lambda: "#" * 2**24 + "\nverifies('REQ-1~1')", "16 MiB"),
        ("specs/b.yaml", lambda: "requirements:\n" + BOMB, "16 MiB"),
        ("specs/b.yaml", lambda: "requirements: " + "[" * 10**5, "200 levels"),
        ("specs/b.yaml", lambda: "requirements:\n" + "- " * 10**5 + "a", "200 levels"),
        ("specs/b.md", lambda: "> " * 10**5 + "a", "200 levels"),
        ("junit.xml", lambda: "<testsuite>" * 10**5, "200 levels"),
    ],
)
def test_input_past_a_limit_is_refused_within_bounds(green, name, content, limit):
    run = capped(green.write({name: content().encode()}))
    assert run.returncode == 2, run.stderr
    assert name in run.stderr, run.stderr
    assert limit in run.stderr, run.stderr


@pytest.mark.verifies("GATE-5~1")
def test_a_results_file_past_its_limit_is_refused_unread(green):
    with (green.root / "junit.xml").open("ab") as file:
        file.truncate(2**32 + 1)
    assert "junit.xml: larger than the limit of 4 GiB" in capped(green).stderr


@pytest.mark.verifies("GATE-6~1")
def test_check_opens_no_socket(green):
    program = (
        "import os, sys; from shallnot.cli import main\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and os._exit(99))\n"
        "sys.exit(main(sys.argv[2:], '.') if sys.argv[1] == 'check' else __import__('socket').socket())"
    )
    green.write({f"tests/test_{number}.py": "" for number in range(500)}).commit()
    outputs = (f"--out={name}=../{name}" for name in ("json", "markdown", "github", "sarif", "html"))
    assert green.call("python", "-c", program, "check", "check", "--since", "main", *outputs).code == 0
    assert green.call("python", "-c", program, "the guard itself").code == 99
