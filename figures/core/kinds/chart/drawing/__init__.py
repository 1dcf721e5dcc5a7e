"""Draws a Plot as an SVG. Nothing here reads a table. Start with `draw.py`.

`layout` places the legend, and `margins` sizes the frames so that their labels fit. `grid` says
where each facet goes; `scale` and `axes` make the axes; `brackets`, `risk_table` and `row_table`
set what stands beside them. `styles` and `artists` say how marks look, and `annotations` finds
room for text among them.
"""
