"""Next.js: routes that are spelled by a file's place under `app/` or `pages/`."""

import posixpath
import re
from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading
from ingest.frameworks.routes import ANY_METHOD, METHODS, Declared, WebFramework
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import alternatives

_APP = re.compile(
    r"(?P<root>(?:.*?/)??)(?:src/)?app(?P<route>(?:/.*)?)/(?P<kind>route|page)\.[jt]sx?"
)
_PAGES = re.compile(r"(?P<root>(?:.*?/)??)(?:src/)?pages(?P<route>/.*?)(?:/?\bindex)?\.[jt]sx?")
_SEGMENT = re.compile(r"\[+(\.\.\.)?([^\]]+)\]+")
_DEPENDS_ON_NEXT = re.compile(r'"next"\s*:')


class NextJs(WebFramework):
    name = "nextjs"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return bool(_APP.fullmatch(facts.path) or _PAGES.fullmatch(facts.path))

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        in_app = _APP.fullmatch(file.path)
        place = in_app or _PAGES.fullmatch(file.path)
        manifest = place and engine.manifest(posixpath.join(place["root"], "package.json"))
        if not place or not _DEPENDS_ON_NEXT.search(manifest or "") or file.facts.test:
            return
        segments = place["route"].split("/")
        if any(segment.startswith(("_", "(.")) for segment in segments):
            return
        # Groups and parallel slots organise files without showing in the URL.
        shown = "/".join(segment for segment in segments if not segment.startswith(("(", "@")))
        pattern = _SEGMENT.sub(lambda m: f"{{{'*' if m[1] else ''}{m[2]}}}", shown)
        if in_app and in_app["kind"] == "route":
            exports = {method.upper(): method for method in METHODS}
        else:
            is_api = not in_app and segments[1:2] == ["api"]
            exports = {"default": ANY_METHOD if is_api else "get"}
        module = file.language.find_module(engine, file, f"./{posixpath.basename(file.path)}")
        lines = reading.symbol_lines(engine, file)
        for name, method in exports.items():
            if found := members.find_declared(engine, module, name, f.AS_VALUE):
                entities = map(members.entity_of, alternatives(found))
                handlers = [entity.id for entity in entities if entity and entity.id]
                line = min((lines.get(id, 1) for id in handlers), default=1)
                yield Declared(method, pattern, handlers or [file.path], line)
