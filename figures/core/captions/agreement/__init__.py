"""Holds a caption that somebody wrote against its figure, and brings it up to date.

Read `review.py` first. A `record` says what each panel shows. `letters` finds which panel a
sentence is about, `reading` the numbers that it states, and `counts` and `values` judge them.
`methods` judges the error bars and tests that it names, `thresholds` a volcano plot's, and `echoes`
what is left of a draft.
`findings`, `ranks`, `trends`, `courses` and `curves` judge its conclusions, and `filters`, `marks`
and `design` what it says is drawn.
`extents` judges the span of x that it says was measured.
`repeats` judges how many runs were averaged, and `likeness` what is called correlated or similar.
`amounts` judges any other number that is given as a result, against all that is `shown`.
`omissions` finds what it should say and does not, and `updating` applies every correction,
with `redrafting` for the sentences that began as ours.
"""
