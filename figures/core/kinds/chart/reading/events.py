"""Which rows of a survival table are events. A coding that could go either way is never guessed."""

import re

import numpy as np

from figures.core.arrays import Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.tables import Column
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import listed, quoted_list, shortened

_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}
_DEATH = {"dead", "died", "death", "deceased"}
_EVENT = _DEATH | {"event", "failed", "relapsed", "progressed"}
_EVENT |= {"relapse", "progression", "recurred", "recurrence", "recurred/progressed"}
_CENSORED = {"censored", "censor", "alive", "living", "no event", "diseasefree", "disease-free"}
_LOST = re.compile(r"lost|ltfu|withdr|cens|alive|ongoing|end of|no event|free|^none$")
_LEFT_THE_STUDY = re.compile(
    r"lost(.to.(follow.?up|fu))?|ltfu|withdr(ew|awn|awal)(.(of.)?consent)?|drop(ped)?.?out"
    r"|end.of.(study|follow.?up)"
)
_SAYS_NO_EVENT = re.compile(r"(?i)(is |still )?(censored|alive|living|survived)\??")
# In a column of such a name, 1 often means that there was no event.
_REVERSED = re.compile(r"(?i)cens|cnsr|alive|living|surviv|free")
_FREE_SURVIVAL = re.compile(r"(?i)free survival|\b[DEPR]FS\b")
_MOST_ANSWERS = 6


def had_event(source: Source, column: Column, *, is_rising: bool) -> Mask:
    _refuse_dropped_censoring(source, column)
    categories = column.categories()
    names, wanted = categories.names, source.chart.event_value
    # Registries write a code and its meaning together, as in "1:DECEASED".
    words = [re.sub(r"^\d ?[:=] ?(?=[a-z])", "", name.casefold()) for name in names]
    if wanted is None:
        events, others = _EVENT, _CENSORED
        if not _REVERSED.search(column.name):
            events, others = events | _YES, others | _NO
        elif _is_plainly_reversed(column, words):
            events, others = events | _NO, others | _YES
        if column.name.casefold() == "cnsr":  # CDISC numbers the reasons for censoring from 1.
            others |= {word for word in words if word.isdecimal() and word != "0"}
        # With no event named, leaving the study may be the event.
        left = set(filter(_LEFT_THE_STUDY.fullmatch, words)) if _EVENT & set(words) else set()
        if not set(words) <= events | others | left:
            raise _unclear(column, "it is not clear which means an event")
        if words == ["1"] and source.spec.data.where:
            raise _unclear(column, "the rows left out may be coded 0 or 2")
        is_event = [word in events for word in words]
        if gone := [f"“{name}”" for name, word in zip(names, words, strict=True) if word in left]:
            source.disclose("assumed", f"Subjects marked {listed(gone)} are censored")
        kinds = [name for name, word in zip(names, words, strict=True) if word in _EVENT]
        if len(kinds) > 1 and set(words) & (_EVENT - _DEATH):
            text = f"{listed(f'“{kind}”' for kind in kinds)} count as the event"
            source.disclose("combined", text)
    else:
        if isinstance(wanted, bool):
            is_event = [word in (_YES if wanted else _NO) for word in words]
        else:
            is_event = [is_called(markup.escape(name), wanted) for name in names]
        if not any(is_event) and len(names) > 1:
            raise _unclear(column, f"none is {wanted!r}")
        deaths = {counts for word, counts in zip(words, is_event, strict=True) if word in _DEATH}
        if len(deaths) > 1:
            raise Refusal(
                f"Column {column.name!r} holds {quoted_list(names)}, and only {wanted!r} would "
                "count as a death; its other spellings would be censored.",
                field="chart.eventValue",
                suggestion="Give them one name with data.rename.",
            )
        _account_for_other_events(source, column, words, is_event, is_rising)

    def those(flag: bool) -> str:
        own = (name for name, e in zip(names, is_event, strict=True) if e is flag)
        return quoted_list([name for name in own if not _competes(source, name)]) or "none"

    source.notes.append(f"In {column.name!r}, events: {those(True)}; censored: {those(False)}.")
    return np.array([*is_event, False])[categories.codes]


def competed(source: Source, column: Column) -> Mask | None:
    """The rows that have one of `chart.competingValue`, if that is given."""
    if not (values := source.chart.competing_values):
        return None
    categories, field = column.categories(), "chart.competingValue"
    if source.chart.event_value is None:
        raise Refusal(f"{field} needs the event of interest.", field="chart.eventValue")
    names = [markup.escape(name) for name in categories.names]
    for value in values:
        if not any(is_called(name, value) for name in names):
            holds = f"Column {column.name!r} holds {quoted_list(categories.names)}"
            raise Refusal(f"{holds}, and none is {value!r}.", field=field)
    chosen = [_competes(source, name) for name in categories.names]
    rows: Mask = np.array([*chosen, False])[categories.codes]
    if any(_competes(source, name) for name in categories.names if _is_wanted(source, name)):
        raise Refusal("One value cannot be both the event and a competing one.", field=field)
    others = listed(f"“{shortened(name)}”" for name in categories.take(rows).names)
    text = f"In “{column.name}”, “{source.chart.event_value}” is the event"
    source.disclose("assumed", f"{text}, with {others} as competing")
    return rows


def means_censored(name: str) -> bool:
    return name.casefold() in _CENSORED or bool(_LOST.search(name.casefold()))


def _refuse_dropped_censoring(source: Source, column: Column) -> None:
    """Those who had no event were at risk too, so a curve without them is too steep."""
    if column.name not in source.table.filtered:
        return
    is_kept = source.table.filtered[column.name]()
    others = [x for x in is_kept if not (_is_wanted(source, x) or _competes(source, x))]
    gone = [x for x in others if not is_kept[x] and x.casefold() not in _EVENT]
    none = _YES if _REVERSED.search(column.name) else _NO
    censored = [x for x in gone if means_censored(x) or x.casefold() in none]
    if sum(is_kept.values()) == 1 or not any(is_kept[x] for x in others):
        censored = gone
    if censored:
        raise Refusal(
            f"The filter on {column.name!r} removes the censored rows ({quoted_list(censored)}), "
            "so the curves would overstate the risk.",
            field=f"data.where.{column.name}",
            suggestion="Leave out this filter, and name the event in chart.eventValue.",
        )


def _is_wanted(source: Source, name: str) -> bool:
    wanted = source.chart.event_value
    if wanted is None:
        return False
    if isinstance(wanted, bool):
        return name.casefold() in (_YES if wanted else _NO)
    return is_called(markup.escape(name), wanted)


def _competes(source: Source, name: str) -> bool:
    return any(is_called(markup.escape(name), value) for value in source.chart.competing_values)


def _is_plainly_reversed(column: Column, words: list[str]) -> bool:
    """Many tables have a column "censored" whose 1 is a death; none says "yes" for one."""
    if column.name.casefold() == "cnsr":  # CDISC defines it
        return True
    is_numbered = bool({"0", "1"} & set(words)) and "censored" in column.name.casefold()
    return bool(_SAYS_NO_EVENT.fullmatch(column.label)) and not is_numbered


def _account_for_other_events(
    source: Source, column: Column, words: list[str], is_event: list[bool], is_rising: bool
) -> None:
    """Beside the event and censoring, a further value is an event of another kind."""
    rest = {
        name: word
        for name, word, own in zip(column.categories().names, words, is_event, strict=True)
        if not (own or _competes(source, name))
    }
    unknown = [
        name
        for name, word in rest.items()
        if word not in _NO | _CENSORED and not _LOST.search(word)
    ]
    is_competing = len(rest) > 1 or any(word in _EVENT for word in rest.values())
    # CDISC numbers the reasons for censoring from 1.
    if not (unknown and is_competing and any(is_event)) or column.name.casefold() == "cnsr":
        return
    died = [name for name, word in rest.items() if word in _DEATH]
    if died and _FREE_SURVIVAL.search(source.chart.y_label or ""):
        raise Refusal(
            f"{source.chart.y_label!r} counts a death as an event, but {quoted_list(died)} would "
            "be censored.",
            field="chart.eventValue",
            suggestion="Leave out chart.eventValue, or name the axis for the one event.",
        )
    if is_rising:
        raise Refusal(
            f"Column {column.name!r} also holds {quoted_list(unknown)}. If that is a competing "
            "event, one minus the Kaplan-Meier estimate overstates the incidence.",
            field="chart.event",
            suggestion="Name it in chart.competingValue; or, with data.rename, give it the name of "
            "the event or of the censored rows; or draw the falling curve.",
        )
    others = listed(f"“{shortened(name)}”" for name in rest)
    text = f"Only “{source.chart.event_value}” in “{column.name}” counts as the event"
    source.disclose("assumed", f"{text}, with {others} as censored")


def _unclear(column: Column, problem: str) -> Refusal:
    names = column.categories().names
    message = f"Column {column.name!r} holds {quoted_list(names)}, and {problem}."
    advice = "Give the value that means an event in chart.eventValue; every other is censored."
    if len(names) > _MOST_ANSWERS:
        return Refusal(message, field="chart.eventValue", suggestion=advice)
    answers = [Answer(f"“{name}” is the event", {"chart": {"eventValue": name}}) for name in names]
    if names == ["1"]:
        answers.append(Answer("“1” is censored", {"chart": {"eventValue": 2}}))
    return Question(message, answers, field="chart.eventValue", suggestion=advice)
