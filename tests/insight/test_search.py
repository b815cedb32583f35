import json
import random

import pytest

from relatix.errors import UsageError
from relatix.graph import Graph
from relatix.indexing.indexer import StillIndexing
from relatix.operations.search import SEARCH, SearchArguments
from relatix.queries.search.table import Weighed, update
from relatix.queries.search.upkeep import tables_of
from relatix.store.memory import MemoryRows
from relatix.store.rows import Overlay
from relatix.workspace import Workspace


def ids(project, query, **arguments):
    return [hit.id for hit in project.ask(SEARCH, query=query, **arguments).results.rows]


def test_names_fragments_typos_and_words(shop):
    best = {
        "GiftCart": "shop/cart.py::GiftCart",
        "GiftCart.total": "shop/cart.py::GiftCart.total",
        "giftcart": "shop/cart.py::GiftCart",
        "iftCar": "shop/cart.py::GiftCart",
        "eckou": "shop/checkout.py::checkout",
        "chekcout": "shop/checkout.py::checkout",
        "tax.py": "shop/tax.py",
        "how much tax is levied": "shop/tax.py::rate",
        "adding prices": "shop/cart.py::Cart.total",
    }
    assert {query: ids(shop, query)[0] for query in best} == best
    assert "Nothing matches" in shop.reply(SEARCH, query="zzzzqqq")


def test_product_code_comes_before_tests_and_used_before_unused(open_project):
    project = open_project(
        {
            "a.py": "def send_invoice(): pass\n",
            "b.py": "def send_invoice(): pass\n",
            "c.py": "import b\ndef job(): b.send_invoice()\n",
            "tests/test_a.py": "def send_invoice(): pass\n",
        }
    )
    expected = ["b.py::send_invoice", "a.py::send_invoice", "tests/test_a.py::send_invoice"]
    assert ids(project, "send an invoice") == ids(project, "send_invoice") == expected


def test_a_spelled_out_name_finds_only_what_has_all_its_words(open_project):
    names = "reset_queries", "reset_all_queries", "reset_password", "clear_queries"
    project = open_project({"a.py": "".join(f"def {name}(): pass\n" for name in names)})
    assert ids(project, "reset_queries") == ["a.py::reset_queries", "a.py::reset_all_queries"]
    assert len(ids(project, "reset queries")) == 4


def test_follows_edits_and_deletions(shop):
    assert ids(shop, "levies") == ["shop/tax.py::rate"]
    shop.edit("shop/tax.py", "levies", "demands")
    assert ids(shop, "levies") == []
    assert ids(shop, "demands") == ["shop/tax.py::rate"]
    (shop.root / "shop/tax.py").unlink()
    assert ids(shop, "demands") == []


def test_finds_notes_but_not_memories(shop):
    assert ids(shop, "kafka") == []
    shop.graph.add_node("queue:orders", "queue", {"broker": "Kafka"})
    shop.graph.add_node("memory:1", "memory", {"text": "Kafka is slow"})
    assert ids(shop, "kafka") == ["queue:orders"]
    shop.graph.delete_node("queue:orders")
    assert ids(shop, "kafka") == []


def test_pages_cover_every_match_once():
    workspace = Workspace(Graph())
    with workspace.graph.batch() as batch:
        for number in range(300):
            batch.add_node(f"widget {number}", "part")
    seen, cursor = [], None
    for _ in range(5):
        page = SEARCH.run(workspace, SearchArguments("widget", 70, cursor)).results
        assert page.total == 300
        seen += [hit.id for hit in page.rows]
        cursor = page.cursor
    assert cursor is None
    assert len(seen) == len(set(seen)) == 300


def test_updated_rows_equal_a_first_build():
    chance, words = random.Random(1), ["load", "save", "user", "cart", "tax", "mail"]
    files, updated = {}, Overlay(MemoryRows())

    def take(rows, groups):
        weighed = Weighed()
        for path in groups:
            weighed.add(
                path, hash(str(files[path])) if path in files else None, files.get(path, [])
            )
        update(rows, weighed)
        return {key: value for key, value in rows.changes.items() if value and key != b"D"}

    for _ in range(60):
        path = f"{chance.choice(words)}.py"
        names = {"_".join(chance.sample(words, 2)) for _ in range(chance.randrange(4))}
        files[path] = [(f"{path}::{name}", "function", {"path": path}) for name in names]
        if not names:
            del files[path]
        assert take(updated, [path]) == take(Overlay(MemoryRows()), list(files))


def test_a_server_is_not_held_up_while_the_table_is_built(shop):
    with tables_of(shop.graph).lock, pytest.raises(StillIndexing):
        SEARCH.prepare(shop.workspace, 0.01, None)
    SEARCH.prepare(shop.workspace, 60, None)
    assert any(shop.graph.view().index.folder.glob("terms-*"))
    assert shop.ask(SEARCH, query="rate").results.rows[0].name == "rate"


def test_nor_by_a_table_for_an_index_that_changed_meanwhile(shop):
    tables = tables_of(shop.graph)
    with tables.lock, pytest.raises(StillIndexing):
        SEARCH.prepare(shop.workspace, 0, None)
    tables._builder.join()
    shop.workspace.refresh(full=True)
    with tables.lock, pytest.raises(StillIndexing):
        SEARCH.prepare(shop.workspace, 0.01, None)
    assert ids(shop, "levies") == ["shop/tax.py::rate"]


def test_workers_build_the_same_table_in_several_writes(open_project, monkeypatch):
    files = {f"m{n}.py": f"def load_{n}(cart): pass\ndef save_{n % 7}(): pass" for n in range(60)}

    def table_of(project):
        (table,) = tables_of(project.graph).current(project.graph.view())
        return table.size, table.digests(), {t: table.postings(t) for t in table.vocabulary()}

    in_process = table_of(open_project(files))
    monkeypatch.setattr("relatix.queries.search.building._FILES_WORTH_WORKERS", 1)
    monkeypatch.setattr("relatix.queries.search.building._NODES_IN_A_WRITE", 1)
    assert table_of(open_project(files)) == in_process
    assert in_process[0] == 180


@pytest.mark.parametrize("files_worth_workers", [1, 300])
def test_a_full_build_elsewhere_does_not_fail_a_search(shop, monkeypatch, files_worth_workers):
    monkeypatch.setattr("relatix.queries.search.building._FILES_WORTH_WORKERS", files_worth_workers)
    with Workspace.open(root=shop.root) as other:
        other.refresh(full=True)
    SEARCH.prepare(shop.workspace, None, None)
    found = SEARCH.run(shop.workspace, SearchArguments("levies"))
    assert [hit.id for hit in found.results.rows] == ["shop/tax.py::rate"]


@pytest.mark.parametrize("files_worth_workers", [1, 300])
def test_damage_that_only_the_build_meets_heals(make_project, monkeypatch, files_worth_workers):
    monkeypatch.setattr("relatix.queries.search.building._FILES_WORTH_WORKERS", files_worth_workers)
    source = "".join(f"def function_{number}(): pass\n" for number in range(2000))
    root = make_project({"a.py": source, "b.py": 'def load():\n    "Zebra."'})
    with Workspace.open(root=root) as workspace:
        workspace.refresh()
    largest = max(root.glob(".relatix/index/*/rocks/*.sst"), key=lambda path: path.stat().st_size)
    with largest.open("r+b") as table:
        table.seek(largest.stat().st_size * 2 // 3)
        table.write(b"\xff" * 30)
    with Workspace.open(root=root) as workspace:
        assert not workspace.refresh().rebuilt
        SEARCH.prepare(workspace, None, None)
        found = SEARCH.run(workspace, SearchArguments("zebra"))
        assert [hit.id for hit in found.results.rows] == ["b.py::load"]
        assert workspace.refresh().rebuilt


def test_a_damaged_table_is_built_again(make_project, shop_files, run_relatix):
    root = make_project(shop_files)
    for _ in range(2):
        found = json.loads(run_relatix("search", "levies", "--json", cwd=root).stdout)
        assert [hit["id"] for hit in found["results"]["rows"]] == ["shop/tax.py::rate"]
        tables = list(root.glob(".relatix/**/terms-*/**/*.sst"))
        assert tables
        for table in tables:
            table.write_bytes(b"x" * table.stat().st_size)


@pytest.mark.parametrize("query", [" ", "x" * 1001])
def test_refuses_an_empty_or_huge_query(query):
    with pytest.raises(UsageError, match="query must have"):
        SEARCH.run(Workspace(Graph()), SearchArguments(query))
