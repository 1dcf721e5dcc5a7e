"""Checks a caption that somebody wrote against its figure, and brings it up to date.

Read `review.py` first. A `record` has the values of each panel, and `letters` finds which panel a
sentence is about. `reading` finds a sentence's numbers and the groups that `names` them.
Every number is a result unless it is among the `settings`: `counts`, `amounts`, `changes` and
`p_values` look for it in the figure, and `echoes` in the draft. `comparisons` settles which group
is said to be higher.
`methods`, `filters` and `thresholds` check what is said of how the figure was made.
`omissions` finds what a caption should say and does not. `updating` applies the corrections,
with `redrafting` for the sentences that began as ours.
"""
