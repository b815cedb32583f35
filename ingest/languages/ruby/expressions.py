"""Variables, calls, blocks and branches."""

import re
from dataclasses import dataclass, field

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.ruby import vocabulary as v
from ingest.languages.scripting.walker import ScriptWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

_CHANGING_SELF = frozenset(
    ("class_eval", "class_exec", "instance_eval", "instance_exec", "module_eval", "module_exec")
)
_NAMING_A_METHOD = frozenset(("send", "__send__", "public_send", "method"))
_REBINDING = re.compile(rb"(?:_eval|_exec|define_method)\b[^\n]*&")
_NAMED_GROUP = re.compile(r"\(\?<(\w+)>")
_CONSTANTS = ("constant", "scope_resolution")
_BINDERS = frozenset(
    (
        *("array_pattern", "as_pattern", "block_parameters", "destructured_left_assignment"),
        *("destructured_parameter", "find_pattern", "hash_pattern", "left_assignment_list"),
        *("rest_assignment", "exception_variable", "alternative_pattern"),
    )
)


@dataclass
class Method:
    """The method being read."""

    name: str = ""
    this: int = UNKNOWN
    block: str = ""
    """The parameter that holds its block."""
    block_selves: dict[int, int] = field(default_factory=dict)
    """For each node that uses the block, what `self` is when the block runs."""


class ExpressionWalker(ScriptWalker):
    exits = frozenset(("return", "next", "break"))
    blocks = frozenset(("then", "else"))

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.nesting = self.this = UNKNOWN
        self.class_name = ""
        """The full name of the class that definitions go into."""
        self.side = ""
        """`SINGLETON` where `self` is the class."""
        self.method = Method()
        self._subject: Node | None = None
        """What the nearest `case` tests."""
        self._kept = self.add((f.TYPE_VARIABLE, v.KEPT, UNKNOWN))
        self._presumed = self.add((f.TYPE_VARIABLE, v.PRESUMED, UNKNOWN))
        self._stored = UNKNOWN if _REBINDING.search(source) else self._presumed
        """`self` in a block that is put away for later."""
        self._in_dsl = False
        self._arrays: set[str] = set()
        """Instance variables that are set to an array, so that `<<` adds an element."""

    def declare_member(self, name: str, kind: int, symbol: str = "", value: int = 0) -> Declaration:
        if self.class_name:
            self.shares.update((v.opening_share(self.class_name), v.member_share(name)))
        else:
            self.shares.add(v.function_share(name))
        return self.declare(Declaration(self.class_name, name, kind, symbol, value))

    def send(self, receiver: int, name: str) -> int:
        return self.member(receiver, name, v.SEND)

    def items(self, element: int) -> int:
        return self.add((v.ITEMS, "", element))

    # Names and literals.

    def on_self(self, node: Node) -> int:
        return self.this

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        held = self.locals.get(name)
        if held is not None:
            if name == self.method.block:
                self.method.block_selves[node.id] = self._stored  # Until its use is seen.
            return held
        return self.use_call(self._own_send(name), name, (), line_of(node))

    def _own_send(self, name: str) -> int:
        # A method that names itself in a block for a DSL means the DSL's method of that name.
        is_foreign = self._in_dsl and name == self.method.name
        return UNKNOWN if is_foreign else self.add((v.OWN_SEND, name, self.this))

    def on_instance_variable(self, node: Node) -> int:
        return self.send(self.this, self.text(node))

    def constant(self, node: Node | None) -> int:
        """With no reference to the modules that only qualify it."""
        if node is None or node.type not in _CONSTANTS:
            return self.visit(node)
        if node.type == "constant":
            return self.add((v.CONSTANT, self.text(node), self.nesting))
        scope, name = node.child_by_field_name("scope"), self.text(node.child_by_field_name("name"))
        if scope is None:
            return self.add((v.CONSTANT, name, UNKNOWN))
        return self.member(self.constant(scope), name, v.INNER)

    def on_constant(self, node: Node) -> int:
        return self.use(f.REFERENCES, self.constant(node), line_of(node))

    on_scope_resolution = on_constant

    on_string = ScriptWalker.interpolated
    on_interpolation = ScriptWalker.last_value

    def on_array(self, node: Node) -> int:
        return self.items(self.union(self.visit_each(node)))

    def on_hash(self, node: Node) -> int:
        self.visit_children(node)
        return self.add((f.EXTERNAL, "Hash"))

    def on_pair(self, node: Node) -> int:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        self.visit(key)
        given = self.on_identifier(key) if key and value is None else self.visit(value)
        return self.add((f.KEYWORD, self.text(key)[:40], given))

    def literal(self, node: Node | None) -> str:
        """The text of a symbol or a plain string, or else empty."""
        if node is not None and node.type == "simple_symbol":
            return self.text(node)[1:]
        parts = parts_of(node) if node and node.type in ("string", "delimited_symbol") else []
        return self.text(parts[0]) if [part.type for part in parts] == ["string_content"] else ""

    # Calls.

    def on_super(self, node: Node) -> int:
        self._hand_on(node, self._overridden(), self.method.this, self.method.name)
        return self.use_call(self._overridden(), self.method.name, (), line_of(node))

    def on_yield(self, node: Node) -> int:
        self.method.block_selves[node.id] = self._kept
        return self.visit_children(node)

    def _overridden(self) -> int:
        return self.member(self.method.this, self.method.name, v.SUPER_SEND)

    def on_call(self, node: Node) -> int:
        written, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        name = self.text(method) or "call"
        if written is None:
            receiver = self.this
            callee = self._own_send(name)
            if name == "super":
                callee, name = self._overridden(), self.method.name
                if child_of(node, "block", "do_block") is None:
                    self._hand_on(node, callee, receiver, name)
        else:
            receiver = self.constant(written) if name == "new" else self.visit(written)
            callee = self.send(receiver, name)
        line = line_of(method or node)
        arguments = parts_of(node.child_by_field_name("arguments"))
        result = self.use_call(callee, name, [self.visit(one) for one in arguments], line)
        if written is not None and written.id in self.method.block_selves:
            self.method.block_selves[written.id] = self._kept
        if arguments:
            result = self._follow_symbol(receiver, name, arguments, line) or result
            self._pass_block(arguments[-1], callee, receiver, name)
        if block := node.child_by_field_name("block"):
            outer, mark = self._in_dsl, self.locals.mark()
            self._in_dsl = self.in_function and (outer or written is None)
            if name == "describe" and arguments and arguments[0].type in _CONSTANTS:
                self.locals.declare("described_class", self.constant(arguments[0]))
            yielded = self._call_block(block, callee, receiver, name)
            self.locals.leave(mark)
            self._in_dsl = outer
            if name in ("let", "let!", "subject") and written is None:
                # RSpec's helpers read like variables of the examples below them.
                self.locals.declare(self.literal(arguments[0]) if arguments else name, yielded)
            if name in ("map", "collect", "filter_map") and yielded:
                return self.items(yielded)
        return result

    def _follow_symbol(self, receiver: int, name: str, arguments: list[Node], line: int) -> int:
        """Symbols that name methods: `send(:name)`, `method(:name)` and `each(&:name)`."""
        if name in _NAMING_A_METHOD and (sent := self.literal(arguments[0])):
            if name != "method":
                return self.use_call(self.send(receiver, sent), sent, (), line)
            self.use(f.REFERENCES, self.send(receiver, sent), line)
        elif arguments[-1].type == "block_argument":
            for sent in filter(None, map(self.literal, parts_of(arguments[-1]))):
                self.use_call(self.send(self._yielded(receiver, name), sent), sent, (), line)
        return UNKNOWN

    def _yielded(self, receiver: int, name: str) -> int:
        if name in ("tap", "then", "yield_self"):
            return receiver
        return self.member(receiver, "", v.ELEMENT) if name in v.YIELDING else UNKNOWN

    def _pass_block(self, argument: Node, callee: int, receiver: int, name: str) -> None:
        """`&block`, `&` and `...` hand the method's own block on."""
        if argument.type not in ("block_argument", "forward_argument"):
            return
        passed = next(iter(parts_of(argument)), argument)
        if passed is argument or passed.id in self.method.block_selves:
            self._hand_on(passed, callee, receiver, name)

    def _hand_on(self, at: Node, callee: int, receiver: int, name: str) -> None:
        given = self._block_self(callee, receiver, name, self._kept, self._presumed)
        self.method.block_selves[at.id] = given

    def _block_self(self, callee: int, receiver: int, name: str, kept: int, presumed: int) -> int:
        if name in _CHANGING_SELF or name == "define_singleton_method":
            return receiver
        if name == "define_method":
            return self.member(receiver, "", v.INSTANCE_OF)
        return self.add((v.BLOCK_SELF, name, callee, kept, presumed))

    def _call_block(self, block: Node, callee: int, receiver: int, name: str) -> int:
        outer = self.this, self.class_name, self.side
        presumed = self.this
        if name in _CHANGING_SELF:
            if receiver != self.this:
                self.class_name = self.fresh_space()
        elif name == "define_method":
            self.side = ""
        elif self.side and not self.in_function and name not in v.YIELDING:
            # A class body's blocks, such as callbacks and routes, mostly run on an instance.
            presumed, self.side = self.intersection((self.instances(), self.this)), ""
        self.this = self._block_self(callee, receiver, name, self.this, presumed)
        value = self.read_block(block, self._yielded(receiver, name))
        self.this, self.class_name, self.side = outer
        return value

    def instances(self) -> int:
        """`self` in the instance methods of the class that is open."""
        if not self.class_name:
            return UNKNOWN
        return self.self_type(self.instance(self.add((v.NESTING, self.class_name, UNKNOWN))))

    def read_block(self, block: Node, given: int = UNKNOWN) -> int:
        mark = self.locals.mark()
        parameters = parts_of(block.child_by_field_name("parameters"))
        for position, parameter in enumerate(parameters):
            self.bind(parameter, UNKNOWN if position else given)
        if not parameters:
            for name in ("_1", "it"):
                self.locals.declare(name, given)
        value = self.visit(block.child_by_field_name("body"))
        self.locals.join([self.locals.undo(mark), {}])
        return value

    on_block = on_do_block = on_lambda = read_block

    def bind(self, node: Node, value: int) -> None:
        """Declare the variables of a parameter or a pattern."""
        name = node if node.type == "identifier" else node.child_by_field_name("name")
        if node.type in _BINDERS:
            for part in parts_of(node):
                self.bind(part, UNKNOWN)
        elif node.type == "keyword_pattern":
            if pattern := node.child_by_field_name("value"):
                self.bind(pattern, UNKNOWN)
            else:
                self.locals.declare(self.text(node.child_by_field_name("key")), UNKNOWN)
        elif name is not None and name.type == "identifier":
            default = self.visit(node.child_by_field_name("value"))
            self.locals.declare(self.text(name), self.first(value, default))
        else:
            self.visit(node)

    def on_element_reference(self, node: Node) -> int:
        values = self.visit_each(node)
        callee = self.send(values[0], "[]") if values else UNKNOWN
        return self.call(self.use(f.REFERENCES, callee, line_of(node)))

    # Assignments.

    def on_assignment(self, node: Node) -> int:
        target = node.child_by_field_name("left")
        if target is not None and target.type == "identifier":
            name = self.text(target)
            self.locals.assign(name, self.locals.get(name, UNKNOWN))
        value = self.visit(node.child_by_field_name("right"))
        self._assign(target, value)
        return value

    def on_operator_assignment(self, node: Node) -> int:
        target = node.child_by_field_name("left")
        is_local = target is not None and target.type == "identifier"
        held = self.locals.get(self.text(target), UNKNOWN) if is_local else UNKNOWN
        if target is not None and target.type == "call":
            held = self.visit(target)
        value = self.visit(node.child_by_field_name("right"))
        is_default = self.text(node.child_by_field_name("operator")) == "||="
        value = self.union((held, value)) if is_default else held
        self._assign(target, value)
        return value

    def _assign(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            self.locals.assign(self.text(target), value)
        elif kind == "instance_variable":
            if self.expressions[value][0] == v.ITEMS:
                self._arrays.add(self.text(target))
            if value and self.class_name:
                self.declare_member(self.side + self.text(target), f.VARIABLE, value=value)
        elif kind == "call":
            name = f"{self.text(target.child_by_field_name('method'))}="
            receiver = self.visit(target.child_by_field_name("receiver"))
            self.use_call(self.send(receiver, name), name, (value,), line_of(target))
        elif kind in _BINDERS:
            for part in parts_of(target):
                self._assign(part, value if kind == "exception_variable" else UNKNOWN)
        else:
            self.visit_children(target)

    def on_binary(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator = self.text(node.child_by_field_name("operator"))
        if operator in ("&&", "and"):
            return self.choose(left, right, None)
        values = self.visit(left), self.visit(right)
        if operator == "=~" and left is not None and left.type == "regex":
            for group in _NAMED_GROUP.findall(self.text(left)):
                self.locals.assign(group, UNKNOWN)
        if operator == "<<" and values[1] and left and self.text(left) in self._arrays:
            self._assign(left, self.items(values[1]))
        return self.union(values) if operator in ("||", "or") else UNKNOWN

    # Branches.

    on_block_body = on_then = on_else = ScriptWalker.last_value
    on_parenthesized_statements = ScriptWalker.last_value
    on_undef = on_setter = ScriptWalker.skip

    def on_body_statement(self, node: Node) -> int:
        last, rescued = UNKNOWN, []
        for part in node.named_children:
            value = self.visit(part)
            if part.type == "rescue":
                rescued.append(value)
            elif part.type not in ("ensure", "comment", "heredoc_body"):
                last = value
        return self.union((last, *rescued))

    on_begin = on_body_statement

    def on_if(self, node: Node) -> int:
        then = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        otherwise = node.child_by_field_name("alternative")
        if node.type.startswith("unless"):
            then, otherwise = otherwise, then
        return self.choose(node.child_by_field_name("condition"), then, otherwise)

    on_elsif = on_unless = on_conditional = on_if_modifier = on_unless_modifier = on_if

    def narrow(self, condition: Node | None, holds: bool) -> None:
        if condition is not None and condition.type == "identifier":
            self.method.block_selves.pop(condition.id, None)  # `if block` does not run it.
        if not holds or condition is None or condition.type != "call":
            return
        if self.text(condition.child_by_field_name("method")) in ("is_a?", "kind_of?"):
            tested = parts_of(condition.child_by_field_name("arguments"))
            self._narrow_to(condition.child_by_field_name("receiver"), tested)

    def _narrow_to(self, subject: Node | None, classes: list[Node]) -> None:
        name = self.text(subject) if subject and subject.type == "identifier" else ""
        held = self.locals.get(name)
        named = all(one.type in _CONSTANTS for one in classes)
        if held is not None and classes and named:
            self.locals.narrow(name, self.union(self.instance(self.constant(c)) for c in classes))

    def on_case(self, node: Node) -> int:
        subject = node.child_by_field_name("value")
        self.visit(subject)
        outer, self._subject = self._subject, subject
        value = self.choose_among([part for part in parts_of(node) if part != subject])
        self._subject = outer
        return value

    on_case_match = on_case

    def on_when(self, node: Node) -> int:
        patterns = [p for one in node.children_by_field_name("pattern") for p in parts_of(one)]
        for pattern in patterns:
            self.visit(pattern)
        self._narrow_to(self._subject, patterns)
        return self.visit(node.child_by_field_name("body"))

    def on_in_clause(self, node: Node) -> int:
        pattern = node.child_by_field_name("pattern")
        value = UNKNOWN
        for part in parts_of(node):
            if part == pattern:
                self.bind(part, UNKNOWN)
            else:
                value = self.visit(part)
        return value if node.type == "in_clause" else UNKNOWN

    on_match_pattern = on_test_pattern = on_in_clause

    def on_for(self, node: Node) -> int:
        self.visit(node.child_by_field_name("value"))
        self._assign(node.child_by_field_name("pattern"), UNKNOWN)
        self.visit(node.child_by_field_name("body"))
        return UNKNOWN

    def on_rescue(self, node: Node) -> int:
        caught = [self.visit(one) for one in parts_of(node.child_by_field_name("exceptions"))]
        self._assign(node.child_by_field_name("variable"), self.union(map(self.instance, caught)))
        return self.visit(node.child_by_field_name("body"))

    def on_return(self, node: Node) -> int:
        values = [self.visit(one) for part in parts_of(node) for one in parts_of(part)]
        if len(values) == 1:
            self.returned += values
        return UNKNOWN
