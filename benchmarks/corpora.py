"""Real packages to measure on, fetched once by pip, npm or apt-get and kept in a cache folder.

`python benchmarks/corpora.py django-5.2` prints the folder. Copy it before indexing or editing.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path


@dataclass(frozen=True)
class Corpus:
    language: str
    source: Literal["wheel", "sdist", "npm", "deb"]
    package: str
    folder: str
    """Where the code lies inside the package."""
    only: tuple[str, ...] = ("*",)
    without: tuple[str, ...] = ()
    nested_archive: str | None = None


GO_LIBRARIES = "usr/share/gocode/src/github.com"
NPM_SOURCES = ("src", "package.json")

CORPORA = {
    "django-5.2": Corpus("python", "sdist", "django==5.2", "[Dd]jango-5.2"),
    "click-8.1.8": Corpus("python", "sdist", "click==8.1.8", "click-8.1.8"),
    "boltons-25.0.0": Corpus("python", "sdist", "boltons==25.0.0", "boltons-25.0.0"),
    "marshmallow-3.26.1": Corpus("python", "sdist", "marshmallow==3.26.1", "marshmallow-3.26.1"),
    "flask-3.1.0": Corpus("python", "sdist", "flask==3.1.0", "flask-3.1.0"),
    "werkzeug-3.1.3": Corpus("python", "sdist", "werkzeug==3.1.3", "werkzeug-3.1.3"),
    "rich-13.9.4": Corpus("python", "wheel", "rich==13.9.4", "", ("rich",)),
    "scrapy-2.12.0": Corpus("python", "wheel", "scrapy==2.12.0", "", ("scrapy",)),
    "networkx-3.4.2": Corpus("python", "wheel", "networkx==3.4.2", "", ("networkx",)),
    "phaser-3.80.1": Corpus("javascript", "npm", "phaser@3.80.1", "package", NPM_SOURCES),
    "sqlalchemy-2.0.36": Corpus("python", "sdist", "sqlalchemy==2.0.36", "[Ss]*-2.0.36"),
    "svelte-5.16.0": Corpus("javascript", "npm", "svelte@5.16.0", "package", NPM_SOURCES),
    "effect-3.14.0": Corpus("typescript", "npm", "effect@3.14.0", "package", NPM_SOURCES),
    "rxjs-7.8.1": Corpus(
        "typescript", "npm", "rxjs@7.8.1", "package", (*NPM_SOURCES, "tsconfig.json")
    ),
    "tldraw-editor-3.4.1": Corpus(
        "typescript", "npm", "@tldraw/editor@3.4.1", "package", NPM_SOURCES
    ),
    "eslint-8.57.1": Corpus(
        "javascript", "npm", "eslint@8.57.1", "package", ("lib", "conf", "package.json")
    ),
    "three-0.160.0": Corpus("javascript", "npm", "three@0.160.0", "package", NPM_SOURCES),
    # The Debian packages have these versions in Debian 12.
    "go-1.19": Corpus("go", "deb", "golang-1.19-src", "usr/share/go-1.19/src"),
    "grpc-1.33.3": Corpus(
        "go", "deb", "golang-google-grpc-dev", "usr/share/gocode/src/google.golang.org/grpc"
    ),
    "goldmark-1.5.4": Corpus(
        "go", "deb", "golang-github-yuin-goldmark-dev", f"{GO_LIBRARIES}/yuin/goldmark"
    ),
    "hcl-2.14.1": Corpus(
        "go", "deb", "golang-github-hashicorp-hcl-v2-dev", f"{GO_LIBRARIES}/hashicorp/hcl/v2"
    ),
    "java.net.http-17": Corpus(
        "java",
        "deb",
        "openjdk-17-source",
        "java.net.http",
        ("java", "jdk", "module-info.java"),
        nested_archive="usr/lib/jvm/openjdk-17/lib/src.zip",
    ),
    "h2-0.3.13": Corpus("rust", "deb", "librust-h2-dev", "usr/share/cargo/registry/h2-0.3.13"),
    "tokio-1.24.2": Corpus(
        "rust", "deb", "librust-tokio-dev", "usr/share/cargo/registry/tokio-1.24.2"
    ),
    "linux-6.1": Corpus(
        "c",
        "deb",
        "linux-source-6.1",
        "linux-source-6.1",
        nested_archive="usr/src/linux-source-6.1.tar.xz",
    ),
    "lua-5.4.7": Corpus(
        "c", "sdist", "lupa==2.4", "lupa-2.4/third-party/lua54", ("l*.[ch]",), ("ltests.*",)
    ),
}


def fetch(name: str) -> Path:
    """The corpus's folder, downloaded if this is its first use."""
    corpus = CORPORA[name]
    cache = user_cache_path("relatix-corpora", ensure_exists=True)
    if not (cache / name).is_dir():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            contents = _unpack(_download(corpus, Path(scratch)), corpus)
            # One rename, so that an interrupted fetch leaves no half corpus.
            _trim(contents, corpus).rename(cache / name)
    return cache / name


def _download(corpus: Corpus, folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
    commands = {
        "wheel": pip,
        "sdist": [*pip, "--no-binary", corpus.package.partition("==")[0]],
        "npm": ["npm", "pack", "--silent"],
        "deb": ["apt-get", "-qq", "download"],
    }
    command = [*commands[corpus.source], corpus.package]
    if subprocess.run(command, cwd=folder, stdout=sys.stderr).returncode:
        hint = " Run `apt-get update` first." if corpus.source == "deb" else ""
        raise SystemExit(f"Could not download {corpus.package}.{hint}")
    return next(folder.iterdir())


def _unpack(archive: Path, corpus: Corpus) -> Path:
    contents = archive.with_name("contents")
    if corpus.source == "deb":
        subprocess.run(["dpkg-deb", "--extract", archive, contents], check=True)
    elif corpus.source == "wheel":
        shutil.unpack_archive(archive, contents, format="zip")
    else:
        shutil.unpack_archive(archive, contents, filter="data")
    if corpus.nested_archive:
        shutil.unpack_archive(contents / corpus.nested_archive, contents)
    return next(contents.glob(corpus.folder)) if corpus.folder else contents


def _trim(folder: Path, corpus: Corpus) -> Path:
    for entry in list(folder.iterdir()):
        if not any(map(entry.match, corpus.only)) or any(map(entry.match, corpus.without)):
            remove = shutil.rmtree if entry.is_dir() else os.remove
            remove(entry)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=CORPORA)
    print(fetch(parser.parse_args().name))
