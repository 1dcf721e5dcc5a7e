"""Gives everything a place. Lengths are in tenths of the type size, so a layout serves any size.

Read `fit.py` first. It ranks the layouts of `candidates`, each made by `layered` (Graphviz) or
`grid` (templates and folded chains). `tidying`, `elbows` and `label_placement` finish the best.
"""
