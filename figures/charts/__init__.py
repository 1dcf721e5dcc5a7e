"""A table and a spec become a Plot, and a Plot becomes an SVG."""
