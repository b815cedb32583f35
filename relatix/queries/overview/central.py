"""The symbols that most other files use."""

from collections import Counter
from operator import itemgetter

import msgspec

from relatix.graph import GraphView, Node
from relatix.queries.links import file_of
from relatix.queries.overview.scope import Scope

_LISTED = 15
_LISTED_OF_A_FILE = 3


class CentralSymbol(msgspec.Struct):
    id: str
    type: str
    line: int
    files: int
    """How many other files of product code use it."""


def central_symbols(view: GraphView, scope: Scope) -> list[CentralSymbol]:
    """A few from each file, so that one file of small helpers cannot fill the list."""
    allowed = max(_LISTED_OF_A_FILE, _LISTED // max(len(scope.files), 1))
    room = dict.fromkeys(scope.files, allowed)
    chosen: list[CentralSymbol] = []
    by_id = sorted(item for item in _users(scope).items() if file_of(item[0]) in room)
    for node_id, files in sorted(by_id, key=itemgetter(1), reverse=True):
        if len(chosen) == _LISTED:
            break
        file = file_of(node_id)
        if room[file] and (node := view.node(node_id)) and _is_worth_listing(node):
            room[file] -= 1
            chosen.append(CentralSymbol(node_id, node.type, int(node.props["line"]), files))
    return chosen


def _users(scope: Scope) -> Counter[str]:
    """How many files use each symbol. Tests count only where the scope has nothing else."""
    of_tests = bool(scope.files) and scope.is_test(scope.files[0])
    users = Counter[str]()
    for file, summary in scope.summaries.items():
        if scope.is_test(file) == of_tests:
            targets = summary.targets
            users.update({*targets("calls"), *targets("references"), *targets("inherits")})
    return users


def _is_worth_listing(node: Node) -> bool:
    """A constructor has its class's users, and would take a second place in the list."""
    name = node.props.get("name", "")
    is_special = name.startswith("__") or name == "constructor"
    return node.type in ("class", "function", "method") and not is_special
