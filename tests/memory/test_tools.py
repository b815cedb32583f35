"""Adding, searching and reviewing memories."""

import itertools
import json
import random

import pytest
from markdown_it import MarkdownIt

from relatix import Graph, RelatixError, Workspace
from relatix.graph.jsonl import export_lines, import_lines
from relatix.memory.likeness import near_duplicates
from relatix.memory.markdown import markdown_lines
from relatix.memory.recall import recall
from relatix.memory.records import Fact, get_memory, hidden_ids
from relatix.operations.memory import EDIT_MEMORY, SEARCH_MEMORY, added_heading
from relatix.store.index_store import IndexStore


def test_only_unambiguous_names_are_linked_and_an_ambiguous_about_is_refused(shop):
    with pytest.raises(RelatixError, match=r"(?s)ambiguous.*Cart\.total.*Order\.total"):
        shop.add("In cents", about=["total"])
    assert shop.graph.notes.counts() == (0, 0)
    shop.add("`tax()` rounds, so `total` and `nothing` need not")
    assert shop.anchors() == {"cart.py::tax": "fresh"}


def test_the_same_text_is_stored_once_and_gains_anchors(shop):
    first = shop.add("Prices are in cents.", about=["tax"])
    again = shop.add("  prices ARE in\ncents", about=["Order"])
    assert (first.is_new, again.is_new, again.memory.text) == (True, False, "Prices are in cents.")
    assert set(shop.anchors()) == {"cart.py::tax", "order.py::Order"}


def test_facts_become_edges_that_name_their_memories(shop):
    fact = {"subject": "Billing Team", "relation": "owns", "object": "Cart"}
    first, second = (shop.add(text, facts=[fact]).memory for text in ("Reorganised", "Agreed"))
    edge = shop.graph.edge("entity:billing team", "cart.py::Cart", "owns")
    assert edge.props == {"memory": f"{first.id} {second.id}"}
    assert first.facts == [Fact("entity:billing team", "owns", "cart.py::Cart")]
    assert len(shop.search(query="who owns billing")) == 2
    assert recall(shop.workspace, ["cart.py::Cart"]).total == 2


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"text": " "}, "text is required"),
        ({"text": "x" * 16_001}, "the limit is 16,000"),
        ({"text": "\ud800"}, "lone surrogate"),
        ({"text": "x", "supersedes": "memory:absent"}, "memory not found"),
        ({"text": "x", "about": ["a"] * 101}, "at most 100"),
        ({"text": "x", "about": ["a"], "scope": "global"}, "no code anchors"),
        ({"text": "x", "facts": [{"subject": "a", "relation": " ", "object": "b"}]}, "relation"),
        (
            {"text": "x", "facts": [{"subject": "a", "relation": "r", "object": "b" * 4095}]},
            "limit",
        ),
    ],
)
def test_a_refused_memory_leaves_nothing(notebook, arguments, message):
    with pytest.raises(RelatixError, match=message):
        notebook.add(**arguments)
    assert notebook.graph.notes.counts() == (0, 0)


def test_a_near_duplicate_is_stored_pointed_out_and_listed_until_confirmed(notebook):
    first = notebook.add("The payment service retries failed charges three times").memory
    assert notebook.add("The search service caches its results").twin is None
    added = notebook.add("The payment service retries failed charges five times")
    assert added.is_new and added.twin.id == first.id and len(notebook.search()) == 3
    (finding,) = notebook.review().findings.rows
    assert (finding.problem, {finding.memory.id, finding.other.id}) == (
        "duplicate",
        {first.id, added.memory.id},
    )
    notebook.review(action="confirm", id=first.id)
    assert notebook.problems() == []


def test_a_superseded_memory_is_history_until_the_decision_returns(shop):
    old = shop.add("Round up", about=["tax"]).memory
    new = shop.add("Round down", supersedes=old.id).memory
    assert shop.texts(query="round") == shop.texts() == shop.texts(about=["tax"]) == ["Round down"]
    assert [memory.superseded_by for memory in shop.search(history=True)] == ["", new.id]
    shop.add("Round up", supersedes=[new.id])
    assert [memory.text for memory in recall(shop.workspace, ["cart.py::tax"]).memories] == [
        "Round up"
    ]


def test_search_ranks_by_words_closeness_scope_and_age(shop):
    shop.add("Far: prices", about=["Order.total"])
    shop.add("Exact: prices", about=["tax"], kind="decision")
    shop.add("Near: prices", about=["Cart.total"])
    assert shop.texts(query="price", about=["tax"]) == [
        "Exact: prices",
        "Near: prices",
        "Far: prices",
    ]
    assert shop.texts(about="tax") == ["Exact: prices", "Near: prices"]
    assert shop.texts(query="far prices")[0] == "Far: prices"
    assert (
        shop.texts(kind="decision")
        == shop.texts(query="prices", kind="decision")
        == ["Exact: prices"]
    )
    shop.add("Tabs: project")
    shop.add("Tabs: everywhere", scope="global")
    props = {"text": "Tabs: ancient", "created": "2001-01-01T00:00:00.000Z"}
    shop.graph.add_node("memory:old", "memory", props)
    assert shop.texts(query="tabs") == ["Tabs: project", "Tabs: everywhere", "Tabs: ancient"]


def test_pages_give_the_true_total_and_each_memory_once(notebook):
    added = [notebook.add(f"Entry {number}").memory.id for number in range(7)]
    notebook.review(action="retire", id=added.pop())
    for query in ("", "entry"):
        first = notebook.run(SEARCH_MEMORY, query=query, limit=4).memories
        rest = notebook.run(SEARCH_MEMORY, query=query, limit=4, cursor=first.cursor).memories
        assert (first.total, rest.cursor) == (6, None)
        assert sorted(memory.id for memory in first.rows + rest.rows) == sorted(added)


def test_global_memories_are_read_by_every_project_and_can_be_deleted(notebook, tmp_path):
    memory = notebook.add("Prefer small commits", scope="global").memory
    assert notebook.graph.notes.counts() == (0, 0) and notebook.search(scope="project") == []
    with Workspace.open(db=tmp_path / "other") as other:
        assert get_memory(other, memory.id).scope == "global"
        other.graph_of(memory.id).delete_node(memory.id)
    assert notebook.search(query="commits") == notebook.search() == []


def test_review_lists_contradictions_and_old_memories_until_settled(notebook):
    yes, no = (notebook.add(text).memory.id for text in ("Use tabs", "Indent by four spaces"))
    notebook.graph.add_edge(yes, no, "contradicts")
    notebook.graph.add_node("memory:old", "memory", {"text": "Old", "created": "2001-01-01"})
    assert notebook.problems() == ["contradicting", "unconfirmed"]
    notebook.review(action="retire", id=yes)
    notebook.review(action="confirm", id="memory:old")
    assert notebook.problems() == [] and notebook.search(query=yes)[0].retired


def test_an_edit_keeps_the_old_words_as_history(notebook):
    fact = {"subject": "a", "relation": "r", "object": "b"}
    old = notebook.add("use tabs", facts=[fact]).memory
    assert notebook.run(EDIT_MEMORY, id=old.id, text="Use tabs", kind="pattern").memory.id == old.id
    new = notebook.run(EDIT_MEMORY, id=old.id, text="Use spaces").memory
    assert (new.kind, new.facts) == ("pattern", old.facts)
    assert notebook.texts() == ["Use spaces"] and len(notebook.search(history=True)) == 2


def test_markdown_keeps_text_as_text(notebook):
    notebook.add(
        "<script>x</script> ![a](http://b) `Cart<T>` \\`<b>`\n# Not a heading\n1. Nor a list"
    )
    page = MarkdownIt().render("\n".join(markdown_lines(notebook.search())))
    assert "<code>Cart&lt;T&gt;</code>" in page and page.count("<h1>") == 1
    assert not any(tag in page for tag in ("<script", "<img", "<b>", "<ol"))


def test_the_commands_share_a_memory_with_a_teammate(make_project, run_relatix):
    files = {"a.py": "def f():\n    return 1\n"}
    mine, theirs = (
        make_project(files, repository=True),
        make_project({"a.py": "def f():\n    return 2\n"}),
    )
    assert "about a.py::f" in run_relatix("memory", "add", "\x1b[2J`f` is odd", cwd=mine).stdout
    shared = run_relatix("export", "--notes", cwd=mine).stdout
    run_relatix("import", "-", cwd=theirs, stdin=shared)
    review = run_relatix("memory", "review", cwd=theirs).stdout
    assert "1 stale" in review and "\x1b" not in review
    found = json.loads(run_relatix("memory", "search", "odd", "--json", cwd=theirs).stdout)
    assert found["rows"][0]["source"] == "cli"
    assert "`a.py::f` (stale)" in run_relatix("memory", "export", cwd=theirs).stdout


def test_a_fact_may_be_a_row_and_a_list_one_string(shop):
    added = shop.add("Tax is rounded", about="tax", facts=[["tax", "rounds to", "cents"]])
    assert [(fact.subject, fact.object) for fact in added.memory.facts] == [
        ("cart.py::tax", "entity:cents")
    ]
    with pytest.raises(RelatixError, match=r"a list of \{subject, relation, object\}"):
        shop.add("Tax is rounded", facts=[["tax", "rounds"]])


def test_the_beginning_of_a_word_finds_it_unless_it_is_a_word_itself(notebook):
    for text in ("Authentication is by cookie", "Carts expire", "Cartography is elsewhere"):
        notebook.add(text)
    assert notebook.texts(query="auth") == ["Authentication is by cookie"]
    assert notebook.texts(query="cart") == ["Carts expire"]


def test_review_finds_the_near_duplicates_that_comparing_all_pairs_does():
    chance = random.Random(1)
    vocabulary = ["".join(word) + "k" for word in itertools.product("bcdfgh", repeat=4)]
    held = [chance.sample(vocabulary, chance.randint(1, 20)) for _ in range(150)]
    held += [words[chance.randint(0, 3) :] + chance.sample(vocabulary, 2) for words in held]
    expected = {
        str(later)
        for earlier, later in itertools.combinations(range(len(held)), 2)
        for first, second in [(set(held[earlier]), set(held[later]))]
        if len(first & second) >= 0.6 * len(first | second)
    }
    texts = {str(number): " ".join(words) for number, words in enumerate(held)}
    assert len(expected) > 50 and dict(near_duplicates(texts)).keys() == expected


def test_adding_what_is_history_says_how_to_bring_it_back(notebook):
    old = notebook.add("Prices are in cents").memory.id
    new = notebook.add("Prices are decimals", supersedes=[old]).memory.id
    assert f"unless it supersedes {new}" in added_heading(notebook.add("Prices are in cents"))
    notebook.review(action="retire", id=new)
    assert "unless a review confirms it" in added_heading(notebook.add("Prices are decimals"))


def test_what_is_brought_back_comes_back_for_a_teammate_too(notebook):
    teammate = Graph()

    def hidden_after_sharing():
        import_lines(teammate, export_lines(notebook.graph))
        assert hidden_ids(teammate) == hidden_ids(notebook.graph)
        return hidden_ids(teammate)

    up = notebook.add("Round up").memory.id
    down = notebook.add("Round down", supersedes=up).memory.id
    assert hidden_after_sharing() == {up}
    notebook.add("Round up", supersedes=down)
    assert hidden_after_sharing() == {down}
    notebook.add("Round down", supersedes=up)
    assert hidden_after_sharing() == {up}
    notebook.review(action="retire", id=down)
    assert hidden_after_sharing() == {up, down}
    notebook.review(action="confirm", id=down)
    notebook.add("Round down")
    assert hidden_after_sharing() == {up}


def test_a_successor_takes_over_anchors_besides_those_it_names_and_absent_ones_too(shop, git):
    old = shop.add("Round up", about=["tax", "Order.total"]).memory
    (shop.root / "order.py").unlink()
    shop.add("Round down in `Cart.total`", supersedes=old.id)
    git(shop.root, "checkout", ".")
    ids = ["cart.py::Cart.total", "cart.py::tax", "order.py::Order.total"]
    assert shop.anchors() == dict.fromkeys(ids, "fresh")


def test_the_command_saves_while_another_process_indexes(shop, run_relatix):
    shop.workspace.refresh()
    (shop.root / "new.py").write_text("def new():\n    pass\n")
    with IndexStore(shop.root).work_lease():
        run_relatix("memory", "add", "Flat", "--about", "tax", cwd=shop.root)
    assert shop.anchors() == {"cart.py::tax": "fresh"}
