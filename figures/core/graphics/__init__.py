"""SVG, text, colour, geometry and export."""
