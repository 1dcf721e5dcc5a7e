"""A request being changed by words, and the words that are still unread."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from figures.spec.request import FigureRequest
from figures.tables import Column, Table
from figures.tables.wording import listed
from figures.words.columns import named
from proofplate.errors import Refusal

Block = Literal["chart", "map", "diagram"]
GAP = "\0"
"""Stands where words have been read, so that no later rule reads across them."""
NUMBER = r"([-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e-?\d+)?)"
_FILLER = re.compile(
    r"(?i)\b(?:please|thanks|can|could|you|i|want|would|like|and|also|then|but|now|instead|the|an?"
    r"|it|this|them|make|put|move|place|use|using|add|show|draw|set|change|switch|turn|lay|out|go"
    r"|with|to|into|as|on|in|of|for|be|should|figure|chart|plot|map|diagram|layout|colou?rs?)\b"
    r"|[\W_]"
)
_NEGATION = re.compile(
    r"\b(?:no|not|without|remove|hide|drop|delete|omit|turn off|get rid of"
    r"|(?:do not|don['’]t) (?:show|use|draw|add))(?: (?:the|an?|any))? $",
    re.IGNORECASE,
)


def number_in(text: str) -> int | float:
    value = float(text.replace("−", "-").replace(",", ""))
    return int(value) if value.is_integer() else value


@dataclass
class Draft:
    request: FigureRequest
    block: Block
    table: Table | None
    text: str
    changes: dict[tuple[str, ...], Any] = field(default_factory=dict)
    """New values by their path in the JSON; None goes back to the default."""

    def __post_init__(self) -> None:
        self.text = " ".join(self.text.replace("\n", "; ").replace(GAP, " ").split())

    @property
    def columns(self) -> list[Column]:
        return self.table.columns if self.table else []

    def find(self, pattern: str) -> Iterator[tuple[re.Match[str], bool]]:
        """Each match, from the last, and whether it is negated. It stays unread until `take`."""
        for match in reversed(list(re.finditer(pattern, self.text, re.IGNORECASE))):
            yield match, bool(_NEGATION.search(self.text[: match.start()]))

    def take(self, match: re.Match[str], leaving: str = "") -> None:
        """Mark the words as read. `leaving` stands in their place, for a later rule."""
        negation = _NEGATION.search(self.text[: match.start()])
        start = negation.start() if negation else match.start()
        self.text = (
            self.text[:start] + leaving.ljust(match.end() - start, GAP) + self.text[match.end() :]
        )

    def set(self, key: str, value: Any) -> None:
        """Set a key of the chart, map or diagram."""
        self.changes[self.block, key] = value

    def get(self, key: str) -> Any:
        block = getattr(self.request, self.block)
        return self.changes.get((self.block, key), block.as_given().get(key) if block else None)

    def kept(self, column: Column) -> Any:
        """The condition that picks rows by this column, if there is one."""
        given = self.request.data.as_given().get("where", {}).get(column.name)
        return self.changes.get(("data", "where", column.name), given)

    def unread_clauses(self) -> list[str]:
        clauses = [clause.strip(" .") for clause in re.split(f"[,;{GAP}]", self.text)]
        return [clause for clause in clauses if _FILLER.sub("", clause)]

    def column(self, phrase: str) -> Column | None:
        found = named(phrase, self.columns)
        return found[0] if len(found) == 1 else None

    def no_such_column(self, phrase: str, field: str) -> Refusal:
        rivals = [column.name for column in named(phrase, self.columns)]
        names = [column.name for column in self.columns]
        problem = {
            0: "names no column of the table",
            1: f"means the column {listed(rivals)}, which cannot be drawn in that role",
        }.get(len(rivals), f"could be any of {listed(rivals)}")
        return Refusal(
            f"“{phrase.strip()}” {problem}. Its columns are {listed(names, 100)}.",
            field=field,
            suggestion=f"Use a column's name, or give `{self.block}` in the request.",
        )

    def result(self) -> FigureRequest:
        document = self.request.as_given()
        for (*parents, key), value in self.changes.items():
            holder = document
            for parent in parents:
                holder = holder.setdefault(parent, {})
            if value is None:
                holder.pop(key, None)
            else:
                holder[key] = value
        return FigureRequest.parse(document)
