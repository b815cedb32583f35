"""A file's own nodes, which need no resolution."""

from functools import cache

from ingest.facts import Body, Facts, unpack
from ingest.results import NodeRow

numeral = cache(str)
"""The text of a line number."""


def nodes_of(facts: bytes) -> list[NodeRow]:
    unpacked = unpack(facts)
    return node_rows(unpacked, unpacked.body())


def node_rows(facts: Facts, body: Body) -> list[NodeRow]:
    if facts.manifest is not None:
        return []
    path, language = facts.path, facts.language
    test = "true" if facts.test else "false"
    rows = [(path, "file", {"path": path, "language": language, "test": test})]
    if facts.script:
        rows[0][2]["script"] = "true"
    for symbol in body.symbols:
        props = {
            "name": symbol.name,
            "path": path,
            "line": numeral(symbol.line),
            "end_line": numeral(symbol.end_line),
            "language": language,
            "test": "true" if symbol.test else test,
        }
        if symbol.start_line < symbol.line:
            props["start_line"] = numeral(symbol.start_line)
        if symbol.signature:
            props["signature"] = symbol.signature
        if symbol.doc:
            props["doc"] = symbol.doc
        if symbol.kind:
            props["kind"] = symbol.kind
        if symbol.also_at:
            props["also_at"] = symbol.also_at
        rows.append((f"{path}::{symbol.qualified}", symbol.type, props))
    return rows
