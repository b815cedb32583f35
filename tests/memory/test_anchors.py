"""Memories follow their code when the match is certain, and say when it changed or went."""

import pytest

from relatix import Workspace
from relatix.memory.recall import recall, recall_lines

TAX = "def tax(price):\n    return round(price * 0.2)\n"


def test_a_changed_body_is_stale_until_confirmed_or_reverted(shop, git):
    memory = shop.add("Rounding is required by law", about=["tax"]).memory
    assert memory.commit == git(shop.root, "rev-parse", "HEAD").strip()
    shop.edit("round(price * 0.2)", "round(  # A comment.\n        price*0.2,\n    )")
    assert shop.anchors() == {"cart.py::tax": "fresh"}
    shop.edit("0.2", "0.3")
    recalled = "\n".join(recall_lines(recall(shop.workspace, ["cart.py::tax"])))
    assert f"[stale: its code has changed; written at commit {memory.commit[:10]}]" in recalled
    assert shop.problems() == ["stale"]
    assert shop.review(action="confirm", id=memory.id).memory.state == "fresh"
    shop.edit("0.3", "0.2")
    assert shop.problems() == []


def test_a_rename_takes_memories_and_edges_along_and_other_checkouts_keep_theirs(
    shop, git, tmp_path
):
    shop.add("Rounding is required by law", about=["tax"])
    shop.graph.add_edge("order.py::Order", "cart.py::tax", "depends_on")
    git(shop.root, "worktree", "add", tmp_path / "tree")
    shop.edit("tax", "vat")
    assert shop.anchors() == {"cart.py::vat": "fresh"}
    assert shop.graph.adjacent("order.py::Order", labels="depends_on") == {"cart.py::vat"}
    with Workspace.open(tmp_path / "tree") as other:
        other.refresh()
        assert recall(other, ["cart.py::tax"]).memories[0].state == "fresh"
        assert other.graph.adjacent("order.py::Order", labels="depends_on") == {"cart.py::tax"}
        other.graph.delete_edge("order.py::Order", "cart.py::tax", "depends_on")
    assert shop.graph.adjacent("order.py::Order", labels="depends_on") == set()


@pytest.mark.parametrize("paste_first", [True, False])
def test_a_move_in_two_edits_is_followed(shop, paste_first):
    shop.add("Rounding is required by law", about=["tax"])
    steps = [(TAX, ""), ("", TAX, "rates.py")]
    for step in reversed(steps) if paste_first else steps:
        shop.edit(*step)
    assert shop.anchors() == {"rates.py::tax": "fresh"}


def test_a_move_with_a_rename_is_followed(shop):
    shop.add("Rounding is required by law", about=["tax"])
    shop.edit(TAX, "")
    shop.edit("", TAX.replace("tax", "vat"), "rates.py")
    assert shop.anchors() == {"rates.py::vat": "fresh"}


def test_a_stale_memory_follows_too_and_stays_stale(shop):
    shop.add("Rounding is required by law", about=["tax"])
    shop.edit("0.2", "0.3")
    shop.edit("tax", "vat")
    assert shop.anchors() == {"cart.py::vat": "stale"}
    (shop.root / "cart.py").rename(shop.root / "basket.py")
    assert shop.anchors() == {"basket.py::vat": "stale"}


def test_a_renamed_file_and_class_take_all_their_anchors_along(shop):
    shop.add("Not thread safe", about=["cart.py", "Cart", "Cart.__init__"])
    (shop.root / "cart.py").rename(shop.root / "basket.py")
    assert shop.anchors()["basket.py"] == "fresh"
    shop.edit("Cart", "Basket", "basket.py")
    expected = {
        "basket.py": "stale",
        "basket.py::Basket": "fresh",
        "basket.py::Basket.__init__": "fresh",
    }
    assert shop.anchors() == expected


def test_a_move_is_found_by_a_full_index(shop):
    shop.add("Rounding is required by law", about=["tax"])
    (shop.root / "cart.py").rename(shop.root / "basket.py")
    shop.workspace.refresh(full=True)
    assert shop.anchors() == {"basket.py::tax": "fresh"}


@pytest.mark.parametrize(
    "before, after",
    [
        ([("", TAX.replace("tax", "twin"))], []),
        ([("", TAX, "copy.py")], [("", "# Touched.\n", "copy.py")]),
        ([], [("", TAX.replace("tax", "one") + TAX.replace("tax", "two"))]),
        ([], [("", TAX.replace("0.2", "0.3"), "rates.py")]),
    ],
    ids=["a twin beside it", "a copy elsewhere", "two candidates", "another body"],
)
def test_an_uncertain_match_leaves_an_orphan(shop, before, after):
    for edit in before:
        shop.edit(*edit)
    shop.add("Rounding is required by law", about=["cart.py::tax"])
    for edit in [*after, (TAX, "")]:
        shop.edit(*edit)
    assert shop.anchors() == {"cart.py::tax": "orphaned"}


def test_a_committed_twin_under_another_name_is_no_match(shop, git):
    shop.edit("", TAX.replace("tax", "tip"), "order.py")
    git(shop.root, "commit", "-am", "Add tip")
    shop.add("Rounding is required by law", about=["tax"])
    shop.edit(TAX, "")
    shop.edit("", "# Touched.\n", "order.py")
    assert shop.anchors() == {"cart.py::tax": "orphaned"}


def test_an_empty_body_is_no_evidence_of_a_rename(shop):
    shop.edit("", "def setup():\n    pass\n")
    shop.add("A hook", about=["setup"])
    shop.edit("setup", "teardown")
    assert shop.anchors() == {"cart.py::setup": "orphaned"}


def test_a_new_symbol_under_the_old_name_gets_none_of_the_old_notes(shop):
    shop.add("Rounding is required by law", about=["tax"])
    shop.edit("tax", "vat")
    shop.edit("", "def tax():\n    return 0\n")
    assert recall(shop.workspace, ["cart.py::tax"]).total == 0
    shop.add("Rounding is required by law", about=["tax"])
    assert shop.anchors() == {"cart.py::tax": "fresh", "cart.py::vat": "fresh"}
    assert shop.graph.notes.counts() == (1, 2)


def test_an_orphan_is_found_by_its_old_id_and_can_be_reanchored(shop):
    memory = shop.add("Rounding is required by law", about=["tax"]).memory
    shop.edit(TAX, "")
    assert shop.problems() == ["orphaned"] and shop.search(about=["cart.py::tax"])
    shop.review(action="reanchor", id=memory.id, about=["Cart.total"])
    assert shop.anchors() == {"cart.py::Cart.total": "fresh"}


def test_an_edge_to_changed_code_is_stale_until_replaced(shop):
    shop.workspace.refresh()
    edge = shop.graph.add_edge("order.py::Order", "cart.py::tax", "depends_on")
    shop.edit("0.2", "0.3")
    assert shop.workspace.is_stale(edge) and shop.review().findings.rows[0].edge == edge
    shop.graph.add_edge("order.py::Order", "cart.py::tax", "depends_on", replace=True)
    assert shop.problems() == []


def test_following_writes_over_no_other_edge(shop):
    shop.workspace.refresh()
    shop.graph.add_node("note")
    shop.graph.add_edge("note", "cart.py::tax", "see", {"why": "first"})
    shop.edit("", "def tax(price):\n    return round(price * 0.2)\n", "money.py")
    shop.graph.add_edge("note", "money.py::tax", "see", {"why": "second"})
    shop.edit("def tax(price):\n    return round(price * 0.2)\n", "")
    edges = shop.graph.edges("note", orphans=True)
    assert [edge.props["why"] for edge in edges] == ["first", "second"]


def test_deleting_an_overlay_on_absent_code_keeps_the_memories_about_that_code(shop, git):
    shop.add("Totals are free", about=["Order.total"])
    shop.graph.add_node("order.py::Order.total", props={"owner": "billing"})
    (shop.root / "order.py").unlink()
    shop.workspace.refresh()
    shop.graph.delete_node("order.py::Order.total")
    git(shop.root, "checkout", ".")
    assert shop.anchors() == {"order.py::Order.total": "fresh"}
