"""The leaves of a query that have a name: tables, views, files and table functions."""

from lochan.analysis.bound import Bound, bind
from lochan.analysis.ctes import reference
from lochan.analysis.environment import View
from lochan.analysis.expressions import constant
from lochan.analysis.frames import cached
from lochan.analysis.generators import generate, resolve_generator
from lochan.analysis.resolver import Resolver
from lochan.analysis.simplify import Simplifier
from lochan.analysis.views import expand
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted, suggestion
from lochan.functions import registry
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed
from lochan.plan.frame_relations import Parse

_NO_GENERATORS = (
    "range",
    "table_changes",
    "table_changes_by_path",
    "hudi_table_changes",
    "hudi_query",
)


def table(node: rel.Table, resolver: Resolver) -> Bound:
    name = node.name
    if len(name) == 1 and (common := resolver.common_tables.get(resolver.fold(name[0]))):
        if node.as_of is not None:
            message = f"Cannot time travel in {quoted(*name)}, which WITH defines."
            raise AnalysisError("UNSUPPORTED_FEATURE.TIME_TRAVEL", message)
        return reference(common, name[0], resolver)
    options = node.options
    if node.as_of is not None:
        options |= {f"{node.as_of.kind}AsOf": _as_of(node.as_of, resolver)}
    found = resolver.environment.table(name, options)

    def read() -> Bound:
        resolver.statement.inputs.append(found.definition)
        if isinstance(found, View):
            return expand(found, resolver)
        return read_source(found.source, resolver, found.qualifier)

    # A DataFrame finds its own place in the cache. Options may change what a table's rows are.
    if options or isinstance(found.cache_key, rel.DataFrame):
        return read()
    return cached(found.cache_key, resolver, read)


def data_source(node: rel.DataSource, resolver: Resolver) -> Bound:
    return read_source(resolver.environment.data_source(node), resolver)


def parse(node: Parse, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    if [column.type for column in source.columns] != [t.STRING]:
        message = f"To be read as {node.format}, a DataFrame must have one column, of strings."
        raise AnalysisError("DATAFRAME_INPUT_NOT_STRING_TYPE", message)
    texts = Simplifier(resolver.statement).plan(source.visible())
    return scan(resolver.environment.parsed(node, texts))


def read_source(source: op.Source, resolver: Resolver, qualifier: ex.Name = ()) -> Bound:
    resolver.statement.inputs.append(source)
    return scan(source, qualifier)


def scan(source: op.Source, qualifier: ex.Name = ()) -> Bound:
    columns = tuple(map(typed.column_for, source.schema.fields))
    hidden = tuple(map(typed.column_for, source.hidden_fields))
    return bind(op.Scan(columns + hidden, source), qualifier, columns, hidden)


def table_function(node: rel.TableFunction, resolver: Resolver) -> Bound:
    # Looking for a name that is not there would load every function.
    entry = None if node.name in _NO_GENERATORS else registry.lookup(node.name)
    if entry is not None and entry.kind == "generator":
        call = ex.FunctionCall(node.name, node.arguments)
        generator = resolve_generator(call, bind(op.ONE_ROW), resolver)
        return bind(generate(op.ONE_ROW, generator)[0])
    arguments = tuple(constant(argument, resolver, "FROM") for argument in node.arguments)
    if node.name == "range":
        return _range(Invocation("range", arguments, resolver.context))
    source = resolver.environment.table_function(node.name, arguments)
    if source is None:
        message = f"Could not resolve {quoted(node.name)} to a table-valued function."
        if node.name.startswith("read_"):
            message += " Files are read as in parquet.`/data/t`."
        message += suggestion(
            node.name, ("range", "table_changes", "hudi_table_changes", "explode")
        )
        raise AnalysisError("UNRESOLVABLE_TABLE_VALUED_FUNCTION", message)
    return read_source(source, resolver)


def _range(call: Invocation) -> Bound:
    numbers = [call.constant(a) for a in call.expect(*[t.LONG] * 4, optional=3)]
    if None in numbers:
        raise AnalysisError("UNEXPECTED_INPUT_TYPE", "An argument of `range` is NULL.")
    start, end, step = (0, *numbers, 1) if len(numbers) == 1 else (*numbers, 1)[:3]
    if step == 0:
        raise AnalysisError("FAILED_FUNCTION_CALL", "The step of `range` cannot be 0.")
    return bind(op.Range((typed.new_column("id", t.LONG, False),), start, end, step))


def _as_of(as_of: rel.AsOf, resolver: Resolver) -> str:
    value, context = constant(as_of.value, resolver, "AS OF"), resolver.context
    if not typed.is_foldable(value):
        message = "The time to travel to must be a constant."
        raise AnalysisError("INVALID_TIME_TRAVEL_TIMESTAMP_EXPR.UNEVALUABLE", message)
    text: str | None = context.evaluate(cast(value, t.STRING, context))
    if text is None:
        message = "The time to travel to is NULL."
        raise AnalysisError("INVALID_TIME_TRAVEL_TIMESTAMP_EXPR.INPUT", message)
    return text
