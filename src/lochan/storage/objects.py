"""Storage on an object store, where a directory is only the start of some keys."""

import errno
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import obstore
from obstore import exceptions

from lochan.core.errors import Unsupported
from lochan.core.secrets import without_signatures
from lochan.storage.base import TEMPORARY_PREFIX, Entry, empty_directories
from lochan.storage.readable import local_file
from lochan.storage.remote import RemoteStorage, changed

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import ObjectStore

_PLACEHOLDER = f"{TEMPORARY_PREFIX}directory"
_EMR_MARKER = "_$folder$"
_EMPTY_FILE = re.compile(r"_SUCCESS|part-|\.lochan-|\d{14,}[._]")  # never a directory
_WRITER = "lochanput"  # an object's metadata: which call put it
_PART = 8 << 20
_MOST_PARTS = 10_000
_ATTEMPTS = 4
_LARGEST_COPY = 1 << 30  # in one request: OSS takes no more, and S3 no more than 5 GB
_DENIED = (exceptions.PermissionDeniedError, exceptions.UnauthenticatedError)


class ObjectStorage(RemoteStorage):
    has_directories = False

    def __init__(
        self,
        root: str,
        conf: dict[str, str],
        server: str,
        store: "ObjectStore",
        creating: "ObjectStore | None" = None,
        refusal: str | None = None,
    ) -> None:
        """`creating` refuses to overwrite, for a store that has its own way to ask for that.

        `refusal` is a reason not to write.
        """
        super().__init__(root, conf, server)
        self._store = store
        self._creating = creating
        self.has_versions = creating is None
        self._refusal = refusal
        self._is_probed = False
        self._may_keep_directories = root.startswith("abfs")  # in a hierarchical namespace

    def read(self, path: str, start: int = 0, length: int | None = None) -> bytes:
        span: Any = {"offset": start} if length is None else (start, start + length)
        try:
            with _failures(path):
                options: Any = {"range": span} if start or length is not None else {}
                return bytes(obstore.get(self._store, self._key(path), options=options).bytes())
        except OSError as error:
            # Stores refuse a range with no bytes in it.
            if not options or isinstance(error, FileNotFoundError):
                raise
            if (entry := self.stat(path)) and (start >= entry.size or length == 0):
                return b""
            raise

    def read_range(self, file: Entry, start: int, end: int) -> bytes:
        with _failures(file.path):
            options: Any = {"range": (start, end)}
            options |= {"if_match": f'"{file.version}"'} if file.version else {}
            try:
                result = obstore.get(self._store, self._key(file.path), options=options)
            except exceptions.PreconditionError:
                raise changed(file) from None
            if result.meta["size"] != file.size:
                raise changed(file)
            return memoryview(result.bytes())  # type: ignore[return-value]

    def read_version(self, path: str) -> tuple[bytes, str]:
        with _failures(path):
            result = obstore.get(self._store, self._key(path))
            version = _version(result.meta)
            return bytes(result.bytes()), version

    def stat(self, path: str) -> Entry | None:
        key = self._key(path)
        directory = Entry(path, key.rpartition("/")[2], True, 0, 0)
        if not key:
            return directory
        if found := self._head(path):
            # Azure's hierarchical namespace has real directories.
            is_directory = found.attributes.get("hdi_isfolder") == "true"
            return directory if is_directory else _entry(path, found.meta)
        with _failures(path):
            below = next(iter(obstore.list(self._store, key, chunk_size=1)), None)
        return directory if below else None

    def entries(self, directory: str) -> list[Entry]:
        key = self._key(directory)
        with _failures(directory):
            found = obstore.list_with_delimiter(self._store, key or None)
        files = (self._relative(key, meta["path"]) for meta in found["objects"])
        entries = {
            name: _entry(f"{directory}/{name}", meta)
            for name, meta in zip(files, found["objects"], strict=True)
        }
        for name in (self._relative(key, prefix) for prefix in found["common_prefixes"]):
            entries[name] = Entry(f"{directory}/{name}", name, True, 0, 0)
        return [entries[name] for name in sorted(entries) if _is_shown(name)]

    def files_from(self, directory: str, first: str) -> list[Entry]:
        listed = dict(self._below(directory, after=first[:-1]))
        names = (name for name in listed if name >= first and "/" not in name and _is_shown(name))
        return [_entry(f"{directory}/{name}", listed[name]) for name in sorted(names)]

    def lister(self, directory: str) -> Callable[[str], list[Entry]]:
        tree: dict[str, dict[str, Entry]] = defaultdict(dict)
        for path, meta in self._below(directory):
            parent, _, name = f"{directory}/{path}".rpartition("/")
            tree[parent].setdefault(name, _entry(f"{parent}/{name}", meta))
            while parent != directory:
                below, (parent, _, name) = parent, parent.rpartition("/")
                tree[parent][name] = Entry(below, name, True, 0, 0)
        # Hadoop marks a directory with an empty object, which is listed without its last slash.
        unsure = [
            entry
            for entries in tree.values()
            for entry in entries.values()
            if not (entry.size or entry.is_directory or _EMPTY_FILE.match(entry.name))
        ]
        for entry, found in zip(
            unsure, self.each(self._head, [e.path for e in unsure]), strict=True
        ):
            if not found:
                tree[entry.path.rpartition("/")[0]][entry.name] = Entry(
                    entry.path, entry.name, True, 0, 0
                )
        return lambda path: [tree[path][name] for name in sorted(tree[path]) if _is_shown(name)]

    def walk(self, directory: str) -> Iterator[Entry]:
        entries = self.lister(directory)

        def below(path: str) -> Iterator[Entry]:
            for entry in entries(path):
                if entry.is_directory:
                    yield from below(entry.path)
                yield entry

        return below(directory)

    def put(self, path: str, data: bytes) -> None:
        self._before_write(path)
        self._put(path, data)

    def put_lease(self, path: str, data: bytes) -> None:
        self._probe(path)
        self._put(path, data)

    def put_if_absent(self, path: str, data: bytes) -> bool:
        self._before_write(path)
        return self._put_if(path, data, None) is not None

    def put_if_version(self, path: str, data: bytes, version: str | None) -> str | None:
        if not self.has_versions:
            raise Unsupported(f"a conditional replace in {self.root}")
        self._before_write(path)
        return self._put_if(path, data, version)

    def delete(self, path: str) -> None:
        self._before_change(path)
        self.drop_lease(path)

    def drop_lease(self, path: str) -> None:
        with suppress(FileNotFoundError), _failures(path):
            obstore.delete(self._store, self._key(path))

    def delete_all(self, paths: Iterable[str]) -> None:
        paths = list(paths)
        for start in range(0, len(paths), 1000):
            batch = paths[start : start + 1000]
            self._before_change(batch[0])
            try:
                with _failures(batch[0]):
                    obstore.delete(self._store, [self._key(path) for path in batch])
            except FileNotFoundError:  # on Azure and GCS, a missing one stops the rest
                self.each(self.drop_lease, batch)

    def delete_tree(self, directory: str) -> None:
        self.delete_all(f"{directory}/{path}" for path, _ in self._below(directory))
        if self._may_keep_directories:
            left = [entry.path for entry in super().walk(directory) if entry.is_directory]
            for path in (*left, directory):
                self.delete(path)

    def move(self, moves: Sequence[tuple[str, str]]) -> None:
        for _, target in moves:
            self._before_write(target)
        self.each(lambda move: self._copy(*move), moves)
        self.delete_all(source for source, _ in moves)

    def move_tree(self, source: Entry, target: str) -> None:
        entries = [*self.walk(source.path), source] if source.is_directory else [source]
        places = {entry: target + entry.path.removeprefix(source.path) for entry in entries}
        self.each(self.make_directory, [places[entry] for entry in empty_directories(entries)])
        self.move([(entry.path, places[entry]) for entry in entries if not entry.is_directory])
        # Not `delete_tree`, which would take a file that has come meanwhile.
        for entry in entries:
            if entry.is_directory:
                self.remove_directory(entry.path)

    def make_directory(self, directory: str) -> None:
        self.put(f"{directory}/{_PLACEHOLDER}", b"")

    def remove_directory(self, directory: str) -> None:
        self.delete(f"{directory}/{_PLACEHOLDER}")
        if self._may_keep_directories:  # elsewhere, this name could only be a file's
            self.delete(directory)

    def _copy(self, source: str, target: str) -> None:
        found = self._head(source)
        if found and found.meta["size"] > _LARGEST_COPY:
            with local_file(self.readable(_entry(source, found.meta))) as copy:
                self._upload(copy, target)
        else:
            with _failures(source):
                obstore.copy(self._store, self._key(source), self._key(target))

    def _upload(self, staged: str, path: str) -> None:
        size = os.path.getsize(staged)
        part = max(_PART, size // _MOST_PARTS + 1)
        self._probe(path)
        with _failures(path):
            obstore.put(
                self._store,
                self._key(path),
                Path(staged),
                use_multipart=size > 2 * part,
                chunk_size=part,
                max_concurrency=4,
            )

    def _put(self, path: str, data: bytes) -> None:
        with _failures(path):
            obstore.put(self._store, self._key(path), data, chunk_size=4 * _PART)

    def _put_if(self, path: str, data: bytes, version: str | None) -> str | None:
        """A put whose answer was lost is repeated, and then fails against itself. So each carries
        a mark, and a failure is believed only once another's object is seen in its place."""
        mark = os.urandom(16).hex()
        mode: Any = "overwrite" if self._creating else "create"
        if version is not None:
            tag, _, generation = version.partition("\n")
            mode = {"e_tag": tag} | ({"version": generation} if generation else {})
        failure = OSError(f"{path} is being written by others.")
        for _ in range(_ATTEMPTS):
            try:
                with (
                    _failures(path),
                    suppress(exceptions.AlreadyExistsError, exceptions.PreconditionError),
                ):
                    result = obstore.put(
                        self._creating or self._store,
                        self._key(path),
                        data,
                        mode=mode,
                        attributes={_WRITER: mark},
                        use_multipart=False,
                    )
                    return _version(result)
            except PermissionError:
                raise
            except OSError as error:
                failure = error
            found = self._head(path)
            now = _version(found.meta) if found else None
            if found and found.attributes.get(_WRITER) == mark:
                return now
            if now != version:
                return None
            self._before_change(path)
        raise failure

    def _before_write(self, path: str) -> None:
        self._probe(path)
        self._before_change(path)

    def _probe(self, beside: str) -> None:
        """Some stores accept a conditional put, and overwrite all the same."""
        if self._refusal:
            raise Unsupported(f"writing to {self.root}", self._refusal)
        if self._is_probed:
            return
        path = f"{beside.rpartition('/')[0]}/{TEMPORARY_PREFIX}probe-{os.urandom(12).hex()}"
        try:
            self._put_if(path, b"1", None)
            overwrites = self._put_if(path, b"2", None) is not None
        except OSError as error:
            if not re.search("501 Not Implemented|NotImplemented", str(error)):
                raise
            overwrites = True
        finally:
            with suppress(OSError):
                self.drop_lease(path)
        if overwrites:
            raise Unsupported(
                f"writing to {self.root}",
                "The store does not honour a put-if-absent (If-None-Match: *), so one writer"
                " could overwrite another's commit. Reading works.",
            )
        self._is_probed = True

    def _head(self, path: str) -> "obstore.GetResult | None":
        with suppress(FileNotFoundError), _failures(path):
            return obstore.get(self._store, self._key(path), options={"head": True})
        return None

    def _below(self, directory: str, after: str = "") -> Iterator[tuple[str, "ObjectMeta"]]:
        key = self._key(directory)
        offset = f"{key}/{after}".lstrip("/") if after else None
        with _failures(directory):
            for page in obstore.list(self._store, key or None, offset=offset, chunk_size=1000):
                for meta in page:
                    if path := self._relative(key, meta["path"]):
                        yield path, meta

    @staticmethod
    def _relative(directory: str, key: str) -> str:
        return key[len(directory) :].lstrip("/")


def _is_shown(name: str) -> bool:
    return name not in ("", _PLACEHOLDER) and not name.endswith(_EMR_MARKER)


def _entry(path: str, meta: "ObjectMeta") -> Entry:
    modified = round(meta["last_modified"].timestamp() * 1000)
    version = (meta["e_tag"] or "").strip('"')  # Azure's listing has no quotes
    return Entry(path, path.rpartition("/")[2], False, meta["size"], modified, version)


def _version(meta: Any) -> str:
    """GCS compares generations, and the others ETags."""
    return f"{meta['e_tag']}\n{meta['version'] or ''}"


@contextmanager
def _failures(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if re.search("NoSuchBucket|ContainerNotFound", str(error)):
            raise OSError(f"The bucket or container of {path} does not exist.") from None
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", path) from None
    except (exceptions.BaseError, ValueError) as error:
        # A URL's query can hold a signature, and an answer can repeat the request's headers.
        text = without_signatures(str(error).partition("\n\nDebug")[0])
        answer = re.findall(r"<(?:Code|Message)>([^<\n]*)", text)
        reason = " ".join([text.partition("<")[0].strip(), ": ".join(answer)]).strip()
        if isinstance(error, _DENIED):
            raise PermissionError(errno.EACCES, reason, path) from None
        raise OSError(f"{path}: {reason}") from None
