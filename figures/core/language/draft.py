"""A request being changed by words, and the words that are still unread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from figures.core.kinds.chart.choosing.kinds import is_continuous
from figures.core.kinds.chart.types import all_types, chart_type
from figures.core.language.columns import Fit, named, spoken_columns
from figures.core.language.spans import GAP, Span, Tag, spans_of
from figures.core.spec.request import FigureRequest
from figures.core.tables import Column, Table
from figures.core.tables.traits import distinct, is_key
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

if TYPE_CHECKING:
    from figures.core.kinds.chart.chart_type import ChartType

Block = Literal["chart", "map", "diagram"]
NUMBER = r"([-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e-?\d+)?)"
_IDLE = {Tag.FILLER, Tag.AND, Tag.STOP, Tag.OF, Tag.WITH}
_NEGATION = re.compile(
    r"\b(?:no|not|without|remove|hide|drop|delete|omit|turn off|get rid of"
    r"|(?:do not|don['’]t)(?: (?:show|use|draw|add))?)(?: (?:the|an?|any))? $",
    re.IGNORECASE,
)


_MOST_COLORS = 12
_ROLES = (
    "x",
    "y",
    "group",
    "size",
    "label",
    "value",
    "color",
    "region",
    "subject",
    "facet",
    "event",
)


def number_in(text: str) -> int | float:
    value = float(text.replace("−", "-").replace(",", ""))
    return int(value) if value.is_integer() else value


def _is_idle(span: Span) -> bool:
    return span.tag in _IDLE or bool(re.fullmatch(r"(?i)change|colou?rs?|legend", span.text))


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
    aliases: dict[tuple[int, int], Column] = field(default_factory=dict)
    """The columns that other words than their names stand for, by the place of those words."""
    problem: Refusal | None = None
    """A fault that is told unless a plainer one is found."""

    said: str = field(init=False)
    """The text before any of it was read."""

    def __post_init__(self) -> None:
        self.said = self.text = " ".join(self.text.replace("\n", "; ").replace(GAP, " ").split())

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

    @property
    def has_columns(self) -> bool:
        keys = {"value", "color", "lon"} if self.block == "map" else {"x", "y", "value"}
        return bool(self.request.data.series or self.given.keys() & keys)

    @property
    def color_key(self) -> str:
        """The role of the column that colour shows."""
        if self.block == "chart":
            return "value" if self.kind.is_grid else "group"
        has_places = any(re.match(r"(?i)lat(itude)?\b", column.label) for column in self.columns)
        return (
            "color" if self.get("type") == "points" or (self.is_untyped and has_places) else "value"
        )

    def key_for_color(self, column: Column) -> str:
        """Many different numbers make a scale of colour, and not groups."""
        kinds = all_types() if self.is_untyped else [self.kind]
        has_scale = self.block == "chart" and any(kind.takes("color") for kind in kinds)
        is_scale = has_scale and is_continuous(column) and distinct(column) > _MOST_COLORS
        return "color" if is_scale else self.color_key

    def spans(self) -> list[Span]:
        return list(spans_of(self.text, self.columns))

    @cached_property
    def _names(self) -> list[Span]:
        """The names of several words, as the text first had them."""
        spans = (x for x in self.spans() if x.mention and x.mention.fit == Fit.WHOLE)
        return [x for x in spans if x.mention and x.mention.length > 1 and x.mention.is_exact]

    def find(self, pattern: str) -> Iterator[tuple[re.Match[str], bool]]:
        """Each match, from the last, and whether it is negated. It stays unread until `take`."""
        for match in reversed(list(re.finditer(pattern, self.text, re.IGNORECASE))):
            start, end = match.span()
            if not any(x.start <= start < end <= x.end and x.text != match[0] for x in self._names):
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

    def blank(self, spans: list[Span]) -> None:
        for span in spans:
            self.text = self.text[: span.start] + GAP * len(span.text) + self.text[span.end :]

    def take_spans(self, spans: list[Span]) -> bool:
        """Marks them as read, and tells whether they were negated."""
        negation = _NEGATION.search(self.text, 0, min(span.start for span in spans))
        aliases = [Span(Tag.COLUMN, *at, self.text[slice(*at)]) for at in self.aliases]
        self.blank(spans + [x for x in aliases if x.start > spans[0].start][:1])
        if negation:
            self.blank([Span(Tag.FILLER, *negation.span(), negation[0])])
        return bool(negation)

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

    def is_key(self, *columns: Column) -> bool:
        """Whether no two rows agree in all of these columns."""
        return self.table is not None and is_key(list(columns), self.table)

    def undrawn_names(self) -> list[Column]:
        drawn = self.drawn("x", "y", "group", "facet")
        return [c for c in self.columns if c.holds_names and c not in drawn and not self.kept(c)]

    def without_drawn_columns(self) -> str:
        """The unread text, less the words that name a column that is drawn or filtered."""
        used = self.drawn() + [column for column in self.columns if self.kept(column) is not None]
        places = [(x.start, x.end) for x in spans_of(self.text, used) if x.mention]
        text = list(self.text)
        for start, end in places + [at for at, column in self.aliases.items() if column in used]:
            text[start:end] = GAP * (end - start)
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
        return [x for x in clauses if not all(map(_is_idle, spans_of(x, [])))]

    def column(self, phrase: str, among: list[Column] | None = None) -> Column | None:
        found = named(phrase, self.columns if among is None else among)
        return found[0] if len(found) == 1 else None

    def no_such_column(self, phrase: str, field: str, found: Sequence[Column] = ()) -> Refusal:
        rivals = [column.name for column in found or named(phrase, self.columns)]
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
        for (*parents, key), value in sorted(self.changes.items(), key=lambda x: len(x[0])):
            holder = document
            for parent in parents:
                if isinstance(holder.get(parent), str):  # A facet's short form
                    holder[parent] = {"columns": holder[parent]}
                holder = holder.setdefault(parent, {})
            if value is None:
                holder.pop(key, None)
            else:
                holder[key] = value
        return FigureRequest.parse(document)
