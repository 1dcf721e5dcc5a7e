"""Axis labels and their units. Both come from the request or the table; neither is invented."""

import re
from collections.abc import Iterable, Sequence

from figures.charts.plot import AxisKey, Title
from figures.spec.normalised import Spec
from figures.tables import Column, Table
from figures.tables.unit_sizes import are_different_units
from figures.tables.units import as_unit, split_unit
from figures.text import markup
from proofplate.errors import Refusal

UNITLESS = "unitless"
_EXEMPT = {
    "a year or date": r"^(calendar |fiscal |birth |publication )?(year|yr)( of \w+)?$|\bdate\b",
    "a count": r"\b(counts?|(number|no) of|num|pop(ulation)?)\b(?! (density|growth|rate|per))"
    r"|^n( [a-z]+s)?$|^((new|total|cumulative|daily|weekly|monthly|yearly|annual) )*"
    r"(cases|deaths|births|admissions|visits|respondents|participants|patients)$"
    r"|^(δ*c[tq]|cycle threshold)( values?)?$",
    "pH": r"\bph$|^ph (of|in|at|value)\b",
    "a ratio": r"\b(ratio|fraction|proportion|fold ?(change|induction|enrichment)|odds)\b"
    r"|^(or|rr)$|^relative (\w+ )?(expression|risk)\b",
    "a probability": r"\b(probability|prob|[pq] ?val(ue)?s?|p ?adj|fdr)\b",
    "a correlation": r"\b(corr|correlation)\b|^r ?[2²]$|^(pearson|spearman)( s)? (r|rho|ρ)$",
    "an effect size": r"\b(effect size|cohen s d|hedges g|smd|z ?score)\b",
    "a logarithm": r"\b(neg|minus)?(log|ln)(2|10|₂|₁₀|fc|2fc|2?fold(change)?)?\b"
    r"|^(absorbance|optical density|od)( at)? ?(\d{3}( ?nm)?)?$",
}
_RELATION = re.compile(
    r"(?:^|\b(?:chart|plot|graph|figure|heatmap) (?:of|showing|comparing) |^(?:plot|show|draw) )"
    r"(?:the )?(?P<y>(?:(?!\b(?:chart|plot|graph|figure|heatmap)\b)[^.,;:]){2,60}?)"
    r" (?:against|versus|vs\.?|by|over|as a function of) (?P<x>[^.,;:]{2,60}?)"
    r"(?= (?:for|by|with|across|from|at|grouped)\b|[.,;:]|$)",
    re.IGNORECASE,
)
_OWN_UNIT = re.compile(
    r"(?i)(study )?(day|week|month)s?|hours?|minutes|seconds|(%|percent(age)?\b).*"
)
_PER = re.compile(r"(?P<what>\w+)(?: (?:of|in|at|for|from|to|with) .+?)? per \w")
_COUNTED = re.compile(r"\w+[^\Wsui]s|count|number|population|people|children|(wo)?men|mice|\w+ae")
# Plurals that name amounts, and so still need a unit.
_AMOUNTS = re.compile(
    r"(sale|earning|cost|price|revenue|profit|wage|fee|expense|expenditure|saving|payment|fund"
    r"|asset|import|export|emission|yield|solid|nutrient|lipid|fat|sugar|protein|carbohydrate"
    r"|value|mean|average|total|amount|level|rate|score|result|change|gain|concentration|dose"
    r"|weight|height|length|size|area|volume|distance|duration|temperature)s|(loss|tax|mass)es|gas"
)
_WRITTEN_UNIT = re.compile(r"\(((?:[^()]|\([^()]*\))+)\)$|\[([^\]]+)\]$|(\S+)$")
_SHARE = re.compile(r"(?i)%|percent|proportion|fraction|probability|density|relative frequency")
_UNNAMED = re.compile(r"Column \d+")
_IN_UNIT = re.compile(r" in (\S+(?: \S+)?)$")


class Titles:
    """Names what a chart's axes and legend show."""

    def __init__(self, spec: Spec, table: Table) -> None:
        self._spec = spec
        self.notes: list[str] = []
        self._from_series = bool(spec.data.series)
        self._axis_units: dict[str, str] = {}
        self._units: dict[str, str] = {}
        columns, series = {c.name for c in table.columns}, {s.name for s in spec.data.series}
        for key, unit in spec.data.units.items():
            # A column that is itself called x keeps its unit on whichever axis it is drawn.
            if key in {"x", "y", "value"} - columns:
                self._axis_units[key] = unit.strip()
            else:
                name = key if key in series else table.column(key, f"data.units.{key}").name
                self._units[name] = unit.strip()

    def of(self, key: AxisKey | None, columns: Sequence[Column], *, counts: bool = False) -> Title:
        """The title of the axis `key` (None for a legend), which shows `columns` or counts rows."""
        given = getattr(self._spec.chart, f"{key}_label") if key else None
        text = given if given is not None else "Count" if counts else self._derived(key, columns)
        name, own_unit = split_unit(markup.with_powers(text))
        subject = columns[0].name if len(columns) == 1 else key or ""
        declared = self._declared(key, columns)
        if declared and declared.casefold() == UNITLESS:
            return Title(text, exemption="declared unitless", subject=subject)
        tabled = None if declared else _only(_unit(column) for column in columns)
        if counts and not declared and (claimed := _instead_of_counts(name, own_unit)):
            return Title(text, claimed, subject=subject, other_unit="counts of rows")
        if own_unit:
            rival = declared or tabled
            differs = _differ(rival, own_unit)
            written = _WRITTEN_UNIT.search(markup.plain(text))
            unit = markup.escape(written[written.lastindex or 0]) if written else own_unit
            return Title(text, unit, subject=subject, other_unit=rival if differs else None)
        for column in columns:
            if _differ(declared, _unit(column)):
                self.notes.append(
                    f"The table gives {column.name!r} in {_unit(column)}, but it is labelled in "
                    f"{declared}, as data.units says. The values are not converted."
                )
        if found := declared or markup.escape(tabled or "") or self._prompted(name, columns):
            shown = not text or _shows(markup.plain(text), markup.plain(found))
            return Title(text if shown else f"{text} ({found})", found, subject=subject)
        exemption = "a count" if counts else _exemption(text, columns)
        return Title(text, exemption=exemption, subject=subject)

    def computed(self, key: AxisKey, usual: str, exemption: str) -> Title:
        """The title of an axis that shows what we worked out, and so know to have no unit."""
        given = getattr(self._spec.chart, f"{key}_label")
        return Title(usual if given is None else given, exemption=exemption, subject=key)

    def name(self, column: Column) -> str:
        """A column's readable name, unless the request wants it left as it is."""
        if column.name in self._spec.constraints.must_not_change:
            return markup.escape(column.name)
        return markup.escape(column.label)

    def _derived(self, key: AxisKey | None, columns: Sequence[Column]) -> str:
        if self._from_series:
            return self._for_series(columns[0]) if key and columns else ""
        if len(columns) == 1 and columns[0].holds_names and _UNNAMED.fullmatch(columns[0].name):
            return ""
        names = [self.name(column) for column in columns]
        if len(names) <= 3:
            return ", ".join([*names[:1], *(_uncapitalised(name) for name in names[1:])])
        return ""

    def _for_series(self, column: Column) -> str:
        """`data.series` has no column names, so look wherever else the request names its axes."""
        data = self._spec.data
        stated = data.metadata.get(f"{column.name}Label")
        if isinstance(stated, str):
            return stated[:500]
        if column.name == "y" and len(data.series) == 1 and data.series[0].name:
            return data.series[0].name
        if column.name != "series" and (relation := _RELATION.search(self._spec.prompt)):
            phrase = relation[column.name].strip()
            if (tail := _IN_UNIT.search(phrase)) and (unit := as_unit(tail[1])):
                phrase = f"{phrase[: tail.start()]} ({unit})"
            is_word = phrase.split()[0].islower()
            return markup.escape(phrase[0].upper() + phrase[1:] if is_word else phrase)
        return "Date" if column.kind == "date" else ""

    def _declared(self, key: AxisKey | None, columns: Sequence[Column]) -> str | None:
        if unit := self._axis_units.get(key or ""):
            return unit
        names = [column.name for column in columns]
        if self._from_series and names == ["y"] and "y" not in self._units:
            return _only(self._units.get(series.name) for series in self._spec.data.series)
        if any(name in self._units for name in names):
            return _only(self._units.get(column.name) or _unit(column) for column in columns)
        return None

    def _prompted(self, label: str, columns: Sequence[Column]) -> str | None:
        names = [label]
        if not self._from_series:
            names += [name for column in columns for name in (column.label, column.name)]
        for name in filter(None, names):
            after = rf"(?<!\w){re.escape(name)},? (?:[(\[]([^)\]]+)[)\]]|in ([^\s,;]+)( [^\s,;]+)?)"
            for found in re.finditer(after, self._spec.prompt, re.IGNORECASE):
                words = [found[1]] if found[1] else [found[2] + (found[3] or ""), found[2]]
                if unit := next(filter(None, (as_unit(w.rstrip(".")) for w in words)), None):
                    return markup.escape(unit)
        return None


def _unit(column: Column) -> str | None:
    return column.unit or column.cell_unit


def _only(units: Iterable[str | None]) -> str | None:
    found = list(dict.fromkeys(units))
    if len([unit for unit in found if unit]) > 1:
        raise Refusal(
            f"One axis cannot show different units ({', '.join(filter(None, found))}).",
            field="chart.y",
            suggestion="Draw them as separate figures, or convert them to one unit.",
        )
    return found[0] if len(found) == 1 else None


def _differ(first: str | None, second: str | None) -> bool:
    if not (first and second):
        return False
    return are_different_units(markup.with_powers(first), markup.with_powers(second))


def _instead_of_counts(name: str, unit: str | None) -> str | None:
    """What a label says that it shows, if counts cannot be that. They can be so many per day."""
    if unit and "/" not in unit:
        return markup.escape(unit)
    share = _SHARE.match(name)
    return share[0].lower() if share else None


def _shows(label: str, unit: str) -> bool:
    return f"({unit})" in label or f"[{unit}]" in label


def _exemption(label: str, columns: Sequence[Column]) -> str | None:
    if columns and all(column.kind == "date" for column in columns):
        return "a year or date"
    if _OWN_UNIT.fullmatch(markup.plain(label)):
        return "the label is its unit"
    names = [markup.plain(label), *(column.label for column in columns if len(columns) == 1)]
    for name in names:
        words = re.sub(r"[^\w²]+|_", " ", name).strip().casefold()
        for reason, pattern in _EXEMPT.items():
            if re.search(pattern, words):
                return reason
        if _is_rate(name):
            return "the label is its unit"
    return None


def _is_rate(label: str) -> bool:
    """Whether it is so many things or units per something: "Cases per year", not "Cost per day"."""
    found = _PER.search(" ".join(re.findall(r"[^\W_]+", label[:200].replace("/", " per "))).lower())
    what = found["what"] if found else ""
    # A lone letter is more often a symbol or a group than a unit.
    is_unit = len(what) > 1 and as_unit(what)
    return bool(is_unit or (_COUNTED.fullmatch(what) and not _AMOUNTS.fullmatch(what)))


def _uncapitalised(name: str) -> str:
    return name[0].lower() + name[1:] if re.match(r"[A-Z][a-z]{3,}\b", name) else name
