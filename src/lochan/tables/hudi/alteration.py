"""The changes to a table's schema and properties that Hudi allows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.plan import table_commands as a
from lochan.plan.expressions import Name
from lochan.tables.evolution import cannot_merge, field_at, merge_schemas, parts, promoted
from lochan.tables.hudi import write_config as wc
from lochan.tables.hudi.reader import Reader
from lochan.tables.hudi.refusals import DROP_MISSING
from lochan.tables.hudi.schema import META_COLUMNS
from lochan.tables.hudi.transaction import HudiTransaction
from lochan.tables.hudi.write_options import MISSING_AS_NULL
from lochan.tables.table import Definition, Operation

if TYPE_CHECKING:
    from lochan.tables.hudi.table import HudiSnapshot


def definition(snapshot: Reader) -> Definition:
    """As in Spark, the properties that a statement gave are the catalog's to keep."""
    properties = snapshot.config.values | snapshot.table.options
    schema, partitions = snapshot.data_schema, snapshot.partition_columns
    return Definition(schema, partitions, properties, properties.get("comment"))


def alter(snapshot: "HudiSnapshot", alterations: Sequence[a.Alteration], new: Definition) -> None:
    for alteration in alterations:
        _check(snapshot, alteration)
    if new.schema == snapshot.data_schema:
        return
    if all(_keeps_names(snapshot.data_schema, new.schema, one) for one in alterations):
        schema, renamed = _before_partitions(snapshot, new.schema), None
    else:
        from lochan.tables.hudi import column_changes

        schema, renamed = column_changes.checked(snapshot, alterations, new.schema)
    operation = Operation("update", schema=schema)
    with HudiTransaction(snapshot.table, snapshot, operation) as transaction:
        transaction.alter_schema(renamed)
        transaction.commit()


def schema_after_save(snapshot: "HudiSnapshot", data: t.StructType) -> t.StructType:
    config, stored, options = snapshot.config, snapshot.data_schema, snapshot.table.hudi_options
    operation = wc.operation_name(config, options, "save")
    if operation in wc.DELETES:
        needed = config.record_key_fields if operation == "delete" else ()
        write = wc.write_config(config, snapshot.avro_schema, options, Operation("save"))
        if not write.index.is_global if needed else write.partitions_to_delete is None:
            needed += config.partition_fields
        _refuse_missing([(n,) for n in needed if not data.find(n.partition(".")[0])], "")
        # Nothing but the keys is stored, so the schema only has to take the rows.
        extra = (field for field in data.fields if stored.find(field.name) is None)
        loose = t.as_nullable(t.StructType((*stored.fields, *extra)))
        assert isinstance(loose, t.StructType)
        return loose
    if not any(map(options.boolean, MISSING_AS_NULL)):
        missing = _missing(stored, data, ())
        if missing and options.boolean(DROP_MISSING):
            raise Unsupported(
                f"dropping {quoted(*missing[0])} from a Hudi table by writing data that lacks it",
                "Use ALTER TABLE DROP COLUMN.",
            )
        _refuse_missing(missing, f" Or set {MISSING_AS_NULL[0]}=true.")
    fixed = (*config.record_key_fields, *config.partition_fields, *config.ordering_fields)

    def rule(ours: t.DataType, theirs: t.DataType, path: Name) -> t.DataType:
        wider = promoted(ours, theirs, path)
        # Keys and paths would be spelled, or rows ordered, in another way.
        changes_text = ".".join(path) in fixed and not isinstance(wider, t.IntegralType)
        # Hudi 0.x cannot merge a file that has the narrower decimal.
        is_too_new = isinstance(wider, t.DecimalType) and config.version < 8
        if wider != ours and (changes_text or is_too_new):
            raise cannot_merge("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", ours, theirs, path)
        return wider

    return _before_partitions(snapshot, merge_schemas(stored, data, rule))


def _check(snapshot: "HudiSnapshot", alteration: a.Alteration) -> None:
    match alteration:
        case a.AddColumn(field=t.StructField(name)) | a.RenameColumn(new_name=name) if (
            name.lower() in META_COLUMNS
        ):
            message = f"{quoted(name)} is one of Hudi's own columns."
            raise AnalysisError("COLUMN_ALREADY_EXISTS", message)
        case a.AddColumn(field=t.StructField(nullable=False)) | a.AddColumn(default=str()):
            raise Unsupported("adding a NOT NULL column, or one with a DEFAULT, to a Hudi table")
        case a.AddColumn() | a.AlterColumn(default=None) | a.RenameColumn() | a.DropColumn():
            pass
        case a.SetComment() | a.UnsetProperties():
            pass
        case a.SetProperties(properties):
            options = snapshot.table.options | properties
            wc.write_config(snapshot.config, snapshot.avro_schema, options, Operation("insert"))
        case _:
            raise Unsupported("this ALTER TABLE on a Hudi table")


def _keeps_names(old: t.StructType, new: t.StructType, alteration: a.Alteration) -> bool:
    """Whether old files can still be read by name, with no need for schema on read."""
    match alteration:
        case a.AddColumn(parent=(), position=None):
            return True
        case a.AlterColumn(column, position=None):
            before, after = field_at(old, column), field_at(new, column)
            return before is not None and after is not None and before.type == after.type
    return False


def _before_partitions(snapshot: Reader, schema: t.StructType) -> t.StructType:
    """New columns go ahead of partition columns that come last, as INSERT INTO expects them."""
    width = last = len(snapshot.data_schema.fields)
    while last and schema.fields[last - 1].name in snapshot.partition_columns:
        last -= 1
    return t.StructType((*schema.fields[:last], *schema.fields[width:], *schema.fields[last:width]))


def _missing(stored: t.DataType, given: t.DataType, path: Name) -> list[Name]:
    names: list[Name] = []
    for field in parts(stored) if type(stored) is type(given) else ():
        found, inner = t.StructType(tuple(parts(given))).find(field.name), (*path, field.name)
        names += [inner] if found is None else _missing(field.type, found.type, inner)
    return names


def _refuse_missing(names: list[Name], advice: str) -> None:
    if names:
        listed = ", ".join(quoted(*name) for name in names)
        message = f"The data lacks {listed}, which the table has. Add each of them.{advice}"
        raise AnalysisError("HUDI_MISSING_SCHEMA_FIELD", message)
