"""The `hudi` package, which only reads."""

from benchmarks.job import Job, Results
from benchmarks.sessions import arrow_totals


def read(job: Job) -> Results:
    import pyarrow as pa
    from hudi import HudiTableBuilder

    batches = HudiTableBuilder.from_base_uri(str(job.warehouse / "lineitem")).build().read()
    return [lambda: arrow_totals(pa.Table.from_batches(batches))]
