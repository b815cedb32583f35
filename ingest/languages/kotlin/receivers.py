"""Function types: those with a receiver give their lambdas a `this` of their own."""

from collections.abc import Iterable

from ingest.facts import AS_CALLEE, Expression
from ingest.languages.nominal.vocabulary import FIRST_FREE_OPERATOR
from ingest.resolve import generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Bindings, Signature, Value

RECEIVER = FIRST_FREE_OPERATOR  # ; type. It ends the parameters of a SIGNATURE.
RECEIVER_OF = RECEIVER + 1  # ; a lambda's type
IT = RECEIVER + 2  # ; a lambda's type, what `it` is around the lambda
THIS = RECEIVER + 3  # ; a lambda's type, what `this` is around the lambda
CALLABLE_OR = RECEIVER + 4  # ; a variable, the function of its name


class Receiver(Value, frozen=True):
    type: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.type,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return Receiver(self.type and self.type.substitute(bindings))


def _parameters(engine: Engine, file: SourceFile, e: Expression) -> tuple[Value | None, ...] | None:
    signature = generics.as_signature(engine, engine.evaluate(file, e[2]))
    return signature.parameters if signature else None


def _receiver(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return Receiver(engine.evaluate(file, e[2]))


def _receiver_of(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    for parameter in _parameters(engine, file, e) or ():
        if type(parameter) is Receiver:
            return parameter.type
    return None


def _this(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    parameters = _parameters(engine, file, e)
    if parameters is None or Receiver in map(type, parameters):
        return _receiver_of(engine, file, e)
    return engine.evaluate(file, e[3])


def _it(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    parameters = _parameters(engine, file, e)
    if parameters is None:
        return None
    own = [parameter for parameter in parameters if type(parameter) is not Receiver]
    return own[0] if own else engine.evaluate(file, e[3])


def _callable_or(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    variable = engine.evaluate(file, e[2])
    if variable is None or type(variable) is Signature:
        return variable
    if members.find_declared(engine, variable, "invoke", AS_CALLEE):
        return variable
    return engine.refer(file, e[3])


OPERATORS = {
    RECEIVER: _receiver,
    RECEIVER_OF: _receiver_of,
    THIS: _this,
    IT: _it,
    CALLABLE_OR: _callable_or,
}
