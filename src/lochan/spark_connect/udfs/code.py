"""A pickled function, and how each of PySpark's evaluation types is called."""

import inspect
import os
import pickle
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec import Struct

from lochan.core.errors import AnalysisError, ExecutionError, LochanError
from lochan.plan.user_functions import Analyzed, Argument, Binding, Kind, Run
from lochan.spark_connect.udfs import analyzing, calling
from lochan.spark_connect.udfs.formats import ArrowFormat, Format, PandasFormat
from lochan.spark_connect.udfs.objects import LenientObjects, StrictObjects


class Style(Struct, frozen=True):
    kind: Kind
    call: Any
    format: type[Format]


# By PySpark's `PythonEvalType`, of which older clients know only some.
STYLES = {
    100: Style("row", calling.each_row, LenientObjects),
    101: Style("row", calling.each_row, StrictObjects),
    200: Style("batch", calling.each_batch, PandasFormat),
    201: Style("group", calling.each_group, PandasFormat),
    202: Style("aggregate", calling.aggregate, PandasFormat),
    204: Style("batch", calling.all_batches, PandasFormat),
    205: Style("map", calling.all_tables, PandasFormat),
    206: Style("group", calling.each_group, PandasFormat),
    207: Style("map", calling.all_tables, ArrowFormat),
    209: Style("group", calling.each_group, ArrowFormat),
    210: Style("group", calling.each_group, ArrowFormat),
    215: Style("group", calling.each_group_in_batches, ArrowFormat),
    216: Style("group", calling.each_group_in_batches, PandasFormat),
    217: Style("aggregate", calling.aggregate_in_batches, PandasFormat),
    250: Style("batch", calling.each_batch, ArrowFormat),
    251: Style("batch", calling.all_batches, ArrowFormat),
    252: Style("aggregate", calling.aggregate, ArrowFormat),
    254: Style("aggregate", calling.aggregate_in_batches, ArrowFormat),
    300: Style("table", calling.table_function, LenientObjects),
    301: Style("table", calling.table_function, StrictObjects),
}


class PickledCode(Struct, frozen=True):
    command: bytes
    eval_type: int
    answer: bytes | None = None  # of `analyze`, which the class's constructor may take

    def analyze(self, arguments: Sequence[Argument], keywords: Sequence[str]) -> Analyzed:
        from pyspark import cloudpickle

        try:
            with _as_python_exception():
                answer = analyzing.ask(pickle.loads(self.command), arguments, keywords)
                code = PickledCode(self.command, self.eval_type, cloudpickle.dumps(answer))
                return analyzing.read_answer(answer, code)
        except ExecutionError as error:
            error_class = "TABLE_VALUED_FUNCTION_FAILED_TO_ANALYZE_IN_PYTHON"
            raise AnalysisError(error_class, error.message) from None

    def load(self, binding: Binding) -> Run:
        style = STYLES[self.eval_type]
        with _as_python_exception():
            loaded = pickle.loads(self.command)
            function = loaded if style.kind == "table" else loaded[0]
            if self.answer is not None and len(inspect.getfullargspec(function).args) > 1:
                function = partial(function, pickle.loads(self.answer))
        call = partial(style.call, function, style.format(binding))

        def run(given: Iterator[Any]) -> Iterator[Any]:
            with _as_python_exception():
                yield from call(given)

        return run


@contextmanager
def _as_python_exception() -> Iterator[None]:
    try:
        yield
    except LochanError:  # of the query that feeds the function, or of a conversion
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [
            f for f in report.stack if not f.filename.startswith(os.path.dirname(__file__))
        ]
        text = "".join(report.format()).replace("\0", "\\0").encode(errors="backslashreplace")
        raise ExecutionError("PYTHON_EXCEPTION", text.decode()) from None
