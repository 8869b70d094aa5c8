"""A clustered table's columns, which domain metadata holds under their physical names."""

from collections.abc import Sequence

import msgspec

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan.expressions import Name
from lochan.tables.delta import schemas
from lochan.tables.delta.actions import DomainMetadata, Metadata
from lochan.tables.delta.state import TableState
from lochan.tables.delta.statistics import StatisticsWriter
from lochan.tables.evolution import parts

FEATURE = "clustering"
PROPERTY = "clusteringColumns"
REQUEST = {"delta.feature.clustering": "supported", "delta.feature.domainMetadata": "supported"}
_DOMAIN = "delta.clustering"
_MOST_COLUMNS = 4
_WITHOUT_BOUNDS = (t.ArrayType, t.MapType, t.StructType, t.BooleanType, t.BinaryType, t.VariantType)


def columns(state: TableState) -> tuple[Name, ...]:
    def logical(path: list[str], ours: t.DataType, stored: t.DataType) -> Name:
        if not path:
            return ()
        pairs = zip(parts(ours), parts(stored), strict=True)
        field, physical = {b.name.lower(): (a, b) for a, b in pairs}[path[0].lower()]
        return (field.name, *logical(path[1:], field.type, physical.type))

    domain = state.domains.get(_DOMAIN)
    paths = msgspec.json.decode(domain.configuration)[PROPERTY] if domain else ()
    return tuple(logical(path, state.schema.logical, state.schema.physical) for path in paths)


def actions(
    cluster_by: Sequence[Name], metadata: Metadata, old: TableState | None
) -> list[DomainMetadata]:
    if not cluster_by and not (old and _DOMAIN in old.domains):
        return []
    if len(cluster_by) > _MOST_COLUMNS:
        message = f"CLUSTER BY takes up to {_MOST_COLUMNS} columns, not {len(cluster_by)}."
        raise AnalysisError("DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS", message)
    schema = schemas.table_schema(metadata)
    paths = []
    for column in cluster_by:
        fields = schema.physical_path(column)
        if not fields:
            message = f"Cannot cluster by {quoted(*column)}: the table has no such column."
            raise AnalysisError("DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", message)
        if isinstance(fields[-1].type, _WITHOUT_BOUNDS):
            message = f"Cannot cluster by {quoted(*column)}, which is {fields[-1].type.sql}."
            raise AnalysisError("DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED", message)
        paths.append(tuple(field.name for field in fields))
        if paths[-1] not in dict(StatisticsWriter(schema, metadata.configuration).leaves):
            raise AnalysisError(
                "DELTA_CLUSTERING_COLUMN_MISSING_STATS",
                f"Cannot cluster by {quoted(*column)}, on which the table keeps no statistics."
                " Name it in the table property delta.dataSkippingStatsColumns.",
            )
    configuration = msgspec.json.encode({PROPERTY: paths, "domainName": _DOMAIN}).decode()
    return [DomainMetadata(_DOMAIN, configuration, removed=False)]
