"""`inherits` and `overrides`: what a type embeds, and the interfaces that its methods satisfy."""

from __future__ import annotations

from collections.abc import Iterator

from ingest import facts as f
from ingest.languages.go import names, selection
from ingest.languages.go.operators import Container
from ingest.languages.go.packages import can_name, in_one_folder
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Instance, Signature, Tuple, TypeVariable, Value, alternatives

_OUTSIDE_METHODS = {
    "any": "",
    "comparable": "",
    "container/heap.Interface": "Len Less Swap Push Pop",
    "context.Context": "Deadline Done Err Value",
    "encoding.TextMarshaler": "MarshalText",
    "encoding.TextUnmarshaler": "UnmarshalText",
    "encoding/json.Marshaler": "MarshalJSON",
    "encoding/json.Unmarshaler": "UnmarshalJSON",
    "error": "Error",
    "flag.Value": "Set String",
    "fmt.Stringer": "String",
    "hash.Hash": "BlockSize Reset Size Sum Write",
    "io.ByteReader": "ReadByte",
    "io.ByteWriter": "WriteByte",
    "io.Closer": "Close",
    "io.ReadCloser": "Read Close",
    "io.ReadSeeker": "Read Seek",
    "io.ReadWriteCloser": "Read Write Close",
    "io.ReadWriter": "Read Write",
    "io.Reader": "Read",
    "io.ReaderAt": "ReadAt",
    "io.ReaderFrom": "ReadFrom",
    "io.RuneReader": "ReadRune",
    "io.Seeker": "Seek",
    "io.StringWriter": "WriteString",
    "io.WriteCloser": "Write Close",
    "io.Writer": "Write",
    "io.WriterAt": "WriteAt",
    "io.WriterTo": "WriteTo",
    "net.Conn": (
        "Close LocalAddr Read RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline Write"
    ),
    "net.Listener": "Accept Addr Close",
    "net/http.Flusher": "Flush",
    "net/http.Handler": "ServeHTTP",
    "net/http.ResponseWriter": "Header Write WriteHeader",
    "net/http.RoundTripper": "RoundTrip",
    "sort.Interface": "Len Less Swap",
}
"""The standard interfaces that others commonly embed."""


def add_inheritance(engine: Engine, named: Entity, output: Output) -> None:
    for part in selection.embedded(engine, named):
        if type(part) is Instance and part.entity.id not in ("", named.id):
            output.add_edge(named.id, part.entity.id, "inherits")
    if named.flags & f.INTERFACE:
        return
    methods = selection.method_set(engine, named)
    for interface in _satisfied(engine, named, methods):
        output.add_edge(named.id, interface.id, "inherits")
        for name, (wanted, *_) in selection.method_set(engine, interface).items():
            for method in _implementing(engine, methods[name], wanted):
                if method.id and wanted.id and not method.flags & f.ABSTRACT:
                    output.add_edge(method.id, wanted.id, "overrides")


def _satisfied(engine: Engine, named: Entity, methods: dict[str, list[Entity]]) -> Iterator[Entity]:
    keys = [
        names.method_key(name, len(variants[0].declarations[0].parameters))
        for name, variants in methods.items()
    ]
    seen = {named}
    for key in keys:
        for interface in engine.remember(("go interfaces", key), _listed, engine, key) or ():
            if interface in seen or not _can_meet(named.file, interface.file):
                continue
            seen.add(interface)
            wanted = selection.method_set(engine, interface)
            if (
                wanted
                and wanted.keys() <= methods.keys()
                and all(_implementing(engine, methods[n], wanted[n][0]) for n in wanted)
            ):
                # Those that only embed others are listed under the name of one of them.
                keys.append(interface.name)
                if _has_outside_methods(engine, named, interface):
                    yield interface


def _listed(engine: Engine, key: str) -> list[Entity]:
    found = []
    for entry in engine.shared(names.INTERFACES, key):
        for declaration in entry.declarations:
            listed = engine.refer(entry.file, declaration.value)
            found.append(members.entity_of(listed))
    return [interface for interface in found if interface and interface.id]


def _can_meet(type_file: SourceFile, interface_file: SourceFile) -> bool:
    """An interface in a test is of no account to other packages."""
    return not interface_file.facts.test or in_one_folder(type_file, interface_file)


def _has_outside_methods(engine: Engine, named: Entity, interface: Entity) -> bool:
    """An outside interface whose methods are not known is satisfied only by embedding it."""
    needed = _outside_methods(engine, interface) - _outside_methods(engine, named)
    return needed <= selection.method_set(engine, named).keys()


def _outside_methods(engine: Engine, entity: Entity) -> set[str]:
    embedded = [part.name for part in selection.layers(engine, entity).outside]
    return {method for name in embedded for method in _OUTSIDE_METHODS.get(name, name).split()}


def _implementing(engine: Engine, variants: list[Entity], wanted: Entity) -> list[Entity]:
    return [method for method in variants if _implements(engine, method, wanted)]


def _implements(engine: Engine, method: Entity, wanted: Entity) -> bool:
    if not can_name(wanted.file, method.name, method.file):
        return False
    return method is wanted or (
        not (method.flags ^ wanted.flags) & f.VARIADIC
        and _same(_signature(engine, method), _signature(engine, wanted))
    )


def _signature(engine: Engine, method: Entity) -> Signature:
    result = entities.result_type(engine, method, 0)
    return Signature(result, entities.parameter_types(engine, method, 0))


def _same(first: Value | None, second: Value | None) -> bool:
    if first == second or type(first) is TypeVariable or type(second) is TypeVariable:
        return True
    if type(first) is Instance and type(second) is Instance:
        # Types without a name are not compared by their members.
        if first.entity is not second.entity:
            return not first.entity.id and not second.entity.id
    elif type(first) is Container and type(second) is Container:
        if first.kind != second.kind:
            return False
    elif type(first) is not type(second) or type(first) not in (Signature, Tuple):
        return any(one in alternatives(second) for one in alternatives(first))
    assert first is not None
    assert second is not None
    ours, theirs = list(first.parts()), list(second.parts())
    return len(ours) == len(theirs) and all(map(_same, ours, theirs))
