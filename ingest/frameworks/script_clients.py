"""`fetch` and axios."""

import re

from ingest.facts import CALL
from ingest.frameworks import reading
from ingest.frameworks.http_clients import HttpClient, Request, relative_to, under_base
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import METHODS
from ingest.frameworks.scripts import field
from ingest.languages.typescript.vocabulary import OBJECT, SPREAD
from ingest.resolve.engine import Engine

_FETCH = re.compile(r"((window|globalThis|self|undici)\.)?fetch|(node|cross|isomorphic)-fetch")
_AXIOS = re.compile(
    rf"axios(?:\.default)?(?:\.create\(\)|\.AxiosInstance)?(?:\.({'|'.join(METHODS)}|request))?"
)
_SUPERTEST = re.compile(rf"supertest(?:\.default|\.agent)?\(\)\.({'|'.join(METHODS)})")


class ScriptClients(HttpClient):
    name = "script"
    request_calls = frozenset({*METHODS, "request", "fetch", "axios"})
    telling_names = frozenset({"fetch", "axios"})

    def request(self, engine: Engine, call: Written) -> Request | None:
        callee = reading.outside_name(engine, call.callee)
        first, second = call.argument(0), call.argument(1)
        if _FETCH.fullmatch(callee):
            made = reading.origin(engine, first)
            if made.name == "Request" and made.operator == CALL and not second.position:
                first, second = made.argument(0), made.argument(1)
            url = _url(engine, first)
            return Request(_method(engine, second), url) if url else None
        if test := _SUPERTEST.fullmatch(callee):
            url = _url(engine, first)
            return Request(test[1], url) if url else None
        axios = _AXIOS.fullmatch(callee)
        if axios is None:
            return None
        url = _url(engine, first)
        options = first if url is None else second
        url = url or _url(engine, field(engine, first, "url"))
        client = reading.origin(engine, call.receiver if axios[1] else call.callee)
        base = field(engine, options, "baseURL")
        base = base if base.position else field(engine, client.argument(0), "baseURL")
        if base.position or "AxiosInstance" in callee:
            url = under_base(reading.text(engine, base) or reading.UNKNOWN_TEXT, url)
        method = axios[1] if axios[1] in METHODS else _method(engine, options)
        return Request(method, url) if url else None


def _url(engine: Engine, written: Written) -> str | None:
    made = reading.origin(engine, written)
    if made.name in ("toString", "href") and made.operands:
        made = reading.origin(engine, made.receiver if made.operator == CALL else made.operands[0])
    if made.name == "URL" and made.operator == CALL:
        return relative_to(engine, made.argument(1), made.argument(0))
    return reading.text(engine, made)


def _method(engine: Engine, options: Written) -> str | None:
    """None where the options are out of sight."""
    made = reading.origin(engine, options)
    written = field(engine, options, "method")
    if written.position:
        return reading.text(engine, written)
    is_plain = made.operator == OBJECT and not {SPREAD, "method"} & set(made.name.split(","))
    return "get" if is_plain or not options.position else None
