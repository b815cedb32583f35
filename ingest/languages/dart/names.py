"""The operators, flags and spaces that Dart adds to the common facts."""

from ingest import facts as f

# Operators. The comment gives the text, then the operands.
BARE = f.FIRST_OWN_OPERATOR  # a name written alone; scope, `this`
SELECT = BARE + 1  # a member's name; receiver, scope
INVOKED = BARE + 2  # ; what is written before the arguments
HIDING = BARE + 3  # names, with spaces between; a library
WHOLE = BARE + 4  # a space of the library that this file is a part of
AWAITED = BARE + 5  # ; a future, or any other value

CONSTRUCTOR = f.FIRST_OWN_FLAG

UNNAMED = "new"
"""The name of the constructor that has none."""
IMPORTED = "imports"
PARTS = "@dart parts"
"""Each `part` directive, by the path that it names."""
EXTENSION_MEMBERS = "@dart extension members"
"""The extensions that have a member of some name."""
