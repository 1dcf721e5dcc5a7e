"""The checks that only a chart has, or that a chart makes in its own way."""
