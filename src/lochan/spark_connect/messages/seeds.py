"""In a classic job a DataFrame draws the same random values for every action, since Spark seeds
them when it is made. Jobs rely on that to write one surrogate key to two tables."""

import re
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from lochan.plan import expressions as ex
from lochan.plan import relations as rel

# How many arguments come before the seed.
_DRAWS = {"uuid": 0, "rand": 0, "random": 0, "randn": 0, "shuffle": 1, "randstr": 1, "uniform": 2}
MAY_DRAW = re.compile("|".join(_DRAWS), re.IGNORECASE)


def seeded(node: Any, seeds: Random) -> Any:
    match node:
        # Each step of a recursion would draw the same values.
        case rel.DataFrame() | rel.With(recursive=True) | ex.Literal():
            return node
        case ex.FunctionCall(name, arguments) if _DRAWS.get(name) == len(arguments):
            seed = seeds.randrange(2**62, 2**63)
            return replace(node, arguments=seeded(arguments, seeds), seed=seed)
        case Struct():
            return type(node)(*seeded(astuple(node), seeds))
        case tuple():
            return tuple([seeded(item, seeds) for item in node])
    return node
