"""How a table's schema changes: by merging a write's into it, or by editing one struct."""

from collections.abc import Callable

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.plan.expressions import Name

# The type of a field after a write, from its type now, the data's, and its path.
TypeRule = Callable[[t.DataType, t.DataType, Name], t.DataType]
Fields = list[t.StructField]

_TABLE_MARKS = ("delta.", "parquet.field.", "CURRENT_DEFAULT", "EXISTS_DEFAULT")
_PROMOTIONS: list[t.DataType] = [t.BYTE, t.SHORT, t.INT, t.LONG, t.FLOAT, t.DOUBLE, t.STRING]


def query_schema(schema: t.StructType) -> t.StructType:
    """A query's columns as a table gets them: nullable, and without their old table's marks."""

    def fresh(field: t.StructField) -> t.StructField:
        kept = {k: v for k, v in field.metadata.items() if not k.startswith(_TABLE_MARKS)}
        return t.StructField(field.name, t.as_nullable(field.type), True, t.Metadata(kept))

    return t.transform_fields(schema, fresh)


def merge_schemas(table: t.StructType, data: t.StructType, rule: TypeRule) -> t.StructType:
    """Fields match by name, at any depth. New ones come last in their struct."""

    def merge(ours: t.DataType, theirs: t.DataType, path: Name) -> t.DataType:
        if ours == t.NULL:
            return theirs
        if theirs == t.NULL:
            return ours
        if isinstance(ours, t.StructType) and isinstance(theirs, t.StructType):
            return structs(ours, theirs, path)
        if isinstance(ours, t.ArrayType) and isinstance(theirs, t.ArrayType):
            return replace(ours, element=merge(ours.element, theirs.element, (*path, "element")))
        if isinstance(ours, t.MapType) and isinstance(theirs, t.MapType):
            key = merge(ours.key, theirs.key, (*path, "key"))
            return replace(ours, key=key, value=merge(ours.value, theirs.value, (*path, "value")))
        return ours if ours == theirs else rule(ours, theirs, path)

    def structs(ours: t.StructType, theirs: t.StructType, path: Name) -> t.StructType:
        new = {field.name.lower(): field for field in theirs.fields}
        fields = []
        for field in ours.fields:
            given = new.pop(field.name.lower(), None)
            if given is not None:
                field = replace(field, type=merge(field.type, given.type, (*path, field.name)))
            fields.append(field)
        return t.StructType((*fields, *new.values()))

    return structs(table, query_schema(data), ())


def promoted(ours: t.DataType, theirs: t.DataType, path: Name) -> t.DataType:
    """A `TypeRule` after Avro's promotions, with any number also promoted to a string."""
    if ours in _PROMOTIONS and theirs in _PROMOTIONS:
        return max(ours, theirs, key=_PROMOTIONS.index)
    if {ours, theirs} == {t.STRING, t.BINARY}:
        return ours
    if isinstance(ours, t.DecimalType) and isinstance(theirs, t.DecimalType):
        if holds(ours, theirs):
            return ours
        if holds(theirs, ours):
            return theirs
    raise cannot_merge("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", ours, theirs, path)


def holds(wide: t.DecimalType, narrow: t.DecimalType) -> bool:
    return 0 <= wide.scale - narrow.scale <= wide.precision - narrow.precision


def cannot_merge(kind: str, ours: t.DataType, theirs: t.DataType, path: Name) -> AnalysisError:
    message = f"{quoted(*path)} is {ours.sql} in the table, and {theirs.sql} in the data."
    return AnalysisError(kind, message)


def parts(data_type: t.DataType) -> Fields:
    """What is inside a type, under the names by which ALTER TABLE reaches it."""
    match data_type:
        case t.StructType(fields):
            return list(fields)
        case t.ArrayType(element, nullable):
            return [t.StructField("element", element, nullable)]
        case t.MapType(key, value, nullable):
            return [t.StructField("key", key, False), t.StructField("value", value, nullable)]
    return []


def with_parts(data_type: t.DataType, fields: Fields) -> t.DataType:
    match data_type:
        case t.ArrayType():
            return t.ArrayType(fields[0].type, fields[0].nullable)
        case t.MapType():
            return t.MapType(fields[0].type, fields[1].type, fields[1].nullable)
    return t.StructType(tuple(fields))


def field_at(schema: t.StructType, path: Name) -> t.StructField | None:
    found: t.StructField | None = t.StructField("", schema)
    for name in path:
        found = found and t.StructType(tuple(parts(found.type))).find(name)
    return found


def position_of(fields: Fields, name: str) -> int:
    names = [field.name.lower() for field in fields]
    if name.lower() not in names:
        message = f"There is no column {quoted(name)}.{suggestion(name, names)}"
        raise AnalysisError("UNRESOLVED_COLUMN.WITH_SUGGESTION", message)
    return names.index(name.lower())


def edit(schema: t.StructType, parent: Name, change: Callable[[Fields], object]) -> t.StructType:
    """`change` alters, in place, the list of what is inside the field at `parent`."""

    def visit(data_type: t.DataType, path: Name) -> t.DataType:
        fields = parts(data_type)
        if path:
            index = position_of(fields, path[0])
            fields[index] = replace(fields[index], type=visit(fields[index].type, path[1:]))
        else:
            change(fields)
        return with_parts(data_type, fields)

    edited = visit(schema, parent)
    assert isinstance(edited, t.StructType)
    return edited


def edit_field(
    schema: t.StructType, path: Name, change: Callable[[t.StructField], t.StructField]
) -> t.StructType:
    def swap(fields: Fields) -> None:
        index = position_of(fields, path[-1])
        fields[index] = change(fields[index])

    return edit(schema, path[:-1], swap)
