"""Functions whose pattern or option comes from a column, though a constant is far quicker.

Such a column seldom has many values. Those that are common in its first rows each get the
function's constant form, under a CASE. Any other takes the general form, so the sample decides
only the speed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import LochanError
from lochan.functions.invocation import Invocation
from lochan.functions.templates import listed
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.typed import Call, Column, Expression, Lambda

Builder = Callable[[Invocation], Expression]

FEWEST_ROWS = 50_000  # that repay the sample, and the planning of a longer query
_SAMPLED_ROWS = 250_000
_MOST_FORMS = 8
_MOST_NODES = 200  # of an option: each projection that it is traced through may double it


@dataclass(frozen=True)
class _Recipe:
    """It takes no part in comparisons: the general form already says what the call is."""

    builder: Builder = field(compare=False, repr=False)
    call: Invocation = field(compare=False, repr=False)  # over the lambda's parameters
    options: tuple[Column, ...] = field(compare=False, repr=False)  # some of those


class GeneralCall(Call, frozen=True, kw_only=True):
    """Its arguments are the general form as a lambda, then the values that it is invoked on."""

    recipe: _Recipe


def with_options(*indexes: int) -> Callable[[Builder], Builder]:
    """Marks the arguments for whose constant values a builder has quicker forms."""

    def mark(builder: Builder) -> Builder:
        def marked(call: Invocation) -> Expression:
            varying = {i: a for i, a in enumerate(call.arguments) if not typed.is_foldable(a)}
            variables = {i: typed.new_column("", a.type, a.nullable) for i, a in varying.items()}
            options = tuple(variables[i] for i in indexes if i in variables)
            if not options or not all(_is_exact(option.type) for option in options):
                return builder(call)
            given = tuple(variables.get(i, a) for i, a in enumerate(call.arguments))
            recipe = _Recipe(builder, replace(call, arguments=given), options)
            body = builder(recipe.call)
            general = Lambda(body.type, body.nullable, tuple(variables.values()), body)
            arguments = (general, *varying.values())
            template = f"invoke({listed(len(arguments))})"
            return GeneralCall(
                body.type, body.nullable, call.name, template, arguments, recipe=recipe
            )

        return marked

    return mark


def _is_exact(data_type: t.DataType) -> bool:
    """Whether equal values are the same in every way, as 0.0 and -0.0 are not."""
    return isinstance(data_type, t.StringType | t.IntegralType)


def specialized(call: GeneralCall, plans: Sequence[op.Operator]) -> Call:
    """`plans` are the query that it is in and its subqueries, with their scans planned."""
    (general, *given), recipe = call.arguments, call.recipe
    assert isinstance(general, Lambda)
    if sum(map(_rows_read, plans)) < FEWEST_ROWS:
        return call
    options = [given[general.parameters.index(option)] for option in recipe.options]
    source = next((rows for plan in plans for rows in _sources(plan, options)), None)
    branches = []
    for values in _commonest(source, recipe.call.context.evaluate) if source else ():
        pairs = zip(recipe.options, values, strict=True)
        constants: dict[Expression, Expression] = {o: typed.literal(v, o.type) for o, v in pairs}
        arguments = tuple(constants.get(a, a) for a in recipe.call.arguments)
        with suppress(LochanError):  # the general form raises it, if a row gets that far
            form = recipe.builder(replace(recipe.call, arguments=arguments))
            branches.append((build.all_of(build.compare("=", *c) for c in constants.items()), form))
    return replace(
        call, arguments=(replace(general, body=build.case(branches, general.body)), *given)
    )


def _rows_read(plan: op.Operator) -> int:
    match plan:
        case op.ParquetScan():
            return plan.estimated_rows
        case op.ArrowScan():
            return len(plan.table)
        case op.Range():
            return (plan.end - plan.start) // plan.step
    return sum(map(_rows_read, op.parts_of(plan)[0]))


def _sources(plan: op.Operator, options: Sequence[Expression]) -> Iterator[op.Operator]:
    """Plans that give the options straight from a scan, with no join or filter to run."""
    if isinstance(plan, op.Project):
        defined = dict(zip((column.id for column in plan.output), plan.expressions, strict=True))
        options = [typed.substitute(option, defined) for option in options]
    if not all(map(_can_sample, options)):
        return
    is_scan = isinstance(plan, op.ParquetScan | op.ArrowScan | op.Range) or (
        isinstance(plan, op.Values) and all(typed.is_foldable(v) for row in plan.rows for v in row)
    )
    if is_scan and all(typed.column_ids(o) <= {c.id for c in plan.output} for o in options):
        yield op.project(plan, [("option", option) for option in options])
    for child in op.parts_of(plan)[0]:
        pairs = zip(plan.output, child.output, strict=False)
        renamed = {a.id: b for a, b in pairs} if isinstance(plan, op.SetOperation) else {}
        yield from _sources(child, [typed.substitute(option, renamed) for option in options])


def _can_sample(option: Expression) -> bool:
    is_large = any(True for _ in islice(typed.walk(option), _MOST_NODES, None))
    return not is_large and typed.is_deterministic(option) and not typed.has_subquery(option)


def _commonest(source: op.Operator, evaluate: Callable[[Expression], Any]) -> list[tuple[Any, ...]]:
    sample = op.Limit(source.output, source, _SAMPLED_ROWS)
    counted = op.aggregate(sample, [("", c) for c in source.output], [("", build.count_rows())])
    order = (typed.SortKey(counted.output[-1], ascending=False),)
    top = op.Limit(counted.output, op.Sort(counted.output, counted, order), _MOST_FORMS)
    row = t.StructType(tuple(column.field for column in source.output))
    packed = dialect.struct_pack(row, [f"${index}" for index in range(len(row.fields))])
    rows = typed.AggregateCall(
        t.ArrayType(row), True, "list", (build.native(row, packed, *counted.output[:-1]),)
    )
    try:
        found = evaluate(
            typed.Subquery(rows.type, True, "scalar", op.aggregate(top, [], [("", rows)]))
        )
    except LochanError as error:  # the query itself may never reach the row that failed
        if error.error_class == "OPERATION_CANCELED":
            raise
        return []
    return [values for values in found or () if None not in values]
