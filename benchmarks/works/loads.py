"""Loads of other shapes of data than TPC-H's, from files as other tools write them."""

from functools import cache, partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

import lochan
from benchmarks.natives import deltalake as peer
from benchmarks.works.queries import SHAPES
from benchmarks.works.work import Work
from judge.environments import cached

_EVENT_ROWS = 2_000_000
_EVENTS = """
    select range as id, (hash(range) % 90000)::int as account,
        timestamp '2024-01-01' + to_milliseconds(range * 7919) as seen,
        (hash(range, 1) % 10000000) / 997 as score, range % 3 = 0 as paid,
        if(range % 11 = 0, null, 'Town ' || hash(range, 2) % 700 || ', Région 7') as place,
        'GET /items/' || substr(md5(range::varchar), 1, 12) as request
    from range({rows})
"""
_EVENT_COLUMNS = (
    "id bigint, account int, seen timestamp, score double, paid boolean, "
    "place string, request string"
)
# The title, DuckDB's options to write it, and Spark's to read it.
_TEXTS = {
    "csv": (
        "CSV with quotes, times and CRLF",
        r"force_quote (place, request), new_line '\r\n'",
        ", header 'true'",
    ),
    "json": ("JSON lines", "format json", ""),
}
_CREATE = "create table t using delta {} location '{{warehouse}}/t' as select * from {}"


def works(scale: float) -> dict[str, Work]:
    def work(title: str, statements: list[str], native: partial, names: partial) -> Work:
        more = {"also": ["sail"], "natives": {"deltalake": native}, "names": names}
        return Work(f"Load {title}", "delta", scale, statements, written="t", **more)

    found = {}
    for name, (title, _, _, partitioning, _) in SHAPES.items():
        create = _CREATE.format(partitioning, "parquet.`{source}`")
        native = partial(peer.load_source, ["day"] if partitioning else None)
        found[f"load-{name}"] = work(title, [create], native, partial(_shape, name))
    for kind, (title, _, options) in _TEXTS.items():
        view = f"create or replace temporary view events ({_EVENT_COLUMNS}) using {kind}"
        statements = [f"{view} options (path '{{source}}'{options})", _CREATE.format("", "events")]
        native = partial(peer.load_events, kind)
        found[f"load-events-{kind}"] = work(title, statements, native, partial(_events, kind))
    return found


@cache
def _shape(name: str, scale: float) -> dict[str, Path]:
    """With pyarrow's defaults."""
    _, most, columns, _, _ = SHAPES[name]
    rows = int(most * scale)
    query = f"select id, {columns.format(rows=rows)} from range({rows})"

    def write(folder: Path) -> None:
        pq.write_table(lochan.connect().sql(query).to_arrow(), folder / "source.parquet")

    return {"source": cached("shape", (query, pa.__version__), write) / "source.parquet"}


@cache
def _events(kind: str, scale: float) -> dict[str, Path]:
    query = _EVENTS.format(rows=int(_EVENT_ROWS * scale))
    statement = f"copy ({query}) to ? ({_TEXTS[kind][1]})"

    def write(folder: Path) -> None:
        duckdb.execute(statement, [str(folder / f"source.{kind}")])

    return {"source": cached("events", statement, write) / f"source.{kind}"}
