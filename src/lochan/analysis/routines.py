"""The error for a function that the registry lacks."""

from importlib.resources import files

from lochan.core.errors import AnalysisError, LochanError, Unsupported, quoted, suggestion


def unknown_function(name: str) -> LochanError:
    # The list is what SHOW SYSTEM FUNCTIONS gives in Spark 4.1.
    built_in = files("lochan.analysis").joinpath("spark_functions.txt").read_text("ascii").split()
    if name in built_in:
        return Unsupported(f"Spark's function {quoted(name)}")
    message = f"Cannot resolve routine {quoted(name)}.{suggestion(name, built_in)}"
    return AnalysisError("UNRESOLVED_ROUTINE", message)
