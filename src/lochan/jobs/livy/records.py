"""What is kept of a job and a statement. The field names are part of the stored format."""

import time
from typing import Any, Literal

from msgspec import Raw, Struct

Collection = Literal["batches", "sessions"]
COLLECTIONS: tuple[Collection, ...] = ("batches", "sessions")


class Record(Struct):
    """Times are milliseconds since 1970."""

    collection: Collection
    id: int
    name: str | None
    owner: str | None
    request: dict[str, Any]  # under Livy's names, without its secrets
    created: int
    state: str = "starting"
    started: int | None = None  # None while it waits in the queue
    ended: int | None = None
    exit_code: int | None = None
    app_id: str | None = None
    spark_ui_url: str | None = None
    proxy_user: str | None = None  # whom it runs as, if not the server's user


class Statement(Struct):
    """As Livy's replies show it."""

    id: int
    code: str
    state: str = "waiting"
    output: Raw = Raw(b"null")  # JSON text, in which a decimal keeps all its digits
    progress: float = 0.0
    started: int = 0
    completed: int = 0


def now() -> int:
    return time.time_ns() // 1_000_000
