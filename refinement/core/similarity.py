"""How alike two sets of words are."""

from collections.abc import Set


def jaccard(one: Set[str], other: Set[str]) -> float:
    """The words in both over the words in either."""
    return len(one & other) / len(one | other) if one and other else 0
