"""Calls, constructions, decorators and JSX elements to facts."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import CALL, CALLS, MEMBER, UNKNOWN, Expression
from ingest.languages.typescript.expressions import FUNCTIONS, WRAPPERS, ExpressionWalker, unwrapped
from ingest.languages.typescript.vocabulary import (
    CONSTRUCTOR,
    FILTERED,
    IF_FUNCTION,
    IN_CONTEXT,
    KEYED,
    SPREAD,
    WHOLE_MODULE,
)
from ingest.walker import line_of

_TAKES_CONTEXT = FUNCTIONS | WRAPPERS | {"object", "array", "ternary_expression"}
_GROWING_CALLS = frozenset({"push", "unshift", "add", "set"})
_LOADING_CALLS = frozenset({"require", "import"})
_SPECIAL_CALLS = _GROWING_CALLS.union(
    _LOADING_CALLS, ("call", "apply", "bind", "filter", "find", "findLast", "all")
)
_TAKING_THIS = frozenset({"forEach", "map", "flatMap", "filter", "find", "some", "every"})
_PROTOTYPE_CALLS = frozenset({"assign", "inherits", "setPrototypeOf"})
_OPERATIONS = frozenset({"await_expression", "unary_expression", "binary_expression"})
_NO_RECEIVER = ("this", "null", "undefined")


class CallWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.base = UNKNOWN
        """The class that `super(...)` constructs."""
        self.given_this: dict[int, int] = {}
        """What `this` is in the function with a node id."""
        self.required: set[int] = set()
        """What `require` calls gave."""

    def read_prototype_call(self, name: str, arguments: list[Node]) -> None:
        raise NotImplementedError

    def grow(self, subject: Node, collection: int, items: list[int]) -> None:
        raise NotImplementedError

    def callee(self, node: Node) -> tuple[int, str, int]:
        """What is called, with the name and the line that it is called by."""
        kind = node.type
        if kind == "member_expression":
            children = node.named_children
            subject, property = children[0], children[-1]
            name = self.source[property.start_byte : property.end_byte].decode()
            if name == "constructor":
                return self.visit(node), name, line_of(property)
            receiver = self.handlers[subject.kind_id](self, subject)
            return self.add((MEMBER, name, receiver)), name, property.start_point[0] + 1
        if kind == "identifier":
            name = self.source[node.start_byte : node.end_byte].decode()
            return self.lookup(name), name, node.start_point[0] + 1
        if kind == "super":
            inherited = self.member(self.on_super(node), CONSTRUCTOR)
            return self.first(inherited, self.base), "super", line_of(node)
        if kind == "import":
            return self.add((f.EXTERNAL, "import")), kind, line_of(node)
        if kind == "non_null_expression" or kind == "instantiation_expression":
            return self.callee(node.named_children[0])
        value = self.visit(node)
        inner = unwrapped(node)
        if inner.type == "member_expression":
            inner = inner.named_children[-1]
        operator, name, *_ = self.expressions[value]
        if inner.type.endswith("identifier"):
            name = self.text(inner)
        elif operator not in (MEMBER, f.NAME, KEYED):
            name = ""
        return value, name, node.end_point[0] + 1

    def on_call_expression(self, node: Node) -> int:
        children = node.named_children
        function, written = children[0], children[-1]
        if len(children) > 2 and function.type in _OPERATIONS:
            return self._misread_call(function, children, written)
        return self._call(function, children, written, self.expected.pop(node.id, UNKNOWN))

    def _misread_call(self, function: Node, children: list[Node], written: Node) -> int:
        """The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and other operators alike."""
        if function.type not in _OPERATIONS or not function.named_child_count:
            return self._call(function, children, written, UNKNOWN)
        *earlier, operand = function.named_children
        for node in earlier:
            self.visit(node)
        result = self._misread_call(operand, children, written)
        return self.awaited(result) if function.type == "await_expression" else UNKNOWN

    def on_new_expression(self, node: Node) -> int:
        children = node.named_children
        function = node.child_by_field_name("constructor")
        written = node.child_by_field_name("arguments")
        result = self.expected.pop(node.id, UNKNOWN)
        return self._call(function, children, written, result) if function else UNKNOWN

    def _call(self, function: Node, children: list[Node], written: Node | None, result: int) -> int:
        if written is None:
            nodes = []
        else:
            nodes = written.named_children if written.type == "arguments" else [written]
        if nodes and nodes[-1].type == "this":
            self._pass_this(function, nodes)
        callee, name, line = self.callee(function)
        target = callee
        if len(children) > 2 or written is None:
            for child in children:
                if child.type == "type_arguments":
                    target = self.specialized(callee, child)
        if name in _PROTOTYPE_CALLS:
            self.read_prototype_call(name, [node for node in nodes if not node.is_extra])
        arguments = self._arguments(target, nodes, result) if nodes else []
        if name in _SPECIAL_CALLS and (
            special := self._special_call(callee, name, arguments, function, nodes, line)
        ):
            return special
        call = self.add((CALL, name, callee or self.add((MEMBER, name, UNKNOWN)), *arguments))
        self.uses.append((self.owner, CALLS, call, line))
        if self._is_unknown(callee):
            return UNKNOWN
        return call if target == callee else self.call(target, *arguments)

    def _is_unknown(self, callee: int) -> bool:
        expression = self.expressions[callee]
        return not callee or (expression[0] == MEMBER and not expression[2])

    def _pass_this(self, function: Node, arguments: list[Node]) -> None:
        """`function () {}.bind(this)` and `items.forEach(function () {}, this)`."""
        if function.type != "member_expression":
            return
        subject, property = function.named_children[0], function.named_children[-1]
        name = self.text(property)
        if name in ("bind", "call", "apply") and len(arguments) == 1:
            self.given_this[unwrapped(subject).id] = self.this
        elif name in _TAKING_THIS and len(arguments) == 2:
            self.given_this[arguments[0].id] = self.this

    def _arguments(self, callee: int, nodes: list[Node], result: int) -> list[int]:
        """Functions are read last: their parameters take their types from the other arguments."""
        handlers = self.handlers
        arguments: list[int] = []
        waiting = []
        for node in nodes:
            if node.type in _TAKES_CONTEXT and self.holds_function(node):
                waiting.append((len(arguments), node))
                arguments.append(UNKNOWN)
            elif node.is_extra:
                handlers[node.kind_id](self, node)
            else:
                arguments.append(handlers[node.kind_id](self, node))
        for position, node in waiting:
            expected = self.expected_of(callee, arguments, position)
            if expected and result:
                expected = self.add((IN_CONTEXT, "", expected, result))
            arguments[position] = self.visit_expecting(node, expected)
        return arguments

    def expected_of(self, callee: int, arguments: list[int], position: int) -> int:
        if self._is_unknown(callee):
            return UNKNOWN
        return self.add((f.EXPECTED, str(position), self.call(callee, *arguments)))

    def _special_call(
        self,
        callee: int,
        name: str,
        arguments: list[int],
        function: Node,
        nodes: list[Node],
        line: int,
    ) -> int:
        """The result, if the call has been dealt with here."""
        first = self.expressions[arguments[0] if arguments else UNKNOWN]
        if function.type != "member_expression":
            return self._loaded_module(name, first, line) if name in _LOADING_CALLS else UNKNOWN
        receiver = self.expressions[callee][2]
        subject = function.named_children[0]
        if name in ("call", "apply"):
            applied = self.add((IF_FUNCTION, name, receiver, callee))
            passed = arguments[1:] if name == "call" else []
            method = unwrapped(subject)
            if nodes and nodes[0].type in _NO_RECEIVER and method.type == "member_expression":
                name = self.text(method.named_children[-1])
            return self.use_call(applied, name, passed, line)
        if name in _GROWING_CALLS:
            self.grow(subject, receiver, arguments[1:] if name == "set" else arguments)
            return UNKNOWN
        if not receiver or name in _LOADING_CALLS:
            return UNKNOWN
        call = self.use_call(callee, name, arguments, line)
        if name == "bind":
            return self.add((IF_FUNCTION, name, receiver, call))
        if name != "all":
            holder = "Array" if name == "filter" else ""
            return self.add((FILTERED, holder, arguments[0], call)) if arguments else call
        if first[0] == f.TUPLE and self.text(subject) == "Promise":
            items = self.add((f.TUPLE, "", *map(self.awaited, first[2:])))
            return self.library_instance("Promise", items)
        return call

    def _loaded_module(self, loader: str, specifier: Expression, line: int) -> int:
        operator, written, *interpolated = specifier
        if operator != f.STRING or interpolated or not written:
            return UNKNOWN
        module = self.use(f.IMPORTS, self.add((f.IMPORT, written)), line)
        if loader == "import":
            return self.library_instance("Promise", module)
        whole = self.member(module, WHOLE_MODULE)
        self.required.add(whole)
        return whole

    def on_decorator(self, node: Node) -> int:
        """The decorator's call."""
        if not node.named_child_count:
            return UNKNOWN
        written = node.named_children[-1]
        if written.type != "call_expression":
            callee, name, line = self.callee(written)
            return self.use_call(callee, name, (), line)
        self.visit(written)
        return self.uses[-1][2] if self.uses and self.uses[-1][1] == CALLS else UNKNOWN

    # JSX.

    def on_jsx_opening_element(self, node: Node) -> int:
        tag = node.child_by_field_name("name")
        if tag is None:
            return UNKNOWN
        is_component = tag.type == "member_expression" or (
            tag.type == "identifier" and not self.text(tag)[:1].islower()
        )
        callee, name, line = self.callee(tag) if is_component else (UNKNOWN, "", 0)
        props = []
        for attribute in node.named_children[1:]:
            parts = attribute.named_children
            if attribute.type != "jsx_attribute":
                if attribute.type == "jsx_expression" and parts:
                    props.append((SPREAD, self.visit_last(parts[-1])))
                else:
                    self.visit(attribute)
            elif len(parts) > 1 and parts[-1].type != "string":
                key, expected = self.text(parts[0]), UNKNOWN
                if callee and self.holds_function(parts[-1]):
                    given = self.expected_of(callee, [self.record(props)], 0)
                    expected = self.member(given, key)
                props.append((key, self.visit_expecting(parts[-1], expected)))
        if is_component:
            self.use_call(callee, name, (), line)
        return UNKNOWN

    on_jsx_self_closing_element = on_jsx_opening_element
