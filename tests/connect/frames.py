"""Reads frames.txt: snippets of PySpark, each with what real Spark printed on `#>` lines.

A blank line ends a snippet. They run in order, and share their variables.
"""

from pathlib import Path

PATH = Path(__file__).with_name("frames.txt")


def recorded(path=PATH):
    """Pairs of a snippet and its output."""
    pairs = []
    for block in path.read_text().strip("\n").split("\n\n"):
        lines = block.split("\n")
        code = "\n".join(line for line in lines if not line.startswith("#>"))
        pairs.append((code, "".join(line[3:] + "\n" for line in lines if line.startswith("#>"))))
    return pairs


def outputs(spark, snippets):
    """Real Spark runs this function's source too, so it holds its own imports."""
    import contextlib
    import io

    from pyspark.errors import PySparkException

    variables, printed = {"spark": spark}, []
    for snippet in snippets:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                exec(snippet, variables)
            except PySparkException as error:
                print(type(error).__name__, error.getCondition())
        printed.append(output.getvalue())
    return printed
