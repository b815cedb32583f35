"""Finding the compilers, and running the oracles that are written in their own languages."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.accuracy.truth import Row

HERE = Path(__file__).parent


def bind_typescript(root: Path) -> list[Row]:
    compiler = npm_package("typescript", "5.6.3")
    return _rows([program("node"), HERE / "tsc.cjs", compiler, root], root)


def bind_go(root: Path) -> list[Row]:
    binary = root.with_name("go-oracle")
    subprocess.run([program("go"), "build", "-o", binary, "gotypes.go"], cwd=HERE, check=True)
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    return _rows([binary], root, GOROOT=goroot, GO111MODULE="off", CGO_ENABLED="0")


def bind_java(root: Path) -> list[Row]:
    return _rows([program("java"), HERE / "Javac.java", root], root)


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise SystemExit(
        f"This oracle needs `{name}` on the PATH. docs/accuracy.md lists what to install."
    )


def npm_package(name: str, version: str) -> Path:
    prefix = user_cache_path("relatix-oracles") / f"{name}-{version}"
    folder = prefix / "node_modules" / name
    if not folder.is_dir():
        install = [program("npm"), "install", "--silent", "--ignore-scripts", "--prefix", prefix]
        subprocess.run([*install, f"{name}@{version}"], check=True)
    return folder


def _rows(command: list[str | Path], root: Path, **environment: str) -> list[Row]:
    output = subprocess.check_output(command, cwd=root, env=os.environ | environment)
    return [json.loads(line) for line in output.splitlines()]
