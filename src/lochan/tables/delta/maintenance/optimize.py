"""OPTIMIZE and REORG: writes the same rows into better files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from uuid import uuid4

import pyarrow as pa
from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.functions.operators.ordering import is_orderable
from lochan.plan import build, dialect
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import AggregateCall, Expression, SortKey, WindowCall, literal, new_column
from lochan.storage.readable import open_readable
from lochan.tables.arrays import longs
from lochan.tables.delta.actions import AddFile
from lochan.tables.delta.maintenance import bins, curve
from lochan.tables.delta.maintenance.bins import Bin, File
from lochan.tables.delta.snapshot import DeltaSnapshot
from lochan.tables.delta.statistics import StatisticsWriter
from lochan.tables.delta.transaction import DeltaTransaction

_STATISTICS_CHECK = "spark.databricks.delta.optimize.zorder.checkStatsCollection.enabled"


class Outcome(Struct, frozen=True):
    considered: Sequence[File]
    bins: Sequence[Bin]
    added: Sequence[AddFile]

    @property
    def removed(self) -> list[File]:
        return [file for one in self.bins for file in one]


def optimize(
    snapshot: DeltaSnapshot,
    chosen: pa.Table,
    predicates: Sequence[str],
    zorder_by: Sequence[Name],
    full: bool,
) -> Outcome:
    """`chosen` are the files that `predicates`, which are for the history, select."""
    settings, cluster_by = snapshot.table.context.settings, snapshot.definition.cluster_by
    if full and not cluster_by:
        message = "OPTIMIZE FULL is only for a table that has clustering columns."
        raise AnalysisError("DELTA_OPTIMIZE_FULL_NOT_SUPPORTED", message)
    for name in zorder_by:
        _check_zorder(snapshot, name)

    files, clustered = _files(snapshot, chosen), list(map(shown, cluster_by))
    if cluster_by:
        planned = bins.for_clustering(files, clustered, full, settings)
    else:
        planned = bins.for_zorder(files) if zorder_by else bins.for_compaction(files, settings)
    parameters = {
        "predicate": predicates,
        "zOrderBy": list(map(shown, zorder_by)),
        "clusterBy": clustered,
        "auto": False,
        **({"isFull": full} if cluster_by else {}),
    }
    with snapshot.transaction("OPTIMIZE", parameters) as transaction:
        added = _rewrite(snapshot, transaction, planned, zorder_by or cluster_by, clustered)
    return Outcome(files, planned, added)


def purge(snapshot: DeltaSnapshot, chosen: pa.Table, predicates: Sequence[str]) -> Outcome:
    """Rewrites the files that still hold deleted rows or dropped columns."""
    files = _files(snapshot, chosen)
    paths = snapshot.index.actions(chosen, "file")[0].to_pylist()
    stale = [
        file
        for file, path in zip(files, paths, strict=True)
        if file.add.deletion_vector or _has_dropped_column(snapshot, path)
    ]
    planned = bins.by_size(stale, snapshot.table.context.settings)
    parameters = {"predicate": predicates, "applyPurge": True}
    with snapshot.transaction("REORG", parameters) as transaction:
        return Outcome(files, planned, _rewrite(snapshot, transaction, planned, (), ()))


def shown(name: Name) -> str:
    return ".".join(quoted(part) if "." in part else part for part in name)


def _files(snapshot: DeltaSnapshot, chosen: pa.Table) -> list[File]:
    index = snapshot.index
    rows = index.row_counts(chosen)["rows"].to_pylist()
    return list(map(File, chosen["number"].to_pylist(), index.add_actions(chosen), rows))


def _check_zorder(snapshot: DeltaSnapshot, name: Name) -> None:
    schema = snapshot.state.schema
    fields = schema.physical_path(name)
    if not fields:
        message = f"Z-Ordering column {quoted(*name)} does not exist in data schema."
        message += suggestion(name[0], schema.logical.names) if len(name) == 1 else ""
        raise AnalysisError("DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST", message)
    if fields[0] in map(schema.field, schema.partition_columns):
        message = f"{quoted(*name)} is a partition column, and only data columns can be Z-Ordered."
        raise AnalysisError("DELTA_ZORDERING_ON_PARTITION_COLUMN", message)
    if not is_orderable(fields[-1].type):
        message = f"{quoted(*name)} is a {fields[-1].type.sql}, which has no order."
        raise AnalysisError("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", message)
    path = tuple(field.name for field in fields)
    leaves = StatisticsWriter(schema, snapshot.properties).leaves
    is_checked = snapshot.table.context.settings.boolean(_STATISTICS_CHECK)
    if is_checked and not any(leaf[: len(path)] == path for leaf, _ in leaves):
        raise AnalysisError(
            "DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS",
            f"Z-Ordering on {quoted(*name)} would skip no file, as the table keeps no statistics"
            f" of it. Add it to delta.dataSkippingStatsColumns, or set {_STATISTICS_CHECK} to"
            " false.",
        )


def _has_dropped_column(snapshot: DeltaSnapshot, path: str) -> bool:
    import pyarrow.parquet as pq

    schema = snapshot.state.schema
    if schema.mapping_mode == "none":
        return False
    storage = snapshot.table.storage_at(path)
    with open_readable(storage.readable_now(path)) as file:
        stored = pq.read_schema(file)
    own = ("_change_type", "_row-id-col-", "_row-commit-version-col-")
    columns = pa.struct([field for field in stored if not field.name.startswith(own)])
    return _has_more(columns, schema.physical)


def _has_more(stored: pa.DataType, known: t.DataType) -> bool:
    if isinstance(known, t.StructType) and pa.types.is_struct(stored):
        found = ((field, known.find(field.name)) for field in stored)
        return any(ours is None or _has_more(field.type, ours.type) for field, ours in found)
    if isinstance(known, t.MapType) and pa.types.is_map(stored):
        return _has_more(stored.key_type, known.key) or _has_more(stored.item_type, known.value)
    is_list = isinstance(stored, pa.ListType | pa.LargeListType)
    return (
        isinstance(known, t.ArrayType) and is_list and _has_more(stored.value_type, known.element)
    )


def _rewrite(
    snapshot: DeltaSnapshot,
    transaction: DeltaTransaction,
    planned: Sequence[Bin],
    order: Sequence[Name],
    clustered: Sequence[str],
) -> list[AddFile]:
    """It depends on no condition, so only a commit that removes one of its files conflicts."""
    added: list[AddFile] = []
    for one in planned:
        # In the order of the log, which is that of their writing.
        files = snapshot.index.files.take(longs(sorted(file.number for file in one)))
        tags: dict[str, str | None] = {
            bins.CUBE_ID: str(uuid4()),
            bins.CUBE_COLUMNS: bins.cube_columns(clustered),
        }
        write = partial(
            transaction.write,
            data_change=False,
            ordered=True,
            max_file_bytes=None,
            partition=one[0].add.partition_values,
            tags=tags if clustered else None,
            clustering_provider=bins.PROVIDER if clustered else None,
        )
        rows = transaction.rows_of(files)
        with ExitStack() as held:
            for part in _in_order(snapshot, files, rows, order, held) if order else [rows]:
                added += write(part)
        transaction.remove_files(files, data_change=False)
    if planned:
        transaction.metrics.update(_metrics([file for one in planned for file in one], added))
        transaction.commit()
    return added


def _in_order(
    snapshot: DeltaSnapshot,
    files: pa.Table,
    rows: op.Operator,
    order: Sequence[Name],
    held: ExitStack,
) -> Iterator[op.Operator]:
    """The rows of each new file: equal stretches of the curve."""
    engine, index = snapshot.table.engine, snapshot.index
    size = sum(index.actions(files, "size")[0].to_pylist())
    estimate = sum(index.row_counts(files)["estimate"].to_pylist())
    count = min(size // max(bins.max_file_size(snapshot.table.context.settings), 1), estimate)
    columns = t.StructType(rows.schema.fields[: len(snapshot.schema.fields)])
    keys = [_field(rows, columns, name) for name in order]
    placed = op.project(rows, [*rows.output, ("z", curve.z_value(engine, rows, keys, estimate))])
    by_curve = (SortKey(placed.output[-1]),)
    if count <= 1:
        yield op.project(op.Sort(placed.output, placed, by_curve), rows.output)
        return
    number = new_column("file", t.LONG)
    tile = AggregateCall(t.LONG, False, "ntile", (literal(count, t.LONG),))
    tiled = op.Window(
        (*placed.output, number), placed, (WindowCall(t.LONG, False, tile, order_by=by_curve),)
    )
    stored = held.enter_context(engine.materialize(tiled))
    for part in range(1, count + 1):
        own = op.where(stored, build.compare("=", number, literal(part, t.LONG)))
        yield op.project(op.Sort(own.output, own, by_curve), rows.output)


def _field(rows: op.Operator, columns: t.StructType, name: Name) -> Expression:
    value: Expression | None = None
    struct: t.DataType = columns
    for part in name:
        assert isinstance(struct, t.StructType)
        field = struct.find(part)
        assert field
        index = struct.fields.index(field)
        if value is None:
            value = rows.output[index]
        else:
            value = build.native(field.type, dialect.struct_field("$0", struct, index), value)
        struct = field.type
    assert value
    return value


def _metrics(removed: Sequence[File], added: Sequence[AddFile]) -> dict[str, int]:
    sizes = sorted(add.size for add in added) or [0]
    return {
        "numRemovedFiles": len(removed),
        "numRemovedBytes": bins.size_of(removed),
        "numDeletionVectorsRemoved": sum(bool(file.add.deletion_vector) for file in removed),
        "numAddedFiles": len(added),
        "numAddedBytes": sum(sizes),
        "minFileSize": sizes[0],
        **{f"p{share}FileSize": sizes[len(sizes) * share // 100] for share in (25, 50, 75)},
        "maxFileSize": sizes[-1],
    }
