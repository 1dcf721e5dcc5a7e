"""Users' text stays text in a CSV file, whatever opens it."""

import re

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def inert_unless_number(text: str) -> str:
    """For a table's cells, among which -5 must stay a number."""
    return text if _NUMBER.fullmatch(text) else inert(text)
