"""Find misspelled English words in a figure's text, leaving names and notation alone.

Start with `finder.py`.
"""

from figures.core.spelling.finder import Misspelling, find_misspellings
from figures.core.spelling.typos import SpellingUnavailable

__all__ = ["Misspelling", "SpellingUnavailable", "find_misspellings"]
