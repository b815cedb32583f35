"""What the JavaScript frameworks share in reading facts."""

from ingest import facts as f
from ingest.frameworks import reading
from ingest.frameworks.reading import Written
from ingest.languages.typescript.vocabulary import EXPORTS, OBJECT
from ingest.resolve.engine import Engine


def field(engine: Engine, written: Written, key: str) -> Written:
    """What an object literal gives for a key."""
    made = reading.origin(engine, written)
    keys = made.name.split(",") if made.operator == OBJECT else []
    values = dict(zip(keys, made.operands[1:], strict=False))
    return values.get(key, written.nothing)


def origin(engine: Engine, written: Written) -> Written:
    """Like `reading.origin`, and on to an expression that is exported without a variable."""
    made = imported = reading.origin(engine, written)
    if made.operator == f.NAME:
        for alias in engine.declared(made.file, "", made.name):
            imported = made._replace(position=alias.declarations[0].value)
    if imported.operator != f.MEMBER:
        return made
    module = engine.evaluate(made.file, imported.operands[0].position)
    for file in reading.module_files(engine, module):
        for export in engine.declared(file, EXPORTS, imported.name):
            return reading.origin(engine, Written(file, export.declarations[0].value))
    return made
