"""Flask: routes and blueprints."""

from collections.abc import Iterable

from ingest.frameworks import reading
from ingest.frameworks.class_views import view_handlers
from ingest.frameworks.decorated_routes import DecoratedRoutes
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import METHODS, Mount
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile


class Flask(DecoratedRoutes):
    name = "flask"
    packages = ("flask", "quart")
    router_classes = frozenset({"Flask", "Quart", "Blueprint", "current_app"})
    decorator_names = frozenset({*METHODS, "route"})
    adding_call = "add_url_rule"
    mounting_calls = frozenset({"register_blueprint"})

    def added_handlers(self, engine: Engine, call: Written) -> dict[str, list[str]]:
        return view_handlers(engine, call.argument(2, "view_func"))

    def own_prefix(self, engine: Engine, router: Written) -> str:
        return reading.prefix(engine, router.argument(None, "url_prefix"))

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, _, _ in reading.calls_named(engine, file, self.mounting_calls):
            given, parent = call.argument(None, "url_prefix"), self.router_of(engine, call)
            for child in reading.origins(engine, call.argument(0, "blueprint")):
                # The application is often an untyped parameter; the blueprint is proof enough.
                if self.as_router(engine, child):
                    yield Mount(parent, reading.prefix(engine, given), child, bool(given.position))
