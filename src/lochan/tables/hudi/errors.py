"""The errors that many parts of Hudi raise."""

from collections.abc import Iterator
from contextlib import contextmanager

from lochan.core.errors import AnalysisError, ExecutionError
from lochan.storage.base import Storage


def invalid_option(message: str) -> AnalysisError:
    return AnalysisError("HUDI_INVALID_OPTION", message)


def invalid_instant(message: str) -> AnalysisError:
    return AnalysisError("HUDI_INVALID_INSTANT", message)


def damaged(what: str, cause: Exception | str) -> ExecutionError:
    said = f"it lacks {cause}" if isinstance(cause, KeyError) else str(cause)
    return ExecutionError("HUDI_INVALID_TABLE", f"{what} is damaged: {said or 'it is cut short'}")


@contextmanager
def decoding(storage: Storage, path: str) -> Iterator[bytes]:
    """Gives a file's bytes, and blames the file for any failure to decode them."""
    data = storage.read(path)
    try:
        yield data
    except Exception as error:  # decoders raise anything at all on bad bytes
        raise damaged(path, error) from None
