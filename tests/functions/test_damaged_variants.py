"""Stored variants on which DuckDB's decoder would run away."""

import pyarrow as pa
import pytest

from lochan.core.errors import ExecutionError
from tests.fuzzing.targets import variant_table

NO_KEYS = b"\1\0\0"
HUGE = b"\x13\xff\xff\xff\x7f\0\0"  # an array that claims two billion elements
DAMAGED = {
    "a count": (HUGE, NO_KEYS),
    "a nested count": (b"\3\1\0\7" + HUGE, NO_KEYS),
    "members that share their bytes": (
        b"".join(bytes([3, 2, 0, 0, 5 * n + 1]) for n in reversed(range(50))) + b"\0",
        NO_KEYS,
    ),
    "a string over the next member": (b"\3\2\0\5\6\x40\1\0\0\0\0", NO_KEYS),
    "no value": (b"", NO_KEYS),
    "a value inside the metadata": (b"\0", NO_KEYS + HUGE),
    "no metadata": (b"\0", b""),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_is_refused(db, tmp_path, damage):
    table = variant_table(tmp_path, dict(zip(("value", "metadata"), DAMAGED[damage], strict=True)))
    with pytest.raises(ExecutionError, match="MALFORMED_VARIANT"):
        db.sql(f"select to_json(v) from {table}").rows()


def test_damage_inside_other_types_is_refused(db, tmp_path):
    damaged = pa.array([[{"a": {"value": HUGE, "metadata": NO_KEYS}}]])
    [value] = pa.MapArray.from_arrays([0, 1], ["k"], damaged)
    fields = [{"name": n, "type": "variant", "nullable": True, "metadata": {}} for n in "Ab"]
    struct = {"type": "struct", "fields": fields}
    array = {"type": "array", "elementType": struct, "containsNull": True}
    kind = {"type": "map", "keyType": "string", "valueType": array, "valueContainsNull": True}
    with pytest.raises(ExecutionError, match="MALFORMED_VARIANT"):
        db.sql(f"select v from {variant_table(tmp_path, value, kind)}").rows()
