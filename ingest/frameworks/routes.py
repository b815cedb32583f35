"""What all web frameworks share: routes, and the prefixes that mounted routers give them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading
from ingest.frameworks.framework import Framework
from ingest.frameworks.inline_handlers import InlineHandlers
from ingest.frameworks.reading import Call, Written
from ingest.lookups import INSPECTED
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output

MAIN_METHODS = ("get", "post", "put", "patch", "delete")
METHODS = (*MAIN_METHODS, "head", "options")
ANY_METHOD = "ANY"
ROUTE_FILES = f"{INSPECTED}routes"

_MAX_PREFIXES = 16
_MAX_WRAPPERS = 4
_PARAMETER = re.compile(
    r"<(?:[^<>]*:)?(\w+)>"  # <int:id>
    r"|\{\*?(\w+)(?:\.\.\.|:(?:[^{}]|\{[^{}]*\})*)?\}"  # {id}, {id:int}, {*rest}, {rest...}
    r"|(?<![\w}]):([A-Za-z_]\w*)(?:\([^)]*\))?[?*+]?"  # :id, :id(\d+), :id?
    r"|(?<=/)\*([A-Za-z_]\w*)"  # *rest
)
_TAKES_THE_REST = re.compile(r"(<path:\w+>|:path\}|\.\.\.\}|\{\*\w+\}|/\*\w*|\*\*)/?$")


class Declared(NamedTuple):
    """A route as it is written, before prefixes."""

    method: str
    pattern: str
    handlers: list[str]
    line: int
    router: Written | None = None
    call: Call | None = None
    """The call that declares it, if an anonymous function in there may be the handler."""


class Mount(NamedTuple):
    parent: Written | None
    prefix: str
    child: Written
    replaces_own_prefix: bool = False
    written: Written | None = None


class Route(NamedTuple):
    file: SourceFile
    id: str
    method: str
    pattern: str
    handlers: list[str]
    line: int
    takes_the_rest: bool
    call: Call | None


class WebFramework(Framework):
    """A framework says which routes and mounts a file writes. Routers are `reading.origin`s."""

    name: str
    mounting_calls: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self._declaring_share = f"routes {self.name}"
        self._mounting_share = f"{INSPECTED}mounts {self.name}"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        """A quick test that errs towards yes; `declared` checks what the names are."""
        raise NotImplementedError

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return not mentioned.isdisjoint(self.mounting_calls)

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        raise NotImplementedError

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        return ()

    def own_prefix(self, engine: Engine, router: Written) -> str:
        return ""

    def derived_from(self, engine: Engine, router: Written) -> Written | None:
        """The router that this one is a group of, as in `r.Group("/v1")`."""
        return None

    def as_router(self, engine: Engine, written: Written) -> Written | None:
        """The router behind a value, for a framework whose routers go to untyped parameters."""
        return None

    def join(self, prefix: str, pattern: str) -> str:
        return f"{prefix.rstrip('/')}/{pattern.lstrip('/')}" if pattern else prefix

    def declares_in(self, file: SourceFile) -> bool:
        return self._declaring_share in file.facts.shares

    def mounting_files(self, engine: Engine) -> Iterable[SourceFile]:
        return reading.providing_files(engine, self._mounting_share)

    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        if self.may_declare(facts, mentioned):
            yield from (ROUTE_FILES, self._declaring_share)
        if self.may_mount(facts, mentioned):
            yield self._mounting_share

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        routes = self.routes(engine, file)
        if not routes:
            return
        inline = InlineHandlers(file, output, [route.call for route in routes if route.call])
        for route in routes:
            props = {
                "method": route.method,
                "pattern": route.pattern,
                "path": file.path,
                "line": str(route.line),
                "name": f"{route.method} {route.pattern}",
            }
            if route.takes_the_rest:
                props["catch_all"] = "true"
            output.add_node(route.id, "route", props)
            output.add_edge(file.path, route.id, "contains")
            for handler in route.handlers or inline.add(route.id, route.call):
                output.add_edge(route.id, handler, "handled_by")

    def routes(self, engine: Engine, file: SourceFile) -> list[Route]:
        if not self.declares_in(file):
            return []
        routes = []
        for declared in self.declared(engine, file):
            for prefix in self.prefixes(engine, declared.router):
                written = self.join(prefix, declared.pattern)
                pattern = "/" + _PARAMETER.sub(_spell_parameter, written).lstrip("/")
                method = declared.method.upper()
                id = f"{file.path}::{method} {pattern}"
                rest = _TAKES_THE_REST.search(written) is not None
                handled = declared.handlers
                routes.append(
                    Route(file, id, method, pattern, handled, declared.line, rest, declared.call)
                )
        return routes

    def prefixes(self, engine: Engine, router: Written | None) -> list[str]:
        if router is None:
            return [""]
        return engine.remember((self, router), self._prefixes, engine, router) or []

    def _prefixes(self, engine: Engine, router: Written) -> list[str]:
        own = self.own_prefix(engine, router)
        mounts = self.mounts_of(engine, router)
        if parent := self.derived_from(engine, router):
            mounts = [*mounts, Mount(parent, "", router)]
        found = [
            self.join(self.join(outer, mount.prefix), "" if mount.replaces_own_prefix else own)
            for mount in mounts
            for outer in self.prefixes(engine, mount.parent)
        ]
        return list(dict.fromkeys(found))[:_MAX_PREFIXES] or [own]

    def mounts_of(self, engine: Engine, router: Written) -> list[Mount]:
        return (engine.remember(self, self._all_mounts, engine) or {}).get(router, [])

    def handed_router(self, engine: Engine, call: Written) -> Written | None:
        """For a call on an untyped receiver, the router that its function is called with."""
        if call.receiver.position or call.callee.operator != f.MEMBER or not call.holder:
            return None
        handed = engine.remember((self, "handed"), self._all_handed, engine) or {}
        return handed.get(reading.node_id(call.file, call.holder))

    def _all_handed(self, engine: Engine) -> dict[str, Written]:
        by_function: dict[str, Written] = {}
        for file in self.mounting_files(engine):
            for call, _, _ in () if file.facts.test else reading.calls_named(engine, file, None):
                if call.arguments and (function := reading.named_entity(engine, call.callee)):
                    for argument in call.arguments:
                        if router := self.as_router(engine, argument):
                            by_function.setdefault(function.id, router)
        return by_function

    def _all_mounts(self, engine: Engine) -> dict[Written, list[Mount]]:
        by_child: dict[Written, list[Mount]] = {}
        for file in self.mounting_files(engine):
            for mount in self.mounts(engine, file):
                # A test mounts the product's routers wherever it likes.
                if mount.child.file.facts.test or not file.facts.test:
                    by_child.setdefault(mount.child, []).append(mount)
        return by_child


def _spell_parameter(match: re.Match[str]) -> str:
    return f"{{{match[match.lastindex or 0]}}}"


def handlers(engine: Engine, written: Written, depth: int = 0) -> list[str]:
    """The function that an argument is, or else those that it wraps, as in `guard(view)`."""
    if entity := reading.named_entity(engine, written):
        return [entity.id]
    if written.operator != f.CALL or depth > _MAX_WRAPPERS:
        return []
    if any(argument.operator == f.SIGNATURE for argument in written.arguments):
        return []
    for argument in reversed(written.arguments):
        if found := handlers(engine, argument, depth + 1):
            return found
    return handlers(engine, written.callee, depth + 1)


def calls_with_path(facts: FactsBuilder, names: frozenset[str], arguments: int) -> bool:
    """Whether one of `names` is called with at least so many arguments, the first like a path."""
    expressions = facts.expressions
    return any(
        e[0] == f.CALL
        and e[1] in names
        and len(e) >= 3 + arguments
        and (expressions[e[3]][0] != f.STRING or expressions[e[3]][1][:1] in "/*{")
        for e in expressions
    )
