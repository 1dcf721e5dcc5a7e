"""How a text file separates and quotes its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from figures.core.tables.dates import looks_like_value
from figures.core.tables.missing import MARKERS
from figures.core.tables.wording import quoted
from proofplate.errors import Refusal

SPACES = " "
WIDE_SPACES = "  "
"""Two or more, so that a cell can hold a single one."""
_SEPARATOR_NAMES = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "vertical bars",
    ",": "commas",
    SPACES: "spaces",
    WIDE_SPACES: "runs of spaces",
}
_BY_NAME = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "space": SPACES}
_LONGEST_LINE = 500
"""Of those that the detector sees. Its time grows with their length."""
_SPACED_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\n]+)'),
    WIDE_SPACES: re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\n]+(?: [^ \t\n]+)*)'),
}


@dataclass(frozen=True)
class Dialect:
    separator: str | None
    """None for a single column."""
    quote: str = '"'
    escape: str | None = None

    @property
    def is_spaced(self) -> bool:
        return self.separator in _SPACED_CELL

    @property
    def description(self) -> str:
        if self.separator is None:
            return "in one column"
        return f"separated by {_SEPARATOR_NAMES.get(self.separator, repr(self.separator))}"

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row, with the line that it starts on."""
        if self.separator in _SPACED_CELL:
            cell = _SPACED_CELL[self.separator]
            for number, line in enumerate(lines, start=1):
                if self.separator == SPACES and '"' not in line and line.isascii():
                    yield number, line.split()
                else:
                    cells = cell.findall(line)
                    yield number, [bare or inner.replace('""', '"') for inner, bare in cells]
            return
        reader = csv.reader(
            lines,
            delimiter=self.separator or "\0",
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        number = 1
        for row in reader:
            yield number, row
            number = reader.line_num + 1

    def split(self, line: str) -> list[str]:
        return next((row for _, row in self.rows([line])), [])


def detect_dialect(lines: list[str], separator: str | None = None) -> Dialect:
    """The dialect of these lines; `separator` is the one that the user or the file names."""
    from clevercsv import Detector

    if separator is not None:
        separator = _checked(separator)
    elif _is_one_column(lines):
        return Dialect(None)
    sample = "".join(line[:_LONGEST_LINE].removesuffix("\n") + "\n" for line in lines)
    candidates = [separator[0]] if separator else _candidates(sample)
    found = Detector().detect(sample, delimiters=candidates)
    if not (found and found.delimiter):
        # Titles and short rows can make it see one column, or nothing at all.
        best = max(map(Dialect, candidates), key=lambda each: _evenness(each, lines))
        if separator or (best.separator != SPACES and _evenness(best, lines) > 1 / 3):
            return Dialect(separator or best.separator)
        return _aligned(Dialect(None), lines)
    quote = "'" if found.quotechar == "'" else '"'
    escape = "\\" if found.escapechar == "\\" and f"\\{quote}" in sample else None
    dialect = Dialect(separator or found.delimiter, quote, escape)
    return dialect if separator else _aligned(dialect, lines)


def _checked(separator: str) -> str:
    separator = _BY_NAME.get(separator.lower(), separator)
    if separator != WIDE_SPACES and (len(separator) > 1 or separator in '"\r\n\0\\'):
        raise Refusal(
            f"{quoted(separator)} cannot separate cells.",
            field="data.separator",
            suggestion='Give one character, such as "," or ";", or "tab" or "space".',
        )
    return separator


def _is_one_column(lines: list[str]) -> bool:
    """Whether a name stands over lone values. CleverCSV splits 1,5 and 3 May 2024."""
    name, *cells = (line.strip() for line in lines)
    if re.search(r"[\t;|]|,(?! ?%$)|  ", name) or not cells:
        return False
    if " " in name and any(" " in cell for cell in cells) and not name.endswith((")", "]")):
        return False
    return all("\t" not in cell and (cell in MARKERS or looks_like_value(cell)) for cell in cells)


def _candidates(sample: str) -> list[str]:
    """Offered every sign, CleverCSV splits 2024-01-08 10:30 and 1,5;2,5 in the wrong place."""
    lines = re.sub(r'"[^"\n]*"', "", sample).splitlines()
    signs = [sign for sign in "\t;|," if sign in sample]
    pieces = [piece for line in lines for piece in re.split("[;\t]", line)]
    with_commas = [piece.strip() for piece in pieces if re.search(r"\d,\d", piece)]
    if len(pieces) > 1.5 * len(lines) and with_commas and all(map(looks_like_value, with_commas)):
        return [sign for sign in signs if sign != ","]
    bare = [re.sub(r"(?<=\d),(?=\d)", "", line) for line in lines]
    is_delimited = any(sum(sign in line for line in bare) * 2 > len(bare) for sign in signs)
    return signs if is_delimited and '" "' not in sample else [*signs, SPACES]


def _aligned(dialect: Dialect, lines: list[str]) -> Dialect:
    """CleverCSV knows no runs of spaces or tabs, with which printed tables are lined up."""
    if dialect.separator == "\t" and any("\t\t" in line for line in lines):
        is_padded = _evenness(dialect, lines) < 1 == _evenness(Dialect(SPACES), lines)
        return Dialect(SPACES) if is_padded else dialect
    if dialect.separator in {SPACES, None}:
        runs = [WIDE_SPACES] if any(WIDE_SPACES in line for line in lines) else []
        best = max(map(Dialect, [SPACES, *runs]), key=lambda each: _evenness(each, lines))
        cells = (cell for line in lines[-20:] for cell in best.split(line)[:50])
        # Otherwise it is one column of names, such as New York over Paris.
        is_table = _evenness(best, lines) == 1 or any(map(looks_like_value, cells))
        return best if is_table and _evenness(best, lines) else Dialect(None)
    return dialect


def _evenness(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows that have the commonest width, if they are split at all."""
    try:
        widths = Counter(len(row) for _, row in dialect.rows(lines) if row)
    except csv.Error:
        return 0
    count = max((count for width, count in widths.items() if width > 1), default=0)
    return count and count / widths.total()
