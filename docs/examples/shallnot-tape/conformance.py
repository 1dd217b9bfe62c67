"""Runs the real runner on a small suite, and holds the adapter to the kernel's promises."""

import subprocess
import tempfile
from pathlib import Path

from shallnot.testing import check_runner

SUITE = """const test = require("tape");
test("passes [verifies REQ-1~1]", async (t) => t.ok(Date.now()));
test("fails [verifies REQ-2~1]", async (t) => t.notOk(Date.now()));
test("asserts nothing [verifies REQ-3~1]", async () => {});
"""
PROJECT = {"package.json": '{"devDependencies": {"tape": "*"}}', "test/a.js": SUITE}

with tempfile.TemporaryDirectory() as folder:
    results = Path(folder, "results.tap")
    results.write_bytes(subprocess.run(["node", "--eval", SUITE], capture_output=True).stdout)
    check_runner("tape", PROJECT, results, {"REQ-1": "covered", "REQ-2": "failed", "REQ-3": "skipped"})
