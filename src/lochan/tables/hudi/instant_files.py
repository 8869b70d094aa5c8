"""What an instant's file holds: JSON for the commits of layout 1, and otherwise one Avro record."""

import io
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from lochan.tables.hudi.errors import decoding
from lochan.tables.hudi.timeline import Instant, Timeline

Int = Annotated[int, Meta(le=2**31 - 1)]  # a plain `int` is Avro's long

_NAMESPACE = "org.apache.hudi.avro.model"
# Hudi's upgrade reads the archive in the writer's schema, and casts its text to Java's String.
_AS_JAVA_STRING = {"avro.java.string": "String"}


class Record(Struct, frozen=True, rename="camel"):
    """Hudi's Avro record of the same name, after `Hoodie`.

    Hudi matches fields by name, and gives those that are left out their defaults.
    """


R = TypeVar("R", bound=Record)


def read_record(timeline: Timeline, instant: Instant, kind: type[R]) -> R:
    with decoding(timeline.storage, timeline.path(instant)) as data:
        return decode(data, kind)


def read_plan(timeline: Timeline, requested: Instant, kind: type[R]) -> R | None:
    """None for an empty file: a plain write has no plan, and a writer may die before its own."""
    with decoding(timeline.storage, timeline.path(requested)) as data:
        return decode(data, kind) if data else None


def decode(data: bytes, kind: type[R]) -> R:
    if not data.startswith(b"Obj\x01"):
        return msgspec.json.decode(data, type=kind)
    import fastavro

    return msgspec.convert(next(fastavro.reader(io.BytesIO(data))), kind)


def serialize(record: Record) -> bytes:
    import fastavro

    buffer = io.BytesIO()
    fastavro.writer(buffer, parsed_schema(type(record)), [msgspec.to_builtins(record)])
    return buffer.getvalue()


@cache
def parsed_schema(kind: type[Record]) -> Any:
    import fastavro

    return fastavro.parse_schema(schema(kind))


def schema(kind: type[Record]) -> Any:
    """In it, every field may be null, and nothing else may."""
    return _avro_type(inspect.type_info(kind), set())


def _avro_type(kind: inspect.Type, defined: set[str]) -> Any:
    match kind:
        case inspect.UnionType(types):
            return _avro_type(types[0], defined)
        case inspect.ListType(item):
            return {"type": "array", "items": _avro_type(item, defined)}
        case inspect.DictType(_, value):
            return {"type": "map", "values": _avro_type(value, defined), **_AS_JAVA_STRING}
        case inspect.StrType():
            return {"type": "string", **_AS_JAVA_STRING}
        case inspect.IntType(le=highest):
            return "int" if highest else "long"
        case inspect.FloatType():
            return "double"
        case inspect.BoolType():
            return "boolean"
    assert isinstance(kind, inspect.StructType)
    name = f"Hoodie{kind.cls.__name__}"
    if name in defined:
        return name
    defined.add(name)
    fields = [
        {"name": one.encode_name, "type": ["null", _avro_type(one.type, defined)], "default": None}
        for one in kind.fields
    ]
    return {"type": "record", "name": name, "namespace": _NAMESPACE, "fields": fields}
