"""Index each corpus and print how its call graph compares with its compiler's.

python -m benchmarks.accuracy python rxjs-7.8.1 --show 20
python -m benchmarks.accuracy ~/src/some-package --language go
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.accuracy.oracles import ORACLES
from benchmarks.accuracy.scoring import Score, score
from benchmarks.accuracy.truth import Truth, write_truth
from benchmarks.corpora import CORPORA, fetch

SCORED = (
    "rich-13.9.4",
    "scrapy-2.12.0",
    "rxjs-7.8.1",
    "tldraw-editor-3.4.1",
    "eslint-8.57.1",
    "three-0.160.0",
    "goldmark-1.5.4",
    "hcl-2.14.1",
    "java.net.http-17",
    "lua-5.4.7",
    "h2-0.3.13",
)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subjects", nargs="*", help="corpora, languages or folders (default: all)")
    parser.add_argument("--language", choices=ORACLES, help="the language of a folder")
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list N errors of each kind"
    )
    parser.add_argument("--rebuild", action="store_true", help="run the oracle again")
    parser.add_argument(
        "--truth", type=Path, default=user_cache_path("relatix-truth"), help="folder of truth files"
    )
    options = parser.parse_args()

    for subject in options.subjects or SCORED:
        for name in [name for name in SCORED if CORPORA[name].language == subject] or [subject]:
            if name in CORPORA:
                root, language, folder = fetch(name), CORPORA[name].language, options.truth
            elif Path(name).is_dir() and options.language:
                # Kept apart, so that a folder named like a corpus does not overwrite its truth.
                root, language = Path(name).resolve(), options.language
                folder = options.truth / "folders"
            else:
                parser.error(f"{name} is not a corpus, a language, or a folder with --language")
            file = folder / f"{root.name}.jsonl.gz"
            # A corpus is pinned, but a folder may have changed since the last run.
            if options.rebuild or name not in CORPORA or not file.exists():
                build_truth(root, language, file)
            report(root.name, score(Truth(file), export_graph(root)), options.show)


def build_truth(root: Path, language: str, file: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(root, Path(scratch, root.name).resolve(), symlinks=True)
        header, *rows = ORACLES[language](copy)
    write_truth(file, {"corpus": root.name, "language": language} | header, rows)


def export_graph(root: Path) -> list[bytes]:
    export = [sys.executable, "-P", "-m", "relatix", "export", "--root"]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(root, Path(scratch, root.name), symlinks=True)
        environment = os.environ | {"XDG_DATA_HOME": scratch}  # Where its notes would go.
        return subprocess.check_output([*export, copy], env=environment).splitlines()


def report(name: str, result: Score, samples: int) -> None:
    print(
        f"{name:22} precision {result.precision:.3f}  recall {result.recall:.3f}  "
        f"F1 {result.f1:.3f}  found {result.found}, missed {len(result.missed)}, "
        f"wrong {len(result.wrong)}, unjudged {result.unjudged}"
    )
    for verdict, edges in {"missed": result.missed, "wrong": result.wrong}.items():
        for edge in sorted(random.Random(0).sample(edges, min(samples, len(edges)))):
            print(f"  {verdict}: {edge}")


if __name__ == "__main__":
    main()
