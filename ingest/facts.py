"""What one file says, in terms that every language shares.

Local variables do not survive extraction: each use of one is replaced by the expression that it
holds at that point. So facts need no local scopes, follow the order of statements for free, and a
declaration's expressions are all that another file can learn about it.
"""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any

import msgspec

from ingest.lookups import share_of

Expression = tuple[Any, ...]
"""`(operator, text, *operands)`. Operands are positions in the file's table of expressions."""

Use = tuple[str, int, int, int]
"""The symbol that it stands in (empty for the file), kind of use, expression, line."""

UNKNOWN = 0
"""The position, and the operator, of the expression about which nothing is known."""

# A name is looked up with a meaning, since many languages keep types, values and methods apart.
AS_VALUE = 1
AS_TYPE = 2
AS_CALLEE = 4
ANY_MEANING = AS_VALUE | AS_TYPE | AS_CALLEE

# Operators. The comment gives the text, then the operands.
NAME = 1  # name; scope
TYPE_NAME = 2
CALLEE_NAME = 3
MEMBER = 4  # name; receiver
TYPE_MEMBER = 5
CALLEE_MEMBER = 6
SCOPE = 7  # ; anything with members, the enclosing scope or UNKNOWN
SPACE = 8  # a space of this file, or a shared one
IMPORT = 9  # specifier, for `Language.find_module`
LIBRARY = 10  # a name in the language's prelude
EXTERNAL = 11  # a name outside the project
CALL = 12  # ; callee, *arguments
KEYWORD = 13  # name; value
SPECIALIZE = 14  # ; generic function or class, *type arguments
INSTANCE = 15  # ; class or type alias, *type arguments
CLASS_OF = 16  # ; instance
SUPER = 17  # ; instance or class
TYPE_VARIABLE = 18  # unique name; bound
UNION = 19  # ; *members
INTERSECTION = 20  # ; *members
FIRST = 21  # ; *alternatives, of which the first known one counts
TUPLE = 22  # ; *items
ITEM = 23  # position; tuple, what to use if it is no tuple
SIGNATURE = 24  # own type variables; result, *parameters
EXPECTED = 25  # argument position or keyword; call
PARAMETER = 26  # position; something callable
NARROW = 27  # ; value, type or guard
EXCLUDE = 28  # ; value, type or guard
GUARD = 29  # ; the type that a true result proves
STRING = 30  # content, with {} for each operand; *interpolated values
COLLECTION = 31  # a prelude class; *items
LITERAL = 32  # as written, such as True; only frameworks read it
INJECTED = 33  # name of a parameter that a framework may fill; the receiver
FIRST_OWN_OPERATOR = 100
"""A language numbers its own operators from here."""

# Kinds of declaration.
FUNCTION = 1
CLASS = 2
VARIABLE = 3  # also a property: reading it gives its value
ALIAS = 4  # an import, an export or another name, with no identity of its own
TYPE_ALIAS = 5
EXTENSION = 6  # members and bases added to the class that `value` is an instance of

WILDCARD = "*"
"""The name of an ALIAS whose members all become visible."""

LAST_PARAMETER = "<last>"
"""The KEYWORD of a lambda that trails its call."""

SHARED = "@"
"""Starts the name of a space that many files declare into, such as a Go or Java package."""

# Flags.
DECLARED = 1  # `value` is an annotation, which outranks assigned values
FIELD = 2  # set on instances at run time, so it may hold anything later
STATIC = 4
PRIVATE = 8  # not seen through a wildcard, and overrides nothing
VARIADIC = 16  # the last parameter repeats
RECEIVER = 32  # called through its class, it takes the receiver as first argument
ABSTRACT = 64
INTERFACE = 128
FIRST_OWN_FLAG = 256

# Kinds of use.
CALLS = 0  # a CALL expression
REFERENCES = 1
IMPORTS = 2
IMPORTS_IF_MODULE = 3


class Declaration(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """A name in a space. It holds no position, so moving code changes no declaration."""

    space: str
    name: str
    kind: int
    symbol: str = ""
    """The part of its node's id after `::`, or empty if it has no node."""
    value: int = UNKNOWN
    """A function's result, a variable's value, an alias's or an extension's target."""
    flags: int = 0
    meanings: int = ANY_MEANING
    parameters: tuple[int, ...] = ()
    """Their types, without the receiver."""
    parameter_names: tuple[str, ...] = ()
    required: int = 0
    decorators: tuple[int, ...] = ()
    type_parameters: tuple[int, ...] = ()
    """TYPE_VARIABLE expressions."""
    bases: tuple[int, ...] = ()
    """Instances of the classes that it extends."""
    body: str = ""
    """The space of a class's or an extension's members."""


class Symbol(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """A definition that becomes a node."""

    qualified: str
    type: str
    name: str
    parent: str
    line: int
    start_line: int
    end_line: int
    signature: str = ""
    doc: str = ""
    kind: str = ""
    test: bool = False
    also_at: str = ""
    """Line ranges of further definitions that lie elsewhere in the file, as "30-34,50-61"."""


class Body(msgspec.Struct, array_like=True, gc=False):
    """The part of the facts that only the file's own resolution reads."""

    symbols: list[Symbol]
    line_count: int
    owners: list[str]
    """The symbols that uses stand in; empty for the file."""
    numbers: list[int]
    """Four for each use, with its owner by position: uses are most of what a file says."""

    @classmethod
    def of(cls, symbols: list[Symbol], uses: list[Use], line_count: int) -> "Body":
        flat: list[Any] = list(chain.from_iterable(uses))
        owners = flat[::4]
        positions = dict(zip(dict.fromkeys(owners), count()))
        flat[::4] = map(positions.__getitem__, owners)
        return cls(symbols, line_count, list(positions), flat)

    @property
    def uses(self) -> Iterator[Use]:
        return self.uses_by(self.owners)

    def uses_by(self, owners: list[str]) -> Iterator[Use]:
        """With other names for the owners."""
        each = iter(self.numbers)
        return zip(map(owners.__getitem__, each), each, each, each, strict=True)


class Facts(msgspec.Struct, array_like=True, gc=False):
    path: str
    language: str
    test: bool
    expressions: list[Expression]
    declarations: list[Declaration]
    shares: list[str]
    """Keys under which others find this file, besides those of its shared declarations."""
    packed_body: msgspec.Raw
    manifest: str | None = None
    """The text of a manifest; `None` for source."""
    script: bool = False

    def body(self) -> Body:
        return _decode_body(self.packed_body)

    def all_shares(self) -> set[str]:
        declared = (d for d in self.declarations if d.space.startswith(SHARED))
        return {*self.shares, *[share_of(d.space, d.name) for d in declared]}


pack = msgspec.msgpack.Encoder().encode
unpack = msgspec.msgpack.Decoder(Facts).decode
_decode_body = msgspec.msgpack.Decoder(Body).decode
