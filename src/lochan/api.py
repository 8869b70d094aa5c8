"""The Python interface. It imports the engine only when asked for one, and PySpark likewise."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from lochan.core.errors import LochanError

if TYPE_CHECKING:
    import pyarrow as pa

    from lochan.core.types import StructType
    from lochan.plan.relations import LocalData
    from lochan.session.session import Rows, Session
    from lochan.session.worker import Worker

T = TypeVar("T")
Steps = Callable[[Iterator[Any]], Iterator[Any]]
_SHOWN_ROWS = 20
_SHOWN_WIDTH = 50


class Result:
    """A statement's rows. A query runs when they are first asked for, on the table versions of
    the moment it was made; any other statement has already run."""

    def __init__(self, rows: Rows, session: Session, interruptible: Steps = iter) -> None:
        self._rows = rows
        self._session = session
        self._interruptible = interruptible
        self._table: pa.Table | None = None
        self._first_rows: LocalData | None = None

    @property
    def schema(self) -> StructType:
        return self._rows.schema

    def to_arrow_reader(self) -> pa.RecordBatchReader:
        """Streams the rows, which need not fit in memory. Each call runs the query again."""
        import pyarrow as pa

        from lochan.core.arrow_types import to_arrow_schema

        batches = self._interruptible(self._rows.batches)
        return pa.RecordBatchReader.from_batches(to_arrow_schema(self.schema), batches)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow_reader().__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> pa.Table:
        import pyarrow as pa

        from lochan.core.arrow_types import to_arrow_schema
        from lochan.session.session import NO_ROWS

        if self._table is None:
            # All in one step, since each step wakes another thread.
            steps = map(list, [self._rows.batches])
            batches = [] if self._rows is NO_ROWS else next(self._interruptible(steps))
            self._table = pa.Table.from_batches(batches, to_arrow_schema(self.schema))
        return self._table

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.to_arrow().columns), strict=True))

    def __repr__(self) -> str:
        from lochan.session.display import show_string

        if not self.schema.fields:
            return "Done."
        return show_string(self._session, self._head(), _SHOWN_ROWS, _SHOWN_WIDTH, False).rstrip()

    def _repr_html_(self) -> str | None:
        from lochan.session.display import html_string

        if not self.schema.fields:
            return None
        return html_string(self._session, self._head(), _SHOWN_ROWS, _SHOWN_WIDTH)

    def _head(self) -> LocalData:
        """One row more than is shown, which tells that there are more."""
        import pyarrow as pa

        from lochan.plan.relations import LocalData

        if self._first_rows is None:
            reader = self.to_arrow_reader() if self._table is None else self._table.to_reader()
            batches: list[pa.RecordBatch] = []
            for batch in reader:
                batches.append(batch.slice(0, _SHOWN_ROWS + 1))
                if sum(map(len, batches)) > _SHOWN_ROWS:
                    break
            self._first_rows = LocalData(pa.Table.from_batches(batches, reader.schema), self.schema)
        return self._first_rows


class Connection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._worker: Worker | None = None

    def sql(self, text: str, args: Mapping[str, Any] | Sequence[Any] | None = None) -> Result:
        """Runs one statement. `args` gives the values of its `:name` or `?` markers."""
        from lochan.session.python_values import arguments

        if not isinstance(text, str):
            raise TypeError(f"The statement must be a str, not {type(text).__name__}.")
        if args is not None and (isinstance(args, str | bytes) or not isinstance(args, Iterable)):
            raise TypeError("`args` must be a mapping for :name markers, or a list for ? markers.")
        try:
            plans = [self._session.parse(text, arguments=arguments(args or ()))]
        except LochanError as error:
            raise error.with_traceback(None)  # noqa: B904
        rows = next(self._interruptible(map(self._session.execute, plans)))
        return Result(rows, self._session, self._interruptible)

    def _interruptible(self, items: Iterator[T]) -> Iterator[T]:
        """Only the main thread hears Ctrl-C, and only while it is outside the engine."""
        while True:
            is_main = threading.current_thread() is threading.main_thread()
            try:
                item = next(self._in_worker(items) if is_main else items, None)
            except LochanError as error:  # the engine's frames say nothing of a user's mistake
                raise error.with_traceback(None)  # noqa: B904
            if item is None:
                return
            yield item

    def _in_worker(self, items: Iterator[T]) -> Iterator[T]:
        from lochan.session.worker import Worker

        if self._worker is None or not self._worker.is_usable:
            self._worker = Worker()
            weakref.finalize(self, self._worker.stop)
        worker = self._worker
        return worker.iterate(items, lambda: worker.cancel(self._session.engine.interrupt))

    def register(self, name: str, data: Any) -> None:
        """Makes a temporary view of an Arrow, pandas or Polars table, or any Arrow stream."""
        from lochan.plan.commands import CreateView
        from lochan.session.python_values import local_data

        view = CreateView((name,), local_data(data), None, "temporary", "create_or_replace")
        self._session.execute(view)

    def close(self) -> None:
        if self._worker is not None:
            self._worker.stop()
            self._worker = None
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connect(conf: Mapping[str, Any] | None = None) -> Connection:
    """A connection to the embedded engine. `conf` holds Spark's, Delta's and Hudi's settings."""
    from lochan.session.start import open_session

    return Connection(open_session(_settings(conf)))


def spark_session(conf: Mapping[str, Any] | None = None) -> Any:
    """A `pyspark.sql.SparkSession` on the embedded engine."""
    from lochan.session.start import importing

    with importing():
        from lochan.spark_connect import embedded

        return embedded.spark_session(_settings(conf))


def _settings(conf: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    if isinstance(conf, str | os.PathLike):
        raise TypeError("`conf` maps settings to values, as in {'spark.sql.warehouse.dir': path}.")
    return conf
