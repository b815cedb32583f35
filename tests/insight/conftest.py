from contextlib import ExitStack

import pytest

from relatix.workspace import Workspace


class Project:
    """A repository on disk with its workspace, asked as a server would ask it."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.root = workspace.root
        self.graph = workspace.graph

    def ask(self, operation, **arguments):
        self.workspace.refresh()
        return operation.run(self.workspace, operation.parse(arguments))

    def reply(self, operation, **arguments):
        return operation.reply(self.ask(operation, **arguments))

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new))


@pytest.fixture
def open_project(make_project):
    with ExitStack() as stack:

        def open_project(files, repository=True):
            root = make_project(files, repository=repository)
            workspace = stack.enter_context(Workspace.open(root=root))
            workspace.refresh()
            return Project(workspace)

        yield open_project


@pytest.fixture
def shop_files():
    return {
        "pyproject.toml": """
            [project]
            name = "shop"
            [project.scripts]
            shop = "shop.cli:run"
        """,
        "shop/__init__.py": "",
        "shop/tax.py": '''
            def rate(country):
                """The share of value added tax that a country levies."""
                return 0.2


            def never_called():
                return 1
        ''',
        "shop/cart.py": '''
            from shop.tax import rate


            class Cart:
                def total(self):
                    """Add up the prices of the items."""
                    return 10 * (1 + rate("uk"))

                def __len__(self):
                    return 0


            class GiftCart(Cart):
                def total(self):
                    return 0
        ''',
        "shop/checkout.py": """
            from shop.cart import Cart


            def checkout(cart: Cart):
                return cart.total()


            def preview(anything):
                return anything.total()
        """,
        "shop/cli.py": """
            from shop.cart import Cart
            from shop.checkout import checkout


            def run():
                return checkout(Cart())
        """,
        "tests/test_shop.py": """
            from shop.cart import Cart
            from shop.checkout import checkout, preview
            from shop.tax import rate


            def test_rate():
                assert rate("uk")


            def test_checkout():
                assert checkout(Cart())


            def test_preview():
                assert preview(Cart())


            def test_empty():
                assert len(Cart()) == 0


            def test_unrelated():
                assert 1 + 1 == 2
        """,
    }


@pytest.fixture
def shop(open_project, shop_files):
    return open_project(shop_files)
