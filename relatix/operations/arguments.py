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
    """Build the struct. Null counts as absent, and "3" will do for 3, as 3 does for a cursor."""
    properties = input_schema(struct)["properties"]
    present = {
        name: _in_shape(value, properties.get(name, {}))
        for name, value in given.items()
        if value is not None
    }
    if isinstance(present.get("cursor"), int):
        present["cursor"] = str(present["cursor"])
    if present.keys() <= properties.keys():
        try:
            return msgspec.convert(present, struct, strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(_fault(struct, present) or str(error)) from None
    raise UsageError(_fault(struct, present))


def _in_shape(value: Any, schema: dict[str, Any]) -> Any:
    """One string will do for a list of them, and a row of values for an object's fields."""
    if "items" in schema and isinstance(value, str):
        return [value] if value else []
    if not isinstance(value, list):
        return value
    if "items" in schema:
        return [_in_shape(item, schema["items"]) for item in value]
    fields = schema.get("properties", {})
    return dict(zip(fields, value, strict=True)) if fields and len(fields) == len(value) else value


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
        # Some clients cannot read unions, so the only one that an argument may have is with None.
        (choice,) = (each for each in lean.pop("anyOf") if each != {"type": "null"})
        lean = _lean(choice, definitions) | lean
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
    words = _TYPE_WORDS.get(schema.get("type", ""), "a JSON value")
    if fields := schema.get("items", {}).get("properties"):
        words += f" of {{{', '.join(fields)}}}"
    if "maxItems" in schema:
        return f"{words} of {schema.get('minItems', 0)} to {schema['maxItems']} items"
    if "minimum" in schema and "maximum" in schema:
        return f"{words} from {schema['minimum']} to {schema['maximum']}"
    if "minimum" in schema:
        return f"{words} of at least {schema['minimum']}"
    if schema.get("minLength") or schema.get("minItems"):
        return f"{words} that is not empty"
    return words
