"""Which version `versionAsOf` or `timestampAsOf` means."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.core.settings import Options
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.plan.typed import literal
from lochan.tables.delta import actions
from lochan.tables.delta.log import DeltaLog
from lochan.tables.delta.segment import Listing, commit_name
from lochan.tables.delta.state import TableState


def is_requested(options: Options) -> bool:
    return "versionAsOf" in options or "timestampAsOf" in options


def state_as_of(log: DeltaLog, options: Options, context: Context) -> TableState:
    if "versionAsOf" in options and "timestampAsOf" in options:
        message = "Please either provide 'timestampAsOf' or 'versionAsOf' for time travel."
        raise AnalysisError("DELTA_ONEOF_IN_TIMETRAVEL", message)
    listing = log.listing()
    if listing.latest is None:
        raise log.not_a_table()
    if "versionAsOf" in options:
        return log.at(listing, options.integer("versionAsOf", 0))

    text = options["timestampAsOf"]
    moment = context.evaluate(cast(literal(text, t.STRING), t.TIMESTAMP, context, is_try=True))
    if moment is None:
        message = f"The provided timestamp ('{text}') cannot be converted to a valid timestamp."
        raise AnalysisError("DELTA_TIMESTAMP_INVALID", message)
    times = CommitTimes(log, listing)
    versions = [version for version in sorted(listing.commits) if version >= listing.earliest]
    if not versions:
        raise AnalysisError("DELTA_NO_COMMITS_FOUND", f"No commits found at {log.directory}.")
    wanted = moment // 1000
    # In-commit timestamps may begin before the times of older files, which a copy resets.
    recent = [version for version in versions if version >= times.in_commit_from]
    if recent and times.of(recent[0]) <= wanted:
        versions = recent
    elif len(recent) < len(versions):
        versions = versions[: len(versions) - len(recent)]
    found = bisect_right(versions, wanted, key=times.of)
    if not found:
        raise AnalysisError(
            "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION",
            f"The provided timestamp ({text}) is before the earliest version available to this"
            f" table ({_shown(times.of(versions[0]))}).",
        )
    version = versions[found - 1]
    if version == listing.latest and times.of(version) < wanted:
        raise AnalysisError(
            "DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
            f"The provided timestamp ({text}) is after the latest version available to this"
            f" table ({_shown(times.of(version))}).",
        )
    return log.at(listing, version)


class CommitTimes:
    """Each commit's time in milliseconds: its in-commit timestamp, or else its file's."""

    def __init__(self, log: DeltaLog, listing: Listing) -> None:
        assert listing.latest is not None
        self._log = log
        properties = Options(log.at(listing, listing.latest).metadata.configuration)
        self.in_commit_from = listing.latest + 1
        if properties.boolean("delta.enableInCommitTimestamps"):
            self.in_commit_from = properties.integer("delta.inCommitTimestampEnablementVersion", 0)
        modified = {entry.name: entry.modified for entry in log.storage.entries(log.directory)}
        self._modified = {}
        last = -1
        for version in sorted(listing.commits):
            # Delta makes the times of files increase, whatever the writers' clocks said.
            self._modified[version] = last = max(modified.get(commit_name(version), 0), last + 1)

    def of(self, version: int) -> int:
        if version < self.in_commit_from:
            return self._modified[version]
        path = self._log.commit_path(version)
        timestamp = self._log.read(path).commit_info.get("inCommitTimestamp")
        if not isinstance(timestamp, int):
            raise actions.damaged(path, "it has no inCommitTimestamp")
        return timestamp


def _shown(milliseconds: int) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
    return moment.isoformat(" ", "milliseconds")
