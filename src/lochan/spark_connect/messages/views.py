"""`createTempView` and its kin."""

from lochan.core.errors import AnalysisError, ParseError
from lochan.plan.commands import Command, CreateView
from lochan.spark_connect.messages.reader import COMMANDS, PlanReader
from lochan.spark_connect.protocol import Message
from lochan.sql.parser import parse_name


@COMMANDS.on("create_dataframe_view")
def _create_view(reader: PlanReader, message: Message) -> Command:
    try:
        name = parse_name(message.name)
    except ParseError:
        advice = "Put a name with special characters in backticks."
        raise AnalysisError(
            "INVALID_VIEW_NAME", f"Invalid view name: {message.name}. {advice}"
        ) from None
    return CreateView(
        name,
        reader.relation(message.input),
        text=None,
        kind="global" if message.is_global else "temporary",
        mode="create_or_replace" if message.replace else "create",
    )
