"""Runs of pieces of work, each on its own fresh copy of the tables."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from benchmarks.engines import SPARK, Process, lochan_sql
from benchmarks.job import Job, Measurement
from benchmarks.works.work import Table, Work
from judge.cases import is_query
from judge.environments import cached
from lochan.engine.file_identity import SETTLED_SECONDS


class Bench:
    def __init__(self, writer: str, scratch: Path) -> None:
        self._writer = writer  # the engine that makes the tables that every engine is given
        self._scratch = scratch
        self._tables: dict[Table, Path] = {}

    def prepare(self, works: Iterable[Work]) -> None:
        """Makes the given tables, with at most one process of the writer for each format."""
        writers: dict[str, Process] = {}

        def write(table: Table, table_format: str, warehouse: Path) -> None:
            if table.base:
                _copy(folder_of(table.base, table_format), warehouse / table.name)
            if callable(table.recipe):
                table.recipe(warehouse / table.name, table.scale)
                return
            if table_format not in writers:
                process = self.start(self._writer, table_format)
                writers[table_format] = stack.enter_context(closing(process))
            given = [table.base] if table.base else []
            work = Work("", table_format, table.scale, table.recipe, given, written=table.name)
            work = replace(work, names=table.names)
            writers[table_format].run(_job(work, self._writer, warehouse))

        def folder_of(table: Table, table_format: str) -> Path:
            if table not in self._tables:
                if self._writer == "spark":
                    recipe = (SPARK[table_format], table.description)
                    folder = cached("table", recipe, lambda into: write(table, table_format, into))
                else:  # what Lochan writes changes with its source, so it is not kept
                    write(table, table_format, folder := self._folder())
                self._tables[table] = folder / table.name
            return self._tables[table]

        with ExitStack() as stack:
            for work in works:
                for table in work.given:
                    folder_of(table, work.table_format)

    def start(self, engine: str, table_format: str) -> Process:
        return Process(engine, table_format, self._folder())

    def measure(self, work: Work, process: Process) -> tuple[Measurement, Path]:
        """Also gives the folder of the tables, as the work left them."""
        warehouse = self._warehouse(work)
        job = _job(work, process.engine, warehouse)
        os.sync()  # so that no run pays for writing out the files of the one before
        if work.given and not work.written:
            time.sleep(SETTLED_SECONDS)  # Lochan remembers nothing of a file that is this new
        return process.run(job), warehouse

    def measure_process(self, work: Work, engine: str) -> tuple[Measurement, Path]:
        folder = self._warehouse(work)
        job = _job(work, engine, folder)
        if engine == "lochan":
            return lochan_sql(list(job.statements), folder, to_first_row=work.to_first_row), folder
        with closing(Process(engine, work.table_format, folder)) as process:
            measurement = process.run(job)
            answered = time.perf_counter()
        end = answered if work.to_first_row else time.perf_counter()
        return replace(measurement, seconds=end - process.started), folder

    def _warehouse(self, work: Work) -> Path:
        warehouse = self._folder()
        for table in work.given:
            _copy(self._tables[table], warehouse / table.name)
        return warehouse

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))


def _job(work: Work, engine: str, warehouse: Path) -> Job:
    native, parquet = work.natives.get(engine, work.program), dict(work.names(work.scale))
    statements = [text.format(warehouse=warehouse, **parquet) for text in work.statements]
    given = [table.name for table in work.given]
    named = [] if native or work.by_path else given
    created = [work.written] if work.written and not (native or given) else []
    return Job(
        native=native,
        warehouse=warehouse,
        parquet=parquet,
        given=given,
        set_up=[
            f"create table {name} using {work.table_format} location '{warehouse / name}'"
            for name in named
        ],
        statements=statements,
        tear_down=[f"drop table if exists {name}" for name in named + created],
        queries=[text for text in statements if is_query(text) or text.startswith("describe")],
        whole_table=work.whole_table,
        warm_ups=min(work.warm_ups, 1) if engine == "spark" else work.warm_ups,
    )


def _copy(source: Path, target: Path) -> None:
    """No engine changes a Parquet file in place, so those are linked where that is possible."""

    def copy_file(old: str, new: str) -> None:
        is_linked = old.endswith(".parquet") and os.stat(old).st_dev == device
        (os.link if is_linked else shutil.copy2)(old, new)

    device = target.parent.stat().st_dev
    shutil.copytree(source, target, copy_function=copy_file)
