"""An operation's argument struct seen from outside: its JSON schema and its error messages."""

import functools
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from relatix.errors import UsageError

StructT = TypeVar("StructT", bound=msgspec.Struct)

_TYPE_WORDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
    "object": "an object",
    "string": "a string",
}
_QUOTED_CHARACTERS = 80


def parse_arguments(struct: type[StructT], given: Mapping[str, Any]) -> StructT:
    """Build the struct. Null counts as absent, and "3" will do for 3, as models send both."""
    present = {name: value for name, value in given.items() if value is not None}
    if present.keys() <= input_schema(struct)["properties"].keys():
        try:
            return msgspec.convert(present, struct, strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(_fault(struct, present) or str(error)) from None
    raise UsageError(_fault(struct, present))


@functools.cache
def input_schema(struct: type[msgspec.Struct]) -> dict[str, Any]:
    """A flat JSON schema, with nothing in it that only costs an agent tokens."""
    (reference,), definitions = msgspec.json.schema_components([struct], ref_template="{name}")
    schema = _lean(reference, definitions)
    schema.setdefault("properties", {})
    return schema


def _lean(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    lean = dict(schema)
    if "$ref" in lean:
        definition = definitions[lean.pop("$ref")]
        # A struct's title and docstring are written for programmers.
        lean = {k: v for k, v in definition.items() if k not in ("title", "description")} | lean
    if "anyOf" in lean:
        choices = [_lean(c, definitions) for c in lean.pop("anyOf") if c != {"type": "null"}]
        lean = (choices[0] if len(choices) == 1 else {"anyOf": choices}) | lean
    if "enum" in lean and all(isinstance(choice, str) for choice in lean["enum"]):
        lean = {"type": "string"} | lean
    if "properties" in lean:
        lean["properties"] = {n: _lean(p, definitions) for n, p in lean["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(lean.get(key), dict):
            lean[key] = _lean(lean[key], definitions)
    return {key: value for key, value in lean.items() if value not in (None, "", [], {})}


def _fault(struct: type[msgspec.Struct], given: Mapping[str, Any]) -> str:
    """Say what is wrong with the first bad argument, or nothing if each is fine alone."""
    properties = input_schema(struct)["properties"]
    for field in msgspec.structs.fields(struct):
        name = field.encode_name
        demand = "is required and must be" if field.required else "must be"
        rule = f"{name} {demand} {_expectation(properties[name])}"
        if name not in given:
            if field.required:
                return rule
            continue
        try:
            msgspec.convert(given[name], field.type, strict=False)
        except msgspec.ValidationError as error:
            nested = f" ({error})" if "`$" in str(error) else ""
            return f"{rule}, not {repr(given[name])[:_QUOTED_CHARACTERS]}{nested}"
    for name in given:
        if name not in properties:
            known = ", ".join(properties) or "none"
            return f"unknown argument {name[:_QUOTED_CHARACTERS]!r}; the arguments are: {known}"
    return ""


def _expectation(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        return " or ".join(map(_expectation, schema["anyOf"]))
    words = _TYPE_WORDS.get(schema.get("type", ""), "a JSON value")
    if "minimum" in schema and "maximum" in schema:
        return f"{words} from {schema['minimum']} to {schema['maximum']}"
    if "minimum" in schema:
        return f"{words} of at least {schema['minimum']}"
    if schema.get("minLength") or schema.get("minItems"):
        return f"{words} that is not empty"
    return words
