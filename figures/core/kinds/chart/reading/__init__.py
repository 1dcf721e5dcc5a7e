"""What a table means, told from its shape, names and values: replicates, events, ratios."""
