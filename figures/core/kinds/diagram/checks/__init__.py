"""The checks that only a diagram has, or that a diagram makes in its own way."""
