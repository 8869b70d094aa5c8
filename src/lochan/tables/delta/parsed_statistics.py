"""A checkpoint's `stats_parsed`: the statistics as a struct, to and from their JSON."""

from collections.abc import Callable, Sequence

import msgspec

from lochan.core import types as t
from lochan.plan import build, dialect
from lochan.plan.typed import Expression
from lochan.tables.delta.file_actions import struct
from lochan.tables.delta.schemas import TableSchema
from lochan.tables.delta.statistics import BOUNDED


def data_type(schema: TableSchema, from_doubles: bool = False) -> t.StructType:
    """With `from_doubles`, without the decimals that a JSON reader would round."""

    def bound(leaf: t.DataType) -> t.DataType | None:
        rounded = from_doubles and isinstance(leaf, t.DecimalType) and leaf.precision > 15
        return leaf if isinstance(leaf, BOUNDED) and not rounded else None

    pairs = zip(schema.logical.fields, schema.physical.fields, strict=True)
    stored = [physical for logical, physical in pairs if schema.is_stored(logical)]
    bounds, counts = _mapped(stored, bound), _mapped(stored, lambda leaf: t.LONG)
    members = {"numRecords": t.LONG, "minValues": bounds, "maxValues": bounds}
    members |= {"nullCount": counts, "tightBounds": t.BOOLEAN}
    return struct(**{name: member for name, member in members.items() if member is not None})


def to_json(stats: Expression) -> Expression:
    return build.native(t.STRING, _text("$0", stats.type), stats)


def _mapped(
    fields: Sequence[t.StructField], leaf: Callable[[t.DataType], t.DataType | None]
) -> t.DataType | None:
    types = {
        f.name: _mapped(f.type.fields, leaf) if isinstance(f.type, t.StructType) else leaf(f.type)
        for f in fields
    }
    kept = {name: mapped for name, mapped in types.items() if mapped is not None}
    return struct(**kept) if kept else None


def _text(sql: str, data_type: t.DataType) -> str:
    """Spelled by hand: DuckDB's `to_json` rounds decimals, and its times are not ISO 8601."""
    match data_type:
        case t.StructType(fields):
            members = ", ".join(
                f"{dialect.string(msgspec.json.encode(field.name).decode() + ':')}"
                f" || {_text(dialect.struct_field(sql, data_type, index), field.type)}"
                for index, field in enumerate(fields)
            )
            return f"('{{' || nullif(concat_ws(',', {members}), '') || '}}')"
        case t.StringType():
            return f"CASE WHEN {sql} IS NOT NULL THEN to_json({sql})::VARCHAR END"
        case t.FloatType() | t.DoubleType():
            return f"CASE WHEN isfinite({sql}) THEN {sql}::VARCHAR END"
        case t.DecimalType():  # DuckDB may leave out the zero before the point
            return f"regexp_replace({sql}::VARCHAR, '^(-?)[.]', '\\10.')"
        case t.DateType() | t.TimestampType() | t.TimestampNTZType():
            time = "" if data_type == t.DATE else "T%H:%M:%S.%g"
            pattern = f'"%Y-%m-%d{time}{"Z" if data_type == t.TIMESTAMP else ""}"'
            return f"CASE WHEN year({sql}) BETWEEN 1 AND 9999 THEN strftime({sql}, '{pattern}') END"
    return f"{sql}::VARCHAR"
