"""What recorded cases cannot show: the shape of typed expressions, and assignment by name."""

from decimal import Decimal

import pytest

from lochan.core import types as t
from lochan.core.errors import LochanError
from lochan.core.settings import Settings
from lochan.engine.engine import Engine
from lochan.functions.casts.assignment import store_assign
from lochan.functions.context import Context
from lochan.functions.digits import TO_ASCII
from lochan.functions.registry import apply
from lochan.plan.typed import literal, new_column
from lochan.sql.parser import parse_data_type


@pytest.fixture(scope="module")
def context():
    engine = Engine()
    yield Context(Settings({"spark.sql.session.timeZone": "UTC"}), engine.evaluate)
    engine.close()


@pytest.mark.parametrize(
    ("column_type", "written", "compared"),
    [
        (t.INT, literal("5", t.STRING), 5),
        (t.SHORT, literal(5, t.LONG), 5),
        (t.DecimalType(15, 2), literal(Decimal("0.050"), t.DecimalType(3, 3)), Decimal("0.05")),
        (t.DATE, literal("1970-01-03", t.STRING), 2),
        (t.TIMESTAMP, literal(1, t.DATE), 86_400_000_000),
    ],
)
def test_a_column_stays_bare_beside_a_literal(context, column_type, written, compared):
    column = new_column("c", column_type)
    left, right = apply(context, "<", column, written).arguments
    assert left is column
    assert (right.type, right.value) == (column_type, compared)


def assign(context, value, source, target):
    field = t.StructField("c", parse_data_type(target))
    given = literal(value, parse_data_type(source))
    stored = store_assign(given, field, context, by_name=True, not_null_error="NO_NULLS")
    assert stored.type == field.type
    return context.evaluate(stored)


def test_fields_are_assigned_by_name_at_any_depth(context):
    source, target = "array<struct<B: int, a: int>>", "array<struct<a: bigint not null, b: string>>"
    assert assign(context, ((1, 2), None), source, target) == ((2, "1"), None)


@pytest.mark.parametrize(
    ("target", "error_class"),
    [
        ("struct<b: int not null, a: int>", "NO_NULLS"),
        ("struct<a: int, c: int>", "CANNOT_FIND_DATA"),
        ("struct<a: int>", "EXTRA_STRUCT_FIELDS"),
    ],
)
def test_a_struct_that_does_not_fit_is_refused(context, target, error_class):
    with pytest.raises(LochanError, match=error_class):
        assign(context, (1, None), "struct<a: int, b: int>", target)


def test_bytes_that_a_string_cannot_hold_are_refused(db):
    with pytest.raises(LochanError, match="does not support bytes that are not UTF-8"):
        db.sql("select cast(b as string) from values (x'61'), (x'ff41') v(b)").rows()


def test_every_script_has_its_digits():
    digits = [c for c in map(chr, range(0x80, 0x10000)) if c.isdecimal()]
    assert {ord(c): ord(str(int(c))) for c in digits} == TO_ASCII
