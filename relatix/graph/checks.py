"""What may be written to a graph, and the refusals that name what is wrong."""

import json
import math
from collections.abc import Mapping

from relatix import limits
from relatix.errors import RelatixError, UsageError

Props = Mapping[str, str | int | float | bool]

_QUOTED_CHARACTERS = 200


class NotFound(RelatixError):
    """The graph has no such node or edge."""


class AlreadyExists(RelatixError):
    """The graph has such a node or edge, and `replace` was not asked for."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "...")


def edge_name(source: str, target: str, label: str) -> str:
    return f"{quoted(source)} -> {quoted(target)} with label {quoted(label)}"


def node_not_found(node_id: str) -> NotFound:
    return NotFound(f"node not found: {quoted(node_id)}; give the exact id, or add the node first")


def check_name(role: str, name: object) -> None:
    """An id, a label or a type."""
    if not isinstance(name, str) or not name:
        got = "an empty string" if name == "" else type(name).__name__
        raise UsageError(f"{role} is required and must be a string, not {got}")
    size = len(name) if name.isascii() else _size(role, name)
    if size > limits.MAX_ID_BYTES:
        raise UsageError(
            f"{role} {quoted(name)} is {size:,} bytes and the limit is {limits.MAX_ID_BYTES:,}; "
            "shorten it and keep long text in props"
        )


def checked_props(props: Props | None) -> dict[str, str]:
    """Props as they are stored: a number or a boolean becomes its JSON text."""
    if props is None:
        return {}
    if type(props) is not dict and not isinstance(props, Mapping):
        raise UsageError(f"props must be an object of names and values, not {type(props).__name__}")
    if len(props) > limits.MAX_PROPS:
        raise UsageError(
            f"there are {len(props):,} props and the limit is {limits.MAX_PROPS:,}; "
            "split them over several nodes"
        )
    checked, size = {}, 0
    for name, value in props.items():
        if not isinstance(name, str):
            raise UsageError(f"a prop's name must be a string, not {name!r}")
        text = checked[name] = value if isinstance(value, str) else _scalar_text(name, value)
        both = name + text
        size += len(both) if both.isascii() else _size(f"prop {quoted(name)}", both)
    if size > limits.MAX_PROPS_BYTES:
        raise UsageError(
            f"props are {size:,} bytes and the limit is {limits.MAX_PROPS_BYTES:,}; "
            "split them over several nodes"
        )
    return checked


def _scalar_text(name: str, value: object) -> str:
    if isinstance(value, int) or isinstance(value, float) and math.isfinite(value):
        return json.dumps(value)
    got = "null" if value is None else value if isinstance(value, float) else type(value).__name__
    raise UsageError(
        f"prop {quoted(name)} must be a string, number or boolean, not {got}; "
        "store anything else as JSON text"
    )


def _size(role: str, text: str) -> int:
    try:
        return len(text.encode())
    except UnicodeEncodeError:
        raise UsageError(f"{role} holds a lone surrogate, which is not Unicode text") from None
