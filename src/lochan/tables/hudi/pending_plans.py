"""The file groups that scheduled services have claimed."""

from lochan.tables.hudi.commit_metadata import read_record
from lochan.tables.hudi.file_system_view import FileGroup
from lochan.tables.hudi.timeline import COMPACTION, REPLACE_COMMIT, Timeline


def compacting(timeline: Timeline) -> dict[FileGroup, str]:
    """Each with the time of its plan."""
    return {
        (operation["partitionPath"] or "", operation["fileId"]): instant.time
        for instant in timeline.pending()
        if (instant.action, instant.state) == (COMPACTION, "requested")
        for operation in (read_record(timeline, instant) or {}).get("operations") or ()
    }


def clustering(timeline: Timeline) -> set[FileGroup]:
    """They will be replaced, along with any change to them."""
    plans = (
        (read_record(timeline, instant) or {}).get("clusteringPlan") or {}
        for instant in timeline.pending()
        if instant.action in (REPLACE_COMMIT, "clustering") and instant.state == "requested"
    )
    groups = (group for plan in plans for group in plan.get("inputGroups") or ())
    return {(one["partitionPath"], one["fileId"]) for group in groups for one in group["slices"]}
