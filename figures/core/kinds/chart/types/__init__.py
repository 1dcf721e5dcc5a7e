"""One module for each chart type, named after it.

Each has `build(source) -> Plot`, and `OPTIONS`: the fields of `chart` that it uses beyond `COMMON`.
`UNUSED`, if it has one, names those of `COMMON` that it does without.
"""

COMMON = frozenset({"type", "x", "y", "title", "x_label", "y_label", "legend", "colors"})
COMMON |= {"subject", "legend_title"}
ON_NUMBER_AXES = frozenset({"group", "x_scale", "y_scale", "x_range", "y_range", "reference_lines"})
