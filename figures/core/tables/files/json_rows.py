"""Tables in JSON: a list of objects, JSON lines, or an object of columns."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from figures.core.tables.cells import value_text
from figures.core.tables.files.grid import Strings, enforce_size
from proofplate.errors import Refusal
from proofplate.json_input import parse_json
from proofplate.wording import quoted, quoted_list

Columns = Mapping[str, list[str] | Strings]

# "[Data]" and "[Na] mM,rate" start other kinds of file.
_START = re.compile(r'\s*(?:\{\s*(?:["}\']|$)|\[\s*(?:[\[\]{"]|$|-?\d[\d.]*\s*,))')
_PREAMBLE = re.compile(r"(?:\s*+(?:```|//|#).*\n)*+")
_STRING_OR_CONSTANT = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|NaN|-?Infinity')
_BETWEEN_OBJECTS = re.compile(r"\}\s*(,)\s*\{")
_BATCH_LENGTH = 1_000_000
_EXAMPLE = 'Give a list of objects, such as [{"dose": 1, "response": 4.2}].'


def is_json(text: str) -> bool:
    return bool(_START.match(text, _preamble_end(text)))


def read_json(text: str, subject: str) -> tuple[Columns, list[str]]:
    """Each column's cells, and notes on how they were found."""
    if end := _preamble_end(text):
        text = "\n" * text.count("\n", 0, end) + text[end:].rstrip().removesuffix("```")
    if "NaN" in text or "Infinity" in text:
        # Python writes these, though JSON has no such words. As text, they mark a missing value.
        text = _STRING_OR_CONSTANT.sub(lambda match: match[1] or f'"{match[0]}"', text)
    note = "Read as JSON."
    if _is_json_lines(text):
        # Commas go at the ends of lines, so that errors keep their line numbers.
        text = "[" + re.sub(r"(?<=[}\]])[ \t]*\n", ",\n", text.rstrip()) + "]"
        note = "Read as JSON lines."
    if len(text) > _BATCH_LENGTH and (columns := _read_in_batches(text, subject)):
        return columns, [note]
    value = parse_json(text, subject)
    if isinstance(value, dict):
        names = value.get("columns")
        if isinstance(names, list) and not _is_rows(names) and _is_rows(value.get("data")):
            rows = value["data"]
            rows = [names, *rows] if isinstance(rows[0], list) else rows
            return _columns_of(rows, subject), [note]
        keys = [key for key, item in value.items() if _is_rows(item)]
        if len(keys) > 1:
            raise Refusal(
                f"{subject} holds several lists of rows: {quoted_list(keys)}.",
                field="data",
                suggestion="Save the one that you want as a file of its own.",
            )
        if not keys:
            return _from_object(value, subject), [note]
        value, note = value[keys[0]], f"Read as JSON, taking the rows under {quoted(keys[0])}."
    return _columns_of(value, subject), [note]


def columns_of_objects(rows: Sequence[Mapping[str, Any]]) -> Columns:
    enforce_size(len(rows), 0)
    if any(isinstance(value, dict) for row in rows for value in row.values()):
        rows = [dict(_flattened(row, "")) for row in rows]
    names = dict.fromkeys(name for row in rows for name in row)
    enforce_size(len(rows), len(rows) * len(names))
    return {name: [_cell(row.get(name)) for row in rows] for name in names}


def _read_in_batches(text: str, subject: str) -> Columns | None:
    """A long list of objects, in a third of the memory; None if it cannot be read in parts.

    A cut that falls inside a string or a nested list leaves a part that does not parse.
    """
    parts: list[tuple[int, dict[str, Strings]]] = []
    names: dict[str, None] = {}
    start = count = 0
    while start < len(text):
        cut = _BETWEEN_OBJECTS.search(text, start + _BATCH_LENGTH)
        end = cut.start(1) if cut else len(text)
        try:
            rows = parse_json("[" * (start > 0) + text[start:end] + "]" * bool(cut), subject)
        except Refusal:
            return None
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            return None
        columns = columns_of_objects(rows)
        parts.append(
            (len(rows), {name: np.array(columns[name], StringDType()) for name in columns})
        )
        names |= dict.fromkeys(columns)
        start, count = end + 1, count + len(rows)
        enforce_size(count, count * len(names))
    return {
        name: np.concatenate(
            [part.pop(name, np.zeros(size, StringDType())) for size, part in parts]
        )
        for name in names
    }


def _preamble_end(text: str) -> int:
    """Where comments and a code fence end."""
    match = _PREAMBLE.match(text)
    return match.end() if match else 0


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    if not first.rstrip().endswith(("}", "]")) or not rest.lstrip().startswith(first[0]):
        return False
    return first.count("{") + first.count("[") <= first.count("}") + first.count("]")


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _columns_of(rows: list[Any], subject: str) -> Columns:
    if rows and all(isinstance(row, list) for row in rows):
        return _from_lists(rows, subject)
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, dict):
            raise Refusal(
                f"{subject} is JSON, but its row {number} is not an object.",
                field="data",
                suggestion=_EXAMPLE,
            )
    return columns_of_objects(rows)


def _from_lists(rows: list[list[Any]], subject: str) -> Columns:
    names = rows[0]
    if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
        rows = rows[1:]
    else:
        names = [f"Column {number}" for number in range(1, len(names) + 1)]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(names):
            message = f"{subject} has {len(names)} columns, but {len(row)} values in row {number}."
            raise Refusal(message, field="data")
    return {name: [_cell(row[index]) for row in rows] for index, name in enumerate(names)}


def _from_object(value: dict[str, Any], subject: str) -> Columns:
    items = list(value.values())
    if items and all(isinstance(item, list) for item in items):
        if len({len(item) for item in items}) > 1:
            lengths = ", ".join(f"{quoted(key)} {len(value[key])}" for key in list(value)[:8])
            raise Refusal(f"{subject} has columns of unequal lengths: {lengths}.", field="data")
        return {name: list(map(_cell, cells)) for name, cells in value.items()}
    if items and all(isinstance(item, dict) and all(map(str.isdecimal, item)) for item in items):
        # pandas writes each column as an object, keyed by row number.
        keys = dict.fromkeys(key for item in items for key in item)
        enforce_size(len(keys), len(keys) * len(items))
        return {name: [_cell(cells.get(key)) for key in keys] for name, cells in value.items()}
    if not any(isinstance(item, list | dict) for item in items):
        return columns_of_objects([value])
    raise Refusal(
        f"{subject} is JSON, but holds no list of rows.", field="data", suggestion=_EXAMPLE
    )


def _flattened(row: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return value_text(value)
