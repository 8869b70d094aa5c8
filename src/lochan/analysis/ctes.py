"""Common table expressions. `simplify` decides which of them to inline."""

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind
from lochan.analysis.columns import aliased
from lochan.analysis.resolver import CommonTable, Resolver
from lochan.analysis.sets import common_types, converted
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan import relations as rel


def with_tables(node: rel.With, resolver: Resolver) -> Bound:
    definitions = []
    tables = dict(resolver.common_tables)
    resolver = replace(resolver, common_tables=tables)
    for definition in node.definitions:
        plan = _recursive(definition, resolver) if node.recursive else None
        plan = plan or resolver.relation(definition).visible()
        table = CommonTable(f"cte{typed.new_id()}", plan.output)
        tables[resolver.fold(definition.name)] = table
        definitions.append((table.stored_name, plan))
    result = resolver.relation(node.child)
    plan = result.plan
    for name, defined in reversed(definitions):
        plan = op.With(plan.output, name, defined, plan)
    return result.over(plan)


def reference(table: CommonTable, name: str, resolver: Resolver) -> Bound:
    resolver.statement.references[table.stored_name] += 1
    stored = _read(table)
    return bind(stored, (name,), stored.output[: len(stored.output) - table.has_level])


def _read(table: CommonTable) -> op.Stored:
    return op.Stored(tuple(typed.column_for(c.field) for c in table.columns), table.stored_name)


def _recursive(definition: rel.SubqueryAlias, resolver: Resolver) -> op.Operator | None:
    """None if the definition does not read itself."""
    union = definition.child
    if not (isinstance(union, rel.SetOperation) and union.kind == "union"):
        return None
    anchor = aliased(resolver.relation(union.left), definition)
    level = typed.new_column("level", t.INT, False)
    columns = tuple(typed.new_column(c.name, t.as_nullable(c.type)) for c in anchor.columns)
    table = CommonTable(f"cte{typed.new_id()}", (*columns, level), has_level=True)
    tables = {**resolver.common_tables, resolver.fold(definition.name): table}
    step = replace(resolver, common_tables=tables).relation(union.right)
    if not resolver.statement.references[table.stored_name]:
        return None
    name = quoted(definition.name)
    if not union.all:
        message = f"The recursive {name} needs UNION ALL."
        raise AnalysisError("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", message)
    types = [column.type for column in columns]
    wider = common_types(columns, step.columns, "union", resolver)
    if list(map(t.as_nullable, wider)) != types:
        message = f"The recursive part of {name} gives wider types than its first part."
        raise AnalysisError("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", message)

    def leveled(side: Bound, value: typed.Expression) -> op.Operator:
        plan = converted(side, side.columns, types, resolver)
        return op.project(plan, [*plan.output, ("level", value)])

    parts = leveled(anchor, typed.literal(1, t.INT)), leveled(step, _next_level(table, resolver))
    rows = _read(table)
    result = op.project(rows, rows.output[:-1])
    recursion = op.SetOperation(table.columns, parts, "union", all=True)
    return op.With(result.output, table.stored_name, recursion, result, recursive=True)


def _next_level(table: CommonTable, resolver: Resolver) -> typed.Expression:
    """Stops a recursion that has no end, as Spark does."""
    most = resolver.context.settings.integer("spark.sql.cteRecursionLevelLimit")
    last = _read(table)
    highest = typed.AggregateCall(t.INT, True, "max", last.output[-1:])
    level = typed.Subquery(t.INT, True, "scalar", op.aggregate(last, [], [("level", highest)]))
    if most < 0:
        return level
    message = f"The recursion has passed {most} levels. Raise spark.sql.cteRecursionLevelLimit."
    fail = dialect.fail("RECURSION_LEVEL_LIMIT_EXCEEDED", dialect.string(message))
    return build.native(t.INT, f"CASE WHEN $0 >= {most} THEN {fail} ELSE $0 + 1 END", level)
