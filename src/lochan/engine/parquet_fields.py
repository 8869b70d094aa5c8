"""What one Parquet file calls a table's fields, and how it holds their variants."""

import re
from collections.abc import Sequence
from functools import lru_cache

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import ExecutionError, Unsupported
from lochan.plan import dialect
from lochan.storage.readable import open_readable

FIELD_ID = "parquet.field.id"
# A variant as two plain fields, which is how Spark 4.0 stores one. The mark keeps it from being
# equal to any struct of a user's.
ENCODED_VARIANT = t.StructType(
    tuple(t.StructField(name, t.BINARY).with_metadata({"\0": 0}) for name in ("value", "metadata"))
)

Fields = tuple[t.StructField, ...]


def may_differ(fields: Fields, by_field_id: bool) -> bool:
    """Whether it takes `fields_in` to read them. Only a field with an id can have been dropped."""
    types = [nested for field in fields for nested in t.nested_types(field.type)]
    repeated = (one for one in types if isinstance(one, t.ArrayType | t.MapType))
    structs = (s for one in repeated for s in t.nested_types(one) if isinstance(s, t.StructType))
    has_ids = any(FIELD_ID in field.metadata for struct in structs for field in struct.fields)
    return bool(fields) and (by_field_id or has_ids or t.VARIANT in types)


def fields_in(path: str, fields: Fields, by_field_id: bool) -> Fields:
    import pyarrow.parquet as pq

    try:
        with open_readable(path) as file:
            schema = pq.read_metadata(file).schema
    except (OSError, pa.ArrowInvalid):  # the scan will report it
        return fields
    # Only the text shows the ids and annotations of groups. Its first line is an address.
    text = str(schema).partition("\n")[2]
    if by_field_id and not re.search(r"field_id=\d", text):
        message = f"The table matches columns by id, and the file {path} has no field ids."
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", message)
    return _resolved(text, schema.to_arrow_schema(), fields, by_field_id)


def decoded_variant(sql: str) -> str:
    value, metadata = (dialect.struct_field(sql, ENCODED_VARIANT, index) for index in (0, 1))
    return f"variant_bytes_to_variant({metadata} || {value})"


def encoded(data_type: t.DataType) -> t.DataType:
    return t.transform_type(data_type, lambda one: ENCODED_VARIANT if one == t.VARIANT else one)


@lru_cache(maxsize=64)
def _resolved(text: str, schema: pa.Schema, fields: Fields, by_field_id: bool) -> Fields:
    fields = _matched(fields, list(schema), by_field_id, repeated=False)
    if re.search(r"\(Variant\(\d+\)\) \{", text):
        return fields
    plain = tuple(replace(field, type=encoded(field.type)) for field in fields)
    if plain != fields and " typed_value" in text:
        raise Unsupported("a shredded VARIANT in a Parquet file that does not mark it as one")
    return plain


def _matched(
    fields: Fields, stored: Sequence[pa.Field], by_field_id: bool, repeated: bool
) -> Fields:
    """A field with no id goes by its name. One whose id is absent gets a name that is, too."""
    ids = {int((field.metadata or {}).get(b"PARQUET:field_id", -1)): field for field in stored}
    names = {field.name.lower(): field for field in stored}

    def named(field: t.StructField) -> t.StructField:
        field_id = field.metadata.get(FIELD_ID) if by_field_id else None
        found = names.get(field.name.lower()) if field_id is None else ids.get(field_id)
        if found is None:
            return field if field_id is None else replace(field, name=f"__absent_{field_id}")
        return replace(field, name=found.name, type=inside(field.type, found.type, repeated))

    def inside(wanted: t.DataType, found: pa.DataType, repeated: bool) -> t.DataType:
        match wanted:
            case t.StructType() if pa.types.is_struct(found):
                return t.StructType(_matched(wanted.fields, list(found), by_field_id, repeated))
            case t.MapType(key, value) if pa.types.is_map(found):
                key, value = inside(key, found.key_type, True), inside(value, found.item_type, True)
                return replace(wanted, key=key, value=value)
            case t.ArrayType(element) if hasattr(found, "value_type"):
                return replace(wanted, element=inside(element, found.value_type, True))
        return wanted

    matched = tuple(map(named, fields))
    # Inside an array or a map, DuckDB must read some field of a struct.
    if repeated and not any(field.name.lower() in names for field in matched):
        matched += (t.StructField(stored[0].name, t.STRING),)
    return matched
