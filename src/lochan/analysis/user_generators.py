"""Users' own table functions, which give rows for each row."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa
from msgspec import structs
from msgspec.structs import replace

from lochan.analysis import sources
from lochan.analysis.bound import Bound, bind, side_by_side
from lochan.analysis.checks import require_plain, sort_key
from lochan.analysis.columns import renamed
from lochan.analysis.expressions import expand_all, plain
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.analysis.user_functions import as_struct, bind_function, resolve_arguments, schema_of
from lochan.analysis.user_tables import Batches, result_columns
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.plan import batches, build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan.user_functions import (
    Analyzed,
    Argument,
    Binding,
    InlineTableCall,
    MapBatches,
    TableArgument,
    UserFunction,
)


def find(node: rel.Relation, resolver: Resolver) -> UserFunction | None:
    if isinstance(node, InlineTableCall):
        return node.function
    if not isinstance(node, rel.TableFunction):
        return None
    return resolver.environment.table_functions.get(node.name)


def lateral(node: rel.Join, left: Bound, resolver: Resolver) -> Bound | None:
    """`t, LATERAL f(t.a)`, if `f` is a user's."""
    right, alias = node.right, None
    while isinstance(right, rel.DataFrame | rel.SubqueryAlias):
        if isinstance(right, rel.SubqueryAlias):
            if alias is not None:
                return None
            alias = right
        right = right.child
    bare = node.kind in ("inner", "cross") and node.condition is None and not node.using
    if not (bare and not node.natural and (function := find(right, resolver))):
        return None
    assert isinstance(right, rel.TableFunction)
    plan = _generate(function, right, left, resolver)
    kept = left.plan.output
    generated = bind(plan, (), plan.output[len(kept) :])
    if alias is not None:
        generated = renamed(generated, alias.columns) if alias.columns else generated
        generated = generated.enclosed((alias.name,))
    named = op.relabel(plan, (*kept, *generated.columns))
    return replace(side_by_side([left, generated]), plan=named)


def table_function(node: rel.TableFunction, resolver: Resolver) -> Bound:
    if (function := find(node, resolver)) is None:
        return sources.table_function(node, resolver)
    return bind(_generate(function, node, bind(op.ONE_ROW), resolver))


def _generate(
    function: UserFunction, call: rel.TableFunction, left: Bound, resolver: Resolver
) -> MapBatches:
    given = [a.value if isinstance(a, ex.NamedArgument) else a for a in call.arguments]
    tables = [(place, a) for place, a in enumerate(given) if isinstance(a, TableArgument)]
    if len(tables) > 1:
        message = f"{quoted(function.name)} is given more than one TABLE argument."
        raise AnalysisError("TABLE_VALUED_FUNCTION_TOO_MANY_TABLE_ARGUMENTS", message)
    if tables and left.plan is not op.ONE_ROW:
        raise Unsupported("a TABLE argument in a lateral join")
    arguments = list(call.arguments)
    place, table = tables[0] if tables else (-1, None)
    if table is not None:
        source = resolver.relation(table.query)
        row = ex.Resolved(as_struct(source.columns, [c.name for c in source.columns]))
        named = isinstance(old := arguments[place], ex.NamedArgument)
        arguments[place] = structs.replace(old, value=row) if named else row
    items, keywords = resolve_arguments(function.name, arguments, scope_of(resolver, left))
    values = [require_plain(item.expression, "a table function's argument") for item in items]
    analyzed = None
    if function.result == t.NULL:
        described = [_described(v, at == place, resolver) for at, v in enumerate(values)]
        analyzed = function.code.analyze(described, keywords)
        function = structs.replace(function, result=analyzed.result, code=analyzed.code)
    if table is None:
        kept = left.plan.output
        binding = bind_function(function, resolver, [schema_of(values)], keywords)
        child = op.project(left.plan, [*kept, *(("argument", value) for value in values)])
        transform = partial(_generate_rows, binding, len(kept))
        return MapBatches((*kept, *result_columns(function)), child, function.name, transform)
    if analyzed is not None:
        table = _as_wanted(table, analyzed)
        if selected := expand_all(analyzed.select, scope_of(resolver, source)):
            values[place] = as_struct([i.expression for i in selected], [i.label for i in selected])
    binding = bind_function(function, resolver, [schema_of(values)], keywords)
    child = _partitioned(table, source, values, resolver)
    transform = partial(_generate_partitions, binding)
    return MapBatches(result_columns(function), child, function.name, transform)


def _described(value: typed.Expression, is_table: bool, resolver: Resolver) -> Argument:
    if is_table or not typed.is_foldable(value):
        return Argument(value.type, is_table, None)
    return Argument(value.type, False, typed.literal(resolver.context.evaluate(value), value.type))


def _as_wanted(table: TableArgument, analyzed: Analyzed) -> TableArgument:
    if not (analyzed.partition_by or analyzed.order_by):
        return table
    if table.partition_by or table.order_by:
        raise AnalysisError(
            "TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INCOMPATIBLE_WITH_CALL",
            "The function partitions or orders its table, so the call cannot.",
        )
    return TableArgument(table.query, analyzed.partition_by, analyzed.order_by)


def _partitioned(
    table: TableArgument, source: Bound, values: Sequence[typed.Expression], resolver: Resolver
) -> op.Project:
    """The values, and then the number of their partition, in order."""
    scope = scope_of(resolver, source)
    by = [plain(key, scope, "PARTITION BY") for key in table.partition_by]
    order = [
        sort_key(plain(key.child, scope, "ORDER BY"), key.ascending, key.nulls_first)
        for key in table.order_by
    ]
    rows, number = source.plan, typed.literal(1, t.LONG)
    arguments = [("argument", value) for value in values]
    if not (by or order):
        return op.project(rows, [*arguments, ("partition", number)])
    rows = op.project(rows, [*rows.output, *(("key", key) for key in by)])
    keys = map(sort_key, rows.output[len(source.plan.output) :])
    rows = op.window(rows, build.numbering())
    rows = op.window(rows, build.numbering(*keys, function="dense_rank"))
    position, partition = rows.output[-2:]
    rows = op.Sort(rows.output, rows, (typed.SortKey(partition), *order, typed.SortKey(position)))
    return op.project(rows, [*arguments, partition])


def _generate_partitions(binding: Binding, source: Batches) -> Batches:
    run = binding.load()
    for partition in batches.partitions(batches.at_most(binding.batch_rows, source)):
        for lists in run(batch.select(range(batch.num_columns - 1)) for batch in partition):
            yield pa.RecordBatch.from_struct_array(lists.flatten())


def _generate_rows(binding: Binding, width: int, source: Batches) -> Batches:
    """As in Spark, the rows that the function closes with go beside the last one."""
    current = None

    def arguments() -> Batches:
        nonlocal current
        for batch in batches.at_most(binding.batch_rows, source):
            current = batch
            yield batch.select(range(width, batch.num_columns))

    for lists in binding.load()(arguments()):
        rows = pa.RecordBatch.from_struct_array(lists.flatten())
        if not width:
            yield rows
        elif current is not None:
            owners = current.slice(current.num_rows - len(lists)).select(range(width))
            columns = owners.take(lists.value_parent_indices()).columns + rows.columns
            yield pa.RecordBatch.from_arrays(columns, [""] * len(columns))
