"""Gives each column that a sentence names its role, by its kind and its cue, in any word order."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from figures.core.kinds.chart.choosing.kinds import (
    is_continuous,
    is_measure,
    names_rows,
    runs_through_time,
    time_axes,
)
from figures.core.language.columns import is_subject
from figures.core.language.draft import Draft
from figures.core.language.effects import read_effects
from figures.core.language.outcomes import is_mark, read_outcome
from figures.core.language.phrases import Phrase, is_about_rows, phrases_of
from figures.core.language.spans import Tag
from figures.core.language.summaries import TOGETHER
from figures.core.language.unmet import WORK_OUT, unread
from figures.core.language.unnamed import groups_as_columns, read_years_as_columns, the_only
from figures.core.tables import Column
from figures.core.tables.traits import distinct, is_key, is_tally, is_time
from proofplate.errors import Answer, Question, Refusal

_KEYS = {Tag.SIZE: "size", Tag.LABEL: "label", Tag.SUBJECT: "subject"}
_SERIES = {Tag.COLOR, Tag.LINES, Tag.FACET}
_ALONG = [Tag.AGAINST, Tag.BY, Tag.WITH, None, Tag.OF, Tag.SPLIT, Tag.COLOR, Tag.LINES, Tag.FACET]
"""The cues by how strongly they point at the x axis."""
_MOST_LINES = 12
_PROFILE = (
    "Write “A against B” to put A on the y axis. A line joins its points in the order of x, "
    "so for a profile ask for a scatter plot."
)


def read_roles(draft: Draft, *, is_feedback: bool = False) -> None:
    """Where the columns are chosen already, only one whose role is stated changes anything."""
    phrases = [phrase for phrase in phrases_of(draft) if phrase.column]
    if draft.block == "chart":
        _take_subjects(draft, phrases, may_be_x=False)
        _set_facets(draft, [phrase for phrase in phrases if phrase.cue is Tag.FACET])
    for phrase in phrases:
        assert phrase.column
        column, cue = phrase.column, phrase.cue
        is_free = not (draft.get("group") or draft.request.data.series or is_subject(column))
        is_new = is_free and column in draft.undrawn_names() and column not in draft.drawn()
        if cue is Tag.BY and is_new and re.search(r"by|for each", phrase.lead):
            cue = Tag.SPLIT if draft.block == "chart" else None
        if cue is Tag.NOT or (cue is Tag.SPLIT and column in draft.drawn("x")):
            draft.blank(phrase.spans)
        elif cue in {Tag.COLOR, Tag.SPLIT, Tag.LINES}:
            _set(draft, draft.color_key, phrase)
        elif cue in {Tag.SIZE, Tag.LABEL}:
            _set(draft, _KEYS[cue], phrase)
        elif cue in {Tag.X, Tag.Y} and is_feedback and draft.block == "chart":
            _set(draft, cue.name.lower(), phrase)


def read_map_columns(draft: Draft) -> bool:
    places = re.compile(r"(?i)(lat|lon|long|lng|latitude|longitude)\b")
    key, phrases = draft.color_key, phrases_of(draft)
    columns = [column for column in draft.columns if not places.match(column.label)]
    for phrase in phrases:
        if phrase.column not in columns:
            continue
        if key == "value" and phrase.cue is Tag.BY and not draft.get("region"):
            draft.set("region", phrase.column.name)
        elif not draft.get(key) and (phrase.is_split or phrase.column.kind != "text"):
            draft.set(key, phrase.column.name)
    if key == "value" and draft.get("region") and not draft.get(key):
        columns = [column for column in columns if column not in draft.drawn("region")]
        if any(x.having(Tag.COUNT) for x in phrases) and not any(map(is_tally, columns)):
            draft.set("aggregate", "count")
            return True
        numbers = [column for column in columns if column.kind == "number"]
        subject = next((x.said for x in phrases if not x.is_split), "")
        draft.set(key, the_only(draft, subject, numbers or columns).name)
    return key == "color" or bool(draft.get(key))


def read_chart_columns(draft: Draft) -> bool:
    """Whether the sentence says what to draw. One that half fits the table is refused."""
    return Casting(draft, phrases_of(draft), {span.tag for span in draft.spans()}).cast()


@dataclass
class Casting:
    draft: Draft
    phrases: list[Phrase]
    """Those that have no role yet."""
    hints: set[Tag]

    @property
    def named(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.column]

    @property
    def lost(self) -> list[Phrase]:
        """Those that stand where a column should, and name none."""
        return [phrase for phrase in self._lost if phrase in self.phrases]

    def __post_init__(self) -> None:
        self._lost: list[Phrase] = []
        for before, phrase in pairwise([Phrase(), *self.phrases]):
            words = phrase.having(Tag.UNKNOWN, Tag.COLUMN)
            if phrase.column or not words or phrase.having(Tag.COUNT):
                continue
            if is_about_rows(self.draft, phrase) or words[0].text[0].isdigit():
                continue
            follows_comma = self.draft.text[: phrase.spans[0].start].rstrip().endswith(",")
            is_related = bool(self.hints & {Tag.RELATION, Tag.CAUSE}) and phrase.cue is Tag.WITH
            if phrase.is_listed:  # After a comma it may be any wish, which is dealt with later.
                is_needed = before.column is not None and not follows_comma
            else:
                is_needed = phrase.is_split or is_related or bool(phrase.having(Tag.SUMMARY))
            self._lost += [phrase] * is_needed

    @property
    def subject(self) -> str:
        """The unknown words for what is measured."""
        unknown = [x for x in self.phrases if not (x.column or x.is_split) and x.said]
        return next((x.said for x in unknown[:1] if not is_about_rows(self.draft, x)), "")

    def cast(self) -> bool:
        draft = self.draft
        self._merge_repeats()
        self._take_hints()
        self._take_the_unwanted()
        for phrase in self.named:
            if phrase.cue in _KEYS:
                self._give(_KEYS[phrase.cue], phrase)
        if draft.kind.knows_its_columns:
            return self._cast_known_roles()
        if (draft.is_untyped or draft.kind.joins_points) and read_years_as_columns(
            draft, self.subject
        ):
            draft.blank([x for phrase in self.phrases for x in phrase.spans if phrase.is_split])
            return True
        if self._read_outcome():
            return self._cast_series()
        for phrase in _take_subjects(draft, self.named, may_be_x=True):
            self.phrases.remove(phrase)
        counted = self._take_rows()
        ys = self._measures()
        x = self._along(ys)
        if not ys and x and x.column and self._counts_rows(x):
            self._count(x.column, counted)
            self._give("x", x)
            return self._cast_series()
        return self._cast_measures(ys, x)

    def _give(self, key: str, phrase: Phrase) -> None:
        assert phrase.column
        self.draft.set(key, phrase.column.name)
        self.draft.blank([span for span in phrase.spans if span.tag.is_role])
        self.phrases.remove(phrase)

    def _take_hints(self) -> None:
        """Those that other rules would take for a sum to work out, or for an order."""
        draft, spans = self.draft, self.draft.spans()
        times = [x for x in self.named if x.column and runs_through_time(x.column)]
        draft.blank([x for p in times for x in p.spans if x.text.lower() == "ascending"])
        asks_how = re.search(r"(?i)\bhow (?:do|did|ha[sv])", draft.text)
        draft.blank(
            [x for x in spans if x.tag is Tag.COURSE and x.text.lower() == "change" and asks_how]
        )
        if Tag.COUNT in self.hints or draft.kind.takes("bins"):
            bins = [x for x in spans if x.tag is Tag.SPREAD and x.text.lower().startswith("b")]
            if bins and not re.search(r"\d", draft.text):
                draft.blank(bins)
                draft.set(
                    "type",
                    "histogram" if draft.kind.shows_amounts else draft.get("type") or "histogram",
                )

    def _take_the_unwanted(self) -> None:
        """As in "regardless of sex" or "all sites combined"."""
        for phrase in self.named:
            assert phrase.column
            is_pooled = (
                phrase.column.holds_names and TOGETHER.search(phrase.said) and phrase.is_listed
            )
            is_spare = any(x.is_split for x in self.named if x is not phrase)
            if phrase.cue is Tag.NOT and not is_spare and phrase.lead in {"over", "across"}:
                phrase.cue = Tag.BY
            elif phrase.cue is Tag.NOT or is_pooled:
                self.draft.blank(phrase.having(Tag.NOT, Tag.COLUMN))
                self.phrases.remove(phrase)
            elif is_measure(phrase.column) and is_continuous(phrase.column):
                before = self.draft.text[: phrase.spans[0].start]
                is_binned = phrase.spans[-1].text.startswith("group") and phrase.is_split
                if before.strip() and (is_binned or re.search(r"\w ?/ ?$", before)):
                    said = before[-2:] + self.draft.text[len(before) : phrase.spans[-1].end]
                    raise unread(said, WORK_OUT)

    def _merge_repeats(self) -> None:
        """A column that is named twice has the role that is stated most plainly."""
        first: dict[Column | None, Phrase] = {}
        for phrase in self.named:
            if (kept := first.setdefault(phrase.column, phrase)) is not phrase:
                cues = [cue for cue in (kept.cue, phrase.cue) if cue]
                kept.cue = max(cues, key=lambda cue: cue.value, default=None)
                kept.spans += phrase.spans
                self.phrases.remove(phrase)

    def _cast_known_roles(self) -> bool:
        """The type finds its own columns. A sentence adds the groups, the studies or the event."""
        draft = self.draft
        for phrase in self.named:
            column = phrase.column
            assert column
            if not phrase.is_split or phrase.cue is Tag.AGAINST:
                self.phrases.remove(phrase)
                if draft.kind.takes("event") and is_mark(column) and not draft.get("event"):
                    draft.set("event", column.name)
            elif draft.kind.takes("pool") and draft.table and is_key([column], draft.table):
                self._give("y", phrase)
        self.phrases = [x for x in self.phrases if x.is_split and x.cue is not Tag.AGAINST]
        if draft.kind.takes("pool"):
            read_effects(draft)
        return self._cast_series()

    def _read_outcome(self) -> bool:
        x = next((phrase for phrase in self.named if phrase.is_split), None)
        if not (x and x.column and self.phrases[0] is not x):
            return False
        subject = self.draft.text[self.phrases[0].spans[0].start : x.spans[0].start]
        if not read_outcome(self.draft, re.sub(r"(?i)^of |[\0 ]+$", "", subject), x.column):
            return False
        self.phrases = self.phrases[self.phrases.index(x) + 1 :]
        return True

    def _take_rows(self) -> Column | None:
        """Sets aside what only says whose rows they are. Gives the column that is counted."""
        counted = None
        for phrase in self.named:
            assert phrase.column
            column, others = phrase.column, len(self.named) - 1
            is_pooled = not phrase.is_split or (phrase.lead in {"over", "across"} and others > 1)
            is_whose = names_rows(column) or (is_subject(column) and is_pooled)
            if phrase.having(Tag.COUNT) and is_whose:
                counted = column
            elif not is_whose or others < 1 + phrase.is_split or phrase.cue in {Tag.X, Tag.Y}:
                continue
            self.draft.blank([x for x in phrase.spans if x.tag.is_role or x.tag is Tag.COLUMN])
            phrase.column, phrase.spans = None, phrase.having(Tag.COUNT, Tag.SUMMARY)
        return counted

    def _measures(self) -> list[Phrase]:
        """One, or several as in "imports and exports"."""
        draft, kind = self.draft, self.draft.kind
        numbers = [x for x in self.named if x.column and not x.column.holds_names]
        free = [x for x in numbers if x.cue not in {*_SERIES, Tag.X, Tag.SPLIT}]
        if placed := [x for x in free if x.cue is Tag.Y]:
            return placed
        summed = [x for x in free if x.having(Tag.SUMMARY) and not x.having(Tag.COUNT)]
        counts = [x for x in self.phrases if x.having(Tag.COUNT) and x not in numbers]
        # "Cell count by arm" is about the column of cells.
        is_of_rows = any(x.said or x is self.phrases[0] or x.is_split for x in counts)
        if counts and not summed and (is_of_rows or not any(x.cue is Tag.BY for x in self.named)):
            return []
        steps = [
            x for x in free if x.having(Tag.COUNT) and x.column and not is_continuous(x.column)
        ]
        if steps and not summed and draft.get("stacked") and len(self.named) == 2:
            return []
        plain = [x for x in free if x.column and is_measure(x.column)]
        uncued = [x for x in plain if not x.is_split]
        found = summed or uncued or [x for x in free if not x.is_split and len(numbers) > 1]
        if not found:
            found = [x for x in plain if x.column and is_continuous(x.column)] * (not self.subject)
        if len(found) > 1 and not summed and (Tag.CAUSE in self.hints or kind.has_categories):
            steps = [x for x in found if x.column and not is_continuous(x.column)]
            found = [x for x in found if x not in steps[:1]] if len(self.named) == 2 else found
        listed = found[:1]
        for phrase in self.phrases[self.phrases.index(found[0]) + 1 :] if found else []:
            if not (phrase.is_listed and phrase in plain):
                break
            listed.append(phrase)
        others = [x for x in self.named if x not in listed and x.cue not in _SERIES]
        has_axis = any(x in numbers for x in others)
        is_relation = kind.plots_rows or draft.get("fit") or self.hints & {Tag.RELATION, Tag.CAUSE}
        if len(listed) == 2 and not has_axis:
            if len(summed) == 1 and not others:
                return summed
            is_open = draft.is_untyped and not (others or summed or draft.get("compare"))
            if is_relation or (is_open and not groups_as_columns(draft, None)):
                return summed[:1] or listed[1:]
        return found[1:2] if Tag.CAUSE in self.hints and found[1:] and not listed[1:] else listed

    def _along(self, ys: list[Phrase]) -> Phrase | None:
        """Numbers and times go along x before names do, and a cue decides between equals."""
        self._name_columns_of_values(ys)
        free = [x for x in self.named if x not in ys]
        takes_names = self.draft.kind.has_categories

        def rank(phrase: Phrase) -> tuple[bool, bool, bool, int]:
            assert phrase.column
            is_axis = is_continuous(phrase.column) or runs_through_time(phrase.column)
            is_axis |= not (phrase.column.holds_names or takes_names)
            is_axis &= not self.draft.kind.is_grid
            place = _ALONG.index(phrase.cue) if phrase.cue in _ALONG else 0
            return phrase.cue is not Tag.X, phrase.cue in _SERIES, not is_axis, place

        x = min(free, key=rank, default=None)
        wants_time = self.draft.kind.joins_points or (
            self.draft.is_untyped and Tag.COURSE in self.hints
        )
        has_axis = x and x.column and not x.column.holds_names
        times = [c for c in time_axes(self.draft.columns) if all(y.column is not c for y in ys)]
        is_said = x and x.cue in {Tag.X, Tag.AGAINST}
        is_by_name = (
            x and x.cue not in _SERIES and not re.search(r"(?i)trend|grow|evol", self.draft.text)
        )
        if wants_time and len(times) == 1 and not (has_axis or is_said or is_by_name or self.lost):
            self.phrases.append(x := Phrase(Tag.AGAINST, column=times[0]))
        return x

    def _name_columns_of_values(self, ys: list[Phrase]) -> None:
        """A course over time "for Japan and Peru" is a line for each, and not their mean."""
        for column in self.draft.columns:
            kept = self.draft.changes.get(("data", "where", column.name))
            if not (column.holds_names and isinstance(kept, list) and 1 < len(kept) <= _MOST_LINES):
                continue
            others = [x.column for x in self.named if x not in ys and x.column]
            is_free = len(others) < 2 and len(ys) < 2 and column not in others
            is_all = len(kept) == distinct(column)
            if is_free and (
                is_all or (not any(map(is_measure, others)) and all(map(is_time, others)))
            ):
                self.phrases.append(Phrase(Tag.SPLIT, column=column))

    def _counts_rows(self, x: Phrase) -> bool:
        """With nothing measured, "bars of answer by month" counts rows too."""
        assert x.column
        if Tag.COUNT in self.hints:
            return True
        kind = self.draft.kind
        nouns = [phrase for phrase in self.phrases if not phrase.column]
        is_of_rows = any(is_about_rows(self.draft, p) or not p.spans for p in nouns)
        is_total = is_of_rows and re.search(r"(?i)\btotal\b", self.draft.text)
        is_wordy = any(p.having(Tag.UNKNOWN)[1:] for p in nouns if not p.cue)
        if self.subject or is_wordy or (Tag.SUMMARY in self.hints and not is_total):
            return False
        is_named = any(p.cue not in {Tag.BY, Tag.AGAINST} for p in self.named)
        is_tallied = kind.shows_amounts or kind.is_distribution or self.draft.get("stacked")
        is_of_names = all(p.column and not is_continuous(p.column) for p in self.named)
        is_alone = self.draft.is_untyped and (len(self.named) == 1 or Tag.SPREAD in self.hints)
        return is_of_rows or (is_named and is_of_names and bool(is_tallied or is_alone))

    def _count(self, x: Column, counted: Column | None) -> None:
        """In "number of birds by island": rows, the tallies in a column, or different birds."""
        draft = self.draft
        tallies = [column for column in draft.columns if is_tally(column) and column is not x]
        amounts = [c for c in draft.columns if c.kind == "number" and c.label.lower() == "count"]
        if amounts and not (tallies or counted or x in amounts):
            raise draft.no_such_column(self.subject or "count", "prompt")  # A count per mL.
        keys = [phrase.column for phrase in self.named if phrase.column]
        if len(tallies) == 1 and (
            Tag.COUNT in self.hints or (draft.table and is_key(keys, draft.table))
        ):
            draft.set("y", tallies[0].name)
            is_mean = re.search(r"(?i)\b(?:mean|average)\b", draft.text)
            draft.set("aggregate", "mean" if is_mean else "sum")
        elif counted and draft.table and not is_key([counted, x], draft.table):
            draft.set("subject", counted.name)
        is_binned = is_measure(x) and (distinct(x) > 20)
        if is_binned and not draft.get("y") and (draft.is_untyped or draft.kind.shows_amounts):
            draft.set("type", "histogram")
        elif draft.is_untyped and (not x.holds_names or draft.get("y") or draft.get("subject")):
            draft.set("type", "bar")
        elif draft.kind.takes("bins") and x.holds_names:
            draft.set("type", "bar")  # People call any chart of counts a histogram.

    def _cast_measures(self, ys: list[Phrase], along: Phrase | None) -> bool:
        draft, x = self.draft, along.column if along else None
        columns = [phrase.column for phrase in ys if phrase.column]
        lost = [phrase for phrase in self.lost if phrase.is_split]
        if not (columns or x or lost):
            columns = (
                groups_as_columns(draft, None)
                if draft.get("compare") or draft.asks_for_dots
                else []
            )
            draft.set("y", [column.name for column in columns] or None)
            return bool(columns)
        if not columns and (columns := groups_as_columns(draft, x)):
            self._accept(lost[:1])
        elif not columns:
            numbers = [c for c in draft.columns if c.kind == "number" and c is not x]
            numbers = numbers[-1:] if x is None and len(draft.columns) == 2 else numbers
            columns = [the_only(draft, self.subject or (lost[0].said if lost else ""), numbers)]
        if x is None and lost and lost[0] in self.phrases:
            x = the_only(draft, lost[0].said, [c for c in draft.columns if c not in columns])
            self._accept(lost[:1])
        self._accept([p for p in self.lost if not (ys or p.is_split or p.is_listed)])
        self.phrases = [phrase for phrase in self.phrases if phrase not in ys]
        draft.asks_how_many = any(
            re.match(r"(?i)number|count|how many", s.text) for y in ys for s in y.spans
        )
        is_summed = any(phrase.having(Tag.SUMMARY) for phrase in [*ys, *self.phrases])
        self._choose_type(x, is_summed=is_summed)
        if draft.kind.is_distribution and not columns[1:] and not (x and is_continuous(x)):
            x, columns, along = columns[0], [], None
        elif x is None and not columns[1:] and not draft.kind.shows_quartiles:
            if not draft.is_untyped or draft.get("fit") or is_summed:
                return self._leave_x_open(columns[0])
            unknown = [
                x
                for p in [*ys, *self.phrases]
                if p.cue is not Tag.OF
                for x in p.having(Tag.UNKNOWN)
            ]
            if unknown and len(draft.columns) > 2:  # They may say what to draw it against.
                draft.problem = draft.no_such_column(self.subject or unknown[0].text, "prompt")
            x, columns = columns[0], []
        if along:
            self._give("x", along)
        names: Any = [column.name for column in columns]
        is_grid = draft.kind.is_grid and self.named
        draft.set("x", x and x.name)
        draft.set("value" if is_grid else "y", names[0] if len(names) == 1 else names or None)
        self._place(ys, along)
        return self._cast_series("y" if draft.kind.is_grid else "group")

    def _accept(self, phrases: list[Phrase]) -> None:
        """Their words were put to use, though they are not in the name of any column."""
        for phrase in phrases:
            self.phrases.remove(phrase)
            if phrase.is_split:
                self.draft.blank(phrase.spans)

    def _choose_type(self, x: Column | None, *, is_summed: bool) -> None:
        """Only where the words say more than the table's own choice would take into account."""
        draft, has_steps = self.draft, x is not None and not is_continuous(x)
        if draft.kind.takes("bins") and x and is_summed:
            draft.set("type", "bar")
        if not draft.is_untyped or draft.get("fit"):
            return
        if Tag.SPREAD in self.hints and not is_summed and (x is None or x.holds_names):
            draft.set("type", "box" if x else "histogram")
        elif x is None or x.holds_names or runs_through_time(x):
            return
        elif re.search(r"(?i)\bcurves?\b", draft.text):
            draft.set("type", "line")
        elif is_summed and has_steps and not (x.unit or is_time(x)):
            draft.set("type", "bar")
        elif is_time(x) and not has_steps and draft.table and distinct(x) > 20:
            is_series = is_key(
                [x, *(p.column for p in self.named if p.column and p.column.holds_names)],
                draft.table,
            )
            draft.set("type", None if is_series or is_summed else "scatter")

    def _leave_x_open(self, y: Column) -> bool:
        draft = self.draft
        self._cast_series()
        free = [c for c in draft.columns if c is not y and c not in draft.drawn()]
        xs = [c for c in free if not (is_subject(c) or names_rows(c))]
        xs = [c for c in xs if draft.kind.plots_rows or not is_measure(c)]
        if len(xs) > 1:
            raise Question(
                f"The prompt does not say what to draw {y.name!r} against.",
                [Answer(c.name, {"chart": {"x": c.name}}) for c in xs[:_MOST_LINES]],
                field="chart.x",
                suggestion=f"Write “{y.label} by {xs[0].label}”, or name a column in chart.x.",
            )
        draft.set("y", y.name)
        return False

    def _place(self, ys: list[Phrase], along: Phrase | None) -> None:
        """Does what was said of each axis: "log mass", "site on the y axis"."""
        draft = self.draft
        is_turned = along is not None and along.cue is Tag.Y
        if draft.kind.joins_points and len(ys) == 1 and ys[0].cue is Tag.Y and along:
            is_turned = along.spans[0].start < ys[0].spans[0].start and "against" in ys[0].lead
            if is_turned:
                raise unread(draft.request.prompt[-60:], _PROFILE)
        if is_turned and len(ys) == 1:
            x, y = draft.get("x"), draft.get("y")
            draft.set("x", y)
            draft.set("y", x)
        for phrase in [*ys, *filter(None, [along])]:
            logs = [
                x for x in phrase.having(Tag.UNKNOWN) if re.fullmatch(r"(?i)log(?:10)?", x.text)
            ]
            if logs and not re.match(r"[ -]transform", draft.text[logs[0].end :]):
                draft.set("xScale" if phrase.column in draft.drawn("x") else "yScale", "log")
            draft.blank([span for span in phrase.spans if span.tag.is_role])

    def _cast_series(self, key: str = "group") -> bool:
        """The columns that are left split the marks into series, or the chart into frames."""
        draft = self.draft
        if lost := self.lost:
            draft.problem = draft.no_such_column(lost[0].said, "prompt")
        _set_facets(draft, [phrase for phrase in self.named if phrase.cue is Tag.FACET])
        left = [phrase for phrase in self.named if phrase.cue is not Tag.FACET]
        lines = [phrase for phrase in left if phrase.cue is Tag.LINES]
        if lines and (draft.is_untyped or draft.kind.joins_points) and not draft.get("fit"):
            # Where colours show groups, a paired chart draws the lines.
            is_colored = any(phrase.cue is Tag.COLOR for phrase in left)
            draft.set("type", "paired" if is_colored else "line")
            if is_colored:
                self._give("subject", lines[0])
                left.remove(lines[0])
        for phrase in left:
            assert phrase.column
            taken = draft.drawn(key)
            if taken and taken != [phrase.column] and phrase.cue is Tag.LINES:
                raise unread(f"{phrase.lead} {phrase.said}", "Write “coloured by” for the groups.")
            if taken and taken != [phrase.column]:
                draft.problem = Refusal(
                    f"A chart cannot also be split by {phrase.column.name!r}.",
                    field="prompt",
                    suggestion=f"Write “one panel per {phrase.column.label}”.",
                )
            elif is_continuous(phrase.column) and not phrase.is_split and key == "group":
                draft.problem = unread(phrase.said, f"Say what {phrase.column.name!r} is for.")
            else:
                self._give(key, phrase)
        return True


def _set(draft: Draft, key: str, phrase: Phrase) -> None:
    assert phrase.column
    is_whose = is_about_rows(draft, Phrase(spans=phrase.having(Tag.UNKNOWN)))
    is_negated = draft.take_spans([x for x in phrase.spans if is_whose or x.tag is not Tag.UNKNOWN])
    if key == draft.color_key and draft.block == "map":
        draft.changes |= {("map", "color"): None, ("map", "value"): None}
    if key == "group" and isinstance(draft.get("colors"), str):
        draft.changes.setdefault(("chart", "colors"), None)
    draft.set(key, None if is_negated else phrase.column.name)


def _set_facets(draft: Draft, phrases: list[Phrase]) -> None:
    # "Fitted separately for each species" asks for groups.
    if draft.get("fit") or draft.get("compare") or re.search(r"(?i)\bfit", draft.text):
        for phrase in phrases:
            phrase.cue = Tag.SPLIT if "separately" in phrase.lead else phrase.cue
    phrases = [phrase for phrase in phrases if phrase.cue is Tag.FACET]
    if phrases[2:]:
        raise unread(phrases[2].said, "Frames can be split by two columns at most.")
    for phrase in phrases:
        _set(draft, "facet", phrase)
    if phrases[1:]:
        rows, columns = (phrase.column and phrase.column.name for phrase in phrases)
        draft.set("facet", {"rows": rows, "columns": columns})


def _take_subjects(draft: Draft, phrases: list[Phrase], *, may_be_x: bool) -> list[Phrase]:
    """As in "speed by arm per mouse". Alone, "mass per mouse" needs its mice for an axis."""
    found = []
    has_axis = not may_be_x or sum(phrase.is_split for phrase in phrases) > 1
    for phrase in phrases:
        is_paired = draft.get("compare") == "paired_t" and phrase.cue is Tag.BY
        is_unit = (
            phrase.column and is_subject(phrase.column) and (is_paired or phrase.lead == "per")
        )
        follows_test = is_paired and draft.text[: phrase.spans[0].start].endswith("\0 ")
        is_said = phrase.cue is Tag.SUBJECT or (has_axis and (is_unit or follows_test))
        if is_said and phrase.column not in draft.drawn("x", "y", "group"):
            _set(draft, "subject", phrase)
            draft.needs_type = True
            found.append(phrase)
    return found
