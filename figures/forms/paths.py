"""Reading and writing a request's JSON by the path that a field is named after."""

from typing import Any

_EMPTY: tuple[Any, ...] = (None, "", [])


def value_at(document: Any, path: list[str]) -> Any:
    for key in path:
        if isinstance(document, list) and key.isdecimal():
            document = document[int(key)]
        else:
            document = document.get(key) if isinstance(document, dict) else None
    return document


def put(document: dict[str, Any], path: list[str], value: Any) -> None:
    """An empty value leaves the key to its default."""
    for key in path[:-1]:
        document = document.setdefault(key, {})
    if value in _EMPTY:
        document.pop(path[-1], None)
    else:
        document[path[-1]] = value
