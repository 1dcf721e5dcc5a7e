"""Captions and alt text, drafted by rule from what was drawn and computed.

Read `wording.py` first. It asks `charts`, `diagrams`, `maps` or `panels` for a Draft, which each
writes with `prose`. A chart's draws on `facts`, `results` and `chart_alt`. `polishing` is apart:
it has a model reword a finished caption. `agreement` holds an author's own against the figure.
"""
