"""The strings that one slip of the fingers makes of a lower-case word."""

from string import ascii_lowercase


def swaps(word: str) -> set[str]:
    """Two neighbouring letters change places."""
    return {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)} - {word}


def single_edits(word: str) -> set[str]:
    """A swap, or one letter dropped, added or replaced."""
    edits = swaps(word)
    for i in range(len(word) + 1):
        head, tail, rest = word[:i], word[i:], word[i + 1 :]
        edits.add(head + rest)
        for letter in ascii_lowercase:
            edits.add(head + letter + tail)
            edits.add(head + letter + rest)
    return edits - {word}
