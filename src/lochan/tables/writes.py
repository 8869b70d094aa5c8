"""Counts this process's writes to plain files, which have no log to tell that they changed."""

import re
from collections import Counter
from collections.abc import Iterable

_writes = Counter[str]()


def note_write(location: str) -> None:
    _writes[f"{location.rstrip('/')}/"] += 1


def writes_to(locations: Iterable[str]) -> int:
    """Those above, at or below any of the locations, which may be globs."""
    roots = [re.split(r"[*?\[{]", f"{location}/")[0] for location in locations]
    return sum(
        count
        for written, count in list(_writes.items())
        if any(written.startswith(root) or root.startswith(written) for root in roots)
    )
