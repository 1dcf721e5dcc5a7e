"""Rules that turn a sentence into a spec, and feedback into a change of one. No model is used."""

from figures.words.feedback import apply_feedback
from figures.words.sentence import Reading, needs_table, read_sentence

__all__ = ["Reading", "apply_feedback", "needs_table", "read_sentence"]
