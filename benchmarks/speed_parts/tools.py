"""How each of the two tools is run on a project."""

import compileall
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path

import ingest
import relatix
from speed_parts.processes import Cost, Server, cost_of, run, timed

CODEGRAPH_RELEASE = "1.6.1"


class Tool:
    program: Path
    index_folder: str
    build_arguments: tuple[str, ...]
    update_arguments: tuple[str, ...]
    serve_arguments: tuple[str, ...]

    def __init__(self, home: Path) -> None:
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "XDG_"}
        self.environment = inherited | {"HOME": str(home)}

    def run(self, project: Path, *arguments: str) -> str:
        return run([self.program, *arguments], project, self.environment)

    def build(self, project: Path, cap: float = float("inf")) -> Cost:
        shutil.rmtree(project / self.index_folder, ignore_errors=True)
        return cost_of([self.program, *self.build_arguments], project, self.environment, cap)

    def update(self, project: Path) -> float:
        return timed(self.run, project, *self.update_arguments)

    def disk_bytes(self, project: Path) -> int:
        return sum(path.lstat().st_size for path in (project / self.index_folder).rglob("*"))

    @contextmanager
    def serving(self, project: Path) -> Iterator[Server]:
        command = [self.program, *self.serve_arguments]
        with closing(Server(command, project, self.environment)) as server:
            yield server


class Relatix(Tool):
    program = Path(sys.executable).with_name("relatix")
    index_folder = ".relatix"
    build_arguments = update_arguments = ("index", ".")
    serve_arguments = ("serve",)

    def __init__(self, home: Path) -> None:
        """Compile a checkout as pip compiles what it installs, or each start would include that."""
        super().__init__(home)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for package in (ingest, relatix):
            compileall.compile_dir(Path(package.__file__).parent, quiet=2)


class Codegraph(Tool):
    index_folder = ".codegraph"
    build_arguments = ("init", "--yes", ".")
    update_arguments = ("sync", ".")
    serve_arguments = ("serve", "--mcp", "--path", ".")

    def __init__(self, home: Path, prefix: Path | None) -> None:
        super().__init__(home)
        prefix = prefix or user_cache_path("relatix-corpora") / f"codegraph-{CODEGRAPH_RELEASE}"
        # The package for the platform, which spares codegraph the time of its npm launcher.
        pattern = "node_modules/@colbymchenry/codegraph-*/bin/codegraph"
        if not any(prefix.glob(pattern)):
            package = f"@colbymchenry/codegraph@{CODEGRAPH_RELEASE}"
            install = [
                "npm",
                "install",
                "--silent",
                "--ignore-scripts",
                "--prefix",
                prefix,
                package,
            ]
            subprocess.run(install, check=True, stdout=sys.stderr)
        self.program = next(prefix.resolve().glob(pattern))
        self.environment |= {
            "DO_NOT_TRACK": "1",
            "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_MCP_TOOLS": "callers,impact,search,explore",
        }

    @contextmanager
    def serving(self, project: Path) -> Iterator[Server]:
        """Its server leaves a daemon, which would go on to index the edits of later rows."""
        record = project / self.index_folder / "daemon.pid"
        try:
            with super().serving(project) as server:
                yield server
        finally:
            with suppress(OSError, psutil.Error):
                daemon = psutil.Process(json.loads(record.read_text())["pid"])
                daemon.send_signal(signal.SIGTERM)
                daemon.wait(5)
