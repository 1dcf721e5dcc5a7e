"""A chart's drafted caption and alt text."""
