"""Rules that turn a sentence into a spec, and feedback into a change of one. No model is used.

Start with `sentence.py` or `feedback.py`. Each passes a `Draft` through the rules in `values`,
`switches`, `summaries` and `filters`, which blank out the words that they read. In a sentence,
`relations` then finds the columns, `unmet` refuses what cannot be done, and `unread` accounts for
every word that is left.
"""

from figures.core.language.feedback import apply_feedback
from figures.core.language.sentence import Interpretation, needs_table, read_sentence

__all__ = ["Interpretation", "apply_feedback", "needs_table", "read_sentence"]
