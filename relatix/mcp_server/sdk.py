"""Importing the MCP SDK, which is most of a server's start, without the parts that go unused."""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def import_sdk() -> None:
    import pydantic

    # A server meets a few of the SDK's hundreds of messages. Each gets its validator then.
    pydantic.BaseModel.model_config["defer_build"] = True
    pydantic.TypeAdapter._defer_build = True  # type: ignore[assignment, method-assign]
    # These two would import the SDK's client, its high-level server and cryptography.
    _import_lazily("mcp")
    _import_lazily("mcp.server")
    import mcp.server.lowlevel  # noqa: F401


def _import_lazily(name: str) -> None:
    """Let a package's modules be imported alone. Its own body runs once a name of it is used."""
    if name in sys.modules:
        return
    spec = find_spec(name)
    assert spec and spec.loader
    loader, package = spec.loader, module_from_spec(spec)

    def run_body(attribute: str) -> Any:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = run_body
    sys.modules[name] = package
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)
