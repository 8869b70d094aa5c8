"""Has an embedded client send only the plan id of a step that its session has already read.

The client otherwise rebuilds a whole plan for each request, copying it at every level, so a chain
of steps that asks for the columns at each of them takes cubic time.
"""

import functools
from collections.abc import Callable
from typing import Any

from pyspark.sql.connect import plan

from lochan.spark_connect.protocol import Message, pb

# What long chains are made of. The server looks inside some other messages before it reads them.
_STEPS = (
    plan.Drop,
    plan.Filter,
    plan.Join,
    plan.NAFill,
    plan.Project,
    plan.SetOperation,
    plan.WithColumns,
    plan.WithColumnsRenamed,
)


@functools.cache
def install(in_process: type[Any]) -> None:
    """`in_process` is the class of the channel builders that have a `service`."""

    def abridged(original: Callable[[Any, Any], Message]) -> Callable[[Any, Any], Message]:
        @functools.wraps(original)
        def to_message(step: Any, session: Any) -> Message:
            if isinstance(builder := getattr(session, "_builder", None), in_process):
                client = builder.service.find_client(session._user_id or "", session._session_id)
                if client and (frame := client.frames.get(step._plan_id)):
                    client.lent_frames[step] = frame
                    return pb.Relation(common={"plan_id": step._plan_id})
            return original(step, session)

        return to_message

    for step in _STEPS:
        step.plan = abridged(step.plan)
