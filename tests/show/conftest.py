import pytest

from relatix.operations.catalog import operations
from relatix.workspace import Workspace

SHOP = {
    "src/shop/__init__.py": "from shop.cart import Cart\n",
    "src/shop/tax.py": '''
        import decimal

        def rate(region):
            """The rate of a region."""
            return lookup(region)

        def lookup(region):
            return decimal.Decimal(1)

        def unused():
            pass
    ''',
    "src/shop/cart.py": '''
        from shop.tax import rate

        def logged(function):
            return function

        class Cart:
            def total(self, region):
                """Add up the items."""
                return self.subtotal() * rate(region) + self.shipping(region)

            def subtotal(self):
                return 1

            def shipping(self, region):
                return rate(region)

            @logged
            def clear(self):
                pass

        class GiftCart(Cart):
            def subtotal(self):
                return wrap()

        def wrap():
            return 2
    ''',
    "src/shop/checkout.py": """
        from shop.cart import Cart

        def checkout(cart: Cart):
            return cart.total("eu")

        def guess(anything):
            return anything.shipping("eu")

        def lost(anything):
            return anything.vanish()

        def start():
            return lost(None)

        def total():
            return 0

        def ping(n):
            return pong(n)

        def pong(n):
            return ping(n)
    """,
    "src/shop/till.py": """
        from shop.tax import lookup

        class Till:
            def prepare(self):
                self._next = self._ring

            def _ring(self):
                return lookup("eu")

            def sell(self):
                return self._next()
    """,
    "src/shop/hub.py": "def hub():\n    pass\n",
    "src/shop/users.py": "from shop.hub import hub\n"
    + "".join(f"def user_{n:03}():\n    hub()\n" for n in range(150)),
    "src/shop/long.py": "def long(items):\n"
    + "".join(f"    if items[{n}]:\n        if {n}:\n            deep({n})\n" for n in range(60)),
    "tests/test_cart.py": """
        from shop.cart import Cart
        from shop.hub import hub

        def test_total():
            hub()
            assert Cart().total("eu")
    """,
}


@pytest.fixture(scope="session")
def shop_root(make_project):
    return make_project(SHOP, repository=True)


@pytest.fixture(scope="session")
def shop(shop_root):
    with Workspace.open(root=shop_root) as workspace:
        workspace.refresh()
        yield workspace


@pytest.fixture(scope="session")
def ask():
    """Run an operation as a client would; gives its result and its reply."""

    def ask(workspace, name, **arguments):
        operation = operations()[name]
        result = operation.run(workspace, operation.parse(arguments))
        return result, operation.reply(result)

    return ask
