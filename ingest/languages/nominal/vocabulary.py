"""The operators, meanings and flags that these languages add to `ingest.facts`."""

from ingest import facts as f

# The comment gives the text, then the operands.
OWN = f.FIRST_OWN_OPERATOR  # name; space. This file's declaration, whatever others share.
DOTTED = OWN + 1  # name; a qualifier that may be a package, scope
DOTTED_TYPE = OWN + 2
IMPORTED = OWN + 3  # dotted name; its holder. What an `imports` edge leads to.
TARGETED = OWN + 4  # ; callee, the type that is expected of its result
RESULT = OWN + 5  # ; a function type or an interface that a lambda can stand for
COMMON = OWN + 6  # ; *instances. Their nearest common ancestor.
BASE_CLASS = OWN + 7  # ; the first base. Its class, unless it is an interface.
SELECTED = OWN + 8  # name; receiver, scope. A member or an extension.
SELECTED_CALLEE = OWN + 9  # name; receiver, scope, *the shape of each argument
BARE = OWN + 10  # name; scope. Like NAME, but extensions of implicit receivers count.
BARE_CALLEE = OWN + 11  # name; scope, *the shape of each argument
READ = OWN + 12  # ; a variable, or a method that runs when it is named
HOLDER = OWN + 13  # ; a dotted name, scope. The class, object or package to import from.
INNERMOST = OWN + 14  # name; scope. Like NAME, but minding what the classes inherit.
INNERMOST_CALLEE = OWN + 15
LABEL = OWN + 16  # name; the subject of a `switch`, scope
FIRST_FREE_OPERATOR = OWN + 17

AS_EXTENSION = 8
"""The meaning of a member declared away from its class, which is its one base."""

AS_ANYTHING = f.ANY_MEANING | AS_EXTENSION

EXTENSION_NAMED = "extension "
"""Starts the share key that says that a name may be an extension's, which few are."""

PARTIAL = f.FIRST_OWN_FLAG
"""A class that several files declare together."""
OVERRIDING = PARTIAL << 1
"""A method that is marked as an override."""
UNINHERITED = PARTIAL << 2
"""A private member. PRIVATE also marks static methods, which override nothing but are inherited."""

COMPANION = "<companion>"
"""The variable that holds a class's companion object."""

JVM = "@jvm:"
"""Starts the spaces of the packages that Java, Kotlin and Scala share."""
