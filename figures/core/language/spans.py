"""Cuts a sentence into spans: columns, words that hint at their roles, filler, and the unknown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from figures.core.language.columns import WORD, Fit, Mention, is_slip, mention_at
from figures.core.spec.chart import Aggregate
from figures.core.tables import Column

GAP = "\0"
"""Stands where words have been read, so that no later rule reads across them."""
SUMMARIES: dict[Aggregate, str] = {
    "geometric_mean": r"geometric means?|geomean",
    "mean": r"(?<!moving )(?<!rolling )(?<!running )(?:means?|averaged?s?|avg)",
    "median": r"(?<!moving )(?<!rolling )(?<!running )medians?",
    "sum": r"(?<!cumulative )(?<!running )(?<!rolling )(?<!% of )(?:totals?|sums?|summed)",
    "max": r"max(?:imum|ima)?|highest|largest",
    "min": r"minim(?:um|a)|(?<!in )(?<![\d(] )(?<![\d(/])min|lowest|smallest",
}
SUMMARY = "|".join(SUMMARIES.values())


class Tag(Enum):
    """Of two cues before a column, as in "coloured by", the later in this list counts."""

    COLUMN = auto()
    UNKNOWN = auto()
    FILLER = auto()
    ROWS = auto()
    """What the rows are, whatever they stand for."""
    STOP = auto()
    AND = auto()
    SUMMARY = auto()
    COUNT = auto()
    # Hints at the kind of chart.
    SPREAD = auto()
    COURSE = auto()
    RELATION = auto()
    CAUSE = auto()
    """A relation that names x first."""
    # Cues.
    OF = auto()
    WITH = auto()
    BY = auto()
    AGAINST = auto()
    # Roles.
    SPLIT = auto()
    FACET = auto()
    LINES = auto()
    COLOR = auto()
    SIZE = auto()
    LABEL = auto()
    SUBJECT = auto()
    X = auto()
    Y = auto()
    NOT = auto()
    """The column is named to say that it has no role."""

    @property
    def is_cue(self) -> bool:
        return self.value >= Tag.OF.value

    @property
    def is_role(self) -> bool:
        return self.value >= Tag.SPLIT.value


_CHARTS = r"(?:sub)?(?:chart|plot|graph|panel|figure)s?"
_MARKS = r"(?:line|bar|column|point|dot|marker)s"
_WHERE = r"(?:where (?:the )?)?"
_WORDS = {
    Tag.NOT: r"instead of|rather than|(?:regardless|irrespective) of"
    r"|(?:(?<=averaged )|(?<=summed )|(?<=pooled ))(?:over|across)",
    Tag.X: rf"{_WHERE}x(?:[ -]?axis)?|horizontal axis",
    Tag.Y: rf"{_WHERE}y(?:[ -]?axis)?|vertical axis",
    Tag.SUBJECT: r"(?:paired|matched)(?= by)|repeated measures(?= (?:on|by))|n(?= ?= ?\D| is )"
    r"|(?:one|a) (?:point|dot|value|mean)(?= per)|averaged?(?= within)"
    r"|(?<=the )(?:subject|(?:experimental )?unit|replicate)s?(?: of \w+)?(?= ?(?:$|[,;.\0]))",
    Tag.LABEL: r"label(?:l?ed)?(?=(?: \w+){0,2} (?:by|with)\b)",
    Tag.SIZE: r"sized|(?:^|(?<=, )|(?<=and ))size(?=(?: \w+){0,2} by)|(?<=as )size",
    Tag.COLOR: rf"{_WHERE}colou?r(?:s|ed|ing)?(?:[ -]cod(?:ed?|ing))?(?: (?:the )?{_MARKS})?"
    r"|hue|legend|shaded?(?= by)"
    r"|stack(?=[\0 ]*(?:\w+ ){0,2}(?:by|on|per|with|according|based)\b)",
    Tag.LINES: r"(?:one|a|separate|different|multiple|individual) (?:line|curve|trace)s?"
    r"(?= (?:per|for|by)\b)",
    Tag.FACET: r"facet(?:s|t?ed|t?ing)?|small multiples?|trellis|subplots?|separately"
    rf"|(?:separate|multiple|different|individual) (?:\w+ )?(?:{_CHARTS}|(?=\0))"
    r"|panels?(?= (?:per|for|by))"
    rf"|(?:one|an?) (?:{_CHARTS}|\0+)(?= (?:per|for each|for every))"
    r"|(?:in|into|as) (?:columns|rows)(?= by)",
    Tag.SPLIT: r"(?:group|cluster)(?:ed|ing)?(?=(?: \w+){0,2} by)|groups?|split(?:ting)?|wise"
    r"|(?:separat|segregat|categori[sz]|differentiat|aggregat|organi[sz])(?:e|ed|ing)"
    r"|(?:partition|segment|distinguish)(?:ed)?(?= by)|stratified|classified"
    r"|br(?:eak|oken)(?: it| them)? ?(?:down|out|up|into)",
    Tag.AGAINST: r"against|versus|vs\.?|v/s|v\.?(?= )|(?:as )?a function of|over|through(?:out)?"
    r"|(?:compared|in relation|with respect) (?:to|with)",
    Tag.BY: r"by|per|each|every|across|among(?:st)?|according to|based on|depending on|within"
    r"|different|various|between",
    Tag.WITH: r"with|to|on|as|along|into|using",
    Tag.OF: r"of|in|for|from|at|during",
    Tag.CAUSE: r"effects? of|(?:affect|influence|impact)s?(?: of)?|correlate(?! (?:with|to))"
    r"|(?:relation(?:ship)?|correlation|association)s? between",
    Tag.RELATION: r"relat(?:e[sd]?|ion(?:ship)?s?)|correlat(?:e[sd]?|ions?)|associat(?:ion|ed)"
    r"|var(?:y|ies|ied)|depends?|differs?|regress(?:ing|ion)?",
    Tag.COURSE: r"trend(?:s|ed|ing)?|growth|evol(?:ve[sd]?|ution)|change[sd]?|timeline|curves?",
    Tag.SPREAD: r"distribut(?:ions?|ed)|spread|binned|bins?|buckets?|bucketed",
    Tag.COUNT: r"(?:total )?(?:numbers?|(?:row ?)?counts?|num|no\.(?= of)|#)|how (?:many|often)"
    r"|frequenc(?:y|ies)|tally",
    Tag.SUMMARY: SUMMARY,
    Tag.ROWS: r"rows|records|entries|items|observations|data(?: ?set)?|table|all|individual"
    rf"|{_MARKS}",
    Tag.AND: r"and|&|,|/",
    Tag.STOP: r"[;:?!|]|\.(?!\w)|then",
    Tag.FILLER: r"please|thanks|can|could|would|should|you|i|we|me|my|our|want|need|like|see|let"
    r"|make|create|draw|generate|give|get|display|visuali[sz](?:e|ation)|plot(?:s|ted|ting)?"
    r"|show(?:ing|s|n)?|compar(?:e[sd]?|ing|ison)|(?:chart|graph|figure|diagram)s?|map"
    r"|an?|the|it|its|this|these|them|they|their|there|is|are|was|were|be|been"
    r"|do|does|did|has|have|how|what|which|where(?= d[oi])|also|but|now|instead"
    r"|put|move|place|use|add|set|switch|turn|lay|out|go"
    r"|world|layout|simple|vertical|grouped|stack|ax[ei]s|represent(?:s|ing)?|(?<=['’])s",
}
_PATTERNS = {tag: re.compile(rf"(?i)(?:{x})(?:(?<!\w)|(?![^\W_]))") for tag, x in _WORDS.items()}
# A slip in one of these would change the figure, or get it refused.
_OFTEN_MISTYPED = (
    "average", "median", "number", "total", "histogram", "scatter", "scatterplot", "stacked",
    "grouped", "colored", "coloured", "different", "distribution", "between", "across", "against",
    "versus", "relationship", "correlation", "separate", "separated", "visualize", "chart", "graph",
)  # fmt: skip
_TOKEN = re.compile(r"[^\W_]+|[^\s\0]")
_RUN = re.compile(r"[^;?!|\0]{1,200}")
_MOST_WORDS = 12


@dataclass(frozen=True)
class Span:
    tag: Tag
    start: int
    end: int
    text: str
    mention: Mention | None = None


def spans_of(text: str, columns: Sequence[Column]) -> Iterator[Span]:
    at = 0
    while token := _TOKEN.search(text, at):
        start = token.start()
        hints = [
            (x.end(), tag) for tag, words in _PATTERNS.items() if (x := words.match(text, start))
        ]
        at, tag = max(hints, key=lambda hint: hint[0], default=(token.end(), Tag.UNKNOWN))
        end, mention = _column_at(text, start, columns) if token[0].isalnum() else (0, None)
        if mention and (not hints or _outranks_a_hint(mention, text[start:end], end - at, start)):
            at = end
            yield Span(Tag.COLUMN, start, end, text[start:end], mention)
        elif hints or token[0].isalnum():
            yield Span(tag, start, at, text[start:at])


def without_slips(text: str, columns: Sequence[Column]) -> str:
    """Mends the words that the rules rest on, unless the table spells them so."""

    def mended(word: re.Match[str]) -> str:
        meant = [x for x in _OFTEN_MISTYPED if is_slip(word[0].lower(), x)]
        is_known = not meant or any(x.fullmatch(word[0]) for x in _PATTERNS.values())
        names = (name for c in columns if c.holds_names for name in c.categories().names[:2000])
        if is_known or mention_at([word[0]], columns) or word[0] in names:
            return word[0]
        return meant[0] + "s" * (word[0].endswith("s") and not meant[0].endswith("s"))

    return WORD.sub(mended, text)


def _column_at(text: str, start: int, columns: Sequence[Column]) -> tuple[int, Mention | None]:
    run = _RUN.match(text, start)
    words = list(WORD.finditer(text, start, run.end() if run else start))[:_MOST_WORDS]
    mention = mention_at([word[0] for word in words], columns)
    comma = text.find(",", start, words[mention.length - 1].end()) if mention else -1
    if mention and comma >= 0 and not any("," in column.name for column in mention.columns):
        mention = mention_at([word[0] for word in words if word.end() <= comma], columns)
    return (words[mention.length - 1].end(), mention) if mention else (0, None)


def _outranks_a_hint(mention: Mention, said: str, further: int, start: int) -> bool:
    """A column may be called `count`, `group` or `mean mass`. "A" is still an article."""
    if said in {"a", "s"} or (said in {"A", "I"} and start == 0):
        return False
    return mention.is_exact and (further > 0 or (further == 0 and mention.fit == Fit.WHOLE))
