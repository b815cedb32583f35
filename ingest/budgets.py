"""The bounds on reading a project. Past one, the answer is "unknown", never an error or a guess."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_RULE_FILE_BYTES = 1024 * 1024
"""A larger ignore file is named as skipped."""

MAX_STACK_FRAMES = 40_000
"""Python frames for walking one syntax tree; a deeper file is reported as partly read."""

MAX_EXPRESSION_DEPTH = 100
"""Nested steps in evaluating one expression."""

MAX_DECLARATION_DEPTH = 48
"""Declarations that wait on one another, as in a chain of re-exports."""

MAX_STEPS_IN_CYCLES = 20_000
"""Evaluations of mutually dependent declarations for one file."""

MAX_TYPE_SIZE = 120
"""Parts of one type; a larger one loses its arguments."""

MAX_UNIFY_DEPTH = 8
"""Levels of two types that are compared to bind type variables."""

MAX_STORED_EXPRESSIONS = 200
"""Expressions searched for the functions that a field may hold."""

MAX_EXTERNAL_NAME_LENGTH = 200
MAX_UNION_MEMBERS = 48
MAX_ANCESTORS = 100
MAX_STRING_LENGTH = 200
"""Longer literals are kept as strings of unknown content."""

MAX_SIGNATURE_LENGTH = 300
MAX_DOC_LENGTH = 400

MAX_CACHED_FACT_BYTES = 14_000_000
"""A resolver that has loaded more than this keeps only the files that it last needed."""

MAX_REACHED_HEADERS = 128
"""Files that are followed from one file's includes; past these, folders decide what it sees."""

MAX_NAMESAKE_FILES = 8
"""Files with equally near definitions of one name that are read to choose among them."""


@contextmanager
def deep_stack() -> Iterator[None]:
    """Raised only briefly, since native code that recurses relies on the usual limit."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, MAX_STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
