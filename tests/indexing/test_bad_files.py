"""A file that cannot be read is skipped and named, and the rest is indexed."""

import os
import textwrap

import pytest

from relatix import limits
from relatix.errors import RelatixError
from relatix.indexing.pool import Pool

GOOD = "def good():\n    pass\n"
GREETING = "# é\n\ndef café():\n    pass\n"


def test_bad_files_are_skipped_until_they_are_mended(make_project, write_files, open_indexer):
    deep = "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "'a'\n"
    bad = {"huge.py": b"#\n" * limits.MAX_FILE_BYTES, "packed.py": "x=1;" * 10_000, "deep.py": deep}
    root = make_project({"good.py": GOOD, **bad})
    (root / os.fsdecode(b"caf\xe9.py")).write_text(GOOD)
    indexer = open_indexer(root)
    problems = indexer.reader.problems()
    assert problems["huge.py"] == ("it is larger than 4 MiB", True)
    assert problems["packed.py"] == ("it is minified", True)
    assert problems["caf\\xe9.py"] == ("its name is not UTF-8", True)
    assert "deep.py" in problems
    assert indexer.reader.ids_named("good") == ["good.py::good"]
    assert indexer.refresh().changed == []

    write_files(root, dict.fromkeys(bad, GOOD))
    (root / os.fsdecode(b"caf\xe9.py")).unlink()
    indexer.refresh()
    assert indexer.reader.problems() == {}
    assert len(indexer.reader.ids_named("good")) == 4


def test_encodings_and_line_ends_give_the_same_names_and_lines(make_project, open_indexer):
    files = {
        "bom.py": GREETING.encode("utf-8-sig"),
        "crlf.py": GREETING.replace("\n", "\r\n").encode(),
        "cr.py": GREETING.replace("\n", "\r").encode(),
        "utf16.py": GREETING.encode("utf-16"),
        "latin1.py": GREETING.encode("latin-1"),
        "odd [name] 名前/a b.py": GREETING.encode(),
    }
    reader = open_indexer(make_project(files)).reader
    assert reader.ids_named("café") == sorted(f"{path}::café" for path in files)
    assert {reader.node(f"{path}::café")[1]["line"] for path in files} == {"3"}


@pytest.fixture
def faulty_module(tmp_path, monkeypatch):
    source = """
        import os, signal

        def parse(path):
            if path == "crashes":
                os.kill(os.getpid(), signal.SIGSEGV)
            if path == "grows":
                raise MemoryError
            while path == "hangs":
                pass
            return path

        class Job:
            def __init__(self):
                self.outcomes = {}

            def work(self, path, failure):
                self.outcomes[path] = failure or parse(path)

            def collect(self, final):
                return self.outcomes if final else None
    """
    (tmp_path / "faulty.py").write_text(textwrap.dedent(source))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(limits, "MAX_PARSE_SECONDS", 0.3)


def test_a_crash_or_hang_costs_only_its_file(make_project, faulty_module):
    fine = [f"file{number}" for number in range(60)]
    paths, counts = [*fine[:20], "crashes", *fine[20:], "hangs", "grows"], []
    pool = Pool(make_project({}))
    try:
        results = list(pool.run("faulty:Job", (), paths, counts.append))
    finally:
        pool.close()
    expected = {
        "crashes": "it crashed the parser",
        "hangs": "it took more than 0.3 s",
        "grows": "it ran out of memory",
    }
    outcomes = [outcome for result in results for outcome in result.items()]
    assert sorted(outcomes) == sorted(({path: path for path in fine} | expected).items())
    assert counts[-1] == len(paths)


def test_a_call_that_kills_its_worker_is_an_error(make_project, open_indexer, faulty_module):
    indexer = open_indexer(make_project({}))
    with pytest.raises(RelatixError, match="crashed the parser"):
        indexer.run_in_worker("faulty:parse", "crashes")
    assert "old.py::good" in [row[0] for row in indexer.nodes_of("old.py", GOOD.encode())]
