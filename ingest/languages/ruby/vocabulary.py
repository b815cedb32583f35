"""How Ruby's facts are written.

Any file can reopen a class, so a class is known by its full name. Each file that opens it keeps
what it adds in a space of that name, and one of these openings stands for the class.
"""

from ingest import facts as f

# The comment gives the text, then the operands.
CONSTANT = f.FIRST_OWN_OPERATOR  # name; the NESTING where it is written
NESTING = CONSTANT + 1  # full name; the nesting around it. It evaluates to that class.
INNER = CONSTANT + 2  # name; a class or module
SEND = CONSTANT + 3  # method or @variable; receiver
OWN_SEND = CONSTANT + 4  # method; self. It also finds functions at the top level.
SUPER_SEND = CONSTANT + 5  # method; self
ITEMS = CONSTANT + 6  # ; the element of an array
ELEMENT = CONSTANT + 7  # ; an array
BLOCK_SELF = CONSTANT + 8  # method; its callee, what KEPT is, what PRESUMED is
INSTANCE_OF = CONSTANT + 9  # ; `self`, where that is a class

# Type variables for `self` in a block.
KEPT = "<kept>"
"""That of the place where the block is written."""
PRESUMED = "<presumed>"
"""The same, but in a class body also an instance: for when nothing tells how the block is run."""

CONSTANTS = "@ruby constants"
"""Holds every constant under its full name."""

SINGLETON = "self."
"""Starts the names of what belongs to the class itself, not to its instances."""

# Variables in a class's space that hold classes and modules.
SUPERCLASS = "<superclass>"
INCLUDED = "<include>"
PREPENDED = "<prepend>"
NODE = "<node>"
"""Its symbol is that of the opening."""


def opening_share(full_name: str) -> str:
    return f"ruby opens {full_name}"


def nested_share(name: str) -> str:
    """Says that some class or module has a constant of this name, which could be inherited."""
    return f"ruby nests {name}"


def function_share(name: str) -> str:
    return f"ruby function {name}"


def member_share(name: str) -> str:
    """Few files have any one name, so a search through many ancestors starts from these."""
    return f"ruby member {name.removeprefix(SINGLETON)}"


def inside(outer: str, name: str) -> str:
    return f"{outer}::{name}" if outer else name


_CORE_CLASSES = (
    "Array BasicObject Class Comparable Date DateTime Dir Enumerable Enumerator Exception "
    "FalseClass File Float Hash IO Integer Kernel Method Module NilClass Numeric Object Pathname "
    "Proc Process Range Regexp Set StandardError String Struct Symbol Thread Time TrueClass"
)
CORE_CLASSES = frozenset(_CORE_CLASSES.split())
"""A project can reopen these, but they are never its own."""

_CORE_METHODS = (
    "Array Float Integer String __dir__ __method__ abort ancestors at_exit autoload binding "
    "block_given? caller catch class_eval const_defined? const_get const_set define_method "
    "define_singleton_method enum_for eql? equal? exit extend fail format freeze frozen? hash "
    "inspect instance_eval instance_exec instance_of? instance_variable_defined? "
    "instance_variable_get instance_variable_set is_a? kind_of? lambda loop method method_defined? "
    "module_eval nil? object_id p pp print private private_class_method private_constant proc "
    "protected public public_send puts raise rand require require_relative respond_to? send sleep "
    "sprintf system throw to_enum to_s warn"
)
CORE_METHODS = frozenset(_CORE_METHODS.split())

_YIELDING = (
    "all? any? collect count delete_if detect each each_with_index each_with_object filter "
    "filter_map find find_all flat_map group_by map map! max_by min_by none? partition reject "
    "reject! reverse_each select select! sort_by sort_by! sum to_h uniq"
)
YIELDING = frozenset(_YIELDING.split())
"""An array's methods that pass each element to their block."""

PICKING = frozenset(
    ("[]", "detect", "fetch", "find", "first", "last", "max_by", "min_by", "pop", "sample", "shift")
)
_KEEPING = (
    "clone compact drop dup each filter find_all freeze reject reverse select sort sort_by take "
    "to_a uniq"
)
KEEPING = frozenset(_KEEPING.split())
