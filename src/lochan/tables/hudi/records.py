"""The plans and results of the table services.

They have no checksum and say what to delete, so a field that Lochan acts on has no default, and
is checked as far as its form allows.
"""

# ruff: noqa: RUF012  (msgspec copies a mutable default)

from typing import Annotated

from msgspec import Meta, field

from lochan.tables.hudi.instant_files import Int, Record

# Both become parts of paths.
Time = Annotated[str, Meta(pattern=r"\A[0-9]+\Z")]
Partition = Annotated[str, Meta(pattern=r"(?s)\A(?!(.*/)?\.\.(/|\Z))[^\0]*\Z")]
TimeOrEmpty = Annotated[str, Meta(pattern=r"\A[0-9]*\Z")]
Name = Annotated[str, Meta(pattern=r"\A[^\0]*\Z")]
Texts = dict[str, str]


class InstantInfo(Record, frozen=True):
    commit_time: Time
    action: str


class ActionInstant(Record, frozen=True):
    timestamp: TimeOrEmpty
    action: str
    state: str


class CleanFileInfo(Record, frozen=True):
    file_path: Name
    is_bootstrap_base_file: bool | None = False


class CleanerPlan(Record, frozen=True):
    earliest_instant_to_retain: ActionInstant | None
    policy: str
    file_paths_to_be_deleted_per_partition: dict[Partition, list[CleanFileInfo]] | None
    last_completed_commit_timestamp: TimeOrEmpty | None = ""
    extra_metadata: Texts | None = None
    files_to_be_deleted_per_partition: dict[str, list[str]] | None = {}
    partitions_to_be_deleted: list[str] | None = []
    version: Int | None = 2


class CleanPartitionMetadata(Record, frozen=True):
    partition_path: str
    policy: str
    delete_path_patterns: list[str]
    success_delete_files: list[str]
    failed_delete_files: list[str] = []
    is_partition_deleted: bool | None = False


class CleanMetadata(Record, frozen=True):
    start_clean_time: str
    total_files_deleted: Int
    earliest_commit_to_retain: TimeOrEmpty
    partition_metadata: dict[str, CleanPartitionMetadata]
    last_completed_commit_timestamp: TimeOrEmpty = ""
    extra_metadata: Texts | None = None
    time_taken_in_millis: int = 0
    bootstrap_partition_metadata: dict[str, CleanPartitionMetadata] | None = {}
    version: Int | None = 2


class RollbackRequest(Record, frozen=True):
    partition_path: str
    file_id: str | None
    latest_base_instant: str | None
    files_to_be_deleted: list[str] = []
    log_blocks_to_be_deleted: dict[str, int] | None = {}


class RollbackPlan(Record, frozen=True):
    instant_to_rollback: InstantInfo | None
    requests: list[RollbackRequest] | None = field(default=None, name="RollbackRequests")


class RollbackPartitionMetadata(Record, frozen=True):
    partition_path: str
    success_delete_files: list[str]
    rollback_log_files: dict[str, int] | None = None
    failed_delete_files: list[str] = []
    log_files_from_failed_commit: dict[str, int] | None = {}


class RollbackMetadata(Record, frozen=True):
    start_rollback_time: str
    total_files_deleted: Int
    commits_rollback: list[str]
    instants_rollback: list[InstantInfo]
    partition_metadata: dict[str, RollbackPartitionMetadata]
    time_taken_in_millis: int = 0


class RestorePlan(Record, frozen=True):
    instants_to_rollback: list[InstantInfo]
    savepoint_to_restore_timestamp: Time | None = None


class RestoreMetadata(Record, frozen=True):
    start_restore_time: str
    instants_to_rollback: list[str]
    restore_instant_info: list[InstantInfo]
    hoodie_restore_metadata: dict[str, list[RollbackMetadata]]
    time_taken_in_millis: int = 0


class SavepointPartitionMetadata(Record, frozen=True):
    partition_path: str
    savepoint_data_file: list[str]


class SavepointMetadata(Record, frozen=True):
    savepointed_by: str
    savepointed_at: int
    comments: str
    partition_metadata: dict[Partition, SavepointPartitionMetadata]


class SliceInfo(Record, frozen=True):
    partition_path: Partition | None
    file_id: str
    data_file_path: str | None
    delta_file_paths: list[str] | None
    bootstrap_file_path: str | None = None

    def __post_init__(self) -> None:
        for name in self.file_names:
            if not name.removeprefix(".").startswith(f"{self.file_id}_"):
                raise ValueError(f"{name} is no file of the group {self.file_id}")

    @property
    def group(self) -> tuple[str, str]:
        return self.partition_path or "", self.file_id

    @property
    def file_names(self) -> list[str]:
        paths = (self.data_file_path, *(self.delta_file_paths or ()))
        return [path.rpartition("/")[2] for path in paths if path]


class CompactionOperation(SliceInfo, frozen=True):
    base_instant_time: str | None = None
    metrics: dict[str, float] | None = None


class CompactionPlan(Record, frozen=True):
    """Version 2 names files without their directories."""

    operations: list[CompactionOperation] | None
    version: Int | None = 2


class ClusteringGroup(Record, frozen=True):
    slices: list[SliceInfo]
    metrics: dict[str, float] | None = None
    num_output_file_groups: Int | None = 1
    extra_metadata: Texts | None = {}


class ClusteringStrategy(Record, frozen=True):
    strategy_class_name: str | None
    strategy_params: Texts | None


class ClusteringPlan(Record, frozen=True):
    input_groups: list[ClusteringGroup] | None
    strategy: ClusteringStrategy | None
    extra_metadata: Texts | None = {}
    preserve_hoodie_metadata: bool | None = True


class RequestedReplaceMetadata(Record, frozen=True):
    """An overwrite's has no plan."""

    operation_type: str | None = None
    clustering_plan: ClusteringPlan | None = None
    extra_metadata: Texts | None = None

    def __post_init__(self) -> None:
        if self.operation_type == "CLUSTER" and self.clustering_plan is None:
            raise ValueError("it lacks 'clusteringPlan'")

    @property
    def groups(self) -> list[ClusteringGroup]:
        return (self.clustering_plan and self.clustering_plan.input_groups) or []
