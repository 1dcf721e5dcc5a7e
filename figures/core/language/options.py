"""Any option of the request's schema, by its name and its values, so a new one needs no rule."""

import json
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

from figures.core.language.draft import NUMBER, Block, Draft, number_in
from figures.core.spec.chart import TYPE_NAMES
from figures.core.spec.request import FigureRequest
from figures.core.spelling.lexicon import common_words

# What people say for the names and the values that the schema shortens.
_ALSO = {
    "compare": r"(?:statistical |t[ -])?test|p[ -]?value|bracket|stat(?:istic)?",
    "p_style": r"p[ -]?value",
    "posthoc": r"post[ -]?hoc(?: test)?|test|(?:multiple )?comparison",
    "fit": r"fitted curve|regression|trend|curve",
    "pool": r"effects?(?: model)?|pooled estimate",
    "reference_lines": r"(?:dashed|horizontal|vertical) line",
    "sort": "sorting",
    "value_labels": r"data label|(?:value|number)s on the (?:bar|cell)",
    "correlation": r"correlation(?: coefficient)?",
    "standardize": r"standardi[sz]ed?|z-scored?",
    "cluster": "cluster(?:ed)?",
    "fit_labels": r"(?:fit )?equation",
    "graticule": r"grid(?: ?line)?",
    "inset": r"(?:locator |inset )+map|locator",
    "allow_unmatched": r"(?:allow|ignore) unmatched(?: row| region)?",
    "logrank": r"log[ -]?rank(?: p\b)?",
    "mann_whitney": r"mann[ –-]whitney u|(?:wilcoxon )?rank[ -]sum",
    "wilcoxon": r"(?:wilcoxon )?signed[ -]rank",
    "kruskal": r"kruskal[ –-]wallis",
    "anova": r"(?:(?:one|two|1|2)[ -]way |repeated[ -]measures |mixed )+anova",
    "fisher": r"fisher(?:['’]s)? exact",
    "chi_squared": r"chi[ -]?squared?|χ[²2]",
    "tukey": r"tukey(?:[ -]kramer|(?:['’]s)? hsd)",
    "sidak": "šid[aá]k",
    "loess": "lowess",
    "power": "power[ -]law",
    "exponential": "exponential (?:decay|growth)(?= fit)",
}
_BY_OTHER_RULES = {"type", "x", "y", "error", "aggregate", "sort", "legend", "points", "stacked"}
"""Their words are too common to count without being set outright, as in "sort: ascending"."""
_NOT_OPTIONS = {"prompt", "read_prompt", "panels", "file", "dataset", "rows", "series", "geometry"}
_IS = r"(?: ?[:=] ?| (?:to|as|is|are|of|at|from|between|should be) )"
_END = r"(?= ?(?:$|[,;\0]|\.(?!\w)|\band\b))"
_NUMBERS = r"[-−]?[\d.]*\d(?:(?:,? and |, | to )[-−]?[\d.]*\d)+"
_VALUE = rf"(?P<value>{_NUMBERS}|\"[^\"]*\"|“[^”]*”|[\[{{][^;\0]*[\]}}]|[^,;\0]{{1,500}}?){_END}"


@dataclass(frozen=True)
class Option:
    path: tuple[str, ...]
    """In snake case, from the top of the request."""
    field: FieldInfo

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(to_camel, self.path))

    @property
    def kinds(self) -> list[Any]:
        """The plain types, the literal values and the constraints in its annotation."""
        return list(_leaves(self.field.annotation)) + self.field.metadata

    @property
    def choices(self) -> list[str]:
        types = TYPE_NAMES if self.path == ("chart", "type") else ()
        return [x for x in (*self.kinds, *types) if isinstance(x, str)]

    @property
    def words(self) -> str:
        parent = f"{_spelled(self.path[-2])} " if self.path[2:] else ""
        return rf"{parent}(?:{_spelled(self.name)})s?"

    def may_be_in(self, text: str) -> bool:
        return _may_be_in(text, self.name)

    def checked(self, value: Any) -> Any:
        annotation: Any = self.field.annotation
        TypeAdapter(Annotated[annotation, *self.field.metadata, None]).validate_python(value)
        return value


@cache
def options_of(block: Block) -> list[Option]:
    """The block's own first among equals, and longer names before those that they hold."""
    others = {"chart", "map", "diagram", "illustration"} - {block}
    found = [x for x in _options(FigureRequest, ()) if x.path[0] not in others]
    return sorted(found, key=lambda x: (-len("_".join(x.path[1:] or x.path)), x.path[0] != block))


def read_choices(draft: Draft) -> None:
    """As in "Tukey test", "P values as stars" or "no north arrow": in a sentence too."""
    own = _own_options(
        draft.block, without=_BY_OTHER_RULES if draft.block == "chart" else ["legend"]
    )
    own = [x for x in own if x.name not in {"compare", "posthoc"} or not draft.kind.shows_results]
    choices = [(x, option) for option in own for x in option.choices if _may_be_in(draft.text, x)]
    for value, option in sorted(choices, key=lambda pair: -len(pair[0])):
        # Wilcoxon has two tests, and an everyday word needs the option's name beside it.
        said = _ALSO[value] if value == "wilcoxon" else rf"(?:{_spelled(value)})(?:['’]s)?"
        pattern = rf"{option.words}(?:{_IS}| (?:the |by )?){said}|{said}[ -]{option.words}"
        if value not in common_words() and value not in {"auto", "log", "neglog10"}:
            pattern += f"|{said}"
        for match, is_negated in draft.find(rf"(?<![\w-])(?:{pattern})(?![\w-])"):
            if not _is_in_table(draft, match[0]):
                draft.take(match)
                draft.changes[option.keys] = None if is_negated else value
    for option in (
        option for option in own if bool in option.kinds and option.may_be_in(draft.text)
    ):
        for match, is_negated in draft.find(rf"\b{option.words}\b"):
            if not _is_in_table(draft, match[0]):
                draft.take(match)
                draft.changes[option.keys] = not is_negated


def read_removals(draft: Draft) -> None:
    """As in "remove the reference line". Several options may go by one name."""
    taken: list[re.Match[str]] = []
    for option in _own_options(draft.block, without={"type", "x", "y"}):
        for match, is_negated in (
            draft.find(rf"\b{option.words}{_END}") if option.may_be_in(draft.text) else ()
        ):
            if is_negated:
                taken.append(match)
                draft.changes[option.keys] = _switched_off(option, match[0])
    for match in taken:
        draft.take(match)


def _switched_off(option: Option, said: str) -> Any:
    """None goes back to the default, which for a legend or a label is to have one."""
    if bool in option.kinds:
        return None if option.field.default is False else False
    if "none" in option.choices and option.name[:4] in said.lower():
        return "none"
    return "" if option.name in {"x_label", "y_label"} else None


def _own_options(block: Block, *, without: Container[str]) -> list[Option]:
    return [x for x in options_of(block) if x.path[:-1] == (block,) and x.name not in without]


def read_settings(draft: Draft) -> None:
    """In feedback, as in "set the colour centre to 0" or "error column: sd"."""
    for option in (x for x in options_of(draft.block) if x.may_be_in(draft.text)):
        opening = r"(?:^|(?<=[,;\0])|(?<=\band)) ?(?:(?:set|change|make) )?(?:the )?"
        for match, _ in draft.find(f"{opening}{option.words}{_IS}{_VALUE}"):
            for value in _readings(draft, option, match["value"].strip()):
                with suppress(ValidationError):
                    draft.changes[option.keys] = option.checked(value)
                    draft.take(match)
                    break


def _readings(draft: Draft, option: Option, text: str) -> Iterator[Any]:
    """What the words could be as a value. Free text must be quoted, or it would swallow wishes."""
    kinds, plain = option.kinds, text.strip('"“”')
    yield from (x for x in option.choices if re.fullmatch(_spelled(x), plain, re.IGNORECASE))
    answers = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
    if bool in kinds and plain.lower() in answers:
        yield answers[plain.lower()]
    if re.fullmatch(NUMBER, text) and (int in kinds or float in kinds):
        yield number_in(text)
    if list in kinds and re.fullmatch(_NUMBERS, text):
        yield [number_in(x) for x in re.findall(r"[-−]?[\d.]+", text)]
    if text[0] in "[{":
        with suppress(ValueError):
            yield json.loads(text)
    elif str in kinds:
        is_wording = any(getattr(x, "max_length", 0) >= 40 for x in kinds)
        column = None if is_wording else draft.column(plain)
        if column and option.name == "colors":
            return  # "Colour: sex" is about a role.
        if column and int not in kinds:
            yield column.name
        elif plain != text or (not is_wording and _is_in_table(draft, plain)):
            yield plain


def _is_in_table(draft: Draft, words: str) -> bool:
    names = [column.label for column in draft.columns]
    names += [x for c in draft.columns if c.holds_names for x in c.categories().names[:2000]]
    return words.casefold() in map(str.casefold, names)


def _may_be_in(text: str, name: str) -> bool:
    """A quick look, since compiling the patterns of all options would take a tenth of a second."""
    is_begun = all(word[:3] in text.lower() for word in name.split("_"))
    return is_begun or (name in _ALSO and bool(re.search(_ALSO[name], text, re.IGNORECASE)))


def _spelled(name: str) -> str:
    words = re.sub(r"^([xy])_", r"\1(?:[ -]axis)?_", re.sub(r"(?<=[a-z]{4})s$", "s?", name))
    words = words.replace("color", "colou?r").replace("center", "cent(?:er|re)")
    words = re.sub(r"_|(?<!\[) ", "(?:['’]s)?[ _–-]?", words)
    return f"(?:{_ALSO[name]}|{words})" if name in _ALSO else words


def _options(model: type[BaseModel], path: tuple[str, ...]) -> Iterator[Option]:
    for name, field in model.model_fields.items():
        if name in _NOT_OPTIONS and path[1:] == ():
            continue
        option = Option((*path, name), field)
        parts = [x for x in option.kinds if isinstance(x, type) and issubclass(x, BaseModel)]
        if path or not parts:
            yield option
        if (
            parts
            and not path[1:]
            and not {list, dict} & {x for x in option.kinds if isinstance(x, type)}
        ):
            yield from _options(parts[0], option.path)


def _leaves(annotation: Any) -> Iterator[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield from arguments
    elif origin in {list, dict}:
        yield origin
    elif isinstance(annotation, FieldInfo):
        yield from annotation.metadata
    elif arguments:
        yield from (leaf for argument in arguments for leaf in _leaves(argument))
    else:
        yield annotation
