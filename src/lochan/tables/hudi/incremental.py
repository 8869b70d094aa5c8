"""An incremental query: the latest state of the rows that a range of commits wrote."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.file_system_view import FileSlice, latest_view, view_as_of
from lochan.tables.hudi.schema import COMMIT_TIME
from lochan.tables.hudi.table import HudiSnapshot, HudiTable
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timeline import Timeline

_BEGIN = "hoodie.datasource.read.begin.instanttime"
_END = "hoodie.datasource.read.end.instanttime"
# With the values that Lochan implements.
_OPTIONS = {
    "hoodie.datasource.query.incremental.format": "latest_state",
    "hoodie.datasource.read.incr.filters": "",
    "hoodie.datasource.read.incr.path.glob": "",
    "hoodie.datasource.read.incr.skip_compact": "false",
    "hoodie.datasource.read.incr.skip_cluster": "false",
    "hoodie.datasource.read.schema.use.end.instanttime": "false",
}


def check_options(options: Options) -> None:
    for key, implemented in _OPTIONS.items():
        if options.get(key, implemented).strip().lower() != implemented:
            raise Unsupported(f"{key}={options[key]} on Hudi tables")


class Incremental:
    """The range leaves out its beginning. From table version 8 on, it is of completion times."""

    hidden_fields: tuple[t.StructField, ...] = ()

    def __init__(self, table: HudiTable, config: TableConfig, options: Options) -> None:
        check_options(options)
        if _BEGIN not in options:
            raise invalid_option(f"An incremental query needs {_BEGIN}.")
        if not config.has_meta_fields:
            message = "An incremental query needs the meta fields, which this table does not fill."
            raise invalid_option(message)
        timeline = Timeline(table.storage, table.location, config)
        self._begin = _bound(timeline, options[_BEGIN])
        view = latest = latest_view(table.location, timeline)
        end = _bound(timeline, options[_END]) if _END in options else None
        times = {commit.time: commit.completion_time or commit.time for commit in latest.commits}
        if end is not None and end < max(times.values(), default=""):
            view = view_as_of(table.location, timeline, end, by_completion=True)
        if self._begin and self._begin < max(times.values(), default=""):
            times |= timeline.archived_completions()
        # Those that began before the range, and completed within it.
        self._late = {time for time, done in times.items() if time <= self._begin < done}
        changed = view.with_slices(filter(self._may_have_changed, view.slices))
        changed.extra_metadata = latest.extra_metadata
        self._reader = HudiSnapshot(table, config, changed)
        self.schema = self._reader.schema

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        named = {column.name: column for column in columns}
        time = named.setdefault(COMMIT_TIME, typed.new_column(COMMIT_TIME, t.STRING))
        is_new = build.any_of(
            [
                build.compare(">", time, literal(self._begin, t.STRING)),
                *(build.compare("=", time, literal(late, t.STRING)) for late in sorted(self._late)),
            ]
        )
        rows = self._reader.scan(list(named.values()), predicates)
        return op.project(op.where(rows, is_new), columns)

    def _may_have_changed(self, one: FileSlice) -> bool:
        times = [one.instant_time]
        for log in one.logs:
            times += [log.archived_before, log.order[0], *(time for time, _ in log.writes)]
        return max(times) > self._begin or not self._late.isdisjoint(times)


def _bound(timeline: Timeline, text: str) -> str:
    """Any digits will do, since times compare as text: `000` is the usual first one."""
    text = text.strip()
    if text.lower() == "earliest":
        return ""
    return text if text.isdigit() else timeline.instant_time(text)
