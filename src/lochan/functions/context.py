"""What a function may know besides its arguments."""

import time
from collections.abc import Callable
from typing import Any

from msgspec import Struct, field

from lochan.core.settings import Settings
from lochan.plan.typed import Expression


class Context(Struct, frozen=True):
    """Made anew for each statement, so that `now` is one instant throughout it."""

    settings: Settings
    evaluate: Callable[[Expression], Any]  # a foldable expression's value, as a `Literal` holds it
    database: str = "default"
    now: int = field(default_factory=lambda: time.time_ns() // 1000)
