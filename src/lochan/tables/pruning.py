"""Leaves out the files that cannot hold a matching row, by partition value and by statistics."""

from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa

from lochan.core import types as t
from lochan.engine.arrow_conditions import rows_where
from lochan.engine.engine import Engine
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import TRUE, Call, Column, Expression, Literal
from lochan.tables.arrays import longs, take

# Given the path to a field and its type: a table with a row for each file, or None. Its columns
# are `minimum` and `maximum`, of that type, then the booleans `has_nulls` and `has_values`; NULL
# is "not known". Bounds may leave NaN out, and a string's maximum may be a prefix of the real one.
Statistics = Callable[[tuple[str, ...], t.DataType], pa.Table | None]

_MIRRORED = {"=": "=", "<=>": "<=>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull"}
_NEGATED |= {"isnotnull": "isnull", "and": "or", "or": "and"}
_LONGEST_LIST = 50  # a longer IN list is tested by its range alone
_DIGITS = {8: 3, 16: 5, 32: 10, 64: 19}


def prune(
    engine: Engine,
    files: pa.Table,
    columns: Sequence[Column],
    predicates: Sequence[Expression],
    partitions: Mapping[str, str],
    statistics: Statistics | None = None,
) -> pa.Table:
    """The rows of `files`, in order, whose file may hold a row that passes every predicate.

    `partitions` maps a partition column's name to the column of `files` with its typed value.
    The answer is exact for predicates that read partition columns alone.
    """
    if not files.num_rows or not predicates:
        return files
    tests = _FileTests(statistics)
    for column in columns:
        if column.name in partitions:
            tests.add_partition(column, files[partitions[column.name]])
    condition = build.all_of(map(tests.may_hold, predicates))
    if condition == TRUE:
        return files
    kept = rows_where(condition, {column.id: values for column, values in tests.inputs})
    if kept is None:
        kept = _rows_where(engine, condition, tests.inputs, files.num_rows)
    return take(files, kept)


def _rows_where(
    engine: Engine,
    condition: Expression,
    inputs: Sequence[tuple[Column, pa.ChunkedArray]],
    count: int,
) -> pa.Array:
    number, read = typed.new_column("number", t.LONG), typed.column_ids(condition)
    inputs = [(number, pa.arange(0, count)), *(pair for pair in inputs if pair[0].id in read)]
    table = pa.Table.from_arrays([values for _, values in inputs], [""] * len(inputs))
    source = op.ArrowScan(tuple(column for column, _ in inputs), table)
    kept = engine.collect(op.project(op.where(source, condition), [number]))[0]
    return longs(sorted(kept.to_pylist()))


def reads_only(columns: Sequence[Column], predicate: Expression, names: Sequence[str]) -> bool:
    """Whether the predicate reads no column but those with these names."""
    return typed.column_ids(predicate) <= {column.id for column in columns if column.name in names}


def asks_for_nulls(predicates: Sequence[Expression]) -> bool:
    """Whether `has_nulls` could rule out a file."""
    calls = (node for one in predicates for node in typed.walk(one) if isinstance(node, Call))
    return any(call.name in ("isnull", "isnotnull", "<=>") for call in calls)


class _FileTests:
    """Turns conditions on rows into conditions on files, which are never NULL."""

    def __init__(self, statistics: Statistics | None) -> None:
        self.inputs: list[tuple[Column, pa.ChunkedArray]] = []
        self._statistics = statistics
        self._partition_ids: set[int] = set()
        self._fields: dict[tuple[str, ...], dict[str, Column] | None] = {}

    def add_partition(self, column: Column, values: pa.ChunkedArray) -> None:
        self._partition_ids.add(column.id)
        self.inputs.append((column, values))

    def may_hold(self, condition: Expression, negated: bool = False) -> Expression:
        if self._is_fixed(condition):
            return build.is_true(build.negate(condition) if negated else condition)
        if not isinstance(condition, Call):
            return TRUE
        arguments = condition.arguments
        if condition.name == "not":
            return self.may_hold(arguments[0], not negated)
        match _NEGATED.get(condition.name) if negated else condition.name:
            case "and":
                return build.all_of(self.may_hold(part, negated) for part in arguments)
            case "or":
                return _any_of([self.may_hold(part, negated) for part in arguments])
            case "isnull" | "isnotnull" as name:
                known = self._known(arguments[0])
                flag = "has_nulls" if name == "isnull" else "has_values"
                return _unless_false(known[flag]) if known else TRUE
            case "in" if all(map(self._is_fixed, arguments[1:])):
                return self._among(arguments[0], arguments[1:])
            case str(name) if name in _MIRRORED and self._is_fixed(arguments[0]):
                return self._compared(_MIRRORED[name], arguments[1], arguments[0])
            case str(name) if name in (*_MIRRORED, "startswith") and self._is_fixed(arguments[1]):
                return self._compared(name, *arguments)
        return TRUE

    def _is_fixed(self, expression: Expression) -> bool:
        """Whether it has one value throughout a file."""
        return typed.column_ids(expression) <= self._partition_ids

    def _among(self, operand: Expression, values: Sequence[Expression]) -> Expression:
        if len(values) <= _LONGEST_LIST:
            return _any_of([self._compared("=", operand, value) for value in values])
        listed = ", ".join(f"${index}" for index in range(len(values)))
        least, greatest = (
            build.native(operand.type, f"{end}({listed})", *values) for end in ("least", "greatest")
        )
        return build.all_of(
            [self._compared(">=", operand, least), self._compared("<=", operand, greatest)]
        )

    def _compared(self, name: str, operand: Expression, value: Expression) -> Expression:
        known = self._known(operand)
        if not known or operand.type != value.type:
            return TRUE
        if name == "<=>":
            when_null = (build.is_null(value), _unless_false(known["has_nulls"]))
            return build.case([when_null], self._compared("=", operand, value))
        minimum, maximum = known["minimum"], known["maximum"]
        tests: list[Expression] = [known["has_values"]]
        if name in ("<", "<=", "="):
            tests.append(build.compare("<" if name == "<" else "<=", minimum, value))
        if name == "startswith" and value.type == t.STRING:
            tests.append(_or_starts_with(build.compare("<=", minimum, value), minimum, value))
        if name not in ("<", "<="):
            tests.append(_reaches(maximum, name, value))
        return _unless_false(build.all_of(tests))

    def _known(self, operand: Expression) -> Mapping[str, Expression] | None:
        """The statistics of a field, or of a cast of one that keeps its order."""
        if isinstance(operand, Call) and operand.name == "cast" and len(operand.arguments) == 1:
            inner = operand.arguments[0]
            known = self._known(inner) if keeps_order(inner.type, operand.type) else None
            if not known:
                return None
            bounds = {end: operand.with_children((known[end],)) for end in ("minimum", "maximum")}
            return {**known, **bounds}
        path = _path(operand)
        if path is None or self._statistics is None:
            return None
        if path not in self._fields:
            self._fields[path] = None
            if (table := self._statistics(path, operand.type)) is not None:
                types = (operand.type, operand.type, t.BOOLEAN, t.BOOLEAN)
                columns = list(map(typed.new_column, table.column_names, types))
                self.inputs += zip(columns, table.columns, strict=True)
                self._fields[path] = {column.name: column for column in columns}
        return self._fields[path]


def _reaches(maximum: Expression, name: str, value: Expression) -> Expression:
    if value.type == t.STRING:
        return _or_starts_with(build.compare(">=", maximum, value), value, maximum)
    if isinstance(value.type, t.FloatType | t.DoubleType):
        # NaN is above every number, and the maximum may have left it out.
        equal = build.native(t.BOOLEAN, "$0 >= $1 OR isnan($1)", maximum, value)
        return equal if name == "=" else TRUE
    if name == "startswith":
        return TRUE
    return build.compare(">" if name == ">" else ">=", maximum, value)


def _or_starts_with(condition: Expression, text: Expression, prefix: Expression) -> Expression:
    starts = Call(t.BOOLEAN, True, "startswith", "starts_with($0, $1)", (text, prefix))
    return build.any_of([condition, starts])


def _path(expression: Expression) -> tuple[str, ...] | None:
    match expression:
        case Column():
            return (expression.name,)
        case Call(name="getfield", arguments=(struct, Literal(value=index))):
            parent = _path(struct)
            if parent and isinstance(struct.type, t.StructType):
                return (*parent, struct.type.fields[index].name)
    return None


def keeps_order(source: t.DataType, target: t.DataType) -> bool:
    """Whether the cast never fails, and never puts a greater value before a smaller one."""
    match source, target:
        case t.IntegralType(), t.IntegralType():
            return source.bits <= target.bits
        case t.IntegralType(), t.DecimalType(precision, scale):
            return _DIGITS[source.bits] <= precision - scale
        case t.DecimalType(), t.DecimalType(precision, scale):
            return source.scale <= scale and source.precision - source.scale <= precision - scale
        case t.IntegralType() | t.FloatType(), t.DoubleType():
            return True
    return False


def _unless_false(condition: Expression) -> Expression:
    return Call(t.BOOLEAN, False, "isnotfalse", "coalesce($0, TRUE)", (condition,))


def _any_of(conditions: Sequence[Expression]) -> Expression:
    return TRUE if TRUE in conditions else build.any_of(conditions)
