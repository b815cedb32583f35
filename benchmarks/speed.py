"""Time everything that a user calls, with codegraph in the same run where it has the feature.

    python benchmarks/speed.py                          # all but `scale`
    python benchmarks/speed.py cold --corpus go-1.19    # some rows
    python benchmarks/speed.py scale                    # the Linux kernel under a 4 GB cap

The table goes to standard output as Markdown, and the status is 1 if a row misses its target.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from corpora import CORPORA
from speed_parts import cold, every_call, questions, scale, updates
from speed_parts.bench import Bench

GROUPS = {
    "cold": cold.measure,
    "update": updates.measure,
    "questions": questions.measure,
    "api": every_call.measure_api,
    "every": every_call.measure,
    "scale": scale.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--corpus", action="append", choices=CORPORA, metavar="NAME", default=[])
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="cold builds of each")
    parser.add_argument("--codegraph", type=Path, metavar="DIR", help="an npm prefix that has it")
    parser.add_argument("--alone", action="store_true", help="leave codegraph out")
    parser.add_argument("--tenth", action="store_true", help="`scale` stops after a tenth")
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"unknown group {unknown.pop()!r}; choose from {', '.join(GROUPS)}")

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options)
        for name in options.groups or [name for name in GROUPS if name != "scale"]:
            GROUPS[name](bench)
    if bench.table.missed:
        sys.exit(f"\n{len(bench.table.missed)} missed: {'; '.join(bench.table.missed)}")


if __name__ == "__main__":
    main()
