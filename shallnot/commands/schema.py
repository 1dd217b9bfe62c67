"""`shallnot schema`."""

from collections.abc import Sequence
from importlib.resources import files

from shallnot.commands.console import write_out
from shallnot.commands.options import Parser


def main(arguments: Sequence[str], directory: str) -> int:
    parser = Parser("schema", "Print a JSON Schema.")
    parser.add_argument(
        "name",
        choices=("report", "config", "spec", "debt"),
        help="the JSON report, shallnot.yaml, a YAML spec or shallnot-debt.yaml",
    )
    name = parser.read(arguments).name
    write_out((files("shallnot") / "schemas" / f"{name}.json").read_text("utf-8"))
    return 0
