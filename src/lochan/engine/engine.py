"""Runs plans on one DuckDB database. Any thread may call it."""

import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import _duckdb as duckdb  # its package takes five times as long to import: see `_cursor`
import pyarrow as pa

from lochan.core.arrow_types import to_arrow_schema
from lochan.core.errors import ExecutionError
from lochan.engine.arrow import conform_batch, internal_values, stored_names
from lochan.engine.column_cache import ColumnCache
from lochan.engine.direct_scan import direct_parts
from lochan.engine.failures import translate
from lochan.engine.few_rows import are_few, held_batch, write_few
from lochan.engine.narrow_decimals import DecimalNarrower
from lochan.engine.parquet_pages import without_short_pages
from lochan.engine.parquet_scan import Register
from lochan.engine.parquet_write import (
    ParquetLayout,
    WrittenFile,
    check_storable,
    copy_statement,
    written_file,
)
from lochan.engine.queries import QueryWriter
from lochan.engine.user_code import Interruption, map_batches
from lochan.plan import build, dialect, typed
from lochan.plan import operators as op
from lochan.plan.user_functions import MapBatches
from lochan.storage import readable

_BATCH_ROWS = 122_880  # DuckDB's row group


class Engine:
    def __init__(self) -> None:
        self._spill = tempfile.TemporaryDirectory(prefix="lochan-", ignore_cleanup_errors=True)
        self._memory_limit: int | None = None
        self.tracks_progress = False
        self._database = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "temp_directory": self._spill.name,
                # Of the machine or its container. Python and Arrow need the rest.
                "memory_limit": "60%",
            }
        )
        self._database.execute(
            "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
            " SET GLOBAL parquet_metadata_cache = true; SET GLOBAL max_expression_depth = 20000;"
            # A local page is quicker to read when it is needed, and still in the CPU's cache.
            " SET GLOBAL disable_parquet_prefetching = true"
        )
        # Reentrant: the garbage collector may close an abandoned stream while it is held.
        self._lock = threading.RLock()
        self._functions: set[str] = set()
        self._reads_remote_files = False
        self._spent: list[str] = []  # transient functions whose query has ended
        self._running: dict[duckdb.DuckDBPyConnection | Interruption, int] = {}
        self.cache = ColumnCache(self._run, self._spill.name)
        self._narrower = DecimalNarrower(self._run)

    def close(self) -> None:
        self._database.close()
        self.cache.pages.clear()
        self._spill.cleanup()

    def limit_memory(self, size: int) -> None:
        if size != self._memory_limit:
            self.cache.clear()
            self._run(f"SET GLOBAL memory_limit = '{size}B'")
            self._memory_limit = size

    def interrupt(self, thread_id: int) -> None:
        """Fails the queries that this thread has started and not finished."""
        with self._lock:
            for cursor, owner in list(self._running.items()):
                if owner == thread_id:
                    cursor.interrupt()

    def progress(self, thread_id: int) -> float | None:
        """The part that is done of this thread's newest query, if `tracks_progress` is on."""
        with self._lock:
            for cursor, owner in reversed(self._running.items()):
                if owner == thread_id and not isinstance(cursor, Interruption):
                    return percent / 100 if (percent := cursor.query_progress()) > 0 else None
        return None

    def stream(self, plan: op.Operator) -> Generator[pa.RecordBatch, None, None]:
        """Batches with `to_arrow_schema(plan.schema)`, computed as they are asked for."""
        if held := held_batch(plan):
            yield held
            return
        schema = to_arrow_schema(plan.schema)
        if parts := direct_parts(plan):
            with self._interruptible() as interruption:
                for arrays in (arrays for part in parts for arrays in part()):
                    if interruption.requested:
                        raise ExecutionError("OPERATION_CANCELED", "The query was interrupted.")
                    yield conform_batch(arrays, schema)
            return
        writer = self._writer()
        query = writer.query(plan)
        with self._cursor(writer) as cursor:
            # `execute` would compute the whole result first, whatever the memory limit. `sql`
            # ends in this call, after it has parsed and bound the query only to learn its types.
            for batch in cursor._submit(query, None, "stream", _BATCH_ROWS).arrow_reader():
                yield conform_batch(batch, schema)

    def collect(self, plan: op.Operator) -> pa.Table:
        return pa.Table.from_batches(list(self.stream(plan)), to_arrow_schema(plan.schema))

    def rows(self, plan: op.Operator) -> list[tuple[Any, ...]]:
        """A small result, with values as a `Literal` holds them."""
        rows: list[tuple[Any, ...]] = []
        for batch in self.stream(plan):
            typed_arrays = zip(batch, (column.type for column in plan.output), strict=True)
            columns = [internal_values(*pair) for pair in typed_arrays]
            rows += zip(*columns, strict=True) if columns else [()] * batch.num_rows
        return rows

    def count(self, plan: op.Operator) -> int:
        return int(self.rows(op.aggregate(plan, [], [("count", build.count_rows())]))[0][0])

    def evaluate(self, expression: typed.Expression) -> Any:
        if isinstance(expression, typed.Literal):
            return expression.value
        return self.rows(op.project(op.ONE_ROW, [("value", expression)]))[0][0]

    @contextmanager
    def materialize(self, plan: op.Operator) -> Iterator[op.Stored]:
        """Computes the rows once, and holds them for the block, on disk if memory is short."""
        name = f"stored{typed.new_id()}"
        writer = self._writer()
        columns = ", ".join(stored_names(len(plan.output)))
        self._execute(writer, f"CREATE TABLE {name} AS FROM ({writer.query(plan)}) t({columns})")
        try:
            yield op.Stored(plan.output, name)
        finally:
            self._run(f"DROP TABLE {name}")

    def write_parquet(
        self, plan: op.Operator, directory: str, layout: ParquetLayout
    ) -> list[WrittenFile]:
        """Writes files with random names into a local directory.

        No rows give one empty file if there are no partitions, and none otherwise.
        """
        check_storable(layout)
        if are_few(plan, layout):
            return write_few(self.collect(plan), directory, layout)
        writer = self._writer()
        statement = copy_statement(writer.query(plan), plan.output, directory, layout)
        files = [written_file(report, layout) for report in self._execute(writer, statement)]
        return without_short_pages(files, layout, self._run)

    def _writer(self) -> QueryWriter:
        return QueryWriter(self._map_batches, self.cache, self._narrower)

    def _map_batches(self, plan: MapBatches) -> op.ArrowScan:
        with self._interruptible() as interruption:
            return map_batches(self, plan, interruption)

    @contextmanager
    def _interruptible(self) -> Iterator[Interruption]:
        interruption = Interruption()
        self._running[interruption] = threading.get_ident()
        try:
            yield interruption
        finally:
            del self._running[interruption]

    def _run(self, statement: str | Callable[[Register], str]) -> list[tuple[Any, ...]]:
        writer = QueryWriter()
        text = statement if isinstance(statement, str) else statement(writer.register)
        return self._execute(writer, text)

    def _execute(self, writer: QueryWriter, statement: str) -> list[tuple[Any, ...]]:
        with self._cursor(writer) as cursor:
            return cursor.execute(statement).fetchall()

    @contextmanager
    def _cursor(self, writer: QueryWriter) -> Iterator[duckdb.DuckDBPyConnection]:
        functions = writer.expressions.functions.values()
        if functions or writer.tables or readable.is_in_use():
            # The package teaches the extension to read Python's objects.
            import duckdb as _package  # noqa: F401
        with self._lock:
            # Not as a query ends: the garbage collector may end one inside any call of DuckDB's.
            while self._spent:
                self._functions.remove(spent := self._spent.pop())
                self._database.remove_function(spent)
            for function in functions:
                if function.name not in self._functions:
                    self._register(function)
            if readable.is_in_use() and not self._reads_remote_files:
                from lochan.engine.remote_files import RemoteFiles

                self._database.register_filesystem(RemoteFiles())
                self._database.execute("SET GLOBAL disable_parquet_prefetching = false")
                self._reads_remote_files = True
            cursor = self._database.cursor()
            self._running[cursor] = threading.get_ident()
        started = time.process_time()
        try:
            if self.tracks_progress:
                cursor.execute(
                    "SET enable_progress_bar = true; SET enable_progress_bar_print = false"
                )
            for name, table in writer.tables.items():
                cursor.register(name, table)
            yield cursor
        except (duckdb.Error, OSError) as error:  # in the middle of a stream, pyarrow raises
            raise translate(error, {c.path: c.original for c in writer.usage.copies}) from None
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # how DuckDB reports a Ctrl-C
                raise
            cursor.interrupt()  # else its other threads carry on
            raise KeyboardInterrupt from None
        finally:
            with self._lock:
                del self._running[cursor]
            cursor.close()
            self.cache.account(writer.usage, time.process_time() - started)
            self._spent += [function.name for function in functions if function.transient]

    def _register(self, function: typed.ArrowFunction) -> None:
        # Only on the root connection: calling a function whose cursor has closed is a crash.
        def sql_type(data_type: Any) -> Any:
            return self._database.sqltype(dialect.sql_type(data_type))

        self._database.create_function(
            function.name,
            function.function,
            [sql_type(parameter) for parameter in function.parameters],
            sql_type(function.result),
            type=duckdb._func.PythonUDFType.ARROW,
            null_handling=duckdb._func.FunctionNullHandling.SPECIAL,
            side_effects=not function.deterministic,
        )
        self._functions.add(function.name)
