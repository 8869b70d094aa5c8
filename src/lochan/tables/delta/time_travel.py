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

ENABLEMENT_VERSION = "delta.inCommitTimestampEnablementVersion"


def has_commit_timestamps(metadata: actions.Metadata) -> bool:
    return metadata.configuration.get("delta.enableInCommitTimestamps", "").lower() == "true"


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
    wanted = milliseconds(text, context)
    times = CommitTimes(log, listing)
    version = times.version_at(wanted, listing.earliest)
    if version is None:
        first = min(version for version in listing.commits if version >= listing.earliest)
        raise AnalysisError(
            "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION",
            f"The provided timestamp ({text}) is before the earliest version available to this"
            f" table ({_shown(times.of(first))}).",
        )
    if version == listing.latest and times.of(version) < wanted:
        raise after_latest(text, times.of(version))
    return log.at(listing, version)


def milliseconds(text: str, context: Context) -> int:
    moment = context.evaluate(cast(literal(text, t.STRING), t.TIMESTAMP, context, is_try=True))
    if moment is None:
        message = f"The provided timestamp ('{text}') cannot be converted to a valid timestamp."
        raise AnalysisError("DELTA_TIMESTAMP_INVALID", message)
    return int(moment) // 1000


def after_latest(text: str, latest: int) -> AnalysisError:
    return AnalysisError(
        "DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
        f"The provided timestamp ({text}) is after the latest version available to this"
        f" table ({_shown(latest)}).",
    )


class CommitTimes:
    """Each commit's time in milliseconds: its in-commit timestamp, or else its file's."""

    def __init__(self, log: DeltaLog, listing: Listing) -> None:
        assert listing.latest is not None
        self._log = log
        metadata = log.at(listing, listing.latest).metadata
        self.in_commit_from = listing.latest + 1
        if has_commit_timestamps(metadata):
            self.in_commit_from = Options(metadata.configuration).integer(ENABLEMENT_VERSION, 0)
        modified = {entry.name: entry.modified for entry in log.storage.entries(log.directory)}
        self._modified = {}
        last = -1
        for version in sorted(listing.commits):
            # Delta makes the times of files increase, whatever the writers' clocks said.
            self._modified[version] = last = max(modified.get(commit_name(version), 0), last + 1)

    def version_at(self, moment: int, earliest: int) -> int | None:
        """The last version, from `earliest` on, that was committed no later than this."""
        versions = [version for version in self._modified if version >= earliest]
        if not versions:
            message = f"No commits found at {self._log.directory}."
            raise AnalysisError("DELTA_NO_COMMITS_FOUND", message)
        # In-commit timestamps may begin before the times of older files, which a copy resets.
        recent = [version for version in versions if version >= self.in_commit_from]
        if recent and self.of(recent[0]) <= moment:
            versions = recent
        elif len(recent) < len(versions):
            versions = versions[: len(versions) - len(recent)]
        found = bisect_right(versions, moment, key=self.of)
        return versions[found - 1] if found else None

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
