"""A number that a caption states, and the groups of which it states it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from figures.core.captions.agreement.text import Numeral, Span

NAME = "\ue000"
"""Stands for each character of a group's name, so that "Day 7" holds no number."""
NOT_A_NOUN = re.compile(r"(?:for|in|per|and|vs|versus|respectively|each|of|at|from|with|by)$")
_DEPENDS = re.compile(r"_(lower|upper|spread)$|^q[13]$")
# Another name, unless it is that of the next number.
_JOINED = re.compile(rf" (?:vs\.?|versus|and) {NAME}+(?![{NAME}]|,? ?\(?(?:\d|\w ?[=<]))")
_LABEL_FOLLOWS = re.compile(r"\s?\(?\w+ ?[=<]")


@dataclass(frozen=True)
class Claim:
    kind: str
    """The name of a statistic, or `left_out`, or `NAME_spread` for what follows a ±."""
    value: Numeral
    span: Span
    """The words to quote."""
    sentence: str
    before: str
    """The sentence up to its number."""
    after: str
    relation: str = "="
    relation_at: int | None = None
    end: Numeral | None = None
    """The other end of a range."""
    names: frozenset[str] = frozenset()
    """The groups that are named with it."""
    is_named_closely: bool = False
    listed: Span | None = None
    """The whole list of numbers, if it is one of several after a single label."""

    @property
    def noun(self) -> str:
        """The unit, or what is counted."""
        found = re.match(r"\s?(%|[^\W\d_][^\s,;:()]*)", self.after)
        word = found[1].rstrip(".") if found else ""
        return "" if NOT_A_NOUN.match(word) or word in self.names else word


def with_names(
    claims: Sequence[Claim], mentions: Mapping[Span, str], masked: str, start: int
) -> Iterator[Claim]:
    """A number is of the groups straight after it, or else of those since the number before."""
    in_turn = sorted(mentions)
    is_in_turn = "respectively" in masked[start:] or f"{NAME}/{NAME}" in masked[start:]

    def named(claim: Claim, spans: list[Span], *, closely: bool) -> Claim:
        return replace(claim, names=frozenset(mentions[x] for x in spans), is_named_closely=closely)

    last: Claim | None = None
    for claim in claims:
        stop = claim.span[1]
        while joined := _JOINED.match(masked, stop):
            stop = joined.end()
        later = [span for span in in_turn if claim.value.end <= span[0] < stop]
        earlier = [span for span in in_turn if start <= span[0] < claim.value.start]
        peers = [x for x in claims if x.kind == claim.kind] if is_in_turn else []
        if last and _DEPENDS.search(claim.kind):
            yield replace(claim, names=last.names, is_named_closely=last.is_named_closely)
            continue
        if len(peers) > 1:
            is_one_each = len(in_turn) == len(peers)
            own = [in_turn[peers.index(claim)]] if is_one_each else []
            last = named(claim, own, closely=is_one_each)
        elif later and not (earlier and _LABEL_FOLLOWS.match(masked, stop)):
            last, start = named(claim, later + earlier * (claim.kind == "p"), closely=True), stop
        elif earlier:
            gap = masked[earlier[-1][1] : claim.span[0]]
            last = named(claim, earlier, closely=len(gap.split()) <= 2 and ";" not in gap)
            start = claim.value.end
        elif (
            last and last.kind != claim.kind and ";" not in masked[last.span[1] : claim.value.start]
        ):
            last = replace(claim, names=last.names)
        else:
            last = claim
        yield last
