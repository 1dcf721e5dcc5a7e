"""A request being changed by words, and the words that are still unread."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from figures.core.kinds.chart.types import chart_type
from figures.core.language.columns import named, spoken_columns, words_meaning
from figures.core.spec.request import FigureRequest
from figures.core.tables import Column, Table
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

if TYPE_CHECKING:
    from figures.core.kinds.chart.chart_type import ChartType

Block = Literal["chart", "map", "diagram"]
GAP = "\0"
"""Stands where words have been read, so that no later rule reads across them."""
WORD = re.compile(r"[^\W_]+")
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


_ROLES = ("x", "y", "group", "size", "label", "value", "color", "region", "subject", "facet")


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
    needs_type: bool = False
    """Whether the words set an option that the type chosen from the table might not suit."""
    asks_for_dots: bool = False
    """Whether the words name a plot that is made of single values, such as a dot plot."""
    asks_how_many: bool = False
    """Whether the words open with "number of" or the like."""
    described: list[Column] = field(default_factory=list)
    """Columns whose values may be named in passing: it takes "only" or the like to pick rows."""

    def __post_init__(self) -> None:
        self.text = " ".join(self.text.replace("\n", "; ").replace(GAP, " ").split())

    @cached_property
    def columns(self) -> list[Column]:
        said = f"{self.request.prompt} {self.text} {self.given}"
        return spoken_columns(self.table, said) if self.table else []

    @cached_property
    def given(self) -> dict[str, Any]:
        """The keys of the chart, map or diagram that the request itself sets."""
        block = getattr(self.request, self.block)
        return block.as_given() if block else {}

    @property
    def kind(self) -> "ChartType":
        """The chart's type so far. Until it has one, and for a map, it has no traits."""
        return chart_type(self.get("type"))

    @property
    def is_untyped(self) -> bool:
        return self.get("type") is None

    def find(self, pattern: str) -> Iterator[tuple[re.Match[str], bool]]:
        """Each match, from the last, and whether it is negated. It stays unread until `take`."""
        for match in reversed(list(re.finditer(pattern, self.text, re.IGNORECASE))):
            yield match, self.is_negated(match)

    def is_negated(self, match: re.Match[str]) -> bool:
        return bool(self._negation(match))

    def _negation(self, match: re.Match[str]) -> re.Match[str] | None:
        return _NEGATION.search(self.text, max(0, match.start() - 40), match.start())

    def take(self, match: re.Match[str], leaving: str = "") -> None:
        """Mark the words as read. `leaving` stands in their place, for a later rule."""
        negation = self._negation(match)
        start = negation.start() if negation else match.start()
        self.text = (
            self.text[:start] + leaving.ljust(match.end() - start, GAP) + self.text[match.end() :]
        )

    def set(self, key: str, value: Any) -> None:
        """Set a key of the chart, map or diagram."""
        self.changes[self.block, key] = value

    def get(self, key: str) -> Any:
        return self.changes.get((self.block, key), self.given.get(key))

    def drawn(self, *keys: str) -> list[Column]:
        """The columns in these roles, or in any."""
        given = [self.get(key) for key in keys or _ROLES]
        given = [[x.get("rows"), x.get("columns")] if isinstance(x, dict) else x for x in given]
        names = [name for each in given for name in (each if isinstance(each, list) else [each])]
        wanted = {name.casefold() for name in names if name}
        return [column for column in self.columns if column.name.casefold() in wanted]

    def undrawn_names(self) -> list[Column]:
        drawn = self.drawn("x", "y", "group", "facet")
        return [c for c in self.columns if c.holds_names and c not in drawn and not self.kept(c)]

    def without_drawn_columns(self) -> str:
        """The unread text, less the words that name a column that is drawn or filtered."""
        words, text = list(WORD.finditer(self.text)), list(self.text)
        spelled = [word[0] for word in words]
        filtered = [column for column in self.columns if self.kept(column) is not None]
        for column in self.drawn() + filtered:
            for at in words_meaning(column, spelled):
                text[words[at].start() : words[at].end()] = GAP * len(spelled[at])
        return "".join(text)

    def kept(self, column: Column) -> Any:
        """The condition that picks rows by this column, if there is one."""
        return self.changes.get(("data", "where", column.name), self._where.get(column.name))

    @cached_property
    def _where(self) -> dict[str, Any]:
        given = self.request.data.model_dump(mode="json", exclude_defaults=True, include={"where"})
        where: dict[str, Any] = given.get("where", {})
        return where

    def unread_clauses(self) -> list[str]:
        clauses = [clause.strip(" .") for clause in re.split(f"[,;{GAP}]", self.text)]
        return [clause for clause in clauses if _FILLER.sub("", clause)]

    def column(self, phrase: str, among: list[Column] | None = None) -> Column | None:
        found = named(phrase, self.columns if among is None else among)
        return found[0] if len(found) == 1 else None

    def no_such_column(self, phrase: str, field: str) -> Refusal:
        rivals = [column.name for column in named(phrase, self.columns)]
        names = [column.name for column in self.columns]
        problem = {
            0: "names no column of the table",
            1: f"means the column {quoted_list(rivals)}, which cannot be drawn in that role",
        }.get(len(rivals), f"could be any of {quoted_list(rivals)}")
        return Refusal(
            f"“{phrase.strip()}” {problem}. Its columns are {quoted_list(names, 100)}.",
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
