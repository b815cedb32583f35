"""Classes, modules, methods and constants, and the calls that define or load things."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.ruby import vocabulary as v
from ingest.languages.ruby.expressions import ExpressionWalker, Method
from ingest.languages.scripting.walker import prose
from ingest.languages.syntax import child_of, parts_of
from ingest.locals import Locals
from ingest.walker import line_of

_CLASS_MAKERS = frozenset(("Class.new", "Data.define", "Module.new", "Struct.new"))
_MIXINS = {"include": v.INCLUDED, "prepend": v.PREPENDED, "extend": v.SINGLETON + v.INCLUDED}
_ACCESSORS = {
    "attr": ("",),
    "attr_reader": ("",),
    "attr_writer": ("=",),
    "attr_accessor": ("", "="),
}
_LOADERS = frozenset(("autoload", "load", "require", "require_relative"))
_CALLBACK = re.compile(r"(before|after|around)_\w+|validate|helper_method")
_CONSTANT_PATH = re.compile(r"(::)?[A-Z]\w*(::[A-Z]\w*)*")
_PATH_ENDING = re.compile(r"""["'](?:#\{[^}]*\})?/?([\w./-]+)["'][\w ,)]*$""")
_YARD_TAG = re.compile(r"@(param|return) +(\w*) *\[([^\]]*)\] *(\w*)")


class RubyWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._class_symbol = ""
        self._defining = ""
        """`SINGLETON` inside `class << self`."""
        self._module_functions = False
        self._aliases: dict[tuple[str, str], Declaration] = {}
        self._method_symbols: dict[tuple[str, str], str] = {}

    # Classes and constants.

    def _full_name(self, written: str) -> str:
        """`class A::B` adds to an enclosing `A`, or else to one in the class that is open."""
        if written.startswith("::"):
            return written[2:]
        outer = self.expressions[self.nesting][1]
        head, qualified, _ = written.partition("::")
        enclosing = outer.split("::")
        if qualified and head in enclosing:
            return "::".join([*enclosing[: enclosing.index(head)], written])
        return v.inside(outer, written)

    def _declare_constant(
        self, node: Node, name: Node, kind: str, body: Node | None
    ) -> Declaration:
        written = self.text(name)
        *qualifiers, simple = written.lstrip(":").split("::")
        parent = ".".join(filter(None, (self._class_symbol, *qualifiers)))
        doc = prose(self.comment_above(node))
        type = "class" if kind else "variable"
        symbol = self.define(simple, type, parent, node, name, body=body, doc=doc, kind=kind)
        full_name = self._full_name(written)
        if "::" in full_name:
            self.shares.add(v.nested_share(simple))
        return self.declare(
            Declaration(v.CONSTANTS, full_name, f.CLASS if kind else f.VARIABLE, symbol)
        )

    @contextmanager
    def _opened(self, name: str, symbol: str, superclass: int = UNKNOWN) -> Iterator[None]:
        names = self.class_name, self._class_symbol, self.owner, self.side, self._defining
        rest = self.this, self.in_function, self._module_functions
        self.class_name, self.side, self._defining = name, v.SINGLETON, ""
        self._class_symbol = self.owner = symbol or self.owner
        self.in_function = self._module_functions = False
        self.this = self._class_itself()
        self.declare(Declaration(name, v.NODE, f.VARIABLE, symbol))
        if superclass:
            self.declare_member(v.SUPERCLASS, f.VARIABLE, value=superclass)
        yield
        self.class_name, self._class_symbol, self.owner, self.side, self._defining = names
        self.this, self.in_function, self._module_functions = rest

    def _class_itself(self) -> int:
        return self.member(self.instances(), "", f.CLASS_OF)

    def on_class(self, node: Node) -> int:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        if name is None:
            return self.visit_children(node)
        body = _child_after(node, written or name)
        declaration = self._declare_constant(node, name, node.type, body)
        bases = parts_of(written)
        superclass = self.constant(bases[0]) if bases else UNKNOWN
        outer = self.nesting, self.locals
        self.nesting = self.add((v.NESTING, declaration.name, self.nesting))
        self.locals = Locals(self.union)
        with self._opened(declaration.name, declaration.symbol, superclass):
            self.visit(node.child_by_field_name("body"))
        self.nesting, self.locals = outer
        return UNKNOWN

    on_module = on_class

    def on_singleton_class(self, node: Node) -> int:
        with self._singleton_of(node.child_by_field_name("value")):
            self.visit(node.child_by_field_name("body"))
        return UNKNOWN

    @contextmanager
    def _singleton_of(self, written: Node | None) -> Iterator[None]:
        outer = self.class_name, self._defining
        name = self.text(written)
        if _CONSTANT_PATH.fullmatch(name):
            self.class_name = self._full_name(f"{name}::")[:-2]
        elif name != "self" or self.in_function or not self.class_name:
            self.class_name = self.fresh_space()
        self._defining = v.SINGLETON
        yield
        self.class_name, self._defining = outer

    def on_assignment(self, node: Node) -> int:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or value is None or target.type not in ("constant", "scope_resolution"):
            return super().on_assignment(node)
        if maker := self._class_maker(value):
            kind = "module" if maker == "Module.new" else "class"
            body = value.child_by_field_name("block")
            self._make_class(value, maker, self._declare_constant(node, target, kind, body))
        else:
            self._declare_constant(node, target, "", value).value = self.visit(value)
        return UNKNOWN

    def _class_maker(self, call: Node) -> str:
        receiver, method = call.child_by_field_name("receiver"), call.child_by_field_name("method")
        if receiver is None or receiver.type != "constant":
            return ""
        maker = f"{self.text(receiver)}.{self.text(method)}"
        return maker if maker in _CLASS_MAKERS else ""

    def _make_class(self, call: Node, maker: str, declaration: Declaration) -> int:
        arguments = parts_of(call.child_by_field_name("arguments"))
        values = [self.visit(argument) for argument in arguments]
        superclass = values[0] if values and maker == "Class.new" else UNKNOWN
        with self._opened(declaration.name, declaration.symbol, superclass):
            if declaration.symbol:
                suffixes = _ACCESSORS["attr_accessor" if maker == "Struct.new" else "attr_reader"]
                self._define_accessors(suffixes, call, arguments)
            self.visit(call.child_by_field_name("block"))
        return self.add((v.NESTING, declaration.name, UNKNOWN))

    # Methods.

    def _declare_method(self, name: str, node: Node, at: Node, body: Node | None) -> Declaration:
        key = self.class_name, self._defining + name
        known = self._method_symbols.get(key)
        if known is None:
            self._detach_alias(key[1])
        if known is None or "#" not in known:
            known = self._method_symbols[key] = self.define(
                name,
                "method" if self.class_name else "function",
                self._class_symbol,
                node,
                at,
                body=body,
                doc=prose(self.comment_above(node)),
                unrelated=known is None,
            )
        return self.declare_member(key[1], f.FUNCTION, known)

    def on_method(self, node: Node) -> int:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.visit_children(node)
        name, parameters = self.text(name_node), node.child_by_field_name("parameters")
        body = _child_after(node, parameters or name_node)
        method = self._declare_method(name, node, name_node, body)
        if self._module_functions and not self._defining:
            self._alias(v.SINGLETON + name, name, self.instances())
        documented = self._documented(node)
        outer = self.this, self.side, self.method, self.locals
        self.this, self.side, self.locals = self._receivers(), self._defining, Locals(self.union)
        block = self.text(child_of(parameters, "block_parameter")).lstrip("& ")
        self.method = Method(name, self.this, block)
        with self.function_body(method.symbol) as returned:
            for parameter in parts_of(parameters):
                written = self.text(parameter.child_by_field_name("name") or parameter)
                self.bind(parameter, documented.get(written, UNKNOWN))
            returned.append(self.visit(node.child_by_field_name("body")))
            method.value = self.first(documented.get("", UNKNOWN), self.union(returned))
        method.bases = tuple(dict.fromkeys(self.method.block_selves.values()))
        self.this, self.side, self.method, self.locals = outer
        return UNKNOWN

    def on_singleton_method(self, node: Node) -> int:
        with self._singleton_of(node.child_by_field_name("object")):
            return self.on_method(node)

    def _documented(self, node: Node) -> dict[str, int]:
        """The types in YARD tags, by parameter; "" for the result."""
        tags = filter(None, map(_YARD_TAG.match, self.comment_above(node)))
        return {(t[2] or t[4]) if t[1] == "param" else "": self._yard_type(t[3]) for t in tags}

    def _yard_type(self, written: str) -> int:
        options = []
        for option in re.findall(r"[^,<{ ]+(?:[<{].*[>}])?", written):
            name, _, inner = option.partition("<")
            if name == "Array" and inner:
                options.append(self.items(self._yard_type(inner[:-1])))
            elif _CONSTANT_PATH.fullmatch(name) and name != "Object":
                head, *rest = name.lstrip(":").split("::")
                named = self.add((v.CONSTANT, head, UNKNOWN if name[0] == ":" else self.nesting))
                for part in rest:
                    named = self.member(named, part, v.INNER)
                options.append(self.instance(named))
        return self.union(options)

    def _receivers(self) -> int:
        """`self` in the methods that are being defined."""
        return self._class_itself() if self._defining else self.instances()

    def _alias(self, name: str, original: str, holder: int) -> None:
        if holder and name and original:
            self._detach_alias(name)
            alias = self.declare_member(name, f.ALIAS, value=self.send(holder, original))
            self._aliases[self.class_name, self._defining + original] = alias

    def _detach_alias(self, replaced: str) -> None:
        """An alias keeps the method that is now replaced."""
        if alias := self._aliases.pop((self.class_name, replaced), None):
            alias.value = UNKNOWN

    def on_alias(self, node: Node) -> int:
        name, original = (
            self.text(node.child_by_field_name(x)).lstrip(":") for x in ("name", "alias")
        )
        self._alias(self._defining + name, original, self._receivers())
        return UNKNOWN

    # Calls that define or load.

    def on_identifier(self, node: Node) -> int:
        if not self.in_function and self.text(node) in ("module_function", "private", "public"):
            self._module_functions = self.text(node) == "module_function"
            return UNKNOWN
        return super().on_identifier(node)

    def on_call(self, node: Node) -> int:
        if node.child_by_field_name("receiver") is not None:
            maker = self._class_maker(node)
            if not maker:
                return super().on_call(node)
            name = f"<{self.path}>{self.fresh_space()}"
            unnamed = self.declare(Declaration(v.CONSTANTS, name, f.CLASS))
            return self._make_class(node, maker, unnamed)
        name = self.text(node.child_by_field_name("method"))
        arguments = parts_of(node.child_by_field_name("arguments"))
        if name in _LOADERS and arguments:
            self._require(name, arguments[-1])
        elif self.class_name and not self.in_function and self._define_with(name, node, arguments):
            return UNKNOWN
        return super().on_call(node)

    def _require(self, loader: str, written: Node) -> None:
        path = self.literal(written)
        if path and loader == "require_relative":
            path = f"./{path}"
        elif not path:
            # Built from the file's own place, as in `File.expand_path("x", __dir__)`.
            text = self.text(written)
            if ("__dir__" in text or "__FILE__" in text) and (built := _PATH_ENDING.search(text)):
                path = f"/{built[1]}"
        if path:
            self.load(path, line_of(written))

    def _define_with(self, macro: str, node: Node, arguments: list[Node]) -> bool:
        """Whether a call in a class body is one that defines things, and so is fully read."""
        names = [self.literal(argument) for argument in arguments]
        block = node.child_by_field_name("block")
        if macro in _MIXINS:
            for argument in reversed(arguments):
                mixin = self.constant(argument)
                self.declare_member(self._defining + _MIXINS[macro], f.VARIABLE, value=mixin)
        elif macro in _ACCESSORS:
            self._define_accessors(_ACCESSORS[macro], node, arguments)
        elif macro == "alias_method" and len(names) == 2:
            self._alias(self._defining + names[0], names[1], self._receivers())
        elif macro == "module_function" and all(names):
            for name in names:
                self._alias(v.SINGLETON + name, name, self.instances())
        elif macro == "define_method" and block and any(names[:1]):
            method = self._declare_method(names[0], node, arguments[0], block)
            outer, self.this = self.this, self._receivers()
            with self.function_body(method.symbol):
                method.value = self.read_block(block)
            self.this = outer
        elif macro == "class_methods" and block:
            name = v.inside(self.class_name, "ClassMethods")
            self.declare(Declaration(v.CONSTANTS, name, f.CLASS))
            with self._opened(name, ""):
                self.read_block(block)
        elif macro in ("def_delegator", "def_delegators", "delegate") and arguments:
            return self._define_delegators(macro, node, arguments)
        else:
            if _CALLBACK.fullmatch(macro):
                for name in filter(None, names):
                    self.use(f.REFERENCES, self.send(self.instances(), name), line_of(node))
            return False
        return True

    def _define_accessors(self, suffixes: tuple[str, ...], node: Node, written: list[Node]) -> None:
        documented = self._documented(node).get("", UNKNOWN)
        for argument in written:
            if name := self.literal(argument):
                block = node.child_by_field_name("block")
                method = self._declare_method(name + suffixes[0], node, argument, block)
                method.value = self.first(documented, self.send(self._receivers(), f"@{name}"))
                for suffix in suffixes[1:]:
                    self.declare_member(method.name + suffix, f.FUNCTION, method.symbol)

    def _define_delegators(self, macro: str, node: Node, arguments: list[Node]) -> bool:
        holder: Node | None
        if macro == "delegate":
            pairs = [one for one in arguments if one.type == "pair"]
            options = {self.text(one.child_by_field_name("key")).strip(":"): one for one in pairs}
            if "to" not in options or "prefix" in options:
                return False
            holder = options["to"].child_by_field_name("value")
        else:
            holder, *arguments = arguments
        named = self.literal(holder).removeprefix("self.")
        target = self.send(self._receivers(), named) if named else UNKNOWN
        target = target if named.startswith("@") else self.call(target)
        renames = macro == "def_delegator"
        for argument in arguments[-1:] if renames else arguments:
            if name := self.literal(argument):
                method = self._declare_method(name, node, argument, None)
                sent = self.literal(arguments[0]) if renames else name
                with self.function_body(method.symbol):
                    callee = self.send(target, sent)
                    method.value = self.use_call(callee, sent, (), line_of(argument))
        return True


def _child_after(node: Node, header: Node) -> Node | None:
    return next((part for part in node.children if part.start_byte >= header.end_byte), None)
