"""`DataFrame.to` and `transpose`."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind
from lochan.analysis.checks import sort_key
from lochan.analysis.expressions import plain
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of, unresolved
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts import rules
from lochan.functions.casts.cast import cast, convert
from lochan.functions.casts.coercion import Widening
from lochan.functions.casts.nested import rebuild
from lochan.functions.operators.extraction import get_field, make_struct
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import frame_relations as frames
from lochan.plan import operators as op
from lochan.plan import relations as rel

Named = tuple[t.StructField, typed.Expression]


def to_schema(node: frames.ToSchema, resolver: Resolver) -> Bound:
    source = resolver.relation(node.child)
    given = [(column.field, column) for column in source.columns]
    items = tuple(
        ex.Resolved(value)
        if isinstance(value, typed.Column) and value.field == field
        else ex.Alias(ex.Resolved(value), (field.name,), field.metadata)
        for field, value in _Reconciler(source, resolver).fields(given, node.schema, ())
    )
    return resolver.relation(rel.Project(frames.Analysed(source), items))


class _Reconciler:
    """Matches fields by name at every depth, and casts as a table's INSERT would."""

    def __init__(self, source: Bound, resolver: Resolver) -> None:
        self._source, self._resolver = source, resolver

    def fields(
        self, given: Sequence[Named], wanted: t.StructType, path: ex.Name
    ) -> Iterator[Named]:
        by_name: dict[str, list[Named]] = {}
        for pair in given:
            by_name.setdefault(self._resolver.fold(pair[0].name), []).append(pair)
        for field in wanted.fields:
            name = (*path, field.name)
            field = replace(field, type=t.without_char_types(field.type))
            match by_name.get(self._resolver.fold(field.name), []):
                case [] if field.nullable:
                    yield field, typed.literal(None, field.type)
                case []:
                    error = "UNRESOLVED_FIELD" if path else "UNRESOLVED_COLUMN"
                    raise unresolved(name, self._source, error)
                case [(old, value)]:
                    value = replace(value, nullable=old.nullable)
                    value = self._value(value, field.type, field.nullable, name)
                    metadata = t.Metadata({**old.metadata, **field.metadata})
                    yield t.StructField(field.name, value.type, value.nullable, metadata), value
                case _:
                    message = f"The column or field {quoted(*name)} is ambiguous."
                    raise AnalysisError("AMBIGUOUS_COLUMN_OR_FIELD", message)

    def _value(
        self, value: typed.Expression, target: t.DataType, nullable: bool, path: ex.Name
    ) -> typed.Expression:
        source = value.type
        if value.nullable and not nullable:
            message = f"The column or field {quoted(*path)} is nullable, and must not be."
            raise AnalysisError("NULLABLE_COLUMN_OR_FIELD", message)
        if source == target:
            return value
        if isinstance(source, t.StructType) and isinstance(target, t.StructType):
            given = [(field, get_field(value, index)) for index, field in enumerate(source.fields)]
            struct = make_struct([(f.name, part) for f, part in self.fields(given, target, path)])
            missing = build.is_null(value), typed.literal(None, struct.type)
            return build.case([missing], struct) if value.nullable else struct
        if isinstance(target, t.ArrayType | t.MapType) and type(source) is type(target):
            inner = rules.parts(target)
            return rebuild(value, target, lambda part, i: self._value(part, *inner[i], path))
        if not rules.can_store(source, target):
            message = f"The column or field {quoted(*path)} is {source.sql}, not {target.sql}."
            raise AnalysisError("INVALID_COLUMN_OR_FIELD_DATA_TYPE", message)
        return convert(value, target, "ansi", self._resolver.context)


def transpose(node: frames.Transpose, resolver: Resolver) -> Bound:
    source, context = resolver.relation(node.child), resolver.context
    if not source.columns:
        return source
    index: typed.Expression = source.columns[0]
    if node.index is not None:
        index = plain(node.index, scope_of(resolver, source), "transpose")
    if not isinstance(index, typed.Column) or isinstance(index.type, rules.NESTED):
        message = "The index of `transpose` must be a column of an atomic type."
        raise AnalysisError("TRANSPOSE_INVALID_INDEX_COLUMN", message)
    others = [column for column in source.columns if column.id != index.id]
    common = _common_type([column.type for column in others], resolver)

    most = context.settings.integer("spark.sql.transposeMaxValues")
    present = op.where(source.plan, build.is_not_null(index))
    some = op.Limit(present.output, present, most + 1)
    cells = [(column.name, cast(column, common, context)) for column in others]
    ordered = op.Sort(some.output, some, (sort_key(index),))
    labeled = op.project(ordered, [("name", cast(index, t.STRING, context)), *cells])
    rows = resolver.environment.collect(labeled)
    if len(rows) > most:
        message = f"There are over {most} rows to transpose. Raise spark.sql.transposeMaxValues."
        raise AnalysisError("TRANSPOSE_EXCEED_ROW_LIMIT", message)
    key = typed.new_column("key", t.STRING, nullable=False)
    output = (key, *(typed.new_column(str(row[0]), common) for row in rows))
    turned = tuple(
        (typed.literal(column.name, t.STRING), *(typed.literal(row[at], common) for row in rows))
        for at, column in enumerate(others, start=1)
    )
    return bind(op.Values(output, turned))


def _common_type(types: Sequence[t.DataType], resolver: Resolver) -> t.DataType:
    widening = Widening.of(resolver.context, promotes_strings=False)
    common = widening.of_all(types) if types else t.STRING
    has_decimals = any(isinstance(data_type, t.DecimalType) for data_type in types)
    if common is None or (
        has_decimals and not (isinstance(common, t.DecimalType) and common in types)
    ):
        shown = ", ".join(dict.fromkeys(data_type.sql for data_type in types))
        message = f"The columns to transpose have no common type: {shown}."
        raise AnalysisError("TRANSPOSE_NO_LEAST_COMMON_TYPE", message)
    return common
