"""Flow charts and graphs: read from text or counts, laid out by Graphviz, drawn as plain SVG."""
