"""Go's packages, imports and declarations."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.go import names
from ingest.languages.go.constraints import constraint_of
from ingest.languages.go.statements import StatementWalker
from ingest.languages.syntax import parts_of
from ingest.walker import Walker, children_in_turn, line_of

_LIKELY_NAME = re.compile(r"(?:go[-.])?(\w+)(?:[-.]go)?(?:[./]v\d+)?$")
_KINDS = {"struct_type": "struct", "interface_type": "interface"}


class GoWalker(StatementWalker):
    def walk(self, root: Node) -> None:
        self.block_variables = set()
        self._doc = ""
        self._in_function = False
        self._counts: Counter[str] = Counter()
        self._enter_package(root)
        self._unnamed_imports = self.declare(Declaration("", names.UNNAMED_IMPORTS, f.VARIABLE))
        for node in self._documented(root):
            self.visit(node)

    def _enter_package(self, root: Node) -> None:
        clause = next((n for n in children_in_turn(root) if n.type == "package_clause"), None)
        package = self.text(clause).removeprefix("package").strip()
        constraint = constraint_of(self.path, self.source[: clause.start_byte if clause else 0])
        self._package = names.package_space(posixpath.dirname(self.path))
        if "(ignore)" in constraint:
            self._package, constraint = names.package_space(self.path), ""
        elif package == "main" or (package.endswith("_test") and self.path.endswith("_test.go")):
            self._package += f":{package}"
        elif not self.path.endswith("_test.go"):
            self.shares.add(self._package)
        for name, text in ((names.PACKAGE_NAME, package), (names.BUILD_CONSTRAINT, constraint)):
            self.declare(Declaration("", name, f.VARIABLE, value=self.add((f.EXTERNAL, text))))
        # The file's own variant of a name comes before those for other builds.
        self._own_part = self.add((names.OWN_PART, self._package))
        whole = self.enclose(self.add((names.PACKAGE, self._package)), UNKNOWN)
        self.scope = self.enclose(self._own_part, whole)

    def _documented(self, parent: Node) -> Iterator[Node]:
        """The children, each with `_doc` set to the comment just above it, or else the group's."""
        group_doc, previous = self._doc, None
        comments: list[Node] = []
        for child in children_in_turn(parent):
            if comments and previous and child.start_point[0] > previous.end_point[0] + 1:
                comments = []
            if child.type != "comment":
                self._doc = self.doc_from(*comments) if comments else group_doc
                yield child
                comments = []
            elif not self.source.startswith(b"//go:", child.start_byte) and (
                previous is None or child.start_point[0] > previous.end_point[0]
            ):
                comments.append(child)
            previous = child
        self._doc = ""

    def _fresh_space(self) -> str:
        self._counts[self.owner] += 1
        return f"{self.owner}#{self._counts[self.owner]}"

    def on_import_spec(self, node: Node) -> int:
        path = self.text(node.child_by_field_name("path"))[1:-1]
        name = self.text(node.child_by_field_name("name"))
        if not path:
            return UNKNOWN
        package = self.add((names.WHOLE_PACKAGE if name == "_" else f.IMPORT, path))
        self.use(f.IMPORTS, package, line_of(node))
        if name == ".":
            self.scope = self.enclose(package, self.scope)
            self.declare(Declaration("", names.DOT_IMPORTS, f.VARIABLE, value=package))
        elif not name:
            self._unnamed_imports.bases += (package,)
            if likely := _LIKELY_NAME.search(path):
                self.locals.declare(likely[1], package)
        elif name != "_":
            self.locals.declare(name, package)
        return UNKNOWN

    # Functions.

    def on_function_declaration(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            text, body = self.text(name), node.child_by_field_name("body")
            repeats = text in ("init", "_")
            symbol = self.define(
                text, "function", "", node, name, body=body, doc=self._doc, unrelated=repeats
            )
            function = Declaration(self._package, text, f.FUNCTION, symbol)
            self._function(node, function if repeats else self.declare(function))
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> int:
        name, receivers = node.child_by_field_name("name"), node.child_by_field_name("receiver")
        receiver = next(iter(parts_of(receivers)), None)
        written = receiver and receiver.child_by_field_name("type")
        if name is None or receiver is None or written is None:
            return self.visit_children(node)
        type_name, *variables = re.findall(r"\w+", self.text(written)) or [""]
        text, body = self.text(name), node.child_by_field_name("body")
        symbol = self.define(text, "method", type_name, node, name, body=body, doc=self._doc)
        space, named = names.method_space(self._package, type_name), self.name(type_name)
        if space not in self.shares:
            self.shares.add(space)
            self.declare(Declaration("<receivers>", type_name, f.EXTENSION, "", named, body=space))
        mark = self.locals.mark()
        arguments = [self.add((names.TYPE_PARAMETER, str(i), named)) for i in range(len(variables))]
        for variable, argument in zip(variables, arguments, strict=True):
            self.locals.declare(variable, argument)
        receiver_name = self.text(receiver.child_by_field_name("name"))
        self.locals.declare(receiver_name, self.instance(named, *arguments))
        self._function(node, self.declare(Declaration(space, text, f.FUNCTION, symbol)))
        self.locals.undo(mark)
        return UNKNOWN

    def on_func_literal(self, node: Node) -> int:
        function = Declaration("", "", f.FUNCTION, self.owner)
        self._function(node, function)
        return self.add((f.SIGNATURE, "", function.value, *function.parameters))

    on_function_type = on_func_literal
    on_package_clause = Walker.skip

    def define_literal(self, name: Node, literal: Node, declares: bool) -> int:
        text = self.text(name)
        if text == "_" or not (declares or self.locals.get(text) is not None):
            return self.on_func_literal(literal)
        body = literal.child_by_field_name("body")
        symbol = self.define(
            text, "function", self.owner, literal, name, body=body, unrelated=declares
        )
        function = self.declare(Declaration(self._fresh_space(), text, f.FUNCTION, symbol))
        if not declares:
            # It is in scope in its own body, which is how a literal recurses.
            self.locals.assign(text, self.declared(function))
        self._function(literal, function)
        return self.declared(function)

    def _function(self, node: Node, function: Declaration) -> None:
        """Fill in a declaration from a signature, and walk the body if there is one."""
        outer = self.owner, self.block_variables, self._in_function
        self.owner, self.block_variables = function.symbol or self.owner, set()
        mark = self.locals.mark()
        function.type_parameters = self._type_parameters(node, function.symbol)
        written = parts_of(node.child_by_field_name("parameters"))
        parameters = self._parameters(written)
        function.parameters = tuple([value for _, value in parameters])
        result = node.child_by_field_name("result")
        if result is not None and result.type == "parameter_list":
            results = self._parameters(parts_of(result))
        else:
            results = [("", self.visit(result))]
        types = [value for _, value in results]
        function.value = types[0] if len(types) == 1 else self.add((f.TUPLE, "", *types))
        if written and written[-1].type == "variadic_parameter_declaration":
            function.flags |= f.VARIADIC
            parameters[-1] = (parameters[-1][0], self.slice_of(parameters[-1][1]))
        if body := node.child_by_field_name("body"):
            self._in_function, self._doc = True, ""
            for name, value in parameters + results:
                self.declare_variable(name, value)
            self.visit_children(body)
        self.locals.leave(mark)
        self.owner, self.block_variables, self._in_function = outer

    def _parameters(self, written: list[Node]) -> list[tuple[str, int]]:
        """Their names and types."""
        found = []
        for parameter in written:
            value = self.visit(parameter.child_by_field_name("type"))
            for name in parameter.children_by_field_name("name") or (None,):
                found.append((self.text(name), value))
        return found

    def _type_parameters(self, node: Node, declarer: str) -> tuple[int, ...]:
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        written = [
            (self.text(name), parameter.child_by_field_name("type"))
            for parameter in parts_of(listed)
            for name in parameter.children_by_field_name("name")
        ]
        for name, _ in written:
            self.locals.declare(name, self.type_variable(name, declarer))
        variables = []
        for name, constraint in written:
            variables.append(self.type_variable(name, declarer, self.visit(constraint)))
            self.locals.declare(name, variables[-1])
        return tuple(variables)

    # Variables and constants.

    def on_var_declaration(self, node: Node) -> int:
        for spec in node.named_children if self._in_function else self._documented(node):
            self.visit(spec)
        return UNKNOWN

    on_var_spec_list = on_type_declaration = on_var_declaration

    def on_const_declaration(self, node: Node) -> int:
        repeated: list[int] = []
        for spec in self._documented(node):
            repeated = self._variables(spec, repeated)
        return UNKNOWN

    def on_var_spec(self, node: Node) -> int:
        self._variables(node, [])
        return UNKNOWN

    def _variables(self, spec: Node, repeated: list[int]) -> list[int]:
        """A constant with no value of its own repeats the one above it."""
        targets = spec.children_by_field_name("name")
        if len(targets) > 1:
            targets = [name for name in targets if name.is_named]  # Commas have the field too.
        written, given = spec.child_by_field_name("type"), spec.child_by_field_name("value")
        if self._in_function:
            values = self._values(targets, self.visit(written), given, repeated)
            for target, value in zip(targets, values, strict=True):
                self.declare_variable(self.text(target), value)
            return values
        if given is not None and targets and self._is_function(targets[0], given):
            self._function_variable(spec, targets[0], given.children[0])
            return []
        variables = []
        for target in targets:
            variables.append(self._package_variable(spec, target, given))
        outer = self.owner
        if variables and given is None:
            self.owner = variables[0].symbol
        declared_type = self.visit(written)
        self.owner = outer
        values = self._values(targets, declared_type, given, repeated)
        for variable, value in zip(variables, values, strict=True):
            variable.value = value
        return values

    def _values(
        self, targets: list[Node], declared_type: int, given: Node | None, repeated: list[int]
    ) -> list[int]:
        if given is None and not declared_type and len(repeated) == len(targets):
            return repeated
        values = self.values_for(targets, given, True)
        return [declared_type] * len(values) if declared_type else values

    def _package_variable(self, spec: Node, name: Node, given: Node | None) -> Declaration:
        text = self.text(name)
        if text == "_":
            return Declaration(self._package, text, f.VARIABLE)
        symbol = self.define(text, "variable", "", spec, name, body=given, doc=self._doc)
        return self.declare(Declaration(self._package, text, f.VARIABLE, symbol))

    def _is_function(self, name: Node, given: Node) -> bool:
        values = given.children
        return len(values) == 1 and values[0].type == "func_literal" and self.text(name) != "_"

    def _function_variable(self, spec: Node, name: Node, literal: Node) -> None:
        text, body = self.text(name), literal.child_by_field_name("body")
        symbol = self.define(text, "function", "", spec, name, body=body, doc=self._doc)
        self.visit(spec.child_by_field_name("type"))
        self._function(literal, self.declare(Declaration(self._package, text, f.FUNCTION, symbol)))

    # Types.

    def on_type_spec(self, node: Node) -> int:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or written is None:
            return self.visit_children(node)
        text, is_alias = self.text(name), node.type == "type_alias"
        kind = "alias" if is_alias else _KINDS.get(written.type, "type")
        body = written.children[1] if written.type in _KINDS and written.child_count > 1 else None
        symbol = self.define(
            text, "class", self.owner, node, name, body=body, doc=self._doc, kind=kind
        )
        space = self._fresh_space() if self._in_function else self._package
        named = self.declare(
            Declaration(space, text, f.TYPE_ALIAS if is_alias else f.CLASS, symbol)
        )
        if self._in_function:
            self.locals.declare(text, self.declared(named))
        outer, self.owner, mark = self.owner, symbol, self.locals.mark()
        named.type_parameters = self._type_parameters(node, symbol)
        if is_alias:
            named.value = self.visit(written)
        else:
            named.body = self._fresh_space()
            self._fill_type(named, written)
        self.locals.undo(mark)
        self.owner = outer
        return UNKNOWN

    on_type_alias = on_type_spec

    def on_struct_type(self, node: Node) -> int:
        """A struct or an interface that has no name."""
        if (written := "".join(self.text(node)[:20].split())) in ("struct{}", "interface{}"):
            return self.add((f.EXTERNAL, "any" if written == "interface{}" else written))
        body = self._fresh_space()
        unnamed = self.declare(Declaration("<unnamed>", body, f.CLASS, body=body))
        self._fill_type(unnamed, node)
        return self.instance(self.declared(unnamed))

    on_interface_type = on_struct_type

    def _fill_type(self, named: Declaration, written: Node) -> None:
        self._doc = ""
        if written.type == "struct_type":
            fields = written.children[-1]
            parts = [self._field(named, field) for field in self._documented(fields)]
        elif written.type == "interface_type":
            parts = self._interface(named, written)
        else:
            made_of = self.visit(written)
            self.declare(Declaration(named.body, names.UNDERLYING, f.VARIABLE, value=made_of))
            return
        if bases := tuple(filter(None, parts)):
            self.declare(Declaration(named.body, names.EMBEDDED, f.VARIABLE, bases=bases))

    def _field(self, struct: Declaration, node: Node) -> int:
        """Returns the field's type if it is embedded."""
        written, doc = node.child_by_field_name("type"), self._doc
        fields = []
        for name in node.children_by_field_name("name"):
            field = Declaration(struct.body, self.text(name), f.VARIABLE)
            if struct.symbol and field.name != "_":
                field.symbol = self.define(
                    field.name, "variable", struct.symbol, node, name, doc=doc
                )
            fields.append(field)
        value = self.visit(written)
        if not fields:
            name_of_type = _simple_name(self.text(written))
            self.declare(Declaration(struct.body, name_of_type, f.VARIABLE, value=value))
            return value
        for field in fields:
            field.value = value
            self.declare(field)
        return UNKNOWN

    def _interface(self, interface: Declaration, node: Node) -> list[int]:
        """Returns the interfaces that it embeds."""
        interface.flags |= f.INTERFACE
        embedded, keys, embedded_names = [], [], []
        for element in self._documented(node):
            if name := element.child_by_field_name("name"):
                text = self.text(name)
                symbol = self.define(text, "method", self.owner, element, name, doc=self._doc)
                method = Declaration(interface.body, text, f.FUNCTION, symbol, flags=f.ABSTRACT)
                self._function(element, self.declare(method))
                keys.append(names.method_key(text, len(method.parameters)))
            elif element.named_child_count == 1:
                embedded.append(self.visit(element))
                embedded_names.append(_simple_name(self.text(element)))
            else:
                self.visit(element)
        if interface.space == self._package:
            itself = self.add((f.MEMBER, interface.name, self._own_part))
            # The longest name is likely the rarest, so that few types have to be checked.
            for key in [max(keys, key=len)] if keys else embedded_names:
                self.declare(Declaration(names.INTERFACES, key, f.ALIAS, value=itself))
        return embedded


def _simple_name(written_type: str) -> str:
    return written_type.partition("[")[0].rpartition(".")[2]
