"""Python functions and classes to facts."""

import re

from msgspec import Struct
from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest import frameworks
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.hoisting import disown_uses
from ingest.languages.python import modules
from ingest.languages.python.statements import StatementWalker
from ingest.locals import Outcome
from ingest.walker import summary

_PROPERTY = re.compile(r"(property|^setter|^getter|^deleter)$", re.IGNORECASE)
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_TELLING_DEFAULTS = (f.NAME, f.MEMBER, f.CALL)
_MARKER_BASES = re.compile(r"(\w+\.)*(Generic|Protocol|ABC|object)\b(?!\.)")

_Parts = dict[str, Node]
"""A definition's children by type: one pass over them costs less than asking for each field."""


def _children_by_type(definition: Node) -> _Parts:
    return {child.type: child for child in definition.children}


class _Body(Struct):
    """A function's body waits for the end of the scope around it, as it does at run time."""

    definition: Node
    parts: _Parts
    declaration: Declaration
    parameters: dict[str, int]
    result: int
    """Its annotation."""
    receiver: int
    fields_space: str
    closure: Outcome = {}
    """The names around it that it sees otherwise than the end of that scope does."""


class PythonWalker(StatementWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._self = UNKNOWN
        """The receiver of the methods of the class whose body is being read."""
        self._bodies: list[_Body] = []
        self._injectors = frameworks.hooks("python", "injected_parameters")

    def walk(self, root: Node) -> None:
        self.shares.update(modules.file_shares(self.path, self.source))
        self.visit_in_turn(root)
        if b"__all__." in self.source:  # Extended by a call, it may hold anything.
            self.declare(Declaration("", "__all__", f.VARIABLE))
        self.locals.undo(0)
        for space, name in self.deleted:
            if not space:
                self.locals.declare(name, UNKNOWN)
        self._read_bodies()
        self.hide_deleted()
        for declaration in self.declarations:
            if declaration.name.startswith("__") and not declaration.name.endswith("__"):
                declaration.flags |= f.PRIVATE

    def settle_closures(self, values: Outcome, start_byte: int = 0) -> None:
        for body in reversed(self._bodies):
            if body.definition.start_byte < start_byte:
                break
            for name, value in values.items():
                body.closure.setdefault(name, value)

    def _read_bodies(self) -> None:
        bodies, self._bodies = self._bodies, []
        for body in bodies:
            self._read_body(body)

    def on_decorated_definition(self, node: Node) -> int:
        definition = node.named_children[-1]
        if definition.type == "class_definition":
            return self.on_class_definition(definition, node)
        if definition.type == "function_definition":
            return self.on_function_definition(definition, node)
        return self.visit_children(node)

    def _decorators(self, decorated: Node | None) -> dict[int, str]:
        """Each decorator's call, with its name."""
        found = {}
        for decorator in decorated.named_children[:-1] if decorated else ():
            if decorator.type == "decorator" and decorator.named_child_count:
                written = decorator.named_children[0]
                if written.type == "call":
                    self.visit(written)
                    call = next(use[2] for use in reversed(self.uses) if use[1] == f.CALLS)
                else:
                    callee, name, line = self.callee(written)
                    if name in ("setter", "getter", "deleter"):
                        found[UNKNOWN] = name
                        continue
                    call = self.use_call(callee, name, (), line)
                found[call] = self.expressions[call][1]
        return found

    def _define(
        self, node: Node, parts: _Parts, decorated: Node | None, type: str
    ) -> tuple[str, str]:
        name_node, body = parts.get("identifier", node), parts.get("block")
        name = self.text(name_node)
        symbol = self.define(
            name,
            type,
            self.container,
            node,
            name_node,
            body=parts.get(":", body),
            doc=self._docstring(body),
            kind="class" if type == "class" else "",
            outer=decorated,
        )
        return name, symbol

    def _docstring(self, body: Node | None) -> str:
        first = body.named_child(0) if body and body.named_child_count else None
        if first is not None and first.type == "expression_statement":
            first = first.named_child(0)
        if first is None or first.type != "string":
            return ""
        return summary(self.text(first).lstrip("ruRU").strip("'\""))

    def _type_parameters(self, written: Node | None, declarer: str) -> tuple[int, ...]:
        variables = []
        for parameter in written.named_children if written else ():
            name = self.text(parameter).partition(":")[0].strip("* ")
            parts = (parameter.named_children or [parameter])[0].named_children
            bound = self.annotation(parts[-1]) if len(parts) > 1 else UNKNOWN
            variables.append(self.type_variable(name, declarer, bound))
            self.locals.declare(name, variables[-1])
        return tuple(variables)

    # Classes.

    def on_class_definition(self, node: Node, decorated: Node | None = None) -> int:
        parts = _children_by_type(node)
        name, symbol = self._define(node, parts, decorated, "class")
        outer = self.owner, self.container, self.in_function, self._self, self.column
        self.owner = symbol
        mark = self.locals.mark()
        declaration = Declaration(self.container, name, f.CLASS, symbol, body=symbol)
        declaration.decorators = tuple(self._decorators(decorated))
        declaration.type_parameters = self._type_parameters(parts.get("type_parameter"), symbol)
        self._read_bases(parts.get("argument_list"), declaration)
        self.rebind(name, decorated or node, defines=True)
        self.hide_class_names(node)
        self.container, self.in_function = symbol, False
        self._self = self.self_type(self.instance(self.declared(declaration)))
        if block := parts.get("block"):
            self.column = block.start_point[1]
            self.visit_in_turn(block)
        self.locals.undo(mark)
        self.owner, self.container, self.in_function, self._self, self.column = outer
        self.declare_name(declaration)
        return UNKNOWN

    def _read_bases(self, written: Node | None, declaration: Declaration) -> None:
        bases = []
        for base in written.named_children if written else ():
            text = self.text(base)
            if base.type == "keyword_argument":
                self.visit(base.named_children[-1])
            elif _MARKER_BASES.match(text):
                names = re.findall(r"\w+", text.partition("[")[2])
                declaration.type_parameters += tuple(self.type_variable(n, "") for n in names)
            elif text == declaration.name and text in self.imports:
                bases.append(self.instance(self.imports[text].value))
            elif base.type == "subscript":
                bases.append(self.annotation(base))
            elif not base.is_extra:
                # Not visited as a name: `inherits` says more than `references` would.
                bases.append(self.instance(self.callee(base)[0]))
        declaration.bases = tuple(bases)

    # Functions.

    def define_special(
        self, node: Node, target: Node, value: Node, annotation: Node | None
    ) -> bool:
        if value.type != "lambda":
            return super().define_special(node, target, value, annotation)
        name = self.text(target)
        type = "method" if self.container else "function"
        symbol = self.define(name, type, self.container, node, target)
        outer, self.owner = self.owner, symbol
        receiver = self.add((f.SIGNATURE, "", UNKNOWN, self._self)) if self.container else UNKNOWN
        result = self.expressions[self.on_lambda(value, receiver)][2]
        self.owner = outer
        self.declare_name(Declaration(self.container, name, f.FUNCTION, symbol, result))
        return True

    def on_function_definition(self, node: Node, decorated: Node | None = None) -> int:
        is_method = bool(self.container) and not self.in_function
        parts = _children_by_type(node)
        name, symbol = self._define(node, parts, decorated, "method" if is_method else "function")
        outer, self.owner = self.owner, symbol
        mark = self.locals.mark()
        decorators = self._decorators(decorated)
        names = decorators.values()
        is_property = is_method and any(map(_PROPERTY.search, names))
        kind = f.VARIABLE if is_property else f.FUNCTION
        declaration = Declaration(self.container, name, kind, symbol, decorators=tuple(decorators))
        declaration.type_parameters = self._type_parameters(parts.get("type_parameter"), symbol)

        receiver = UNKNOWN
        if is_method and "staticmethod" not in names:
            takes_class = name in _IMPLICIT_CLASS_METHODS or any(
                decorator.startswith("class") for decorator in names
            )
            receiver = self.add((f.CLASS_OF, "", self._self)) if takes_class else self._self
            declaration.flags = 0 if takes_class and not is_property else f.RECEIVER
        parameters = self._parameters(parts.get("parameters"), declaration, receiver)
        for injected_parameters in self._injectors:
            for one in injected_parameters(self, declaration):
                parameters[one] = parameters[one] or self.add((f.INJECTED, one, receiver))
        written = parts.get("type")
        result = self.annotation(written)
        if is_method and written and self._returns_receiver(parts.get("parameters"), written):
            result = self._self
        self.locals.undo(mark)
        self.owner = outer
        self.rebind(name, decorated or node, defines=True)
        self.declare_name(declaration)

        context = (receiver, self.container) if is_method else (self.receiver, self.fields_space)
        self._bodies.append(_Body(node, parts, declaration, parameters, result, *context))
        return UNKNOWN

    def _returns_receiver(self, parameters: Node | None, result: Node) -> bool:
        """`def copy(self: T) -> T` and `def make(cls: type[T]) -> T`."""
        first = parameters.named_child(0) if parameters and parameters.named_child_count else None
        written = self.text(first.child_by_field_name("type")) if first else ""
        returned = self.text(result).strip("'\"")
        return bool(written) and re.findall(r"\w+", written)[-1:] == [returned]

    def _parameters(
        self, written: Node | None, declaration: Declaration, receiver: int
    ) -> dict[str, int]:
        """The locals that the parameters become."""
        values: dict[str, int] = {}
        names, types = [], []
        for parameter in written.named_children if written else ():
            kind = parameter.type
            annotation = default = None
            if kind in ("typed_parameter", "default_parameter", "typed_default_parameter"):
                annotation = parameter.child_by_field_name("type")
                default = parameter.child_by_field_name("value")
                parameter = parameter.named_children[0]
            elif kind not in ("identifier", "list_splat_pattern", "dictionary_splat_pattern"):
                continue
            spelled = self.text(parameter)
            name = spelled.lstrip("* ")
            value = type = self.annotation(annotation) if annotation else UNKNOWN
            given = self.visit(default) if default else UNKNOWN
            if annotation is None and given and self.expressions[given][0] in _TELLING_DEFAULTS:
                value = given
            if receiver and not values and name == spelled:
                values[name] = receiver
                continue
            if spelled.startswith("**"):
                values[name] = self.library_instance("dict", self.string(""), type)
                continue
            if name != spelled:
                declaration.flags |= f.VARIADIC
                value = self.library_instance("tuple", type)
            elif default is None and not declaration.flags & f.VARIADIC:
                declaration.required += 1
            values[name] = value
            names.append(name)
            types.append(type)
        declaration.parameters, declaration.parameter_names = tuple(types), tuple(names)
        return values

    def _read_body(self, body: _Body) -> None:
        declaration, parameters = body.declaration, body.parameters
        self.owner = self.container = declaration.symbol
        self.receiver, self.fields_space = body.receiver, body.fields_space
        self.in_function = True
        self.annotated = {n: v for n, v in parameters.items() if v and v in declaration.parameters}
        self.globals, self.assigned, self.returned, self.yielded = set(), set(), [], []
        mark, first_use = self.locals.mark(), len(self.uses)
        for name, value in (*body.closure.items(), *parameters.items()):
            self.locals.declare(name, value)
        # Not the node in `parts`, which would keep all its descendants alive.
        self.visit(body.definition.child_by_field_name("body"))
        if self.assigned:
            disown_uses(self, self.assigned.difference(parameters, self.globals), first_use)
        declaration.value = self._result(body.parts, declaration, body.result)
        if body.result and declaration.kind == f.VARIABLE:
            declaration.flags |= f.DECLARED
        self._read_bodies()
        self.locals.undo(mark)

    def _result(self, parts: _Parts, declaration: Declaration, annotated: int) -> int:
        is_async = "async" in parts
        result = annotated
        if self.yielded and not annotated:
            generator = "AsyncGenerator" if is_async else "Generator"
            result = self.library_instance(generator, self.union(self.yielded))
        elif not annotated and "type" not in parts:
            result = self.union(self.returned)
        decorators = [self.expressions[call][1] for call in declaration.decorators]
        if "contextmanager" in decorators:
            return self.library_instance("ContextManager", self.element(result))
        if "asynccontextmanager" in decorators:
            item = self.awaited(self.call_method(result, "__anext__"))
            return self.library_instance("AsyncContextManager", item)
        if is_async and not self.yielded:
            return self.library_instance("Awaitable", result)
        return result
