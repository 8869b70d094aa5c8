"""DuckDB's errors as Spark's."""

import re
from collections.abc import Mapping

from lochan.core.errors import ExecutionError, LochanError, Unsupported

# Raised by `dialect.fail`, or by an Arrow function.
_OURS = re.compile(r"\[([A-Z_][A-Z0-9_.]*)\] (.*?)(?:\n\n(?:At:|LINE \d).*)?\Z", re.DOTALL)
_IN_STREAM = re.compile(r"(?s)reading the stream [^\[]*(\[.*?)\. Detail: Python exception")
_CLASSES = [
    (
        r"Overflow in (.* of DECIMAL|HUGEINT addition)|to DECIMAL\(",
        "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
    ),
    (r"Overflow in .* of INT(8|16) ", "BINARY_ARITHMETIC_OVERFLOW"),
    (r"Overflow (in|on) ", "ARITHMETIC_OVERFLOW"),
    (r"out of range for the destination type", "CAST_OVERFLOW"),
    (r"(?i)(date|timestamp|interval value) .*out of range", "DATETIME_OVERFLOW"),
    (r"not in timestamp range", "DATETIME_OVERFLOW"),
    (r"Division by zero", "DIVIDE_BY_ZERO"),
    (r"More than one row returned by a subquery", "SCALAR_SUBQUERY_TOO_MANY_ROWS"),
    (r"Map keys can not be NULL", "NULL_MAP_KEY"),
    (r"Map keys must be unique", "DUPLICATED_MAP_KEY"),
    (r"Invalid VARIANT", "MALFORMED_VARIANT"),
    (r"(?i)^INTERRUPT", "OPERATION_CANCELED"),
    (r"(?i)No files found|Cannot open file.*No such file", "FAILED_READ_FILE.FILE_NOT_EXIST"),
    (r"(?i)^IO Error.*(write|space)", "TASK_WRITE_FAILED"),
    (r"(?i)^IO Error|parquet|TProtocolException", "FAILED_READ_FILE.NO_HINT"),
]


def read_failure(error: OSError) -> LochanError:
    kind = "FILE_NOT_EXIST" if isinstance(error, FileNotFoundError) else "NO_HINT"
    return ExecutionError(f"FAILED_READ_FILE.{kind}", str(error))


def translate(error: Exception, originals: Mapping[str, str]) -> LochanError:
    """`originals` has the user's file for the path of each copy that was read in its place."""
    text = str(error)
    for copy, original in originals.items():
        text = text.replace(copy, original)
    # Text before our class would be a user's value, quoted in a message of DuckDB's.
    raised = text.removeprefix("Invalid Input Error: ")
    if "Python exception occurred" in raised[:100]:
        raised = raised[max(raised.find("["), 0) :]
    if raised.startswith("Traceback"):  # from `RemoteFiles`
        raised = raised.partition("ExecutionError: ")[2]
    if in_stream := _IN_STREAM.match(raised):
        raised = in_stream[1]
    if ours := _OURS.match(raised):
        return ExecutionError(ours[1], ours[2])
    message = text.partition("\n\nLINE ")[0]
    if message.startswith("Not implemented Error"):
        return Unsupported(f"this query ({message})")
    if message.startswith("Out of Memory Error"):
        cause = message.partition("\n")[0].rstrip(".")  # the rest advises on DuckDB's settings
        advice = "Raise spark.driver.memory, or free some disk where TMPDIR is."
        return ExecutionError("UNABLE_TO_ACQUIRE_MEMORY", f"{cause}. {advice}")
    matching = (name for pattern, name in _CLASSES if re.search(pattern, message))
    return ExecutionError(next(matching, "INTERNAL_ERROR"), message)
