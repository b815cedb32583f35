"""Values for associated types. References have none: `&T` is read as `T`."""

from collections.abc import Iterable

from ingest.resolve.values import Bindings, Value, fits


class Projection(Value, frozen=True):
    """`T::Item`, which is worked out only when it is used, since `T` may yet be replaced."""

    of: Value
    name: str

    def parts(self) -> Iterable[Value | None]:
        return (self.of,)

    def substitute(self, bindings: Bindings) -> Value | None:
        of = self.of.substitute(bindings)
        return Projection(of, self.name) if of and fits((of,)) else None


class Constraint(Value, frozen=True):
    """The `Item = T` among a trait's arguments or a variable's bounds."""

    name: str
    type: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.type,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return Constraint(self.name, self.type and self.type.substitute(bindings))
