import json
import os
import re
import subprocess

import pytest

from relatix.errors import UsageError
from relatix.limits import MAX_REPLY_CHARACTERS
from relatix.operations.impact import IMPACT
from relatix.operations.memory import ADD_MEMORY


def rows(page):
    return {row.name: (row.distance, row.reason, row.possible) for row in page.rows}


def changes(project, **arguments):
    return {row.id: row.now or row.how for row in project.ask(IMPACT, **arguments).changed.rows}


def run_tests(project, result):
    [command] = result.commands.rows
    done = subprocess.run(
        f"{command} -v", shell=True, cwd=project.root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return set(re.findall(r"::(\S+) PASSED", done.stdout))


def test_ranks_by_distance_with_reasons_and_marks_the_possible(shop):
    result = shop.ask(IMPACT, symbols=["rate"])
    assert list(rows(result.affected).items()) == [
        ("Cart.total", (1, "calls", False)),
        ("checkout", (2, "calls", False)),
        ("run", (3, "calls", False)),
        ("preview", (2, "may call", True)),
    ]
    assert [row.name for row in result.tests.rows if row.possible] == ["test_preview"]
    assert run_tests(shop, result) == {"test_rate", "test_checkout", "test_preview"}
    assert IMPACT.reply(result).splitlines()[-1] == result.commands.rows[0]
    assert list(rows(shop.ask(IMPACT, symbols=["rate"], depth=1).affected)) == ["Cart.total"]


def test_overrides_in_both_directions(shop):
    assert "checkout" in rows(shop.ask(IMPACT, symbols=["GiftCart.total"]).affected)
    from_base = rows(shop.ask(IMPACT, symbols=["shop/cart.py::Cart.total"]).affected)
    assert from_base["GiftCart.total"] == (1, "overrides", False)


def test_an_operator_may_be_run_by_any_user_of_its_class(shop):
    tests = rows(shop.ask(IMPACT, symbols=["__len__"]).tests)
    assert tests["test_empty"][2]
    assert "test_rate" not in tests


def test_uncommitted_changes_are_told_symbol_by_symbol(shop, git):
    assert "Nothing has changed" in shop.reply(IMPACT)
    shop.edit("shop/tax.py", "def rate", "import os\n# A comment.\n\ndef rate")
    assert changes(shop) == {}
    shop.edit("shop/tax.py", "0.2", "0.25")
    (shop.root / "shop/new.py").write_text("def fresh():\n    return 2\n")
    (shop.root / "notes.txt").write_text("hello")
    git(shop.root, "add", "notes.txt")
    assert changes(shop) == {
        "shop/tax.py::rate": "modified",
        "shop/new.py": "added",
        "shop/new.py::fresh": "added",
        "notes.txt": "unread",
    }


def test_an_ignore_file_that_is_a_pipe_does_not_hold_up_a_diff(shop):
    os.mkfifo(shop.root / "shop/.gitignore")
    (shop.root / "shop/new.py").write_text("")
    assert changes(shop) == {"shop/new.py": "added"}


def test_naming_a_service_in_a_dot_folder_names_its_code(open_project):
    project = open_project({"a.py": "def f(): pass\n", ".tools/b.py": "import a\ndef g(): a.f()\n"})
    project.graph.add_node("service:tools", "service", {"path": ".tools"})
    project.graph.add_node("cron", "job")
    project.graph.add_edge("cron", ".tools/b.py::g", "runs")
    assert "cron" in rows(project.ask(IMPACT, symbols=["service:tools"]).affected)


def test_lines_that_only_look_like_comments_or_imports_count(open_project):
    source = "def f(a):\n    return (\n        a\n        * 2\n    )\n\nprint(\n    'one',\n)\n"
    project = open_project({"a.py": source, "b.js": "function g(a) {\n  return a\n}\n"})
    project.edit("a.py", "* 2", "* 3")
    project.edit("a.py", "one", "two")
    project.edit("b.js", "  return", "  /*\n   * Why.\n   */\n  // More.\n  return")
    assert changes(project) == {"a.py": "modified", "a.py::f": "modified"}


def test_a_changed_import_changes_its_users(shop):
    shop.edit("shop/cart.py", "from shop.tax import rate", "from other import rate")
    assert changes(shop) == {"shop/cart.py::Cart.total": "modified"}


def test_a_rename_reaches_the_callers_left_behind(shop):
    shop.edit("shop/tax.py", "def rate", "def levy")
    assert changes(shop) == {"shop/tax.py::rate": "shop/tax.py::levy"}
    assert rows(shop.ask(IMPACT).affected)["Cart.total"] == (1, "calls", False)


def test_a_deleted_file_reaches_its_users_and_their_links(shop):
    shop.graph.add_node("report", "job")
    shop.graph.add_edge("report", "shop/tax.py::never_called", "runs")
    (shop.root / "shop/tax.py").unlink()
    result = shop.ask(IMPACT)
    assert changes(shop)["shop/tax.py::rate"] == "deleted"
    assert {"Cart.total", "checkout", "report"} <= set(rows(result.affected))
    assert result.commands.rows == ["python -m pytest tests/test_shop.py"]


def test_base_takes_the_work_since_the_fork(shop, git):
    git(shop.root, "checkout", "-qb", "other")
    shop.edit("shop/tax.py", "return 1", "return 2")
    git(shop.root, "commit", "-qam", "Elsewhere")
    git(shop.root, "checkout", "-q", "main")
    shop.edit("shop/tax.py", "0.2", "0.3")
    git(shop.root, "commit", "-qam", "Here")
    assert changes(shop) == {}
    assert changes(shop, base="other") == {"shop/tax.py::rate": "modified"}


def test_a_ref_is_never_an_option(shop):
    for base in ["--output=written", "-p", "", "a\nb", "HEAD:shop", "nowhere", "HEAD..HEAD"]:
        with pytest.raises(UsageError, match="Give a branch"):
            shop.ask(IMPACT, base=base)
    assert not (shop.root / "written").exists()


def test_git_runs_no_program_that_the_repository_names(shop, git):
    (shop.root / ".git/info/attributes").write_text("*.py filter=x diff=x\n")
    program = f"touch {shop.root}/ran; cat"
    for key in ["filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"]:
        git(shop.root, "config", key, program)
    git(shop.root, "config", "filter.x.required", "true")
    shop.edit("shop/tax.py", "0.2", "0.3")
    assert changes(shop) == {"shop/tax.py::rate": "modified"}
    assert not (shop.root / "ran").exists()


def test_a_root_inside_a_repository_sees_only_its_own_changes(make_project, run_relatix):
    source = "def f():\n    return 1\n"
    root = make_project({"in/a.py": source, "out/b.py": source}, repository=True)
    for path in ("in/a.py", "out/b.py"):
        (root / path).write_text(source.replace("1", "2"))
    result = json.loads(run_relatix("impact", "--json", "--root", "in", cwd=root).stdout)
    assert [row["id"] for row in result["changed"]["rows"]] == ["a.py::f"]


def test_a_folder_of_repositories(open_project, git):
    project = open_project({"api/a.py": "def f():\n    return 1\n"}, repository=False)
    with pytest.raises(UsageError, match="not a git repository"):
        project.ask(IMPACT)
    git(project.root / "api", "init", "-q")
    assert changes(project)["api/a.py::f"] == "added"
    git(project.root / "api", "add", ".")
    git(project.root / "api", "commit", "-qm", "First")
    project.edit("api/a.py", "1", "2")
    assert changes(project) == {"api/a.py::f": "modified"}


def test_crosses_links_towards_dependents_and_groups_by_service(shop):
    with shop.graph.batch() as batch:
        batch.add_node("service:shop", "service", {"path": "shop"})
        for name in ("mail", "reports", "database"):
            batch.add_node(f"service:{name}", "service")
        batch.add_edge("service:mail", "service:shop", "depends_on")
        batch.add_edge("service:reports", "service:mail", "depends_on")
        batch.add_edge("service:shop", "service:database", "depends_on")
        batch.add_node("runbook", "document")
        batch.add_edge("runbook", "shop/checkout.py", "describes")
    result = shop.ask(IMPACT, symbols=["rate"])
    assert set(result.services) == {"service:shop", "service:mail", "service:reports"}
    assert rows(result.affected)["runbook"][1] == "describes"
    assert "# service:shop\nshop/cart.py\n" in IMPACT.reply(result)


def test_inherited_tests_and_hooks_run_under_their_collected_classes(open_project):
    project = open_project(
        {
            "lib.py": "def used(): return 1\ndef prepared(): return 2\n",
            "test_lib.py": """
                import unittest
                import lib

                class Mixin:
                    def test_shared(self):
                        assert lib.used()

                class First(Mixin, unittest.TestCase):
                    def test_own(self):
                        assert True

                class Second(unittest.TestCase):
                    def setUp(self):
                        lib.prepared()

                    def test_other(self):
                        assert True
            """,
        }
    )
    assert run_tests(project, project.ask(IMPACT, symbols=["used"])) == {"First::test_shared"}
    assert run_tests(project, project.ask(IMPACT, symbols=["prepared"])) == {"Second::test_other"}


def test_a_call_by_name_selects_only_tests_that_make_the_object(open_project):
    project = open_project(
        {
            "lib.py": """
                class Disk:
                    def flush(self): return 1
                class Net:
                    def flush(self): return 2
                def drain(sink): return sink.flush()
            """,
            "test_lib.py": """
                from lib import Disk, Net, drain
                def test_disk(): assert drain(Disk())
                def test_net(): assert drain(Net())
                class TestPrepared:
                    def setup_method(self): self.sink = Disk()
                    def test_it(self): assert drain(self.sink)
            """,
        }
    )
    selected = run_tests(project, project.ask(IMPACT, symbols=["Disk.flush"]))
    assert selected == {"test_disk", "TestPrepared::test_it"}


def test_a_walk_that_stops_early_says_so_and_runs_the_whole_suite(shop, monkeypatch):
    monkeypatch.setattr("relatix.queries.impact.reach.MAX_IMPACT_NODES", 4)
    reply = shop.reply(IMPACT, symbols=["rate"])
    assert "lower bounds" in reply
    assert reply.endswith("Run the tests:\npython -m pytest")


def test_in_a_large_graph_the_walk_stops_once_it_sees_too_many_possible_nodes(
    open_project, monkeypatch
):
    callers = "".join(f"def use_{number}(thing): thing.save()\n" for number in range(6))
    tests = "from b import use_0\ndef test_use(): use_0(1)\ndef test_save(a): a.save()\n"
    saver = "class A:\n    def save(self): pass\n"
    project = open_project({"a.py": saver, "b.py": callers, "a_test.py": tests})
    monkeypatch.setattr("relatix.queries.impact.reach.LARGE_GRAPH_FUNCTIONS", 1)
    monkeypatch.setattr("relatix.queries.impact.reach.MAX_POSSIBLE_IN_LARGE_GRAPH", 5)
    stopped = project.ask(IMPACT, symbols=["A.save"])
    assert not stopped.complete
    assert (stopped.nearest_commands, stopped.commands.rows) == ([], ["python -m pytest"])
    assert "use_0" in {row.name for row in stopped.affected.rows}
    assert project.ask(IMPACT, symbols=["A.save"], depth=9).complete


def test_a_stopped_walk_pages_on_and_runs_the_suites_that_lie_beyond_its_page(
    open_project, monkeypatch
):
    proven = "".join(f"def test_{number}(): A().save()\n" for number in range(5))
    project = open_project(
        {
            "api/setup.cfg": "",
            "api/a.py": "class A:\n    def save(self): pass\n",
            "api/b.py": "".join(f"def use_{number}(it): it.save()\n" for number in range(9)),
            "api/test_a.py": f"from a import A\n{proven}",
            "web/setup.cfg": "",
            "web/test_web.py": "def test_it(it): it.save()\n",
        }
    )
    monkeypatch.setattr("relatix.queries.impact.reach.LARGE_GRAPH_FUNCTIONS", 1)
    monkeypatch.setattr("relatix.queries.impact.reach.MAX_POSSIBLE_IN_LARGE_GRAPH", 9)
    first = project.ask(IMPACT, symbols=["A.save"], limit=2)
    assert (first.complete, first.possible_tests) == (False, 0)
    assert first.commands.rows == [f"(cd {name} && python -m pytest)" for name in ("api", "web")]
    second = project.ask(IMPACT, symbols=["A.save"], limit=2, cursor=first.affected.cursor)
    pages = [row.name for row in first.affected.rows + second.affected.rows]
    assert pages == ["use_0", "use_1", "use_2", "use_3"]


def test_a_use_outside_any_function_belongs_to_the_symbol_on_its_line(open_project):
    source = "def make(): pass\nA = make()\nB = 1\ndef a(): return A\ndef b(): return B\n"
    found = open_project({"a.py": source}).ask(IMPACT, symbols=["make"])
    assert rows(found.affected) == {"A": (1, "calls", False), "a": (2, "references", False)}


def test_crosses_from_a_handler_to_the_clients_of_its_route(open_project):
    project = open_project(
        {
            "api/pyproject.toml": '[project]\nname = "api"\n',
            "api/app.py": """
                from flask import Flask
                app = Flask(__name__)
                @app.get("/users/<id>")
                def user(id): return id
            """,
            "web/pyproject.toml": '[project]\nname = "web"\n',
            "web/client.py": 'import requests\ndef load(id): requests.get(f"/users/{id}")\n',
        }
    )
    reached = {row.name: row for row in project.ask(IMPACT, symbols=["user"]).affected.rows}
    assert (reached["load"].reason, reached["load"].service) == ("requests", "service:web")


@pytest.mark.parametrize(
    "edit", [("users.py", "/users/", "/people/"), ("main.py", "/v1", "/v2")], ids=["path", "prefix"]
)
def test_a_route_that_moves_reaches_the_clients_left_behind(open_project, edit):
    project = open_project(
        {
            "users.py": """
                from fastapi import APIRouter
                router = APIRouter()
                @router.get("/users/{id}")
                def user(id): return id
            """,
            "main.py": """
                from fastapi import FastAPI
                from users import router
                FastAPI().include_router(router, prefix="/v1")
            """,
            "client.py": 'import requests\ndef load(id): requests.get(f"/v1/users/{id}")\n',
        }
    )
    project.edit(*edit)
    found = project.ask(IMPACT)
    old = "users.py::GET /v1/users/{id}"
    assert (old, "deleted") in {(row.id, row.how) for row in found.changed.rows}
    assert ("load", "requests", old) in {(r.name, r.reason, r.via) for r in found.affected.rows}


def test_an_edit_to_an_inline_handler_reaches_only_its_own_clients(open_project):
    server = """
        const app = require('express')();
        app.get('/a', (request, response) => response.send(1));
        app.get('/b', (request, response) => response.send(2));
    """
    clients = "function a() { fetch('/a'); }\nfunction b() { fetch('/b'); }\n"
    project = open_project({"app.js": server, "clients.js": clients})
    project.edit("app.js", "send(2)", "send(3)")
    found = project.ask(IMPACT)
    assert [(row.id, row.how) for row in found.changed.rows] == [
        ("app.js::GET /b handler", "modified")
    ]
    assert [row.name for row in found.affected.rows] == ["GET /b", "b"]


def test_brings_up_the_memories_about_the_change(shop):
    shop.ask(ADD_MEMORY, text="The rate is fixed by law", about=["rate"])
    assert "fixed by law" in shop.reply(IMPACT, symbols=["rate"])


def test_a_hub_is_paged_within_the_ceiling(open_project):
    callers = "".join(f"def caller_{'x' * 60}_{number}(): hub()\n" for number in range(400))
    project = open_project({"a.py": f"def hub(): pass\n{callers}"})
    seen, cursor = [], None
    while cursor or not seen:
        result = project.ask(IMPACT, symbols=["hub"], limit=10_000, cursor=cursor)
        assert len(IMPACT.text(result)) < MAX_REPLY_CHARACTERS
        seen += [row.id for row in result.affected.rows]
        cursor = result.affected.cursor
    assert len(seen) == len(set(seen)) == 400


def test_the_command_ends_the_terminal_view(shop, run_relatix):
    shown = run_relatix("impact", "rate", cwd=shop.root).stdout
    assert re.search(r"Cart\.total +calls rate +shop/cart.py:7", shown)
    assert shown.splitlines()[-1].startswith("python -m pytest tests/test_shop.py::")
