"""Django REST framework: the routes that a router makes of a view set."""

from collections.abc import Iterator

from ingest import facts as f
from ingest.frameworks import reading
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import Declared
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Instance

PACKAGES = frozenset({"rest_framework", "rest_framework.routers"})

_ACTIONS = {
    "list": ("get", False),
    "create": ("post", False),
    "retrieve": ("get", True),
    "update": ("put", True),
    "partial_update": ("patch", True),
    "destroy": ("delete", True),
}
"""With the HTTP method, and whether the path names one object."""
_INHERITED = {
    "ModelViewSet": tuple(_ACTIONS),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}


def registered(engine: Engine, file: SourceFile) -> Iterator[Declared]:
    for call, _, line in reading.calls_named(engine, file, ("register",)):
        if not reading.outside_name(engine, call.receiver).startswith("rest_framework.routers."):
            continue
        prefix = reading.text(engine, call.argument(0, "prefix"))
        views = reading.named_entity(engine, call.argument(1, "viewset"))
        if prefix is None or views is None or views.kind != f.CLASS:
            continue
        router = reading.origin(engine, call.receiver)
        end = "" if _is_given_off(router, "trailing_slash") else "/"
        key = _setting(engine, views, "lookup_url_kwarg") or _setting(engine, views, "lookup_field")
        for method, is_detail, suffix, handler in _actions(engine, views):
            parts = (prefix, f"{{{key or 'pk'}}}" if is_detail else "", suffix)
            pattern = "/".join(filter(None, parts))
            yield Declared(method, pattern and pattern + end, [handler], line, router)


def _actions(engine: Engine, views: Entity) -> Iterator[tuple[str, bool, str, str]]:
    """Method, whether it is for one object, end of the path, and handler."""
    classes = [layer.entity for layer in entities.lineage(engine, views).layers]
    inherited = {
        action
        for one in classes
        for base in entities.bases(engine, one)
        if isinstance(base, External) and base.name.startswith("rest_framework.")
        for action in _INHERITED.get(base.name.removesuffix("()").rpartition(".")[2], ())
    }
    for action, (method, is_detail) in _ACTIONS.items():
        own = reading.method_id(engine, Instance(views), action)
        if own or action in inherited:
            yield method, is_detail, "", own or views.id
    for member in (member for one in classes for member in engine.listing(one.file, one.body)):
        for mark in reading.decorators(member):
            if reading.outside_name(engine, mark.callee) == "rest_framework.decorators.action":
                suffix = reading.text(engine, mark.argument(None, "url_path")) or member.name
                for method in reading.texts(engine, mark.argument(0, "methods")) or ["get"]:
                    yield method, mark.argument(1, "detail").name == "True", suffix, member.id


def _setting(engine: Engine, views: Entity, name: str) -> str | None:
    for layer in entities.lineage(engine, views).layers:
        for variable in engine.declared(layer.entity.file, layer.entity.body, name):
            return reading.text(engine, Written(variable.file, variable.declarations[-1].value))
    return None


def _is_given_off(call: Written, keyword: str) -> bool:
    given = (one for one in call.operands if one.operator == f.KEYWORD and one.name == keyword)
    return any(one.operands[0].name != "True" for one in given)
