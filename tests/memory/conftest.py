import pytest

from relatix import Workspace
from relatix.operations import memory

CART = """\
class Cart:
    def __init__(self):
        self.items = []

    def total(self):
        return sum(tax(item.price) for item in self.items)


def tax(price):
    return round(price * 0.2)
"""


class Shop:
    """A small repository, and the memory tools as an agent calls them."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.graph = workspace.graph
        self.root = workspace.root

    def run(self, operation, **arguments):
        self.workspace.refresh()
        return operation.run(self.workspace, operation.parse(arguments))

    def add(self, text, **arguments):
        return self.run(memory.ADD_MEMORY, text=text, **arguments)

    def search(self, **arguments):
        return self.run(memory.SEARCH_MEMORY, **arguments).memories.rows

    def texts(self, **arguments):
        return [found.text for found in self.search(**arguments)]

    def review(self, **arguments):
        return self.run(memory.REVIEW_MEMORY, **arguments)

    def problems(self):
        return [finding.problem for finding in self.review().findings.rows]

    def edit(self, old, new, path="cart.py"):
        file = self.root / path
        text = file.read_text() if file.exists() else ""
        assert old in text
        file.write_text(text.replace(old, new) if old else text + new)
        self.workspace.refresh()

    def anchors(self):
        """Of the latest memory."""
        return {subject.id: subject.state for subject in self.search()[0].about}


@pytest.fixture
def shop(make_project):
    files = {"cart.py": CART, "order.py": "class Order:\n    def total(self):\n        return 0\n"}
    with Workspace.open(make_project(files, repository=True)) as workspace:
        yield Shop(workspace)


@pytest.fixture
def notebook(tmp_path):
    """The same tools with no code."""
    with Workspace.open(db=tmp_path / "graph") as workspace:
        yield Shop(workspace)
