"""Flow charts and graphs: read from text or counts, laid out by Graphviz, drawn as plain SVG.

Read `engine.py` first, and then `graph.py`, which every step shares:

1. A Graph is read by `source` (with `mermaid` and `dot`), `lists` or `templates`.
2. `typesetting` measures its labels, and `shapes` sizes each node around its own.
3. `layout` tries several layouts, and finishes the one that suits the page best.
4. `draw` writes the SVG, with `curves` and `heads`.
5. For the checks, `picture` finds the nodes and edges in that SVG, and `flow` adds up their counts.
"""
