"""Tables become figures, which a gate checks and repairs."""
