"""A dashboard on a small project, and a browser to look at it."""

import http.client
import json
import os
import shutil
import subprocess
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest

MARKUP = "<img src=x onerror=alert(1)>"
SHOP = {
    "shop/__init__.py": "",
    "shop/prices/tax.py": f"""
        def rate():
            return "{MARKUP}"

        def log():
            pass
    """,
    "shop/orders/cart.py": """
        from shop.prices.tax import rate

        class Cart:
            def total(self):
                return rate()

        def checkout():
            return Cart().total()

        def guess(thing):
            return thing.total()
    """,
    "shop/orders/many.py": "from shop.prices.tax import log\n"
    + "".join(f"def caller{number}(): log()\n" for number in range(3000)),
    "shop/broken.py": "def fine(): pass\ndef (:\n",
}


class Dashboard:
    def __init__(self, root, url):
        self.root, self.url = root, url
        self.token = parse_qs(urlsplit(url).query)["token"][0]
        self.bearer = f"Bearer {self.token}"

    def request(self, method, path, body=None, **headers):
        with self._connect() as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
        return response

    def version(self):
        """The graph's version, once the index has caught up with the files."""
        with self._connect() as connection:
            connection.request("GET", "/api/events", headers={"Authorization": self.bearer})
            events = (line for line in connection.getresponse() if line.startswith(b"data:"))
            states = (json.loads(event.removeprefix(b"data:")) for event in events)
            return next(state for state in states if "indexing" not in state)["version"]

    def _connect(self):
        return closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120))

    def call(self, name, /, confirmed=False, **arguments):
        arguments = {key.rstrip("_"): value for key, value in arguments.items()}
        body = json.dumps({"arguments": arguments, "confirmed": confirmed})
        response = self.request("POST", f"/api/call/{name}", body, Authorization=self.bearer)
        return json.loads(response.body)


@pytest.fixture(scope="module")
def start_dashboard(make_project):
    processes = []

    def start(*options):
        root = make_project(SHOP, repository=True)
        command = ["relatix", "ui", *options]
        processes.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
        started = Dashboard(root, processes[-1].stdout.readline().strip())
        started.version()  # Until the first build is over, a call may get "still indexing".
        return started

    yield start
    for process in processes:
        process.terminate()
        process.communicate(timeout=30)


@pytest.fixture(scope="module")
def dashboard(start_dashboard):
    return start_dashboard()


@pytest.fixture(scope="module")
def browser():
    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    if not all(programs):
        assert not os.environ.get("CI"), "chromium or chromedriver is missing"
        pytest.skip("the dashboard's browser tests need chromium and chromedriver on the PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    # Chromium's sandbox cannot start as root, which is how containers run tests.
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    options.add_argument("--disable-background-networking")
    options.add_argument("--window-size=1440,900")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # With the driver's path given, Selenium downloads nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver
