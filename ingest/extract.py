"""One file's bytes to its facts."""

from functools import cache
from typing import Any, cast

import msgspec
from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Tree
from tree_sitter_language_pack import get_language

from ingest import catalog, frameworks
from ingest.budgets import deep_stack
from ingest.facts import CALL, IMPORT, Body, Facts, pack
from ingest.language import Language
from ingest.results import Extraction
from ingest.text import decode


def extract(path: str, data: bytes) -> Extraction:
    if catalog.classify(path) == "manifest":
        facts, problem = _read_manifest(path, decode(data))
        return Extraction(pack(facts), facts.shares, "", problem)
    source = decode(data).encode()
    language = _language_of(path, source)
    facts, problem = read_source(language, path, source)
    return Extraction(pack(facts), sorted(facts.all_shares()), language.name, problem)


def parse(path: str, data: bytes) -> tuple[Tree, bytes]:
    source = decode(data).encode()
    return _parse(_language_of(path, source), path, source), source


def read_source(language: Language, path: str, source: bytes) -> tuple[Facts, str]:
    tree = _parse(language, path, source)
    walker = language.walker(path, source, tree.language)
    problem = _syntax_problem(tree.root_node, walker.recovers_in)
    try:
        with deep_stack():
            walker.walk(tree.root_node)
    except RecursionError:
        problem = "nested too deeply to read to the end"
    if known := frameworks.for_language(language.name):
        mentioned = {e[1] for e in walker.expressions if e[0] == CALL or e[0] == IMPORT}
        for framework in known:
            walker.shares.update(framework.shares(walker, mentioned))
    body = Body.of(list(walker.symbols.values()), walker.uses, source.count(b"\n") + 1)
    facts = Facts(
        path,
        language.name,
        language.is_test(path),
        walker.expressions,
        walker.declarations,
        sorted(walker.shares),
        msgspec.Raw(pack(body)),
        script=language.is_script(source),
    )
    # It refers to itself, and would otherwise wait for the cycle collector.
    vars(walker).clear()
    del walker.locals
    return facts, problem


def _language_of(path: str, source: bytes) -> Language:
    return catalog.language(catalog.language_name(path)).reader_of(path, source)


def _parse(language: Language, path: str, source: bytes) -> Tree:
    parser = Parser(_grammar(language.grammar_name(path, source)))
    return parser.parse(language.prepare(path, source))


@cache
def _grammar(name: str) -> Grammar:
    return get_language(cast(Any, name))


def _syntax_problem(root: Node, recovered_in: tuple[str, ...]) -> str:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.type not in recovered_in:
            faulty = [child for child in node.children if child.has_error]
            if not faulty:
                return f"syntax not understood at line {node.start_point[0] + 1}"
            pending += reversed(faulty)
    return ""


def _read_manifest(path: str, text: str) -> tuple[Facts, str]:
    name = catalog.language_name(path)
    shares: set[str] = set()
    problem = ""
    try:
        if name:
            shares.update(catalog.language(name).manifest_shares(path, text))
    except ValueError as error:
        problem, text = f"malformed, so ignored: {error}", ""
    for framework in frameworks.for_manifests():
        shares.update(framework.manifest_shares(path, text))
    body = msgspec.Raw(pack(Body.of([], [], 0)))
    return Facts(path, name, False, [], [], sorted(shares), body, text), problem
