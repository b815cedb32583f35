"""What the JavaScript frameworks share in reading facts."""

from ingest.frameworks import reading
from ingest.frameworks.reading import Written
from ingest.languages.typescript.vocabulary import OBJECT
from ingest.resolve.engine import Engine


def field(engine: Engine, written: Written, key: str) -> Written:
    """What an object literal gives for a key."""
    made = reading.origin(engine, written)
    keys = made.name.split(",") if made.operator == OBJECT else []
    values = dict(zip(keys, made.operands[1:], strict=False))
    return values.get(key, written._replace(position=0))
