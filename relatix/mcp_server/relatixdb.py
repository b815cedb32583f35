"""`relatixdb`: the seven graph tools under the command line of the Go server RelatixDB."""

import argparse
import sys
from pathlib import Path

from relatix.errors import RelatixError, UsageError

_USAGE = "relatixdb [-db PATH] [-debug] [-version] [-help] [-dump PATH]"
_HELP = f"""\
Usage: {_USAGE}

RelatixDB is a graph database that speaks MCP over standard input and output.

  -db PATH    Keep the graph at PATH, not in memory. A BoltDB file is imported once.
  -dump PATH  Print the graph at PATH and exit.
  -debug      Log each call to standard error.
  -version    Show the version and exit.
  -help       Show this message and exit.

Example:
  relatixdb -db ~/graphs/work.db"""


def main() -> None:
    options = _parser().parse_args()
    try:
        if options.help:
            print(_HELP)
        elif options.version:
            from importlib.metadata import version

            print(f"RelatixDB (relatix) {version('relatix')}")
        elif options.dump is not None:
            _dump(Path(options.dump))
        else:
            _serve(options.db, debug=options.debug)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        sys.stdout = None
        sys.exit(1)
    except (RelatixError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("relatixdb", _USAGE, add_help=False, allow_abbrev=False)
    # Go accepts one dash or two before each flag, and -flag=false for a switch.
    for name in ("db", "dump"):
        parser.add_argument(f"-{name}", f"--{name}")
    for name in ("debug", "version", "help"):
        parser.add_argument(f"-{name}", f"--{name}", nargs="?", const=True, type=_switch)
    parser.add_argument("-h", dest="help", action="store_true")
    return parser


def _switch(value: str) -> bool:
    if value.lower() not in ("1", "t", "true", "0", "f", "false"):
        raise argparse.ArgumentTypeError(f"{value!r} is not true or false")
    return value.lower() in ("1", "t", "true")


def _serve(db: str | None, *, debug: bool) -> None:
    from relatix.graph import Graph
    from relatix.mcp_server.launch import launch
    from relatix.operations.graph_tools import GRAPH_TOOLS
    from relatix.workspace import Workspace

    with Workspace.open(db=Path(db)) if db else Workspace(Graph()) as workspace:
        launch("RelatixDB", workspace, GRAPH_TOOLS, debug=debug)


def _dump(path: Path) -> None:
    from relatix.operations.escaping import one_line
    from relatix.operations.graph_tools import dump_lines
    from relatix.workspace import Workspace

    encoding = sys.stdout.encoding
    with Workspace.open(db=path, create=False) as workspace:
        for line in dump_lines(workspace.graph.view()):
            print(one_line(line).encode(encoding, "backslashreplace").decode(encoding))
    sys.stdout.flush()
