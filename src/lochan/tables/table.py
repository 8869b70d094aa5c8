"""What a format provides: a table, its snapshots, and transactions that make new ones."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from types import TracebackType
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct

from lochan.core import cancellation
from lochan.core.errors import Unsupported
from lochan.core.settings import NO_OPTIONS, Options
from lochan.core.types import STRING, DataType, StructField, StructType
from lochan.engine.engine import Engine
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.plan.commands import ColumnRule, Identity
from lochan.plan.expressions import Name
from lochan.plan.operators import Operator, Source, aggregate
from lochan.plan.table_commands import Alteration
from lochan.plan.typed import Column, Expression, column_for
from lochan.storage.base import Entry, Storage
from lochan.storage.hadoop import with_options
from lochan.storage.locations import readable_names, storage_for
from lochan.tables.changes import RowChanges
from lochan.tables.evolution import merge_schemas, promoted
from lochan.tables.mistakes import warn_of_slips
from lochan.tables.partitions import directory_name


class Definition(Struct, frozen=True):
    """A new table. `schema` holds the columns that writes supply, partition columns too."""

    schema: StructType
    partition_columns: tuple[str, ...] = ()
    properties: Options = NO_OPTIONS
    comment: str | None = None
    name: tuple[str, str] | None = None  # its database and name, if the catalog will hold it
    cluster_by: tuple[Name, ...] = ()
    computed: tuple[ColumnRule, ...] = ()  # generated and identity columns, which `schema` lacks


class Check(Struct, frozen=True):
    """Every row must make `condition`, which is SQL text, true."""

    description: str
    condition: str
    error_class: str
    on_null: bool = False  # a NOT NULL, which follows its field through ALTER TABLE


class Rules(Struct, frozen=True):
    """What the commands compute and check for a format. An identity starts at its next value."""

    checks: tuple[Check, ...] = ()
    generated: Mapping[str, str] = {}
    identities: Mapping[str, Identity] = {}


class Operation(Struct, frozen=True):
    """The statement behind a transaction, for the table's history and its format's defaults.

    `save` is a DataFrame writer; the others are SQL's, or `insertInto` and `writeTo`.
    `parameters` has what Delta's history shows, under Delta's names. `schema` is the table's data
    schema after the write, if the write adds or widens fields.
    """

    kind: Literal["create", "replace", "insert", "save", "update", "delete", "merge", "truncate"]
    parameters: Mapping[str, str] = {}
    schema: StructType | None = None


class Condition(Struct, frozen=True):
    """Predicates over a table's columns, in the form that `Snapshot.scan` takes."""

    columns: tuple[Column, ...] = ()
    predicates: tuple[Expression, ...] = ()


class Transaction(ABC):
    """Nothing shows until `commit`. Leaving the `with` block without one removes what was written.

    Rows arrive with the columns of `schema`, in its order and with its types, already checked
    against its constraints.
    """

    committed = False
    is_repeat = False  # of a write that has committed before, so that this one changes nothing

    @property
    @abstractmethod
    def schema(self) -> StructType:
        """The columns that a write supplies."""

    @property
    def rules(self) -> Rules:
        return Rules()

    def set_high_water_marks(self, marks: Mapping[str, int]) -> None:
        """Records the last value that was generated for each of these identity columns."""
        raise NotImplementedError

    @abstractmethod
    def append(self, rows: Operator) -> None:
        """Adds rows, or upserts them if that is what the table's keys mean."""

    @abstractmethod
    def overwrite(self, rows: Operator, scope: Condition | Literal["dynamic"]) -> None:
        """Replaces the rows that match, or else each partition that `rows` has a row in."""

    @abstractmethod
    def apply(self, changes: RowChanges, read: Condition) -> None:
        """`read` bounds the rows that the statement depended on, for finding conflicts."""

    def drop_partitions(self, condition: Condition) -> int | None:
        """Deletes by a condition on partition columns alone, without reading the rows.

        Gives their number; or None, having done nothing, if the format must see each row.
        """
        return None

    @abstractmethod
    def _publish(self) -> None:
        """Makes the change visible in one atomic step, or raises `ConflictError`."""

    @abstractmethod
    def _abort(self) -> None:
        """Removes what was written, unless `_publish` may have taken effect after all."""

    def commit(self) -> None:
        cancellation.check()
        self._publish()
        self.committed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if not self.committed:
            self._abort()


class Version(Struct, frozen=True):
    """A commit, with the number and bytes of the data files that the table had after it."""

    name: str
    time: datetime | None  # with no zone, if the format keeps none
    operation: str
    files: int
    size: int


class Snapshot(ABC):
    """A table at one version. It is an `operators.Source`."""

    table: "Table"
    schema: StructType
    partition_columns: tuple[str, ...]
    properties: Mapping[str, str]
    # Hidden fields that tell a row from all others in this snapshot. None is ever NULL.
    row_id: tuple[StructField, ...] = ()
    # Of several changes to one row, the one that is highest in these columns wins.
    ordering_columns: tuple[str, ...] = ()

    @property
    def hidden_fields(self) -> tuple[StructField, ...]:
        return self.row_id

    @property
    def revision(self) -> object:
        """Equal in two snapshots of a location only if no write has come between them."""
        raise NotImplementedError

    @property
    def data_schema(self) -> StructType:
        """The columns that a write supplies: `schema` without those that the format fills in."""
        return self.schema

    @property
    def definition(self) -> Definition:
        return Definition(self.data_schema, self.partition_columns, Options(self.properties))

    @property
    def rules(self) -> Rules:
        return Rules()

    def schema_after_save(self, data: StructType) -> StructType:
        """The data schema once a DataFrame writer has saved such rows. Raises if it may not."""
        return merge_schemas(self.data_schema, data, promoted)

    def widened(self, current: DataType, given: DataType, path: Name) -> DataType:
        """A field's type once an INSERT or MERGE with schema evolution has stored `given`."""
        return current

    def partition_paths(self) -> list[str]:
        """As SHOW PARTITIONS lists them."""
        fields = {field.name: field for field in self.schema.fields}
        columns = [column_for(fields[name]) for name in self.partition_columns]
        keys = [(c.name, cast(c, STRING, self.table.path_context)) for c in columns]
        found = self.table.engine.rows(aggregate(self.scan(columns, []), keys, []))
        return ["/".join(map(directory_name, self.partition_columns, row)) for row in found]

    @abstractmethod
    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> Operator: ...

    @abstractmethod
    def begin(self, operation: Operation) -> Transaction:
        """Refuses, before anything is written, a table or option that Lochan cannot honour."""

    def alter(self, alterations: Sequence[Alteration], definition: Definition) -> None:
        """Commits `definition`, which is this snapshot's after the alterations, or refuses them."""
        raise Unsupported(f"altering a {self.table.format} table")

    def check_assignment(self, operation: Operation, columns: Sequence[str]) -> None:  # noqa: B027
        """Raises if the format forbids the operation to change these columns."""


class Table(ABC):
    """A location as one statement sees it, with that statement's read or write options.

    Making one does no I/O, and the table need not exist.
    """

    format: str
    # The error classes for a NULL in a NOT NULL column, and for two source rows that match one.
    not_null_error: ClassVar[str] = "NOT_NULL_ASSERT_VIOLATION"
    ambiguous_merge_error: ClassVar[str] = "MERGE_CARDINALITY_VIOLATION"
    # Whether `save` in overwrite mode makes a whole new table, with the new rows' schema.
    save_overwrite_replaces: ClassVar[bool] = False
    meta_columns: ClassVar[tuple[str, ...]] = ()  # filled in by the format, whatever a write gives
    reports_row_counts: ClassVar[bool] = False  # as the result of UPDATE, DELETE and MERGE

    def __init__(self, location: str, options: Options, engine: Engine, context: Context) -> None:
        warn_of_slips(options)
        self.location = location
        self.options = options
        self.name: tuple[str, str] | None = None  # if the statement found it in the catalog
        self.engine = engine
        self.context = context
        self.path_context = context  # has the zone of the times in partitions' names
        self._storage_settings = with_options(context.settings, options)
        self.storage = self.storage_at(location)

    def storage_at(self, path: str) -> Storage:
        """A table may name files in other stores."""
        return storage_for(path, self._storage_settings)

    def readable(self, files: Iterable[Entry]) -> list[str]:
        """The names by which the engine reads files, wherever they are."""
        return readable_names(files, self._storage_settings)

    @property
    def auto_merges(self) -> bool:
        """Whether the session has asked for schema evolution in every write."""
        return False

    @property
    def merges_schema(self) -> bool:
        """Whether the session or this write's options have."""
        return False

    @property
    def overwrite_mode(self) -> str:
        """`static` or `dynamic`, unless the option is wrong."""
        default = self.context.settings["spark.sql.sources.partitionOverwriteMode"]
        return self.options.get("partitionOverwriteMode", default).lower()

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The newest, or the one that the options ask for. Raises if there is no table."""

    def snapshot_within(self, extent: Any) -> Snapshot:
        """What a DataFrame goes on reading, if the snapshot that it loaded had an `extent`."""
        raise NotImplementedError

    def history(self, limit: int) -> list[Version]:
        """The last commits, oldest first."""
        return []

    def changes(self) -> Source | None:
        """The change feed or incremental read that the options ask for, if they do."""
        return None

    @abstractmethod
    def create(self, definition: Definition, operation: Operation) -> Transaction:
        """A transaction whose commit makes the table, with any rows that it was given.

        If a table is there, it replaces that one; the caller has decided that it may.
        """
