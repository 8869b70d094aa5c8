"""Resolves a call of a function or operator through the registry."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lochan.analysis import expressions, user_functions
from lochan.analysis.bound import FILE_METADATA
from lochan.analysis.checks import GroupingCall, as_condition, require_plain
from lochan.analysis.naming import Item, listed, order_text
from lochan.analysis.padding import pad_chars
from lochan.analysis.routines import unknown_function
from lochan.analysis.scopes import Scope
from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted, suggestion
from lochan.functions import registry
from lochan.functions.invocation import Invocation
from lochan.functions.operators.logic import may_fail
from lochan.functions.registry import Function, PendingLambda
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan.user_functions import may_vary

Leaf = Callable[[typed.AggregateCall], typed.Expression]


def resolve_call(call: ex.FunctionCall, scope: Scope, over: Leaf | None = None) -> Item:
    """`over` makes a window function of each of the call's own aggregates."""
    if own := user_functions.find(call, scope.resolver):
        return user_functions.resolve_call(own, call, scope, over)
    if over is None and (special := _SPECIAL.get(call.name)):
        return special(call, scope)
    entry = registry.lookup(call.name)
    if entry is None:
        raise unknown_function(call.name)
    _check_syntax(call, entry, windowed=over is not None)
    if entry.kind == "aggregate" and over is None:
        scope = scope.aggregated or scope
    items = _arguments(call, entry, scope)
    ordered = [(expressions.operand(key.child, scope), key) for key in call.within_group]
    keys = [typed.SortKey(item.expression, k.ascending, k.nulls_first) for item, k in ordered]
    context = scope.resolver.context
    arguments = pad_chars(call.name, items, context)
    if call.seed is not None:
        arguments += (typed.literal(call.seed, t.LONG),)
    invocation = Invocation(
        call.name, arguments, context, call.distinct, call.ignore_nulls, tuple(keys), over
    )
    if call.name == "arrays_zip":
        invocation = replace(invocation, names=tuple(_field_name(item) for item in items))
    value = entry.build(invocation)
    if entry.kind in ("scalar", "generator"):
        return Item(value, lambda: entry.show(invocation, [item.text() for item in items]))

    only = None if call.filter is None else expressions.operand(call.filter, scope)
    value = _finish_aggregate(value, call, [*items, *(item for item, _ in ordered)], only, over)

    if over is None and (outer := scope.resolver.outer):
        value = _lift_to_outer(value, outer)

    def text() -> str:
        texts = [item.text() for item in items]
        if call.distinct and texts:
            texts[0] = f"DISTINCT {texts[0]}"
        name = "listagg" if keys and call.name == "string_agg" else call.name
        if call.ignore_nulls and name in ("first_value", "last_value"):
            name = name.removesuffix("_value")
        shown = entry.display(name, texts)
        if call.ignore_nulls and name == "nth_value":
            shown += " ignore nulls"
        if keys:
            order = (_order_text(name, item, k) for (item, _), k in zip(ordered, keys, strict=True))
            shown += f" WITHIN GROUP (ORDER BY {', '.join(order)})"
        return shown if only is None else f"{shown} FILTER (WHERE {only.text()})"

    return Item(value, text)


def _field_name(item: Item) -> str | None:
    value = item.expression
    if item.name is None and isinstance(value, typed.Call) and value.name.startswith("getfield"):
        return item.text().rpartition(".")[2]
    return item.name


def _order_text(function: str, item: Item, key: typed.SortKey) -> str:
    if function in ("listagg", "string_agg"):
        return order_text(item, key)
    # Spark shows the order of `mode` the other way round.
    return item.text() + (" DESC" if key.ascending == (function == "mode") else "")


def _lift_to_outer(value: typed.Expression, outer: Scope) -> typed.Expression:
    """An aggregate of nothing but the enclosing query's columns is one of that query."""
    read = typed.column_ids(value)
    correlated = set[int]().union(*(typed.column_ids(item.expression) for item in outer.correlated))
    if not read or not read <= correlated:
        return value
    if outer.grouping is None:
        raise AnalysisError(
            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
            "A subquery can aggregate the enclosing query's columns only in that query's HAVING.",
        )
    return outer.grouping.rewrite(value)


def with_filter(leaf: typed.AggregateCall, condition: typed.Expression) -> typed.AggregateCall:
    """DuckDB computes the arguments for every row, and Spark only for those that pass."""

    def guarded(part: typed.Expression) -> typed.Expression:
        if not may_fail(part) or typed.is_foldable(part) or not typed.is_deterministic(condition):
            return part
        return build.case([(condition, part)], typed.literal(None, part.type))

    safe = leaf.with_children(tuple(map(guarded, leaf.children)))
    assert isinstance(safe, typed.AggregateCall)
    return replace(safe, filter=build.all_of([condition, safe.filter or typed.TRUE]))


def _finish_aggregate(
    value: typed.Expression,
    call: ex.FunctionCall,
    inputs: Sequence[Item],
    only: Item | None,
    over: Leaf | None,
) -> typed.Expression:
    condition = None
    if only is not None:
        condition = as_condition(require_plain(only.expression, "FILTER"), "FILTER")
    if over is None:
        for item in inputs:
            require_plain(item.expression, "an aggregate function")
            # `raise_error` is no more deterministic to the engine, but is to Spark.
            calls = (node for node in typed.walk(item.expression) if isinstance(node, typed.Call))
            if any(may_vary(node) and node.type != t.NULL for node in calls):
                message = f"An argument of {quoted(call.name)} is not deterministic."
                raise AnalysisError("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", message)
    # In `sum(sum(a)) OVER ()`, the inner one belongs to the GROUP BY.
    inner = {id(node) for item in inputs for node in typed.walk(item.expression)} if over else ()

    def finish(node: typed.Expression) -> typed.Expression | None:
        if id(node) in inner:
            return node
        if not isinstance(node, typed.AggregateCall):
            return None
        if call.distinct and node.arguments:
            node = replace(node, distinct=True)
        if condition is not None:
            node = with_filter(node, condition)
        return node if over is None else over(node)

    return typed.transform(value, finish)


def _check_syntax(call: ex.FunctionCall, entry: Function, windowed: bool) -> None:
    name = quoted(call.name)
    if entry.kind == "window" and not windowed:
        message = f"The window function {name} requires an OVER clause."
        raise AnalysisError("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", message)
    if windowed and entry.kind not in ("window", "aggregate"):
        raise AnalysisError("UNSUPPORTED_EXPR_FOR_WINDOW", f"{name} is no window function.")
    if entry.kind != "aggregate":
        clauses = {
            "DISTINCT": call.distinct,
            "FILTER": call.filter is not None,
        }
        for clause in filter(clauses.__getitem__, clauses):
            message = f"The function {name} does not support {clause}."
            raise AnalysisError("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", message)
    elif windowed and call.distinct:
        message = f"Distinct window functions are not supported: {name}."
        raise AnalysisError("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", message)


def _arguments(call: ex.FunctionCall, entry: Function, scope: Scope) -> list[Item]:
    arguments = call.arguments
    if call.name == "count" and len(arguments) == 1 and not call.distinct:
        star = arguments[0]
        if isinstance(star, ex.Star):
            if star.target and not scope.find(ex.Attribute(star.target)):
                message = f"count({quoted(*star.target)}.*) is not allowed: use count(*)."
                raise AnalysisError("_LEGACY_ERROR_TEMP_1021", message)
            arguments = arguments if star.target else (ex.Literal(1, t.INT),)
    if any(isinstance(argument, ex.NamedArgument) for argument in arguments):
        arguments = _in_order(arguments, entry)
    items = []
    for argument in arguments:
        if isinstance(argument, ex.Lambda):
            items.append(_lambda(argument, scope))
        elif isinstance(argument, ex.Star | ex.RegexColumns) and call.name.isidentifier():
            items += expressions.expand(argument, scope)
        else:
            items.append(expressions.operand(argument, scope))
    return items


def _in_order(arguments: Sequence[ex.Expression], entry: Function) -> tuple[ex.Expression, ...]:
    name = quoted(entry.name)
    if not entry.parameters:
        raise AnalysisError("NAMED_PARAMETERS_NOT_SUPPORTED", f"{name} takes no named arguments.")
    parameters = [parameter.lower() for parameter in entry.parameters]
    placed: dict[int, ex.Expression] = {}
    named = False
    for position, argument in enumerate(arguments):
        if isinstance(argument, ex.NamedArgument):
            if argument.name.lower() not in parameters:
                message = f"{name} has no parameter {quoted(argument.name)}."
                message += suggestion(argument.name, entry.parameters)
                raise AnalysisError("UNRECOGNIZED_PARAMETER_NAME", message)
            named, position = True, parameters.index(argument.name.lower())
            if position in placed:
                message = f"{name} is given {quoted(argument.name)} twice."
                raise AnalysisError("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", message)
            argument = argument.value
        elif named:
            message = f"In the call of {name}, a positional argument follows a named one."
            raise AnalysisError("UNEXPECTED_POSITIONAL_ARGUMENT", message)
        placed[position] = argument
    for parameter, default in entry.defaults:
        if (position := entry.parameters.index(parameter)) < max(placed):
            placed.setdefault(position, ex.Literal(default, t.STRING))
    for position in range(len(placed)):
        if position not in placed:
            message = f"{name} needs a value for {quoted(entry.parameters[position])} as well."
            raise AnalysisError("REQUIRED_PARAMETER_NOT_FOUND", message)
    return tuple(placed[position] for position in range(len(placed)))


def _lambda(function: ex.Lambda, scope: Scope) -> Item:
    names = [scope.resolver.fold(name) for name in function.parameters]
    if len(set(names)) < len(names):
        message = f"A lambda function has two variables of one name: {', '.join(names)}."
        raise AnalysisError("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", message)
    bodies: list[Item] = []

    def bind(types: Sequence[tuple[t.DataType, bool]]) -> typed.Lambda:
        if len(types) != len(names):
            message = f"The lambda function must take {len(types)} arguments, not {len(names)}."
            raise AnalysisError("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", message)
        variables = {n: typed.new_column(n, *pair) for n, pair in zip(names, types, strict=True)}
        inside = replace(scope, variables={**scope.variables, **variables})
        bodies.append(expressions.operand(function.body, inside))
        body = bodies[-1].expression
        if typed.has_subquery(body):
            raise AnalysisError(
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION",
                "A lambda function cannot hold a subquery.",
            )
        return typed.Lambda(body.type, body.nullable, tuple(variables.values()), body)

    def text() -> str:
        return f"lambdafunction({bodies[-1].text()}{', namedlambdavariable()' * len(names)})"

    return Item(PendingLambda(t.NULL, True, len(names), bind), text)


def _struct(call: ex.FunctionCall, scope: Scope) -> Item:
    items: list[Item] = []
    arguments: list[typed.Expression] = []
    for argument in call.arguments:
        starred = isinstance(argument, ex.Star | ex.RegexColumns)
        expanded = (
            expressions.expand(argument, scope)
            if starred
            else [expressions.operand(argument, scope)]
        )
        for item in expanded:
            items.append(item)
            name = None if isinstance(argument, ex.Cast) else item.name
            match argument:
                case ex.ExtractValue(key=ex.Literal(value=str() as key)):
                    name = key
                case ex.Attribute(parts) if name is None:  # a lambda's variable
                    name = parts[-1]
            field = f"col{len(items)}" if name is None else name
            arguments += [typed.literal(field, t.STRING), item.expression]
    value = registry.apply(scope.resolver.context, "named_struct", *arguments)

    def text() -> str:
        if call.name == "struct":
            return f"struct({listed(items)})"
        assert isinstance(value.type, t.StructType)
        pairs = zip(value.type.names, items, strict=True)
        return f"named_struct({', '.join(f'{name}, {item.text()}' for name, item in pairs)})"

    return Item(value, text)


def _grouping(call: ex.FunctionCall, scope: Scope) -> Item:
    items = [expressions.operand(key, scope.aggregated or scope) for key in call.arguments]
    keys = tuple(item.expression for item in items)
    if call.name == "grouping":
        Invocation(call.name, keys, scope.resolver.context).count(1, 1)
    value = GroupingCall(t.BYTE if call.name == "grouping" else t.LONG, False, call.name, keys)
    return Item(value, lambda: f"{call.name}({listed(items)})")


def _like_many(call: ex.FunctionCall, scope: Scope) -> Item:
    """`LIKE ANY` or `ALL` of plain strings: a chain of tests, under the name of its text alone."""
    tests, text = call.arguments
    name = call.name.removeprefix(ex.NAMED_LIKE)
    value = expressions.operand(tests, scope).expression
    return Item(value, lambda: f"{name}({expressions.operand(text, scope).text()})")


def _input_file_name(call: ex.FunctionCall, scope: Scope) -> Item:
    context = scope.resolver.context
    files = [column for column in scope.input.hidden if column.name == FILE_METADATA]
    if len(files) > 1:
        message = "input_file_name() cannot tell which of several sources is meant."
        raise AnalysisError("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", message)
    if not files and _reads_files(scope.input.plan):
        advice = "Select it where the files are read."
        raise Unsupported("input_file_name() this far from its table", advice)
    value: typed.Expression = typed.literal("", t.STRING)
    if files:
        path = ex.ExtractValue(ex.Resolved(files[0]), ex.Literal("file_path", t.STRING))
        value = registry.apply(context, "coalesce", expressions.plain(path, scope, "a path"), value)
        if "__file_source_metadata_col" in files[0].metadata:  # plain files, and not Delta's
            template = "regexp_replace($0, '^file:/', 'file:///')"
            value = typed.Call(t.STRING, False, call.name, template, (value,))
    return Item(value, lambda: "input_file_name()")


def _reads_files(plan: op.Operator) -> bool:
    """Whether Spark could still know a row's file: after an aggregate it gives no name."""
    if isinstance(plan, op.Join):
        return _reads_files(plan.left) or _reads_files(plan.right)
    if isinstance(plan, op.SetOperation):
        return any(map(_reads_files, plan.inputs))
    if isinstance(plan, op.Project | op.Filter | op.Limit | op.Unnest | op.With):
        return _reads_files(plan.child)
    return isinstance(plan, op.Scan | op.Stored)


_SPECIAL = {
    "struct": _struct,
    ex.ROW: _struct,
    "grouping": _grouping,
    "grouping_id": _grouping,
    "input_file_name": _input_file_name,
    **{
        ex.NAMED_LIKE + name: _like_many
        for name in ("likeany", "likeall", "notlikeany", "notlikeall")
    },
}
