"""Text files, compressed or not, as batches of lines."""

import bz2
import codecs
import gzip
import io
import json
import logging
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import IO, Any

import pyarrow as pa

from lochan.core.errors import AnalysisError, ExecutionError, IllegalArgument, Unsupported
from lochan.core.settings import Options
from lochan.storage.readable import open_readable, path_of

_BLOCK = 1 << 22  # bytes
_FIRST_BLOCK = 1 << 17  # small, for a look at how a file begins
_LONGEST = 1 << 29  # characters: Arrow's strings end at 2 GiB
_REPLACEMENT = "\ufffd".encode()
# A codec's extension, and its encoder. Encoded pieces may follow each other in a file.
CODECS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "none": ("", lambda data: data),
    "uncompressed": ("", lambda data: data),
    "gzip": (".gz", partial(gzip.compress, compresslevel=6, mtime=0)),
    "bzip2": (".bz2", bz2.compress),
    "deflate": (".deflate", zlib.compress),
    "zstd": (".zst", partial(pa.compress, codec="zstd")),
}
# Arrow's gzip reads zlib's framing as well.
_DECODERS = {"gz": "gzip", "deflate": "gzip", "bz2": "bz2", "zst": "zstd", "zstd": "zstd"}


@lru_cache(maxsize=256)
def warn(path: str, cause: str) -> None:
    """Once, though a DataFrame reads its files again and again."""
    logging.getLogger("lochan").warning("%s %s", path_of(path), cause)


def encoding_of(options: Options) -> str:
    name = options.get("encoding", options.get("charset", "utf-8"))
    try:
        "".encode(name)
    except LookupError:
        raise AnalysisError("INVALID_PARAMETER_VALUE.CHARSET", f"{name} is no encoding.") from None
    return codecs.lookup(name).name


def separator_of(options: Options) -> str | None:
    if options.get("lineSep") == "":
        raise IllegalArgument("The option lineSep cannot be empty.")
    return options.get("lineSep")


def blocks(path: str, encoding: str, separator: str | None) -> Iterator[bytes]:
    """Whole lines, in UTF-8 that may have bad bytes. With no separator, the usual three end one."""
    rest, size = b"", min(_FIRST_BLOCK, _BLOCK)
    with _opened(path) as file:
        read = _reader(file, encoding)
        more = read(max(size, len(codecs.BOM_UTF8))).removeprefix(codecs.BOM_UTF8) or read(size)
        if b"\0" in more[:100]:
            warn_of_encoding(path, encoding)
        while more:
            # A separator may have begun in what was read before.
            rest, more = (b"", rest + more) if separator else (rest, more)
            end = _after_last_line(more, separator)
            if end:
                yield b"".join((rest, memoryview(more)[:end]))
            rest = more[end:] if end else rest + more
            if len(rest) > _LONGEST:
                check_length(rest.decode(errors="replace"), path)
            more = read(max(_BLOCK, len(rest)))
    if rest:
        yield rest


def _after_last_line(data: bytes, separator: str | None) -> int:
    if separator is None:  # a carriage return at the very end may be half of a pair
        return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
    found = data.rfind(ending := separator.encode())
    return 0 if found < 0 else found + len(ending)


def whole(path: str, encoding: str) -> bytes:
    """As `blocks` gives it, but with any byte order mark."""
    with _opened(path) as file:
        read, pieces = _reader(file, encoding), list[bytes]()
        while len(pieces) * _BLOCK <= 4 * _LONGEST and (piece := read(_BLOCK)):
            pieces.append(piece)
    data = b"".join(pieces)
    if b"\0" in data[:100]:
        warn_of_encoding(path, encoding)
    if len(data) > _LONGEST:
        check_length(data.decode(errors="replace"), path)
    return data


def json_encoding(path: str) -> str:
    """Which of Unicode's its first bytes show."""
    with _opened(path) as file:
        return json.detect_encoding(file.read(4))


def check_length(record: str, path: str) -> str:
    if len(record) > _LONGEST:
        raise Unsupported(f"a record of over {_LONGEST:,} characters, as in {path}")
    return record


def mended(block: bytes, path: str, encoding: str) -> bytes:
    """With a replacement character for each bad byte."""
    if block.isascii():
        return block
    try:
        as_string(block).validate(full=True)
    except pa.ArrowInvalid:
        block = block.decode(errors="replace").encode()
    if _REPLACEMENT[0] in block and _REPLACEMENT in block:  # one byte is far quicker to find
        warn_of_encoding(path, encoding)
    return block


def as_string(data: bytes) -> pa.Array:
    """An array of one. `pa.array` would copy it, and import pandas."""
    offsets = pa.py_buffer(struct.pack("<2i", 0, len(data)))
    return pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data))


def joined(block: bytes, separator: str | None) -> bytes:
    """The lines with the separator, or else a line feed, between them but not after the last."""
    if separator is None and b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block.removesuffix((separator or "\n").encode())


def split(text: bytes, separator: str | None) -> pa.Array:
    """Takes text as `joined` gives it, and does not look for bad bytes."""
    import pyarrow.compute as pc

    return pc.split_pattern(as_string(text), separator or "\n").flatten()


def _reader(file: IO[bytes], encoding: str) -> Callable[[int], bytes]:
    if encoding == "utf-8":
        return file.read
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    return lambda size: text.read(size).encode()


def warn_of_encoding(path: str, encoding: str) -> None:
    warn(path, f"does not look like {encoding} text. Check the option `encoding`.")


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    extension = path.rpartition(".")[2]
    if extension in ("snappy", "lz4"):
        raise Unsupported(f"text in Hadoop's {extension} framing, as in {path}")
    try:
        with open_readable(path, sequential=True) as raw:
            codec = _DECODERS.get(extension)
            yield pa.input_stream(raw, compression=codec) if codec else raw
    except FileNotFoundError:
        raise ExecutionError("FAILED_READ_FILE.FILE_NOT_EXIST", f"{path} is gone.") from None
    except (OSError, UnicodeError) as error:
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", f"Cannot read {path}: {error}") from None
