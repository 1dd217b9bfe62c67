"""The Claude Code plugin's files, made from what `init` writes. Run this module to write them again."""

import json

from shallnot import __version__
from shallnot.init.instructions import skills
from shallnot.plugins.registry import Registry
from shallnot_claude import HOOKS
from tests.support.project import REPOSITORY

PLUGIN = REPOSITORY / "harnesses/claude/plugin"


def wanted_files():
    manifest = {
        "name": "shallnot",
        "version": __version__,
        "description": "shallnot's end-of-turn hook and skills. It needs the shallnot command on PATH.",
        "author": {"name": "shallnot"},
        "license": "Apache-2.0",
    }
    return {
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
        "hooks/hooks.json": HOOKS.edit().apply(None),
        **{f"skills/{name}/SKILL.md": text for name, text in skills(Registry().load().runners).items()},
    }


if __name__ == "__main__":
    for name, text in wanted_files().items():
        (PLUGIN / name).parent.mkdir(parents=True, exist_ok=True)
        (PLUGIN / name).write_bytes(text.encode())
