"""Writing the plain SVG that editors, svglib and the gate all read alike. See `writer.py`."""
