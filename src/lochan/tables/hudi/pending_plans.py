"""The file groups that scheduled services have claimed."""

from collections.abc import Iterator, Sequence

from lochan.tables.hudi import records
from lochan.tables.hudi.file_system_view import FileGroup
from lochan.tables.hudi.instant_files import read_plan
from lochan.tables.hudi.timeline import COMPACTION, REPLACE_COMMIT, Timeline

CLUSTERINGS = (REPLACE_COMMIT, "clustering")
COMPACTIONS = (COMPACTION, "logcompaction")


def planned_slices(timeline: Timeline, time: str) -> Sequence[records.SliceInfo]:
    """What the instant reads, if it is a compaction or a clustering."""
    requested = timeline.requested(time)
    if requested is None:
        return []
    if requested.action in COMPACTIONS:
        plan = read_plan(timeline, requested, records.CompactionPlan)
        return (plan and plan.operations) or []
    request = read_plan(timeline, requested, records.RequestedReplaceMetadata)
    return [one for group in request.groups for one in group.slices] if request else []


def compacting(timeline: Timeline) -> dict[FileGroup, str]:
    """Each with the time of its plan."""
    return dict(_claims(timeline, COMPACTION))


def clustering(timeline: Timeline) -> set[FileGroup]:
    """They will be replaced, along with any change to them."""
    return {group for group, _ in _claims(timeline, *CLUSTERINGS)}


def _claims(timeline: Timeline, *actions: str) -> Iterator[tuple[FileGroup, str]]:
    for instant in timeline.pending():
        if instant.action in actions and instant.state == "requested":
            yield from ((one.group, instant.time) for one in planned_slices(timeline, instant.time))
