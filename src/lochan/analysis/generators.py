"""Generators, in a select list, a LATERAL VIEW or FROM."""

from collections.abc import Sequence

from msgspec.structs import replace

from lochan.analysis.bound import Bound, bind, side_by_side
from lochan.analysis.checks import require_plain
from lochan.analysis.expressions import resolve
from lochan.analysis.resolver import Resolver
from lochan.analysis.scopes import scope_of
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.registry import Generator
from lochan.plan import build, typed
from lochan.plan import expressions as ex
from lochan.plan import operators as op
from lochan.plan import relations as rel


def generate(
    plan: op.Operator, generator: Generator, names: Sequence[str] = (), outer: bool = False
) -> tuple[op.Operator, tuple[typed.Column, ...]]:
    """A plan that outputs `plan`'s columns and then the generator's, and the generator's."""
    fields, outer = generator.fields, outer or generator.outer
    if names and len(names) != len(fields):
        raise AnalysisError(
            "UDTF_ALIAS_NUMBER_MISMATCH",
            f"The generator gives {len(fields)} columns, and has {len(names)} aliases.",
        )
    array = require_plain(generator.array, "a generator's argument")
    assert isinstance(array.type, t.ArrayType)
    index = typed.new_column("index", t.INT, outer)
    element = typed.new_column("element", array.type.element, outer or array.type.contains_null)
    unnest = op.Unnest((*plan.output, index, element), plan, array, outer)
    values = list(generator.columns(index, element))
    if outer:
        present = build.is_not_null(index)
        values = [
            value
            if isinstance(value, typed.Column)
            else build.case([(present, value)], typed.literal(None, value.type))
            for value in values
        ]
    columns = tuple(
        typed.new_column(name, field.type, field.nullable or outer, field.metadata)
        for name, field in zip(names or [field.name for field in fields], fields, strict=True)
    )
    return op.Project((*plan.output, *columns), unnest, (*plan.output, *values)), columns


def resolve_generator(call: ex.FunctionCall, source: Bound, resolver: Resolver) -> Generator:
    generator = resolve(call, scope_of(resolver, source)).expression
    if not isinstance(generator, Generator):
        message = f"{quoted(call.name)} is no generator."
        raise AnalysisError("UNSUPPORTED_GENERATOR.NOT_GENERATOR", message)
    return generator


def lateral_view(view: rel.LateralView, resolver: Resolver) -> Bound:
    return with_generated(resolver.relation(view.child), view, resolver)


def with_generated(source: Bound, view: rel.LateralView, resolver: Resolver) -> Bound:
    generator = resolve_generator(view.generator, source, resolver)
    plan, columns = generate(source.plan, generator, view.columns, view.outer)
    generated = bind(plan, (view.name,) if view.name else (), columns)
    return replace(side_by_side([source, generated]), plan=plan)
