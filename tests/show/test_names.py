import pytest

from relatix import Graph, Workspace
from relatix.errors import RelatixError, UsageError
from relatix.queries.names import AmbiguousName, UnknownName, match_name, resolve_name

TOTAL = "src/shop/cart.py::Cart.total"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TOTAL, TOTAL),
        ("Cart.total", TOTAL),
        (" `Cart.total()` ", TOTAL),
        ("Cart::total", TOTAL),
        ("Cart#total", TOTAL),
        ("cart.py::Cart.total", TOTAL),
        ("shop/cart.py:total", TOTAL),
        ("shop.cart.Cart.total", TOTAL),
        ("shop.Cart.total", TOTAL),
        ("checkout.total", "src/shop/checkout.py::total"),
        ("rate", "src/shop/tax.py::rate"),
        ("tax.py", "src/shop/tax.py"),
        ("./src/shop/tax.py", "src/shop/tax.py"),
        ("src\\shop\\tax.py", "src/shop/tax.py"),
        ("tax", "src/shop/tax.py"),
        ("shop.tax", "src/shop/tax.py"),
        ("shop", "src/shop/__init__.py"),
        ("decimal", "import:decimal"),
        ("src/shop/cart.py:9", TOTAL),
        ("cart.py:9:16", TOTAL),
        ("cart.py:10", "src/shop/cart.py::Cart"),
        ("cart.py:17", "src/shop/cart.py::Cart.clear"),
        ("cart.py:1", "src/shop/cart.py"),
    ],
)
def test_spellings(shop, text, expected):
    assert resolve_name(shop.graph, text, shop.root).id == expected


def test_absolute_path_below_the_root(shop):
    assert resolve_name(shop.graph, f"{shop.root}/src/shop/cart.py:9", shop.root).id == TOTAL


@pytest.mark.parametrize(
    "text",
    ["art.total", "ax.py", "Till.total", "GiftCart.total", "tax.Cart", "tax.py::total", "::", "."],
)
def test_never_answers_for_another_symbol(shop, text):
    assert match_name(shop.graph, text) == []


def test_ambiguous_name_lists_candidates(shop):
    with pytest.raises(AmbiguousName, match="use one of these 2 ids") as error:
        resolve_name(shop.graph, "total")
    assert [node.id for node in error.value.candidates] == [TOTAL, "src/shop/checkout.py::total"]


@pytest.mark.parametrize(
    ("text", "nearest"),
    [("Cart.totl", TOTAL), ("cart.TOTAL", TOTAL), ("tux.py:3", "src/shop/tax.py")],
)
def test_unknown_name_suggests_near_ones(shop, text, nearest):
    with pytest.raises(UnknownName, match=r"^node not found") as error:
        resolve_name(shop.graph, text)
    assert error.value.near[0] == nearest


@pytest.mark.parametrize(
    ("text", "expected"),
    [("#key", ["A.#key"]), ("A.#key", ["A.#key"]), ("f", ["f", "f#2"]), ("f#2", ["f#2"])],
)
def test_hash_signs_in_names(text, expected):
    graph = Graph()
    for symbol, name in [("A.#key", "#key"), ("f", "f"), ("f#2", "f")]:
        graph.add_node(f"a.js::{symbol}", "function", {"name": name})
    assert [node.id.removeprefix("a.js::") for node in match_name(graph, text)] == expected


@pytest.mark.parametrize(
    "text", ["parse_haeder", "Parse_header", "http.parse_heder", "PARSE_HEADR"]
)
def test_past_the_bound_names_that_start_alike_are_suggested(monkeypatch, text):
    monkeypatch.setattr("relatix.queries.names._COMPARED_NAMES", 10)
    graph = Graph()
    others = [f"{start}{n}" for start in ("a", "A", "pa", "Pa", "PA") for n in range(20)]
    for number, name in enumerate([*others, "parse_header"]):
        graph.add_node(f"n{number}", "thing", {"name": name})
    with pytest.raises(UnknownName) as unknown:
        resolve_name(graph, text)
    assert unknown.value.near == ["n100"]


def test_notes_are_suggested_by_id():
    graph = Graph()
    graph.add_node("service:billing", "service")
    with pytest.raises(UnknownName, match="- service:billing"):
        resolve_name(graph, "biling")


@pytest.mark.parametrize("text", ["", "x" * 5000])
def test_empty_and_huge_names_are_refused(text):
    with pytest.raises(UsageError):
        resolve_name(Graph(), text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET /users/{id}", ["GET /users/{id}"]),
        ("get /users/:key", ["GET /users/{id}"]),
        ("GET /users/<int:pk>/", ["GET /users/{id}"]),
        ("GET /users/42?full=1", ["GET /users/{id}"]),
        ("GET /users/me", ["GET /users/me"]),
        ("/users/{id}", ["DELETE /users/{id}", "GET /users/{id}"]),
        ("POST /users/{id}", []),
        ("POST /health", ["ANY /health"]),
        ("GET http://localhost:8000/users/42", ["GET /users/{id}"]),
        ("GET /v1/carts/7", ["GET /v1/carts/{id}"]),
        ("GET /carts/{key}", ["GET /v1/carts/{id}"]),
        ("GET /carts", []),
    ],
)
def test_routes(text, expected):
    graph = Graph()
    titles = "GET /users/{id}", "DELETE /users/{id}", "GET /users/me", "ANY /health"
    for title in (*titles, "GET /v1/carts/{id}", "GET /v1/{table}/{id}"):
        method, pattern = title.split()
        graph.add_node(f"api.py::{title}", "route", {"method": method, "pattern": pattern})
    assert [node.id.removeprefix("api.py::") for node in match_name(graph, text)] == expected


def test_a_catch_all_route_serves_the_rest_of_a_url(make_project):
    api = """
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/files/{path:path}")
        def file(path): pass
        @app.get("/files/{id}/size")
        def size(id): pass
        @app.get("/v1/users/{id}")
        def user(id): pass
    """
    site = "const app = require('express')();\napp.get('/*', function page() {});\n"
    expected = {
        "GET /files/a/b/c.txt": "GET /files/{path}",
        "GET /files/7/size": "GET /files/{id}/size",
        "GET /v1/users/7/posts": "GET /*",
        "GET /users/{id}": "GET /v1/users/{id}",
    }
    with Workspace.open(root=make_project({"api.py": api, "site.js": site})) as workspace:
        workspace.refresh()
        graph, root = workspace.graph, workspace.root
        assert {url: resolve_name(graph, url).props["name"] for url in expected} == expected
        assert resolve_name(graph, f"{root}/api.py:1", root).id == "api.py"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("src/shop/", "is a folder"), ("tax.py:900", "has no line 900")],
)
def test_a_folder_or_a_line_past_the_end_is_called_so(shop, text, cause):
    with pytest.raises(RelatixError, match=cause):
        resolve_name(shop.graph, text, shop.root)


@pytest.fixture(scope="module")
def polyglot(make_project):
    files = {
        "net/a.go": "package net\ntype Conn struct{}\nfunc (c *Conn) Read() {}\n",
        "com/x/Job.java": "package com.x;\nclass Job { void run(int times) {} }\n",
        "app/Http/Kernel.php": "<?php\nnamespace App\\Http;\nclass Kernel { function boot() {} }\n",
        "queue.lua": "local Queue = {}\nfunction Queue:push() end\nreturn Queue\n",
        "PIL/Image.py": "class Image: pass\n",
    }
    with Workspace.open(make_project(files)) as workspace:
        workspace.refresh()
        yield workspace.graph


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("net.(*Conn).Read", "net/a.go::Conn.Read"),
        ("net/a.go#L3-L4", "net/a.go::Conn.Read"),
        ("com.x.Job", "com/x/Job.java::Job"),
        ("com.x.Job.run(int)", "com/x/Job.java::Job.run"),
        ("App\\Http\\Kernel", "app/Http/Kernel.php::Kernel"),
        ("App\\Http\\Kernel::boot", "app/Http/Kernel.php::Kernel.boot"),
        ("Kernel->boot()", "app/Http/Kernel.php::Kernel.boot"),
        ("Queue:push", "queue.lua::Queue.push"),
        ("PIL.Image", "PIL/Image.py"),
    ],
)
def test_names_as_each_language_writes_them(polyglot, text, expected):
    assert resolve_name(polyglot, text).id == expected


def test_brackets_are_part_of_a_notes_name():
    graph = Graph()
    graph.add_node("Paris", "city", {"name": "Paris"})
    assert match_name(graph, "Paris(TX)") == []
