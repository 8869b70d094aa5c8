"""A table's schema, which Hudi keeps in Avro's terms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.tables.hudi.errors import damaged

COMMIT_TIME = "_hoodie_commit_time"
COMMIT_SEQNO = "_hoodie_commit_seqno"
RECORD_KEY = "_hoodie_record_key"
PARTITION_PATH = "_hoodie_partition_path"
FILE_NAME = "_hoodie_file_name"
META_COLUMNS = (COMMIT_TIME, COMMIT_SEQNO, RECORD_KEY, PARTITION_PATH, FILE_NAME)
META_FIELDS = tuple(t.StructField(name, t.STRING) for name in META_COLUMNS)

_PRIMITIVES: dict[str, t.DataType] = {
    "boolean": t.BOOLEAN,
    "int": t.INT,
    "long": t.LONG,
    "float": t.FLOAT,
    "double": t.DOUBLE,
    "string": t.STRING,
    "bytes": t.BINARY,
}
_LOGICAL: dict[str, t.DataType] = {
    "date": t.DATE,
    "timestamp-micros": t.TIMESTAMP,
    "local-timestamp-micros": t.TIMESTAMP_NTZ,
}
# Only writers other than Spark make these.
_FOREIGN: dict[str, t.DataType] = {
    "timestamp-millis": t.TIMESTAMP,
    "local-timestamp-millis": t.TIMESTAMP_NTZ,
    "enum": t.STRING,
    "fixed": t.BINARY,
}
_AVRO: dict[t.DataType, Any] = {
    **{spark: name for name, spark in _PRIMITIVES.items()},
    **{
        spark: {"type": "int" if spark == t.DATE else "long", "logicalType": name}
        for name, spark in _LOGICAL.items()
    },
    t.BYTE: "int",
    t.SHORT: "int",
}
_NAME = re.compile(r"[^\W\d]\w*")


@lru_cache(maxsize=64)
def from_avro(text: str, source: str = "it") -> t.StructType:
    """The data columns: any meta columns are left out."""
    try:
        record, _ = _spark_type(msgspec.json.decode(text), {}, "")
        if not isinstance(record, t.StructType):
            raise TypeError("it is no record")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(f"The Avro schema in {source}", error) from None
    return t.StructType(tuple(field for field in record.fields if field.name not in META_COLUMNS))


def to_avro(schema: t.StructType, table_name: str) -> str:
    name = re.sub(r"^(?=\d)|[^A-Za-z0-9_]", "_", table_name)
    return msgspec.json.encode(_avro_type(schema, f"{name}_record", f"hoodie.{name}")).decode()


@lru_cache(maxsize=64)
def foreign_types(text: str) -> tuple[str, ...]:
    """The Avro types whose Parquet form is not that of the Spark type which they read as."""

    def search(node: Any) -> Iterator[str]:
        if isinstance(node, dict):
            kind = str(node.get("logicalType") or node.get("type"))
            if kind == "decimal" and node.get("size") != _decimal_size(node["precision"]):
                yield f"decimal held in {node.get('size', 'any number of')} bytes"
            elif kind in _FOREIGN or ("logicalType" in node and kind not in (*_LOGICAL, "decimal")):
                yield kind
            node = [node.get(part) for part in ("type", "fields", "items", "values")]
        if isinstance(node, list):
            for item in node:
                yield from search(item)

    return tuple(search(msgspec.json.decode(text)))


def _spark_type(node: Any, named: dict[str, t.DataType], space: str) -> tuple[t.DataType, bool]:
    """The type, and whether it may be NULL. `named` gathers the types that others may refer to."""
    if isinstance(node, list):
        branches = [branch for branch in node if branch != "null"]
        if len(branches) != 1:
            raise Unsupported("an Avro union of several types in a Hudi table")
        return _spark_type(branches[0], named, space)[0], len(node) > 1
    if isinstance(node, str):
        found = _PRIMITIVES.get(node) or named.get(f"{space}.{node}") or named.get(node)
        if found is None:
            raise Unsupported(f"the Avro type {node} in a Hudi table")
        return found, False

    kind, logical = node["type"], node.get("logicalType")
    name = node.get("name", "")
    full_name = name if "." in name else f"{node.get('namespace', space)}.{name}"
    result: t.DataType
    if logical == "decimal":
        sizes = msgspec.convert((node["precision"], node.get("scale", 0)), tuple[int, int])
        result = t.DecimalType(*sizes)
    elif logical in ("variant", "blob", "vector"):
        raise Unsupported(f"the type {logical} in a Hudi table")
    elif kind == "record":
        inner = full_name.rpartition(".")[0]
        result = t.StructType(tuple(_spark_field(field, named, inner) for field in node["fields"]))
    elif kind == "array":
        result = t.ArrayType(*_spark_type(node["items"], named, space))
    elif kind == "map":
        result = t.MapType(t.STRING, *_spark_type(node["values"], named, space))
    else:
        known = _LOGICAL.get(logical) or _FOREIGN.get(logical) or _FOREIGN.get(kind)
        result = known or _spark_type(kind, named, space)[0]
    if name:
        named[full_name] = result
    return result, False


def _spark_field(field: dict[str, Any], named: dict[str, t.DataType], space: str) -> t.StructField:
    name = msgspec.convert(field["name"], str)
    result = t.StructField(name, *_spark_type(field["type"], named, space))
    return result.with_metadata({"comment": field["doc"]}) if field.get("doc") else result


def _avro_type(data_type: t.DataType, name: str, space: str, nullable: bool = False) -> Any:
    """Named as Spark's converter names them, since Hudi compares schemas by these names."""
    if nullable:
        return ["null", _avro_type(data_type, name, space)]
    match data_type:
        case t.DecimalType(precision, scale):
            return {
                "type": "fixed",
                "name": "fixed",
                "namespace": f"{space}.{name}",
                "size": _decimal_size(precision),
                "logicalType": "decimal",
                "precision": precision,
                "scale": scale,
            }
        case t.ArrayType(element, contains_null):
            return {"type": "array", "items": _avro_type(element, name, space, contains_null)}
        case t.MapType(t.StringType(), value, contains_null):
            return {"type": "map", "values": _avro_type(value, name, space, contains_null)}
        case t.StructType(fields) if fields:
            members = [_avro_field(field, f"{space}.{name}") for field in fields]
            return {"type": "record", "name": name, "namespace": space, "fields": members}
    if data_type not in _AVRO:
        message = f"Hudi cannot store {quoted(name)}, which has the type {data_type.sql}."
        raise AnalysisError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", message)
    return _AVRO[data_type]


def _avro_field(field: t.StructField, space: str) -> dict[str, Any]:
    if not _NAME.fullmatch(field.name):
        raise AnalysisError(
            "INVALID_COLUMN_NAME_AS_PATH",
            f"Hudi cannot store a column named {quoted(field.name)}:"
            " a name has letters, digits and underscores, and no digit comes first.",
        )
    entry = {"name": field.name, "type": _avro_type(field.type, field.name, space, field.nullable)}
    if "comment" in field.metadata:
        entry["doc"] = field.metadata["comment"]
    return entry | {"default": None} if field.nullable else entry


def _decimal_size(precision: int) -> int:
    """The fewest bytes that hold every value, with its sign."""
    return (int(10**precision).bit_length() + 8) // 8
