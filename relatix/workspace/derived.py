"""Small files kept beside the index. Each can be worked out again, so failures are not errors."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

ValueT = TypeVar("ValueT")


def read_derived(path: Path, shape: type[ValueT]) -> ValueT | None:
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=shape)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def write_derived(path: Path, value: object) -> None:
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(f".{os.urandom(4).hex()}")
        draft.write_bytes(msgspec.msgpack.encode(value))
        draft.replace(path)
