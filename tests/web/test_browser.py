"""The dashboard as a person uses it, in Chromium.

The page redraws itself when the graph changes, and a redraw in the middle of a click loses it. So
each action first waits until the page is at rest on the server's present version of the graph.
"""

from urllib.parse import quote

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "<img src=x onerror=alert(1)>"
AT_REST = """return document.getElementById("live").dataset.version === arguments[0]
    && !document.querySelector("[aria-busy=true], dialog:not([open])")
    && !document.getAnimations().length"""


class Page:
    def __init__(self, browser, dashboard):
        self.browser, self._dashboard = browser, dashboard

    def open(self, view):
        self.browser.get(f"{self._dashboard.url}#/{view}")
        self.rest()

    def rest(self):
        def is_at_rest():
            return self.browser.execute_script(AT_REST, self._dashboard.version())

        self.until(is_at_rest, "the page does not come to rest")

    def until(self, condition, message=""):
        return WebDriverWait(self.browser, 90, 0.05).until(lambda _: condition(), message)

    def all(self, selector, text=""):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.textContent.includes(arguments[1]))"""
        return self.browser.execute_script(script, selector, text)

    def find(self, selector, text=""):
        return self.until(lambda: self.all(selector, text), f"no {selector} with {text!r}")[0]

    def gone(self, selector, text=""):
        return self.until(lambda: not self.all(selector, text), f"still {selector} with {text!r}")

    def steady(self, selector, text=""):
        """The element, once nothing is left that would replace or move it."""
        self.find(selector, text)
        self.rest()
        return self.find(selector, text)

    def click(self, selector, text=""):
        self.steady(selector, text).click()

    def type(self, selector, *keys):
        self.steady(selector).send_keys(*keys)

    def press(self, *keys):
        for key in keys:
            self.rest()
            ActionChains(self.browser).send_keys(key).perform()

    def click_again(self, selector, text):
        """The second half of a double click, however long ago the first was."""
        box = self.steady(selector, text).rect
        press = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **press})

    def style(self, selector, name):
        return self.steady(selector).value_of_css_property(name)


@pytest.fixture
def page(browser, dashboard):
    yield Page(browser, dashboard)
    # A refused call is logged by the network; anything else is a script error or a broken policy.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_it_opens_on_a_map_that_zooms_in_and_goes_back(page):
    page.open("map")
    assert "token" not in page.browser.current_url
    page.find(".link")
    page.click(".card", "prices/")
    page.find(".crumbs a", "prices")
    page.click(".card", "tax.py")
    page.find(".card.focus", "tax.py")
    page.browser.back()
    page.find(".crumbs a", "prices")


def test_search_as_you_type_then_unfold_by_keyboard(page):
    page.open("map")
    page.press("/", "rat")
    page.find("[role=option]", "rate")
    page.press(Keys.ENTER)
    page.find(".card.focus", "rate")
    page.press(Keys.LEFT, Keys.LEFT, Keys.SPACE)
    page.find(".card", "checkout")
    page.find(".line.marked", "return rate()")
    page.browser.refresh()
    page.find(".card", "checkout")
    page.browser.back()
    page.gone(".card", "checkout")


def test_a_double_click_centres_a_card(page):
    page.open("symbol?id=rate")
    page.click(".card", "total")
    page.find(".card.chosen", "total")
    page.click_again(".card", "total")
    page.find(".card.focus", "total")


def test_services_are_drawn_with_what_users_linked(page, dashboard):
    for name in ("service:shop", "queue:mail"):
        dashboard.call("add_node", id=name, type=name.split(":")[0], confirmed=True)
    link = {"from_": "service:shop", "to": "queue:mail", "label": "publishes_to"}
    dashboard.call("add_edge", **link, confirmed=True)
    page.open("map")
    page.find(".link text", "publishes to")
    page.click(".tabs a", "Modules")
    page.find(".card", "prices/")
    dashboard.call("delete_node", id="service:shop", confirmed=True)
    page.gone(".tabs")


def test_possible_callers_are_dashed(page):
    page.open("symbol?id=Cart.total")
    page.find(".card.possible", "guess")
    dashes = [
        page.style(selector, "stroke-dasharray")
        for selector in (".link.possible path", ".link:not(.possible) path")
    ]
    assert dashes[0] != dashes[1] == "none"


def test_a_hub_is_summarised_and_its_list_filtered(page):
    page.open("symbol?id=log")
    page.click(".rest", "2,992 more")
    page.find(".panel", "3,000 of 3,000")
    assert len(page.all("main *")) < 1500
    page.type(".panel input", "caller2999")
    page.click(".panel .row", "caller2999")
    page.find(".card.focus", "caller2999")


def test_paths_and_where_they_break_off(page):
    page.open("paths?from=checkout")
    page.type("input[placeholder=To]", "rate", Keys.ENTER)
    page.find(".link text", "calls :5")
    assert len(page.all(".card")) == 3
    page.click("[aria-label='Swap the ends']")
    page.find(".notice", "There is one the other way")


def test_a_redraw_keeps_what_is_being_typed(page, dashboard):
    page.open("paths?from=checkout")
    page.type("input[placeholder=To]", "ra")
    dashboard.call("add_node", id="elsewhere", confirmed=True)
    page.press("te")
    assert page.steady("input[placeholder=To]").get_property("value") == "rate"


def test_enter_on_a_card_of_a_path_goes_to_it(page):
    page.open("paths?from=checkout&to=rate")
    page.type(".card:not(.focus)", Keys.ENTER)
    page.find("[data-title='Cart.total']")


def test_a_misspelt_name_offers_near_ones(page):
    page.open("symbol?id=chekout")
    page.click(".notice .row", "checkout")
    page.find(".card.focus", "checkout")


def test_names_source_and_memories_stay_text(page, dashboard):
    dashboard.call("add_node", id=MARKUP, type=MARKUP, props={MARKUP: MARKUP}, confirmed=True)
    link = {"from_": MARKUP, "to": "shop/prices/tax.py::rate", "label": MARKUP}
    dashboard.call("add_edge", **link, confirmed=True)
    dashboard.call("add_memory", text=MARKUP, about=["rate"], confirmed=True)
    for view, places in {
        "symbol?id=rate": [".card", ".heading", ".source", ".memory"],
        f"symbol?id={quote(MARKUP)}": [".facts"],
        "memory": [".memory"],
        "map": [".chip"],
    }.items():
        page.open(view)
        for place in places:
            page.find(place, MARKUP)
        assert not page.all("main img")


def test_the_drawing_follows_an_edit_and_a_note(page, dashboard):
    page.open("symbol?id=checkout")
    page.find(".card.focus")
    (dashboard.root / "pay.py").write_text(
        "from shop.orders.cart import checkout\ndef pay(): checkout()"
    )
    page.find(".card", "pay")
    cart = dashboard.root / "shop/orders/cart.py"
    cart.write_text(cart.read_text().replace("Cart().total()", "Cart().total()  # with tax"))
    page.find(".source", "# with tax")
    dashboard.call("add_memory", text="Written elsewhere", about=["checkout"], confirmed=True)
    page.find(".panel .memory", "Written elsewhere")


def test_a_memory_is_written_goes_stale_and_is_reviewed_and_edited(page, dashboard):
    fee = dashboard.root / "fee.py"
    fee.write_text("def fee(): return 1\n")

    def confirm():
        before = dashboard.version()
        page.click("dialog button", "Confirm")
        page.gone("dialog")
        page.until(lambda: dashboard.version() != before, "nothing was written")

    page.open("memory")
    page.click("button", "New memory")
    page.type("dialog [name=text]", "`fee` is flat")
    page.click("dialog button", "Preview")
    confirm()
    page.find(".memory", "is flat")
    fee.write_text("def fee(): return 22\n")
    page.find(".memory.flagged", "stale")
    page.click(".tabs a", "To review")
    page.find("h2", "Stale")
    page.click(".memory button", "Still true")
    confirm()
    page.gone(".memory")

    page.click(".tabs a", "All")
    page.type(".filters input", "flat")
    page.until(lambda: len(page.all(".memory")) == 1)
    page.click(".memory button", "Edit")
    page.type("dialog [name=text]", " by law")
    page.click("dialog button", "Preview")
    confirm()
    page.find(".memory", "is flat by law")


def test_health(page):
    page.open("health")
    page.find("tr", "python")
    page.find(".problem", "shop/broken.py")
    page.find(".facts", ".relatix")


def test_the_console_runs_reads_and_previews_writes(page, dashboard):
    def stored():
        return dashboard.call("query_find", type="topic")["result"]["nodes"]["total"]

    page.open("tools?tool=explain&symbol=rate")
    page.find(".output", "Cart.total")
    assert len(page.all(".console nav a")) == 17
    page.click(".console nav a", "add_node")
    page.type("[name=id]", "orders")
    page.type("[name=type]", "topic", Keys.ENTER)
    page.find("dialog", "This adds 1 node.")
    page.click("dialog button", "Cancel")
    assert stored() == 0
    page.click("form button", "Preview")
    page.click("dialog button", "Confirm")
    page.find(".output", "Successfully added node 'orders'")
    assert stored() == 1


def test_the_theme_is_switched_and_remembered(page):
    def ground():
        return page.style("body", "background-color")

    page.open("health")
    before = ground()
    page.press("t")
    page.open("map")
    assert ground() != before


def test_without_the_token_the_page_says_where_to_get_it(page):
    page.open("map")
    page.browser.execute_script("localStorage.clear()")
    page.browser.refresh()
    page.find(".notice", "needs its token")
