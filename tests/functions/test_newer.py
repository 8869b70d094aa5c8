"""Functions that no judge has yet. The values follow from PySpark's documentation and the RFCs."""

import pytest

from lochan.core.errors import LochanError

ROWS = """(select k, x, a, parse_json('{"a":[1,null],"b":{"c":null}}') v, array(3F, 4F) f
    from values (1, 'p', array(1, null)), (3, null, array(2, 1)), (2, 'q', null), (null, 'r', null)
    t(k, x, a))"""
VALUES = {
    "max_by(x, k, 2)": [None, "q"],
    "min_by(x, k, 9)": ["p", "q", None],
    "max_by(x, k, 2) filter (where k > 5)": None,
    "sort_array(collect_union(a))": [1, 2],
    "sort_array(collect_union(a) respect nulls)": [None, 1, 2],
    "collect_union(a) filter (where k > 5)": [],
    "listagg(distinct x, '')": "pqr",
    "array(instr('aaa', 'aa', 1, 2), instr('abab', 'ab', -1), instr('abab', 'ab', -3))": [2, 3, 1],
    "array(instr('a', 'a', 0), instr('a', 'a', -2), instr('a', 'a', 2))": [0, 0, 0],
    "string(from_base32(to_base32('fo')))": "fo",
    "hex(hmac('Jefe', 'what do ya want for nothing?', 'MD5'))": "750C783E6AB0B503EAA86E310A5DB738",
    "to_json(variant_set(first(v), '$.d[1].e', 1))": (
        '{"a":[1,null],"b":{"c":null},"d":[null,{"e":1}]}'
    ),
    "to_json(variant_delete(first(v), '$.a[0]', '$.b.c.d', '$.b'))": '{"a":[null]}',
    "to_json(variant_strip_nulls(first(v)))": '{"a":[1],"b":{}}',
    "to_json(try_variant_array_append(first(v), '$.b', 1))": None,
    "array(vector_norm(first(f)), vector_norm(first(f), 1F))": [5, 7],
    "vector_cosine_similarity(first(f), array(0F, 0F))": None,
    "vector_inner_product(first(f), array(1F, null))": None,
}


def test_values(db):
    table = db.sql(f"select {', '.join(VALUES)} from {ROWS}").to_arrow()
    assert dict(zip(VALUES, (column[0].as_py() for column in table), strict=True)) == VALUES


@pytest.mark.parametrize(
    ("call", "error_class"),
    [
        ("to_json(variant_insert(v, '$.a', 1))", "VARIANT_DUPLICATE_KEY"),
        ("to_json(variant_set(v, '$.a.b', 1))", "VARIANT_PATH_TYPE_MISMATCH"),
        ("to_json(try_variant_set(v, '$', 1))", "INVALID_VARIANT_PATH"),
        ("to_json(variant_set(v, '$.a[999999999]', 1))", "VARIANT_SIZE_LIMIT"),
        ("vector_l2_distance(f, array(1F))", "VECTOR_DIMENSION_MISMATCH"),
        ("from_base32('1')", "CONVERSION_INVALID_INPUT"),
        ("sentences('日本語')", "UNSUPPORTED_FEATURE"),
    ],
)
def test_errors(db, call, error_class):
    with pytest.raises(LochanError, match=error_class):
        db.sql(f"select {call} from {ROWS}").to_arrow()
