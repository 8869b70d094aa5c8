"""MERGE into other shapes of table than TPC-H's. Every column but the key gets a new value."""

from benchmarks.natives import deltalake as peer
from benchmarks.works.queries import SHAPES
from benchmarks.works.work import Table, Work

_MERGE = (
    "merge into t using s on t.id = s.id "
    "when matched then update set * when not matched then insert *"
)
# Each hundredth row takes the values of the next one. A tenth of these rows have new keys.
_KEY = "if(id % 1000 = 1, -id, id - 1)"


def works(scale: float) -> dict[str, Work]:
    return {f"merge-{name}": _work(name, scale) for name in SHAPES}


def _work(shape: str, scale: float) -> Work:
    title, most, columns, partitioning, _ = SHAPES[shape]
    rows = int(most * scale) // 2

    def table(name: str, layout: str, key: str, ids: str) -> Table:
        create = f"create table {name} using delta {layout} location '{{warehouse}}/{name}'"
        query = f"select {key} as id, {columns.format(rows=rows)} from range({ids})"
        return Table(name, scale, (f"{create} as {query}",))

    given = [table("t", partitioning, "id", f"{rows}"), table("s", "", _KEY, f"1, {rows}, 100")]
    return Work(
        f"MERGE 1% into {title}",
        "delta",
        scale,
        [_MERGE],
        given,
        written="t",
        also=["sail"],
        natives={"deltalake": peer.merge_table},
    )
