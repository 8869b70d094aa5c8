"""ALTER TABLE, ALTER VIEW, ALTER DATABASE and COMMENT ON."""

from collections.abc import Callable
from typing import TypeVar

from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.core.types import StructType
from lochan.plan import catalog_commands as k
from lochan.plan import table_commands as a
from lochan.plan.commands import Command
from lochan.plan.expressions import Name
from lochan.sql import create_table, ddl, expressions, properties, types
from lochan.sql.cursor import Cursor
from lochan.sql.lexer import END

T = TypeVar("T")
Alterations = tuple[a.Alteration, ...]


def alter(c: Cursor) -> Command:
    kind = c.expect_any("TABLE", "VIEW", *ddl.DATABASE)
    name = c.name()
    if kind == "VIEW":
        return _view(c, name)
    if kind != "TABLE":
        return _database(c, name)
    if c.accept("RENAME", "TO"):
        return a.RenameTable(name, c.name())
    if c.accept("RECOVER", "PARTITIONS"):
        return k.RepairTable(name)
    if c.key == "PARTITION":
        raise Unsupported("ALTER TABLE … PARTITION")
    return a.AlterTable(name, _RULES[c.expect_any(*_RULES)](c))


def comment_on(c: Cursor) -> Command:
    c.expect("ON")
    kind = c.expect_any("TABLE", *ddl.DATABASE)
    name = c.name()
    c.expect("IS")
    comment = None if c.accept("NULL") else c.string()
    if kind == "TABLE":
        return a.AlterTable(name, (a.SetComment(comment),))
    return k.AlterDatabase(name, comment=comment or "")


def _database(c: Cursor, name: Name) -> Command:
    if c.accept("SET", "LOCATION"):
        return k.AlterDatabase(name, location=c.string())
    verb = c.expect_any("SET", "UNSET")
    c.expect_any("DBPROPERTIES", "PROPERTIES")
    if verb == "SET":
        return k.AlterDatabase(name, properties.key_values(c))
    return k.AlterDatabase(name, unset=c.bracketed(properties.key))


def _view(c: Cursor, name: Name) -> Command:
    if c.accept("RENAME", "TO"):
        return k.RenameView(name, c.name())
    if c.accept("SET", "TBLPROPERTIES"):
        return k.AlterViewProperties(name, properties.table_properties(c))
    if c.accept("UNSET"):
        (unset,) = _unset(c)
        return k.AlterViewProperties(name, Options(), unset.keys)
    if c.at("WITH", "SCHEMA"):
        c.skip()
        ddl.schema_binding(c)
    c.accept("AS")
    return k.AlterViewQuery(name, *ddl.view_query(c, stored=True))


def _list(c: Cursor, rule: Callable[[Cursor], T]) -> tuple[T, ...]:
    return c.bracketed(rule) if c.key == "(" else c.separated(rule)


def _add(c: Cursor) -> Alterations:
    if c.accept_any("COLUMN", "COLUMNS"):
        return _list(c, _added_column)
    name = c.identifier() if c.accept("CONSTRAINT") else None
    if c.key in ("PRIMARY", "FOREIGN", "UNIQUE"):
        raise Unsupported("PRIMARY KEY, FOREIGN KEY and UNIQUE constraints")
    if name is not None:
        c.expect("CHECK")
        condition = c.enclosed(expressions.stored_text)
        c.accept("ENFORCED")
        return (a.AddConstraint(name, condition),)
    if c.key == "CHECK":
        raise Unsupported("a CHECK without a name", "Write ADD CONSTRAINT name CHECK (…).")
    may_exist = create_table.if_not_exists(c)
    added: list[a.Alteration] = []
    while not added or c.key == "PARTITION":
        partition = _partition(c)
        location = c.string() if c.accept("LOCATION") else None
        added.append(a.AddPartition(partition, location, may_exist))
    return tuple(added)


def _added_column(c: Cursor) -> a.AddColumn:
    column = create_table.column(c, altering=True)
    default = column.rule.default if column.rule else None
    return a.AddColumn(column.parent, column.field, column.position, default)


def _partition(c: Cursor) -> k.PartitionSpec:
    if not c.at("PARTITION", "("):
        raise c.unexpected()
    return properties.partition_values(c)


def _drop(c: Cursor) -> Alterations:
    if c.accept_any("COLUMN", "COLUMNS"):
        if_exists = ddl.if_exists(c)
        return tuple(a.DropColumn(name, if_exists) for name in _list(c, Cursor.name))
    if c.accept("CONSTRAINT"):
        if_exists = ddl.if_exists(c)
        constraint = c.identifier()
        c.accept_any("RESTRICT", "CASCADE")
        return (a.DropConstraint(constraint, if_exists),)
    if c.accept("FEATURE"):
        feature = properties.key(c)
        return (a.DropFeature(feature, c.accept("TRUNCATE", "HISTORY")),)
    if_exists = ddl.if_exists(c)
    partitions = c.separated(_partition)
    purge = c.accept("PURGE")
    return tuple(a.DropPartition(partition, if_exists, purge) for partition in partitions)


def _rename(c: Cursor) -> Alterations:
    c.expect("COLUMN")
    column = c.name()
    c.expect("TO")
    return (a.RenameColumn(column, c.identifier()),)


def _alter_columns(c: Cursor) -> Alterations:
    c.accept("COLUMN")
    return c.separated(_alter_column)


def _alter_column(c: Cursor) -> a.Alteration:
    name = c.name()
    if c.accept("TYPE"):
        return a.AlterColumn(name, type=types.data_type(c))
    if c.accept("COMMENT"):
        return a.AlterColumn(name, comment=c.string())
    if position := create_table.position(c):
        return a.AlterColumn(name, position=position)
    if c.accept("SYNC", "IDENTITY"):
        return a.SyncIdentity(name)
    is_set = c.expect_any("SET", "DROP") == "SET"
    if c.accept("NOT", "NULL"):
        return a.AlterColumn(name, nullable=not is_set)
    c.expect("DEFAULT")
    if is_set:
        return a.AlterColumn(name, default=expressions.stored_text(c))
    return a.AlterColumn(name, drop_default=True)


def _change(c: Cursor) -> Alterations:
    """Takes ALTER COLUMN's actions, or Hive's `old new type`."""
    c.accept("COLUMN")
    ahead = 1
    while c.peek(ahead) == "." and c.peek(ahead + 1) != END:
        ahead += 2
    is_action = c.peek(ahead) in ("TYPE", "COMMENT", "FIRST", "AFTER", "SYNC", "SET", "DROP")
    # A column may itself be called `type` or `comment`.
    if is_action and c.peek(ahead) != c.peek(ahead - 1):
        return c.separated(_alter_column)
    name = c.name()
    start, field = c.index, types.field(c)
    if field.name.lower() != name[-1].lower() or not field.nullable:
        message = "CHANGE COLUMN cannot rename or add NOT NULL. Use RENAME COLUMN or ALTER COLUMN."
        raise c.invalid(message, start)
    comment = field.metadata.get("comment")
    return (a.AlterColumn(name, field.type, None, comment, create_table.position(c)),)


def _replace(c: Cursor) -> Alterations:
    c.expect("COLUMNS")
    start, fields = c.index, c.bracketed(types.field)
    if not all(field.nullable for field in fields):
        raise c.invalid("REPLACE COLUMNS cannot have NOT NULL.", start)
    return (a.ReplaceColumns(StructType(fields)),)


def _set(c: Cursor) -> Alterations:
    if c.key in ("SERDE", "SERDEPROPERTIES", "FILEFORMAT"):
        raise Unsupported(f"ALTER TABLE … SET {c.key}")
    if c.expect_any("TBLPROPERTIES", "LOCATION") == "LOCATION":
        return (a.SetLocation(c.string()),)
    return (a.SetProperties(properties.table_properties(c)),)


def _unset(c: Cursor) -> tuple[a.UnsetProperties]:
    c.expect("TBLPROPERTIES")
    ddl.if_exists(c)  # Spark 4 passes over a missing key either way
    return (a.UnsetProperties(c.bracketed(properties.key)),)


def _cluster(c: Cursor) -> Alterations:
    return (a.ClusterBy(() if c.accept("BY", "NONE") else create_table.clustering(c)),)


def _default_collation(c: Cursor) -> Alterations:
    c.expect("COLLATION")
    raise Unsupported("ALTER TABLE … DEFAULT COLLATION")


_RULES: dict[str, Callable[[Cursor], Alterations]] = {
    "ADD": _add,
    "DROP": _drop,
    "RENAME": _rename,
    "ALTER": _alter_columns,
    "CHANGE": _change,
    "REPLACE": _replace,
    "SET": _set,
    "UNSET": _unset,
    "CLUSTER": _cluster,
    "DEFAULT": _default_collation,
}
