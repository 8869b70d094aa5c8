"""UNION, INTERSECT and EXCEPT, by position or by name."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound
from lochan.analysis.checks import require_comparable_rows
from lochan.analysis.resolver import Resolver
from lochan.analysis.structs import members_of, rebuilt
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts.cast import cast
from lochan.functions.casts.coercion import common_type
from lochan.plan import operators as op
from lochan.plan import relations as rel
from lochan.plan import typed

Named = list[tuple[str, typed.Expression]]


def set_operation(node: rel.SetOperation, resolver: Resolver) -> Bound:
    left, right = resolver.relation(node.left), resolver.relation(node.right)
    first: Named = [(column.name, column) for column in left.columns]
    second: Named = [(column.name, column) for column in right.columns]
    if node.by_name:
        first, second = _by_name(first, second, node.allow_missing_columns, resolver, top=True)
    types = common_types([v for _, v in first], [v for _, v in second], node.kind, resolver)
    inputs = [
        converted(side, [value for _, value in named], types, resolver)
        for side, named in ((left, first), (right, second))
    ]
    output: list[typed.Column] = []
    for (name, value), a, b in zip(first, inputs[0].output, inputs[1].output, strict=True):
        nullable = {
            "union": a.nullable or b.nullable,
            "intersect": a.nullable and b.nullable,
            "except": a.nullable,
        }
        metadata = value.metadata if value is a else t.NO_METADATA
        output.append(typed.new_column(name, types[len(output)], nullable[node.kind], metadata))
    if node.kind != "union" or not node.all:
        require_comparable_rows(output)
    if node.kind == "union":
        inputs = [part for plan in inputs for part in _union_parts(plan, node.all)]
    return Bound(op.SetOperation(tuple(output), tuple(inputs), node.kind, node.all), tuple(output))


def common_types(
    first: Sequence[typed.Expression],
    second: Sequence[typed.Expression],
    kind: str,
    resolver: Resolver,
) -> list[t.DataType]:
    if len(first) != len(second):
        raise AnalysisError(
            "NUM_COLUMNS_MISMATCH",
            f"{kind.upper()} needs inputs with the same number of columns, but the first has"
            f" {len(first)} and the second {len(second)}.",
        )
    types = []
    for position, (a, b) in enumerate(zip(first, second, strict=True), 1):
        found = a.type if a.type == b.type else common_type([a.type, b.type], resolver.context)
        if found is None and _shape(a.type) == _shape(b.type):
            found = t.as_nullable(a.type)
        if found is None:
            raise AnalysisError(
                "INCOMPATIBLE_COLUMN_TYPE",
                f"{kind.upper()} needs compatible column types, but column {position} is"
                f" {a.type.sql} in the first input and {b.type.sql} in the second.",
            )
        types.append(found)
    return types


def converted(
    side: Bound, values: Sequence[typed.Expression], types: Sequence[t.DataType], resolver: Resolver
) -> op.Operator:
    context = resolver.context
    casts = [
        v if v.type == to else cast(v, to, context) for v, to in zip(values, types, strict=True)
    ]
    if tuple(casts) == side.plan.output:
        return side.plan
    return op.project(side.plan, (v if isinstance(v, typed.Column) else ("", v) for v in casts))


def _shape(data_type: t.DataType) -> t.DataType:
    struct = t.StructType((t.StructField("", t.as_nullable(data_type)),))
    return t.transform_fields(struct, lambda field: t.StructField("", field.type))


def _union_parts(plan: op.Operator, keeps_duplicates: bool) -> tuple[op.Operator, ...]:
    if isinstance(plan, op.SetOperation) and plan.kind == "union":
        return plan.inputs if plan.all or not keeps_duplicates else (plan,)
    return (plan,)


def _by_name(
    first: Named, second: Named, allow_missing: bool, resolver: Resolver, top: bool = False
) -> tuple[Named, Named]:
    """Both sides in the first one's order, at every depth."""
    left, right = (_unique(side, resolver) for side in (first, second))
    results: tuple[Named, Named] = ([], [])
    for key, (name, value) in ({**left, **right} | left).items():
        if key in left and key in right:
            pair = _aligned(value, right[key][1], allow_missing, resolver)
        elif allow_missing:
            null = typed.literal(None, value.type)
            pair = (value, null) if key in left else (null, value)
        elif key in left:
            names = ", ".join(name for name, _ in second)
            error_class = "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES" if top else "FIELD_NOT_FOUND"
            raise AnalysisError(error_class, f"Cannot resolve {quoted(name)} among ({names}).")
        else:
            results[1].append((name, value))  # the caller finds that the sides differ
            continue
        for result, aligned in zip(results, pair, strict=True):
            result.append((name, aligned))
    return results


def _unique(side: Named, resolver: Resolver) -> dict[str, tuple[str, typed.Expression]]:
    by_name: dict[str, tuple[str, typed.Expression]] = {}
    for name, value in side:
        if resolver.fold(name) in by_name:
            raise AnalysisError("COLUMN_ALREADY_EXISTS", f"The column {quoted(name)} comes twice.")
        by_name[resolver.fold(name)] = name, value
    return by_name


def _aligned(
    a: typed.Expression, b: typed.Expression, allow_missing: bool, resolver: Resolver
) -> tuple[typed.Expression, typed.Expression]:
    if t.as_nullable(a.type) == t.as_nullable(b.type):
        return a, b
    if isinstance(a.type, t.StructType) and isinstance(b.type, t.StructType):
        first, second = _by_name(members_of(a), members_of(b), allow_missing, resolver)
        return rebuilt(a, first), rebuilt(b, second)
    if isinstance(a.type, t.ArrayType) and isinstance(b.type, t.ArrayType):
        x, y = (typed.new_column("x", s.element, s.contains_null) for s in (a.type, b.type))
        new_x, new_y = _aligned(x, y, allow_missing, resolver)
        return _each(a, x, new_x), _each(b, y, new_y)
    return a, b


def _each(
    array: typed.Expression, element: typed.Column, value: typed.Expression
) -> typed.Expression:
    if value is element:
        return array
    assert isinstance(array.type, t.ArrayType)
    function = typed.Lambda(value.type, value.nullable, (element,), value)
    data_type = replace(array.type, element=value.type)
    return typed.Call(
        data_type, array.nullable, "transform", "list_transform($0, $1)", (array, function)
    )
