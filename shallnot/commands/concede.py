"""`shallnot concede`."""

import os
from collections.abc import Sequence

from shallnot.commands.console import write_out
from shallnot.commands.options import Parser
from shallnot.files.paths import find_upward
from shallnot.hook.concession import leave_concession
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("concede", "Let an agent's turn end as not done. The user reads the reason.")
    parser.add_argument("reason", nargs="+", metavar="REASON", help="what is not done, and why")
    reason = " ".join(parser.read(arguments).reason).strip()
    if not reason:
        parser.error("the reason is empty")
    root = find_upward(CONFIG_NAME, os.path.realpath(directory))
    if root is None:
        raise NoVerdictError(f"there is no {CONFIG_NAME} here or above; run this in the project")
    leave_concession(root, reason)
    write_out("Conceded. Tell the user what is not done and why, and end your turn.\n")
    return 0
