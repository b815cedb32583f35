"""FastAPI: routes, and dependencies that a handler gets without naming them itself."""

from collections.abc import Iterable, Iterator

from ingest import facts as f
from ingest.frameworks import reading, routes
from ingest.frameworks.decorated_routes import DecoratedRoutes
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import METHODS, Mount
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Slot


class FastApi(DecoratedRoutes):
    name = "fastapi"
    packages = ("fastapi",)
    router_classes = frozenset({"FastAPI", "APIRouter"})
    decorator_names = frozenset({*METHODS, "trace", "api_route", "websocket"})
    adding_call = "add_api_route"
    mounting_calls = frozenset({"include_router", "mount"})

    def added_handlers(self, engine: Engine, call: Written) -> dict[str, list[str]]:
        return {"": routes.handlers(engine, call.argument(1, "endpoint"))}

    def own_prefix(self, engine: Engine, router: Written) -> str:
        return reading.prefix(engine, router.argument(None, "prefix"))

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, _, _ in reading.calls_named(engine, file, self.mounting_calls):
            is_mount = call.name == "mount"
            prefix = call.argument(0, "path") if is_mount else call.argument(None, "prefix")
            parent = self.router_of(engine, call)
            for child in reading.origins(engine, call.argument(int(is_mount), "router", "app")):
                # The application is often an untyped parameter; the router is proof enough.
                if parent or self.as_router(engine, child):
                    yield Mount(parent, reading.prefix(engine, prefix), child, written=call)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        super().finish(engine, file, output)
        if self.declares_in(file):
            for route in self.declared(engine, file):
                for dependency in self._router_dependencies(engine, route.router):
                    for handler in route.handlers:
                        if handler in output.nodes:
                            output.add_edge(handler, dependency, "references", route.line)
        _add_aliased_dependencies(engine, file, output)

    def _router_dependencies(self, engine: Engine, router: Written | None) -> Iterator[str]:
        routers = [router] if router else []
        for current in routers:
            mounts = self.mounts_of(engine, current)
            routers += [m.parent for m in mounts if m.parent and m.parent not in routers]
            for call in (current, *[mount.written for mount in mounts if mount.written]):
                for item in reading.items(engine, call.argument(None, "dependencies")):
                    yield from _dependency(engine, reading.origin(engine, item))


def _dependency(engine: Engine, call: Written) -> list[str]:
    if call.name not in ("Depends", "Security"):
        return []
    if not reading.outside_name(engine, call.callee).startswith("fastapi."):
        return []
    return routes.handlers(engine, call.argument(0, "dependency"))


def _add_aliased_dependencies(engine: Engine, file: SourceFile, output: Output) -> None:
    """`user: CurrentUser`, where `CurrentUser = Annotated[User, Depends(current_user)]`."""
    for function in file.facts.declarations:
        for parameter in function.parameters:
            if not parameter or file.expressions[parameter][0] != f.INSTANCE:
                continue
            alias = engine.refer(file, file.expressions[parameter][2])
            if type(alias) is not Slot or alias.entity.kind != f.TYPE_ALIAS:
                continue
            engine.looked_up.add(alias.entity.key)
            source = reading.node_id(file, function.symbol)
            for call in reading.decorators(alias.entity):
                for dependency in _dependency(engine, call):
                    line = int(output.nodes[source][2]["line"])
                    output.add_edge(source, dependency, "references", line)
