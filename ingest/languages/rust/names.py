"""The operators, flags and spaces that Rust adds to the common facts."""

from ingest import facts as f

# Operators. The comment gives the text, then the operands.
PATH_START = f.FIRST_OWN_OPERATOR  # a module's or a crate's name; scope
NAMESPACE = PATH_START + 1  # ; a module, or an enum whose variants are imported
GLOB = PATH_START + 2  # the importing module's space; NAMESPACE
USED = PATH_START + 3  # ; start of a `use` path, the module that it ends in, the whole path
MACRO = PATH_START + 4  # name; scope
METHOD = PATH_START + 5  # name; receiver, scope, first argument
ASSOCIATED = PATH_START + 6  # name; type, scope, first argument, the trait if it is written
FIELD = PATH_START + 7  # name or position; receiver
PAYLOAD = PATH_START + 8  # field of a pattern; its struct or variant, the subject
PROJECTION = PATH_START + 9  # an associated type's name; type
PROJECTED = PATH_START + 10  # likewise, but worked out at once
CONSTRAINT = PATH_START + 11  # the `Item` of `Iterator<Item = T>`; T
POINTEE = PATH_START + 12  # the stars, as in `**x`; x
CALLABLE = PATH_START + 13  # ; a variable that is called
SAME = PATH_START + 14  # ; *expressions of one type, each of which may tell a part of it
FILLED = PATH_START + 15  # ; an item, the collection that it is put in
SUPER = PATH_START + 16  # ; a module
RETURNS = PATH_START + 17  # ; a declared result, the expression that makes it

VARIANT = f.FIRST_OWN_FLAG
HIDDEN = VARIANT << 1  # not `pub`, so only its own module and those inside see it
FOR_REFERENCE = VARIANT << 2  # `impl Trait for &T`
EXPORTED = VARIANT << 3  # `#[macro_export]`

IMPLS = "@rust impls"
"""By the name of the type. Those for any type are under BLANKET and the name of the trait."""
BLANKET = "for any "
OTHER_NAMES = "@rust other names"
"""By the name of a type: its aliases, under which an impl may be written."""
TRAIT_METHODS = "@rust trait methods"
"""The traits that have a method of some name."""
MODULE_FILES = "@rust modules"
"""Each `mod name;`, by the paths at which its file may lie."""
MACROS = "@rust macros"

UNNAMED = "_"
"""Declares the traits imported with `as`, whose methods are in scope all the same."""
IMPLEMENTED = "impl"
"""Declares, inside an impl, its trait."""

# Specifiers of an IMPORT.
OWN_CRATE = "crate"
OTHER_CRATE = "crate "  # then its name
MODULE_AT = "mod "  # then possible paths, a line each
