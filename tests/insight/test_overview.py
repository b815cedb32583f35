import random

import networkx
import pytest

from relatix.errors import UsageError
from relatix.operations.overview import IMPORT_CYCLES, OVERVIEW, UNUSED_SYMBOLS
from relatix.queries.overview.cycles import cycles_in


def test_modules_entry_points_and_central_symbols_leave_tests_apart(shop):
    found = shop.ask(OVERVIEW)
    uses = {module.path: module.uses for module in found.modules}
    assert uses["shop/cli.py"] == {"shop/cart.py": 1, "shop/checkout.py": 1}
    assert not any(path.startswith("tests") for path in uses)
    assert found.tests == {"tests/": 1}
    assert [(e.id, e.kind) for e in found.entry_points] == [("shop/cli.py::run", "command shop")]
    assert (found.central[0].id, found.central[0].files) == ("shop/cart.py::Cart", 2)


def test_path_zooms_in_and_stays_inside_the_root(shop):
    found = shop.ask(OVERVIEW, path="cart.py")
    assert (found.path, found.files) == ("shop/cart.py", 1)
    assert found.uses_outside == {"shop/tax.py": 1}
    assert found.used_from == {"shop/checkout.py": 1, "shop/cli.py": 1}
    assert shop.ask(OVERVIEW, path=str(shop.root / "shop")).files == 5
    for path in ("..", "/etc", "sho"):
        with pytest.raises(UsageError, match="holds no indexed file"):
            shop.ask(OVERVIEW, path=path)


def test_a_kept_overview_follows_edits_that_leave_the_graph_alone(shop):
    assert shop.ask(OVERVIEW) == shop.ask(OVERVIEW)
    shop.edit("pyproject.toml", 'shop = "shop.cli', 'till = "shop.cli')
    assert [entry.kind for entry in shop.ask(OVERVIEW).entry_points] == ["command till"]
    shop.graph.add_node("jobs", "queue")
    assert shop.ask(OVERVIEW).notes == {"queue": 1}


@pytest.mark.parametrize("damage", [b"", b"\x01", b"\x92\xa1\xff"])
def test_a_damaged_kept_overview_is_worked_out_again(shop, damage):
    before = shop.reply(OVERVIEW)
    (kept,) = shop.root.glob(".relatix/index/*/surveys-*/*")
    kept.write_bytes(damage)
    assert shop.reply(OVERVIEW) == before


def test_map_of_services(open_project):
    project = open_project({"api/a.py": "from core.b import f\nf()\n", "core/b.py": "def f(): 1\n"})
    with project.graph.batch() as batch:
        batch.add_node("service:api", "service", {"path": "api"})
        batch.add_node("service:core", "service", {"path": "core"})
        batch.add_node("queue:jobs", "queue")
        batch.add_edge("service:core", "queue:jobs", "depends_on")
    reply = project.reply(OVERVIEW)
    assert "- service:api (api, 1 file) -> service:core (calls, imports)" in reply
    assert "- service:core (core, 1 file) -> queue:jobs (depends_on)" in reply
    assert project.ask(OVERVIEW, path="service:core").path == "core"


def test_the_map_goes_on_through_a_queue_and_leaves_facts_out(open_project):
    project = open_project({"api/go.mod": "module api", "mail/go.mod": "module mail"})
    with project.graph.batch() as batch:
        batch.add_node("queue:jobs", "queue")
        batch.add_node("Postgres", "entity")
        batch.add_edge("service:mail", "queue:jobs", "depends_on")
        batch.add_edge("queue:jobs", "service:api", "depends_on")
        batch.add_edge("service:api", "Postgres", "uses", {"memory": "memory:1"})
    reply = project.reply(OVERVIEW)
    assert "- queue:jobs -> service:api (depends_on)" in reply
    assert "Postgres" not in reply


def test_commands_belong_to_the_package_that_declares_them(open_project):
    project = open_project(
        {
            "web/package.json": '{"name": "@shop/web", "bin": "./cli.js"}',
            "web/cli.js": "run();",
            "api/pyproject.toml": '[project.scripts]\napi = "cli:run"',
            "api/cli.py": "def run(): pass",
            "api2/cli.py": "def run(): pass",
        }
    )
    found = [(entry.id, entry.kind) for entry in project.ask(OVERVIEW).entry_points]
    assert found == [("api/cli.py::run", "command api"), ("web/cli.js", "command web")]


def test_a_script_is_an_entry_point_unless_it_is_imported(open_project):
    guard = "\nif __name__ == '__main__':\n    pass\n"
    files = {"a.py": f"import b{guard}", "b.py": guard, "c.sh": "#!/bin/sh\n", "d.py": ""}
    found = open_project(files).ask(OVERVIEW).entry_points
    assert [(entry.id, entry.kind) for entry in found] == [("a.py", "script"), ("c.sh", "script")]


def test_a_component_called_main_is_no_entry_point(open_project):
    project = open_project({"Main.tsx": "export function Main() { return <nav/>; }"})
    assert project.ask(OVERVIEW).entry_points == []


def test_a_wide_project_fits_and_gives_a_cursor(open_project):
    names = [f"{'module' * 10}{number}" for number in range(80)]
    project = open_project({f"{name}.py": f"import {', '.join(names[:9])}\n" for name in names})
    reply = project.reply(OVERVIEW)
    assert len(reply) < 6000
    cursor = reply.rpartition('cursor "')[2].partition('"')[0]
    assert f"Modules ({int(cursor) + 1}-" in project.reply(OVERVIEW, cursor=cursor)


def test_import_cycles(open_project, run_relatix):
    project = open_project({"a.py": "import b", "b.py": "import a", "c.py": "import a"})
    assert [c.example for c in project.ask(IMPORT_CYCLES).rows] == [["a.py", "b.py", "a.py"]]
    assert "Cycle among 2 modules: a.py, b.py" in project.reply(OVERVIEW)
    assert "c.py" not in run_relatix("overview", "--cycles", cwd=project.root).stdout


def test_cycles_agree_with_networkx():
    chance = random.Random(3)
    for _ in range(50):
        links = {str(n): {str(chance.randrange(14)) for _ in range(n % 3)} for n in range(14)}
        groups = networkx.strongly_connected_components(networkx.DiGraph(links))
        cycles = cycles_in(links)
        assert sorted(c.members for c in cycles) == sorted(sorted(g) for g in groups if len(g) > 1)
        assert all(networkx.is_path(networkx.DiGraph(links), c.example) for c in cycles)


def test_no_known_use_is_not_called_dead(shop, run_relatix):
    names = [row.name for row in shop.ask(UNUSED_SYMBOLS).rows]
    assert "never_called" in names
    assert not {"rate", "Cart", "Cart.__len__", "GiftCart.total", "run"} & set(names)
    shown = run_relatix("overview", "--unused", cwd=shop.root).stdout
    assert "no known use" in shown
    assert "dead" not in shown
