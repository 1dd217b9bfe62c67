"""The command that adds plugins to this very installation."""

import json
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import distribution, entry_points
from pathlib import Path

from shallnot.plugins.hookspecs import PROJECT


def offered_plugins() -> list[str]:
    """The plugins of our own that the kernel's extras name."""
    return [extra for extra in distribution(PROJECT).metadata.get_all("Provides-Extra", []) if extra != "all"]


def install_advice(names: Sequence[str]) -> str:
    """Says how to install plugins from where the kernel came, since our names are on no package index."""
    offered = offered_plugins()
    if foreign := [name for name in names if name not in offered]:
        return f"Install the package that provides {', '.join(foreign)} where shallnot is installed."
    # Reinstalling a uv tool replaces its selection, so the command repeats what is there.
    present = {entry.name for entry in entry_points(group=PROJECT)}
    extras = ",".join(name for name in offered if name in names or name in present)
    target = shlex.quote(f"{PROJECT}[{extras}] @ {_origin()}")
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return f"Install with: uv tool install --reinstall {target}"
    return f"Install with: uv pip install --python {shlex.quote(sys.executable)} {target}"


def _origin() -> str:
    recorded = json.loads(distribution(PROJECT).read_text("direct_url.json") or "{}")
    if "vcs_info" in recorded:
        return f"git+{recorded['url']}@{recorded['vcs_info']['commit_id']}"
    if "dir_info" in recorded:
        return str(recorded["url"])
    return "git+URL_OF_THE_SHALLNOT_REPOSITORY"
