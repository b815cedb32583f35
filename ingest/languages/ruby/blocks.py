"""What `self` is in a block: the method that takes the block can run it on any object.

A method's `bases` say what `self` can be in its block, in terms of its own receiver and of the
variables KEPT and PRESUMED.
"""

from ingest import frameworks
from ingest.facts import Expression
from ingest.languages.ruby import vocabulary as v
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    Bindings,
    Class,
    Function,
    Intersection,
    Returning,
    TypeVariable,
    Value,
    alternatives,
    intersection,
)


class _InstanceOf(Value, frozen=True):
    """An instance of a module's `self`, which is a class once the module is extended."""

    variable: TypeVariable

    def substitute(self, bindings: Bindings) -> Value | None:
        return instance_of(self.variable.substitute(bindings))


def instance_of(value: Value | None) -> Value | None:
    if type(value) is Intersection:
        return next((one.instance for one in value.members if type(one) is Class), None)
    if type(value) is TypeVariable:
        return _InstanceOf(value)
    return value.instance if type(value) is Class else None


def block_self(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """Where there are several, they are the members of an Intersection."""
    callees = alternatives(engine.refer(file, e[2]))
    run = [one.callee if type(one) is Returning else one for one in callees]
    presumed = engine.evaluate(file, e[4])
    selves: list[Value] = []
    for method in (one for one in run if type(one) is Function):
        bindings = {**method.bindings, v.KEPT: engine.evaluate(file, e[3]), v.PRESUMED: presumed}
        for given in engine.remember(("block", method.entity), _given, engine, method.entity) or ():
            value = given and given.substitute(bindings)
            if value is None:
                return None
            for one in value.members if type(value) is Intersection else (value,):
                if one not in selves:
                    selves.append(one)
    if selves:
        return intersection(selves)
    if file.expressions[e[2]][0] not in (v.OWN_SEND, v.SUPER_SEND) or Function in map(type, run):
        return presumed
    libraries = frameworks.hooks("ruby", "takes_over_block")
    return None if any(takes_over(e[1]) for takes_over in libraries) else presumed


def _given(engine: Engine, method: Entity) -> tuple[Value | None, ...]:
    engine.looked_up.add(method.key)
    return engine.evaluate_all(method.file, method.declarations[-1].bases)
