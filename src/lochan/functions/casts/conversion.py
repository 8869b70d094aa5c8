"""What the casts between atomic types are written in terms of."""

from typing import Literal

from msgspec import Struct

from lochan.plan.typed import ArrowFunction

# `try` follows ANSI's rules, and gives NULL where they would raise.
Mode = Literal["ansi", "legacy", "try"]


class Conversion(Struct, frozen=True):
    """A template over `$0`. It gives NULL for a value that it cannot convert.

    `error` is SQL for the error that ANSI mode raises instead, if there are such values.
    """

    template: str
    error: str | None = None
    uses: tuple[ArrowFunction, ...] = ()
