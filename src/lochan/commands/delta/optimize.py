"""OPTIMIZE and REORG."""

import os
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from lochan.commands.delta.lookup import delta_table
from lochan.commands.dispatch import Output, columns, runs
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.core.settings import Options
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.expressions import Expression
from lochan.plan.table_commands import Optimize, Reorg
from lochan.planning.scans import pushable
from lochan.planning.statement import Statement
from lochan.storage.locations import to_uri
from lochan.tables.table import Condition

if TYPE_CHECKING:
    from lochan.tables.delta.maintenance.bins import File
    from lochan.tables.delta.maintenance.optimize import Outcome
    from lochan.tables.delta.snapshot import DeltaSnapshot


def _longs(names: str) -> dict[str, t.DataType]:
    return dict.fromkeys(names.split(), t.LONG)


_SIZES = columns(**_longs("min max"), avg=t.DOUBLE, **_longs("totalFiles totalSize"))
_ZORDERED, _CLUSTERED = columns(**_longs("num size")), columns(**_longs("numFiles size"))
_METRICS = columns(
    **_longs("numFilesAdded numFilesRemoved"),
    filesAdded=_SIZES,
    filesRemoved=_SIZES,
    partitionsOptimized=t.LONG,
    zOrderStats=columns(
        strategyName=t.STRING,
        inputCubeFiles=_ZORDERED,
        inputOtherFiles=_ZORDERED,
        inputNumCubes=t.LONG,
        mergedFiles=_ZORDERED,
        **_longs("numOutputCubes mergedNumCubes"),
    ),
    clusteringStats=columns(
        inputZCubeFiles=_CLUSTERED,
        inputOtherFiles=_CLUSTERED,
        inputNumZCubes=t.LONG,
        mergedFiles=_CLUSTERED,
        numOutputZCubes=t.LONG,
    ),
    **_longs("numBins numBatches totalConsideredFiles totalFilesSkipped"),
    preserveInsertionOrder=t.BOOLEAN,
    **_longs("numFilesSkippedToReduceWriteAmplification numBytesSkippedToReduceWriteAmplification"),
    **_longs("startTimeMs endTimeMs totalClusterParallelism totalScheduledTasks"),
    autoCompactParallelismStats=columns(
        **_longs("maxClusterActiveParallelism minClusterActiveParallelism"),
        **_longs("maxSessionActiveParallelism minSessionActiveParallelism"),
    ),
    deletionVectorStats=columns(**_longs("numDeletionVectorsRemoved numDeletionVectorRowsRemoved")),
    **_longs("numTableColumns numTableColumnsWithStats"),
)
_RESULT = columns(path=t.STRING, metrics=_METRICS)


@runs(Optimize, _RESULT)
def optimize(statement: Statement, command: Optimize) -> Output:
    from lochan.tables.delta import clustering, features
    from lochan.tables.delta.maintenance.optimize import optimize

    snapshot = delta_table(statement, command.table, "OPTIMIZE").snapshot()
    if features.supports(snapshot.state.protocol, clustering.FEATURE):
        if command.condition is not None:
            message = "OPTIMIZE of a clustered table takes no WHERE."
            raise AnalysisError("DELTA_CLUSTERING_WITH_PARTITION_PREDICATE", message)
        if command.zorder_by:
            message = "OPTIMIZE of a clustered table takes no ZORDER BY."
            raise AnalysisError("DELTA_CLUSTERING_WITH_ZORDER_BY", message)
    chosen, predicates = _chosen(statement, snapshot, command.condition)
    outcome = optimize(snapshot, chosen, predicates, command.zorder_by, command.full)
    merged = _totals(outcome.removed)
    more: dict[str, object] = {}
    if command.zorder_by:
        more["zOrderStats"] = ("all", (0, 0), merged, 0, merged, len(outcome.bins), None)
    elif snapshot.definition.cluster_by:
        cubes = [file for file in outcome.considered if file.cube]
        loose = [file for file in outcome.considered if not file.cube]
        count = len({file.cube for file in cubes})
        more["clusteringStats"] = (_totals(cubes), _totals(loose), count, merged, len(outcome.bins))
    return _result(snapshot, outcome, more)


@runs(Reorg, _RESULT)
def reorg(statement: Statement, command: Reorg) -> Output:
    from lochan.tables.delta.maintenance.optimize import purge

    snapshot = delta_table(statement, command.table, "REORG").snapshot()
    return _result(snapshot, purge(snapshot, *_chosen(statement, snapshot, command.condition)), {})


def _chosen(
    statement: Statement, snapshot: "DeltaSnapshot", written: Expression | None
) -> tuple[pa.Table, list[str]]:
    """The files of the partitions that WHERE selects, and its text for the history."""
    if written is None:
        return snapshot.index.files, []
    fields = map(typed.column_for, snapshot.schema.fields)
    bound = statement.analyzer.bind(op.Scan(tuple(fields), snapshot))
    condition = statement.analyzer.condition(written, bound)
    if typed.has_subquery(condition):
        message = "The WHERE of OPTIMIZE and REORG cannot hold a subquery."
        raise AnalysisError("DELTA_UNSUPPORTED_SUBQUERY_IN_PARTITION_PREDICATES", message)
    ids = typed.column_ids(condition)
    used = tuple(column for column in bound.plan.output if column.id in ids)
    for column in used:
        if column.name not in snapshot.partition_columns:
            raise AnalysisError(
                "DELTA_NON_PARTITION_COLUMN_REFERENCE",
                f"Predicate references non-partition column {quoted(column.name)}. Only the"
                f" partition columns may be referenced: [{', '.join(snapshot.partition_columns)}]",
            )
    if not typed.is_deterministic(condition):
        message = "The WHERE of OPTIMIZE and REORG must be deterministic."
        raise AnalysisError("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", message)
    files = snapshot.index.matching(Condition(used, tuple(pushable(condition, used))))
    return files, [statement.analyzer.text(written, bound)]


def _totals(files: Sequence["File"]) -> tuple[int, int]:
    return len(files), sum(file.add.size for file in files)


def _sizes(sizes: Sequence[int]) -> tuple[object, ...]:
    mean = sum(sizes) / max(len(sizes), 1)
    return min(sizes, default=None), max(sizes, default=None), mean, len(sizes), sum(sizes)


def _result(snapshot: "DeltaSnapshot", outcome: "Outcome", more: Mapping[str, Any]) -> Output:
    removed, width = outcome.removed, len(snapshot.schema.fields)
    deleted = [file.deleted for file in removed if file.add.deletion_vector]
    indexed = Options(snapshot.properties).integer("delta.dataSkippingNumIndexedCols", 32)
    metrics = {
        "numFilesAdded": len(outcome.added),
        "numFilesRemoved": len(removed),
        "filesAdded": _sizes([add.size for add in outcome.added]),
        "filesRemoved": _sizes([file.add.size for file in removed]),
        "partitionsOptimized": len({one[0].partition for one in outcome.bins}),
        "numBins": len(outcome.bins),
        "numBatches": 1,
        "totalConsideredFiles": len(outcome.considered),
        "totalFilesSkipped": len(outcome.considered) - len(removed),
        "preserveInsertionOrder": False,
        "startTimeMs": snapshot.table.context.now // 1000,
        "endTimeMs": time.time_ns() // 1_000_000,
        "totalClusterParallelism": os.cpu_count(),
        "deletionVectorStats": (len(deleted), sum(deleted)) if deleted else None,
        "numTableColumns": width,
        "numTableColumnsWithStats": width if indexed < 0 else min(width, indexed),
        **more,
    }
    row = tuple(metrics.get(f.name, 0 if f.type == t.LONG else None) for f in _METRICS.fields)
    return [(to_uri(snapshot.table.location), row)]
