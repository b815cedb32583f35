"""The operators, flags and reserved names that the walk and resolution agree on."""

from ingest.facts import AS_CALLEE, AS_VALUE, FIRST_OWN_FLAG, FIRST_OWN_OPERATOR, SHARED

# The comment gives the text, then the operands.
OBJECT = FIRST_OWN_OPERATOR  # keys joined by commas; VARIABLES, *one value for each key
VARIABLES = OBJECT + 1  # ; *the type variables that an OBJECT may mention. Never evaluated.
LITERAL = OBJECT + 2  # the one string that this type allows
AWAITED = OBJECT + 3  # ; value
ELEMENT = OBJECT + 4  # ; something iterable
INDEXED = OBJECT + 5  # ; what is indexed by an unknown key
TYPE_OF = OBJECT + 6  # ; value. Any function of that shape will do, so none is proven to run.
ASSIGNED = OBJECT + 7  # ; annotation, assigned value
CONSTANT = OBJECT + 8  # ; annotation, the only value ever assigned
IF_FUNCTION = OBJECT + 9  # a method that it must lack; value, what to use if it is no function
TAGGED = OBJECT + 10  # property; union, the LITERALs and enum members of which it has one
NOT_TAGGED = OBJECT + 11
FILTERED = OBJECT + 12  # the class of the result, if any; predicate, what to use if it is no guard
HAVING = OBJECT + 13  # property; union
LACKING = OBJECT + 14
PROVEN = OBJECT + 15  # ; value, guard. Like NARROW and EXCLUDE, for types that match by shape.
REFUTED = OBJECT + 16
THIS_PARAMETER = OBJECT + 17  # ; type. It goes after the other parameters of a SIGNATURE.
THIS_OF = OBJECT + 18  # ; something callable
KEYED = OBJECT + 19  # a computed name such as `[Symbol.iterator]`; what is indexed
CONSTRUCTED = OBJECT + 20  # ; what a class extends, which may be a mixin's result
IN_CONTEXT = OBJECT + 21  # ; EXPECTED, the type that the context gives to its call

EXPORTED = FIRST_OWN_FLAG
MIXIN = EXPORTED << 1  # a class that extends its function's first parameter

VALUE = AS_VALUE | AS_CALLEE
AS_NAMESPACE = AS_CALLEE
"""Callees are plain values here, which frees that meaning for the `a` of a type `a.B`."""

EXPORTS = "<exports>"
"""The space of the exports that are not simply top-level declarations."""
GLOBALS = SHARED + "typescript"
EXTENSIONS = SHARED + "typescript extensions"

WHOLE_MODULE = "="
"""The export that `require` gives."""
DEFAULT = "default"
SPREAD = "..."
BY_NAME = "<string key>"
BY_NUMBER = "<number key>"
CONSTRUCTOR = "<new>"
CALL_MEMBER = "<call>"
