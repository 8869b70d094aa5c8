"""Makes a session in the least time, in a process that has yet to import the engine."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lochan.core.settings import Settings
from lochan.storage.parallel import Pool

if TYPE_CHECKING:
    from lochan.session.session import Session


def open_session(conf: Mapping[str, object] | None) -> "Session":
    Settings(conf)  # so that no engine starts for a setting that is refused
    with importing(), Pool(1) as pool:
        from lochan.engine.engine import Engine

        opening = pool.submit(Engine)  # DuckDB starts without the GIL, while the rest is imported
        from lochan.session.session import Session
    return Session(conf, open_engine=opening.result)


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects and no garbage, so collecting among them is wasted."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this counts them as old, without a look at each
            gc.freeze()
            gc.unfreeze()
        gc.enable()
