"""What a prompt asks for, and how firmly."""

from dataclasses import dataclass, field

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.practice import words
from proofplate.providers.practice.phrases import (
    Mention,
    find_background,
    find_links,
    find_mentions,
    loose_words,
)
from proofplate.providers.practice.scene import Figure, Scene, lies, stands
from proofplate.wording import listed

MOST_FIGURES = 30
EXAMPLE = "three red circles left of a blue square"


@dataclass(eq=False)
class Group:
    shape: str | None
    count: int | None
    """None is "some"."""
    colour: str | None = None
    size: str | None = None
    place: str | None = None
    spelled_out: set[str] = field(default_factory=set)
    """Which of "count", "colour" and "place" the prompt stresses or says twice."""

    def __str__(self) -> str:
        noun = (self.shape or "shape") + "s" * (self.count != 1)
        count = words.numeral(self.count) if self.count else None
        return " ".join(filter(None, [count, self.size, self.colour, noun]))

    def found_in(self, scene: Scene) -> list[Figure]:
        return scene.select(self.shape, self.colour, self.size)


@dataclass
class Relation:
    subject: Group
    name: str
    other: Group
    spelled_out: bool = False


@dataclass
class Description:
    groups: list[Group] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    excluded: list[Group] = field(default_factory=list)
    background: str | None = None
    ignored: list[str] = field(default_factory=list)
    """The words that mean nothing to the painter."""


def describe(prompt: str, negative_prompt: str = "") -> Description:
    """Refuses a prompt that asks for anything but shapes."""
    mentions, background = find_mentions(prompt), find_background(prompt)
    description = Description(background=background.name if background else None)
    groups = _group(mentions, description)
    for link in find_links(prompt, mentions):
        if link.subject in groups and link.other in groups:
            relation = Relation(groups[link.subject], link.relation, groups[link.other])
            _relate(description, relation, link.stressed)
    for mention in mentions:
        if mention.negated:
            _exclude(description, mention, firmly=bool(mention.count_stress))
    for mention in find_mentions(negative_prompt):
        _exclude(description, mention, firmly=True)
    description.ignored = _ignored(prompt, mentions)
    _refuse_what_cannot_be_drawn(description, _other_thing(prompt, mentions))
    return description


def unmet(description: Description, scene: Scene) -> list[str]:
    """Each thing that was asked for and is not so in the scene."""
    faults = []
    for group in description.groups:
        within = [other for other in description.groups if _covers(group, other)]
        least, found = sum(other.count or 2 for other in within), group.found_in(scene)
        if len(found) < least or (len(found) > least and all(other.count for other in within)):
            faults.append(str(group))
        if group.place and not lies(found, group.place):
            faults.append(f"{group} at the {group.place}")
    for relation in description.relations:
        subject, other = relation.subject, relation.other
        if not stands(subject.found_in(scene), relation.name, other.found_in(scene)):
            faults.append(f"{subject} {relation.name} {other}")
    faults += [f"no {group}" for group in description.excluded if group.found_in(scene)]
    if description.background not in (None, scene.background):
        faults.append(f"a {description.background} background")
    return faults


def _other_thing(text: str, mentions: list[Mention]) -> str | None:
    """The first phrase like "a dragon" or "two cats": counted, and not a shape."""
    found = words.split(text)
    background = find_background(text)
    starts = {mention.start for mention in mentions} | {background and background.start}
    for index, word in enumerate(found):
        if word.text not in ("a", "an") and not words.number(word.text):
            continue
        phrase = [word]
        for later in found[index + 1 : index + 8]:
            if later.is_mark or later.text in words.BOUNDARIES | words.PLACING:
                break
            phrase.append(later)
        about_us = any(
            part.start in starts or words.is_noun(part.text) or part.text in words.STAGING
            for part in phrase
        )
        negated = index > 0 and found[index - 1].text in words.NEGATIONS
        if not about_us and not negated and not all(words.is_known(part.text) for part in phrase):
            return text[word.start : phrase[-1].end]
    return None


def _group(mentions: list[Mention], description: Description) -> dict[Mention, Group]:
    groups: dict[Mention, Group] = {}
    for mention in mentions:
        if mention.negated:
            continue
        colour = words.COLOURS[mention.said_colour.text] if mention.said_colour else mention.colour
        size = words.SIZES[mention.said_size.text] if mention.said_size else mention.size
        group = _said_before(mention, groups)
        if group is None:
            # "Crisp shapes" speaks of the others.
            if mention.shape is None and not (mention.count or mention.colour) and groups:
                continue
            group = Group(mention.shape, mention.count or (None if mention.plural else 1))
            description.groups.append(group)
        elif mention.shape is None and not mention.count:
            continue
        elif mention.count:
            group.spelled_out |= {"count"} if group.count else set()
            group.count = mention.count
        stressed = {
            "count": mention.count_stress,
            "colour": mention.colour_stress or (colour and colour == group.colour),
            "place": mention.place and mention.place == group.place,
        }
        group.spelled_out |= {aspect for aspect, is_so in stressed.items() if is_so}
        group.colour, group.size = colour or group.colour, size or group.size
        group.place = mention.place or group.place
        groups[mention] = group
    return groups


def _said_before(mention: Mention, groups: dict[Mention, Group]) -> Group | None:
    if mention.article == "another":
        return None
    in_this_clause = {
        group for earlier, group in groups.items() if earlier.clause == mention.clause
    }
    count = mention.count or (1 if mention.article in ("a", "an") else None)
    for group in groups.values():
        if not mention.could_be(group.shape, group.colour, group.size):
            continue
        if mention.definite:
            return group
        restates = count in (None, group.count) or group.count is None
        if restates and group not in in_this_clause and group.shape == mention.shape:
            return group
    return None


def _relate(description: Description, relation: Relation, stressed: bool) -> None:
    ends = {relation.subject, relation.other}
    for earlier in description.relations:
        if {earlier.subject, earlier.other} == ends:
            earlier.spelled_out = True
            return
    if len(ends) == 2:
        relation.spelled_out = stressed
        description.relations.append(relation)


def _exclude(description: Description, mention: Mention, *, firmly: bool) -> None:
    group = Group(mention.shape, None, mention.colour, mention.size)
    # "No extra circles" and "no other shapes" are about the count of those asked for.
    if asked := [other for other in description.groups if _covers(group, other)]:
        for other in asked:
            other.spelled_out.add("count")
        return
    earlier = next((other for other in description.excluded if str(other) == str(group)), None)
    if earlier is None:
        description.excluded.append(group)
    if earlier or firmly:
        (earlier or group).spelled_out.add("count")


def _covers(group: Group, other: Group) -> bool:
    pairs = [(group.shape, other.shape), (group.colour, other.colour), (group.size, other.size)]
    return all(ours in (None, theirs) for ours, theirs in pairs)


def _ignored(prompt: str, mentions: list[Mention]) -> list[str]:
    unused = {*words.COLOURS, "behind", "inside", "between", "around"}
    loose = [w for w in loose_words(prompt, mentions) if w in unused or not words.is_known(w)]
    return list(dict.fromkeys([*(w for mention in mentions for w in mention.adjectives), *loose]))


def _refuse_what_cannot_be_drawn(description: Description, thing: str | None) -> None:
    if thing or not description.groups:
        what = f"“{thing[:60]}”" if thing else "this prompt"
        raise ProviderError(
            Problem.UNSUPPORTED,
            f"The practice provider cannot draw {what}. It reads English, and paints only coloured "
            f"{listed([f'{shape}s' for shape in words.SHAPES], None)}, as in “{EXAMPLE}”.",
        )
    if sum(group.count or 3 for group in description.groups) > MOST_FIGURES:
        message = f"The practice provider paints at most {MOST_FIGURES} shapes in a picture."
        raise ProviderError(Problem.UNSUPPORTED, message)
