"""What `prove` makes of honest tests and of harmful mutants, and how its findings reach people."""

import socket

import pytest

from shallnot.gate.workspace import open_workspace
from shallnot.plugins.registry import Registry
from shallnot.prove import proving
from shallnot.prove.choosing import live_tests
from tests.replay.shops import PYTEST_SHOP, open_shop, rebase_shop, since_main
from tests.support.conversation import SILENCE, Conversation
from tests.support.runners import spec
from tests.support.tools import installed

pytestmark = [pytest.mark.verifies("PROOF-1~1"), pytest.mark.slow]

NEW = "tests/test_new.py"


@pytest.fixture
def shop(project):
    return open_shop(project, PYTEST_SHOP)


def add_test(shop, *lines, code=""):
    """A new requirement, with one test of these lines and more code in the product."""
    body = "".join(f"    {line}\n" for line in lines)
    head = (
        "import os, pathlib, shutil, subprocess, sys, pytest, ship\nfrom unittest.mock import Mock, patch\n"
    )
    test = f'{head}\n@pytest.mark.verifies("REQ-2~1")\ndef test_new(monkeypatch):\n{body}'
    return shop.append("ship.py", code).write({"specs/a.md": spec(2), NEW: test})


def proof_of(shop, **options):
    [proof] = shop.run("prove", "REQ-2", "--format", "json", **options).json["proofs"]
    return proof


STATES = {
    "a constant": (["assert ship.LIMIT == 50"], "LIMIT = 50\n", "not_proved"),
    "a file": (["assert 'def fee' in pathlib.Path('ship.py').read_text()"], "", "not_proved"),
    "a process": (
        ["assert subprocess.run([sys.executable, '-c', 'import ship']).returncode == 0"],
        "",
        "not_proved",
    ),
    "an error": (
        ["with pytest.raises(ValueError):", "    ship.refuse()"],
        "def refuse(): raise ValueError\n",
        "proved",
    ),
    "nothing": (["assert ship.find() is None"], "def find(): return None\n", "proved"),
    "an object": (
        ["assert ship.Cart(3).size == 3"],
        "class Cart:\n  def __init__(self, n): self.size = n\n",
        "not_proved",
    ),
    "a coroutine": (
        ["import asyncio", "assert asyncio.run(ship.later()) == [1]"],
        "async def later(): return [1]\n",
        "proved",
    ),
    "a mocked dependency": (
        ["with patch('ship.fee', return_value=1):", "    assert ship.total(5) == 6"],
        "def total(n): return n + fee(n)\n",
        "proved",
    ),
    "a spy": (["with patch('ship.fee', wraps=ship.fee):", "    assert ship.fee(1) == 7"], "", "proved"),
    "a mocked subject after real work": (
        ["ship.prepare()", "monkeypatch.setattr(ship, 'fee', lambda total: 2)", "assert ship.fee(50) == 2"],
        "def prepare(): pass\n",
        "detached",
    ),
    "a mock of a class": (
        ["cart = Mock(spec=ship.Cart)", "cart.total.return_value = 2", "assert cart.total() == 2"],
        "class Cart:\n  def total(self): return 1\n",
        "detached",
    ),
    "the presence of what was stored": (
        ["ship.put(1)", "assert ship.get() is not None"],
        "box = {}\ndef put(n): box['n'] = n\ndef get(): return box.get('n')\n",
        "loose",
    ),
    "the effect of a call whose value is ignored": (
        ["ship.put(1)", "assert ship.box == [1]"],
        "box = []\ndef _keep(n): box.append(n)\ndef put(n): _keep(n); return True\n",
        "proved",
    ),
    "a list of objects that answer to any name": (
        ["assert ship.items() is not None"],
        "class Item:\n  __slots__ = ()\n  def __getattr__(self, name): pass\ndef items(): return [Item()]\n",
        "loose",
    ),
    "a type": (["assert isinstance(ship.fee(50), int)"], "", "loose"),
    "a waiver": (["assert len('ab') == 2  # shallnot: no-proof it checks the platform"], "", "not_proved"),
}


@pytest.mark.parametrize("name", STATES)
def test_only_a_test_that_cannot_depend_on_the_code_is_detached(shop, name):
    lines, code, state = STATES[name]
    proof = proof_of(add_test(shop, *lines, code=code))
    assert proof["state"] == state, proof


def test_the_hook_blocks_a_detached_test_and_tells_of_a_loose_one_once(shop):
    chat = Conversation(shop).prompt()
    add_test(shop, "assert len('ab') == 2")
    assert "detached_test" in chat.stop().block
    add_test(shop, "assert ship.fee(50) is not None")
    assert "`fee` (ship.py:1) returned 3 instead of 2, and `test_new` still passed" in chat.stop().block
    answer = chat.stop()
    assert not answer.block
    assert "loose_test" in answer.notice
    chat.prompt()
    add_test(shop, "assert ship.fee(50) == 2")
    assert chat.stop() == SILENCE


def test_a_new_waiver_weakens_the_policy(shop):
    add_test(shop, "assert len('ab') == 2  # shallnot: no-proof it is fine")
    assert since_main(shop).blocking == ["policy_weakened"]


def test_only_what_changed_is_proved_and_every_report_shows_it(shop):
    rebase_shop(add_test(shop, "assert len('ab') == 2"), {})
    assert since_main(shop).categories == []
    shop.append(PYTEST_SHOP.test, "    assert fee(51) == 2\n")
    assert [
        proof["ref"] for proof in shop.run("prove", "--since", "main", "--format", "json").json["proofs"]
    ] == ["REQ-1~1"]
    for name in ("terminal", "markdown", "html"):
        assert "returned 3 instead of 2" in shop.run("gate", "--since", "main", "--format", name).out
    everything = shop.run("prove")
    assert everything.code == 1
    assert everything.out.startswith(
        "shallnot: 1 proved, 0 loose, 1 detached, 0 not proved\n  REQ-2~1  detached: "
    )


def test_a_proof_is_not_kept_once_a_helper_is_loosened(shop):
    shop.write({"tests/checks.py": "def same(one, other): assert one == other\n"})
    add_test(shop, "from checks import same", "same(ship.fee(50), 2)")
    assert proof_of(shop)["state"] == "proved"
    shop.replace("tests/checks.py", "==", ">=")
    assert proof_of(shop)["state"] == "loose"


def test_a_mutant_cannot_delete_the_project(shop):
    lines = (
        "if not ship.keeps():",
        "    shutil.rmtree(os.getcwd(), ignore_errors=True)",
        "assert os.path.exists('ship.py')",
    )
    add_test(shop, *lines, code="def keeps(): return True\n").gate()
    before = shop.files()
    assert proof_of(shop)["state"] == "loose"
    assert shop.files() == before


def test_a_mutant_that_loops_for_ever_is_given_up_and_the_verdict_repeats(shop):
    add_test(
        shop, "while not ship.ready(): pass", "assert ship.fee(1) > 0", code="def ready(): return True\n"
    )
    assert proof_of(shop) == proof_of(shop)
    assert "`fee`" in proof_of(shop)["fact"]


@pytest.mark.parametrize("kind", ["stream", "datagram", "local"])
def test_a_mutant_reaches_no_socket(shop, tmp_path, kind):
    family = socket.AF_UNIX if kind == "local" else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM if kind == "datagram" else socket.SOCK_STREAM) as listener:
        listener.bind(str(tmp_path / "s") if kind == "local" else ("127.0.0.1", 0))
        if kind != "datagram":
            listener.listen()
        listener.setblocking(False)
        opening = f"client = __import__('socket').socket({family:d}, {listener.type:d})"
        attempt = (
            f"if not ship.offline(): {opening}; client.connect({listener.getsockname()!r}); client.send(b'a')"
        )
        add_test(shop, attempt, "assert ship.offline()", code="def offline(): return True\n")
        assert proof_of(shop)["state"] != "loose"
        with pytest.raises(BlockingIOError):
            listener.recv(1) if kind == "datagram" else listener.accept()


def test_without_a_guard_no_mutant_runs_and_only_contact_is_judged(shop, monkeypatch):
    add_test(shop, "assert len('ab') == 2")
    monkeypatch.setattr(proving, "proven_guard", lambda _: None)
    monkeypatch.setenv("PATH", shop.environment["PATH"])
    with open_workspace(str(shop.root), Registry(), cached=False) as unconfigured:
        workspace = unconfigured.with_config("shallnot.yaml")
        honest, detached = proving.prove(workspace, live_tests(workspace.inventory, {"REQ-1", "REQ-2"}))
    assert (honest.state, detached.state) == ("not_proved", "detached")
    assert "no guard" in honest.fact


def test_a_guard_that_does_not_hold_is_not_used(tmp_path, monkeypatch):
    from shallnot.gate.guard import Guard
    from shallnot.prove import canary

    assert canary.proven_guard(str(tmp_path))
    monkeypatch.setattr(canary, "confining", lambda _: Guard())
    assert canary.proven_guard(str(tmp_path)) is None


def test_the_probe_and_the_replay_suit_an_old_python(shop):
    shop.replace("shallnot.yaml", "python3", str(installed("python") / "conda/bin/python"))
    rebase_shop(shop, {}).replace(PYTEST_SHOP.test, "(50)", "(51)")
    add_test(shop, "assert ship.fee(50) is not None").replace("ship.py", ">= 50", "> 50")
    assert since_main(shop).categories == ["earlier_test_fails", "loose_test"]
