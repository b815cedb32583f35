"""The operators, meanings and flags that these languages add to `ingest.facts`."""

from ingest import facts as f

# The comment gives the text, then the operands.
OWN = f.FIRST_OWN_OPERATOR  # name; space. This file's declaration, whatever others share.
DOTTED = OWN + 1  # name; a qualifier that may be a package, scope
DOTTED_TYPE = OWN + 2
IMPORTED = OWN + 3  # dotted name. What an `imports` edge leads to.
TARGETED = OWN + 4  # ; callee, the type that is expected of its result
RESULT = OWN + 5  # ; a function type or an interface that a lambda can stand for
COMMON = OWN + 6  # ; *instances. Their nearest common ancestor.
BASE_CLASS = OWN + 7  # ; the first base. Its class, unless it is an interface.

JVM = "@jvm:"
"""Starts the spaces of the packages that Java, Kotlin and Scala share."""
