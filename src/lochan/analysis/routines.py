"""The error for a function that the registry lacks."""

from lochan.core.errors import AnalysisError, LochanError, quoted, suggestion
from lochan.functions import registry


def unknown_function(name: str) -> LochanError:
    message = f"Cannot resolve routine {quoted(name)}." + suggestion(name, registry.all_functions())
    return AnalysisError("UNRESOLVED_ROUTINE", message)
