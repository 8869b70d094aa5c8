"""Changes to a variant. Each takes and gives variants as their bytes."""

from collections.abc import Sequence
from typing import Any

from lochan.core.errors import ExecutionError
from lochan.functions.kernels.variant_bytes import decode, encode
from lochan.functions.kernels.variant_functions import parse_path

Key = str | int
_LONGEST_ARRAY = 2**24  # that an index may pad an array to


def _steps(path: str) -> tuple[Key, ...]:
    if not (steps := parse_path(path)):
        raise ExecutionError("INVALID_VARIANT_PATH", "The path must go beyond `$`.")
    return steps


def _fits(value: Any, key: Key) -> bool:
    return isinstance(value, list if isinstance(key, int) else dict)


def _has(value: Any, key: Key) -> bool:
    return _fits(value, key) and (key < len(value) if isinstance(key, int) else key in value)


def _mismatch(path: str) -> ExecutionError:
    message = f"The path `{path}` meets a value of another kind than it needs."
    return ExecutionError("VARIANT_PATH_TYPE_MISMATCH", message)


def _follow(value: Any, steps: Sequence[Key], path: str) -> tuple[Any, Sequence[Key]]:
    """The value as far along the steps as there is one, and the steps that are left."""
    for depth, key in enumerate(steps):
        if not _fits(value, key):
            raise _mismatch(path)
        if not _has(value, key):
            return value, steps[depth:]
        value = value[key]
    return value, ()


def _create(parent: Any, steps: Sequence[Key], value: Any) -> None:
    for depth, key in enumerate(steps, 1):
        if isinstance(key, int):
            if key >= _LONGEST_ARRAY:
                raise ExecutionError("VARIANT_SIZE_LIMIT", f"The index {key} is too large.")
            parent += [None] * (key + 1 - len(parent))
        parent[key] = value if depth == len(steps) else [] if isinstance(steps[depth], int) else {}
        parent = parent[key]


def _put(variant: bytes, path: str, value: bytes, creates: bool, replaces: bool) -> bytes:
    root, new, (*above, key) = decode(variant), decode(value), _steps(path)
    parent, missing = _follow(root, above, path)
    if missing or _follow(parent, [key], path)[1]:
        if creates:
            _create(parent, [*missing, key], new)
    elif replaces:
        parent[key] = new
    elif isinstance(key, int):
        parent.insert(key, new)
    else:
        raise ExecutionError("VARIANT_DUPLICATE_KEY", f"The variant already has `{path}`.")
    return encode(root)


def _append(variant: bytes, path: str, value: bytes) -> bytes:
    root = decode(variant)
    target, missing = _follow(root, parse_path(path), path)
    if not missing:
        if not isinstance(target, list):
            raise _mismatch(path)
        target.append(decode(value))
    return encode(root)


def edited(name: str, variant: bytes, path: str, value: bytes, creates: bool) -> bytes | None:
    """`name` is the function's."""
    try:
        if name.endswith("append"):
            return _append(variant, path, value)
        return _put(variant, path, value, creates, replaces=name.endswith("set"))
    except ExecutionError as error:
        is_of_data = error.error_class in ("VARIANT_PATH_TYPE_MISMATCH", "VARIANT_DUPLICATE_KEY")
        if is_of_data and name.startswith("try_"):
            return None
        raise


def deleted(variant: bytes, path: str) -> bytes:
    parent = root = decode(variant)
    *above, last = _steps(path)
    for key in above:
        parent = parent[key] if _has(parent, key) else None
    if _has(parent, last):
        del parent[last]
    return encode(root)


def stripped(variant: bytes, in_arrays: bool) -> bytes:
    def strip(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strip(one) for key, one in value.items() if one is not None}
        if isinstance(value, list):
            return [strip(one) for one in value if one is not None or not in_arrays]
        return value

    return encode(strip(decode(variant)))
