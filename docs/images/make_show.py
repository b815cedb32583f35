"""Draws `show.svg`: two real answers of `relatix show` on a copy of Django 5.2.

python docs/images/make_show.py [DJANGO_CHECKOUT]
"""

import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

HERE = Path(__file__).parent
COLUMNS = 80
COMMANDS = [
    "show BaseHandler.resolve_request --depth 2 --label calls --limit 6",
    "show BaseHandler.get_response URLResolver.resolve",
]

COLOURS = ["#3b4252", "#f7768e", "#9ece6a", "#e0af68", "#7aa2f7", "#bb9af7", "#7dcfff", "#c0caf5"]
# Rich's own template loads a font from the network.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>
.{unique_id}-matrix {{
  font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
  font-size: 20.26px;
  white-space: pre;
}}
.{unique_id}-title {{ font: bold 18px sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def terminal_output(command: str, root: Path) -> str:
    settings = {"FORCE_COLOR": "1", "COLUMNS": str(COLUMNS), "TERM": "xterm-256color"}
    settings["XDG_DATA_HOME"] = str(root.parent)  # Where its notes would go.
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return subprocess.run(
        [sys.executable, "-m", "relatix", *shlex.split(command), "--root", str(root)],
        env=environment | settings,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout


def picture(commands: list[str], root: Path) -> str:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    for command in commands:
        console.print(Text.assemble(("\n$ ", "green"), (f"relatix {command}\n", "bold")))
        console.print(Text.from_ansi(terminal_output(command, root).rstrip()))
    rgb = [tuple(bytes.fromhex(colour[1:])) for colour in COLOURS]
    theme = TerminalTheme((26, 27, 38), rgb[-1], rgb, [(86, 95, 137), *rgb[1:]])
    return console.export_svg(title="relatix", theme=theme, code_format=TEMPLATE, unique_id="show")


def main() -> None:
    if len(sys.argv) > 1:
        django = Path(sys.argv[1])
    else:
        sys.path.insert(0, str(HERE.parent.parent / "benchmarks"))
        from corpora import fetch

        django = fetch("django-5.2")
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(django, Path(scratch, "django"))
        (HERE / "show.svg").write_text(picture(COMMANDS, root), encoding="utf-8")


if __name__ == "__main__":
    main()
