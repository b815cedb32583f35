"""Django's URL configuration. Each `path()` is a router of its own, and so is each module."""

import re
from collections.abc import Iterable, Iterator

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading, rest_framework
from ingest.frameworks.class_views import view_handlers
from ingest.frameworks.reading import Call, Written
from ingest.frameworks.routes import ANY_METHOD, Declared, Mount, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile

_PACKAGES = frozenset({"django.urls", "django.conf.urls", "django.urls.conf", "django"})
_PATTERN_CALLS = frozenset({"path", "re_path", "url"})
_GROUP = re.compile(r"\((?:\?P<(\w+)>|(?!\?))(?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)")


class DjangoUrls(WebFramework):
    name = "django"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        if "register" in mentioned and not mentioned.isdisjoint(rest_framework.PACKAGES):
            return True
        return not mentioned.isdisjoint(_PATTERN_CALLS) and not mentioned.isdisjoint(_PACKAGES)

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return "include" in mentioned and self.may_declare(facts, mentioned)

    def join(self, prefix: str, pattern: str) -> str:
        return prefix + pattern

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for (call, _, line), pattern in _patterns(engine, file):
            view = call.argument(1, "view")
            if view.name not in ("include", "urls") and view.operator != f.TUPLE:
                for method, handlers in view_handlers(engine, view).items():
                    yield Declared(method or ANY_METHOD, pattern, handlers, line, _router(call))
        for route in rest_framework.registered(engine, file):
            router = route.router and _router(route.router)
            yield route._replace(pattern=_from_regex(route.pattern), router=router)

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for (call, _, _), pattern in _patterns(engine, file):
            view = call.argument(1, "view")
            if view.name == "include":
                for child in _included(engine, view.argument(0, "arg")):
                    yield Mount(_router(call), pattern, child)

    def derived_from(self, engine: Engine, router: Written) -> Written | None:
        """A pattern that no list includes belongs to its module."""
        is_loose = router.position and not self.mounts_of(engine, router)
        return _module_router(router.file) if is_loose else None


def _router(call: Written) -> Written:
    return Written(call.file, call.position)


def _module_router(file: SourceFile) -> Written:
    return Written(file, f.UNKNOWN)


def _patterns(engine: Engine, file: SourceFile) -> Iterator[tuple[Call, str]]:
    for call in reading.calls_named(engine, file, _PATTERN_CALLS):
        package = reading.imported_name(engine, call.written.callee).rpartition(".")[0]
        pattern = reading.text(engine, call.written.argument(0, "route"))
        if package in _PACKAGES and pattern is not None:
            yield call, pattern if call.written.name == "path" else _from_regex(pattern)


def _from_regex(regex: str) -> str:
    named = _GROUP.sub(lambda group: f"{{{group[1] or 'arg'}}}", regex)
    return named.removeprefix("^").removesuffix("$").removesuffix("\\Z").replace("\\", "")


def _included(engine: Engine, target: Written) -> list[Written]:
    made = reading.origin(engine, target)
    if made.operator == f.TUPLE and made.operands:
        target = made.operands[0]  # (patterns, namespace)
        made = reading.origin(engine, target)
    if made.name == "urls" and made.operands:  # Those of a REST framework router.
        return [_router(reading.origin(engine, made.operands[0]))]
    if made.operator == f.COLLECTION or made.callee.name == "__add__":
        return [_router(item) for item in reading.items(engine, made) if item.position]
    dotted = reading.text(engine, target)
    if dotted is None:
        module = engine.evaluate(target.file, target.position)
    else:
        module = target.file.language.find_module(engine, target.file, dotted)
    return [_module_router(file) for file in reading.module_files(engine, module)]
