"""`View.as_view()` of Flask and Django: a class with a method for each HTTP method."""

from ingest import facts as f
from ingest.frameworks import reading, routes
from ingest.frameworks.reading import Written
from ingest.resolve.engine import Engine
from ingest.resolve.values import Instance


def view_handlers(engine: Engine, view: Written) -> dict[str, list[str]]:
    """Handlers by HTTP method; under "" for a view that takes whatever comes."""
    made = reading.origin(engine, view)
    while made.name != "as_view" and made.operator == f.CALL and made.arguments:
        made = made.arguments[-1]
    view_class = reading.named_entity(engine, made.receiver) if made.name == "as_view" else None
    if view_class is None or view_class.kind != f.CLASS:
        return {"": routes.handlers(engine, view)}
    by_method = {
        method: [found]
        for method in routes.MAIN_METHODS
        if (found := reading.method_id(engine, Instance(view_class), method))
    }
    return by_method or {"": [view_class.id]}
