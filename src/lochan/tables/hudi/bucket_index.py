"""The bucket index: a key's hash says which file group of its partition holds it."""

from contextlib import ExitStack

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import ArrowFunction, Expression, literal
from lochan.tables.hudi.batch import Batch, Span, spans
from lochan.tables.hudi.index_config import HASH_FIELDS, NUM_BUCKETS
from lochan.tables.hudi.key_generator import KeyGenerator, Row
from lochan.tables.hudi.reader import Reader

_ORDINAL_BITS = 36
_SAMPLE_ROWS = 100


def _hash_codes(texts: pa.ChunkedArray) -> pa.Array:
    from lochan.tables.hudi.key_bytes import java_hash_codes

    codes = java_hash_codes(texts.combine_chunks()).astype("int64")
    return pa.Array.from_buffers(pa.int64(), len(codes), [None, pa.py_buffer(codes)])


_HASH_CODE = ArrowFunction("lochan_java_hash_code", _hash_codes, (t.STRING,), t.LONG)


def by_bucket(
    reader: Reader, keys: KeyGenerator, batch: Batch, held: ExitStack
) -> tuple[Batch, dict[tuple[str, int], Span]]:
    """The rows with new ordinals, so that those of each partition's bucket are one span."""
    engine = reader.table.engine
    template = f"($0 << {_ORDINAL_BITS}) + $1"
    ordinal = build.native(t.LONG, template, _bucket(keys, batch.row), batch.ordinal)
    rows = held.enter_context(
        engine.materialize(op.project(batch.rows, [("ordinal", ordinal), *batch.rows.output[1:]]))
    )
    bucket = build.native(t.LONG, f"$0 >> {_ORDINAL_BITS}", rows.output[0])
    found = engine.rows(spans(rows, [], [bucket]))
    return batch.only(engine, rows), {(path, n): Span(*span) for path, n, *span in found}


def check_buckets(reader: Reader, keys: KeyGenerator) -> None:
    """The options are seldom stored, and wrong ones would hide our rows from Hudi's index."""
    slices, count = reader.view.slices, keys.write.index.num_buckets
    prefixes = {one.file_id[:8] for one in slices}
    fits = all(prefix.isdigit() and int(prefix) < count for prefix in prefixes)
    if fits and slices:
        number = max(range(len(slices)), key=lambda number: slices[number].rows)
        row = {field.name: typed.column_for(field) for field in keys.schema.fields}
        rows = reader.read([number], list(row.values()))
        sample = op.Limit(rows.output, rows, _SAMPLE_ROWS)
        found = reader.table.engine.rows(op.project(sample, [("n", _bucket(keys, row, False))]))
        fits = set(found) <= {(int(slices[number].file_id[:8]),), (None,)}
    if not fits:
        raise AnalysisError(
            "HUDI_CONFIG_CONFLICT",
            f"The table's rows are not in the buckets that {NUM_BUCKETS}={count} and"
            f" {HASH_FIELDS}={','.join(keys.write.index.hash_fields)} give them.",
        )


def _bucket(keys: KeyGenerator, row: Row, strict: bool = True) -> Expression:
    """Hudi hashes the values that it parses back out of the key, and releases parse differently.

    A key that they would disagree on is an error, or else NULL.
    """
    index, names = keys.write.index, keys.config.record_key_fields
    if len(names) == 1:
        texts = [keys.record_key(row, keys.write.bare_keys)]
        test = "contains($0, ':')" + (" AND contains($0, ',')" if keys.config.version > 6 else "")
        unclear: Expression = build.native(t.BOOLEAN, test, *texts)
    else:
        every = dict(zip(names, map(keys.text, keys.key_values(row)), strict=True))
        parsed = "if($0 = '__empty__', '', nullif($0, '__null__'))"
        texts = [build.native(t.STRING, parsed, every[name]) for name in index.hash_fields]
        unclear = build.any_of(
            build.native(t.BOOLEAN, "contains($0, ',')", text) for text in every.values()
        )
    code: Expression = literal(1, t.LONG)
    for text in texts:  # `List.hashCode`, without its sign
        hashed = typed.Call(
            t.LONG, False, "hash", f"{_HASH_CODE.name}($0)", (text,), uses=(_HASH_CODE,)
        )
        code = build.native(t.LONG, f"($0 * 31::BIGINT + $1) & {2**31 - 1}", code, hashed)
    message = "Hudi's releases disagree on the bucket of a record key with such a ':' or ','."
    failure = build.fail(t.LONG, "HUDI_INVALID_RECORD_KEY", message)
    bucket = build.native(t.LONG, f"$0 % {index.num_buckets}", code)
    return build.case([(unclear, failure if strict else literal(None, t.LONG))], bucket)
