import pytest

from relatix.errors import UsageError
from relatix.limits import MAX_REPLY_CHARACTERS
from relatix.workspace import Workspace


def sections(result):
    return {s.name: [row.node.name for row in s.related.rows] for s in result.sections}


def test_one_call_gives_source_callers_callees_and_tests(shop, ask):
    _, reply = ask(shop, "explain", symbol="Cart.total")
    assert reply.startswith("src/shop/cart.py::Cart.total (method, lines 7-9)\n")
    assert "7\tdef total(self, region):\n8\t    " in reply
    assert reply.count("Add up the items.") == 1
    assert ' src/shop/checkout.py\n  checkout:4  return cart.total("eu")\n' in reply
    assert " src/shop/tax.py: rate:3" in reply
    assert "Tests (1):\n tests/test_cart.py: test_total:6" in reply


def test_possible_callers_are_apart(shop, ask):
    found = sections(ask(shop, "explain", symbol="Cart.shipping")[0])
    assert (found["callers"], found["possible_callers"]) == (["Cart.total"], ["guess"])


def test_overrides_both_ways(shop, ask):
    base, override = (ask(shop, "explain", symbol=f"{c}.subtotal")[0] for c in ("Cart", "GiftCart"))
    assert sections(base)["overridden_by"] == ["GiftCart.subtotal"]
    assert sections(override)["overrides"] == ["Cart.subtotal"]


def test_the_nearest_tests_are_found_through_callers(shop, ask):
    assert sections(ask(shop, "explain", symbol="rate")[0])["indirect_tests"] == ["test_total"]


def test_source_starts_at_the_decorator(shop, ask):
    result, reply = ask(shop, "explain", symbol="Cart.clear")
    assert result.source.rows[0].text == "@logged"
    assert "No proven callers." in reply


def test_cursors_reach_every_caller_of_a_hub(shop, ask):
    result, reply = ask(shop, "explain", symbol="hub.hub")
    assert len(reply) < 2_000
    seen = []
    while True:
        page = result.sections[0].related
        seen += [row.node.id for row in page.rows]
        if not page.cursor:
            break
        assert f'cursor "{page.cursor}"' in reply
        result, reply = ask(shop, "explain", symbol="hub.hub", cursor=page.cursor)
    assert len(seen) == len(set(seen)) == page.total == 151


def test_a_long_file_gets_an_outline_of_its_members(shop, ask):
    result, reply = ask(shop, "explain", symbol="users.py")
    assert (result.source, result.outline.total) == (None, 150)
    assert result.outline.rows[1].number == 4
    assert "user_001()" in reply


def test_a_long_function_gets_an_outline_and_its_source_on_request(shop, ask):
    _, reply = ask(shop, "explain", symbol="long.long")
    assert "if items[59]" in reply and "deep(59)" not in reply
    assert (
        "181\t            deep(59)"
        in ask(shop, "explain", symbol="long.long", cursor="source:0")[1]
    )


@pytest.mark.parametrize("cursor", ["nonsense", "callers:x", "7"])
def test_a_bad_cursor_is_refused(shop, ask, cursor):
    with pytest.raises(UsageError, match="cursor"):
        ask(shop, "explain", symbol="rate", cursor=cursor)


def test_nothing_is_read_but_indexed_files_inside_the_root(make_project, ask, tmp_path):
    root = make_project({"a.py": "def f():\n    pass\n", ".env": "hidden\n"}, repository=True)
    outside = tmp_path / "outside.py"
    outside.write_text("hidden\nhidden\n")
    with Workspace.open(root=root) as workspace:
        workspace.refresh()
        for number, path in enumerate([str(outside), f"../{outside.name}", ".env"]):
            workspace.graph.add_node(f"n{number}", "file", {"path": path, "line": "1"})
            workspace.graph.add_edge(f"n{number}", "a.py::f", "calls", {"lines": "1"})
            assert "hidden" not in ask(workspace, "explain", symbol=f"n{number}")[1]
        (root / "a.py").unlink()
        (root / "a.py").symlink_to(outside)
        assert "hidden" not in ask(workspace, "explain", symbol="f")[1]


@pytest.mark.parametrize(
    "data",
    [
        "# é\r\ndef f():\r\n    return 'é'\r\n".encode("utf-8-sig"),
        "# é\rdef f():\r    return 'é'\r".encode("utf-16"),
        "# \f \u2028\ndef f():\n    return 'é'".encode(),
    ],
)
def test_source_has_the_lines_of_the_index(make_project, ask, data):
    with Workspace.open(root=make_project({"a.py": data}, repository=True)) as workspace:
        workspace.refresh()
        assert "2\tdef f():\n3\t    return 'é'" in ask(workspace, "explain", symbol="f")[1]


def test_huge_lines_are_cut_and_not_the_reply(make_project, ask):
    body = "".join(f"    x = '{'y' * 400}'\n" for _ in range(110))
    with Workspace.open(root=make_project({"a.py": f"def f():\n{body}"}, repository=True)) as space:
        space.refresh()
        reply = ask(space, "explain", symbol="f")[1]
    assert len(reply) < MAX_REPLY_CHARACTERS // 3
    assert 'cursor "source:' in reply


def test_every_definition_of_a_name_is_its_source_and_names_it(make_project, ask):
    source = """
        class Box:
            @property
            def size(self):
                return self._size

            def other(self):
                pass

            @size.setter
            def size(self, value):
                self._size = value
    """
    with Workspace.open(root=make_project({"box.py": source})) as workspace:
        workspace.refresh()
        result, _ = ask(workspace, "explain", symbol="box.py:11")
    assert result.node.id == "box.py::Box.size"
    assert [line.number for line in result.source.rows] == [2, 3, 4, 9, 10, 11]


def test_a_route_is_explained_with_its_handler(make_project, ask):
    source = """
        from fastapi import APIRouter
        router = APIRouter(prefix="/api/users")

        @router.get("/{user_id}")
        def read(user_id):
            return user_id
    """
    with Workspace.open(root=make_project({"api.py": source})) as workspace:
        workspace.refresh()
        result, _ = ask(workspace, "explain", symbol="GET /users/:id")
    assert result.node.id == "api.py::GET /api/users/{user_id}"
    assert [line.number for line in result.source.rows] == [4, 5, 6]


def test_possible_callers_come_from_the_languages_that_can_call(make_project, ask):
    files = {
        "box.ts": "export class Box { unpack() {} }",
        "view.jsx": "export function draw(thing) { thing.unpack() }",
        "job.py": "def run(thing):\n    thing.unpack()\n",
    }
    with Workspace.open(root=make_project(files)) as workspace:
        workspace.refresh()
        assert sections(ask(workspace, "explain", symbol="unpack")[0])["possible_callers"] == [
            "draw"
        ]
