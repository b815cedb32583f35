"""requests, httpx, and the test clients that are used like them."""

import re

from ingest.frameworks import reading
from ingest.frameworks.http_clients import HttpClient, Request, relative_to, under_base
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import METHODS
from ingest.resolve.engine import Engine

_CLIENT = re.compile(
    r"(requests|httpx)(\.(sessions\.)?([Ss]ession|Client|AsyncClient)(\(\))?(\.__\w+\(\))*)?"
    r"|(fastapi|starlette)\.testclient\.TestClient(\(\))?(\.__enter__\(\))?"
    r"|flask\..*(test_client\(\)|FlaskClient)(\.__enter__\(\))?"
    r"|(django|rest_framework)\.test\.((Async|API)?Client(\(\))?|\w*TestCase\.(async_)?client)"
)


class PythonClients(HttpClient):
    name = "python"
    request_calls = frozenset({*METHODS, "request", "stream"})
    telling_names = frozenset({"requests", "httpx"})

    def request(self, engine: Engine, call: Written) -> Request | None:
        client = reading.outside_name(engine, call.callee).rpartition(".")[0]
        if not _CLIENT.fullmatch(client):
            return None
        names_method = call.name not in METHODS
        method = reading.text(engine, call.argument(0, "method")) if names_method else call.name
        made = reading.origin(engine, call.receiver)
        while made.name == "" and made.receiver.position:  # `with Client(...) as client`
            made = reading.origin(engine, made.receiver)
        base = reading.text(engine, made.argument(None, "base_url"))
        if base is None and client.startswith("httpx."):
            base = reading.UNKNOWN_TEXT
        url = under_base(base, _url(engine, call.argument(int(names_method), "url", "path")))
        return Request(method, url) if url else None


def _url(engine: Engine, written: Written) -> str | None:
    made = reading.origin(engine, written)
    if reading.outside_name(engine, made.callee) == "urllib.parse.urljoin":
        return relative_to(engine, made.argument(0), made.argument(1))
    return reading.text(engine, made)
