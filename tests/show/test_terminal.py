import json
import re

import pytest
from rich.cells import cell_len

from relatix import Graph


@pytest.fixture
def relatix(run_relatix, shop, shop_root):
    def relatix(*arguments, status=0, **env):
        done = run_relatix(*arguments, cwd=shop_root, status=status, env={"COLUMNS": "80", **env})
        return done.stdout if status == 0 else done.stderr

    return relatix


def test_callers_are_above_the_box_and_callees_below(relatix):
    text = relatix("show", "Cart.shipping")
    order = ["called by 1", "src/shop/cart.py:9", "possible callers 1", "Cart.shipping", "calls 1"]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert "src/shop/tax.py:3" in text and "\x1b" not in text


def test_paths_are_drawn_merged_with_their_call_sites(relatix):
    lines = relatix("show", "Cart.total", "rate").splitlines()[3:]
    assert [re.sub(" {8,}", " @ ", line) for line in lines] == [
        "  ◆   Cart.total @ src/shop/cart.py:7",
        "  ├─╮",
        "  ▼ │   calls at cart.py:9",
        "  ● │ Cart.shipping @ src/shop/cart.py:14",
        "  ▼ │   calls at cart.py:15",
        "  │ ▼   calls at cart.py:9 from Cart.total",
        "  ├─╯",
        "  ◆   rate @ src/shop/tax.py:3",
    ]


def test_memories_come_up_unasked_and_stale_ones_say_so(make_project, run_relatix):
    source = "def f():\n    return g()\ndef g():\n    return 1\n"
    root = make_project({"a.py": source}, repository=True)
    run_relatix("memory", "add", "One on purpose.", "--about", "g", cwd=root)
    (root / "a.py").write_text(source.replace("1", "2"))
    for command in ("show g", "show f", "show f g", "explain g"):
        text = run_relatix(*command.split(), cwd=root).stdout
        assert "One on purpose." in text and "stale" in text


@pytest.mark.parametrize(
    "command", ["show Cart.total --depth 3", "show hub.hub", "show start lookup", "explain Cart"]
)
def test_views_fit_the_terminal(relatix, command):
    columns = 40
    lines = relatix(*command.split(), COLUMNS=str(columns)).splitlines()
    assert len(lines) > 5 and max(map(cell_len, lines)) <= columns


def test_a_narrow_encoding_gets_ascii_lines(relatix):
    text = relatix("show", "Cart.total", "--depth", "3", PYTHONIOENCODING="cp1252")
    assert text.isascii() and "\\u" not in text and "+-> rate" in text


def test_colour_obeys_no_color(relatix):
    assert "36m" in relatix("show", "rate", FORCE_COLOR="1", TERM="xterm", NO_COLOR="")
    assert "36m" not in relatix("show", "rate", FORCE_COLOR="1", TERM="xterm", NO_COLOR="1")


def test_formats_give_the_same_view(relatix):
    shown = json.loads(relatix("show", "guess", "lookup", "--json"))
    assert relatix("show", "guess", "lookup", "--format", "dot").count("->") == len(shown["edges"])
    mermaid = relatix("show", "guess", "lookup", "--format", "mermaid")
    assert mermaid.count("-.->") == 1 and all(node["name"] in mermaid for node in shown["nodes"])


def test_failures_name_the_remedy(relatix):
    assert "src/shop/checkout.py::total" in relatix("show", "total", status=1)
    assert "from 1 to 10" in relatix("show", "rate", "--depth", "11", status=2)
    assert "one name" in relatix("show", "rate", "lookup", "--direction", "in", status=2)


@pytest.mark.parametrize(
    "command",
    [
        "show a",
        "show a c",
        "explain a",
        "explore traverse a",
        "explore paths a c",
        "explore subgraph a",
    ],
)
def test_names_stay_text(run_relatix, tmp_path, command):
    hostile = "[red]\x1b[2J名前\n:smile:"
    with Graph(tmp_path / "db") as graph:
        for node_id in ("a", hostile, "c"):
            graph.add_node(node_id, hostile, {hostile: hostile})
        graph.add_edge("a", hostile, hostile)
        graph.add_edge(hostile, "c", hostile)
    text = run_relatix(*command.split(), "--db", str(tmp_path / "db"), cwd=tmp_path).stdout
    assert "\x1b" not in text and "[red]\\x1b[2J名前" in text and ":smile:" in text
