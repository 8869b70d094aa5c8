"""SHOW TABLE EXTENDED."""

from collections.abc import Iterator

from lochan.commands import describe
from lochan.commands.dispatch import Output, columns, runs
from lochan.commands.show import list_tables
from lochan.core import types as t
from lochan.core.errors import quoted
from lochan.core.json_types import to_json
from lochan.plan.catalog_commands import ShowTables, ShowTablesExtended
from lochan.plan.expressions import Name
from lochan.planning.statement import Statement

_COLUMNS = columns(
    namespace=t.STRING, tableName=t.STRING, isTemporary=t.BOOLEAN, information=t.STRING
)


@runs(ShowTablesExtended, _COLUMNS)
def show_extended(statement: Statement, command: ShowTablesExtended) -> Output:
    listed = list_tables(statement, ShowTables(command.database, command.pattern))
    return [(*row, _information(statement, row[:2] if row[0] else row[1:2])) for row in listed]


def _information(statement: Statement, name: Name) -> str:
    entry, definition = describe.find(statement, name)
    facts = {"Table": name[-1], "Type": "VIEW"}
    if entry is not None:
        facts = describe.stored_details(statement, entry, definition)
    facts["Partition Columns"] = f"[{', '.join(map(quoted, definition.partition_columns))}]"
    lines = [f"{key}: {value}" for key, value in facts.items() if value not in ("", "[]")]
    return "\n".join([*lines, "Schema: root", *_tree(definition.schema, " |"), "", ""])


def _tree(data_type: t.DataType, prefix: str) -> Iterator[str]:
    parts: list[tuple[str, t.DataType, str, bool | None]] = []
    if isinstance(data_type, t.StructType):
        parts = [(field.name, field.type, "nullable", field.nullable) for field in data_type.fields]
    elif isinstance(data_type, t.ArrayType):
        parts = [("element", data_type.element, "containsNull", data_type.contains_null)]
    elif isinstance(data_type, t.MapType):
        value = "value", data_type.value, "valueContainsNull", data_type.value_contains_null
        parts = [("key", data_type.key, "", None), value]
    for name, inner, label, flag in parts:
        written = to_json(inner)
        note = "" if flag is None else f" ({label} = {str(flag).lower()})"
        yield f"{prefix}-- {name}: {written if isinstance(written, str) else written['type']}{note}"
        yield from _tree(inner, f"{prefix}    |")
