"""How a text file separates and quotes its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from figures.tables.dates import looks_like_value
from figures.tables.missing import MARKERS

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


def detect_dialect(lines: list[str]) -> Dialect:
    """The dialect that gives these lines the most even rows."""
    if _is_one_column(lines):
        return Dialect(None)
    sample = "".join(lines)
    delimited = [Dialect(separator) for separator in "\t;|," if separator in sample]
    evenness = {dialect: _evenness(dialect, lines) for dialect in delimited}
    # The first of the nearly best: decimal commas can be as regular as the true separator.
    top = max(evenness.values(), default=0)
    best = next((dialect for dialect in delimited if evenness[dialect] >= 0.8 * top > 0), None)
    if best and best.separator != "," and evenness.get(Dialect(","), 0) > evenness[best]:
        best = best if _cuts_cleanly(best, lines, ",") else Dialect(",")
    if top < 1:
        for spaced in (Dialect(SPACES), Dialect(WIDE_SPACES)):
            score = _evenness(spaced, lines)
            if score > top and _is_spaced_table(spaced, lines, best, score):
                best, top = spaced, score
    if (
        best
        and not best.is_spaced
        and re.search(r"""\\"|(?:^|[,;|\t])'[^'\n]*'(?:$|[,;|\t])""", sample)
    ):
        return _with_unusual_quoting(best, lines)
    return best or Dialect(None)


def _sample_rows(dialect: Dialect, lines: list[str]) -> list[list[str]]:
    try:
        return [row for _, row in dialect.rows(lines) if row]
    except csv.Error:
        return []


def _evenness(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows that have the commonest width, if they are split at all."""
    widths = Counter(map(len, _sample_rows(dialect, lines)))
    count = max((count for width, count in widths.items() if width > 1), default=0)
    is_rare = (count * 3 < widths[1] and count < 3) or count * 10 < widths[1]
    return 0 if is_rare or not count else count / widths.total()


def _is_one_column(lines: list[str]) -> bool:
    """Whether a name stands over lone values, even such as 1,5 or 3 May 2024."""
    name, *cells = (line.strip() for line in lines)
    if re.search(r"[\t;|]|,(?! ?%$)|  ", name) or not cells:
        return False
    if " " in name and any(" " in cell for cell in cells) and not name.endswith((")", "]")):
        return False
    return all("\t" not in cell and (cell in MARKERS or looks_like_value(cell)) for cell in cells)


def _cuts_cleanly(dialect: Dialect, lines: list[str], rival: str) -> bool:
    """Whether the rival separator is mostly found inside numbers."""
    cells = [cell.strip() for row in _sample_rows(dialect, lines) for cell in row if rival in cell]
    return sum(map(looks_like_value, cells)) * 2 >= len(cells)


def _is_spaced_table(
    spaced: Dialect, lines: list[str], rival: Dialect | None, score: float
) -> bool:
    if spaced.separator == WIDE_SPACES and not any(WIDE_SPACES in line for line in lines):
        return False
    if rival and rival.separator == "\t":
        return score == 1 and any("\t\t" in line for line in lines)
    if rival and not rival.is_spaced and not _cuts_cleanly(spaced, lines, rival.separator or ""):
        return False
    rows = _sample_rows(spaced, lines)
    return score == 1 or any(looks_like_value(cell) for row in rows[-20:] for cell in row[:50])


def _with_unusual_quoting(usual: Dialect, lines: list[str]) -> Dialect:
    from clevercsv import Detector

    # Its search is slow on long text.
    sample = "".join([line for line in lines if len(line) < 1000 and re.search(r"\\|'", line)][:20])
    found = Detector().detect(lines[0][:1000] + sample, delimiters=[usual.separator or ","])
    if not found or found.delimiter != usual.separator or found.escapechar not in {"", "\\"}:
        return usual
    quote = "'" if found.quotechar == "'" else '"'
    unusual = replace(usual, quote=quote, escape=found.escapechar or None)
    return unusual if _evenness(unusual, lines) >= _evenness(usual, lines) else usual
