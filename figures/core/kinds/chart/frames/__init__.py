"""Makes one Plot of several frames: one for each facet, and for each of `chart.layers`.

`facets` and `overlays` say which frames there are, and a chart type builds each within its `scope`.
`axes`, `series` and `evidence` then join them.
"""
