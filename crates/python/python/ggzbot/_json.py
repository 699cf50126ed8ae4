"""Values that JSON lacks, on their way to the compiled part."""

import os
from collections.abc import Iterable, Mapping


def plain(value: object) -> object:
    """The JSON value for a path, a NumPy value or a collection."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"expected a number, a text or a truth value, not {type(value).__name__}")
