"""What ALTER TABLE's column clauses make of a table's definition."""

from functools import partial

from msgspec.structs import replace

from lochan.commands.alignment import check_distinct
from lochan.commands.defaults import CURRENT_DEFAULT, with_default
from lochan.commands.definition import stored_field
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts.assignment import declared_type
from lochan.plan import table_commands as a
from lochan.plan.expressions import Name
from lochan.planning.statement import Statement
from lochan.tables.evolution import (
    Fields,
    edit,
    edit_field,
    field_at,
    parts,
    position_of,
    with_parts,
)
from lochan.tables.table import Definition


def altered(statement: Statement, definition: Definition, alteration: a.Alteration) -> Definition:
    schema = definition.schema
    match alteration:
        case a.AddColumn():
            return replace(definition, schema=_added(statement, schema, alteration))
        case a.AlterColumn(column, position=position):
            schema = edit_field(schema, column, partial(_changed, statement, alteration))
            if position is not None:
                _require_struct(schema, column[:-1])
                schema = edit(schema, column[:-1], partial(_move, column[-1], position))
            return replace(definition, schema=schema)
        case a.RenameColumn(column, name):
            return _renamed(definition, column, name)
        case a.DropColumn(column, if_exists):
            if if_exists and field_at(schema, column) is None:
                return definition
            _require_struct(schema, column[:-1])
            return replace(definition, schema=edit(schema, column[:-1], partial(_drop, column)))
        case a.ReplaceColumns(new):
            return replace(definition, schema=_replaced(schema, new))
    return definition


def check_layout(old: Definition, new: Definition) -> None:
    """The columns that place a row in a file must stay."""
    for name in new.partition_columns:
        if new.schema.find(name) is None:
            message = f"The partition column {quoted(name)} cannot be dropped."
            raise AnalysisError("DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN", message)
    for path in old.cluster_by if new.cluster_by == old.cluster_by else ():
        if field_at(new.schema, path) is None:
            message = f"The clustering column {quoted(*path)} cannot be dropped."
            raise AnalysisError("DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN", message)


def _require_struct(schema: t.StructType, path: Name) -> None:
    field = field_at(schema, path)
    if field and not isinstance(field.type, t.StructType):
        message = f"{quoted(*path)} is {field.type.sql}, and only a struct has fields."
        raise AnalysisError("INVALID_FIELD_NAME", message)


def _require_unused(schema: t.StructType, path: Name) -> None:
    _require_struct(schema, path[:-1])
    if field_at(schema, path):
        raise AnalysisError("FIELD_ALREADY_EXISTS", f"{quoted(*path)} already exists.")


def _added(statement: Statement, schema: t.StructType, add: a.AddColumn) -> t.StructType:
    _require_unused(schema, (*add.parent, add.field.name))
    field = stored_field(add.field)
    if add.default is not None:
        field = with_default(statement, field, add.default)
    return edit(schema, add.parent, partial(_place, field, add.position))


def _place(field: t.StructField, position: a.ColumnPosition | None, fields: Fields) -> None:
    if position is None or position.after is None:
        fields.insert(len(fields) if position is None else 0, field)
    elif t.StructType(tuple(fields)).find(position.after):
        fields.insert(position_of(fields, position.after) + 1, field)
    else:
        message = f"There is no {quoted(position.after)} to put {quoted(field.name)} after."
        raise AnalysisError("FIELD_NOT_FOUND", message)


def _move(name: str, position: a.ColumnPosition, fields: Fields) -> None:
    _place(fields.pop(position_of(fields, name)), position, fields)


def _drop(column: Name, fields: Fields) -> None:
    del fields[position_of(fields, column[-1])]
    if not fields:
        message = f"{quoted(*column)} cannot be dropped: there is nothing else beside it."
        raise AnalysisError("DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA", message)


def _changed(statement: Statement, change: a.AlterColumn, field: t.StructField) -> t.StructField:
    if change.type is not None:
        field = _retyped(field, change.type)
    if change.nullable is False and field.nullable:
        message = f"Cannot make {quoted(*change.column)} NOT NULL. Add a CHECK constraint instead."
        raise AnalysisError("NULLABLE_COLUMN_OR_FIELD", message)
    if change.nullable and change.column[-1].lower() != "key":
        field = replace(field, nullable=True)
    if change.comment is not None:
        field = field.with_metadata({"comment": change.comment})
    if change.default is not None:
        field = with_default(statement, field, change.default)
    return _without(field, CURRENT_DEFAULT) if change.drop_default else field


def _without(field: t.StructField, key: str) -> t.StructField:
    return replace(
        field, metadata=t.Metadata({k: v for k, v in field.metadata.items() if k != key})
    )


def _retyped(field: t.StructField, wanted: t.DataType) -> t.StructField:
    """Fields inside it keep their nullability and metadata. A limit on length can only loosen."""

    def retype(old: t.DataType, new: t.DataType) -> t.DataType:
        if isinstance(new, t.CharType | t.VarcharType) and new != old:
            is_limited = isinstance(old, t.CharType | t.VarcharType) and old.length <= new.length
            if not is_limited or isinstance(new, t.CharType):
                message = f"Cannot change {quoted(field.name)} from {old.sql} to {new.sql}."
                raise AnalysisError("NOT_SUPPORTED_CHANGE_COLUMN", message)
        if type(old) is not type(new) or not parts(new):
            return new
        known = t.StructType(tuple(parts(old)))
        pairs = ((known.find(part.name), part) for part in parts(new))
        inner = [
            _like(was, part, retype(was.type, part.type)) if was else part for was, part in pairs
        ]
        return with_parts(new, inner)

    declared = retype(declared_type(field), wanted)
    return stored_field(replace(_without(field, t.CHAR_VARCHAR_KEY), type=declared))


def _like(old: t.StructField, new: t.StructField, data_type: t.DataType) -> t.StructField:
    comment = {key: value for key, value in new.metadata.items() if key == "comment"}
    return replace(old, type=data_type).with_metadata(comment)


def _renamed(definition: Definition, column: Name, name: str) -> Definition:
    def follow(path: Name) -> Name:
        is_inside = quoted(*path[: len(column)]).lower() == quoted(*column).lower()
        return (*column[:-1], name, *path[len(column) :]) if is_inside else path

    _require_unused(definition.schema, (*column[:-1], name))
    return replace(
        definition,
        schema=edit_field(definition.schema, column, lambda field: replace(field, name=name)),
        partition_columns=tuple(follow((one,))[0] for one in definition.partition_columns),
        cluster_by=tuple(map(follow, definition.cluster_by)),
    )


def _replaced(old: t.StructType, new: t.StructType) -> t.StructType:
    """A column that keeps its name keeps its values."""
    check_distinct(new.names)
    kept = [(old.find(field.name), field) for field in new.fields]
    if any(was is None for was, _ in kept) and not all(map(new.find, old.names)):
        raise AnalysisError(
            "DELTA_UNSUPPORTED_ALTER_TABLE_REPLACE_COL_OP",
            "REPLACE COLUMNS cannot both drop and add columns, which may be meant as a rename.",
        )
    fields = []
    for was, field in kept:
        retyped = stored_field(field) if was is None else _retyped(was, field.type)
        fields.append(replace(_like(retyped, field, retyped.type), nullable=True))
    return t.StructType(tuple(fields))
