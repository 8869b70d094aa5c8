"""Each target gives a function that tries one bad input, and what its errors must name."""

import base64
import json
import struct
import zipfile
import zlib
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct
from msgspec.structs import replace
from pyroaring import BitMap64

import lochan
from judge.cases import read_cases
from lochan.engine import parquet_metadata as m
from lochan.functions.kernels import variant_bytes
from lochan.functions.regex.matching import compiled
from lochan.sql.parser import parse_statement
from lochan.storage.local import LocalStorage
from lochan.tables.delta import deletion_vectors as vectors
from lochan.tables.delta.actions import DeletionVector
from lochan.tables.hudi import log_format, log_merge, log_records
from lochan.tables.hudi.key_footer import KeyFooter
from lochan.tables.splice.edits import Edit
from lochan.tables.splice.source import open_source
from tests.fuzzing import hudi_records
from tests.fuzzing.mutations import extreme, mutated_bytes, mutated_text
from tests.transactions.support import forget_tables

TESTS = Path(__file__).parents[1]


def connect(directory):
    return lochan.connect({"spark.sql.warehouse.dir": str(directory), "spark.master": "local[1]"})


def sql(_):
    files = [TESTS / "sql/syntax.sql", *sorted(TESTS.glob("cases/[cdqt]*/*.sql"))]
    texts = [case.text for file in files for case in read_cases(file) if len(case.text) < 300]
    return lambda rng: parse_statement(mutated_text(rng, texts)), ""


def regex(_):
    texts = [
        r"(?i)(?<n>[a-f&&[^c]]{2,5})\k<n>|\d++(?<=a|bc)$",
        r"^\x{41}\u0041\0101\cA\Q.*\E(a{3})*?\1\R+",
        r"(?x-s: [\p{Lower}\s-z] # c" "\n" r")(?>.{1,})(?!\z){2}",
    ]
    return lambda rng: compiled(mutated_text(rng, texts)).search("a1 B"), ""


def datetime_pattern(directory):
    db = connect(directory)
    texts = ["yyyy-MM-dd['T'HH:mm[:ss[.SSS]]]XXX", "G y MMMM d h:m a VV ''", "yy/D 'at' K O"]
    calls = ["date_format(timestamp '2020-01-02 03:04:05', :p)", "try_to_timestamp('2020', :p)"]

    def case(rng):
        db.sql(f"select {rng.choice(calls)}", {"p": mutated_text(rng, texts)}).rows()

    return case, ""


def variant_table(path, parts, kind="variant"):
    """With one value, as Spark 4.0 stores it."""
    (path / "_delta_log").mkdir(parents=True)
    pq.write_table(pa.table({"v": [parts]}), file := path / "data.parquet")
    field = {"name": "v", "type": kind, "nullable": True, "metadata": {}}
    schema = json.dumps({"type": "struct", "fields": [field]})
    features = {name: ["variantType"] for name in ("readerFeatures", "writerFeatures")}
    table = {"id": "1", "format": {"provider": "parquet"}, "partitionColumns": []}
    added = {"path": file.name, "partitionValues": {}, "modificationTime": 0, "dataChange": True}
    actions = [
        {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, **features}},
        {"metaData": {**table, "schemaString": schema, "configuration": {}}},
        {"add": {**added, "size": file.stat().st_size}},
    ]
    (path / f"_delta_log/{0:020}.json").write_text("".join(f"{json.dumps(a)}\n" for a in actions))
    return f"delta.`{path}`"


def variant(directory):
    db = connect(directory)
    value = {"a": [1, 2**40, Decimal("1.5"), 0.5, None, [[True]]], "b": {"c": "é" * 40, "a": "x"}}
    data, cut = variant_bytes.encode(value), 9
    reads = ["to_json(v)", "schema_of_variant(v)", "variant_get(v, '$.a[1]')::string", "v"]

    def case(rng):
        parts = {"value": data[cut:], "metadata": data[:cut]}
        name = rng.choice(["value", "value", "metadata"])
        parts[name] = mutated_bytes(rng, parts[name])
        table = variant_table(directory / str(rng.random()), parts)
        db.sql(f"select {rng.choice(reads)} from {table}").rows()

    return case, ""


def deletion_vector(directory):
    bitmap = BitMap64([1, 5, 9, *range(70_000, 70_100), 2**20])
    name, content, [stored] = vectors.new_file([bitmap])
    table = SimpleNamespace(location=str(directory), storage_at=lambda _: LocalStorage())

    def case(rng):
        data, vector, file = mutated_bytes(rng, content[5:-4]), stored, content
        match rng.randrange(4):
            case 0:
                text = base64.b85encode(data, pad=True)
                text = text.translate(bytes.maketrans(vectors._BASE85, vectors._Z85)).decode()
                vector = DeletionVector("i", text, len(data), len(bitmap))
            case 1:  # with a checksum that fits
                file = struct.pack(f">bI{len(data)}sI", 1, len(data), data, zlib.crc32(data))
                vector = replace(stored, size_in_bytes=len(data))
            case 2:
                file = mutated_bytes(rng, content)
            case 3:
                field = rng.choice(stored.__struct_fields__)
                old = getattr(stored, field)
                new = mutated_text(rng, [old]) if isinstance(old, str) else extreme(rng)
                vector = replace(stored, **{field: new})
        (directory / name).write_bytes(file)
        rows = list(vectors.read(vector, "data.parquet", table))
        assert rows == sorted(set(rows)) and len(rows) == vector.cardinality

    return case, "data.parquet"


def spark_table(directory, name):
    with zipfile.ZipFile(TESTS / f"hudi/spark_tables/{name}.zip") as archive:
        archive.extractall(directory / name)
    return next((directory / name).rglob(".hoodie")).parent


def hudi_log(directory):
    db, logs = connect(directory), []
    log_merge.read_log = lambda *given: logs.append(given) or log_records.read_log(*given)
    for name in ("deletes_v6", "partial_v9"):
        db.sql(f"select * from hudi.`{spark_table(directory, name)}`").rows()
    logs.sort(key=lambda given: given[4].name)

    def case(rng):
        engine, storage, *rest = rng.choice(logs)

        def read(path):
            data = storage.read(path)
            if rng.random() < 0.2:
                return mutated_bytes(rng, data)
            block = rng.choice(log_format.parse(data))
            header, content = dict(block.header), bytes(block.content)
            if rng.random() < 0.3:
                key = rng.choice(list(header))
                header[key] = mutated_text(rng, [header[key] or " "])
            else:
                content = mutated_bytes(rng, content)
            return data + log_format.serialize(block.type, header, content)

        for records in log_records.read_log(engine, SimpleNamespace(read=read), *rest).blocks:
            records.rows.validate(full=True)
            records.entries.validate(full=True)

    return case, ".log."


def hudi_table(directory, pattern):
    db = connect(directory)
    tables = [spark_table(directory, name) for name in ("deletes_v6", "partial_v9")]

    def case(rng):
        table = rng.choice(tables)
        file = rng.choice(sorted(table.rglob(pattern)))
        data = file.read_bytes()
        if data.startswith(b"Obj") or rng.random() < 0.5:
            file.write_bytes(mutated_bytes(rng, data))
        else:
            file.write_text(mutated_text(rng, [data.decode()]))
        forget_tables()
        try:
            db.sql(f"explain select * from hudi.`{table}`").rows()
        finally:
            file.write_bytes(data)

    return case, str(directory) if pattern.endswith("commit") else ""


def numbers_in(node):
    """Each number of a footer, as its holder and its name."""
    for one in node if isinstance(node, list) else [node]:
        for name in one.__struct_fields__ if isinstance(one, Struct) else ():
            if type(value := getattr(one, name)) is int:
                yield one, name
            else:
                yield from numbers_in(value)


def splice(directory):
    rows = [{"a": n, "b": "xyz"[n % 3], "c": [n, None][: n % 3], "d": n / 2} for n in range(24)]
    source, target = directory / "source", directory / "target"
    options = {"row_group_size": 12, "max_rows_per_page": 4, "use_dictionary": ["b"]}
    pq.write_table(table := pa.Table.from_pylist(rows), source, store_schema=False, **options)
    data = source.read_bytes()
    start = m.read_footer(memoryview(data))[1]

    def read(path):
        with suppress(OSError, ValueError, pa.ArrowException):
            return pq.ParquetFile(path).read(use_threads=False).to_pylist()

    def case(rng):
        match rng.randrange(3):
            case 0:
                body = (mutated_bytes(rng, data[:start]) + data[:start])[:start]
                source.write_bytes(body + data[start:])
            case 1:
                footer = mutated_bytes(rng, data[start:-8])
                source.write_bytes(data[:start] + footer + struct.pack("<I", len(footer)) + m.MAGIC)
            case 2:
                footer = m.read_footer(memoryview(data))[0]
                holder, name = rng.choice(list(numbers_in(footer)))
                near = getattr(holder, name) + rng.choice([-4, -1, 1, 4])
                setattr(holder, name, rng.choice([near, near, 0, -1, 2**31 - 1]))
                with suppress(OverflowError):
                    source.write_bytes(data[:start] + m.file_ending(footer))
        opened = open_source(str(source))
        deleted = rng.choice([[], [], [17]])
        edit = Edit(np.array(deleted, np.int64), np.array([5]), {"a": pa.chunked_array([[-1]])})
        if not (opened and opened.holds(table.schema) and opened.allows(edit)):
            return
        target.unlink(missing_ok=True)
        opened.splice(str(target), edit, "snappy")
        before, after = read(source), read(target)
        if before is None and after is None:  # damage inside a page, which is copied as it is
            stored = [bytes(chunk.parts[0]) for group in opened.groups for chunk in group.chunks]
            assert b"".join(stored) == source.read_bytes()[4:start], "pages are lost"
            return
        edited = [
            [row | {"a": -1} if n == 5 else row for n, row in enumerate(one) if n not in deleted]
            for one in (rows, before or rows)
        ]
        assert repr(after) in map(repr, edited), "other rows"

    return case, "source"


def key_footer(_):
    keys = pa.array(["a", "é", "z"])
    (footer := KeyFooter(True)).add(keys)
    entries = footer.entries()
    bloom = b"org.apache.hudi.bloomfilter"

    def case(rng):
        name, stored = rng.choice([bloom, *entries]), base64.b64decode(entries[bloom])
        new = mutated_bytes(rng, entries[name])
        if name == bloom and rng.random() < 0.7:
            new = base64.b64encode(mutated_bytes(rng, stored[:38]) + stored[38:])
        (footer := KeyFooter(True)).add_stored(entries | {name: new}, lambda: [keys])
        footer.add(keys)
        written, at = base64.b64decode(footer.entries()[bloom]), 25
        for _ in range(struct.unpack_from(">i", written, 21)[0]):  # as Hudi reads them
            at += 13 + (struct.unpack_from(">i", written, at + 9)[0] + 7) // 8
        assert at == len(written)

    return case, ""


# With the number of cases in one round.
TARGETS = {
    "sql": (sql, 300),
    "regex": (regex, 40),
    "datetime_pattern": (datetime_pattern, 5),
    "variant": (variant, 10),
    "deletion_vector": (deletion_vector, 200),
    "hudi_log": (hudi_log, 60),
    "hudi_timeline": (lambda directory: hudi_table(directory, "[0-9]*commit"), 10),
    "hudi_properties": (lambda directory: hudi_table(directory, "hoodie.properties"), 10),
    "hudi_records": (lambda directory: hudi_records.target(connect(directory), directory), 12),
    "splice": (splice, 60),
    "key_footer": (key_footer, 100),
}
