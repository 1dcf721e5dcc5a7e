"""A Plot becomes an SVG. Nothing here reads a table. Start with `draw.py`.

`layout` gives everything its place, using `scale` and `rulers` for the axes, and `legend`,
`brackets`, `risk_table` and `row_table` for what stands beside them. `palette` and `pens` say how
marks look, and `annotations` finds room for the text among them.
"""
