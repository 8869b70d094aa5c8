"""The outputs in tests/connect/frames.txt are real Spark's."""

import inspect

from tests.connect.frames import outputs, recorded


def test_spark_prints_what_was_recorded(spark4):
    snippets, expected = map(list, zip(*recorded(), strict=True))
    program = inspect.getsource(outputs) + "outputs(spark, snippets)"
    assert spark4.run(program, snippets=snippets) == expected
