"""Whatever happens to the cache, a report is the one that a run without it gives."""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.conversation import TEST

pytestmark = pytest.mark.verifies("GATE-7~1")


def damage(path, chance):
    data = path.read_bytes()
    at = chance.randrange(len(data))
    path.write_bytes(
        chance.choice([data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], b"\0" * at])
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_state_of_the_cache_changes_a_report(green, seed):
    chance, folder = random.Random(seed), green.root.parent / "user/cache/shallnot"

    def edit():
        name = chance.choice(["tests/test_a.py", "tests/test_b.py"])
        green.write({name: TEST.replace("REQ-1~1", f"REQ-1~{chance.randint(1, 2)}")})
        green.write({"specs/a.md": f"- REQ-1~{chance.randint(1, 2)}: THE SYSTEM SHALL add.\n"})
        os.utime(green.root / name, (1, 1))

    def block():
        shutil.rmtree(folder)
        folder.write_text("no folder can be made here")

    harms = [
        lambda: None,
        lambda: shutil.rmtree(folder),
        lambda: [damage(each, chance) for each in folder.iterdir()],
    ]
    chance.shuffle(harms)
    green.check()
    for harm in (*harms, block):
        edit()
        harm()
        with ThreadPoolExecutor(2) as pool:
            racing = list(pool.map(lambda _: green.check().json, range(2)))
        assert racing == [green.check("--no-cache").json] * 2


def test_a_large_read_on_several_cores_gives_the_same(green):
    green.write({f"tests/test_{number}.py": TEST for number in range(450)})
    cold = green.check()
    assert len(cold.findings("tag_not_in_results")) == 450
    assert cold.out == green.check().out == green.check("--no-cache").out


def test_what_was_read_under_one_id_pattern_is_not_used_under_another(green):
    green.write({"specs/b.md": "- OTHER-1: It SHALL subtract.\n"})
    assert list(green.check("--id-pattern", r"REQ-\d").coverage) == ["REQ-1"]
    assert list(green.check().coverage) == ["REQ-1", "OTHER-1"]


def test_no_cache_writes_none(green):
    green.check("--no-cache")
    assert not (green.root.parent / "user").exists()
