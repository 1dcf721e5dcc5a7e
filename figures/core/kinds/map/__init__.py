"""Points and choropleths, drawn offline on the bundled countries or on a GeoJSON file.

Read `engine.py` first. It goes through these steps, each led by the first module named:

1. What to show: `build`, with `choose`, `content`, `degrees`, `suspect_coordinates`, `join`,
   `geojson` and `countries`.
2. Which part of the world: `framing`, with `projections`, `outliers`, `distortion` and `sphere`.
3. Where it goes on the page: `plan`, with `shading`, `sizing`, `layout`, `keys`, `arrangement`,
   `free_space`, `view`, `ground` and `rounding`.
4. The SVG: `draw`, with `markers`, `labels`, `label_placement`, `graticule`, `compass`,
   `locator`, `theme` and `sketch`.
5. What the checks read from that SVG: `subject`, with `readback` and `fidelity`.

Throughout, `places` are longitudes and latitudes, and `points` are on the page.
"""
