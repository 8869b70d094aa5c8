"""Structs with fields added, replaced or dropped."""

from collections.abc import Sequence

from lochan.analysis.resolver import Resolver
from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.operators.extraction import extract_value, get_field, make_struct
from lochan.plan import build, typed
from lochan.plan.expressions import Name

Members = list[tuple[str, typed.Expression]]


def update_field(
    struct: typed.Expression, path: Name, value: typed.Expression | None, resolver: Resolver
) -> typed.Expression:
    """Drops the field if there is no value."""
    name, fold = path[0], resolver.fold
    members = members_of(struct)
    if len(path) > 1:
        inner = extract_value(struct, typed.literal(name, t.STRING), resolver.context)
        value = update_field(inner, path[1:], value, resolver)
    if value is None:
        members = [member for member in members if fold(member[0]) != fold(name)]
        if not members:
            message = f"Cannot drop {quoted(name)}, the last field of its struct."
            raise AnalysisError("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", message)
    elif any(fold(old) == fold(name) for old, _ in members):
        members = [(name, value) if fold(m[0]) == fold(name) else m for m in members]
    else:
        members.append((name, value))
    return rebuilt(struct, members)


def without_fields(
    struct: typed.Expression, paths: Sequence[Name], resolver: Resolver
) -> typed.Expression:
    """For `* EXCEPT`, which, unlike `dropFields`, makes a NULL struct one of NULLs."""
    kept = []
    for name, value in members_of(struct):
        inside = [path[1:] for path in paths if path[0] == resolver.fold(name)]
        if inside != [()]:
            kept.append((name, without_fields(value, inside, resolver) if inside else value))
    return make_struct(kept)


def members_of(struct: typed.Expression) -> Members:
    if not isinstance(struct.type, t.StructType):
        message = f"Cannot change the fields of a {struct.type.sql}: it must be a STRUCT."
        raise AnalysisError("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", message)
    return [(name, get_field(struct, index)) for index, name in enumerate(struct.type.names)]


def rebuilt(struct: typed.Expression, members: Members) -> typed.Expression:
    """A struct of `members` that is NULL where `struct` is."""
    value = make_struct(members)
    if not struct.nullable:
        return value
    assert isinstance(struct.type, t.StructType) and isinstance(value.type, t.StructType)
    # A field that is only read out of the struct is as nullable as it was inside.
    old = {get_field(struct, index): field for index, field in enumerate(struct.type.fields)}
    fields = zip(members, value.type.fields, strict=True)
    data_type = t.StructType(
        tuple(old[e] if e in old and old[e].name == name else new for (name, e), new in fields)
    )
    return build.native(data_type, "CASE WHEN $0 IS NOT NULL THEN $1 END", struct, value)
