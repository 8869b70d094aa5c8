"""A table's `_delta_log`, and the states that this process keeps between statements."""

import msgspec
from msgspec.structs import replace

from lochan.core.cache import Cache
from lochan.core.errors import AnalysisError
from lochan.engine.engine import Engine
from lochan.storage.base import Storage
from lochan.tables.delta import actions, checkpoints
from lochan.tables.delta.actions import LogFile
from lochan.tables.delta.segment import Listing, commit_name
from lochan.tables.delta.state import Anchor, TableState, load_state
from lochan.tables.mistakes import path_advice

# The start of a commit holds its time and a random id or file name.
_HEAD_BYTES = 4096
_MOST_TABLES = 64
_MOST_BYTES = 512 * 2**20


class _LastCheckpoint(msgspec.Struct):
    version: int


class _StateCache(Cache[str, TableState]):
    """The newest state of the tables used last. The very last one stays, whatever its size."""

    _last: TableState | None = None

    def keep(self, state: TableState) -> None:
        least = _MOST_BYTES // _MOST_TABLES
        last, self._last = self._last, state
        # A state grows when its files are first read, so it is weighed when the next one comes.
        if last and last.location != state.location:
            self.put(last.location, last, max(last.nbytes, least))
        self.put(state.location, state, least)


_CACHE = _StateCache(_MOST_BYTES)


class DeltaLog:
    def __init__(self, location: str, engine: Engine, storage: Storage) -> None:
        self.location = location
        self.directory = f"{location}/_delta_log"
        self.engine = engine
        self.storage = storage

    def commit_path(self, version: int) -> str:
        return f"{self.directory}/{commit_name(version)}"

    def listing(self) -> Listing:
        return Listing(self.directory, self.storage.names(self.directory))

    def read(self, path: str) -> LogFile:
        return actions.decode(path, self.storage.read(path))

    def is_intact(self, state: TableState) -> bool:
        """False if the table was deleted or made again, or its log cleaned up past this state."""
        return self._anchor(state.anchor.entry.path) == state.anchor

    def exists(self) -> bool:
        state, listing = self._news()
        return state is not None or (listing is not None and listing.latest is not None)

    def not_a_table(self) -> AnalysisError:
        advice = path_advice(self.storage, self.location, "delta")
        if self.storage.stat(self.location) is None:
            return AnalysisError("PATH_NOT_FOUND", f"Path does not exist: {self.location}.{advice}")
        message = f"{self.location} is not a Delta table.{advice}"
        return AnalysisError("DELTA_MISSING_DELTA_TABLE", message)

    def latest(self) -> TableState | None:
        state, listing = self._news()
        if listing:
            if listing.latest is None:
                return None
            state = self._build(listing, listing.latest, state)
        assert state is not None
        _CACHE.keep(state)
        return state

    def at(self, listing: Listing, version: int) -> TableState:
        listing.check_available(version)
        return self._build(listing, version, self._cached())

    def committed(self, before: TableState | None, commits: list[LogFile]) -> TableState:
        """The state after our own commit, which is the last of those that follow `before`."""
        anchor = self._existing_anchor(commits[-1].path, commits[-1].data)
        if before is None:
            state = load_state(self.location, 0, anchor, None, commits)
        else:
            state = before.advance(before.version + len(commits), anchor, commits)
        _CACHE.keep(state)
        return state

    def _news(self) -> tuple[TableState | None, Listing | None]:
        """The kept state if it is intact, and a listing unless that state is the newest."""
        if self.storage.has_directories:
            # Looking for the next commits costs the same however long the log is.
            state = self._cached()
            paths = (self.commit_path(state.version + n) for n in (1, 2)) if state else ()
            is_newest = state and not any(map(self.storage.stat, paths))
            return state, None if is_newest else self.listing()
        # So does a listing that starts near the end, and it shows the anchor's version too.
        if state := _CACHE.get(self.location):
            anchor = state.anchor.entry
            files = self.storage.files_from(self.directory, anchor.name[:20])
            if anchor.version and (anchor.name, anchor.version) in (
                (f.name, f.version) for f in files
            ):
                return state, Listing(self.directory, (file.name for file in files))
        if start := self._hint():
            files = self.storage.files_from(self.directory, f"{start:020}")
            if (listing := Listing(self.directory, (file.name for file in files))).checkpoints:
                return None, listing
        return None, self.listing()

    def _hint(self) -> int:
        try:
            text = self.storage.read(f"{self.directory}/_last_checkpoint")
            return max(msgspec.json.decode(text, type=_LastCheckpoint).version, 0)
        except (FileNotFoundError, msgspec.DecodeError):
            return 0

    def _cached(self) -> TableState | None:
        state = _CACHE.get(self.location)
        return state if state and self.is_intact(state) else None

    def _build(self, listing: Listing, version: int, known: TableState | None) -> TableState:
        if known and known.version == version:
            return known
        state = self._replayed(listing, version, known)
        if name := listing.checksums.get(version):
            state.replay = replace(state.replay, checksum=f"{self.directory}/{name}")
        return state

    def _replayed(self, listing: Listing, version: int, known: TableState | None) -> TableState:
        start = listing.checkpoint_version(version)
        # Before the reads: should the table be made again meanwhile, the state is not kept.
        last = commit_name(version) if version in listing.commits else None
        if known and self._can_advance(known, listing, start, version):
            names = listing.commits_after(known.version, version)
            anchor = self._existing_anchor(f"{self.directory}/{last or names[-1]}")
            return known.advance(version, anchor, self._read_all(names))
        segment = listing.segment(version)
        last = last or (segment.checkpoint + segment.commits)[-1]
        anchor = self._existing_anchor(f"{self.directory}/{last}")
        checkpoint = None
        if segment.checkpoint:
            checkpoint = checkpoints.open_checkpoint(
                self.storage, self.directory, segment.checkpoint
            )
        commits = self._read_all(segment.commits)
        return load_state(self.location, version, anchor, checkpoint, commits)

    @staticmethod
    def _can_advance(known: TableState, listing: Listing, start: int, version: int) -> bool:
        """Whether to go on from `known`, although there may be a newer checkpoint at `start`."""
        if known.version > version:
            return False
        skipped = range(known.version + 1, start + 1)
        # An older checkpoint that is still unread may be cleaned up at any time.
        is_read = not isinstance(known.replay.base, checkpoints.Unread)
        return not skipped or (
            is_read and len(skipped) <= 100 and listing.commits.issuperset(skipped)
        )

    def _read_all(self, names: tuple[str, ...]) -> list[LogFile]:
        return self.storage.each(self.read, [f"{self.directory}/{name}" for name in names])

    def _anchor(self, path: str) -> Anchor | None:
        try:
            return self._existing_anchor(path)
        except FileNotFoundError:
            return None

    def _existing_anchor(self, path: str, data: bytes = b"") -> Anchor:
        entry = self.storage.stat(path)
        if entry is None:
            raise FileNotFoundError(path)
        if entry.version:
            return Anchor(entry, b"")
        return Anchor(entry, data[:_HEAD_BYTES] or self.storage.read(path, 0, _HEAD_BYTES))
