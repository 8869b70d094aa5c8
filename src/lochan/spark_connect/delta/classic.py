"""Makes `delta-spark`'s Connect client behave as its classic one does, on an embedded session.

The changes wait until the job imports the package, so that other jobs pay nothing for them.
"""

import functools
import sys
from collections.abc import Callable, Sequence
from copy import copy
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from lochan.core.errors import LochanError, Unsupported

_CLASSIC, _CLIENT = "delta.tables", "delta.connect.tables"
IsEmbedded = Callable[[Any], bool]


def install(is_embedded: IsEmbedded) -> None:
    if _CLASSIC in sys.modules:
        _check_release(sys.modules[_CLASSIC].__file__)
    if _CLIENT in sys.modules:
        _patch(sys.modules[_CLIENT], is_embedded)
    else:
        sys.meta_path.insert(0, _Watcher(is_embedded))


class _Watcher:
    def __init__(self, is_embedded: IsEmbedded) -> None:
        self._is_embedded = is_embedded

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in (_CLASSIC, _CLIENT) else None
        if spec and name == _CLASSIC:
            _check_release(spec.origin)
        elif spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_patch(module: ModuleType) -> None:
                load(module)
                _patch(module, self._is_embedded)

            spec.loader = copy(spec.loader)  # the modules of a zip file share one
            spec.loader.exec_module = load_and_patch  # type: ignore[method-assign]
        return spec


def _check_release(tables_file: str | None) -> None:
    package = Path(tables_file or "").parent
    if (package / "pip_utils.py").exists() and not (package / "connect").exists():
        message = "delta-spark before 4.0 works only through a JVM: pip install -U 'delta-spark>=4'"
        raise LochanError("PACKAGE_NOT_INSTALLED", message)


def _patch(client: Any, is_embedded: IsEmbedded) -> None:
    def checked(table: Any) -> Any:
        """Jobs test for a table by catching the error of `forPath` or `forName`."""
        if is_embedded(table._spark):
            if table._hadoopConf:  # which the client would drop
                raise Unsupported("hadoopConf for one table", "Give the settings to the session.")
            table.toDF().isLocal()
        return table

    def computed(frame: Any) -> Any:
        """It describes the table as it is now, whatever the job writes before reading it."""
        spark = frame.sparkSession
        return spark.createDataFrame(frame.toArrow()) if is_embedded(spark) else frame

    table, builder = client.DeltaTable, client.DeltaTableBuilder
    table.forPath = staticmethod(_then(table.forPath, checked))
    table.forName = staticmethod(_then(table.forName, checked))
    table.isDeltaTable = staticmethod(_then(table.isDeltaTable, bool))  # and not NumPy's
    table.history = _then(table.history, computed)
    table.detail = _then(table.detail, computed)
    builder.addColumns = _keeping_metadata(builder.addColumns, is_embedded)


def _then(original: Callable[..., Any], finish: Callable[[Any], Any]) -> Callable[..., Any]:
    return functools.wraps(original)(lambda *args, **kwargs: finish(original(*args, **kwargs)))


def _keeping_metadata(original: Callable[[Any, Any], Any], is_embedded: IsEmbedded) -> Any:
    @functools.wraps(original)
    def add_columns(builder: Any, cols: Any) -> Any:
        first = len(builder._columns)
        original(builder, cols)
        if not is_embedded(builder._spark):
            return builder
        for column, field in zip(builder._columns[first:], cols, strict=True):
            for key, value in field.metadata.items():
                if key == "comment":
                    column.comment = value
                elif key == "delta.generationExpression":
                    column.generated_always_as = value
                elif key.startswith(("delta.identity.", "delta.invariants", "CURRENT_DEFAULT")):
                    raise Unsupported(f"{key} in addColumns", "Use addColumn, or CREATE TABLE.")
        return builder

    return add_columns
