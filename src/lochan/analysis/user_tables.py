"""Users' own functions that give tables: of all rows, or of each group."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa

from lochan.analysis.bound import Bound, bind
from lochan.analysis.checks import require_plain, sort_key
from lochan.analysis.expressions import expand_all
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.analysis.user_functions import bind_function, schema_of
from lochan.core import types as t
from lochan.core.errors import AnalysisError, IllegalArgument
from lochan.functions.casts.coercion import coerce_all, common_type
from lochan.plan import batches, build, typed
from lochan.plan import operators as op
from lochan.plan.user_functions import (
    Binding,
    MapBatches,
    MapGroups,
    MapRows,
    UserFunction,
)

Batches = Iterator[pa.RecordBatch]


def map_rows(node: MapRows, resolver: Resolver) -> Bound:
    child = resolver.relation(node.child).visible()
    binding = bind_function(node.function, resolver, [child.schema])
    output = result_columns(node.function)
    return bind(MapBatches(output, child, node.function.name, partial(_map_rows, binding)))


def _map_rows(binding: Binding, source: Batches) -> Batches:
    arrays = binding.load()(batches.at_most(binding.batch_rows, source))
    return map(pa.RecordBatch.from_struct_array, arrays)


def map_groups(node: MapGroups, resolver: Resolver) -> Bound:
    """Both inputs become one, sorted by key, whose rows have NULL in the other's columns."""
    sides = [resolver.relation(relation) for relation, _ in node.inputs]
    keys = [
        [require_plain(i.expression, "GROUP BY") for i in expand_all(by, scope_of(resolver, side))]
        for side, (_, by) in zip(sides, node.inputs, strict=True)
    ]
    if len({len(by) for by in keys}) > 1:
        raise IllegalArgument("requirement failed: Cogroup keys must have same size.")
    alike = [_of_one_type(same, resolver) for same in zip(*keys, strict=True)]
    parts = []
    for number, side in enumerate(sides):
        values = [same[number] for same in alike]
        for other in sides:
            values += [c if other is side else typed.literal(None, c.type) for c in other.columns]
        values.append(typed.literal(number, t.INT))
        parts.append(op.project(side.plan, [("value", value) for value in values]))
    # Each group keeps the order that its rows came in.
    rows = op.window(op.union_all(parts), build.numbering())
    key_columns = rows.output[: len(alike)]
    rows = op.window(rows, build.numbering(*map(sort_key, key_columns), function="dense_rank"))
    *_, side_number, position, group = rows.output
    ordered = op.Sort(rows.output, rows, tuple(map(typed.SortKey, (group, side_number, position))))

    schemas = [t.StructType(tuple(c.field for c in side.columns)) for side in sides]
    binding = bind_function(node.function, resolver, [schema_of(key_columns), *schemas])
    output = result_columns(node.function)
    return bind(MapBatches(output, ordered, node.function.name, partial(_map_groups, binding)))


def _of_one_type(keys: Sequence[typed.Expression], resolver: Resolver) -> list[typed.Expression]:
    if (common := common_type([key.type for key in keys], resolver.context)) is None:
        message = f"Cannot cogroup by keys of {' and '.join(key.type.sql for key in keys)}."
        raise AnalysisError("DATATYPE_MISMATCH.DATA_DIFF_TYPES", message)
    return list(coerce_all(keys, common, resolver.context))


def _map_groups(binding: Binding, source: Batches) -> Batches:
    keys, left, *right = (len(schema.fields) for schema in binding.inputs)

    def split(group: pa.Table) -> tuple[pa.Table, ...]:
        key = batches.columns_at(group.slice(0, 1), 0, keys)
        if not right:
            return key, batches.columns_at(group, keys, left)
        middle = group.num_rows - int(group.column(keys + left + right[0]).to_numpy().sum())
        second = batches.columns_at(group.slice(middle), keys + left, right[0])
        return key, batches.columns_at(group.slice(0, middle), keys, left), second

    arrays = binding.load()(map(split, batches.groups(source)))
    return map(pa.RecordBatch.from_struct_array, arrays)


def result_columns(function: UserFunction) -> tuple[typed.Column, ...]:
    assert isinstance(function.result, t.StructType)
    return tuple(map(typed.column_for, function.result.fields))
