"""Data that a client sends ahead of the plans that read it."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pyarrow as pa

from lochan.core.errors import AnalysisError, ExecutionError, Unsupported
from lochan.spark_connect.protocol import Message

_CACHE = "cache/"


class Artifacts:
    """A client never says when it is done with one, so they are mapped files, not memory."""

    def __init__(self) -> None:
        self._blobs: dict[str, pa.Buffer] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._blobs

    def cached(self, digest: str) -> pa.Buffer:
        if _CACHE + digest not in self._blobs:
            message = "This DataFrame's data was sent to another session, or to a stopped one."
            raise AnalysisError("CONNECT_INVALID_PLAN.CACHED_LOCAL_RELATION_NOT_FOUND", message)
        return self._blobs[_CACHE + digest]

    def receive(self, requests: Iterator[Message]) -> Iterator[str]:
        """Stores each artifact, and gives its name."""
        for request in requests:
            for artifact in request.batch.artifacts:
                yield self._store(artifact.name, [artifact.data], len(artifact.data.data))
            if request.HasField("begin_chunk"):
                begin = request.begin_chunk
                rest = (later.chunk for later in islice(requests, begin.num_chunks - 1))
                yield self._store(begin.name, chain([begin.initial_chunk], rest), begin.total_bytes)

    def _store(self, name: str, chunks: Iterable[Message], size: int) -> str:
        if not name.startswith(_CACHE):
            raise Unsupported(f"adding the artifact {name}", "Give Python files to --py-files.")
        with tempfile.NamedTemporaryFile(prefix="lochan-") as file:
            for chunk in chunks:
                if zlib.crc32(chunk.data) != chunk.crc:
                    raise _damaged(name)
                file.write(chunk.data)
            if file.tell() != size:
                raise _damaged(name)
            file.flush()
            with pa.memory_map(file.name) as mapped:
                self._blobs[name] = mapped.read_buffer()
        return name


def _damaged(name: str) -> ExecutionError:
    return ExecutionError("ARTIFACT_DAMAGED", f"The artifact {name} did not arrive whole.")
