"""What a function may know besides its arguments."""

import time
from collections.abc import Callable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from lochan.core.settings import TIME_ZONE, Options, Settings
from lochan.plan.typed import Expression


class Context(Struct, frozen=True):
    """Made anew for each statement, so that `now` is one instant throughout it."""

    settings: Settings
    evaluate: Callable[[Expression], Any]  # a foldable expression's value, as a `Literal` holds it
    database: str = "default"
    now: int = field(default_factory=lambda: time.time_ns() // 1000)

    def in_zone_of(self, options: Options) -> "Context":
        """The option `timeZone` takes the place of the session's."""
        if "timeZone" not in options:
            return self
        return replace(self, settings=Settings({**self.settings, TIME_ZONE: options["timeZone"]}))
