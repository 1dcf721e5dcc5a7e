"""Statistics on plain arrays, with a module for each kind; `comparing.py` is the simplest.

scipy is slow to import, so each function imports what it needs.
"""


class Undefined(Exception):
    """These values do not determine the statistic. The message says why, as a clause."""
