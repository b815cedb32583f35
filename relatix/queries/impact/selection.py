"""Pick, among the nodes that a change reaches, those that a test runner can be asked for."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from relatix.graph import GraphView, Node
from relatix.queries.impact.commands import SCRIPT_SUFFIXES, Target
from relatix.queries.links import Side, file_of, is_test

_PYTHON_TEST_FILE = re.compile(r"test.*\.py|.*_tests?\.py")
_PYTHON_HOOK = re.compile(r"(async)?_?(set_?up|tear_?down).*", re.IGNORECASE)
_GO_TEST = re.compile(r"(Test|Example|Fuzz|Benchmark)(?!Main$).*")
_SCRIPT_TEST_FILE = re.compile(r"[._-](test|spec)\.")


def target_id(target: Target) -> str:
    return f"{target.path}::{'.'.join(target.names)}" if target.names else target.path


def _target(node_id: str, *more: str) -> Target:
    path, _, names = node_id.rpartition("::")
    return Target(path, (*names.split("."), *more)) if path else Target(node_id, ())


class Selector:
    def __init__(self, view: GraphView) -> None:
        self._view = view
        self.targets = cache(self._find_targets)
        self._collected_classes = cache(self._find_collected_classes)
        self._is_test_case = cache(self._descends_from_test_case)

    def _find_targets(self, node_id: str) -> list[Target]:
        """What to run so that a node of test code runs; nothing for a helper, which has callers."""
        node = self._view.node(node_id) if is_test(self._view, node_id) else None
        return list(self._targets(node)) if node and node.type != "route" else []

    def _targets(self, node: Node) -> Iterator[Target]:
        path = node.props.get("path", "")
        name, whole_file = node.props.get("name", ""), Target(path, ())
        if path.endswith(".py"):
            yield from self._python_targets(node, path, name)
        elif path.endswith(".go"):
            if node.type == "function" and _GO_TEST.fullmatch(name):
                yield Target(path, (name,))
            elif path.endswith("_test.go") and not self._is_used(node.id):
                yield whole_file
        elif path.endswith(SCRIPT_SUFFIXES):
            imported = self._view.adjacent(path, "in", "imports")
            if _SCRIPT_TEST_FILE.search(posixpath.basename(path)) or not imported:
                yield whole_file
        elif node.type == "file" or (
            node.type in ("function", "method") and not self._is_used(node.id)
        ):
            yield _target(node.id)

    def _python_targets(self, node: Node, path: str, name: str) -> Iterator[Target]:
        is_case, is_hook = name.startswith("test"), _PYTHON_HOOK.fullmatch(name)
        if node.type == "class" or (node.type == "method" and (is_case or is_hook)):
            holder = node.id if node.type == "class" else node.id.rpartition(".")[0]
            member = [name] if node.type == "method" and is_case else []
            classes = self._collected_classes(holder)
            yield from (_target(class_id, *member) for class_id in classes)
            if member and not classes and _is_python_test_file(path) and self._at_top(holder):
                yield Target(path, ())
        elif not _is_python_test_file(path):
            return
        elif node.type == "file":
            if any("::test" in n.id.lower() or ".test" in n.id for n in self._view.nodes_in(path)):
                yield Target(path, ())
        elif node.type == "function" and self._at_top(node.id) and (is_case or is_hook):
            # One that others take as a value may be a fixture, which cannot be asked for by name.
            named = is_case and not self._view.adjacent(node.id, "in", "references")
            yield Target(path, (name,) if named else ())

    def _find_collected_classes(self, class_id: str) -> list[str]:
        """The class and its descendants, as far as a runner collects tests from them."""
        family = self._related(class_id, "in")
        uses_unittest = any(map(self._is_test_case, family))
        return [
            member
            for member in family
            if self._at_top(member)
            and _is_python_test_file(file_of(member))
            and (self._is_test_case(member) if uses_unittest else self._is_plain_suite(member))
        ]

    def _descends_from_test_case(self, class_id: str) -> bool:
        ancestors = filter(None, map(self._view.node, self._related(class_id, "out")))
        return any("TestCase" in n.props.get("signature", "").partition("(")[2] for n in ancestors)

    def _is_plain_suite(self, class_id: str) -> bool:
        opted_out = (f"{class_id}.{name}" in self._view for name in ("__init__", "__test__"))
        return _target(class_id).names[-1].startswith("Test") and not any(opted_out)

    def _related(self, class_id: str, side: Side) -> list[str]:
        found = [class_id]
        for member in found:
            found += sorted(self._view.adjacent(member, side, "inherits").difference(found))
        return found

    def _at_top(self, node_id: str) -> bool:
        """Whether only classes that pytest descends into enclose it."""
        *outer, _ = _target(node_id).names
        holder = self._view.node(node_id.rpartition(".")[0]) if outer else None
        return not outer or bool(holder and holder.type == "class" and outer[0].startswith("Test"))

    def _is_used(self, node_id: str) -> bool:
        return bool(self._view.adjacent(node_id, "in", ("calls", "references")))


def _is_python_test_file(path: str) -> bool:
    return bool(_PYTHON_TEST_FILE.fullmatch(posixpath.basename(path)))
