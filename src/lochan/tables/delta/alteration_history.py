"""How Delta's history shows an ALTER TABLE."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.json_types import to_json
from lochan.plan import table_commands as a
from lochan.tables.evolution import field_at
from lochan.tables.table import Definition


def history_entry(
    alterations: Sequence[a.Alteration], old: Definition, new: Definition
) -> tuple[str, dict[str, object]]:
    """The operation's name and parameters. One statement's alterations are of one kind."""
    match alterations[0]:
        case a.AddColumn():
            added = [one for one in alterations if isinstance(one, a.AddColumn)]
            return "ADD COLUMNS", {"columns": [_column(one.parent, one.field) for one in added]}
        case a.DropColumn():
            dropped = [one.column for one in alterations if isinstance(one, a.DropColumn)]
            return "DROP COLUMNS", {"columns": list(map(".".join, dropped))}
        case a.RenameColumn(column, name):
            after = ".".join((*column[:-1], name))
            return "RENAME COLUMN", {"oldColumnPath": ".".join(column), "newColumnPath": after}
        case a.AlterColumn(column) | a.SyncIdentity(column):
            field = field_at(new.schema, column)
            assert field
            return "CHANGE COLUMN", _column(column[:-1], field)
        case a.ReplaceColumns():
            return "REPLACE COLUMNS", {"columns": to_json(new.schema)["fields"]}
        case a.SetProperties(properties):
            return "SET TBLPROPERTIES", {"properties": dict(properties)}
        case a.SetComment(comment):
            return "SET TBLPROPERTIES", {"properties": {"comment": comment or ""}}
        case a.UnsetProperties(keys):
            return "UNSET TBLPROPERTIES", {"properties": keys, "ifExists": True}
        case a.AddConstraint(name, condition):
            return "ADD CONSTRAINT", {"name": name, "expr": condition}
        case a.DropConstraint(name):
            was = old.properties.get(f"delta.constraints.{name}")
            expression = {"expr": was} if was else {}
            return "DROP CONSTRAINT", {"name": name, **expression, "existed": was is not None}
        case a.DropFeature(name, truncates):
            return "DROP FEATURE", {"featureName": name, "truncateHistory": truncates}
    before, after = (",".join(map(".".join, one.cluster_by)) for one in (old, new))
    return "CLUSTER BY", {"oldClusteringColumns": before, "newClusteringColumns": after}


def _column(parent: Sequence[str], field: t.StructField) -> dict[str, object]:
    [written] = to_json(t.StructType((field,)))["fields"]
    return {"column": written | {"name": ".".join((*parent, field.name))}}
