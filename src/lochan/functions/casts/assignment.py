"""Store assignment: how a value becomes a table's column."""

import re

from msgspec import Struct
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, quoted
from lochan.functions.casts import rules
from lochan.functions.casts.cast import cast, convert
from lochan.functions.casts.checks import or_fail
from lochan.functions.casts.nested import rebuild, repack
from lochan.functions.context import Context
from lochan.plan.dialect import fail, string
from lochan.plan.typed import Call, Expression, Literal

_INCOMPATIBLE = "INCOMPATIBLE_DATA_FOR_TABLE"


def store_assign(
    expression: Expression,
    field: t.StructField,
    context: Context,
    *,
    by_name: bool,
    not_null_error: str,
    length_error: str = "EXCEED_LIMIT_LENGTH",
    any_cast: bool = False,
) -> Expression:
    """The value as `field.type`. `by_name` says how the fields of structs are matched.

    With `any_cast`, the ANSI policy takes every value that an ANSI cast takes.
    """
    assignment = _Assignment(context, by_name, not_null_error, length_error, any_cast)
    stored = assignment.assign(expression, declared_type(field), field.nullable, (field.name,))
    if stored.type == field.type:
        return stored
    return Call(field.type, stored.nullable, "cast", "$0", (stored,))


class _Assignment(Struct, frozen=True):
    context: Context
    by_name: bool
    not_null_error: str
    length_error: str
    any_cast: bool

    def assign(
        self, value: Expression, target: t.DataType, nullable: bool, path: tuple[str, ...]
    ) -> Expression:
        if isinstance(target, rules.NESTED) and type(value.type) is type(target):
            stored = self._nested(value, target, path)
        else:
            stored = self._atomic(value, t.without_char_types(target), path)
        if isinstance(target, t.CharType | t.VarcharType):
            stored = _within_length(stored, target, self.length_error)
        if nullable or not stored.nullable:
            return stored
        if isinstance(stored, Literal) and stored.value is not None:
            return replace(stored, nullable=False)
        error = fail(self.not_null_error, string(f"The column {quoted(*path)} cannot be NULL."))
        template = f"CASE WHEN $0 IS NULL THEN {error} ELSE $0 END"
        return Call(stored.type, False, "assert_not_null", template, (stored,))

    def _atomic(self, value: Expression, target: t.DataType, path: tuple[str, ...]) -> Expression:
        source = value.type
        if source == target:
            return value
        policy = self.context.settings["spark.sql.storeAssignmentPolicy"].strip().lower()
        if policy == "legacy" and rules.can_cast(source, target, ansi=False):
            return convert(value, target, "legacy", self.context)
        only_by_cast = self.any_cast and policy == "ansi" and not rules.can_store(source, target)
        if only_by_cast and rules.can_cast(source, target, ansi=True):
            return convert(value, target, "ansi", self.context)
        if not (rules.can_store if policy == "ansi" else rules.can_up_cast)(source, target):
            raise AnalysisError(
                f"{_INCOMPATIBLE}.CANNOT_SAFELY_CAST",
                f"Cannot safely cast {quoted(*path)} from {source.sql} to {target.sql}.",
            )
        stored = convert(value, target, "ansi", self.context)
        narrows = isinstance(target, rules.EXACT_NUMBERS) and not rules.can_up_cast(source, target)
        if not narrows or not isinstance(stored, Call):
            return stored
        message = string(f" does not fit the {target.sql} column {quoted(*path)}.")
        error = fail("CAST_OVERFLOW_IN_TABLE_INSERT", f"'The {source.sql} ', $0, {message}")
        # NaN and the infinities become a NULL decimal, even under ANSI.
        to_decimal = isinstance(source, rules.FLOATING) and isinstance(target, t.DecimalType)
        lenient = cast(value, target, self.context, is_try=True)
        assert isinstance(lenient, Call)
        present = "isfinite($0)" if to_decimal else "$0 IS NOT NULL"
        return replace(stored, template=or_fail(lenient.template, error, present))

    def _nested(self, value: Expression, target: t.DataType, path: tuple[str, ...]) -> Expression:
        plain = t.without_char_types(target)
        if value.type == plain and not _has_lengths(target):
            return value
        if isinstance(target, t.StructType):
            assert isinstance(value.type, t.StructType)
            assert isinstance(plain, t.StructType)
            indexes = self._match_fields(value.type, target, path)
            fields = target.fields

            def assign_field(part: Expression, position: int) -> Expression:
                field = fields[position]
                return self.assign(part, declared_type(field), field.nullable, (*path, field.name))

            return repack(value, plain, indexes, assign_field)
        inner = rules.parts(target)
        names = ("key", "value") if isinstance(target, t.MapType) else ("element",)
        return rebuild(
            value, plain, lambda part, i: self.assign(part, *inner[i], (*path, names[i]))
        )

    def _match_fields(
        self, source: t.StructType, target: t.StructType, path: tuple[str, ...]
    ) -> list[int]:
        """For each field of the target, its index in the source."""
        indexes = list(range(min(len(source.fields), len(target.fields))))
        if self.by_name:
            fold = str if self.context.settings.case_sensitive else str.lower
            names = [fold(name) for name in source.names]
            for name in target.names:
                if (count := names.count(fold(name))) != 1:
                    subclass = "AMBIGUOUS_COLUMN_NAME" if count else "CANNOT_FIND_DATA"
                    message = f"The data has {count} fields for {quoted(*path, name)}."
                    raise AnalysisError(f"{_INCOMPATIBLE}.{subclass}", message)
            indexes = [names.index(fold(name)) for name in target.names]
        if missing := target.names[len(indexes) :]:
            message = f"The data for {quoted(*path)} lacks {', '.join(map(quoted, missing))}."
            raise AnalysisError(f"{_INCOMPATIBLE}.STRUCT_MISSING_FIELDS", message)
        used = set(indexes)
        if extra := [name for index, name in enumerate(source.names) if index not in used]:
            message = f"{quoted(*path)} has no place for {', '.join(map(quoted, extra))}."
            raise AnalysisError(f"{_INCOMPATIBLE}.EXTRA_STRUCT_FIELDS", message)
        return indexes


def declared_type(field: t.StructField) -> t.DataType:
    """The field's type, with CHAR and VARCHAR back in the places that its metadata gives."""
    if t.CHAR_VARCHAR_KEY not in field.metadata:
        return field.type
    # String types stand in the text in the order in which `transform_type` meets them.
    text = re.sub(r"`(?:[^`]|``)*`", "", field.metadata[t.CHAR_VARCHAR_KEY].lower())
    found = re.finditer(
        r"(?:^|[<,:])\s*(string|char|varchar)(?:\(\s*(\d+)\s*\))?\s*(?=[>,]|$)", text
    )

    def restore(data_type: t.DataType) -> t.DataType:
        if data_type != t.STRING or (written := next(found, None)) is None or not written[2]:
            return data_type
        return (t.CharType if written[1] == "char" else t.VarcharType)(int(written[2]))

    return t.transform_type(field.type, restore)


def unpadded(value: Expression, field: t.StructField) -> Expression:
    """For comparing stored values: Delta pads a CHAR in some writes, and not in others."""
    if not isinstance(declared_type(field), t.CharType):
        return value
    return Call(t.STRING, value.nullable, "rtrim", "rtrim($0, ' ')", (value,))


def _has_lengths(data_type: t.DataType) -> bool:
    return any(
        isinstance(nested, t.CharType | t.VarcharType)
        or (
            isinstance(nested, t.StructType)
            and any(t.CHAR_VARCHAR_KEY in field.metadata for field in nested.fields)
        )
        for nested in t.nested_types(data_type)
    )


def _within_length(
    value: Expression, declared: t.CharType | t.VarcharType, error_class: str
) -> Expression:
    """Trailing spaces past the limit are dropped, and a CHAR is padded."""
    limit = declared.length
    error = fail(error_class, f"'A value is longer than {declared.sql} allows.'")
    short = f"rpad($0, {limit}, ' ')" if isinstance(declared, t.CharType) else "$0"
    template = (
        f"CASE WHEN length($0) <= {limit} THEN {short}"
        f" WHEN length(rtrim($0, ' ')) > {limit} THEN {error} ELSE left($0, {limit}) END"
    )
    return Call(t.STRING, value.nullable, "check_length", template, (value,))
