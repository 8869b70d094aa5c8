"""One user's settings and temporary views, and the running of a plan."""

import random
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext

import pyarrow as pa
from msgspec import Struct

from lochan.analysis.resolver import Memo
from lochan.catalog.session_catalog import SessionCatalog
from lochan.commands import dispatch
from lochan.core import cancellation
from lochan.core.errors import AnalysisError, ConflictError, ExecutionError
from lochan.core.settings import COLUMN_CACHE, Settings
from lochan.core.types import StructType
from lochan.engine.engine import Engine
from lochan.plan.commands import Command
from lochan.plan.expressions import Arguments
from lochan.plan.operators import Operator
from lochan.plan.relations import DataFrame, DataSource, Pinned, Relation
from lochan.planning.statement import Statement
from lochan.session import progress
from lochan.session.variables import substitute
from lochan.sql.cursor import START, Place
from lochan.sql.parser import parse_statement

# Plans are walked by recursion, and a long DataFrame chain is a deep plan.
RECURSION_LIMIT = 50_000
ATTEMPTS = 15


class Rows(Struct, frozen=True):
    schema: StructType
    compute: Callable[[], Iterator[pa.RecordBatch]]

    @property
    def batches(self) -> Iterator[pa.RecordBatch]:
        return self.compute()


NO_ROWS = Rows(dispatch.NOTHING, lambda: iter(()))


class Session:
    """Any thread may call it."""

    def __init__(
        self,
        conf: Mapping[str, object] | None = None,
        parent: "Session | None" = None,
        open_engine: Callable[[], Engine] = Engine,
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self._conf = dict(conf or {})
        self._owns_engine = parent is None
        self.settings = Settings(conf)
        self.catalog: SessionCatalog = SessionCatalog(
            self.settings, parent.catalog if parent else None
        )
        self.engine: Engine = parent.engine if parent else open_engine()
        self.engine.tracks_progress = bool(sys.stderr) and sys.stderr.isatty()

    def new_session(self) -> "Session":
        """Shares the engine and the catalog, and starts from the same settings."""
        return Session(self._conf, self)

    def close(self) -> None:
        if self._owns_engine:
            self.engine.close()

    def parse(
        self, text: str, origin: Place = START, arguments: Arguments = ()
    ) -> Relation | Command:
        return parse_statement(substitute(text, self.settings), origin, arguments)

    def schema(self, plan: Relation | Command, memo: Memo | None = None) -> StructType:
        """Never runs a command."""
        statement = self._statement()
        with _clear_errors():
            if isinstance(plan, Command):
                return dispatch.schema(statement, plan)
            return statement.analyzer.schema(plan, memo)

    def pin(self, query: Relation) -> Pinned:
        """Checks a query, and makes its names go on meaning what they mean now."""
        statement = self._statement()
        with _clear_errors():
            statement.analyzer.query(query)
        views = {key: view for key, view in statement.views.items() if key in statement.views_read}
        extent = None
        if isinstance(query.child if isinstance(query, DataFrame) else query, DataSource):
            extent = getattr(statement.analyzer.inputs[0], "extent", None)
        return Pinned(query, statement.context.database, views, extent)

    def execute(self, plan: Relation | Command) -> Rows:
        """A command has run when this returns. A query runs as its batches are read."""
        with _clear_errors(), self._progress():
            if isinstance(plan, Command):
                query = self._run(plan)
                self.catalog.release_orphans()
            else:
                query = self._statement().query(plan)

        def stream() -> Iterator[pa.RecordBatch]:
            with _clear_errors(), closing(self.engine.stream(query)) as batches:
                while True:
                    with self._progress():
                        batch = next(batches, None)
                    if batch is None:
                        return
                    yield batch

        return NO_ROWS if query is dispatch.NO_RESULT else Rows(query.schema, stream)

    @contextmanager
    def statement(self) -> Iterator[Statement]:
        """For a question about a plan or the catalog that is no query."""
        with _clear_errors():
            yield self._statement()

    def _run(self, command: Command) -> Operator:
        """A conflict commits nothing, so the statement can run again on the newer table."""
        with ExitStack() as held:
            is_queued = False
            for attempt in range(1, ATTEMPTS):
                try:
                    return dispatch.run(self._statement(), command)
                except ConflictError as error:
                    queue = error.queue
                if queue is None:  # random, so that the writers do not collide again
                    cancellation.sleep(random.uniform(0, min(0.01 * 2**attempt, 2)))
                elif not is_queued:
                    with cancellation.waiting():
                        held.enter_context(queue())
                    is_queued = True
            return dispatch.run(self._statement(), command)

    def _progress(self) -> AbstractContextManager[None]:
        if not (self.engine.tracks_progress and self.settings.boolean(progress.SETTING)):
            return nullcontext()
        thread_id = threading.get_ident()
        return progress.shown(lambda: self.engine.progress(thread_id))

    def _statement(self) -> Statement:
        if limit := self.settings.memory_limit:  # a PySpark builder sets it after the start
            self.engine.limit_memory(limit)
        self.engine.cache.enable(self.settings.boolean(COLUMN_CACHE))
        return Statement(self.catalog, self.engine, self.settings)


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise AnalysisError("PLAN_TOO_DEEP", "The query is nested too deeply.") from None
    except UnicodeEncodeError as error:
        raise AnalysisError("INVALID_UTF8_STRING", f"Text is not valid Unicode: {error}") from None
    except OSError as error:
        raise ExecutionError("STORAGE_ERROR", str(error)) from error
