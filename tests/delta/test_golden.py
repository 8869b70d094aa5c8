"""The Delta project's golden tables, against Spark's answers in `golden.json`."""

import json
import shutil

import pytest

from lochan import LochanError
from tests.delta.tables import GOLDEN_ANSWERS, digest, unpack_golden

ANSWERS = json.loads(GOLDEN_ANSWERS.read_text())
REFUSED = {
    "collations-table": "collations",
    "collations-preview-table": "collations",
    # These have no columns, so Spark never looks for their files.
    "corrupted-last-checkpoint": "FILE_NOT_EXIST",
    "deltalog-commit-info": "FILE_NOT_EXIST",
}


@pytest.fixture(scope="module")
def golden(shared, tmp_path_factory):
    return unpack_golden(shared, tmp_path_factory.mktemp("golden"))


def test_tables_read_as_in_spark(db, golden):
    def answer(name):
        try:
            return digest(db.sql(f"select * from delta.`{golden / name}`"))
        except LochanError as error:
            assert error.error_class != "INTERNAL_ERROR", name
            return "error"

    expected = {name: "error" if name in REFUSED else ANSWERS[name] for name in ANSWERS}
    assert {name: answer(name) for name in ANSWERS} == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *REFUSED.items(),
        ("versions-not-contiguous", "00000000000000000001.json is missing"),
        ("deltalog-invalid-protocol-version", "reader version 99"),
        ("deltalog-state-reconstruction-without-metadata", "no metaData action"),
        ("deltalog-state-reconstruction-from-checkpoint-missing-protocol", "no protocol action"),
        ("no-delta-log-folder", "is not a Delta table"),
    ],
)
def test_errors_name_their_cause(db, golden, name, cause):
    with pytest.raises(LochanError, match=cause):
        db.sql(f"select * from delta.`{golden / name}`").rows()


@pytest.mark.parametrize("name", ["dv-partitioned-with-checkpoint", "dv-with-columnmapping"])
def test_changing_files_that_have_deletion_vectors(db, tmp_path, golden, name):
    table = f"delta.`{shutil.copytree(golden / name, tmp_path / name)}`"
    query = f"select col1, col2 from {table} order by 1"
    before = db.sql(query).rows()
    db.sql(f"update {table} set col2 = 'new' where col1 % 3 = 0")
    db.sql(f"delete from {table} where col1 % 4 = 0")
    assert db.sql(query).rows() == [(n, s if n % 3 else "new") for n, s in before if n % 4]


def test_a_damaged_deletion_vector_is_an_error(db, golden, tmp_path):
    table = shutil.copytree(golden / "log-replay-dv-key-cases", tmp_path / "copy")
    for file in table.glob("deletion_vector_*"):
        data = bytearray(file.read_bytes())
        data[-5] ^= 1
        file.write_bytes(data)
    with pytest.raises(LochanError, match=r"deletion_vector_.*checksum"):
        db.sql(f"select * from delta.`{table}`").rows()
