"""Next.js: routes that are spelled by a file's place under `app/` or `pages/`."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading
from ingest.frameworks.routes import ANY_METHOD, METHODS, Declared, WebFramework
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import alternatives

_ROUTING_FOLDER = re.compile(r"(?:^|(?<=/))(?:src/)?(app|pages)(?=/)")
_IN_APP = re.compile(r"(?P<route>(?:/.*)?)/(?P<kind>route|page)\.[jt]sx?")
_IN_PAGES = re.compile(r"(?P<route>.*?)(?:/index)?(?P<kind>)\.[jt]sx?")
_SEGMENT = re.compile(r"\[+(\.\.\.)?([^\]]+)\]+")
_DEPENDS_ON_NEXT = re.compile(r'"next"\s*:')


class NextJs(WebFramework):
    name = "nextjs"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return any(_places(facts.path))

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for root, place in () if file.facts.test else _places(file.path):
            if _DEPENDS_ON_NEXT.search(engine.manifest(f"{root}package.json") or ""):
                return self._routes(engine, file, place)
        return ()

    def _routes(self, engine: Engine, file: SourceFile, place: re.Match[str]) -> Iterable[Declared]:
        segments = place["route"].split("/")
        if any(segment.startswith(("_", "(.")) for segment in segments):
            return
        # Groups and parallel slots organise files without showing in the URL.
        shown = "/".join(segment for segment in segments if not segment.startswith(("(", "@")))
        pattern = _SEGMENT.sub(lambda m: f"{{{'*' if m[1] else ''}{m[2]}}}", shown)
        if place["kind"] == "route":
            exports = {method.upper(): method for method in METHODS}
        else:
            is_api = not place["kind"] and segments[1:2] == ["api"]
            exports = {"default": ANY_METHOD if is_api else "get"}
        module = file.language.find_module(engine, file, f"./{posixpath.basename(file.path)}")
        lines = reading.symbol_lines(engine, file)
        for name, method in exports.items():
            if found := members.find_declared(engine, module, name, f.AS_VALUE):
                entities = map(members.entity_of, alternatives(found))
                handlers = [entity.id for entity in entities if entity and entity.id]
                line = min((lines.get(id, 1) for id in handlers), default=1)
                yield Declared(method, pattern, handlers or [file.path], line)


def _places(path: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each folder that may be the application's, with the file's place in its routing folder."""
    for folder in _ROUTING_FOLDER.finditer(path):
        if place := (_IN_APP if folder[1] == "app" else _IN_PAGES).fullmatch(path, folder.end()):
            yield path[: folder.start()], place
