"""From the SVG to every other file of a figure."""
